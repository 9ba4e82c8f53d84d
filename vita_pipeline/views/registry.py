"""`view-registry.json`: which views a home has, what each rests on, and their order."""

import json
import re
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import Any

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import decode_text, refuse_newer
from vita_pipeline.home.starter_file import PROMPTS, REGISTRY, starter_file
from vita_pipeline.home.structured import BeyondLimitError, load_json

VERSION = 1
PRIORITIES = ("high", "medium", "low")
_VIEWS = "memory/views"
_USUAL_DAYS, _MOST_DAYS = 7, 36_500
_NAME = re.compile(r"[a-z0-9]+([-_][a-z0-9]+)*")
_KEYS = (
    "path", "prompt", "dependencies", "staleness_days", "priority", "consumers", "description",
    "owner",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Registered:
    name: str
    path: str  # paths and globs are relative to the home
    prompt: str
    globs: tuple[str, ...]
    views: tuple[str, ...]
    staleness_days: float
    priority: str
    consumers: tuple[str, ...]
    description: str
    owner: str


@dataclass(frozen=True, slots=True)
class Registry:
    views: dict[str, Registered]  # in the order of building
    planned: tuple[str, ...] = ()

    def named(self, given: str) -> Registered:
        wanted = _plain(given.removesuffix(".md"))
        for view in self.views.values():
            if _plain(view.name) == wanted:
                return view
        if wanted in map(_plain, self.planned):
            raise VitaError(f"{given} is only planned. Give it an entry and a prompt to build it.")
        raise VitaError(
            f"There is no view named {given!r}. The views are: {', '.join(self.views)}."
        )

    def with_ancestors(self, name: str) -> list[str]:
        """In the order of building."""
        needed = {name}
        for view in reversed(self.views.values()):
            needed |= set(view.views) if view.name in needed else set()
        return [each for each in self.views if each in needed]


class _Mistake(Exception):
    pass


def load_registry(home: Home) -> Registry:
    file = home.root / REGISTRY
    content = file.read_bytes() if file.exists() else starter_file(REGISTRY)
    return parse_registry(decode_text(content), file)


def parse_registry(text: str, file: Path) -> Registry:
    try:
        content = load_json(text, parse_constant=float, object_pairs_hook=_without_repeats)
        if not isinstance(content, dict) or not isinstance(content.get("views"), dict):
            raise _Mistake('it needs "views", an object with an entry for each view')
        refuse_newer(file, content.get("version"), known=VERSION)
        return Registry(_in_order(_views(content["views"])), _planned(content.get("planned", [])))
    except json.JSONDecodeError as error:
        place, cause = f"{file}, line {error.lineno}", f"this is not JSON ({error.msg.lower()})"
    except BeyondLimitError as error:
        place, cause = f"{file}, line {error.line}", str(error)
    except _Mistake as error:
        cause, *names = error.args
        found = names and re.search(rf'"{re.escape(names[0])}"\s*:', text)
        line = text.count("\n", 0, found.start()) + 1 if found else None
        place = f"{file}, line {line}" if line else str(file)
    raise VitaError(f"{place}: {cause}. Mend the file, or delete it to use the default.")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise _Mistake(f"{twice[0]!r} is there twice", twice[0])
    return dict(pairs)


def _plain(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.strip().lower())


def _planned(listed: object) -> tuple[str, ...]:
    if not isinstance(listed, list | dict):
        raise _Mistake('"planned" must be a list', "planned")
    return tuple(str(each.get("name") if isinstance(each, dict) else each) for each in listed)


def _views(entries: dict[str, Any]) -> dict[str, Registered]:
    known: dict[str, str] = {}  # a view's name and its path both stand for it
    for name, entry in entries.items():
        if not _NAME.fullmatch(name) or len(name) > 80:
            raise _Mistake(f"write the name {name!r} in small letters, digits and hyphens", name)
        if not isinstance(entry, dict):
            raise _Mistake(f"the entry of {name} must be an object", name)
        for alias in (_plain(name), _plain(_path(name, entry))):
            if known.setdefault(alias, name) != name:
                raise _Mistake(f"{name} and {known[alias]} share a name or a path", name)
    return {name: _view(name, entry, known) for name, entry in entries.items()}


def _view(name: str, entry: dict[str, Any], known: dict[str, str]) -> Registered:
    for key in entry.keys() - set(_KEYS):  # a note of the person's own is welcome; a typo is not
        if meant := get_close_matches(key, _KEYS, n=1, cutoff=0.7):
            raise _Mistake(f"{name} has {key!r}; write {meant[0]!r}", name)
    days = entry.get("staleness_days")
    days = _USUAL_DAYS if days is None else days
    if isinstance(days, bool) or not isinstance(days, int | float) or not 0 < days <= _MOST_DAYS:
        raise _Mistake(f"staleness_days of {name} must be a number above 0, without quotes", name)
    priority = str(entry.get("priority") or "medium").strip().lower()
    if priority not in PRIORITIES:
        raise _Mistake(f"the priority of {name} must be high, medium or low", name)
    prompt = _inside(name, entry.get("prompt", f"build-{name}.md"))
    prompt = prompt if "/" in prompt else f"{PROMPTS}/{prompt}"
    if not prompt.startswith(f"{PROMPTS}/"):
        raise _Mistake(f"the prompt of {name} must be a file in {PROMPTS}/", name)
    globs, views = [], []
    for each in (_inside(name, each) for each in _texts(name, entry, "dependencies")):
        if _plain(each) in known:
            views.append(known[_plain(each)])
        elif _NAME.fullmatch(each) and "-" in each:
            raise _Mistake(f"{name} depends on {each}, which is no view that is built", name)
        else:
            globs.append(each)
    return Registered(
        name,
        _path(name, entry),
        prompt,
        tuple(dict.fromkeys(globs)),
        tuple(dict.fromkeys(views)),
        days,
        priority,
        tuple(_texts(name, entry, "consumers")),
        str(entry.get("description") or ""),
        str(entry.get("owner") or "vita"),
    )


def _texts(name: str, entry: dict[str, Any], key: str) -> list[str]:
    listed = entry.get(key, [])
    listed = [listed] if isinstance(listed, str) else listed
    if not isinstance(listed, list) or not all(isinstance(each, str) for each in listed):
        raise _Mistake(f"the {key} of {name} must be a list of texts", name)
    return listed


def _path(name: str, entry: dict[str, Any]) -> str:
    path = PurePosixPath(_inside(name, entry.get("path", f"{_VIEWS}/{name}.md")))
    if str(path.parent) != _VIEWS or path.suffix != ".md":
        raise _Mistake(f"the path of {name} must be a .md file in {_VIEWS}/", name)
    return str(path)


def _inside(name: str, given: object) -> str:
    path = PurePosixPath(given.strip().replace("\\", "/")) if isinstance(given, str) else None
    if not path or not path.parts or path.is_absolute() or ".." in path.parts or "\0" in str(path):
        raise _Mistake(f"{name} names {given!r}, which is no path inside the home", name)
    return str(path)


def _in_order(views: dict[str, Registered]) -> dict[str, Registered]:
    """By priority, and each after those that it builds on."""
    ordered: dict[str, Registered] = {}

    def place(name: str, waiting: tuple[str, ...]) -> None:
        if name in waiting:
            raise _Mistake(f"views depend on each other: {' → '.join((*waiting, name))}", name)
        if name not in ordered:
            for earlier in views[name].views:
                place(earlier, (*waiting, name))
            ordered[name] = views[name]

    for name in sorted(views, key=lambda each: PRIORITIES.index(views[each].priority)):
        place(name, ())
    return ordered

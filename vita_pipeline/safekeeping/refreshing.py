"""Bring a home's starters up to date, one by one, unless the person has edited or deleted them."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from vita_pipeline.home import Home, VitaError, shipped, snapshots
from vita_pipeline.home.files import decode_text, write_atomically
from vita_pipeline.home.starter_file import REGISTRY, starter_file
from vita_pipeline.views.registry import parse_registry

Outcome = Literal["refreshed", "added", "kept"]

_UNSTAMPED = Path(__file__).with_name("unstamped.toml")


@dataclass
class Refreshed:
    starters: dict[str, str] = field(default_factory=dict)  # for the stamp
    outcomes: dict[str, Outcome] = field(default_factory=dict)


def refresh_starters(home: Home, known: dict[str, str] | None) -> Refreshed:
    """`known` is from the stamp. After a kill it can be run again with the same."""
    if home.is_checkout():  # git keeps them up to date
        return Refreshed(shipped.shipped_digests())
    refresher = _Refresher(home, known)
    refresher.refresh_files()  # first, so that no view is without its prompt
    refresher.refresh_registry()
    return refresher.done


class _Refresher:
    def __init__(self, home: Home, known: dict[str, str] | None) -> None:
        self._home, self._shipped = home, shipped.shipped_digests()
        self._earlier: dict[str, list[str]] = (
            tomllib.loads(_UNSTAMPED.read_text("utf-8"))
            if known is None
            else {name: [digest] for name, digest in known.items()}
        )
        self.done = Refreshed(dict(self._shipped))

    def refresh_files(self) -> None:
        for name, content in shipped.shipped_files().items():
            path = self._home.root / name
            present = shipped.text_digest(path.read_bytes()) if path.is_file() else None
            outcome = self._outcome(name, present)
            is_foreign = name in shipped.IGNORE_FILES and not snapshots.is_own(self._home)
            if is_foreign and outcome != "refreshed":  # the rules of the person's own repository
                continue
            if outcome in ("refreshed", "added"):
                write_atomically(path.resolve(), content)
            if outcome:
                self.done.outcomes[name] = outcome

    def refresh_registry(self) -> None:
        path, new = self._home.root / REGISTRY, shipped.shipped_registry()
        if not path.exists():  # the shipped one is in use
            return
        text = decode_text(path.read_bytes())
        if not _is_sound(text, path):  # every build names the mistake; this waits for its mending
            for name in shipped.entry_digests(new):
                del self.done.starters[name]
                if name in self._earlier:
                    self.done.starters[name] = self._earlier[name][-1]
            return
        old = json.loads(text)
        present, wanted = shipped.entry_digests(old), []
        for name in shipped.entry_digests(new):
            if outcome := self._outcome(name, present.get(name)):
                self.done.outcomes[name] = outcome
                wanted += [name] * (outcome != "kept")
        taken = _that_fit(old, wanted, path)
        for name in set(wanted) - set(taken):
            self.done.outcomes[name] = "kept"
        if taken:
            merged = _with_entries(old, taken)
            written = json.dumps(merged, indent=2, ensure_ascii=False) + "\n"
            write_atomically(path.resolve(), starter_file(REGISTRY) if merged == new else written)

    def _outcome(self, name: str, present: str | None) -> Outcome | None:
        earlier = self._earlier.get(name, [])
        if present == self._shipped[name]:
            return None
        if present is None:
            return None if earlier else "added"
        if present in earlier:
            return "refreshed"
        return None if earlier[-1:] == [self._shipped[name]] else "kept"


def _that_fit(old: dict[str, Any], wanted: list[str], path: Path) -> list[str]:
    """A shipped entry may build on a view that was deleted, or clash with the person's own."""

    def fit(names: list[str]) -> bool:
        return _is_sound(json.dumps(_with_entries(old, names)), path)

    if fit(wanted):
        return wanted
    taken: list[str] = []
    while more := next((n for n in wanted if n not in taken and fit([*taken, n])), None):
        taken.append(more)
    return taken


def _with_entries(old: dict[str, Any], names: list[str]) -> dict[str, Any]:
    new = shipped.shipped_registry()
    views = {v: entry for v, entry in new["views"].items() if shipped.entry_name(v) in names}
    planned = {"planned": new["planned"]} if shipped.PLANNED in names else {}
    return old | {"views": old["views"] | views} | planned


def _is_sound(text: str, path: Path) -> bool:
    try:
        parse_registry(text, path)
    except VitaError:
        return False
    return True

"""Find reads and call them. Whatever is read goes on the manifest."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from datetime import date
from difflib import get_close_matches
from itertools import count
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ValidationError

from vita_pipeline.claims.manifest import By, Manifest, Read
from vita_pipeline.home import Home, VitaError
from vita_pipeline.reads.bounds import bounded, without_paths
from vita_pipeline.reads.catalogue import DEFAULTS, ENTRIES
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.entries.providers import Providers
from vita_pipeline.reads.files import refuse_links
from vita_pipeline.reads.model import Arguments, Entry, Listed, Result, listed_of
from vita_pipeline.reads.searching import rank
from vita_pipeline.reads.subjects import Subjects, find_subjects

NO_RECORD = "There is no record yet. `vita add` takes reports and exports."
BAD_SETTINGS = "The settings have a mistake. `vita board` names it."
_CATALOGUES = ("markers.toml", "exercises.toml")  # parsed deep within many measures
_MOST_ERROR_CHARS = 800
_MOST_ECHOED_CHARS = 5000

Fault = Literal["no-such-read", "arguments", "settings", "provider", "refused", "own"]


class Attempt(NamedTuple):
    read: Read
    fault: Fault | None  # the kind of `Read.error`


class _FaultError(VitaError):
    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault: Fault = fault


class Reader:
    """`stays_local` is for a person's own screen: it allows what is never sent to a model.

    Readers that share the counter `provider_calls` share one limit on such calls.
    """

    def __init__(
        self,
        home: Home,
        today: date,
        manifest: Manifest,
        *,
        stays_local: bool = False,
        provider_calls: Iterator[int] | None = None,
    ) -> None:
        self.manifest, self._stack = manifest, ExitStack()
        self._context = Context(home, today, self._stack, stays_local=stays_local)
        self._providers = Providers(self._context, provider_calls or count())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def context(self) -> Context:
        return self._context

    def catalogue(self, *, with_providers: bool = True) -> list[Listed]:
        live = self._providers.entries() if with_providers else ()
        return [listed_of(each) for each in (*ENTRIES.values(), *live)]

    def is_of_a_provider(self, name: str) -> bool:
        return _plain(name) not in ENTRIES and self.has(name)

    def has(self, name: str) -> bool:
        return _plain(name) in ENTRIES or self._providers.provider_of(_plain(name)) is not None

    def search(self, words: str, limit: int = 8, *, with_providers: bool = True) -> list[Listed]:
        """The best first. Any text is a valid query."""
        entries = [*ENTRIES.values(), *(self._providers.entries() if with_providers else ())]
        found = rank(entries, words, self.subjects(words))
        return [listed_of(entry, hint) for entry, hint in found[: max(limit, 0)]]

    def subjects(self, words: str) -> Subjects:
        """The markers, lifts and daily metrics that a text names."""
        with suppress(VitaError, OSError):  # a read of them will say what is wrong
            for name in _CATALOGUES:
                refuse_links(self._context.home, name)
            return find_subjects(self._context, words)
        return Subjects()

    def load_defaults(self) -> list[Read]:
        return [self.call(name, arguments, "default") for name, arguments in DEFAULTS]

    def call(
        self, name: str, arguments: Mapping[str, Any] | None = None, by: By = "chosen"
    ) -> Read:
        """Never raises: a failure is in `Read.error`."""
        return self.attempt(name, arguments, by).read

    def attempt(
        self, name: str, arguments: Mapping[str, Any] | None = None, by: By = "chosen"
    ) -> Attempt:
        home, name = self._context.home, _plain(name)
        fault: Fault | None = None
        read = Read(name=without_paths(home, name), arguments=_echoed(arguments), by=by)
        try:
            entry = self._entry(name)
            given = self._validated(entry, arguments)
            read.arguments = _echoed(given.model_dump(mode="json", exclude_defaults=True))
            result = bounded(home, self._run(entry, given))
        except Exception as error:  # a writer goes on without one read
            read.error = without_paths(home, explain(error))[:_MOST_ERROR_CHARS]
            fault = _fault_of(error, is_of_a_provider=self.is_of_a_provider(name))
        else:
            read.statements, read.rows = [*result.statements], [*map(dict, result.rows)]
            read.quoted, read.cut = result.quoted, result.cut
        return Attempt(self.manifest.add(read), fault)

    def _entry(self, name: str) -> Entry:
        if entry := ENTRIES.get(name) or self._providers.named(name):
            return entry
        near = get_close_matches(name, ENTRIES, n=2)
        near += [each.name for each in self.search(name, 3, with_providers=False)]
        hint = f" Did you mean {', '.join(list(dict.fromkeys(near))[:3])}?" if near else ""
        message = f"There is no read named {name!r}.{hint} A search finds them by words."
        raise _FaultError("no-such-read", message)

    def _validated(self, entry: Entry, arguments: object) -> Arguments:
        if isinstance(arguments, Mapping):
            arguments = {key: value for key, value in arguments.items() if value is not None}
        try:
            context = {"today": self._context.today}
            return entry.arguments.model_validate(arguments or {}, context=context)
        except ValidationError as error:
            message = describe_invalid(error, entry.name, entry.arguments)
            raise _FaultError("arguments", message) from None

    def _run(self, entry: Entry, given: Arguments) -> Result:
        try:
            _ = self._context.settings
        except VitaError:  # its message may quote the file
            raise _FaultError("settings", BAD_SETTINGS) from None
        catalogues = _CATALOGUES if entry.needs_record or entry.folders else ()
        for folder in (*entry.folders, *catalogues):
            refuse_links(self._context.home, folder)
        if not self._context.has_record and entry.needs_record:
            return Result([NO_RECORD])
        return entry.run(self._context, given)


def _plain(name: object) -> str:
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())[:80]


def describe_invalid(error: ValidationError, name: str, shape: type[BaseModel]) -> str:
    faults = "; ".join(_fault(dict(each)) for each in error.errors()[:5])
    return f"{faults}. `{name}` takes {', '.join(shape.model_fields) or 'no arguments'}."


def _fault(error: dict[str, Any]) -> str:
    where = ".".join(map(str, error["loc"]))[:40]
    if error["type"] in ("missing", "extra_forbidden"):
        return f"`{where}` is {'missing' if error['type'] == 'missing' else 'no argument'}"
    said = str(error["msg"]).removeprefix("Value error, ")[:300]
    return f"`{where}`: {said}" if where else said


def _echoed(arguments: object) -> dict[str, Any]:
    with suppress(TypeError, ValueError, RecursionError):
        text = json.dumps(arguments, ensure_ascii=False, allow_nan=False, default=str)
        if isinstance(arguments, dict) and len(text) <= _MOST_ECHOED_CHARS:
            return dict(json.loads(text.encode("utf-8", "replace")))
    return {}


def _fault_of(error: Exception, *, is_of_a_provider: bool) -> Fault:
    if isinstance(error, _FaultError):
        return error.fault
    if not isinstance(error, VitaError):
        return "own"
    return "provider" if is_of_a_provider else "refused"


def explain(error: Exception) -> str:
    """Only VITA's own messages are passed on: another's may quote what it was reading."""
    if isinstance(error, VitaError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"A file could not be read: {error.strerror}."
    return f"The read failed on an error of VITA's own ({type(error).__name__})."

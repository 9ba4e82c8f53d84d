"""`corrections.jsonl`. Lines are only ever added; an undo is a line too."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from vita_pipeline.documents.extraction import Box, Result
from vita_pipeline.documents.language.dates import DateOrder
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.files import decode_text, home_lock, refuse_newer, write_atomically
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.structured import load_json

VERSION = 1
TYPED_IN = "typed in"  # stands for both the hash and the name of a source

Kind = Literal[
    "confirm",  # a result, with its `values` as they were when the person looked
    "fix",  # a result takes `values`
    "drop",  # a result; without a target, the whole document
    "add",  # a result that no reader found
    "dismiss",  # a problem
    "document",  # the document takes `values`: its date, say
    "date_rows",  # what a problem has left out is of this day
    "date_order",
    "export",  # the weight unit or date order of a wearable export
    "follows",  # a spreadsheet is a later state of another, and takes its corrections
    "ask_model",
    "map",  # in every document, a printed name means a marker
    "undo",
]
_TEXTS = {
    "undo": ("id",),
    "follows": ("sha256",),
    "map": ("name", "marker_id"),
    "date_rows": ("date",),
}


class Target(BaseModel):
    """Enough of a result as it was read to find it again in a better reader's extraction."""

    model_config = ConfigDict(frozen=True)

    id: str
    marker: str | None = None
    date: dt.date | None = None
    page: int | None = None
    value_bbox: Box | None = None

    @classmethod
    def of(cls, result: Result) -> "Target":
        return cls.model_validate(result.model_dump(include=set(cls.model_fields)))


class Correction(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: int = VERSION
    id: str = ""
    at: str = ""
    kind: Kind
    summary: str  # in words, for the history
    sha256: str | None = None  # of the source; None for what holds in all
    source_file: str | None = None  # its name at the time
    target: Target | None = None
    values: dict[str, Any] = {}
    is_edit: bool | None = None  # made in an extraction file, where nothing checked it

    @model_validator(mode="after")
    def _names_are_text(self) -> Self:
        if not all(isinstance(self.values.get(key, ""), str) for key in _TEXTS.get(self.kind, ())):
            raise ValueError("an id, a name or a day must be a text")
        return self


class Corrections:
    """Those in force, oldest first."""

    def __init__(self, entries: Sequence[Correction]) -> None:
        self.entries = entries
        self.undone = {entry.values.get("id") for entry in entries if entry.kind == "undo"}
        self._places = {entry.id: place for place, entry in enumerate(entries)}
        self._by_source: dict[str | None, list[Correction]] = defaultdict(list)
        for entry in entries:
            if entry.kind != "undo" and entry.id not in self.undone:
                self._by_source[entry.sha256].append(entry)

    def of(self, sha256: str) -> list[Correction]:
        states = [sha256]
        for state in states:
            links = (each for each in self._by_source.get(state, ()) if each.kind == "follows")
            states += {link.values.get("sha256", state) for link in links} - set(states)
        own = [
            each
            for state in states
            for each in self._by_source.get(state, ())
            if state == sha256 or _carries_over(each)
        ]
        return self._by_source.get(None, []) + sorted(own, key=lambda each: self._places[each.id])

    def date_order(self, sha256: str) -> DateOrder | None:
        answers = [
            each.values.get("order") for each in self.of(sha256) if each.kind == "date_order"
        ]
        return ("dmy" if answers[-1] == "dmy" else "mdy") if answers else None


def _carries_over(correction: Correction) -> bool:
    """What was said of a whole file may not hold for its next state."""
    if correction.kind == "add":
        return "date" in correction.values
    return correction.target is not None or correction.kind == "date_order"


def load_corrections(home: Home) -> Corrections:
    path, entries = home.corrections_file, []
    for number, line in enumerate(_text(home).splitlines(), start=1):
        try:
            if line.strip():
                content = load_json(line)
                refuse_newer(path, content["version"], known=VERSION)
                entries.append(Correction.model_validate(content))
        except (ValueError, ValidationError, KeyError, TypeError):
            raise VitaError(f"{path}, line {number}: this is no correction. Mend it.") from None
    return Corrections(entries)


def append(home: Home, new: Sequence[Correction]) -> list[Correction]:
    """All or none. One that brings its own id is added only if the log lacks it."""
    with home_lock(home):
        entries = load_corrections(home).entries
        known = {entry.id for entry in entries}
        added = [
            each.model_copy(
                update={"id": each.id or _id(each, len(entries) + n), "at": clock.stamp()}
            )
            for n, each in enumerate(new)
            if each.id not in known
        ]
        if added:
            old = _text(home)
            lines = (each.model_dump_json(exclude_none=True, ensure_ascii=True) for each in added)
            gap = "\n" if old and not old.endswith("\n") else ""
            write_atomically(home.corrections_file, old + gap + "".join(f"{x}\n" for x in lines))
    return added


def _id(correction: Correction, place: int) -> str:
    return "c" + fingerprint(correction.model_dump(), place, clock.now())[:9]


def _text(home: Home) -> str:
    path = home.corrections_file
    return decode_text(path.read_bytes()) if path.exists() else ""

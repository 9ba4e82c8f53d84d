"""`memory/_meta/training-log.json`: which lines VITA wrote, and when it first saw the others."""

import datetime as dt
import hashlib
import json
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from vita_pipeline.home import Home
from vita_pipeline.home.files import named_lock, read_cache, refuse_newer, write_atomically
from vita_pipeline.home.hashes import sha256_of
from vita_pipeline.journal.training_log.lines import VERSION

Role = Literal[
    "hold",  # it begins one, or gives it new terms
    "progress",  # it says a hold again
    "deleted",  # a line that was there, and took its hold with it
    "ended",  # it ends a lift's holds
    "told",  # VITA's word that something has ended, which changes nothing
    "deload", "commit", "flag",
    "closed",  # it ends a flag or a commitment
    "unparsed",
]  # fmt: skip


class Known(BaseModel):
    """One line, as it was understood when it was first seen."""

    role: Role
    text: str
    day: dt.date | None = None  # of its heading
    seen: dt.date
    is_own: bool = False  # VITA wrote it, and it is unchanged
    is_added: bool = False  # its hold is the person's, in place of the lift's others
    lifts: list[str] = []
    since: dt.date | None = None
    until: dt.date | None = None
    load: float | None = None
    unit: str | None = None
    clean_sessions: int | None = None
    words: str = ""  # of a flag or a commitment, or of the one that it closes
    reason: str | None = None  # of an unparsed line, what is wrong with it
    overrules: list[str] = []  # digests of the entries under `training/` that came before it


class Noted(BaseModel):
    kind: str
    state: str
    about: str  # to name it once it is gone


class Written(BaseModel):
    """What VITA appended on one day."""

    prose: list[str] = []  # digests
    is_briefed: bool = False
    lifted: list[str] = []  # lifts of that day that were on record by then
    notes: dict[str, Noted] = {}  # kept for the latest briefs only


class Index(BaseModel):
    version: int = VERSION
    entries: dict[dt.date, Written] = {}
    known: list[Known] = []  # in the order of their last change

    def briefed_before(self, today: dt.date) -> dt.date | None:
        days = (day for day, entry in self.entries.items() if entry.is_briefed and day < today)
        return max(days, default=None)


def index_file(home: Home) -> Path:
    return home.meta / "training-log.json"


def log_lock(home: Home) -> AbstractContextManager[None]:
    return named_lock(home, "training-log.lock")


def load_index(home: Home) -> Index:
    """A lost or damaged one is empty: each line is then read by its form and its heading."""
    content = read_cache(index_file(home))
    refuse_newer(index_file(home), content.get("version"), known=VERSION)
    try:
        return Index.model_validate(content)
    except ValidationError:
        return Index()


def stage_index(home: Home, index: Index, log: bytes) -> None:
    """Before the log is appended to, so that a kill between the two loses nothing."""
    staged = {"log": hashlib.sha256(log).hexdigest(), "index": index.model_dump(mode="json")}
    write_atomically(_staged_file(home), json.dumps(staged))


def save_staged_index(home: Home) -> None:
    """If the log is as it was staged for. Call it under the log's lock."""
    if staged := read_cache(_staged_file(home)):
        with suppress(KeyError, ValidationError):
            if staged["log"] == sha256_of(home.training_log):
                save_index(home, Index.model_validate(staged["index"]))
        _staged_file(home).unlink()


def _staged_file(home: Home) -> Path:
    return home.cache / "training-log-staged.json"


def save_index(home: Home, index: Index) -> None:
    content = {"version": VERSION} | index.model_dump(mode="json", exclude_defaults=True)
    write_atomically(index_file(home), json.dumps(content, indent=1) + "\n")

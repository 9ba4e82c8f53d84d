"""`training/holds.toml` and `training/deloads.toml`: where progression waits."""

from datetime import date
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.toml_files import KeyMistake
from vita_pipeline.journal.fields import Day, Entry, Words
from vita_pipeline.journal.reading import Item, load_entries
from vita_pipeline.training.planning.programme import Load, Unit, Whole

CLEAN_SESSIONS = 2
DELOAD_REFERENCES = ("bell2023", "rogerson2024")
LOG = "log"  # the id of what stands in the training log, and in neither file


class Hold(Entry):
    exercise: Words
    since: Day  # the first day on which a session counts
    load: Load | None = None  # unset: that of the last session before
    unit: Unit | None = None
    clean_sessions: Annotated[Whole, Field(ge=1, le=50)] | None = None
    until: Day | None = None  # its last day; with `clean_sessions`, whichever comes first
    reason: Words | None = None
    ended: Day | None = None  # by the person, before its condition was met

    @property
    def needed(self) -> int | None:
        return self.clean_sessions or (None if self.until else CLEAN_SESSIONS)

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.load and not self.unit:
            raise KeyMistake("load", 'give its unit too: unit = "kg" or "lb"')
        if self.until and self.until < self.since:
            raise KeyMistake("until", f"{self.until} is before it begins, {self.since}")
        return self


class Correction(Hold):
    """A hold as the person has it in the training log. With no unit, it is in the gym's."""

    id: str = LOG
    replaces: bool = False  # the holds that earlier notes began
    ended_by: str | None = None  # "deleted", "ended" or "replaced": what was done in the log
    seen: date | None = None  # when VITA first saw that

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        return self


class Pause(Hold):
    """Of a lift that is named in a line of the training log that cannot be parsed."""

    id: str = LOG

    @property
    def needed(self) -> None:
        return None


class Deload(Entry):
    first: Day
    last: Day
    skip: bool = False  # these days are no deload, whatever the clock or a block says
    reason: Words | None = None

    def covers(self, day: date) -> bool:
        return self.first <= day <= self.last

    def overlaps(self, other: "Deload") -> bool:
        return self.first <= other.last and other.first <= self.last

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.last < self.first:
            raise KeyMistake("last", f"{self.last} is before the first day, {self.first}")
        return self


def file_of(home: Home, table: str) -> Path:
    return home.training / f"{table}s.toml"


def load_holds(home: Home) -> list[Hold]:
    return _load(home, "hold", Hold)


def load_deloads(home: Home) -> list[Deload]:
    """With those of the training log."""
    from vita_pipeline.training.planning.logged import deloads_in_force

    return deloads_in_force(home, load_written_deloads(home))


def load_written_deloads(home: Home) -> list[Deload]:
    return _load(home, "deload", Deload)


def _load(home: Home, table: str, shape: type[Item]) -> list[Item]:
    """A mistake stops planning: passed over, a hold would let a load rise."""
    loaded = load_entries(home, file_of(home, table), table, shape)
    if loaded.problems:
        raise VitaError("\n".join(loaded.problems))
    return loaded.entries

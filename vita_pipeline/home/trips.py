"""`profile/trips.toml`: days in another time zone, or with other equipment."""

import datetime as dt
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)

from vita_pipeline.home.errors import VitaError
from vita_pipeline.home.paths import Home
from vita_pipeline.home.toml_files import KeyMistake, parse, read_text
from vita_pipeline.home.zones import check_timezone

VERSION = 1


def _day(written: object) -> object:
    text = str(written).strip().replace("/", "-")
    try:
        return dt.datetime.fromisoformat(text).date()
    except ValueError:
        raise ValueError("write year-month-day, like 2026-05-14") from None


def _listed(written: object) -> object:
    items = written.replace(";", ",").split(",") if isinstance(written, str) else written
    return [e for each in items if (e := str(each).strip())] if isinstance(items, list) else items


class Trip(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    first: Annotated[dt.date, BeforeValidator(_day)]
    last: Annotated[dt.date, BeforeValidator(_day)]
    place: str | None = None
    timezone: Annotated[str, AfterValidator(check_timezone)] | None = None
    equipment: Annotated[tuple[str, ...], BeforeValidator(_listed)] | None = None  # None: as usual

    def covers(self, day: dt.date) -> bool:
        return self.first <= day <= self.last

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, values: Any) -> Any:
        return {k.lower(): v for k, v in values.items()} if isinstance(values, dict) else values

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.last < self.first:
            raise KeyMistake("last", f"{self.last} is before the first day, {self.first}")
        return self


@dataclass(frozen=True, slots=True)
class Trips:
    """Where two overlap, the later one in the file counts."""

    entries: tuple[Trip, ...] = ()
    problems: list[str] = field(default_factory=list)

    def timezone_on(self, day: dt.date) -> str | None:
        return next((e.timezone for e in self._on(day) if e.timezone), None)

    def equipment_on(self, day: dt.date) -> tuple[str, ...] | None:
        return next((e.equipment for e in self._on(day) if e.equipment is not None), None)

    def _on(self, day: dt.date) -> list[Trip]:
        return [each for each in reversed(self.entries) if each.covers(day)]


def trips_file(home: Home) -> Path:
    return home.profile_file.with_name("trips.toml")


def load_trips(home: Home) -> Trips:
    """It never raises, since every command needs today's date: see `problems`."""
    name = home.relative(trips_file(home))
    try:
        parsed = parse(read_text(trips_file(home)), name)
        parsed.refuse_newer(known=VERSION)
    except VitaError as error:
        return Trips((), [str(error)])
    except OSError as error:
        return Trips((), [f"{name}: {error.strerror}."])
    entries, problems = [], []
    for key, tables in parsed.values.items():
        if key.lower() == "trip":
            for place, table in enumerate(tables if isinstance(tables, list) else [tables]):
                try:
                    entries.append(Trip.model_validate(table))
                except ValidationError as invalid:
                    problems += parsed.mistakes(invalid, key, place)
        elif key.lower() != "version":
            problems.append(f"{parsed.place(key)}: {key}: each trip begins with the line [[trip]].")
    return Trips(tuple(entries), problems)

"""`training/programme.toml`: which sessions, on which days, and how their lifts progress."""

import re
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.toml_files import KeyMistake, Parsed, parse, read_text
from vita_pipeline.journal.days import WEEKDAYS
from vita_pipeline.journal.fields import (
    AnyCase,
    Day,
    Number,
    Shape,
    Table,
    Words,
    listed_in,
    written_number,
)
from vita_pipeline.journal.reading import name_of

VERSION = 1
AS_LOGGED = "as logged"
_BARE_RANGE = re.compile(r"(?m)((?:^|[{,])\s*(?:reps|seconds) *= *)(\d+ *[-–] *\d+)")
_UNITS = {"kgs": "kg", "lbs": "lb", "pounds": "lb", "kilos": "kg"}
SPORT_NAMES = {"run": "running", "ride": "cycling", "bike": "cycling", "lifting": "strength"}


class Span(NamedTuple):
    low: int
    high: int

    def __str__(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}-{self.high}"


def _span(written: object) -> object:
    ends = "-".join(map(str, written)) if isinstance(written, list | tuple) else str(written)
    found = re.fullmatch(r"\s*(\d{1,3})(?:\.0)?\s*(?:(?:[-–—]|to)\s*(\d{1,3})\s*)?", ends)
    if not found or not 0 < int(found[1]) <= int(found[2] or found[1]):
        raise ValueError('write a number like 5, or a range in quotes like "8-12"')
    return Span(int(found[1]), int(found[2] or found[1]))


def weekdays(written: object) -> list[int]:
    words = listed_in(written)
    if not isinstance(words, list | tuple):
        raise ValueError('list weekdays, like ["mon", "thu"]')
    days = set()
    for word in (part for each in words for part in str(each).replace("/", " ").split()):
        start = word.lower().rstrip(".")
        found = [n for n, name in enumerate(WEEKDAYS) if name.startswith(start)]
        if len(found) != 1:
            raise ValueError(f"{word!r} is no weekday; write mon, tue, wed, thu, fri, sat or sun")
        days.add(found[0])
    return sorted(days)


def _back_off(written: object) -> object:
    """The percent off each set after the first, or the loads of last time in proportion."""
    text = str(written).strip().lower().rstrip("% ").replace(",", ".")
    if text == AS_LOGGED:
        return text
    if not re.fullmatch(r"\d+(\.\d+)?", text) or float(text) > 50:
        raise ValueError(f'write a percent up to 50, or "{AS_LOGGED}"')
    return float(text)


def _warmups(written: object) -> object:
    text = str(written).strip().lower()
    if text != AS_LOGGED and not re.fullmatch(r"[0-6](\.0)?", text):
        raise ValueError(f'write a number of sets up to 6, or "{AS_LOGGED}"')
    return text if text == AS_LOGGED else int(text[0])


def _spelled(usual: dict[str, str]) -> BeforeValidator:
    return BeforeValidator(lambda word: usual.get(text := str(word).strip().lower(), text))


Range = Annotated[Span, BeforeValidator(_span)]
Weekdays = Annotated[tuple[int, ...], BeforeValidator(weekdays)]
Unit = Annotated[Literal["kg", "lb"], _spelled(_UNITS)]
Whole = Annotated[int, BeforeValidator(written_number)]
Load = Annotated[Number, Field(gt=0, le=2000)]


class Slot(Table):
    """One lift of a session."""

    exercise: Words
    sets: Whole = Field(default=3, ge=1, le=20)
    reps: Range | None = None
    seconds: Range | None = None
    load: Load | None = None  # to start with
    step: Load | None = None
    progression: Annotated[Literal["linear", "double", "none"], AnyCase] | None = None
    repeats: Whole = Field(default=1, ge=1, le=10)  # good sessions at a load before it rises
    back_off: Annotated[float | Literal["as logged"], BeforeValidator(_back_off)] = 0
    warmups: Annotated[int | Literal["as logged"], BeforeValidator(_warmups)] | None = None
    rest_seconds: Annotated[Whole, Field(gt=0, le=1200)] | None = None
    main: bool = False  # it takes its sets and reps from the block
    instead: Annotated[tuple[Words, ...], BeforeValidator(listed_in)] = ()

    @property
    def span(self) -> Span:
        """Of reps, or of seconds."""
        return self.reps or self.seconds or Span(1, 1)

    @property
    def rule(self) -> str:
        return self.progression or ("linear" if self.span.low == self.span.high else "double")

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if bool(self.reps) == bool(self.seconds):
            raise KeyMistake("reps", "a lift has either reps or seconds")
        if self.progression == "double" and self.span.low == self.span.high:
            raise KeyMistake("progression", 'double progression takes a range, like reps = "8-12"')
        return self


class Intervals(Table):
    times: Whole = Field(ge=1, le=40)
    minutes: Number = Field(ge=0.1, le=120)
    rest_minutes: Number = Field(default=2, ge=0.1, le=30)

    @property
    def total_minutes(self) -> float:
        return self.times * (self.minutes + self.rest_minutes)


class Session(Table):
    name: Words
    sport: Annotated[Literal["strength", "running", "cycling"], _spelled(SPORT_NAMES)] = "strength"
    days: Weekdays = ()  # without any, it takes turns on the programme's days
    lifts: tuple[Slot, ...] = ()
    minutes: Annotated[Whole, Field(ge=5, le=600)] | None = None
    grow_to: Annotated[Whole, Field(ge=5, le=600)] | None = None
    intensity: Annotated[Literal["easy", "steady", "hard"], AnyCase] | None = None
    intervals: Intervals | None = None

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.sport == "strength":
            for key in ("minutes", "grow_to", "intensity", "intervals"):
                if getattr(self, key):
                    raise KeyMistake(key, 'this needs sport = "running" or "cycling"')
            if not self.lifts:
                raise KeyMistake("lifts", "a strength session needs at least one lift")
        elif self.lifts:
            raise KeyMistake("lifts", f"a {self.sport} session has no lifts")
        elif not self.minutes:
            raise KeyMistake("minutes", f"a {self.sport} session needs its length in minutes")
        elif self.grow_to and self.grow_to < self.minutes:
            raise KeyMistake("grow_to", f"it is under the {self.minutes} minutes to start with")
        elif self.intervals and self.intervals.total_minutes + 5 > self.minutes:
            needed = self.intervals.total_minutes + 5
            raise KeyMistake("minutes", f"the intervals and a warm-up take {needed:g} at least")
        return self


class Block(Table):
    name: Words
    weeks: Whole = Field(ge=1, le=52)
    sets: Annotated[Whole, Field(ge=1, le=20)] | None = None
    reps: Range | None = None
    deload: bool = False


class Programme(Table):
    version: int = VERSION
    name: Words = "My programme"
    about: Words | None = None
    start: Day | None = None
    unit: Unit | None = None
    days: Weekdays = ()
    deload_after_weeks: Whole = Field(default=6, ge=0, le=52)  # 0: never
    session: tuple[Session, ...] = ()
    block: tuple[Block, ...] = ()

    @property
    def rotation(self) -> list[Session]:
        return [each for each in self.session if not each.days]

    @property
    def slots(self) -> list[Slot]:
        return [slot for each in self.session for slot in each.lifts]

    def fixed_on(self, day: date) -> list[Session]:
        return [each for each in self.session if day.weekday() in each.days]

    def named(self, name: object) -> Session | None:
        return next((each for each in self.session if each.name == name), None)

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        names = [each.name for each in self.session]
        if not names:
            raise KeyMistake("session", "a programme needs at least one [[session]]")
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise KeyMistake("session", f"two sessions are named {twice!r}")
        if self.rotation and not self.days:
            cause = f"{self.rotation[0].name!r} has no days, and the programme has none for it"
            raise KeyMistake("session", f'{cause}; write days = ["mon", "thu"] in either')
        if not self.unit and any(slot.load or slot.step for slot in self.slots):
            raise KeyMistake("session", 'it has loads, so write unit = "kg" or "lb" on top')
        if self.block and not self.start:
            raise KeyMistake("block", "blocks count from a day; write start = 2026-05-18 on top")
        return self


def programme_file(home: Home) -> Path:
    return home.training / "programme.toml"


def load_programme(home: Home) -> Programme | None:
    return load_table(home, programme_file(home), Programme)


def load_table(home: Home, path: Path, shape: type[Shape]) -> Shape | None:
    """None if the file is missing or empty."""
    text = read_text(path)
    return parse_table(text, name_of(home, path), shape) if text.strip() else None


def parse_leniently(text: str, name: str) -> Parsed:
    """A range reads without its quotes too."""
    return parse(_BARE_RANGE.sub(r'\1"\2"', text), name)


def parse_table(text: str, name: str, shape: type[Shape]) -> Shape:
    parsed = parse_leniently(text, name)
    parsed.refuse_newer(known=VERSION)
    try:
        return shape.model_validate(parsed.values)
    except ValidationError as invalid:
        raise VitaError("\n".join(parsed.mistakes(invalid))) from None

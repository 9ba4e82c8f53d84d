"""One subject's values through time, whatever table they come from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from statistics import fmean
from typing import Literal, NamedTuple

from vita_pipeline.claims.language.times import Span
from vita_pipeline.claims.language.vocabulary import units
from vita_pipeline.home.settings import Person
from vita_pipeline.measures.baselines import Standing

_VOWEL_SOUND = re.compile(r"[aeioAEIO]|[FHLMRS][A-Z]")


class Point(NamedTuple):
    date: date
    value: float
    comparator: str | None = None
    low: float | None = None  # of the lab's range
    high: float | None = None
    status: str | None = None
    is_critical: bool = False
    others: tuple[float, ...] = ()  # the lighter work sets of a lift's day
    weight: float = 1  # in a mean


class Scale(NamedTuple):
    """From a number as it is said to the series' own unit."""

    factor: float = 1
    offset: float = 0
    is_sure: bool = True


@dataclass(frozen=True)
class Series:
    key: str
    name: str
    # tests: now and then. daily: one a day. events: any number a day, and none is a finding too.
    kind: Literal["tests", "daily", "events"]
    points: Sequence[Point]  # oldest first
    show: Callable[[float], str]
    dimension: str | None = None  # its values are in that dimension's first unit
    bare: Sequence[Scale] = (Scale(),)  # for a number without a unit
    convert: Callable[[str | None, float], list[Scale]] | None = None  # a marker's own units
    better: int = 0
    resolution: float = 1  # a smaller difference does not show
    is_additive: bool = False
    is_nightly: bool = False
    fresh_days: int | None = None  # for so long the last value is the current one
    means: Sequence[Callable[[Sequence[float]], float]] = (fmean,)
    standing: Callable[[date], Standing | None] | None = None
    # For a figure that is worked out for a span and has no points. None asks for the current one.
    over: Callable[[Span | None, str | None], tuple[float, Span] | None] | None = None
    notes: dict[str, float] = field(default_factory=dict)  # the sleep need, the predicted RMR

    @property
    def event(self) -> str:
        """What one of its points is called within a sentence."""
        family, _, name = self.key.partition(":")
        if family in ("sport", "lift"):
            return f"{name or 'training'} session"
        if family == "report":
            return self.name if self.name[1].isupper() else self.name.lower()
        return f"{self.name} reading"

    @property
    def an_event(self) -> str:
        return f"{'an' if _VOWEL_SOUND.match(self.event) else 'a'} {self.event}"

    def within(self, span: Span) -> Sequence[Point]:
        start = bisect_left(self.points, span.first, key=lambda each: each.date)
        return self.points[start : bisect_right(self.points, span.last, key=lambda each: each.date)]

    def before(self, day: date) -> Sequence[Point]:
        return self.points[: bisect_left(self.points, day, key=lambda each: each.date)]

    def scales(self, unit: str | None, value: float) -> list[Scale]:
        """Empty if the series cannot be given in that unit."""
        unit = None if unit == "points" else unit
        if self.convert:
            return self.convert(unit, value)
        if unit is None:
            return list(self.bare)
        if special := _SHORTHAND.get((unit, self.dimension)):
            return [Scale(factor) for factor in special]
        known = units().get(unit)
        return [Scale(known.size)] if known and known.dimension == self.dimension else []


_SHORTHAND: dict[tuple[str, str | None], tuple[float, ...]] = {
    ("k", "steps"): (1000,),
    ("k", "length"): (1000,),
    ("k", "energy"): (1000,),
    ("clock", "time"): (60, 1),
    ("clock", "pace"): (units()["s/km"].size, units()["s/mi"].size),
    ("m", "time"): (60,),
    ("bpm", "breaths"): (1,),
    ("%", None): (1,),
}


def either(usual: str, other: str) -> tuple[Scale, Scale]:
    """A bare number is in the person's unit, and only perhaps in the other."""
    return Scale(units()[usual].size), Scale(units()[other].size, is_sure=False)


def as_a_weight(person: Person) -> tuple[Scale, Scale]:
    return either(person.weight_unit, "kg" if person.weight_unit == "lb" else "lb")

"""What goes into a chart, in the data's own terms."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from vita_pipeline.charts.shapes import Role, Symbol

When = date | float
"""A day, or a place on the axis: an hour, or a day's ordinal with a fraction."""


class Datum(NamedTuple):
    when: When
    value: float
    label: str = ""
    link: str = ""
    symbol: Symbol = "dot"
    role: Role | None = None  # if not its layer's
    text: str = ""


class Trace(NamedTuple):
    """In order of time. A value that no line reaches gets a mark in any case."""

    data: Sequence[Datum]
    role: Role = "main"
    has_line: bool = True
    has_marks: bool = True
    gap: float | None = None  # no line joins values further apart than this


class Bars(NamedTuple):
    """From zero. Each is centred on its datum and has `span` days to itself."""

    data: Sequence[Datum]
    role: Role = "main"
    span: float = 1


class Span(NamedTuple):
    """A level band. Where a bound is None, it runs to the chart's edge."""

    low: float | None
    high: float | None
    start: When | None = None
    end: When | None = None
    role: Role = "range"
    label: str = ""


class Ribbon(NamedTuple):
    """A band that moves, as (when, low, high)."""

    data: Sequence[tuple[When, float, float]]
    role: Role = "range"
    gap: float | None = None


class Whisker(NamedTuple):
    when: When
    low: float
    high: float
    role: Role = "noise"


Layer = Trace | Bars | Span | Ribbon | Whisker


def place_of(when: When) -> float:
    return when.toordinal() if isinstance(when, date) else when

"""Axes, with ticks on round numbers and on the calendar's own steps."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from typing import Self

from vita_pipeline.charts.layers import Datum, place_of

_MARGIN = 0.04  # of the span, at each end
_LONE_DAYS = 45  # on each side of a single day
_LAST_DAY = date.max.toordinal()


@dataclass(frozen=True, slots=True)
class Days:
    """Its ends are ordinals of days."""

    start: float
    end: float

    @classmethod
    def between(cls, first: date, last: date) -> Self:
        """With room for a bar on each of the two days."""
        return cls(first.toordinal() - 0.5, last.toordinal() + 0.5)

    @classmethod
    def around(cls, data: Iterable[Datum]) -> Self:
        places = [place_of(each.when) for each in data]
        first, last = min(places), max(places)
        margin = max((last - first) * _MARGIN, 0.5) if last > first else _LONE_DAYS
        return cls(first - margin, last + margin)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        first = date.fromordinal(max(math.ceil(self.start), 1))
        last = date.fromordinal(min(math.floor(self.end), _LAST_DAY))
        for step in (1, 2, 7, 14):
            if (last - first).days < step * most:
                days = range(first.toordinal(), last.toordinal() + 1)
                chosen = (date.fromordinal(at) for at in days if (at - 1) % step == 0)  # Mondays
                return [  # the first says the year
                    (day.toordinal(), f"{day.day} {day:%b}" + f" {day:%Y}" * (not n))
                    for n, day in enumerate(chosen)
                ]
        months = range(
            first.year * 12 + first.month - (first.day == 1), last.year * 12 + last.month
        )
        step = next(s for s in _month_steps() if sum(at % s == 0 for at in months) <= most)
        firsts = (date(at // 12, at % 12 + 1, 1) for at in months if at % step == 0)
        return [(day.toordinal(), f"{day:%Y}" if step >= 12 else f"{day:%b %Y}") for day in firsts]


@dataclass(frozen=True, slots=True)
class Hours:
    start: float = 0
    end: float = 24

    def ticks(self, most: int) -> list[tuple[float, str]]:
        step = next((s for s in (3, 6) if 24 // s < most + 2), 12)
        return [(hour, f"{hour:02}:00") for hour in range(0, 25, step)]


@dataclass(frozen=True, slots=True)
class Values:
    low: float
    high: float
    step: float

    @classmethod
    def holding(cls, values: Sequence[float], most: int) -> Self:
        """It goes below zero only if a value does."""
        least, greatest = min(values, default=0), max(values, default=1)
        margin = (greatest - least) * 0.1 or abs(greatest) * 0.1 or 1
        low, high = max(least - margin, 0) if least >= 0 else least - margin, greatest + margin
        power = 10.0 ** math.floor(math.log10((high - low) / most))
        steps = (power * each for each in (1, 2, 2.5, 5, 10, 20) if each != 2.5 or power >= 10)
        step = next(s for s in steps if math.floor(high / s) - math.ceil(low / s) < most)
        return cls(low, high, step)

    def ticks(self) -> list[tuple[float, str]]:
        decimals = max(0, -math.floor(math.log10(self.step) + 1e-9))
        steps = range(math.ceil(self.low / self.step), math.floor(self.high / self.step) + 1)
        return [(n * self.step, f"{n * self.step:.{decimals}f}") for n in steps]


def _month_steps() -> Iterator[int]:
    yield from (1, 2, 3, 6)
    yield from (12 * each * 10**power for power in count() for each in (1, 2, 5))

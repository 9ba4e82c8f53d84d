"""Series by day, as the statistics take them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]


@dataclass(frozen=True, slots=True)
class Daily:
    """In the unit that the person reads, oldest first, and one value a day."""

    name: str
    unit: str
    days: Numbers  # ordinals
    values: Numbers
    devices: Numbers
    is_log: bool = False  # it varies by shares, not by amounts
    beside: Numbers | None = None  # a row for each day, of what else bears on the value

    @classmethod
    def of(
        cls, name: str, unit: str, rows: Iterable[tuple[date, float, str]], *, is_log: bool = False
    ) -> Self:
        own = sorted(rows)
        days = np.array([row[0].toordinal() for row in own], dtype=int)
        values = np.array([row[1] for row in own], dtype=float)
        return cls(name, unit, days, values, np.array([row[2] for row in own], dtype=str), is_log)

    @property
    def scaled(self) -> Numbers:
        return np.log(self.values) if self.is_log else self.values

    def only(self, chosen: Numbers) -> Self:
        return replace(
            self,
            days=self.days[chosen],
            values=self.values[chosen],
            devices=self.devices[chosen],
            beside=None if self.beside is None else self.beside[chosen],
        )

    def amount(self, change: float, level: float) -> float:
        """A change of `scaled` in the series' own unit, from that level."""
        return float(level * np.expm1(change) if self.is_log else change)

    def unscaled(self, value: float) -> float:
        return float(np.exp(value) if self.is_log else value)


@dataclass(frozen=True, slots=True)
class History:
    """`daily` may hold sleep, hrv, resting_hr, steps, training, glucose, running and weight."""

    daily: Mapping[str, Daily]
    lifts: list[Daily] = field(default_factory=list)  # each day's best estimated one-rep maximum

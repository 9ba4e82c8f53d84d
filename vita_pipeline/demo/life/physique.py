"""What changes over years. The reports, the watch and the sensor all measure these figures."""

import math
from datetime import date
from typing import NamedTuple

from vita_pipeline.units import KG_PER_LB

NAME = "Demo Person (invented)"
BORN = date(1985, 3, 14)
HEIGHT_M = 1.80

_FASTEST_CHANGE = date(2024, 3, 1)


class Body(NamedTuple):
    fat_lb: float
    lean_lb: float
    bone_lb: float

    @property
    def total_kg(self) -> float:
        return sum(self) * KG_PER_LB


class HeartRates(NamedTuple):
    aerobic_bpm: int
    anaerobic_bpm: int
    max_bpm: int


def progress(day: date) -> float:
    """From 0 before he changed his habits to about 1 some years after."""
    return 1.15 / (1 + math.exp(-(day - _FASTEST_CHANGE).days / 600))


def between(first: float, last: float, day: date) -> float:
    return first + (last - first) * progress(day)


def age(day: date) -> int:
    return day.year - BORN.year - ((day.month, day.day) < (BORN.month, BORN.day))


def body(day: date) -> Body:
    """He is heaviest in early spring and lightest in early autumn."""
    season = math.cos(2 * math.pi * (day.timetuple().tm_yday - 60) / 365)
    return Body(between(50, 31, day) + 1.5 * season, between(134, 143, day), between(6.8, 7.1, day))


def vo2max(day: date) -> float:
    return between(37, 48, day)


def heart_rates(day: date) -> HeartRates:
    peak = 208 - 0.7 * age(day)
    aerobic, anaerobic = between(0.70, 0.74, day), between(0.86, 0.89, day)
    return HeartRates(round(peak * aerobic), round(peak * anaerobic), round(peak))


def usual_resting_hr_bpm(day: date) -> float:
    return between(63, 52, day)


def usual_hrv_ms(day: date) -> float:
    return between(39, 57, day)


def fasting_glucose_mg_dl(day: date) -> float:
    return between(103, 91, day)


def a1c_pct(day: date) -> float:
    return between(5.7, 5.25, day)


def resting_kcal(day: date) -> float:
    """Mifflin and St Jeor's estimate."""
    return 10 * body(day).total_kg + 625 * HEIGHT_M - 5 * age(day) + 5

"""What a watch and a scale see of a day. The night answers to load, sleep, illness and travel."""

import math
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache

from vita_pipeline.demo.life import physique
from vita_pipeline.demo.life.calendar import at, chance, illness, is_travelling, jet_lag
from vita_pipeline.demo.life.training import load, session
from vita_pipeline.units import KG_PER_LB

_USUAL_SLEEP_H, _USUAL_LOAD = 7.3, 40
_NIGHTS_OFF_WRIST, _DAYS_WEIGHED = 0.03, 0.6


@dataclass(frozen=True, slots=True)
class Night:
    """The one that ends on its day."""

    woke: datetime  # local
    deep_s: int
    light_s: int
    rem_s: int
    awake_s: int
    score: int
    hrv_ms: int
    resting_hr_bpm: int
    breaths_per_min: float
    readiness: int
    is_measured: bool  # False if the watch lay on its charger

    @property
    def asleep_s(self) -> int:
        return self.deep_s + self.light_s + self.rem_s

    @property
    def began(self) -> datetime:
        return self.woke - timedelta(seconds=self.asleep_s + self.awake_s)


@dataclass(frozen=True, slots=True)
class WeighIn:
    time: datetime  # local
    weight_kg: float
    body_fat_pct: float


@cache
def night(day: date) -> Night:
    luck, ill, lag = chance("night", day), illness(day), jet_lag(day)
    is_weekend = day.weekday() >= 5
    hours = _USUAL_SLEEP_H + (0.45 if is_weekend else -0.1) + luck.gauss(0, 0.4) - 1.8 * lag
    hours -= luck.uniform(0.8, 1.8) if luck.random() < 0.07 else 0
    asleep = round(60 * hours)
    deep = round(asleep * luck.uniform(0.15, 0.22) * (1 - ill / 3))
    rem = round(asleep * luck.uniform(0.19, 0.25))
    awake = round(luck.uniform(6, 28) + 45 * ill + 25 * lag)
    strain = (
        0.14 * (_recent_load(day, half_life_days=1.5) / _USUAL_LOAD - 1)
        + 0.05 * (_USUAL_SLEEP_H - hours)
        + 0.42 * ill
        + 0.1 * lag
        + luck.gauss(0, 0.05)
    )
    return Night(
        woke=at(day, (7.4 if is_weekend else 6.4) + luck.uniform(-0.3, 0.3)),
        deep_s=60 * deep,
        light_s=60 * (asleep - deep - rem),
        rem_s=60 * rem,
        awake_s=60 * awake,
        score=_score(84 + 10 * (hours - _USUAL_SLEEP_H) - awake / 5 - 30 * strain),
        hrv_ms=round(physique.usual_hrv_ms(day) * math.exp(-strain + luck.gauss(0, 0.04))),
        resting_hr_bpm=round(physique.usual_resting_hr_bpm(day) + 18 * strain + luck.gauss(0, 0.8)),
        breaths_per_min=round(13.8 + 2 * ill + luck.gauss(0, 0.3), 1),
        readiness=_score(70 - 125 * strain + luck.gauss(0, 3)),
        is_measured=luck.random() >= _NIGHTS_OFF_WRIST,
    )


def acute_load(day: date) -> int:
    """On waking: about a week's load, with the last days counting most."""
    return round(7 * _recent_load(day, half_life_days=4))


def steps(day: date, until: datetime) -> int:
    done = session(day)
    ran = 165 * len(done.pulse) if done and done.sport == "running" and done.end <= until else 0
    usual = physique.between(6200, 8200, day) * (1.7 if is_travelling(day) else 1)
    walked = usual * chance("steps", day).lognormvariate(0, 0.22) * (1 - 0.75 * illness(day))
    return ran + round(walked * share_of_day(day, until))


def active_kcal(day: date, until: datetime) -> int:
    done = session(day)
    trained = done.kcal if done and done.sport != "running" and done.end <= until else 0
    return trained + round(0.055 * steps(day, until))


def stress(day: date) -> int:
    return _score(52 - 0.35 * night(day).readiness + chance("stress", day).gauss(0, 3))


def share_of_day(day: date, until: datetime) -> float:
    """How much of his waking day has passed; he takes a few steps even at night."""
    return min(max((until - at(day, 6)) / timedelta(hours=16), 0.002), 1)


def weigh_in(day: date) -> WeighIn | None:
    luck, body = chance("scale", day), physique.body(day)
    if is_travelling(day) or luck.random() > _DAYS_WEIGHED:
        return None
    weight_kg = body.total_kg + luck.gauss(0, 0.3) - 0.8 * illness(day)
    fat_pct = 100 * body.fat_lb * KG_PER_LB / body.total_kg + luck.gauss(0, 0.4)
    return WeighIn(night(day).woke + timedelta(minutes=9), round(weight_kg, 1), round(fat_pct, 1))


def _recent_load(day: date, *, half_life_days: float) -> float:
    weights = [0.5 ** (back / half_life_days) for back in range(14)]
    loads = (load(day - timedelta(days=back + 1)) for back in range(14))
    return sum(w * each for w, each in zip(weights, loads, strict=True)) / sum(weights)


def _score(value: float) -> int:
    return min(max(round(value), 5), 98)

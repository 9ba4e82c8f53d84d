"""The record's daily series, in the person's units. A day that is not over is left out."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

import numpy as np

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person
from vita_pipeline.insights.daily import Daily, History
from vita_pipeline.insights.questions import NAMES
from vita_pipeline.measures import daily
from vita_pipeline.measures.lifts import load_lifts
from vita_pipeline.measures.wording import in_unit
from vita_pipeline.store import query
from vita_pipeline.units import GLUCOSE_MG_DL_PER_MMOL_L, METRES_PER_MILE

_UNLOGGED_DAYS = 21  # Our choice: a longer time without a workout is unknown, not rest.

# A day needs readings in six of its eight parts, and each part weighs the same.
_GLUCOSE = """
    SELECT day, avg(mean) AS mean, min(source) AS source
    FROM (SELECT time::DATE AS day, hour(time) // 3, avg(mg_dl) AS mean, min(source) AS source
          FROM glucose WHERE time < ? GROUP BY ALL)
    GROUP BY day HAVING count(*) >= 6"""
_TRAINING = """
    SELECT date, sum(duration_s) / 60 AS minutes FROM activities
    WHERE date < ? GROUP BY date ORDER BY date"""
# A day's longest run. The limits leave out a warm-up, and a watch that ran on in the car.
_RUNS = """
    SELECT date, source, duration_s, distance_m / duration_s AS speed, avg_hr_bpm FROM activities
    WHERE sport = 'running' AND date <= ? AND duration_s >= 600
      AND distance_m / duration_s BETWEEN 1.2 AND 7
    QUALIFY row_number() OVER (PARTITION BY date ORDER BY duration_s DESC, id) = 1 ORDER BY date"""


def load_history(home: Home, person: Person, today: date) -> History:
    def metric(key: str, name: str, unit: str, factor: float = 1, last: date = today) -> Daily:
        readings = daily.series(home, name, date.min, last)
        return Daily.of(NAMES[key], unit, ((e.date, e.value * factor, e.source) for e in readings))

    per_kg, yesterday = in_unit(1, person), today - timedelta(days=1)
    series = {
        "sleep": metric("sleep", "sleep_s", "h", 1 / 3600),
        "hrv": _hrv(home, today),
        "resting_hr": metric("resting_hr", "resting_hr_bpm", "bpm"),
        "steps": metric("steps", "steps", "steps", last=yesterday),
        "weight": metric("weight", "weight_kg", person.weight_unit, per_kg),
        "training": _training(home, today),
        "glucose": _glucose(home, person, today),
        "running": _running(home, person, today),
    }
    lifts = []
    for lift in load_lifts(home, today):
        best = (lift.strongest(efforts) for efforts in lift.days)
        rows = [(e.date, kg * per_kg, "") for e in best if e and (kg := lift.estimate(e))]
        name = f"estimated 1RM of {lift.exercise}"
        lifts += [Daily.of(name, person.weight_unit, rows, is_log=True)] * bool(rows)
    return History({key: each for key, each in series.items() if len(each.days)}, lifts)


def _hrv(home: Home, today: date) -> Daily:
    """RMSSD where a day has it, else SDNN. The two count as different devices."""
    by_day = {
        each.date: (each.date, each.value, f"{each.source} {metric}")
        for metric in reversed(daily.HRV_METRICS)
        for each in daily.series(home, metric, date.min, today)
    }
    return Daily.of(NAMES["hrv"], "ms", by_day.values(), is_log=True)


def _training(home: Home, today: date) -> Daily:
    done = query(home, _TRAINING, [today])
    rows = [(each["date"], each["minutes"], "") for each in done if each["minutes"]]
    for one, following in pairwise(each["date"] for each in done):
        if (gap := (following - one).days) <= _UNLOGGED_DAYS:
            rows += [(one + timedelta(days=n), 0, "") for n in range(1, gap)]
    return Daily.of(NAMES["training"], "min", rows)


def _glucose(home: Home, person: Person, today: date) -> Daily:
    unit, per = ("mmol/L", GLUCOSE_MG_DL_PER_MMOL_L) if person.lab_units == "si" else ("mg/dL", 1)
    rows = ((e["day"], e["mean"] / per, e["source"]) for e in query(home, _GLUCOSE, [today]))
    return Daily.of(NAMES["glucose"], unit, rows)


def _running(home: Home, person: Person, today: date) -> Daily:
    unit, factor = (
        ("km/h", 3.6) if person.distance_unit == "km" else ("mph", 3600 / METRES_PER_MILE)
    )
    runs = query(home, _RUNS, [today])
    rows = ((each["date"], each["speed"] * factor, each["source"]) for each in runs)
    beside = [
        (np.log(each["duration_s"]), (each["avg_hr_bpm"] or 0) / 100, not each["avg_hr_bpm"])
        for each in runs
    ]
    return replace(Daily.of(NAMES["running"], unit, rows), beside=np.array(beside, dtype=float))

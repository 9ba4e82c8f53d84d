"""Series of sessions and of lifts, one for each thing that can be said of them."""

from collections.abc import Callable
from datetime import date
from itertools import groupby
from typing import NamedTuple

from vita_pipeline.claims.language.times import Span
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.claims.record.series import Point, Scale, Series, as_a_weight, either
from vita_pipeline.measures import wording
from vita_pipeline.measures.lifts import Lift, load_lifts
from vita_pipeline.measures.load import recorded_days

_SESSIONS = """
    SELECT date, sport, distance_m, duration_s, avg_hr_bpm, max_hr_bpm, kcal
    FROM activities WHERE date <= ? ORDER BY date, start_local, id
"""


class _Session(NamedTuple):
    date: date
    sport: str
    metres: float | None
    seconds: float | None
    pulse: float | None
    top_pulse: float | None
    kcal: float | None


class WorkSet(NamedTuple):
    kg: float  # 0 for the body alone
    reps: int


_ASPECTS: dict[str, tuple[str, str, Callable[[_Session], float | None]]] = {
    "count": ("sessions", "times", lambda _: 1),
    "distance": ("distance", "length", lambda each: each.metres),
    "duration": ("time", "time", lambda each: each.seconds),
    "pace": ("pace", "pace", lambda e: e.seconds / e.metres if e.seconds and e.metres else None),
    "speed": ("speed", "speed", lambda e: e.metres / e.seconds if e.seconds and e.metres else None),
    "pulse": ("heart rate", "pulse", lambda each: each.pulse),
    "top_pulse": ("top heart rate", "pulse", lambda each: each.top_pulse),
    "calories": ("calories", "energy", lambda each: each.kcal),
}


def _sessions(record: Record) -> list[_Session]:
    return record.once(
        "sessions", lambda: [_Session(*e) for e in record.rows(_SESSIONS, [record.today])]
    )


def is_recorded(record: Record, span: Span) -> bool:
    """Whether no session in it means that there was none."""
    days = record.once(
        "recorded", lambda: recorded_days(record.home, date(1990, 1, 1), record.today)
    )
    if not _sessions(record) or not days:
        return False
    first = max(span.first, min(days)) if span.days > 366 else span.first
    own = Span(first, min(span.last, record.today))
    return sum(map(own.holds, days)) >= 0.8 * own.days > 0


def is_named(record: Record, day: date, name: str) -> bool:
    """Whether a session of that day has the name, which is in lower case."""
    return bool(
        record.rows("SELECT 1 FROM activities WHERE date = ? AND lower(name) = ?", [day, name])
    )


def sport_series(record: Record, sport: str, aspect: str) -> Series | None:
    """Without a sport, of all of them."""
    if aspect not in _ASPECTS or not _sessions(record):
        return None
    person = record.person
    noun, dimension, read = _ASPECTS[aspect]
    own = [(each, read(each)) for each in _sessions(record) if sport in ("", each.sport)]
    weigh = {"pace": "metres", "speed": "seconds"}.get(aspect)
    points = [
        Point(e.date, value, weight=getattr(e, weigh) if weigh else 1) for e, value in own if value
    ]
    if own and not points:
        return None
    shows: dict[str, Callable[[float], str]] = {
        "count": lambda value: wording.counted(round(value, 1), "session"),
        "distance": lambda value: wording.distance(value, person),
        "duration": wording.duration,
        "pace": lambda value: wording.speed("running", value, 1, person) or "",
        "speed": lambda value: wording.speed("cycling", 1, value, person) or "",
        "calories": lambda value: f"{value:,.0f} kcal",
    }
    units = ("km", "mi") if person.distance_unit == "km" else ("mi", "km")
    return Series(
        f"sport:{sport}", f"{(sport or 'training').capitalize()} {noun}".removesuffix(" sessions"),
        "events", points, shows.get(aspect, lambda value: f"{value:.0f} bpm"), dimension,
        either(*units) if aspect == "distance" else (Scale(),),
        better={"pace": -1, "speed": 1, "distance": 1}.get(aspect, 0),
        resolution={"distance": 100, "duration": 60, "pace": 0.001, "speed": 0.03}.get(aspect, 1),
        is_additive=aspect in ("count", "distance", "duration", "calories"),
    )  # fmt: skip


def lift_of(record: Record, exercise: str) -> Lift | None:
    def load() -> Lift | None:
        found = load_lifts(record.home, record.today, exercise=exercise) if record.exists else []
        return next(iter(found), None)

    return record.once(("lift", exercise), load)


def work_sets(record: Record, exercise: str) -> dict[date, list[WorkSet]]:
    def load() -> dict[date, list[WorkSet]]:
        rows = record.rows(
            """SELECT date, coalesce(weight_kg, 0), reps FROM sets
               WHERE exercise = ? AND date <= ? AND kind <> 'warmup' AND reps > 0
               ORDER BY date, workout_id, position""",
            [exercise, record.today],
        )
        days = groupby(rows, key=lambda row: row[0])
        return {day: [WorkSet(*row[1:]) for row in own] for day, own in days}

    return record.once(("sets", exercise), load)


def lift_series(record: Record, exercise: str, aspect: str) -> Series | None:
    lift, person = lift_of(record, exercise), record.person
    if lift is None:
        return None
    key, sets = f"lift:{exercise}", work_sets(record, exercise)
    if aspect in ("count", "sets"):
        noun, unit = ("session", "times") if aspect == "count" else ("set", "sets")
        points = [Point(day, 1 if aspect == "count" else len(own)) for day, own in sets.items()]
        return Series(
            key, exercise, "events", points, lambda value: wording.counted(value, noun), unit,
            is_additive=True,
        )  # fmt: skip
    if aspect == "reps":
        points = [Point(day[0].date, max(each.reps for each in day)) for day in lift.days]
        return Series(key, exercise, "tests", points, lambda v: f"{v:g} reps", "reps", better=1)
    name = {"estimate": f"{exercise} estimated 1RM", "volume": f"{exercise} volume"}.get(aspect)
    if aspect == "estimate":
        best = (lift.strongest(day) for day in lift.days)
        points = [Point(each.date, lift.estimate(each) or 0) for each in best if each]
    elif aspect == "epley":
        points = [
            Point(day, max(e.kg * (1 + e.reps / 30) for e in own)) for day, own in sets.items()
        ]
    elif aspect == "volume":
        points = [Point(day, sum(e.kg * e.reps for e in own)) for day, own in sets.items()]
    elif aspect == "load" and any(each.kg for each in lift.efforts):
        points = [
            Point(day[0].date, abs(day[0].kg), others=tuple(abs(each.kg) for each in day[1:]))
            for day in lift.days
        ]
    else:
        return None
    return Series(
        key, name or exercise, "tests", points, lambda kg: wording.lifted(kg, person), "mass",
        as_a_weight(person),
        better=0 if lift.style == "assisted" else 1, resolution=0.2,
    )  # fmt: skip

"""Lifting sessions, as Strong and Hevy export them. He starts the app a little after the watch."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import groupby

from vita_pipeline.demo.formats.packing import as_csv
from vita_pipeline.demo.life.lifting import LoggedSet
from vita_pipeline.demo.life.training import Session
from vita_pipeline.units import KG_PER_LB

Log = Mapping[Session, Sequence[LoggedSet]]

_LATE = timedelta(minutes=2)
_STRONG = (
    *("Workout #", "Date", "Workout Name", "Duration (sec)", "Exercise Name", "Set Order"),
    *("Weight (kg)", "Reps", "RPE", "Distance (meters)", "Seconds", "Notes", "Workout Notes"),
)
_HEVY = (
    *("title", "start_time", "end_time", "description", "exercise_title", "superset_id"),
    *("exercise_notes", "set_index", "set_type", "weight_lbs", "reps", "distance_miles"),
    *("duration_seconds", "rpe"),
)
_HEVY_NAMES = {"Leg Press": "Leg Press (Machine)"}
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def strong_csv(log: Log) -> bytes:
    rows: list[Sequence[object]] = [_STRONG]
    for number, (done, sets) in enumerate(log.items(), 1):
        workout = (number, done.start + _LATE, done.name, done.duration_s - _LATE.seconds)
        for index, each in _numbered(sets):
            warmups = sum(other.is_warmup for other in sets if other.exercise == each.exercise)
            order = "W" if each.is_warmup else index + 1 - warmups
            weight_kg = round((each.weight_lb or 0) * KG_PER_LB, 3)
            rows.append((*workout, each.exercise, order, weight_kg, each.reps, each.rpe, *[""] * 4))
    return as_csv(rows, separator=";")


def hevy_csv(log: Log) -> bytes:
    rows: list[Sequence[object]] = [_HEVY]
    for done, sets in reversed(list(log.items())):
        workout = (done.name, _hevy_time(done.start + _LATE), _hevy_time(done.end), "")
        for index, each in _numbered(sets):
            name = _HEVY_NAMES.get(each.exercise, each.exercise)
            kind = "warmup" if each.is_warmup else "normal"
            rows.append(
                (*workout, name, "", "", index, kind, each.weight_lb, each.reps, "", "", each.rpe)
            )
    return as_csv(rows)


def _numbered(sets: Sequence[LoggedSet]) -> Iterator[tuple[int, LoggedSet]]:
    for _, of_exercise in groupby(sets, key=lambda each: each.exercise):
        yield from enumerate(of_exercise)


def _hevy_time(time: datetime) -> str:
    return f"{time.day} {_MONTHS[time.month - 1]} {time:%Y, %H:%M}"

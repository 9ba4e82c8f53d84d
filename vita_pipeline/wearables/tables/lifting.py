"""Strong and Hevy: a row for each set, on the local clock."""

import re
from bisect import bisect_right
from collections import defaultdict
from datetime import UTC, datetime
from statistics import median
from typing import cast

from vita_pipeline.units import KG_PER_LB
from vita_pipeline.wearables.records import Activity, Set, SetKind, Sport
from vita_pipeline.wearables.tables.numbers import BLANKS, NotANumberError, parse_duration
from vita_pipeline.wearables.tables.table import Table
from vita_pipeline.wearables.tables.vocabulary import meaning, mentioned
from vita_pipeline.wearables.tables.workouts import activity_key, sport_of

# Our choices, each beyond what is done in a gym.
_MOST_KG, _MOST_REPS, _MOST_SET_S, _MOST_SET_M = 1200, 2000, 86400, 500_000
_LEFT_RUNNING_S = 8 * 3600
_MOST_MINUTES = 300  # Durations without a unit that are mostly above this are seconds.
_SUFFIX = re.compile(r"(.*?\d)\s*([^\W\d_]{2,})\.?")


def read_lifting(table: Table) -> None:
    weights = [_weight_and_unit(table, row) for row in range(len(table))]
    is_open = any(not unit and re.search("[1-9]", amount) for amount, unit in weights)
    starts, ends = table.times("time", "end", weight_is_open=is_open)
    source = table.header.layout.name
    keys: set[str] = set()
    for (key, name), rows in sorted(_workouts(table, starts).items()):
        key = f"{key} {name}" if key in keys else key
        keys.add(key)
        start, end = starts[rows[0]], ends[rows[0]]
        sets = _sets(table, rows, weights, source, key)
        if not start or not sets:
            continue
        seconds = _duration_s(table, rows[0], start, end)
        notes = (table.text("workout_notes", row) for row in rows)
        table.records.sets += sets
        table.records.activities.append(
            Activity(
                source=source,
                key=key,
                start_local=table.on_the_clock(start),
                start_utc=start.astimezone(UTC).replace(tzinfo=None) if start.tzinfo else None,
                sport=(sport := _sport(sets)),
                duration_s=seconds,
                elapsed_s=seconds,
                distance_m=_distance_m(sets) if sport not in ("strength", "other") else None,
                name=name or None,
                notes=next(filter(None, notes), None),
            )
        )


def _workouts(table: Table, starts: list[datetime | None]) -> dict[tuple[str, str], list[int]]:
    """Of a workout that two pasted exports hold, the one further down counts."""
    workouts: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, start in enumerate(starts):
        if not start:
            table.bad_time("time", row)
            continue
        rows = workouts[activity_key(table.on_the_clock(start)), table.text("name", row)]
        if rows and bisect_right(table.restarts, rows[0]) < bisect_right(table.restarts, row):
            table.pass_over("repeated rows", len(rows))
            rows.clear()
        rows.append(row)
    return workouts


def _weight_and_unit(table: Table, row: int) -> tuple[str, str | None]:
    text = table.text("weight", row)
    suffixed = _SUFFIX.fullmatch(text)
    if suffixed and (unit := meaning("weight_unit", suffixed[2])):
        return suffixed[1], unit
    return text, (
        meaning("weight_unit", table.text("weight_unit", row))
        or mentioned("weight_unit", table.title("weight"))
        or table.answers.weight_unit
    )


def _sets(
    table: Table, rows: list[int], weights: list[tuple[str, str | None]], source: str, key: str
) -> list[Set]:
    sets: list[Set] = []
    remarks: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        exercise = " ".join(table.text("exercise", row).split())
        if not (kind := _kind(table, row)):
            remarks[exercise] += filter(None, [table.text("notes", row)])
        elif not exercise:
            table.bad_cell("exercise", row, "is empty")
        elif load := _load(table, row, exercise, *weights[row]):
            weight_kg, reps = load
            seconds, metres = _set_seconds(table, row), _set_metres(table, row)
            sets.append(
                Set(
                    source=source,
                    key=key,
                    position=len(sets) + 1,
                    exercise=exercise,
                    kind=kind,
                    reps=None if reps is None or (not reps and (seconds or metres)) else int(reps),
                    weight_kg=weight_kg,
                    rpe=table.number("rpe", row, 1, 10) or None,
                    duration_s=seconds,
                    distance_m=metres,
                    notes=table.text("notes", row) or None,
                )
            )
    for at, each in enumerate(sets):  # A note with a row of its own joins its exercise's first set.
        if notes := remarks.pop(each.exercise, None):
            sets[at] = each._replace(notes="\n".join(filter(None, [*notes, each.notes])))
    return sets


def _kind(table: Table, row: int) -> SetKind | None:
    """None for a row that is no set."""
    label = table.text("label", row)
    if re.fullmatch(r"[\d.,]*", label):
        return "work"
    kind = meaning("set", label)
    if kind not in (None, "rest", "note"):
        return cast(SetKind, kind)
    has_load = re.search("[1-9]", table.text("weight", row) + table.text("reps", row))
    if kind or (len(label) > 2 and not has_load and table.header.layout.name == "strong"):
        table.pass_over(
            {"rest": "rest timers", "note": "notes"}.get(kind or "", "rest timers and notes")
        )
        return None
    table.bad_cell("label", row, "is no known kind of set, so it is counted as a working set")
    return "work"


def _load(
    table: Table, row: int, exercise: str, amount: str, unit: str | None
) -> tuple[float | None, float | None] | None:
    """Kilograms and reps. None if either is bad: half a set would pass for another lift."""
    factor, role = KG_PER_LB if unit == "lb" else 1.0, "weight"
    lowest = -_MOST_KG if "assist" in exercise.lower() else 0
    try:
        # Some programs write NA for every blank. Beside a real blank, it stands for a lost weight.
        if amount and amount.lower() in BLANKS and not table.text("rpe", row):
            raise NotANumberError("is not a number")
        weight = table.parse(amount, lowest, _MOST_KG / factor)
        role = "reps"
        reps = table.parse(table.text("reps", row), 0, _MOST_REPS, is_whole=True)
    except NotANumberError as error:
        table.bad_cell(role, row, f"{error}, so the set is left out")
        return None
    return abs(weight) * factor if weight else None, reps


def _set_seconds(table: Table, row: int) -> float | None:
    spelled = parse_duration(table.text("seconds", row), clock_unit_s=1)
    if spelled is not None and spelled <= _MOST_SET_S:
        return spelled or None
    return table.number("seconds", row, 0, _MOST_SET_S) or None


def _set_metres(table: Table, row: int) -> float | None:
    """Strong's unit of distance is a setting of its own, which the weight's does not settle."""
    unit = meaning("distance_unit", table.text("distance_unit", row))
    metres = float(unit or mentioned("distance_unit", table.title("distance")) or 0)
    distance = table.number("distance", row, 0, _MOST_SET_M / (metres or 1))
    if distance and not metres:
        table.pass_over("distances without a unit")
    return distance * metres if distance and metres else None


def _duration_s(table: Table, row: int, start: datetime, end: datetime | None) -> float | None:
    role = "end" if table.has("end") else "duration"
    text = table.text(role, row)
    if text.lower() in BLANKS:
        return None
    if end:
        since, until = (at.replace(tzinfo=at.tzinfo or table.answers.zone) for at in (start, end))
        seconds: float | None = until.timestamp() - since.timestamp()
    else:
        seconds = _spelled_duration_s(table, text) if role == "duration" else None
    if seconds is None or seconds < 0:
        table.bad_cell(role, row, "is not plausible, so the workout is kept without a duration")
        return None
    if seconds > _LEFT_RUNNING_S:
        table.pass_over("durations of workouts left running")
        return None
    return seconds or None


def _spelled_duration_s(table: Table, text: str) -> float | None:
    if (seconds := parse_duration(text, clock_unit_s=60)) is not None:
        return seconds
    try:
        amount = table.parse(text, 0, float("inf"))
    except NotANumberError:
        return None
    if not (unit := mentioned("time_unit", table.title("duration"))):
        bare = [int(cell) for cell in table.column("duration")[:1000] if cell.isdecimal()]
        unit = "1" if median(bare or [amount or 0]) > _MOST_MINUTES else "60"
    return amount and amount * float(unit)


def _sport(sets: list[Set]) -> Sport:
    """People also log a run or a swim in a lifting app."""
    if any(each.reps or each.weight_kg for each in sets):
        return "strength"
    from vita_pipeline.wearables.exercises import load_exercises  # Few workouts get this far.

    catalogue = load_exercises()
    sports: set[Sport] = set()
    for each in sets:
        exercise = catalogue.identify(each.exercise)
        if exercise and exercise.primary_muscles:
            return "strength"
        sport = sport_of(exercise.name if exercise else each.exercise) or "other"
        sports.add("cardio" if sport == "other" and exercise and exercise.is_cardio else sport)
    sports.discard("other")
    return "cardio" if len(sports) > 1 else next(iter(sports), "other")


def _distance_m(sets: list[Set]) -> float | None:
    return sum(each.distance_m or 0 for each in sets) or None

"""A workout as a Hevy routine, and back.

Hevy gives no routine's notes back and has no calendar, so the day and the mark are in the title.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from adapter.protocol import Held, Lift, LiftSet, Put, Workout
from adapter.writing.lifts import KG_PER_LB
from adapter.writing.naming import closeness, words
from adapter.writing.writer import WEEKDAYS, mark_in

Json = dict[str, Any]

_TITLE = re.compile(
    rf"VITA ({'|'.join(WEEKDAYS)}) "
    r"(?:\(nothing planned\)|(\d{4}-\d\d-\d\d) (.+) \((vita-[0-9a-f]{10})\))"
)
_LONGEST_NAME = 60
# What a set has room for, by the exercise's type. The OpenAPI file and reads spell some apart.
_ROOM = {
    "weight_reps": {"weight_kg", "reps"},
    "bodyweight_reps": {"weight_kg", "reps"},
    "bodyweight_weighted": {"weight_kg", "reps"},
    "bodyweight_assisted": {"weight_kg", "reps"},
    "bodyweight_assisted_reps": {"weight_kg", "reps"},
    "reps_only": {"reps"},
    "duration": {"seconds"},
    "weight_duration": {"weight_kg", "seconds"},
    "distance_duration": {"seconds"},
    "short_distance_weight": {"weight_kg"},
}


@dataclass(frozen=True)
class Title:
    """Of a routine of VITA's. One with nothing planned has only its weekday."""

    weekday: int
    day: date | None = None
    name: str = ""
    mark: str | None = None

    def __str__(self) -> str:
        plan = f"{self.day} {self.name} ({self.mark})" if self.day else "(nothing planned)"
        return f"VITA {WEEKDAYS[self.weekday]} {plan}"


def title_of(routine: Json) -> Title | None:
    """None for a routine of the person's, a renamed copy of VITA's included."""
    if not (found := _TITLE.fullmatch(routine["title"])):
        return None
    try:
        day = date.fromisoformat(found[2]) if found[2] else None
    except ValueError:
        return None
    return Title(WEEKDAYS.index(found[1]), day, found[3] or "", found[4])


def template_for(lift: Lift, templates: Sequence[Json]) -> Json | None:
    """Hevy has a pull-up twice, with and without a load. The one with least to spare is meant."""
    needed = {field for one in lift.sets for field, value in one if value} - {"kind"}
    fitting = []
    for template in templates:
        room = _ROOM.get(template["type"], needed)
        place = closeness(lift, [template["title"]])
        if place is not None and needed <= room:
            # Whoever made an exercise under one of Hevy's names logs under their own.
            rank = len(room), place, not template.get("is_custom"), len(words(template["title"]))
            fitting.append((rank, template))
    return min(fitting, key=lambda fit: fit[0])[1] if fitting else None


def to_hevy(put: Put, mark: str, lifts: Sequence[tuple[Lift, Json]]) -> Json:
    """Only what both POST and PUT take. There are no notes, in which `@` is said to be refused."""
    name = " ".join(put.workout.name.replace("@", " at ").split())[:_LONGEST_NAME].strip()
    exercises = [
        {
            "exercise_template_id": template["id"],
            "superset_id": None,
            "rest_seconds": lift.rest_s,
            "sets": [_set(one) for one in lift.sets],
        }
        for lift, template in lifts
    ]
    title = Title(put.date.weekday(), put.date, name or "Workout", mark)
    return {"title": str(title), "exercises": exercises}


def emptied(weekday: int, template_id: str) -> Json:
    """A routine needs an exercise and a set, so one stays, with no load and no reps."""
    blank = {"exercise_template_id": template_id, "sets": [{"type": "normal"}]}
    return {"title": str(Title(weekday)), "exercises": [blank]}


def _set(one: LiftSet) -> Json:
    return {
        "type": "warmup" if one.kind == "warmup" else "normal",
        "weight_kg": one.weight_kg,  # unrounded, so that the app shows whole pounds
        "reps": one.reps,
        "duration_seconds": one.seconds,
    }


def from_hevy(routine: Json) -> Held:
    title, lifts, oddities = title_of(routine), [], []
    for exercise in _in_order(routine["exercises"]):
        name, sets = str(exercise["title"]), _in_order(exercise["sets"])
        oddities += [f"{name}: {text}" for text in _oddities(exercise)]
        if sets:
            rest_s = round(float(exercise.get("rest_seconds") or 0)) or None
            lifts.append(Lift(exercise=name, sets=tuple(map(_read_set, sets)), rest_s=rest_s))
    name = title.name if title else routine["title"]
    return Held(
        id=str(routine["id"]),
        name=name,
        mark=mark_in(routine["title"]),
        dates=[title.day] if title and title.day else [],
        has_entry=False,
        workout=_workout(name, lifts) if lifts else None,
        oddities=oddities,
    )


def _workout(name: str, lifts: list[Lift]) -> Workout:
    """Hevy gives no unit. Loads that are all round in pounds were meant in pounds."""
    pounds = [one.weight_kg / KG_PER_LB for lift in lifts for one in lift.sets if one.weight_kg]
    is_lb = pounds and all(abs(lb - round(lb * 4) / 4) < 0.001 for lb in pounds)
    return Workout(
        name=name, sport="strength", weight_unit="lb" if is_lb else "kg", steps=tuple(lifts)
    )


def _read_set(one: Json) -> LiftSet:
    return LiftSet(
        kind="warmup" if one["type"] == "warmup" else "work",
        reps=one.get("reps") or None,
        seconds=one.get("duration_seconds") or None,
        weight_kg=one.get("weight_kg") or None,
    )


def _oddities(exercise: Json) -> list[str]:
    found = [] if exercise["sets"] else ["it has no sets"]
    if any(exercise.get(key) is not None for key in ("superset_id", "supersets_id")):
        found.append("it is part of a superset")
    for number, one in enumerate(_in_order(exercise["sets"]), 1):
        if one["type"] not in ("normal", "warmup"):
            found.append(f"set {number} is of the type {one['type']}")
        if {*(one.get("rep_range") or {}).values()} - {None, one.get("reps")}:
            found.append(f"set {number} has a range of reps")
        if one.get("distance_meters"):
            found.append(f"set {number} has a distance")
    return found


def _in_order(rows: list[Json]) -> list[Json]:
    return sorted(rows, key=lambda row: row.get("index") or 0)

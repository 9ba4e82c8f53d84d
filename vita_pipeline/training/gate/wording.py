"""How a workout is shown, the same on every screen."""

from datetime import date
from itertools import groupby
from typing import Literal

from adapter.protocol import Effort, Lift, LiftSet, Repeat, Target, Workout
from vita_pipeline.home.settings import Person
from vita_pipeline.measures.wording import lifted, speed, with_weekday
from vita_pipeline.units import METRES_PER_MILE

_ROLES = {"warmup": "Warm up", "recovery": "Recover", "cooldown": "Cool down"}
_WORK = {"running": "Run", "cycling": "Ride", "strength": "Work"}


def describe_workout(workout: Workout, distance_unit: Literal["km", "mi"] = "km") -> list[str]:
    """One line for each step. Its name is not among them."""
    person = Person(weight_unit=workout.weight_unit, distance_unit=distance_unit)
    lines = []
    for step in workout.steps:
        if isinstance(step, Lift):
            lines.append(_lift(step, person))
        elif isinstance(step, Repeat):
            efforts = "; ".join(_effort(each, workout.sport, person) for each in step.steps)
            lines.append(f"{step.times} times: {efforts.lower()}")
        else:
            lines.append(_effort(step, workout.sport, person))
    return lines


def lines_of(workout: Workout, person: Person, day: date | None = None) -> list[str]:
    """Its name, and its steps under that."""
    heading = f"{with_weekday(day)}: {workout.name}" if day else workout.name
    return [heading, *(f"  {line}" for line in describe_workout(workout, person.distance_unit))]


def _lift(lift: Lift, person: Person) -> str:
    parts = []
    for kind, sets in groupby(lift.sets, key=lambda each: each.kind):
        text = ", ".join(_sets(each, len(list(same)), person) for each, same in groupby(sets))
        text += " at a load of your choice" * lift.is_load_open
        parts.append(f"warm-up {text}" if kind == "warmup" else text)
    rest = [f"rest {_time(lift.rest_s)}"] if lift.rest_s else []
    return f"{lift.exercise}: {'; '.join(parts + rest)}"


def _sets(one: LiftSet, count: int, person: Person) -> str:
    amount = str(one.reps) if one.reps else _time(one.seconds) if one.seconds else "open reps"
    return f"{count} x {amount}" + (f" at {lifted(one.weight_kg, person)}" if one.weight_kg else "")


def _effort(effort: Effort, sport: str, person: Person) -> str:
    if effort.seconds:
        amount = _time(effort.seconds)
    else:
        amount = _length(effort.metres, person) if effort.metres else "for as long as you like"
    target = f" at {_target(effort.target, sport, person)}" if effort.target else ""
    return f"{_ROLES.get(effort.role, _WORK[sport])} {amount}{target}"


def _target(target: Target, sport: str, person: Person) -> str:
    if target.kind == "heart_rate":
        return f"{target.low:g}-{target.high:g} bpm"
    sport = "cycling" if sport == "cycling" else "running"
    ends = (target.low, target.high) if sport == "cycling" else (target.high, target.low)
    return " to ".join(str(speed(sport, 1, each, person)) for each in ends)


def _time(seconds: int) -> str:
    """Exact, because it is what the person accepts."""
    minutes, rest = divmod(seconds, 60)
    if not rest:
        return f"{minutes} min"
    return f"{seconds} s" if seconds < 120 else f"{minutes} min {rest} s"


def _length(metres: float, person: Person) -> str:
    if person.distance_unit == "mi" and (metres % 100 or metres > 5000):
        return f"{round(metres / METRES_PER_MILE, 2):g} mi"
    return f"{metres:.0f} m" if metres < 2000 else f"{round(metres / 1000, 3):g} km"

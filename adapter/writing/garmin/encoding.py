"""A workout as Garmin Connect takes it."""

from collections.abc import Iterator
from itertools import count, groupby
from typing import Any

from adapter.protocol import Effort, Lift, LiftSet, Put, Repeat, Workout
from adapter.writing.garmin.codes import ENDS, SPORTS, STEPS, TARGETS, UNITS
from adapter.writing.lifts import in_unit

Json = dict[str, Any]

_LONGEST_NAME = 256


def to_garmin(put: Put, mark: str) -> Json:
    workout = put.workout
    number, key = SPORTS[workout.sport]
    sport = {"sportTypeId": number, "sportTypeKey": key}
    steps: list[Json] = []
    for step in workout.steps:
        if isinstance(step, Lift):
            steps += _lift(step, workout)
        elif isinstance(step, Repeat):
            steps.append(_repeat(step.times, [_effort(one, workout) for one in step.steps]))
        else:
            steps.append(_effort(step, workout))
    _number(steps, count(1))
    return {
        "workoutName": workout.name.strip()[:_LONGEST_NAME] or "Workout",
        "description": f"Planned by VITA for {put.date} ({mark})",
        "sportType": sport,
        "workoutSegments": [{"segmentOrder": 1, "sportType": sport, "workoutSteps": steps}],
    }


def _lift(lift: Lift, workout: Workout) -> Iterator[Json]:
    for one, alike in groupby(lift.sets):
        rest = _step("rest", *(("time", lift.rest_s) if lift.rest_s else ("lap.button", None)))
        pair = [_set(lift, one, workout.weight_unit), rest]
        times = len(list(alike))
        yield from [_repeat(times, pair)] if times > 1 else pair


def _set(lift: Lift, one: LiftSet, unit: str) -> Json:
    end = "reps" if one.reps else "time" if one.seconds else "lap.button"
    step = _step("warmup" if one.kind == "warmup" else "interval", end, one.reps or one.seconds)
    step["description"] = lift.exercise
    if lift.garmin:  # Garmin resolves no name without its category
        category, _, name = lift.garmin.partition("/")
        step |= {"category": category, "exerciseName": name or None}
    if one.weight_kg:
        # In the unit that labels it. `garminconnect`'s own helper sends grams as "kilogram".
        value = in_unit(one.weight_kg, unit)
        step |= {"weightValue": value, "weightUnit": dict(UNITS[unit])}
    return step


def _effort(effort: Effort, workout: Workout) -> Json:
    end = "time" if effort.seconds else "distance" if effort.metres else "lap.button"
    kind = "interval" if effort.role == "work" else effort.role
    step = _step(kind, end, effort.seconds or effort.metres)
    if target := effort.target:
        key = "speed.zone" if workout.sport == "cycling" else "pace.zone"
        key = "heart.rate.zone" if target.kind == "heart_rate" else key
        one, two = sorted((target.low, target.high), reverse=key == "pace.zone")  # faster first
        step |= {"targetType": _target(key), "targetValueOne": one, "targetValueTwo": two}
    return step


def _step(kind: str, end: str, value: float | None) -> Json:
    return {
        "type": "ExecutableStepDTO",
        "stepType": {"stepTypeId": STEPS[kind], "stepTypeKey": kind},
        "endCondition": {"conditionTypeId": ENDS[end], "conditionTypeKey": end},
        "endConditionValue": value,
        "targetType": _target("no.target"),
    }


def _target(key: str) -> Json:
    return {"workoutTargetTypeId": TARGETS[key], "workoutTargetTypeKey": key}


def _repeat(times: int, steps: list[Json]) -> Json:
    group = _step("repeat", "iterations", times)
    del group["targetType"]
    more = {"numberOfIterations": times, "smartRepeat": False, "workoutSteps": steps}
    return group | {"type": "RepeatGroupDTO"} | more


def _number(steps: list[Json], numbers: Iterator[int]) -> None:
    for step in steps:
        step["stepOrder"] = next(numbers)
        _number(step.get("workoutSteps", []), numbers)

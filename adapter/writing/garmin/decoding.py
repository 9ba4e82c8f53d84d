"""What a workout in Garmin Connect's record means. It shares only the codes with the encoder."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from adapter.protocol import (
    LARGEST,
    Effort,
    Held,
    Lift,
    LiftSet,
    Repeat,
    Step,
    Target,
    Workout,
    unrolled,
)
from adapter.writing.garmin.codes import ENDS, SPORTS, STEPS, TARGETS, UNITS
from adapter.writing.lifts import MOST_STEPS, joined
from adapter.writing.writer import mark_in

Json = dict[str, Any]


@dataclass(frozen=True)
class _Rest:
    seconds: int | None


_Read = Lift | Effort | Repeat | _Rest


def from_garmin(stored: Json) -> Held:
    """Its dates are the calendar's to give."""
    sport_row = _object(stored, "sportType")
    sport = _code(sport_row, "sportType", {name: id for name, (id, _) in SPORTS.items()})
    reader = _Reader(is_strength=sport == "strength")
    if sport not in SPORTS:
        reader.oddities.append(f"the sport is {sport}")
    read: list[_Read] = []
    for segment in _ordered(stored, "workoutSegments", "segmentOrder"):
        read += reader.steps(segment)
    steps, name = _joined(read), str(stored.get("workoutName") or "")
    workout = None
    if steps and sport in SPORTS:
        unit = "lb" if reader.units == {"lb"} else "kg"
        workout = Workout.model_validate(
            {"name": name, "sport": sport, "weight_unit": unit, "steps": steps}
        )
    return Held(
        id=str(stored.get("workoutId")),
        name=name,
        mark=mark_in(stored.get("description")),
        workout=workout,
        oddities=list(dict.fromkeys(reader.oddities)),
    )


@dataclass
class _Reader:
    is_strength: bool
    oddities: list[str] = field(default_factory=list)
    units: set[str] = field(default_factory=set)

    def steps(self, holder: Json) -> list[_Read]:
        read: list[_Read] = []
        for row in _ordered(holder, "workoutSteps", "stepOrder"):
            is_group = row.get("type") == "RepeatGroupDTO" or row.get("workoutSteps")
            read += self._group(row) if is_group else [self._step(row)]
        return read

    def _group(self, row: Json) -> list[_Read]:
        inner = self.steps(row)
        times = round(_amount(row, "numberOfIterations") or _amount(row, "endConditionValue") or 0)
        end = _code(_object(row, "endCondition"), "conditionType", ENDS)
        if end not in ("iterations", None):
            self._odd(row, f"repeats by {end}")
        elif (stated := _amount(row, "endConditionValue")) and stated != times:
            self._odd(row, f"repeats both {times} and {stated:g} times")
        efforts = unrolled(inner)
        if times * len(efforts) > MOST_STEPS:
            self._odd(row, f"repeats {times} times")
            return inner
        if row.get("skipLastRestStep"):
            self._odd(row, "skips its last rest")
        if times < 2 or not inner or any(isinstance(step, Lift) for step in inner):
            return inner * times
        return [Repeat.model_validate({"times": times, "steps": _joined(efforts)})]

    def _step(self, row: Json) -> _Read:
        kind = _code(_object(row, "stepType"), "stepType", STEPS)
        end = _code(_object(row, "endCondition"), "conditionType", ENDS)
        value = _amount(row, "endConditionValue")
        whole = round(value or 0) or None
        seconds, reps = (whole if end == name else None for name in ("time", "reps"))
        target, weight_kg = self._target(row), self._weight(row)
        category, name, note = (row.get(key) for key in ("category", "exerciseName", "description"))
        category = None if category == "UNKNOWN" else category
        is_lift = kind != "rest" and bool(
            category or name or weight_kg or end == "reps" or (self.is_strength and note)
        )
        is_rest = kind == "rest" and end != "distance" and not target
        if end not in ("lap.button", "time", "reps" if is_lift else "distance"):
            self._odd(row, f"ends on {end}")
        if kind not in (("warmup", "interval") if is_lift else STEPS):
            self._odd(row, f"is of the kind {kind}")
        if is_rest:
            return _Rest(seconds)
        if not is_lift:
            role = "recovery" if kind == "rest" else kind
            return Effort.model_validate(
                {
                    "role": role if role in ("warmup", "recovery", "cooldown") else "work",
                    "seconds": seconds,
                    "metres": value if end == "distance" else None,
                    "target": target,
                }
            )
        if target:
            self._odd(row, "has a target")
        garmin = (f"{category}/{name}" if name else str(category)) if category else None
        one = LiftSet(
            kind="warmup" if kind == "warmup" else "work",
            reps=reps,
            seconds=seconds,
            weight_kg=weight_kg,
        )
        printed = str(name or category or "unnamed exercise").replace("_", " ").strip().capitalize()
        return Lift(exercise=str(note or printed), garmin=garmin, sets=(one,))

    def _target(self, row: Json) -> Target | None:
        kind = _code(_object(row, "targetType"), "workoutTargetType", TARGETS)
        second = _code(_object(row, "secondaryTargetType"), "workoutTargetType", TARGETS)
        if second not in (None, "no.target"):
            self._odd(row, f"has a second target, {second}")
        if kind in (None, "no.target"):
            return None
        one, two = _amount(row, "targetValueOne"), _amount(row, "targetValueTwo")
        if zone := _amount(row, "zoneNumber"):  # which the watch prefers to a range
            self._odd(row, f"has the target {kind} {zone:g}")
        elif kind not in TARGETS or not one or not two:
            self._odd(row, f"has the target {kind}")
        else:
            low, high = sorted((one, two))
            is_pulse = kind == "heart.rate.zone"
            return Target(kind="heart_rate" if is_pulse else "pace", low=low, high=high)
        return None

    def _weight(self, row: Json) -> float | None:
        """No weight reads null or -1. `factor` is the unit in grams."""
        value, unit = _amount(row, "weightValue"), _object(row, "weightUnit")
        if not value:
            return None
        by = "unitId" if unit.get("unitId") else "unitKey"
        name = next((name for name, known in UNITS.items() if known[by] == unit.get(by)), None)
        grams = _amount(UNITS[name] if name else unit, "factor")
        if not grams or not math.isclose(grams, _amount(unit, "factor") or grams, rel_tol=1e-4):
            self._odd(row, f"has a load of {value:g} in no clear unit")
            return None
        self.units.add(name or "")
        return round(value * grams / 1000, 4) or None

    def _odd(self, row: Json, text: str) -> None:
        self.oddities.append(f"Garmin's step {row.get('stepOrder', '?')} {text}")


def _joined(read: Sequence[_Read]) -> list[Step]:
    """A rest belongs to the set before it, and sets of one exercise in a row are one lift."""
    rested: list[Step] = []
    for place, step in enumerate(read):
        if not isinstance(step, _Rest):
            rested.append(step)
        elif place and isinstance(read[place - 1], Lift):
            rested[-1] = rested[-1].model_copy(update={"rest_s": step.seconds})
        else:
            rested.append(Effort(role="recovery", seconds=step.seconds))
    return joined(rested)


def _object(row: Json, key: str) -> Json:
    return value if isinstance(value := row.get(key), dict) else {}


def _ordered(row: Json, key: str, order: str) -> list[Json]:
    value = row.get(key)
    rows = [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []
    return sorted(rows, key=lambda one: _amount(one, order) or 0)


def _amount(row: Mapping[str, Any], key: str) -> float | None:
    value = row.get(key)
    return float(value) if isinstance(value, int | float) and 0 < value < LARGEST else None


def _code(row: Json, prefix: str, known: Mapping[str, int]) -> str | None:
    """By its number. Garmin's own word stands for one that VITA does not use."""
    number, key = row.get(f"{prefix}Id"), row.get(f"{prefix}Key")
    if not number:
        return str(key) if key else None
    name = next((name for name, id in known.items() if id == number), None)
    return name or (str(key) if key and str(key) not in known else f"number {number}")

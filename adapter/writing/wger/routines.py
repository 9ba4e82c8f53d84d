"""A workout as the rows of a wger routine, and what a routine's structure means."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import Any

from adapter.protocol import Held, Lift, LiftSet, ProviderError, Put, Workout
from adapter.writing.lifts import KG_PER_LB, MOST_STEPS, in_unit, joined
from adapter.writing.naming import closeness
from adapter.writing.writer import mark_in

Json = dict[str, Any]

UNFINISHED = " Not yet complete."
_ENGLISH, _REPETITIONS, _SECONDS = 2, 1, 3
_UNITS = {"kg": 1, "lb": 2}
_LARGEST = {"sets": 50, "repetitions": 3000, "weight": 3000, "rest": 1800}
_CONFIGS = {"sets": "set_nr", "repetitions": "repetitions", "weight": "weight", "rest": "rest"}
# What is lifted, of wger's equipment. Its benches, mats and pull-up bars tell no lifts apart.
_IMPLEMENTS = ("barbell", "sz-bar", "dumbbell", "kettlebell", "resistance band", "swiss ball")


def names_of(exercise: Json) -> list[str]:
    """English first. wger's "Bench Press" says only by its equipment that it takes a barbell."""
    translations = sorted(exercise["translations"], key=lambda one: one["language"] != _ENGLISH)
    lifted = [one["name"] for one in exercise["equipment"] if one["name"].lower() in _IMPLEMENTS]
    names = []
    for name in (one["name"] for one in translations):
        is_said = not lifted or any(implement.lower() in name.lower() for implement in lifted)
        each = dict.fromkeys([" or ".join(lifted), *lifted])
        names += [name] if is_said else [f"{name} ({implement})" for implement in each]
    return names


def exercise_for(lift: Lift, exercises: Sequence[Json]) -> Json | None:
    """Of several with one name, the oldest: wger's users add the same exercise again."""
    is_loaded, fitting = any(one.weight_kg for one in lift.sets), []
    for exercise in exercises:
        if (place := closeness(lift, names := names_of(exercise))) is not None:
            is_weighted = "weighted" in names[0].lower()
            fitting.append(((is_weighted != is_loaded, place, exercise["id"]), exercise))
    return min(fitting, key=lambda fit: fit[0])[1] if fitting else None


def routine_row(put: Put, mark: str) -> Json:
    return {
        "name": _cut(f"VITA {put.workout.name}", 25),
        "description": f"Planned by VITA for {put.date} ({mark}).",
        "start": put.date.isoformat(),
        "end": put.date.isoformat(),
    }


def day_row(put: Put) -> Json:
    return {"name": _cut(put.workout.name, 20) or "Workout", "order": 1}


def entries(lift: Lift, unit: str) -> Iterator[tuple[Json, dict[str, float]]]:
    """An entry and its values for each run of like sets. Each needs a slot of its own, as wger
    takes the entries of one slot in turns."""
    for one, alike in groupby(lift.sets):
        weight = one.weight_kg and in_unit(one.weight_kg, unit)
        values = {
            "sets": len(list(alike)),
            "repetitions": one.reps or one.seconds,
            "weight": weight,
            "rest": lift.rest_s,
        }
        kept = {name: value for name, value in values.items() if value}
        for name, value in kept.items():
            if value > _LARGEST[name]:
                limit = f"{name} up to {_LARGEST[name]}, not {value:g}"
                raise ProviderError("invalid", f"{lift.exercise}: wger takes {limit}.")
        entry = {
            "order": 1,
            "type": "warmup" if one.kind == "warmup" else "normal",
            "repetition_unit": _SECONDS if one.seconds else _REPETITIONS,
            "weight_unit": _UNITS[unit],
            # Else wger shows the values rounded as the person's profile says.
            "repetition_rounding": "1",
            "weight_rounding": "0.01",
        }
        yield entry, kept


def _cut(text: str, longest: int) -> str:
    return " ".join(text.replace("\0", "").split())[:longest].strip()


def from_wger(routine: Json, names: Callable[[int], list[str]]) -> Held:
    """`names` gives an exercise's names by its id."""
    days, lifts, units = _in_order(routine["days"]), [], set()
    oddities = [f"it has {len(days)} days"] * (len(days) > 1)
    oddities += [f"it lasts until {routine['end']}"] * (routine["end"] != routine["start"])
    oddities += ["it is a rest day" for day in days if day["is_rest"]]
    for slot in (slot for day in days for slot in _in_order(day["slots"])):
        for entry in _in_order(slot["entries"]):
            name, *others = names(entry["exercise"]) or [f"exercise {entry['exercise']}"]
            lift, odd = _lift(entry, name, others)
            odd += ["it is part of a superset"] * (len(slot["entries"]) > 1)
            oddities += [f"{name}: {text}" for text in odd]
            units |= {entry["weight_unit"]} if entry["weight_configs"] else set()
            lifts += [lift] if lift else []
    workout = None
    if lifts:
        unit = "lb" if units == {_UNITS["lb"]} else "kg"
        workout = Workout.model_validate(
            {
                "name": routine["name"],
                "sport": "strength",
                "weight_unit": unit,
                "steps": joined(lifts),
            }
        )
    return Held(
        id=str(int(routine["id"])),
        name=routine["name"],
        mark=mark_in(routine["description"]),
        dates=[date.fromisoformat(routine["start"])],
        workout=workout,
        oddities=list(dict.fromkeys(oddities)),
        is_partial=routine["description"].endswith(UNFINISHED),
    )


def _lift(entry: Json, name: str, others: list[str]) -> tuple[Lift | None, list[str]]:
    odd, values = [], {}
    for what, key in _CONFIGS.items():
        first = [config for config in entry[f"{key}_configs"] if config["iteration"] == 1]
        if first:
            sign = -1 if first[0]["operation"] == "-" else 1
            values[what] = sign * Decimal(str(first[0]["value"]))
        if entry.get(f"max_{key}_configs"):
            odd.append(f"it has a range of {what}")
    for what, key in (("weight", "weight_rounding"), ("repetitions", "repetition_rounding")):
        if (step := Decimal(str(entry.get(key) or 0))) and what in values:
            values[what] = round(values[what] / step) * step  # as wger shows it
    sets, count, weight, rest = (max(values.get(what, 0), 0) for what in _CONFIGS)
    if entry["type"] not in ("normal", "warmup"):
        odd.append(f"its sets are of the type {entry['type']}")
    if count and entry["repetition_unit"] not in (_REPETITIONS, _SECONDS):
        odd.append("it counts neither reps nor seconds")
    if weight and entry["weight_unit"] not in _UNITS.values():
        odd.append("its load is in neither kg nor lb")
    if entry.get("class_name"):
        odd.append("a program of the server's sets its values")
    is_timed = entry["repetition_unit"] == _SECONDS
    kg_per_unit = KG_PER_LB if entry["weight_unit"] == _UNITS["lb"] else 1
    one = LiftSet(
        kind="warmup" if entry["type"] == "warmup" else "work",
        reps=None if is_timed else int(count) or None,
        seconds=int(count) or None if is_timed else None,
        weight_kg=round(float(weight) * kg_per_unit, 4) or None,
    )
    times = int(sets) if "sets" in values else 1
    if not times:
        return None, [*odd, "it has no sets"]
    if times > MOST_STEPS:
        return None, [*odd, f"it has over {MOST_STEPS} sets"]
    rest_s = int(rest) or None
    return Lift(exercise=name, also_named=tuple(others), sets=(one,) * times, rest_s=rest_s), odd


def _in_order(rows: list[Json]) -> list[Json]:
    return sorted(rows, key=lambda row: (row["order"], row["id"]))

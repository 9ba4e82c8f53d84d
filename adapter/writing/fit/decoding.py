"""What a FIT file means, by `fitdecode`, which shares nothing with the encoder."""

import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import Any

import fitdecode
from fitdecode.profile import FIELD_TYPES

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
from adapter.writing.fit.identity import FileId, day_of
from adapter.writing.lifts import MOST_STEPS, joined

Fields = dict[str, Any]

_ROLES = {"warmup": "warmup", "cooldown": "cooldown", "recovery": "recovery", "rest": "recovery"}
_RAW = {"manufacturer", "product", "time_created", "scheduled_time"}
# A file declares the type of each field itself, and may declare a text or a list for these.
_NUMBERS: tuple[tuple[str, type[int] | tuple[type[int], type[float]]], ...] = (
    ("message_index|duration_(?:step|reps)|repeat_steps|scheduled_time", int),
    (r"duration_(?:time|distance)|exercise_weight|custom_target_\w+_(?:low|high)", (int, float)),
)


@dataclass(frozen=True)
class Entry:
    """Of a watch's calendar."""

    workout: FileId
    day: date | None


@dataclass
class FitFile:
    messages: dict[str, list[Fields]] = field(default_factory=lambda: defaultdict(list))
    is_whole: bool = True

    @property
    def kind(self) -> str | None:
        return next((str(row.get("type")) for row in self.messages["file_id"]), None)

    @property
    def file_id(self) -> FileId:
        return _file_id(next(iter(self.messages["file_id"]), {}))

    @property
    def entries(self) -> list[Entry]:
        return [
            Entry(_file_id(row), day_of(row["scheduled_time"]) if "scheduled_time" in row else None)
            for row in self.messages["schedule"]
        ]


@lru_cache(maxsize=256)  # one write looks at the same files a dozen times
def decode(content: bytes) -> FitFile:
    """Of a damaged file, whatever comes before the damage."""
    file = FitFile(is_whole=bool(content))
    try:
        for frame in fitdecode.FitReader(
            io.BytesIO(content),
            check_crc=fitdecode.CrcCheck.RAISE,
            error_handling=fitdecode.ErrorHandling.IGNORE,
        ):
            if frame.frame_type == fitdecode.FIT_FRAME_DATA:
                file.messages[frame.name].append(_fields(frame))
    except Exception:  # a damaged file can raise nearly anything
        file.is_whole = False
    return file


def _fields(frame: Any) -> Fields:
    fields = {}
    for one in frame.fields:
        name = "product" if one.name.endswith("_product") else one.name
        is_raw = name in _RAW or "heart_rate" in name
        if (value := one.raw_value if is_raw else one.value) is not None:
            fields[name] = value
            kind = next((kind for pattern, kind in _NUMBERS if re.fullmatch(pattern, name)), None)
            if kind and not (isinstance(value, kind) and 0 <= value < LARGEST):
                raise ValueError(f"{name} is no number")
    return fields


def _file_id(row: Fields) -> FileId:
    values = (row.get(key) for key in ("manufacturer", "product", "serial_number", "time_created"))
    return FileId(*(value if isinstance(value, int) else None for value in values))


def from_fit(file: FitFile, id: str) -> Held:
    """Its dates are the schedule's to give."""
    head = next(iter(file.messages["workout"]), {})
    held = Held(id=id, name=str(head.get("wkt_name", id)), mark=file.file_id.mark)
    if not file.is_whole:
        return held.model_copy(update={"is_partial": True})
    sport = "strength" if head.get("sub_sport") == "strength_training" else head.get("sport")
    steps = _steps(file, held.oddities)
    units = {row.get("weight_display_unit") for row in file.messages["workout_step"]} - {None}
    if sport not in ("strength", "running", "cycling"):
        held.oddities.append(f"the sport is {sport}")
    elif steps:
        unit = "lb" if units == {"pound"} else "kg"
        held.workout = Workout.model_validate(
            {"name": held.name, "sport": sport, "weight_unit": unit, "steps": steps}
        )
    return held


def _steps(file: FitFile, oddities: list[str]) -> list[Step]:
    titles = {_key(row): row.get("wkt_step_name") for row in file.messages["exercise_title"]}
    read: list[tuple[int, Step]] = []  # each with the index at which it begins
    rows = sorted(file.messages["workout_step"], key=lambda row: row.get("message_index", 0))
    for index, row in enumerate(rows):
        odd: list[str] = []
        before = rows[index - 1] if index else {}
        if row.get("duration_type") == "repeat_until_steps_cmplt":
            first = row.get("duration_step", index)
            block = [step for at, step in read if at >= first]
            again = _repeated(block, row.get("repeat_steps", 0), odd)
            read = [pair for pair in read if pair[0] < first] + [(first, step) for step in again]
        elif row.get("intensity") == "rest" and _is_lift(before):
            _check_end(row, ("time",), odd)
            read[-1] = read[-1][0], read[-1][1].model_copy(update={"rest_s": _seconds(row)})
        else:
            read.append((index, _lift(row, titles, odd) if _is_lift(row) else _effort(row, odd)))
        oddities += [f"the file's step {index + 1} {text}" for text in odd]
    return joined(step for _, step in read)


def _repeated(block: list[Step], times: int, odd: list[str]) -> list[Step]:
    flat = unrolled(block)
    if not block or not 0 < times * len(flat) <= MOST_STEPS:
        odd.append(f"repeats {len(flat)} steps {times} times")
        return block
    efforts = tuple(step for step in flat if isinstance(step, Effort))
    is_plain = times > 1 and len(efforts) == len(flat)
    return [Repeat(times=times, steps=efforts)] if is_plain else block * times


def _is_lift(row: Fields) -> bool:
    return row.get("intensity") != "rest" and bool({"exercise_category", "duration_reps"} & {*row})


def _key(row: Fields) -> tuple[object, object]:
    return row.get("exercise_category"), row.get("exercise_name")


def _lift(row: Fields, titles: dict[tuple[object, object], Any], odd: list[str]) -> Lift:
    _check_end(row, ("reps", "time"), odd)
    odd += ["has a target"] * (row.get("target_type", "open") != "open")
    category, number = _key(row)
    garmin = None
    if category not in (None, "unknown"):
        names = FIELD_TYPES.get(f"{category}_exercise_name")
        name = names.enum.get(number, number) if names else number
        garmin = f"{category}/{name}".removesuffix("/None").upper()
    one = LiftSet(
        kind="warmup" if row.get("intensity") == "warmup" else "work",
        reps=row.get("duration_reps") or None,
        seconds=_seconds(row),
        weight_kg=row.get("exercise_weight") or None,
    )
    title = titles.get(_key(row)) or row.get("notes") or garmin or "an unnamed exercise"
    return Lift(exercise=str(title), garmin=garmin, sets=(one,))


def _effort(row: Fields, odd: list[str]) -> Effort:
    _check_end(row, ("time", "distance"), odd)
    return Effort.model_validate(
        {
            "role": _ROLES.get(row.get("intensity", ""), "work"),
            "seconds": _seconds(row),
            "metres": row.get("duration_distance") or None,
            "target": _target(row, odd),
        }
    )


def _target(row: Fields, odd: list[str]) -> Target | None:
    kind = row.get("target_type", "open")
    low, high = (row.get(f"custom_target_{kind}_{end}", 0) for end in ("low", "high"))
    is_range = not (row.get("target_hr_zone") or row.get("target_speed_zone"))
    if is_range and kind == "speed" and low and high:
        return Target(kind="pace", low=low, high=high)
    if is_range and kind == "heart_rate" and min(low, high) > 100:  # less is a percentage
        return Target(kind="heart_rate", low=low - 100, high=high - 100)
    odd += [f"has a {kind} target that is no range in bpm or m/s"] * (kind != "open")
    return None


def _seconds(row: Fields) -> int | None:
    return round(row.get("duration_time", 0)) or None


def _check_end(row: Fields, usual: tuple[str, ...], odd: list[str]) -> None:
    if (end := row.get("duration_type")) not in (*usual, "open"):
        odd.append(f"ends on {end}")

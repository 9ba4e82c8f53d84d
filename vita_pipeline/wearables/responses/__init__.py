"""JSON from Garmin and Hevy: a response, a list of them, a sync, or a file of Garmin's export."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from vita_pipeline.home.structured import without_half_characters
from vita_pipeline.wearables.gathering import Gathered
from vita_pipeline.wearables.records import ExportError
from vita_pipeline.wearables.responses import fields, garmin_days, garmin_workouts, hevy
from vita_pipeline.wearables.responses.fields import FieldError, Row

SYNC_VERSION = 1

Reader = Callable[[Row, Gathered], None]

_BLANK = re.compile(r"\s*")
_MAX_DEPTH = 40
_OF_SLEEP = {"sleepTimeSeconds", "deepSleepSeconds", "sleepWindowConfirmationType"}
_OF_A_SUMMARY = {
    "totalSteps",
    "restingHeartRate",
    "currentDayRestingHeartRate",
    "includesWellnessData",
    "avgStressLevel",
    "movement",
    "heartRate",
}


def read_responses(text: str, found: Gathered) -> bool:
    """Whether it is a sync."""
    is_sync = False
    for document in _documents(text):
        if isinstance(document, dict) and "vita_sync" in document:
            _read_sync(document, found)
            is_sync = True
        else:
            _read_body(document, found, "")
    return is_sync


def _documents(text: str) -> Iterator[Any]:
    """One, or several in a row as a script appends them."""
    decoder, end = json.JSONDecoder(), 0
    text = without_half_characters(text).rstrip()
    if not text:
        raise ExportError("it is empty. Export it again.")
    while end < len(text):
        blank = _BLANK.match(text, end)
        try:
            document, end = decoder.raw_decode(text, blank.end() if blank else end)
        except json.JSONDecodeError as error:
            is_cut = error.pos >= len(text) or not text.endswith(("]", "}"))
            cause = "is cut off" if is_cut else "is damaged"
            raise ExportError(
                f"its JSON {cause} at line {error.lineno}, column {error.colno}. Export it again."
            ) from None
        except (RecursionError, ValueError):
            raise ExportError(
                "its JSON is nested too deeply or holds an endless number. Export it again."
            ) from None
        yield document


def _read_sync(sync: Row, found: Gathered) -> None:
    if sync["vita_sync"] != SYNC_VERSION:
        raise ExportError("another version of VITA stored this sync. Update VITA.")
    try:
        fetched, responses = fields.moment(sync, "fetched_at"), fields.rows(sync, "responses")
    except FieldError as error:
        raise ExportError(f"{error}. Remove the file and sync again.") from None
    for number, response in enumerate(responses, 1):
        _read_body(response.get("body"), found, f"response {number}, ")
    found.as_of = fetched or found.as_of


def _read_body(body: Any, found: Gathered, place: str) -> None:
    number = 0
    for number, (reader, row) in enumerate(_entries(body, found, 0), 1):
        try:
            reader(row, found)
        except FieldError as error:
            found.problem(f"{place}entry {number}: {error}")
    if not number:
        found.passed_over["responses without a measurement"] += 1


def _entries(value: Any, found: Gathered, depth: int) -> Iterator[tuple[Reader, Row]]:
    """The objects of a known shape, whatever lists and objects they are wrapped in."""
    if depth > _MAX_DEPTH:
        raise ExportError(f"its JSON is nested more than {_MAX_DEPTH} deep. Export it again.")
    if isinstance(value, dict) and (reader := _reader(value)):
        yield reader, value
        return
    items = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(items, list):
        return
    objects = [item for item in items if isinstance(item, dict)]
    if any("parentId" in item for item in objects):
        objects = garmin_workouts.legs_only(objects, found)
    if any("currentDayRestingHeartRate" in item for item in objects):
        # One day with this field shows that all of them are of the account export.
        objects = [
            {"currentDayRestingHeartRate": None} | item if "restingHeartRate" in item else item
            for item in objects
        ]
    for item in objects + [item for item in items if isinstance(item, list)]:
        yield from _entries(item, found, depth + 1)


def _reader(row: Row) -> Reader | None:
    if "exerciseSets" in row and "summaryDTO" not in row and "startTimeLocal" not in row:
        return garmin_workouts.read_exercise_sets
    if "summaryDTO" in row or ("activityId" in row and _is_activity(row)):
        return garmin_workouts.read_activity
    if "deletedActivityId" in row:
        return garmin_workouts.read_deletion
    if "dailySleepDTO" in row or _OF_SLEEP & row.keys():
        return garmin_days.read_sleep
    if "dailyWeightSummaries" in row or "dateWeightList" in row:
        return garmin_days.read_weigh_ins
    if "metaData" in row and isinstance(row.get("weight"), dict):
        return garmin_days.read_biometrics
    if "generic" in row and "cycling" in row:
        return garmin_days.read_vo2max
    if "calendarDate" in row:
        return _dated_reader(row)
    if "start_time" in row and "exercises" in row:
        return hevy.read_workout
    if row.get("type") == "deleted":
        return hevy.read_deletion
    if "date" in row and ("weight_kg" in row or "fat_percent" in row):
        return hevy.read_body
    return None


def _is_activity(row: Row) -> bool:
    starts = {"startTimeGMT", "startTimeGmt", "startTimeLocal", "beginTimestamp"}
    return "activityType" in row or ("duration" in row and bool(starts & row.keys()))


def _dated_reader(row: Row) -> Reader | None:
    if "lastNightAvg" in row or "weeklyAvg" in row:
        return garmin_days.read_hrv
    if "score" in row and {"inputContext", "recoveryTime", "feedbackShort", "level"} & row.keys():
        return garmin_days.read_readiness
    if "acuteTrainingLoadDTO" in row or "dailyTrainingLoadAcute" in row:
        return garmin_days.read_load
    if "vo2MaxValue" in row or "vo2MaxPreciseValue" in row:
        return garmin_days.read_vo2max
    if "weight" in row and {"samplePk", "sourceType", "timestampGMT"} & row.keys():
        return garmin_days.read_weigh_in
    if isinstance(row.get("metrics"), list):
        return garmin_days.read_health_status
    if fields.at(row, "values.totalSleepTimeInSeconds") is not None:
        return garmin_days.read_sleep
    if _OF_A_SUMMARY & row.keys() or fields.at(row, "values.overallStressLevel") is not None:
        return garmin_days.read_summary
    return None

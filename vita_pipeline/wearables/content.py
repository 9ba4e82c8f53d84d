"""What a file is, from its first bytes."""

import re
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from vita_pipeline.wearables.encodings import decode

HEAD_BYTES = 2**16

Kind = Literal["apple", "fit", "json", "table", "clutter"]


class Content(NamedTuple):
    kind: Kind
    folder: str | None = None  # clutter has none


CLUTTER = Content("clutter")
APPLE = Content("apple", "apple-health")
FIT = Content("fit", "activities")
GARMIN = Content("json", "garmin")
HEVY = Content("json", "lifting")


def _keys(*names: str) -> re.Pattern[str]:
    return re.compile(rf'"(?:{"|".join(names)})"\s*:')


_SYNC = re.compile(r'"vita_sync"\s*:|"fetched_at"\s*:[^{]*"responses"\s*:')
_HEVY_SYNC = re.compile(r'"provider"\s*:\s*"hevy"')
_GARMIN = _keys(
    "dailySleepDTO", "hrvSummary", "hrvSummaries", "dailyWeightSummaries", "dateWeightList",
    "exerciseSets", "summarizedActivitiesExport", "mostRecentTrainingStatus", "mostRecentVO2Max",
    "latestTrainingStatusData", "summaryDTO",
)  # fmt: skip
_GARMIN_DAY = _keys(
    "totalSteps", "restingHeartRate", "currentDayRestingHeartRate", "restingValue", "movement",
    "includesWellnessData", "sleepTimeSeconds", "deepSleepSeconds", "sleepWindowConfirmationType",
    "totalSleepTimeInSeconds", "lastNightAvg", "inputContext", "recoveryTime", "feedbackShort",
    "dailyTrainingLoadAcute", "vo2MaxValue", "vo2MaxPreciseValue", "overallStressLevel",
    "avgStressLevel", "baselineUpperLimit", "weight", "metaData", "metrics",
)  # fmt: skip
_GARMIN_START = _keys("startTimeGMT", "startTimeGmt", "startTimeLocal", "activityType")
_HEVY = (  # any of these pairs
    ("start_time", "exercises"),
    ("deleted", "deleted_at"),
    ("page_count", "workouts"),
    ("page_count", "events"),
    ("page_count", "body_measurements"),
)
_NO_MEASUREMENT = _keys(
    "workoutSegments", "workoutName", "exercise_template_id", "exercise_templates", "routines",
    "routine_folders", "workout_count", "userProfilePK", "userProfilePk", "userProfileId",
    "slot_entry", "fit_in_week",
)  # fmt: skip
_EMPTY = re.compile(r"\s*(\[\s*\]|\{\s*\}|null)\s*")
# A file of this name is an export even if damage has left nothing to know it by.
GARMIN_NAME = re.compile(
    r"(UDSFile_[\d_-]+|(?<=_)(summarizedActivities|sleepData|healthStatusData|userBioMetrics))"
    r"\.json$"
)
_APPLE_FOLDER = "apple_health_export"
_APPLE_EXTRAS = {"workout-routes": ".gpx", "electrocardiograms": ".csv"}


def identify(head: bytes, name: PurePosixPath) -> Content | None:
    """The name decides only what the content leaves open."""
    if name.parent.name == _APPLE_FOLDER and b"<ClinicalDocument" in head:
        return CLUTTER
    return _by_content(head) or _by_name(name)


def _by_content(head: bytes) -> Content | None:
    from vita_pipeline.wearables.fit import messages

    if messages.is_fit(head):
        kinds = None, messages.ACTIVITY_FILE, messages.HRV_FILE
        return FIT if messages.file_type(head) in kinds else CLUTTER
    if head.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8")):
        return None
    text = decode(head).lstrip()
    if text.startswith("<"):
        if re.search(r"<(!DOCTYPE\s+)?HealthData\b", text):
            return APPLE
        is_apple_cda = "<ClinicalDocument" in text and "Health Data Export" in text
        return CLUTTER if is_apple_cda or re.search(r"<gpx\s", text) else None
    if _EMPTY.fullmatch(text):
        return CLUTTER
    if re.match(r'\{\s*"|\[\s*([{\[]|null)', text):
        return _json(text)
    from vita_pipeline.wearables.tables import recognise_table

    folder = recognise_table(head) if text else None
    return Content("table", folder) if folder else None


def _json(text: str) -> Content | None:
    if _SYNC.search(text):
        return HEVY if _HEVY_SYNC.search(text) else GARMIN
    if '"resourceType"' in text or '"openapi"' in text:
        return None
    if (
        _GARMIN.search(text)
        or ('"calendarDate"' in text and _GARMIN_DAY.search(text))
        or ('"activityId"' in text and _GARMIN_START.search(text))
    ):
        return GARMIN
    if any(all(f'"{word}"' in text for word in pair) for pair in _HEVY):
        return HEVY
    return CLUTTER if '"calendarDate"' in text or _NO_MEASUREMENT.search(text) else None


def _by_name(name: PurePosixPath) -> Content | None:
    suffix = name.suffix.lower()
    if suffix == ".fit":
        return FIT
    if GARMIN_NAME.search(name.name):
        return GARMIN
    if name.name == "export_cda.xml" or _APPLE_EXTRAS.get(name.parent.name) == suffix:
        return CLUTTER
    if name.parent.name == _APPLE_FOLDER and suffix == ".xml":
        return APPLE
    is_of_garmin = any(re.match("DI[_-]CONNECT", part.upper()) for part in name.parent.parts)
    return CLUTTER if is_of_garmin and suffix != ".pdf" else None

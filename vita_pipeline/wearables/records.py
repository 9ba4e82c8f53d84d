"""What every reader is told, and what it gives back."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

WeightUnit = Literal["kg", "lb"]
DateOrder = Literal["dmy", "mdy"]
SetKind = Literal["work", "warmup", "drop", "failure"]
Sport = Literal[
    "running", "cycling", "strength", "walking", "hiking", "swimming", "rowing", "yoga",
    "skiing", "paddling", "cardio", "other",
]  # fmt: skip
Metric = Literal[
    "steps",
    "resting_hr_bpm",
    "hrv_rmssd_ms",
    "hrv_sdnn_ms",
    "sleep_s",  # asleep in the night that ends on this day; so are the stages
    "deep_sleep_s",
    "light_sleep_s",
    "rem_sleep_s",
    "awake_s",
    "sleep_score",
    "readiness",  # 0 to 100, on waking
    "weight_kg",
    "body_fat_pct",  # a scale's
    "stress",
    "active_kcal",
    "respiration_per_min",
    "spo2_pct",
    "strain",
    "acute_load",  # the vendor's own
    "watch_vo2max",  # an estimate, which never joins the lab's series
]


class Daily(NamedTuple):
    """At most one for each date and metric of a source. What was not measured has none."""

    source: str
    date: date  # the person's local day
    metric: Metric
    value: float


class Activity(NamedTuple):
    source: str
    key: str  # the same in every export of this source that holds the workout
    start_local: datetime  # on the clock of the place, without a zone
    start_utc: datetime | None  # without a zone; None where the file has only local time
    sport: Sport
    duration_s: float | None = None  # with the timer running
    elapsed_s: float | None = None  # from start to end, pauses included
    distance_m: float | None = None
    name: str | None = None
    printed_sport: str | None = None
    avg_hr_bpm: float | None = None
    max_hr_bpm: float | None = None
    kcal: float | None = None
    vendor_load: float | None = None
    notes: str | None = None  # the person's own words
    seconds_by_bpm: list[float] | None = None  # index n holds the seconds spent at n bpm
    seconds_by_zone: list[float] | None = None  # in the device's zones, from the first
    is_local_assumed: bool = False  # `start_local` rests on the home's time zone alone
    is_implied: bool = False  # known only from its sets; a full report of it wins


class Set(NamedTuple):
    source: str
    key: str  # of its activity, which the same file lists
    position: int  # in the workout, from 1
    exercise: str  # as the file names it
    kind: SetKind
    reps: int | None
    weight_kg: float | None  # None for bodyweight, or where none was recorded
    rpe: float | None = None
    duration_s: float | None = None
    distance_m: float | None = None
    notes: str | None = None
    step: int | None = None  # of the planned workout that the watch followed


class Glucose(NamedTuple):
    source: str
    time: datetime  # local, without a zone
    mg_dl: float
    comparator: Literal["<", ">"] | None = None


@dataclass
class Records:
    format: str  # in words: "Strong CSV"
    folder: str  # under `data/`, where such a file belongs
    as_of: datetime | None = None  # UTC, if the file says when it was made; the later export wins
    daily: list[Daily] = field(default_factory=list)
    activities: list[Activity] = field(default_factory=list)
    sets: list[Set] = field(default_factory=list)
    glucose: list[Glucose] = field(default_factory=list)
    deleted: list[tuple[str, str]] = field(default_factory=list)  # source and key of an activity
    passed_over: dict[str, int] = field(default_factory=dict)  # rows that are no data, by kind
    problems: list[str] = field(default_factory=list)  # rows that could not be read: place, cause


@dataclass(frozen=True, slots=True)
class Answers:
    """What a file may leave open. Whatever the file itself settles wins."""

    zone: ZoneInfo
    today: date
    weight_unit: WeightUnit | None = None
    date_order: DateOrder | None = None


class ExportError(Exception):
    """Nothing of the file can be used. The message gives the cause and the next step."""


class UnsettledError(ExportError):
    """The file needs an answer, and the message names the flag that gives it."""

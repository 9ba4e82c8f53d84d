"""The extraction JSON: what one document says, with values, units and ranges as printed."""

import datetime as dt
from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

SCHEMA_VERSION = 1
UNMAPPED_TREND = "other-labs"

Status = Literal["normal", "high", "low", "optimal", "borderline"]
Comparator = Literal["<", "<=", ">", ">="]
DocumentType = Literal[
    "comprehensive_lab_panel", "dexa", "bioimpedance", "vo2max", "rmr", "imaging", "other"
]
ProblemKind = Literal[
    "unreadable_file", "unreadable_row", "date", "document_type", "no_text", "patient", "model"
]
Box = tuple[float, float, float, float]


class _Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class Result(_Record):
    marker: str
    marker_id: str | None = None
    value: int | float | str
    comparator: Comparator | None = None
    unit: str | None = None
    reference_range: str | None = None
    status: Status | None = None
    date: dt.date | None = None
    page: int | None = None
    bbox: Box | None = None
    needs_review: bool = False

    id: str | None = None  # set in a home
    review_reasons: list[str] = Field(default_factory=list)  # `[]` would be deep-copied
    printed_value: str | None = None
    value_bbox: Box | None = None
    range_low: float | None = None
    range_high: float | None = None
    flag: str | None = None
    critical: bool = False
    previous: bool = False  # quoted from an earlier report
    specimen: str | None = None
    method: str | None = None
    also_printed_as: str | None = None
    line: str | None = None
    # Cross-checks that would have caught a misread digit.
    confirmed_by: list[str] = Field(default_factory=list)
    read_by: Literal["text", "ocr", "model", "person"] = "text"
    corrections: list[str] = Field(default_factory=list)  # the ids of those that apply to it

    def confirm(self, check: str) -> None:
        if check not in self.confirmed_by:
            self.confirmed_by.append(check)

    def doubt(self, reason: str) -> None:
        self.needs_review = True
        if reason not in self.review_reasons:
            self.review_reasons.append(reason)


class Panel(_Record):
    panel_name: str
    target_trend: str
    results: list[Result]


class Problem(_Record):
    kind: ProblemKind
    message: str
    id: str | None = None  # set in a home
    page: int | None = None
    bbox: Box | None = None
    line: str | None = None
    # What could be read of a row whose value could not.
    marker: str | None = None
    unit: str | None = None
    reference_range: str | None = None
    date: dt.date | None = None
    left_out: list[Result] = []  # of one unknown day, read but for their date


class NotReported(_Record):
    """A test that the lab lists without a result: `DNR`, `SEE NOTE`, `Pending`."""

    marker: str
    text: str
    page: int | None = None


class Facility(_Record):
    name: str | None = None
    address: str | None = None


class Patient(_Record):
    height_inches: float | None = None
    age: float | None = None


class PreviousScan(_Record):
    date: dt.date
    total_body_fat_pct: float | None = None
    lean_tissue_lbs: float | None = None


class HistoricalComparison(_Record):
    previous_scans: list[PreviousScan] = []  # newest first
    changes_from_previous: dict[str, float] = {}  # since the newest of them, by the same keys


class Zone(_Record):
    """A band of heart rates, or of daily calories."""

    name: str
    heart_rate_low: float | None = None
    heart_rate_high: float | None = None
    calories_low: float | None = None
    calories_high: float | None = None
    calories_unit: Literal["kcal/h", "kcal/day"] | None = None


class Study(_Record):
    date: dt.date | None = None
    modality: str | None = None
    title: str | None = None
    findings: str | None = None
    impression: str | None = None
    comparison: str | None = None
    measurements_mm: list[float] = []  # every size in the text, earlier ones too
    prior_measurements_mm: list[float] = []  # those of them that are an earlier study's
    changes: list[str] = []  # the sentences that compare with an earlier study
    page: int | None = None


class Imaging(Study):
    """With several studies in a file, the fields of a study join those of all."""

    studies: list[Study] = []


class Extraction(_Record):
    schema_version: int = SCHEMA_VERSION
    source_file: str
    extracted_at: dt.datetime
    document_type: DocumentType = "other"
    document_date: dt.date | None = None
    lab_name: str | None = None
    fasting: bool | None = None
    panels: list[Panel] = []
    observations: list[str] = []
    problems: list[Problem] = []
    not_reported: list[NotReported] = []
    facility: Facility | None = None
    patient: Patient | None = None
    historical_comparison: HistoricalComparison | None = None
    zones: list[Zone] = []
    fitness_class: str | None = None
    exercise_mode: Literal["treadmill", "cycle"] | None = None
    imaging: Imaging | None = None
    birth_dates: list[dt.date] = []  # each day that a printed birth date can mean
    sha256: str | None = None  # of the source
    reader: str | None = None  # set in a home: what it was read with
    dropped: list[Result] = []  # by the person
    raw_text: str = ""
    as_written: dict[str, str] = {}  # set in a home: digests by which an edit is noticed

    def results(self) -> Iterator[Result]:
        return (result for panel in self.panels for result in panel.results)

    @property
    def is_held(self) -> bool:
        """Whether all its results wait: it has no date, or may be another person's."""
        return not self.document_date or any(p.kind == "patient" for p in self.problems)

    @property
    def failure(self) -> str | None:
        """Why the file could not be read at all, if so."""
        return next((p.message for p in self.problems if p.kind == "unreadable_file"), None)

"""Every series in a row, by panel, and the search through them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from vita_pipeline.charts import Drawing
from vita_pipeline.charts.results import spark_series
from vita_pipeline.trends.series import Point, Series
from vita_pipeline.trends.variation import judge_change
from vita_pipeline.web.pages.trends.results import Results
from vita_pipeline.web.site import Visit

_STATUS = {"normal": "In range", "optimal": "Optimal", "borderline": "Borderline"}
_ELSEWHERE = (
    ("/trends/body", "Scale weight and body fat", "body composition dexa dxa scan"),
    ("/trends/fitness", "Training load and fitness", "vo2 vo2max thresholds watch trimp steps"),
    ("/trends/sleep", "Sleep, HRV and resting heart rate", "recovery readiness variability rhr"),
    ("/trends/cgm", "Glucose sensor", "cgm time in range gmi blood sugar"),
    ("/trends/lifts", "Lifts", "strength 1rm records squat bench press deadlift row"),
    ("/trends/imaging", "Imaging studies", "mri ct x-ray xray ultrasound radiology scan"),
)


class Status(NamedTuple):
    """As the `badge` macro takes it."""

    text: str
    tone: str
    picture: str | None = None


class Page(NamedTuple):
    address: str
    name: str
    words: str


@dataclass(frozen=True, slots=True)
class Row:
    key: str
    series: Series  # in the units shown
    spark: Drawing
    status: Status | None
    moved: str  # `up` or `down`, if by more than variation explains
    is_overdue: bool
    words: str  # that find it


ELSEWHERE = [
    Page(address, name, f"{name} {words}".lower().replace(",", "").replace("-", " "))
    for address, name, words in _ELSEWHERE
]


def panels(visit: Visit, results: Results) -> dict[str, list[Row]]:
    """Labs, then indices, scans and tests, and last what the catalogue does not know."""
    indices = {key: each.series for key, each in results.derived.items() if each.calculations}
    everything = sorted(
        (results.series | indices).items(),
        key=lambda pair: (not pair[1].marker_id, not pair[1].is_lab and not pair[1].is_derived),
    )
    found: dict[str, list[Row]] = {}
    for key, series in everything:
        found.setdefault(series.group, []).append(row_of(visit, results, key, series))
    return {
        group: sorted(rows, key=lambda row: not row.series.latest.is_out_of_range)
        for group, rows in found.items()
    }


def out_of_range(rows: Iterable[Row]) -> list[Row]:
    """The critical first, then the newest."""
    found = [row for row in rows if row.series.latest.is_out_of_range or row.series.latest.critical]
    return sorted(
        found, key=lambda r: (r.series.latest.critical, r.series.latest.date), reverse=True
    )


def row_of(visit: Visit, results: Results, key: str, series: Series) -> Row:
    names = [series.name, series.group]
    if series.is_derived:
        names += results.derived[key].index.aliases
    elif marker := results.markers.get(key):
        names += [key, *(alias.text for alias in marker.aliases)]
    judgement, moved = judge_change(series), ""
    if judgement and judgement.verdict == "exceeds" and series.before:
        moved = "up" if series.latest.figure > series.before.figure else "down"
    return Row(
        key,
        results.shown(visit, series),
        spark_series(series),
        status_of(series.latest),
        moved,
        key in results.overdue,
        " ".join(dict.fromkeys(words_of(" ".join(names)))),
    )


def status_of(point: Point) -> Status | None:
    if point.is_out_of_range or point.critical:
        picture = {"high": "up", "low": "down"}.get(point.status or "")
        return Status(point.shown_status.removeprefix(", ").capitalize(), "bad", picture)
    if point.status == "borderline":
        return Status(_STATUS[point.status], "warn", "dash")
    return Status(_STATUS[point.status], "plain", "check") if point.status in _STATUS else None


def words_of(text: str) -> list[str]:
    """As trends.js splits them."""
    letters = unicodedata.normalize("NFKD", text)
    plain = letters if letters.isascii() else re.sub(r"[\u0300-\u036f]", "", letters)
    return re.findall(r"[^\W_]+", plain.lower())


def is_found(words: str, typed: list[str]) -> bool:
    """Each typed word begins one of the row's."""
    return all(f" {word}" in f" {words}" for word in typed)

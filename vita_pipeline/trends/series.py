"""The points of each test in order. Every screen gets its values and ranges from here."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from vita_pipeline.documents.extraction import UNMAPPED_TREND
from vita_pipeline.home import Home
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.store.generations import connect

UNMAPPED_GROUP = "Not in the catalogue"
BODY, FITNESS = "body-composition", "fitness"
_SHORT_RANGE = 24  # characters

# For a scan or an exercise test, the facility is the lab and the ergometer is the method.
READINGS = f"""
    SELECT r.* REPLACE (
        coalesce(r.lab_name, d.facility) AS lab_name,
        coalesce(r.method, if(r.trend = '{FITNESS}', d.mode, NULL)) AS method)
    FROM internal.readings AS r
    LEFT JOIN (
        SELECT DISTINCT key, details ->> '$.facility.name' AS facility,
            details ->> '$.exercise_mode' AS mode
        FROM internal.documents
    ) AS d USING (key)
"""


class Point(NamedTuple):
    date: date
    value: float | None  # None for text and for markers outside the catalogue
    comparator: str | None
    decimals: int | None
    source_file: str
    page: int | None = None
    rounding: float | None = None
    ref_low: float | None = None
    ref_high: float | None = None
    status: str | None = None
    flag: str | None = None
    critical: bool = False
    previous: bool = False
    printed_value: float | None = None
    printed_text: str = ""
    printed_unit: str | None = None
    reference_range: str | None = None
    lab_name: str | None = None
    fasting: bool | None = None
    method: str | None = None

    @property
    def number(self) -> float | None:
        return self.printed_value if self.value is None else self.value

    @property
    def is_converted(self) -> bool:
        return self.value not in (None, self.printed_value)

    @property
    def is_out_of_range(self) -> bool:
        """A lab may mark a value without saying which way it is off."""
        return self.status in ("high", "low") or (self.status is None and bool(self.flag))

    @property
    def shown(self) -> str:
        if self.value is None:
            return self.printed_text
        return f"{self.comparator or ''}{self.value:.{self.decimals}f}"

    @property
    def figure(self) -> Decimal:
        """The number as shown, so that the reader's own arithmetic agrees with ours."""
        if self.value is None:
            return Decimal(f"{self.printed_value:.10g}")
        return Decimal(f"{self.value:.{self.decimals}f}")

    @property
    def shown_status(self) -> str:
        status = self.status or ("flagged" if self.flag else "")
        return f"{status}, critical" if self.critical else status

    @property
    def shown_range(self) -> str:
        printed = self.reference_range or ""
        return _shown_range(printed, self.ref_low, self.ref_high, self.is_converted)


@lru_cache(maxsize=4096)
def _shown_range(printed: str, low: float | None, high: float | None, is_converted: bool) -> str:
    def limit(number: float) -> str:
        return f"{float(f'{number:.3g}') if is_converted else number:.10g}"

    if low is None and high is None:
        return f"{printed} (as printed)" if printed and is_converted else printed
    if low is not None and high is not None:
        return f"{limit(low)}–{limit(high)}"
    is_closed = re.search(r"[=≤≥]|\bto\b|\bbis\b", printed) and len(printed) <= _SHORT_RANGE
    if high is not None:
        return f"{'≤' if is_closed else '<'}{limit(high)}"
    return f"{'≥' if is_closed else '>'}{limit(low or 0)}"


@dataclass(frozen=True, slots=True)
class Series:
    marker_id: str | None
    name: str
    group: str
    unit: str
    points: list[Point]
    trend: str
    is_derived: bool = False

    @property
    def is_lab(self) -> bool:
        return self.trend not in (BODY, FITNESS)

    @property
    def before(self) -> Point | None:
        return self.point_before(self.latest)

    def point_before(self, point: Point) -> Point | None:
        """The last one of an earlier day."""
        earlier = bisect_left(self.points, point.date, key=lambda other: other.date)
        return self.points[earlier - 1] if earlier else None

    @property
    def latest(self) -> Point:
        return self.points[-1]

    def change_at(self, point: Point) -> str:
        """Since the point before, like `+1.2`; empty unless both are exact."""
        before = self.point_before(point)
        if before is None or any(each.value is None or each.comparator for each in (before, point)):
            return ""
        change = point.figure - before.figure
        return f"{change:+f}" if change else "0"

    def unit_of(self, point: Point) -> str:
        return self.unit if point.value is not None else point.printed_unit or ""

    def amount(self, point: Point) -> str:
        return f"{point.shown} {self.unit_of(point)}".strip()


def as_of(everything: Sequence[Series], today: date) -> list[Series]:
    """A result dated after today, by a wrong clock or a misread date, is not yet the latest."""
    cut = (replace(e, points=[p for p in e.points if p.date <= today]) for e in everything)
    return [each for each in cut if each.points]


def load_series(
    home: Home, *, trend: str | None = None, key: str | None = None, lab_days: int | None = None
) -> list[Series]:
    """In the catalogue's order, then the markers that it does not know. `key` is a marker's id.

    With `lab_days`, a lab's marker has only the points of its last so many days.
    """
    recent = f"""QUALIFY trend IN ('{BODY}', '{FITNESS}')
        OR dense_rank() OVER (PARTITION BY series ORDER BY date DESC) <= {lab_days}"""
    with connect(home) as connection:
        rows = connection.execute(
            f"""
            SELECT series, marker_id, marker, specimen, {", ".join(Point._fields)}
            FROM ({READINGS})
            WHERE outcome IN ('result', 'text', 'unmapped')
              AND trend = coalesce(?, trend) AND series = coalesce(?, series)
            {recent if lab_days else ""}
            -- Within a day the order is not known: the most pressing value counts as the latest.
            ORDER BY series, date, critical, coalesce(status IN ('high', 'low'), false), value,
                printed_text, source_file, position
            """,
            [trend, key],
        ).fetchall()
    markers = home_catalogue(home).markers
    found = []
    for _, grouped in groupby(rows, key=lambda row: row[0]):
        own = list(grouped)
        _, marker_id, name, specimen = own[-1][:4]
        points = [Point._make(row[4:]) for row in own]
        if marker := markers.get(marker_id):
            found.append(
                Series(marker.id, marker.name, marker.group, marker.unit, points, marker.trend)
            )
        else:
            name = name if specimen in (None, "blood") else f"{name} ({specimen})"
            unit = points[-1].printed_unit or ""
            found.append(Series(None, name, UNMAPPED_GROUP, unit, points, UNMAPPED_TREND))
    places: dict[str | None, int] = {marker_id: at for at, marker_id in enumerate(markers)}
    return sorted(found, key=lambda series: places.get(series.marker_id, len(places)))

"""A sensor's glucose: the usual day, time in ranges, and each day's own curve."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from vita_pipeline.charts import Datum, Drawing, Hours, Layer, Ribbon, Span, Trace, lay_out
from vita_pipeline.charts.layout import without_axes
from vita_pipeline.charts.units import System, si_unit
from vita_pipeline.home import Home
from vita_pipeline.markers import load_catalogue
from vita_pipeline.measures.glucose import DAYS, Glucose
from vita_pipeline.measures.wording import counted, first_of
from vita_pipeline.store import query
from vita_pipeline.web.pages.trends.figures import Figure, Key

_LOW, _HIGH = 70, 180  # battelino2019
_LEAST_DAYS = 5  # Our choice: fewer make no spread of a time of day.
_GAP_HOURS = 0.4  # a 15-minute series is joined, and a missed reading of it is not
_SIZE, _SMALL = (720.0, 240.0), (160.0, 56.0)
_PROFILE = """
    SELECT hour(time) + minute(time) // 30 / 2 AS hour, count(DISTINCT time::DATE) AS days,
           quantile_cont(mg_dl, [0.05, 0.25, 0.5, 0.75, 0.95]) AS levels
    FROM glucose WHERE time::DATE BETWEEN ? AND ? GROUP BY ALL HAVING days >= ? ORDER BY hour
"""


class _Reading(NamedTuple):
    time: datetime
    mg_dl: float
    comparator: str | None


@dataclass(frozen=True, slots=True)
class Unit:
    name: str
    per_unit: float  # mg/dL
    decimals: int

    def number(self, mg_dl: float) -> str:
        return f"{mg_dl / self.per_unit:.{self.decimals}f}"

    def amount(self, mg_dl: float) -> str:
        return f"{self.number(mg_dl)} {self.name}"

    @property
    def band(self) -> Span:
        return Span(_LOW / self.per_unit, _HIGH / self.per_unit, role="faint")

    @property
    def key(self) -> Key:
        return "band", "faint", f"{self.number(_LOW)}–{self.amount(_HIGH)}"


def unit_of(system: System) -> Unit:
    found = si_unit(load_catalogue().markers["glucose"]) if system == "si" else None
    return Unit(found[0], found[1].factor, 1) if found else Unit("mg/dL", 1, 0)


def last_day(home: Home, until: date) -> date | None:
    """With a reading, that day included."""
    sql = "SELECT max(time)::DATE AS day FROM glucose WHERE time::DATE <= ?"
    day: date | None = query(home, sql, [until])[0]["day"]
    return day


def day_after(home: Home, day: date, today: date) -> date | None:
    sql = "SELECT min(time)::DATE AS day FROM glucose WHERE time::DATE > ? AND time::DATE <= ?"
    found: date | None = query(home, sql, [day, today])[0]["day"]
    return found


def ranges(found: Glucose, unit: Unit) -> list[tuple[str, float]]:
    low, high = unit.number(_LOW), unit.number(_HIGH)
    return [
        (f"Over {unit.number(250)}", found.over_250),
        (f"Over {high}", found.over_180),
        (f"{low}–{high}", found.in_70_180),
        (f"{low}–{unit.number(140)}", found.in_70_140),
        (f"Under {low}", found.under_70),
        (f"Under {unit.number(54)}", found.under_54),
    ]


def profile(home: Home, first: date, last: date, unit: Unit) -> Figure | None:
    rows = query(home, _PROFILE, [first, last, _LEAST_DAYS])
    if not rows:
        return None
    outer, inner, medians = [], [], []
    for row in rows:
        hour, levels = row["hour"], row["levels"]
        least, lower, median, upper, most = (each / unit.per_unit for each in levels)
        p5, p25, p50, p75, p95 = map(unit.number, levels)
        label = (
            f"Median {p50} {unit.name}\n{_clock(hour)} to {_clock(hour + 0.5)}, "
            f"on {counted(row['days'], 'day')}\nMiddle half {p25}–{p75}\n5–95%: {p5}–{p95}"
        )
        outer.append((hour + 0.25, least, most))
        inner.append((hour + 0.25, lower, upper))
        medians.append(Datum(hour + 0.25, median, label))
    layers: list[Layer] = [unit.band, Ribbon(outer, gap=0.5)]
    layers += [Ribbon(inner, "inner", 0.5), Trace(medians, gap=0.5)]
    legend: list[Key] = [
        ("line", "main", "Median"),
        ("band", "inner", "Middle half"),
        ("band", "range", "5th to 95th percentile"),
        unit.key,
    ]
    return Figure("The usual day", unit.name, lay_out(Hours(), layers, _SIZE), legend)


def small_days(home: Home, first: date, last: date, unit: Unit) -> list[tuple[date, Drawing]]:
    """The last 14 days of the span, all on one scale. A day without readings is empty."""
    first = max(first, first_of(DAYS, last))
    readings = _readings(home, first, last)
    by_day = {day: list(own) for day, own in groupby(readings, key=lambda each: each.time.date())}
    levels = [each.mg_dl / unit.per_unit for each in readings]
    ends, found = [min(levels), max(levels)] if levels else [], []
    for day in (first + timedelta(days=n) for n in range((last - first).days + 1)):
        data = [Datum(_hour(e), e.mg_dl / unit.per_unit) for e in by_day.get(day, [])]
        layers: list[Layer] = [unit.band, Trace(data, has_marks=False, gap=_GAP_HOURS)]
        found.append((day, without_axes(lay_out(Hours(), layers, _SMALL, holding=ends))))
    return found


def one_day(home: Home, day: date, unit: Unit) -> Figure:
    data = [
        Datum(
            _hour(each),
            each.mg_dl / unit.per_unit,
            f"{each.comparator or ''}{unit.amount(each.mg_dl)}\n{each.time:%H:%M}",
            symbol="below" if each.comparator == "<" else "above" if each.comparator else "dot",
            role="out" if each.comparator else "main",
        )
        for each in _readings(home, day, day)
    ]
    drawing = lay_out(Hours(), [unit.band, Trace(data, gap=_GAP_HOURS)], _SIZE)
    legend: list[Key] = [unit.key]
    for symbol in sorted(drawing.kinds & {"below", "above"}):
        legend.append((symbol, "out", f"{symbol.capitalize()} what the sensor can read"))
    return Figure("Through the day", unit.name, drawing, legend)


def _readings(home: Home, first: date, last: date) -> list[_Reading]:
    sql = """SELECT time, mg_dl, comparator FROM glucose WHERE time::DATE BETWEEN ? AND ?
             ORDER BY time, mg_dl"""
    return [_Reading(**row) for row in query(home, sql, [first, last])]


def _hour(reading: _Reading) -> float:
    return reading.time.hour + reading.time.minute / 60


def _clock(hour: float) -> str:
    return f"{int(hour):02}:{int(hour % 1 * 60):02}"

"""A sensor's glucose over a span: mean, time in ranges, variability and GMI, with coverage."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from vita_pipeline.home import Home
from vita_pipeline.measures.wording import counted, dated, first_of, percent, source_names
from vita_pipeline.store import query
from vita_pipeline.units import GLUCOSE_MG_DL_PER_MMOL_L

DAYS, MIN_COVERAGE = 14, 0.7  # battelino2019
CURRENT_DAYS = 3  # Our choice: after this, the figures are history.

# Each reading stands for the time until the next, so a 15-minute one weighs three 5-minute ones.
# Across a gap it stands only for the sensor's pace at that time, and the rest is not covered.
# The limits (battelino2019) are placed so that 10.0 mmol/L, which is 180.2 mg/dL, is in range.
_SUMMARY = """
    WITH spaced AS (
        SELECT *, epoch(lead(time) OVER (ORDER BY time, mg_dl) - time) AS gap,
               mg_dl + CASE comparator WHEN '<' THEN -1 WHEN '>' THEN 1 ELSE 0 END AS level
        FROM glucose WHERE time >= ? AND time < ?),
    paced AS (
        SELECT *, coalesce(quantile_disc(if(gap BETWEEN 1 AND 1200, gap, NULL), 0.5)
            OVER (ORDER BY time, mg_dl ROWS BETWEEN 6 PRECEDING AND 6 FOLLOWING), 300) AS pace
        FROM spaced),
    weighed AS (SELECT *, if(gap <= 1.5 * pace, gap, pace) AS s FROM paced),
    centred AS (SELECT *, sum(mg_dl * s) OVER () / sum(s) OVER () AS centre FROM weighed)
    SELECT min(time) AS since, max(time) AS until, sum(s) AS seconds,
           list(DISTINCT source ORDER BY source) AS sources,
           any_value(centre) AS mean_mg_dl,
           sqrt(sum(s * (mg_dl - centre) ^ 2) / sum(s)) AS sd_mg_dl,
           sum(if(level < 54, s, 0)) / sum(s) AS under_54,
           sum(if(level < 70, s, 0)) / sum(s) AS under_70,
           sum(if(level >= 70 AND level < 141, s, 0)) / sum(s) AS in_70_140,
           sum(if(level >= 70 AND level < 181, s, 0)) / sum(s) AS in_70_180,
           sum(if(level >= 181, s, 0)) / sum(s) AS over_180,
           sum(if(level >= 251, s, 0)) / sum(s) AS over_250,
           count(comparator) AS beyond_sensor,
           min(mg_dl) AS lowest_mg_dl, max(mg_dl) AS highest_mg_dl
    FROM centred
"""


@dataclass(frozen=True, slots=True)
class Glucose:
    days: int  # of the span
    coverage: float  # the share of the span that has readings
    since: datetime  # the first reading, and the last
    until: datetime
    sources: list[str]
    mean_mg_dl: float
    sd_mg_dl: float
    under_54: float  # shares of the covered time; a wider range includes the narrower
    under_70: float
    in_70_140: float
    in_70_180: float
    over_180: float
    over_250: float
    beyond_sensor: int  # readings of `Low` or `High`, which count at the sensor's limit
    lowest_mg_dl: float
    highest_mg_dl: float

    @property
    def cv(self) -> float:
        return self.sd_mg_dl / self.mean_mg_dl

    @property
    def gmi_pct(self) -> float | None:
        """bergenstal2018"""
        is_enough = self.days >= DAYS and self.coverage >= MIN_COVERAGE
        return 3.31 + 0.02392 * self.mean_mg_dl if is_enough else None

    def is_current(self, today: date) -> bool:
        return (today - self.until.date()).days <= CURRENT_DAYS


def summarise_glucose(
    home: Home, first: date, last: date, *, to_last_reading: bool = False
) -> Glucose | None:
    """Both days included. With `to_last_reading`, the rest of the last day is no gap."""
    start, end = datetime.combine(first, time.min), _end_of(last)
    [row] = query(home, _SUMMARY, [start, end])
    if not (seconds := row.pop("seconds")):
        return None
    span = ((row["until"] if to_last_reading else end) - start).total_seconds()
    return Glucose((last - first).days + 1, min(seconds / max(span, 1), 1), **row)


def load_glucose(home: Home, today: date) -> Glucose | None:
    """The 14 days that end with the newest reading, however old that is."""
    [row] = query(home, "SELECT max(time) AS time FROM glucose WHERE time < ?", [_end_of(today)])
    if row["time"] is None:
        return None
    last = row["time"].date()
    return summarise_glucose(home, first_of(DAYS, last), last, to_last_reading=True)


def _end_of(day: date) -> datetime:
    return datetime.combine(day + timedelta(days=1), time.min)


def show_glucose(mg_dl: float) -> str:
    return f"{mg_dl:.0f} mg/dL ({mg_dl / GLUCOSE_MG_DL_PER_MMOL_L:.1f} mmol/L)"


def describe_glucose(found: Glucose | None, today: date) -> list[str]:
    """The first sentence stands on its own. Of a sensor no longer worn it is the only one."""
    if found is None:
        return []
    first, last = found.since.date(), found.until.date()
    span = f"from {first} to" if first < last else "on"
    figures = (
        f"{span} {dated(last, today)}: mean {show_glucose(found.mean_mg_dl)}, "
        f"{percent(found.in_70_180, 1)} of the time in 70–180 mg/dL. Readings from "
        f"{source_names(found.sources)} cover {_coverage(found)} of {found.days} days."
    )
    if not found.is_current(today):
        return [f"Glucose: nothing recent. The last was {figures}"]
    ranges = [f"{percent(found.in_70_140, 1)} in 70–140"]
    for side, share, far_side, far_share in (
        ("under 70", found.under_70, "under 54", found.under_54),
        ("over 180", found.over_180, "over 250", found.over_250),
    ):
        far = f" ({percent(far_share, 1)} {far_side})" * bool(far_share)
        ranges.append(f"{percent(share, 1)} {side}{far}" if share else f"none {side}")
    spread = f"Variability: CV {found.cv:.1%}, SD {found.sd_mg_dl:.0f} mg/dL."
    if found.beyond_sensor:
        spread += (
            f" The mean and SD count {counted(found.beyond_sensor, 'reading')} of Low or High "
            "at the sensor's limit."
        )
    gmi = f"GMI: not given. It takes {MIN_COVERAGE:.0%} of {DAYS} days."
    if found.gmi_pct:
        gmi = f"GMI: {found.gmi_pct:.1f}%. It is worked out from the mean, and is not a lab's A1c."
    return [f"Glucose {figures}", f"Time by mg/dL: {', '.join(ranges)}.", spread, gmi]


def describe_last_day(home: Home, found: Glucose | None, today: date) -> list[str]:
    if found is None or not found.is_current(today) or found.since.date() == found.until.date():
        return []
    day = summarise_glucose(home, found.until.date(), found.until.date())
    if day is None:
        return []
    limits = f"between {day.lowest_mg_dl:.0f} and {day.highest_mg_dl:.0f} mg/dL"
    beyond = ", and beyond the sensor's limit" * bool(day.beyond_sensor)
    return [
        f"On {dated(day.until.date(), today)}, {day.since:%H:%M} to {day.until:%H:%M}: mean "
        f"{show_glucose(day.mean_mg_dl)}, {limits}{beyond}."
    ]


def _coverage(found: Glucose) -> str:
    """Rounded down: 69.6% is not the 70% that a GMI takes."""
    return percent(int(found.coverage * 100 + 1e-9) / 100 or min(found.coverage, 0.004))

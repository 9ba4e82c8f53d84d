"""Lab results, scans and imaging. Only a marker's latest result speaks, so a backfill is silent."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from vita_pipeline.coach.briefs.model import Item
from vita_pipeline.coach.briefs.results import (
    clear_fact,
    critical_fact,
    describe_result,
    flagged_fact,
    result_fact,
)
from vita_pipeline.coach.memory.noting import quoted
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person, Settings
from vita_pipeline.measures.wording import counted, dated
from vita_pipeline.trends.changes import describe_standing
from vita_pipeline.trends.critical import is_recent, load_critical
from vita_pipeline.trends.imaging import load_studies
from vita_pipeline.trends.markdown import listed
from vita_pipeline.trends.overdue import find_overdue, resolve_intervals
from vita_pipeline.trends.series import Point, Series
from vita_pipeline.trends.variation import judge_change
from vita_pipeline.units import KG_PER_LB

# Our choices, in days.
_NEWS = 30  # an older result is history, however lately it was added
_CRITICAL_DAILY, _CRITICAL_LEADS = 14, 90
_REMINDER = 28

_SCANNED = {
    "total_body_fat_pct": "Body fat by DEXA",
    "lean_tissue": "Lean tissue by DEXA",
    "bia_total_body_fat_pct": "Body fat by bioimpedance",
    "vo2_max": "VO2 max",
}


def critical_items(home: Home, everything: Sequence[Series], today: date) -> Iterator[Item]:
    for result in (each for each in load_critical(home) if is_recent(each.date, today)):
        age = (today - result.date).days if result.date else _CRITICAL_LEADS
        leads = age <= _CRITICAL_LEADS
        own = (s for s in everything if s.name == result.marker and s.latest.date == result.date)
        yield Item(
            key=f"critical:{result.marker}:{result.date}",
            section="critical" if leads else "labs",
            lines=[result.notice],
            state=result.printed,
            every_days=1 if age <= _CRITICAL_DAILY else 7 if leads else _REMINDER,
            is_worth_an_update=leads,
            is_medical=True,
            rests_on=[
                critical_fact(result.marker, result.date),
                *(result_fact(series, series.latest) for series in own if not result.waits),
            ],
        )


def lab_items(everything: Sequence[Series], today: date) -> Iterator[Item]:
    labs = [each for each in everything if each.is_lab]
    newest = max((each.latest.date for each in labs), default=None)
    labs = [e for e in labs if is_recent(e.latest.date, today) or e.latest.date == newest]
    if newest and _is_news(newest, today):
        yield _draw([each for each in labs if each.latest.date == newest], newest, today)
    for series in sorted(labs, key=lambda each: not each.latest.is_out_of_range):
        latest, is_news = series.latest, _is_news(series.latest.date, today)
        has_own_item = latest.critical and is_recent(latest.date, today)
        if has_own_item or not (latest.is_out_of_range or is_news):
            continue
        line = f"{describe_standing(series)}."
        line = line if latest.is_out_of_range else describe_result(series, latest)
        before = series.before if is_news else None
        line += f" {_against(series, before)}" if before else ""
        yield Item(
            key=f"lab:{series.name}",
            section="labs",
            # An ordinary result is told in silence, or an older one added later would make it news.
            lines=[line] * (latest.is_out_of_range or _has_moved(series)),
            state=result_fact(series, latest),
            every_days=_REMINDER if latest.is_out_of_range else None,
            weight=80 * is_news,
            is_worth_an_update=is_news,
            is_medical=True,
            name=series.name,
            rests_on=[result_fact(series, point) for point in (latest, before) if point],
        )


def _draw(drawn: Sequence[Series], day: date, today: date) -> Item:
    flagged = [each for each in drawn if each.latest.is_out_of_range]
    found = f"{counted(len(drawn), 'result')}, {len(flagged) or 'none'} out of range"
    return Item(
        key="draw",
        section="labs",
        lines=[f"Your labs of {dated(day, today)} are in: {found}."],
        state=str(day),
        every_days=None,
        weight=80,
        is_worth_an_update=True,
        is_medical=True,
        rests_on=[flagged_fact(day, e) for e in flagged] or [clear_fact(day)],
    )


def _has_moved(series: Series) -> bool:
    judgement, before = judge_change(series), series.before
    is_back = bool(before and before.is_out_of_range and series.latest.status)
    return is_back or bool(judgement and judgement.verdict == "exceeds")


def _against(series: Series, before: Point) -> str:
    judgement = judge_change(series) if before.shown != series.latest.shown else None
    noise = {"within": "within", "exceeds": "beyond"}[judgement.verdict] if judgement else None
    judged = f", so the change is {noise} its usual variation" if noise else ""
    return f"It was {series.amount(before)} on {before.date}{judged}."


def overdue_items(
    home: Home, everything: Sequence[Series], settings: Settings, today: date
) -> Iterator[Item]:
    if overdue := find_overdue(everything, resolve_intervals(home, settings.labs), today):
        tests = [name for each in overdue for name in each.markers or [each.panel]]
        last = max(max(each.last_tested) for each in overdue)
        yield Item(
            key="overdue",
            section="labs",
            lines=[
                f"Overdue by the retest intervals, and not tested since {dated(last, today)}: "
                f"{listed(tests, most=4)}."
            ],
            state=" ".join(sorted({each.panel for each in overdue})),
            every_days=_REMINDER,
            is_medical=True,
        )


def scan_items(everything: Sequence[Series], person: Person, today: date) -> Iterator[Item]:
    for series in everything:
        title, latest, before = _SCANNED.get(series.marker_id or ""), series.latest, series.before
        if not title or not is_recent(latest.date, today):
            continue
        line = f"{title} was {_scanned(series, latest, person)} on {latest.date}"
        if before and series.change_at(latest):
            now, then = (_kg(series, each, person) or each.figure for each in (latest, before))
            way = "up from" if now > then else "down from" if now < then else "the same as"
            line += f", {way} {_scanned(series, before, person)} on {before.date}"
        is_news = _is_news(latest.date, today)
        yield Item(
            key=f"scan:{series.marker_id}",
            section="labs",
            lines=[f"{line}."],
            state=result_fact(series, latest),
            every_days=None,
            weight=50 * is_news,
            is_worth_an_update=is_news,
            is_medical=True,
            rests_on=[result_fact(series, point) for point in (latest, before) if point],
        )


def _scanned(series: Series, point: Point, person: Person) -> str:
    kg = _kg(series, point, person)
    return f"{kg} kg" if kg else series.amount(point).replace(" %", "%")


def _kg(series: Series, point: Point, person: Person) -> Decimal | None:
    """As it is shown, for one who weighs in kilograms. Scans are kept in pounds."""
    if series.unit == "lb" and person.weight_unit == "kg" and point.value is not None:
        return Decimal(f"{point.value * KG_PER_LB:.1f}")
    return None


def imaging_items(home: Home, today: date) -> Iterator[Item]:
    for filed in load_studies(home):
        if filed.date and _is_news(filed.date, today):
            words = f": {quoted(filed.study.impression)}" if filed.study.impression else "."
            yield Item(
                key=f"imaging:{filed.date}:{filed.name}",
                section="labs",
                lines=[f"The report {quoted(filed.name)} of {filed.date} is in{words}"],
                every_days=None,
                weight=70,
                is_worth_an_update=True,
                is_medical=True,
            )


def _is_news(day: date, today: date) -> bool:
    return 0 <= (today - day).days <= _NEWS

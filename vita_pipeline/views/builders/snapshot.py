"""The health snapshot: where labs, body scans and imaging stand, and today's figures."""

from collections.abc import Sequence
from datetime import date
from textwrap import shorten

from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.measures import daily
from vita_pipeline.measures.glucose import describe_glucose, describe_last_day, load_glucose
from vita_pipeline.measures.recovery import describe_readiness, describe_recovery, load_recovery
from vita_pipeline.measures.weight import describe_weight, load_weight
from vita_pipeline.measures.wording import ago
from vita_pipeline.store import query
from vita_pipeline.store.generations import kept_open
from vita_pipeline.trends import body, fitness
from vita_pipeline.trends.changes import describe_standing
from vita_pipeline.trends.critical import is_recent, load_critical
from vita_pipeline.trends.imaging import FiledStudy, load_studies
from vita_pipeline.trends.indices.computing import derive
from vita_pipeline.trends.indices.definitions import indices_of
from vita_pipeline.trends.markdown import bullets, escape, table
from vita_pipeline.trends.overdue import find_overdue, resolve_intervals
from vita_pipeline.trends.rendering import section
from vita_pipeline.trends.reports import load_reports
from vita_pipeline.trends.series import BODY, FITNESS, Series, load_series
from vita_pipeline.views.builders import resting_on
from vita_pipeline.views.builders.resting_on import Source
from vita_pipeline.views.facts import Facts

_LONGEST_IMPRESSION = 400  # characters
_TESTS = ("vo2_max", "rmr")


def build(home: Home, today: date) -> Facts:
    with kept_open():
        return _build(home, today)


def _build(home: Home, today: date) -> Facts:
    # Two days tell what is overdue: when a marker was last tested, and whether only once.
    everything, studies = load_series(home, lab_days=2), load_studies(home)
    labs = [series for series in everything if series.is_lab]
    critical = [result for result in load_critical(home) if is_recent(result.date, today)]
    blocks = ["# Health snapshot", *(f"**{escape(result.notice)}**" for result in critical)]
    if labs:
        last_draw = max(series.latest.date for series in labs)
        drawn = sum(series.latest.date == last_draw for series in labs)
        blocks.append(
            f"The last draw was on {last_draw}, {ago(last_draw, today)}. Markers in it: {drawn}."
        )
        blocks += _flagged(labs, today)
    else:
        blocks.append("No lab results yet. Add a report with `vita add`.")
    blocks += _overdue(home, everything, today)
    if hormones := [series for series in labs if series.trend == "hormones"]:
        titles = ("Marker", "Value", "Reference", "Status", "Date")
        blocks += ["## Hormones", table(titles, map(_latest_row, hormones))]
    blocks += section("Body and fitness", _body_and_fitness(home, everything))
    worn, devices = _devices(home, today)
    blocks += worn
    blocks += section("Imaging", _latest_studies(studies))
    waiting = query(home, "SELECT source_file, to_review FROM documents WHERE to_review > 0")
    if waiting:
        listed = (f"{row['source_file']}: {row['to_review']}" for row in waiting)
        blocks += ["## Waiting for review", "These are in no trend. `vita review` says why."]
        blocks.append(bullets(listed))
    shown = (each for each in everything if each.trend == BODY or each.marker_id in _TESTS)
    scanned = [point.date for each in shown for point in each.points]
    scanned += [study.date for study in studies if study.date]
    sources = [resting_on.labs(labs), resting_on.scans(scanned), *devices]
    return Facts("\n\n".join(blocks) + "\n", resting_on.resting_on(sources, today))


def _devices(home: Home, today: date) -> tuple[list[str], list[Source | None]]:
    person = load_settings(home).person
    recovery, glucose = load_recovery(home, today, person), load_glucose(home, today)
    weight, steps = load_weight(home, today), daily.latest(home, "steps", today)
    worn = [
        *[describe_readiness(recovery)] * bool(recovery.readings),
        *describe_recovery(recovery),
        *daily.describe_steps(home, today, person),
        *describe_weight(weight, person)[:1],
    ]
    sensed = describe_glucose(glucose, today) + describe_last_day(home, glucose, today)
    sources = [resting_on.wearable(recovery, steps=steps), resting_on.cgm(home, glucose)]
    if weighed := resting_on.scale(home, weight):  # one dated line cannot make the page stale
        sources.append(weighed._replace(is_habit=False))
    return [*section("Wearables", worn), *section("Glucose sensor", sensed)], sources


def _flagged(labs: Sequence[Series], today: date) -> list[str]:
    recent: list[str] = []
    older: list[str] = []
    for series in (series for series in labs if series.latest.is_out_of_range):
        sentences = recent if is_recent(series.latest.date, today) else older
        sentences.append(f"{describe_standing(series)}.")
    return [
        *section(
            "Out of range", recent if recent or older else ["Nothing, among the latest results."]
        ),
        *section("Out of range when last tested, over a year ago", older),
    ]


def _overdue(home: Home, everything: Sequence[Series], today: date) -> list[str]:
    overdue = find_overdue(everything, resolve_intervals(home, load_settings(home).labs), today)
    blocks = section("Overdue", [each.description for each in overdue])
    return [*blocks, "The intervals are set under `[labs]` in `vita.toml`."] if blocks else []


def _body_and_fitness(home: Home, everything: Sequence[Series]) -> list[str]:
    reports, derived = load_reports(home, "vo2max"), derive(home, indices_of(FITNESS))
    return [
        *body.describe_dexa(everything),
        *body.describe_bioimpedance(everything),
        *fitness.describe_vo2_test(everything, reports, derived),
        *fitness.describe_rmr(everything),
    ]


def _latest_studies(studies: Sequence[FiledStudy]) -> list[str]:
    newest, sentences = max((filed.date for filed in studies if filed.date), default=None), []
    for filed in (filed for filed in studies if newest and filed.date == newest):
        impression = filed.study.impression or "No impression was read; see trends/imaging.md."
        rest = " … (cut short; the rest is in trends/imaging.md)"
        shown = shorten(impression, _LONGEST_IMPRESSION, placeholder=rest)
        sentences.append(f"{filed.name} on {newest}: {shown}")
    undated = sum(filed.date is None for filed in studies)
    return sentences + [f"Without a date, in trends/imaging.md: {undated}."] * bool(undated)


def _latest_row(series: Series) -> list[str]:
    point = series.latest
    value = escape(series.amount(point))
    return [
        escape(series.name),
        f"**{value}**" if point.is_out_of_range else value,
        escape(point.shown_range),
        point.shown_status,
        str(point.date),
    ]

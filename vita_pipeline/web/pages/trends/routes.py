"""The pages under the subnav: body, fitness, sleep, glucose, lifts and imaging."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse

from vita_pipeline.measures.glucose import DAYS, summarise_glucose
from vita_pipeline.measures.lifts import load_lifts
from vita_pipeline.measures.recovery import describe_readiness, load_recovery
from vita_pipeline.measures.wording import first_of, percent, source_names
from vita_pipeline.trends.imaging import load_studies
from vita_pipeline.trends.markdown import source_label
from vita_pipeline.trends.series import BODY, FITNESS
from vita_pipeline.web.pages.days import day_or_none
from vita_pipeline.web.pages.documents.shelf import shelf_of
from vita_pipeline.web.pages.trends import choices, glucose, lifts, overview, wearables
from vita_pipeline.web.pages.trends.figures import Figure, Sheet, axis_from
from vita_pipeline.web.pages.trends.load import load_figure, trained_between
from vita_pipeline.web.pages.trends.marker import entries_of, figure_of
from vita_pipeline.web.pages.trends.results import attempt, has_record, results_of
from vita_pipeline.web.pages.trends.wearables import Charting
from vita_pipeline.web.pages.wording import lettered
from vita_pipeline.web.site import Visit

router = APIRouter(prefix="/trends")

# These get a chart, and the rest of a report a row.
_CHARTED = (
    *("total_body_fat_pct", "lean_tissue", "fat_tissue", "visceral_fat_mass"),
    *("bia_total_body_fat_pct", "bia_skeletal_muscle_mass"),
    *("vo2_max", "anaerobic_threshold_heart_rate", "aerobic_threshold_heart_rate", "rmr"),
)
_HALF_SIZE = (520.0, 160.0)
_SENSOR_DAYS = {"14": "14 days", "30": "30 days", "90": "90 days"}


@router.get("/body")
def body(visit: Visit) -> HTMLResponse:
    return _charts(visit, "body", wearables.SCALE, "1y", lambda c, _: c.scale(), trend=BODY)


@router.get("/fitness")
def fitness(visit: Visit) -> HTMLResponse:
    def figures(c: Charting, problems: list[str]) -> list[Figure]:
        load = attempt(problems, lambda: load_figure(c.home, c.today, c.person, c.axis))
        return load + c.watch()

    return _charts(visit, "fitness", wearables.WATCH, "1y", figures, trend=FITNESS)


@router.get("/sleep")
def sleep(visit: Visit) -> HTMLResponse:
    if not has_record(visit):
        return _charts(visit, "sleep", wearables.NIGHTS, "3m", lambda *_: [])
    given = visit.home, visit.today, visit.settings.person
    recovery = visit.kept(("trends", "recovery"), lambda: load_recovery(*given))
    lead = lettered(describe_readiness(recovery))
    return _charts(visit, "sleep", wearables.NIGHTS, "3m", lambda c, _: c.nights(recovery), lead)


def _charts(
    visit: Visit,
    area: str,
    metrics: Sequence[str],
    usual: str,
    figures: Callable[[Charting, list[str]], list[Figure]],
    lead: str = "",
    *,
    trend: str | None = None,
) -> HTMLResponse:
    home, today, ends = visit.home, visit.today, []
    if has_record(visit):
        trained = trained_between(home, today) if trend == FITNESS else ()
        ends = [day for day in (*wearables.extent(home, metrics, today), *trained) if day]
    period = choices.period(visit, usual, max(ends, default=None))

    def work_out() -> Sheet:
        axis = axis_from(choices.first_day(period.chosen, today), today, min(ends))
        sheet = Sheet()
        sheet.figures = figures(Charting(home, today, visit.settings.person, axis), sheet.problems)
        return sheet

    sheet = visit.kept(("trends", area, period.chosen), work_out) if ends else Sheet()
    results, carried = results_of(visit) if trend else None, choices.carried(visit)
    tests, rows = [], []
    for key, series in results.series.items() if results else ():
        if results and series.trend == trend and key in _CHARTED:
            entries, address = entries_of(visit, results, key, series), f"/trends/{key}{carried}"
            figure = figure_of(visit, results, series, entries, _HALF_SIZE, address)
            tests.append((figure, entries[-1]))
        elif results and series.trend == trend:
            rows.append(overview.row_of(visit, results, key, series))
    return visit.page(
        "trends/charts.html",
        area=area,
        lead=lead,
        period=period,
        figures=sheet.figures,
        problems=list(dict.fromkeys(sheet.problems + (results.problems if results else []))),
        tests=tests,
        rows=rows,
        carried=carried,
    )


@router.get("/cgm")
def sensor(visit: Visit, until: str = "", day: str = "") -> HTMLResponse:
    """A span ends with its newest reading. `day` shows one day instead."""
    home, today = visit.home, visit.today
    wanted = min(day_or_none(day or until) or today, today)
    last = glucose.last_day(home, wanted) if has_record(visit) else None
    newest = glucose.last_day(home, today) if has_record(visit) else None
    last = last or (newest and glucose.day_after(home, wanted, today))
    if last is None:
        return visit.page("trends/glucose.html", found=None)
    span = choices.switch(visit, "days", "Period", _SENSOR_DAYS, str(DAYS))
    system, days = choices.system_of(visit), 1 if day else int(span.chosen)
    first, unit = first_of(days, last), glucose.unit_of(system)
    found, figure, small = visit.kept(
        ("trends", "sensor", first, last, system),
        lambda: (
            summarise_glucose(home, first, last, to_last_reading=last == newest and not day),
            glucose.one_day(home, last, unit) if day else glucose.profile(home, first, last, unit),
            [] if day else glucose.small_days(home, first, last, unit),
        ),
    )
    earlier = glucose.last_day(home, first - timedelta(days=1))
    later = glucose.day_after(home, last, today)
    later = later and later + timedelta(days=days - 1)
    name, shown = "day" if day else "until", {"day": last} if day else {}
    return visit.page(
        "trends/glucose.html",
        found=found,
        first=first,
        last=last,
        is_newest=last == newest,
        figure=figure,
        small=[(when, drawing, choices.address(visit, day=when)) for when, drawing in small],
        ranges=glucose.ranges(found, unit) if found else [],
        unit=unit,
        span=None if day else span,
        units=choices.switch(visit, "units", "Units", choices.UNITS, system, **shown),
        earlier=earlier and choices.address(visit, **{name: earlier}),
        later=later and choices.address(visit, **{name: later}),
        back=choices.address(visit),
        percent=percent,
        source_names=source_names,
    )


@router.get("/lifts")
def all_lifts(visit: Visit) -> HTMLResponse:
    def rows() -> list[lifts.LiftRow]:
        return lifts.lift_rows(load_lifts(visit.home, visit.today), visit.settings.person)

    found = visit.kept(("trends", "lifts"), rows) if has_record(visit) else []
    return visit.page("trends/lifts.html", rows=found)


@router.get("/lift")
def one_lift(visit: Visit, name: str = "") -> HTMLResponse:
    """The name is in the query, as a lifting app's own may hold anything, `..` too."""
    home, today = visit.home, visit.today
    found = has_record(visit) and visit.kept(
        ("trends", "lift", name), lambda: load_lifts(home, today, exercise=name)
    )
    if not found:
        raise HTTPException(404, "There is no such lift on record.")
    lift = found[0]
    period = choices.period(visit, "1y", lift.efforts[-1].date)
    first = choices.first_day(period.chosen, today)
    sheet = visit.kept(
        ("trends", "lift", name, period.chosen),
        lambda: lifts.lift_sheet(lift, first, today, visit.settings.person),
    )
    return visit.page("trends/lift.html", lift=lift, sheet=sheet, period=period)


@router.get("/imaging")
def imaging(visit: Visit) -> HTMLResponse:
    studies = load_studies(visit.home) if has_record(visit) else []
    newest_first = sorted(studies, key=lambda each: each.date or date.min, reverse=True)
    reports = shelf_of(visit).reports if studies else []
    return visit.page(
        "trends/imaging.html",
        studies=newest_first,
        addresses={each.entry.source_file: each.address for each in reports if each.entry},
        source_label=source_label,
    )

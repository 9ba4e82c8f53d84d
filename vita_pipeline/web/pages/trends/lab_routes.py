"""`/trends`, and the page of one marker or index."""

from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse

from vita_pipeline.charts import Days
from vita_pipeline.charts.results import axis_of, until
from vita_pipeline.charts.units import in_units
from vita_pipeline.evidence import Reference, bibliography
from vita_pipeline.trends.indices.computing import Derived
from vita_pipeline.trends.indices.wording import ask_for_profile, describe_refusals
from vita_pipeline.trends.series import Series
from vita_pipeline.trends.variation import METHOD, judge_change
from vita_pipeline.web.pages.trends import overview
from vita_pipeline.web.pages.trends.choices import UNITS, asked, carried, switch, system_of
from vita_pipeline.web.pages.trends.figures import Sheet
from vita_pipeline.web.pages.trends.formulas import FORMULAS
from vita_pipeline.web.pages.trends.load import load_figure
from vita_pipeline.web.pages.trends.marker import entries_of, figure_of
from vita_pipeline.web.pages.trends.results import Results, attempt, results_of
from vita_pipeline.web.pages.trends.wearables import Charting
from vita_pipeline.web.site import Visit

router = APIRouter()

_BESIDE = {"none": "Nothing", "load": "Training load", "weight": "Weight"}
_SIZE, _BESIDE_SIZE = (720.0, 270.0), (720.0, 120.0)


@router.get("/trends")
def all_trends(visit: Visit, q: str = "") -> HTMLResponse:
    results, typed = results_of(visit), overview.words_of(q)
    key = "trends", "panels", asked(visit, "units", UNITS)
    panels = visit.kept(key, lambda: overview.panels(visit, results))
    rows = [row for own in panels.values() for row in own]
    named = [row.words for row in rows] + [page.words for page in overview.ELSEWHERE]
    return visit.page(
        "trends/overview.html",
        results=results,
        panels=panels,
        flagged=overview.out_of_range(rows),
        elsewhere=overview.ELSEWHERE,
        q=q,
        is_searching=bool(typed),
        found={words for words in named if overview.is_found(words, typed)},
        lacks_profile=[e.index.name for e in results.derived.values() if e.profile_lacks],
        units=switch(visit, "units", "Units", UNITS, system_of(visit)),
        carried=carried(visit),
    )


@router.get("/trends/{key}")
def one_trend(visit: Visit, key: str) -> HTMLResponse:
    results = results_of(visit)
    derived = None if key in results.series else results.derived.get(key)
    series = derived.series if derived else results.series.get(key)
    if series is None and key not in results.markers:
        raise HTTPException(404, " ".join(["There is no such trend.", *results.problems]))
    index = derived.index if derived else None
    values: dict[str, Any] = {
        "key": key,
        "results": results,
        "name": series.name if series else results.markers[key].name,
        "index": index,
        "formula": FORMULAS[key] if index else "",
        "gaps": _gaps(derived) if derived else [],
        "inputs": _rows(visit, results, index.markers if index else []),
        "indices": _rows(visit, results, _resting_on(results, key)),
        "works": _works(series, derived),
        "critical": [
            each for each in results.critical if _is_of(each.marker_id, each.marker, key, series)
        ],
        "carried": carried(visit),
    }
    if series is None or not series.points:
        return visit.page("trends/lacking.html", **values)
    entries = entries_of(visit, results, key, series)
    figure = figure_of(visit, results, series, entries, _SIZE)
    beside = switch(visit, "beside", "Lay beside it", _BESIDE, "none")
    has_other_unit = in_units(series, "si", results.markers).unit != series.unit
    return visit.page(
        "trends/marker.html",
        series=series,
        entries=entries,
        figure=figure,
        units=has_other_unit and switch(visit, "units", "Units", UNITS, system_of(visit, series)),
        beside=beside,
        sheet=_beside(visit, beside.chosen, axis_of(series)),
        **values,
    )


def _is_of(marker_id: str | None, name: str, key: str, series: Series | None) -> bool:
    return marker_id == key if marker_id else bool(series and series.name.startswith(name))


def _beside(visit: Visit, chosen: str, axis: Days) -> Sheet:
    def work_out() -> Sheet:
        sheet, given = Sheet(), (visit.home, visit.today, visit.settings.person, axis, _BESIDE_SIZE)
        if chosen == "load":
            sheet.figures = attempt(sheet.problems, lambda: load_figure(*given))
        elif chosen == "weight":
            sheet.figures = Charting(*given).weight()
        return sheet

    return visit.kept(("trends", "beside", chosen, axis), work_out)


def _resting_on(results: Results, key: str) -> list[str]:
    indices = (each.index for each in results.derived.values())
    return [index.id for index in indices if key in (*index.markers, index.printed_as)]


def _rows(visit: Visit, results: Results, keys: list[str]) -> list[overview.Row]:
    known = {key: each.series for key, each in results.derived.items()} | results.series
    own = (key for key in keys if key in known and known[key].points)
    return [overview.row_of(visit, results, key, known[key]) for key in own]


def _gaps(derived: Derived) -> list[str]:
    """The page links to the settings, where the terminal names a command."""
    request = (ask_for_profile([derived]) or "").partition(":")[0]
    return [f"{request}."] * bool(request) + describe_refusals(derived)


def _works(series: Series | None, derived: Derived | None) -> list[Reference]:
    """That the page's figures rest on."""
    keys = [derived.index.reference] if derived else []
    for at in range(len(series.points) if series else 0):
        if series and (judgement := judge_change(until(series, at))):
            keys += [METHOD, judgement.band.reference]
    return [bibliography()[key] for key in dict.fromkeys(keys) if key]

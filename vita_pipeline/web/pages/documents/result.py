"""One result beside its spot in the source, with the way to correct it."""

import math
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, HTTPException
from fastapi.responses import HTMLResponse, Response

from vita_pipeline.charts.units import in_units
from vita_pipeline.corrections.log import TYPED_IN, Correction
from vita_pipeline.documents.extraction import Result
from vita_pipeline.documents.measurement import measure
from vita_pipeline.home import Home, VitaError
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.review import actions
from vita_pipeline.review.items import Item, repeats_of
from vita_pipeline.trends.series import Point, Series
from vita_pipeline.web.pages.documents.desk import carry_out
from vita_pipeline.web.pages.documents.forms import Sent, filled_in, marker_names, typed_over
from vita_pipeline.web.pages.documents.history import in_force
from vita_pipeline.web.pages.documents.pictures import page_count
from vita_pipeline.web.pages.documents.shelf import Report, extraction_of, rows_of, shelf_of
from vita_pipeline.web.pages.documents.spots import spot_of
from vita_pipeline.web.pages.documents.wording import sentence
from vita_pipeline.web.pages.trends.choices import system_of
from vita_pipeline.web.site import Visit

router = APIRouter()

_READING = """SELECT r.*, d.sha256, r.marker_id IN (SELECT marker_id FROM results) AS has_trend
              FROM internal.readings AS r JOIN documents AS d USING (source_file) WHERE id = ?"""
_MISSING = "The record has no such result. It may have been dropped, or its document removed."


@router.get("/documents/result/{result_id}")
def show(visit: Visit, result_id: str) -> HTMLResponse:
    home = visit.home
    row, report, item, result = _find(visit, result_id)
    corrections = _corrections_of(visit, result)
    point = Point(**{name: row[name] for name in Point._fields if name in row})
    series = Series(row["marker_id"], row["marker"], "", row["unit"] or "", [point], row["trend"])
    return visit.page(
        "documents/result.html",
        row=row,
        point=point,
        shown=in_units(series, system_of(visit, series), home_catalogue(home).markers),
        report=report,
        result=result,
        is_typed=report.source == TYPED_IN,
        spot=spot_of(home, report, item),
        pages=page_count(item.extraction),
        conversion=_conversion(home, result),
        corrections=corrections,
        is_changing=visit.site.chores.is_running("update-trends")
        and _is_behind(row, result, corrections),
        fields=filled_in(home, item),
        markers=marker_names(visit),
        sentence=sentence,
    )


@router.post("/documents/result/{result_id}")
def correct(
    visit: Visit, result_id: str, sent: Sent, action: Annotated[Literal["fix", "drop"], Form()]
) -> Response:
    """The form shows the printed unit beside the value, so a bare number is in that unit."""
    home = visit.home
    _, report, item, result = _find(visit, result_id)
    if any(each.kind == "drop" for each in _corrections_of(visit, result)):
        raise VitaError("That result was dropped already.")
    if action == "drop":
        made = carry_out(visit, lambda: actions.drop_with_repeats(home, item))
        others = " Other reports that print it lose it too." * (len(made) > 1)
        to = "/documents" if report.source == TYPED_IN else report.address
        return visit.go(to, sentence(made[0].summary) + others)
    typed = typed_over(home, item, sent)
    is_other = typed.value or typed.unit or typed.marker or typed.day
    names = {each.extraction.source_file for each in (repeats_of(home, item) if is_other else ())}
    made = carry_out(visit, lambda: [actions.fix(home, item, typed)])
    others = "".join(f" {name} prints the old value too, and that stays." for name in sorted(names))
    said = sentence(made[0].summary) + others
    return visit.go(f"/documents/result/{result_id}", said, "note" if others else "done")


def _find(visit: Visit, result_id: str) -> tuple[dict[str, Any], Report, Item, Result]:
    rows = rows_of(visit.home, _READING, result_id)
    report = shelf_of(visit).by_sha256.get(rows[0]["sha256"]) if rows else None
    if report:
        extraction = extraction_of(visit, report)
        for result in [*extraction.results(), *extraction.dropped]:
            if result.id == result_id:
                return rows[0], report, Item(extraction, result), result
    raise HTTPException(404, _MISSING)


def _corrections_of(visit: Visit, result: Result) -> list[Correction]:
    own = {result.id, *result.corrections}
    return in_force(visit, lambda e: e.id in own or (e.target is not None and e.target.id in own))


def _is_behind(row: dict[str, Any], result: Result, corrections: list[Correction]) -> bool:
    """Whether the page would show what a correction has just replaced."""
    printed = result.printed_value or f"{result.comparator or ''}{result.value}"
    is_read = {each.id for each in corrections} == set(result.corrections)
    return not is_read or (row["printed_text"], row["printed_unit"]) != (printed, result.unit)


def _conversion(home: Home, result: Result) -> str | None:
    """The arithmetic from the printed number to the trend's."""
    measurement = measure(result, home_catalogue(home))
    if measurement is None or isinstance(result.value, str) or measurement.value == result.value:
        return None
    offset = measurement.value - measurement.scale * result.value
    sum_ = f"{result.value} {result.unit or ''} × {measurement.scale:.5g}"
    if not math.isclose(offset, 0, abs_tol=1e-7 * abs(measurement.value)):
        sum_ += f" {'+' if offset > 0 else '−'} {abs(offset):.4g}"
    return f"{sum_} = {measurement.value:.5g} {measurement.marker.unit}"

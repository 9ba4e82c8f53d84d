"""One document: its pages, and what was read from it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form
from fastapi.responses import HTMLResponse, Response

from vita_pipeline.corrections.log import TYPED_IN, Correction
from vita_pipeline.home import VitaError
from vita_pipeline.review import actions
from vita_pipeline.review.items import Item
from vita_pipeline.review.originals import has_pictures, original_path
from vita_pipeline.review.typed import day_in
from vita_pipeline.web.pages.documents.desk import carry_out, desk_of
from vita_pipeline.web.pages.documents.forms import Sent, filled_in, marker_names, typed_over
from vita_pipeline.web.pages.documents.history import in_force
from vita_pipeline.web.pages.documents.pictures import page_count
from vita_pipeline.web.pages.documents.shelf import (
    extraction_of,
    rows_of,
    shelf_of,
    why_not_shown,
)
from vita_pipeline.web.pages.documents.wording import sentence
from vita_pipeline.web.pages.paging import paged
from vita_pipeline.web.site import Visit

router = APIRouter()

_RESULTS, _MOST_TEXT = 200, 30_000
_READINGS = """SELECT id, outcome, marker, printed_marker, printed_text, printed_unit, status, date
               FROM internal.readings WHERE source_file = ?
               ORDER BY outcome = 'repeat', position"""


@router.get("/documents/report/{report_id}")
def show(visit: Visit, report_id: str, sheet: int = 1) -> HTMLResponse:
    home, report = visit.home, shelf_of(visit).with_id(report_id)
    if report.state != "read":
        return visit.page("documents/unread.html", report=report)
    extraction, is_typed = extraction_of(visit, report), report.source == TYPED_IN
    why_not = None if is_typed else why_not_shown(home, report)
    is_shown = not is_typed and not why_not
    is_pictured = is_shown and has_pictures(original_path(home, report.source))
    text = extraction.raw_text if is_shown and not is_pictured else ""
    return visit.page(
        "documents/report.html",
        report=report,
        extraction=extraction,
        is_typed=is_typed,
        why_not=why_not,
        pages=page_count(extraction) if is_pictured else 0,
        sheet=min(max(sheet, 1), page_count(extraction)),
        text=text[:_MOST_TEXT],
        is_cut=len(text) > _MOST_TEXT,
        readings=paged(visit, rows_of(home, _READINGS, report.row["source_file"]), _RESULTS),
        waiting=sum(row["sha256"] == report.sha256 for row in desk_of(visit).waiting(visit)),
        corrections=in_force(visit, lambda each: each.sha256 == report.sha256),
        fields=filled_in(home, Item(extraction, None)),
        markers=marker_names(visit),
        sentence=sentence,
    )


@router.post("/documents/report/{report_id}")
def change(
    visit: Visit, report_id: str, sent: Sent, action: Annotated[Literal["add", "date"], Form()]
) -> Response:
    home, report = visit.home, shelf_of(visit).with_id(report_id)
    document = Item(extraction_of(visit, report), None)

    def act() -> list[Correction]:
        if report.source == TYPED_IN:
            raise VitaError("Typed-in values are changed one by one.")
        if action == "date":
            return [actions.set_date(home, document, day_in(home, sent.day or ""))]
        if not sent.value:
            raise VitaError("Give the result's value.")
        return [actions.fix(home, document, typed_over(home, document, sent))]

    return visit.go(report.address, sentence(carry_out(visit, act)[0].summary))

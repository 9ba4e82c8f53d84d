"""The review queue."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Form
from fastapi.responses import HTMLResponse, JSONResponse, Response

from vita_pipeline.corrections.log import Correction
from vita_pipeline.documents.extraction import Problem, Result
from vita_pipeline.home import Home, VitaError
from vita_pipeline.ingest.adding import date_order_answer
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.review import actions
from vita_pipeline.review.items import Item
from vita_pipeline.review.typed import day_in, values_for
from vita_pipeline.web.pages.documents.desk import Row, desk_of
from vita_pipeline.web.pages.documents.forms import (
    Fields,
    Sent,
    filled_in,
    marker_names,
    typed_over,
)
from vita_pipeline.web.pages.documents.history import in_force
from vita_pipeline.web.pages.documents.listing import frame
from vita_pipeline.web.pages.documents.shelf import Report, shelf_of
from vita_pipeline.web.pages.documents.spots import Spot, spot_of
from vita_pipeline.web.pages.documents.wording import sentence
from vita_pipeline.web.pages.paging import paged
from vita_pipeline.web.site import Visit

router = APIRouter()

Action = Literal["confirm", "fix", "drop", "date", "dmy", "mdy"]

_PAGE, _LATELY = 50, 8
_TITLES = {
    "unreadable_row": "Something was not read",
    "date": "Which day is this of?",
    "patient": "Is this yours?",
    "document_type": "No results were found",
    "no_text": "A page was not read",
    "model": "The second reading differs",
}


@dataclass(frozen=True, slots=True)
class Card:
    row: Row
    report: Report
    title: str
    spot: Spot
    fields: Fields
    labels: dict[Action, str]  # of what can be done with it
    held: int  # the results that wait with it


@router.get("/documents/review")
def queue(visit: Visit, document: str = "") -> HTMLResponse:
    desk, cards, faults = desk_of(visit), [], {}
    only = shelf_of(visit).with_id(document) if document else None
    rows = [row for row in desk.waiting(visit) if not only or row["sha256"] == only.sha256]
    page = paged(visit, rows, _PAGE)
    for row in page.items:
        try:
            if found := desk.item(visit, row):
                cards.append(_card(visit.home, row, *found))
        except VitaError as error:
            faults[str(error)] = True
    return visit.page(
        "documents/review.html",
        cards=cards,
        page=page,
        only=only,
        faults=faults,
        lately=in_force(visit, lambda each: not only or each.sha256 == only.sha256)[:_LATELY],
        markers=marker_names(visit) if cards else [],
        **frame(visit),
    )


@router.post("/documents/review/{item_id}")
def settle(
    visit: Visit,
    item_id: str,
    sent: Sent,
    action: Annotated[Action, Form()],
    back: Annotated[str, Form()] = "/documents/review",
) -> Response:
    made = desk_of(visit).decide(visit, item_id, lambda item: _act(visit.home, item, action, sent))
    if visit.is_scripted:
        is_all = made.kind == "drop" and made.target is None
        return JSONResponse({"correction": made.id, "said": sentence(made.summary), "all": is_all})
    return visit.go(back, sentence(made.summary))


@router.post("/documents/undo")
def undo(
    visit: Visit,
    correction: Annotated[str, Form()],
    back: Annotated[str, Form()] = "/documents/review",
) -> Response:
    return visit.go(back, sentence(desk_of(visit).undo(visit, correction).summary))


def _act(home: Home, item: Item, action: Action, sent: Fields) -> Correction:
    if action not in _labels(item):
        raise VitaError("That cannot be done with this item.")
    match action:
        case "drop":
            return actions.drop(item)
        case "date":
            return actions.set_date(home, item, day_in(home, sent.day or ""))
        case "dmy" | "mdy":
            extraction = item.extraction
            return date_order_answer(action, extraction.sha256 or "", extraction.source_file)
    if action == "fix":
        typed = typed_over(home, item, sent)
        if not typed.is_empty or not isinstance(item.subject, Result):
            return actions.fix(home, item, typed)
        # Saved unchanged, it is confirmed, unless it is implausible.
        values_for(item.subject, typed, home_catalogue(home))
    return actions.confirm(home, item)[0][0]


def _card(home: Home, row: Row, report: Report, item: Item) -> Card:
    subject, extraction = item.subject, item.extraction
    is_holding = extraction.is_held and row["kind"] in ("date", "patient")
    unread = isinstance(subject, Problem) and subject.kind == "unreadable_row" and subject.marker
    return Card(
        row,
        report,
        row["marker"] or unread or _TITLES.get(row["kind"], "Something needs a look"),
        spot_of(home, report, item),
        filled_in(home, item),
        _labels(item),
        sum(1 for _ in extraction.results()) if is_holding else 0,
    )


def _labels(item: Item) -> dict[Action, str]:
    subject = item.subject
    if not isinstance(subject, Problem):
        return {"confirm": "Confirm", "fix": "Fix", "drop": "Drop"}
    if subject.kind == "unreadable_row":
        return {"fix": "Type it in", "drop": "Leave it out"}
    if subject.kind == "patient":
        return {"confirm": "All of it is mine", "drop": "Drop the document"}
    if subject.kind != "date":
        return {"confirm": "Keep it as it is"}
    labels: dict[Action, str] = {}
    if "--date-order" in subject.message:
        labels |= {"dmy": "The day comes first", "mdy": "The month comes first"}
    if subject.left_out or not subject.line:
        labels["date"] = "Set the day"
    if item.extraction.document_date and not subject.left_out and not subject.line:
        return {"confirm": "Keep it as it is", **labels}
    is_whole = not subject.line and not item.extraction.document_date
    return {**labels, "drop": "Drop the document" if is_whole else "Leave it out"}

"""What a file needs before it can be read: a password, a weight unit, the order of its dates."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException
from fastapi.responses import Response

from vita_pipeline.home import VitaError
from vita_pipeline.home.files import named_lock
from vita_pipeline.imports.answers import Given, as_correction
from vita_pipeline.ingest.passwords import keep_password
from vita_pipeline.review import uploads
from vita_pipeline.review.deferred import record_soon
from vita_pipeline.review.originals import original_content
from vita_pipeline.review.pages.drawn import is_wrong_password
from vita_pipeline.web.pages.documents.exports import exports_of
from vita_pipeline.web.pages.documents.shelf import shelf_of
from vita_pipeline.web.site import Visit

router = APIRouter()

_GONE = "That file waits for nothing any more."


@router.post("/documents/password")
def password(
    visit: Visit, file: Annotated[str, Form()], password: Annotated[str, Form()] = ""
) -> Response:
    home, listed = visit.home, shelf_of(visit).by_sha256.get(file)
    if kept := uploads.locked_file(home, file):
        content = kept.read_bytes()
    elif listed and listed.state == "locked":
        content = original_content(home, listed.source, listed.sha256)
    else:
        raise HTTPException(404, _GONE)
    if is_wrong_password(content, password):
        raise VitaError("That password does not open it.")
    with named_lock(home, "passwords"):
        keep_password(home, file, password)
    if kept:
        uploads.offer_again(home, kept.name, content)
        uploads.forget_locked(home, file)
    visit.site.chores.start("update-trends")
    return visit.go("/documents", "That opens it. It is being read.")


@router.post("/documents/password/give-up")
def give_up(visit: Visit, file: Annotated[str, Form()]) -> Response:
    uploads.forget_locked(visit.home, file)
    return visit.go("/documents", "It was left out.")


@router.post("/documents/exports/answer")
def answer(
    visit: Visit,
    file: Annotated[str, Form()],
    weight_unit: Annotated[Literal["kg", "lb"] | None, Form()] = None,
    date_order: Annotated[Literal["dmy", "mdy"] | None, Form()] = None,
    back: Annotated[str, Form()] = "/documents",
) -> Response:
    listed = (each.listed for each in exports_of(visit).values())
    export = next((each for each in listed if each and each.sha256 == file), None)
    if export is None:
        raise HTTPException(404, _GONE)
    given = Given(weight_unit, date_order)
    if not any(given):
        raise VitaError("Choose an answer.")
    record_soon(visit.home, [as_correction(given, export.sha256, export.path)])
    visit.site.chores.start("update-trends")
    return visit.go(back, "Noted. The file is being read with your answer.")


@router.post("/documents/arrivals/clear")
def clear(visit: Visit) -> Response:
    uploads.clear_receipts(visit.home, only_old=False)
    return visit.go("/documents")

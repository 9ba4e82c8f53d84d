"""What an open page asks to learn that it is out of date, and the buttons that start slow work."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import FileResponse, Response

from vita_pipeline.web.chores import Chore
from vita_pipeline.web.rendering import STATIC
from vita_pipeline.web.site import Visit

router = APIRouter()


@router.get("/status")
def status(visit: Visit) -> dict[str, object]:
    return {"doing": visit.site.chores.doing, "stamp": visit.stamp}


@router.post("/start/{chore}")
def start(
    visit: Visit,
    chore: Chore,
    back: Annotated[str, Form()] = "/",
) -> Response:
    visit.site.chores.start(chore)
    return visit.go(back)


@router.post("/dismiss")
def dismiss(visit: Visit, back: Annotated[str, Form()] = "/") -> Response:
    visit.site.chores.failures.clear()
    return visit.go(back)


@router.get("/favicon.ico")
def icon() -> Response:
    return FileResponse(STATIC / "icon.svg")

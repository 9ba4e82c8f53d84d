"""A source's pages as pictures, and the source itself as a download."""

import math
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, HTTPException
from fastapi.responses import JSONResponse, Response

from vita_pipeline.documents.extraction import Box, Extraction
from vita_pipeline.review.originals import original_content
from vita_pipeline.review.pages.drawn import drawn_page
from vita_pipeline.review.pages.spots import Sheet, as_jpeg
from vita_pipeline.web.pages.documents.shelf import extraction_of, shelf_of
from vita_pipeline.web.site import Visit

router = APIRouter()

_LINES_WIDE = {"wide": 50, "narrow": 25}  # so that a line is about 13 pixels high on the screen


@router.get("/documents/report/{report_id}/pages/{number}")
def page(
    visit: Visit,
    report_id: str,
    number: int,
    view: Literal["page", "wide", "narrow", "place"] = "page",
    value: str = "",
    row: str = "",
) -> Response:
    """`place` says where the value lies on the picture, in shares of its width and height."""
    report, box = shelf_of(visit).with_id(report_id), _box(value)
    if not 1 <= number <= page_count(extraction_of(visit, report)):
        raise HTTPException(404, f"{report.name} has no such page.")
    sheet = Sheet(drawn_page(visit.home, report.source, report.sha256, number))
    if view == "page" or box is None:
        image = sheet.whole(box)
    elif view == "place":
        sides = 2 * sheet.image.size
        return JSONResponse([at / side for at, side in zip(sheet.place(box), sides, strict=True)])
    else:
        image = sheet.crop(box, _box(row), lines_wide=_LINES_WIDE[view])
    return Response(as_jpeg(image), media_type="image/jpeg")


@router.get("/documents/report/{report_id}/original")
def original(visit: Visit, report_id: str) -> Response:
    """Never with a type of its own, which a browser might run."""
    report = shelf_of(visit).with_id(report_id)
    name = quote(report.name, safe="", errors="replace")
    return Response(
        original_content(visit.home, report.source, report.sha256),
        media_type="application/octet-stream",
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{name}"},
    )


def page_count(extraction: Extraction) -> int:
    return extraction.raw_text.count("\f") + 1


def _box(text: str) -> Box | None:
    if not text:
        return None
    try:
        x0, y0, x1, y1 = map(float, text.split())
    except ValueError:
        x0 = y0 = x1 = y1 = math.nan
    if not all(abs(each) < 1e7 for each in (x0, y0, x1, y1)):
        raise HTTPException(404, "There is no such spot on the page.")
    return x0, y0, x1, y1

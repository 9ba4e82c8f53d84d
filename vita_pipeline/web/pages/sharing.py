"""Downloads for a doctor and for other programs, and copies without identifiers."""

from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, HTTPException
from fastapi.responses import RedirectResponse, Response

from vita_pipeline.charts.units import System
from vita_pipeline.home import Home
from vita_pipeline.sharing.copies.making import KINDS, REMOVED, NoCopyError, make_copy, offers
from vita_pipeline.sharing.exporting import FORMATS, export_files, zipped
from vita_pipeline.sharing.page import as_markdown
from vita_pipeline.sharing.summary.making import make_summary
from vita_pipeline.store.generations import current_generation
from vita_pipeline.web.site import Visit

router = APIRouter(prefix="/share")

_TYPES = {
    "pdf": "application/pdf",
    "zip": "application/zip",
    "json": "application/fhir+json",
    "md": "text/markdown; charset=utf-8",
}


@router.get("")
def share(visit: Visit) -> Response:
    has_record = current_generation(visit.home) is not None
    found = visit.kept("share", lambda: offers(visit.home)) if has_record else {}
    return visit.page("sharing/share.html", offers=found, units=visit.settings.person.lab_units)


@router.get("/summary.pdf")
def summary(visit: Visit, name: str = "", units: System | None = None) -> Response:
    made = make_summary(_recorded(visit.home), name=name, units=units)
    return _download(made.content, made.file_stem, "pdf")


@router.get("/export/{kind}")
def export(visit: Visit, kind: Literal["csv", "parquet", "fhir", "all"]) -> Response:
    files = export_files(_recorded(visit.home), FORMATS if kind == "all" else [kind])
    stem = f"vita-{kind}-{visit.today}"
    if kind == "fhir":
        return _download(files[0].content, stem, "json")
    return _download(zipped(files), stem, "zip")


@router.get("/copy")
def choose(what: str) -> Response:
    return RedirectResponse(f"/share/{quote(what)}", 303)


@router.get("/{kind}/{name:path}")
def copy(
    visit: Visit,
    kind: str,
    name: str,
    dates: Literal["calendar", "relative"] = "calendar",
    units: System | None = None,
    download: Literal["md", "pdf"] | None = None,
) -> Response:
    if kind not in KINDS:
        raise HTTPException(404)
    try:
        made = visit.kept(
            ("share", kind, name, dates, units),
            lambda: make_copy(
                _recorded(visit.home),
                KINDS[kind],
                name,
                has_relative_dates=dates == "relative",
                units=units,
            ),
        )
    except NoCopyError as error:
        if download:
            raise
        return visit.page("sharing/no_copy.html", why=str(error))
    if download == "md":
        return _download(as_markdown(made.page).encode(), made.file_stem, "md")
    if download == "pdf":
        from vita_pipeline.sharing.paper.setting import as_pdf

        return _download(as_pdf(made.page).content, made.file_stem, "pdf")
    blocks = [(type(each).__name__, each) for each in made.page.blocks]
    return visit.page(
        "sharing/copy.html",
        copy=made,
        blocks=blocks,
        removed=REMOVED,
        dates=dates,
        units=units or visit.settings.person.lab_units,
        address=f"/share/{kind}/{quote(name, safe='')}",
    )


def _recorded(home: Home) -> Home:
    if current_generation(home) is None:
        raise NoCopyError("There is nothing to share yet. Add a report under Documents.")
    return home


def _download(content: bytes, stem: str, suffix: str) -> Response:
    """`stem` is of VITA's own words. It is quoted all the same, so no text can end the header."""
    headers = {"Content-Disposition": f'attachment; filename="{quote(stem, safe="")}.{suffix}"'}
    return Response(content, media_type=_TYPES[suffix], headers=headers)

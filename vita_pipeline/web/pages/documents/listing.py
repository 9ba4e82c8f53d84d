"""The lists of reports and of exports, under the place to drop files."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from vita_pipeline.corrections.log import Corrections
from vita_pipeline.documents.language.vocabulary import fold
from vita_pipeline.home import VitaError
from vita_pipeline.imports.answers import Given, given_for
from vita_pipeline.review import uploads
from vita_pipeline.review.deferred import with_deferred
from vita_pipeline.web.pages.documents.desk import desk_of
from vita_pipeline.web.pages.documents.exports import Export, exports_of
from vita_pipeline.web.pages.documents.shelf import Report, Shelf, shelf_of, unlisted
from vita_pipeline.web.pages.documents.wording import sentence
from vita_pipeline.web.pages.paging import paged
from vita_pipeline.web.site import Visit

router = APIRouter()

_PAGE, _MOST_ARRIVALS = 40, 12
_STUCK = ("failed", "locked", "asks")


@dataclass(frozen=True, slots=True)
class Arrival:
    """A file of a recent upload, and what it is in the home."""

    taken: uploads.Taken
    report: Report | None
    export: Export | None

    @property
    def state(self) -> str:
        if self.taken.outcome != "copied":
            return self.taken.outcome
        own = self.report or self.export
        return own.state if own else "waiting"


@router.get("/documents")
def reports(visit: Visit, q: str = "") -> HTMLResponse:
    home, shelf, exports = visit.home, shelf_of(visit), exports_of(visit)
    new = unlisted(home, home.sources, {each.source for each in shelf.reports})
    every = [*(Report(source, "waiting", said="not read yet") for source in new), *shelf.reports]
    words = fold(q).split()
    found = [each for each in every if _fits(words, each)] if words else every
    arrivals = _arrivals(visit, shelf, exports, new)
    states = Counter(each.state for each in arrivals)
    coming = [each for each in arrivals if each.taken.outcome == "copied"]
    return visit.page(
        "documents/reports.html",
        q=q,
        reports=paged(visit, [each for each in found if words or each.state not in _STUCK], _PAGE),
        is_empty=not every,
        has_exports=bool(exports),
        stuck_reports=[each for each in every if each.state in _STUCK],
        stuck_exports=[each for each in exports.values() if each.state in _STUCK],
        locked=[each.taken for each in arrivals if each.state == "locked"],
        arrivals=[each for each in arrivals if each.state != "locked"],
        most=_MOST_ARRIVALS,
        states=states,
        unread=sum(not (each.report or each.export) for each in coming),
        coming=len(coming),
        unlisted=len(new),
        uploads=len(uploads.waiting_uploads(home)),
        **frame(visit),
    )


@router.get("/documents/exports")
def exports(visit: Visit, q: str = "") -> HTMLResponse:
    listed, words = exports_of(visit), fold(q).split()
    new = [Export(path) for path in unlisted(visit.home, visit.home.data, set(listed))]
    every = sorted([*new, *listed.values()], key=lambda each: each.state not in _STUCK)
    found = [each for each in every if not words or _fits_export(words, each)]
    try:
        log = with_deferred(visit.home)
    except VitaError:
        log = Corrections([])  # the update names the damaged line

    def answer(export: Export) -> Given:
        return given_for(log, export.listed.sha256) if export.listed else Given()

    return visit.page(
        "documents/exports.html",
        q=q,
        exports=paged(visit, found, _PAGE),
        is_empty=not every,
        unlisted=len(new),
        answer=answer,
        **frame(visit),
    )


def frame(visit: Visit) -> dict[str, Any]:
    """What each page of the area needs."""
    return {"to_review": len(desk_of(visit).waiting(visit)), "sentence": sentence}


def _arrivals(
    visit: Visit, shelf: Shelf, exports: dict[str, Export], new: list[str]
) -> list[Arrival]:
    """What was refused comes first. A file that has left the home since is left out."""
    arrivals, seen, unread = [], set(), set(new)
    for taken in uploads.recent_files(visit.home):
        report, export = shelf.by_sha256.get(taken.sha256), exports.get(taken.path)
        is_there = report or export or taken.path in unread
        is_gone = taken.path and not is_there and not (visit.home.root / taken.path).exists()
        key = taken.outcome, taken.name, taken.sha256 or taken.path
        if not is_gone and key not in seen:
            arrivals.append(Arrival(taken, report, export))
            seen.add(key)
    return sorted(arrivals, key=lambda each: each.state != "refused")


def _fits(words: list[str], report: Report) -> bool:
    day = f"{report.day} {report.day.day} {report.day:%B %Y}" if report.day else ""
    text = fold(f"{report.source.removeprefix('memory/sources/')} {report.about} {day}")
    return all(word in text for word in words)


def _fits_export(words: list[str], export: Export) -> bool:
    listed = export.listed
    about = filter(None, [listed.format, listed.first, listed.last] if listed else [])
    text = fold(" ".join([export.path, *about]))
    return all(word in text for word in words)

"""Search: a box, filters, and hits that lead to their pages."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import Response

from vita_pipeline.home import VitaError
from vita_pipeline.recall.search.finding import search
from vita_pipeline.recall.search.model import TYPES, Filters, Found, Hit
from vita_pipeline.web.site import Visit

router = APIRouter()

_FEW, _MANY = 15, 100
_ONE_OF = {
    "note": "Note",
    "document": "Document",
    "extraction": "Result",
    "trend": "Trend",
    "entity_file": "Memory",
    "episode": "Day",
    "brief": "Brief",
    "training_log": "Log",
}


@router.get("/search")
def page(
    visit: Visit,
    q: str = "",
    kind: Annotated[str, Query(alias="type")] = "",
    since: str = "",
    until: str = "",
    more: str = "",
) -> Response:
    found, problem, limit = Found([], []), "", _MANY if more else _FEW
    try:
        filters = Filters(_day(since), _day(until), (kind,) if kind else ())
        if q.strip():
            found = search(visit.home, q, filters, limit=limit + 1, settings=visit.settings)
    except VitaError as error:
        problem = str(error)
    return visit.page(
        "search/search.html",
        asked={"q": q, "type": kind, "since": since, "until": until},
        found=found,
        hits=[(each, _address(visit, each)) for each in found.hits[:limit]],
        has_more=len(found.hits) > limit and not more,
        problem=problem,
        types=TYPES,
        one_of=_ONE_OF,
    )


def _day(given: str) -> date | None:
    try:
        return date.fromisoformat(given) if given else None
    except ValueError:
        raise VitaError(f"{given[:40]!r} is no day. Write it like 2026-05-14.") from None


def _address(visit: Visit, hit: Hit) -> str:
    """A note's page is its day, which has none until the memory has been brought up to date."""
    is_of_a_day = hit.link.startswith("/memory/episodes/")
    if is_of_a_day and not (visit.home.root / f"{hit.link[1:]}.md").is_file():
        return "/" if hit.date == visit.today else ""
    return hit.link

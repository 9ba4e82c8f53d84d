"""The routes under `/api`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request

from vita_pipeline.home import Home, VitaError
from vita_pipeline.reads import freshness, serving
from vita_pipeline.reads.reader import Fault, Reader
from vita_pipeline.views.freshness import View, check_views
from vita_pipeline.web.api import shapes, standing
from vita_pipeline.web.api.failing import Route
from vita_pipeline.web.api.shapes import stamped
from vita_pipeline.web.pages.today.tending import tend
from vita_pipeline.web.site import Visit

_FAILED: dict[int | str, dict[str, Any]] = {
    status: {"model": shapes.Failure, "description": meaning}
    for status, meaning in {
        "422": "An argument is wrong",
        "4XX": "There is no such thing, or it is refused",
        "5XX": "The home has a mistake, a provider failed, or VITA did",
    }.items()
}
_STATUS: dict[Fault, int] = {
    "no-such-read": 404,
    "arguments": 422,
    "refused": 400,
    "provider": 502,
    "settings": 503,
    "own": 500,
}
_ANY_ARGUMENTS = {
    "name": "arguments",
    "in": "query",
    "description": "Each a parameter of its own, as `/api/reads` lists them for this read",
    "schema": {"type": "object", "additionalProperties": {"type": "string"}},
    "style": "form",
    "explode": True,
}
_PROVIDER_CALLS = serving.ProviderCalls()

router = APIRouter(
    route_class=Route, responses=_FAILED, generate_unique_id_function=lambda route: route.name
)


def _reader(visit: Visit) -> Iterator[Reader]:
    with serving.open_reader(visit.home, _PROVIDER_CALLS) as reader:
        yield reader


def _may_ask_providers(visit: Visit) -> bool:
    """Not a guest, a link on another site or the API's token, which is given out to read with."""
    scheme = visit.request.headers.get("authorization", "").partition(" ")[0]
    return _is_own(visit) and not visit.is_guest and scheme.lower() != "bearer"


def _is_own(visit: Visit) -> bool:
    return visit.request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")


def _views_on_demand(home: Home) -> Iterator[View]:
    yield from check_views(home).values()


Opened = Annotated[Reader, Depends(_reader, scope="function")]


@router.get("/views")
def list_views(reader: Opened) -> shapes.Views:
    """Every view, with its state."""
    return standing.views(reader.context.home)


@router.get("/freshness")
def get_freshness(reader: Opened) -> shapes.Views:
    """The same as `/api/views`: one state to watch, and each view's own."""
    return standing.views(reader.context.home)


@router.get("/views/{name}")
def get_view(name: str, reader: Opened) -> shapes.View:
    """One view as it stands. It is not rebuilt."""
    return standing.view(reader.context.home, name)


@router.get("/brief")
def get_brief(visit: Visit, reader: Opened) -> shapes.Brief:
    """Today's brief with its updates, or else the last one, as STALE.

    Under `vita serve` alone this starts a brief or an update that is due, and does not wait for it.
    """
    answer = standing.brief(reader.context)
    if _is_own(visit):
        with suppress(VitaError):  # a mistake in the registry need not hide the brief
            tend(visit, _views_on_demand(visit.home))
    return answer


@router.get("/board")
def get_board(reader: Opened) -> shapes.Board:
    """What is open or unproven, and the other decisions from a week ago on."""
    return standing.board(reader.context)


@router.get("/reads")
def list_reads(visit: Visit, reader: Opened, search: str = "") -> shapes.Reads:
    """All the reads with their arguments, or the best for the words of `search`."""
    with_providers = _may_ask_providers(visit)
    found = (
        reader.search(search, with_providers=with_providers)
        if search.strip()
        else reader.catalogue(with_providers=with_providers)
    )
    listed = [shapes.Offered(**each._asdict()) for each in found]
    return shapes.Reads(**stamped(freshness.of_files(reader.context)), reads=listed)


@router.get("/reads/{read}", openapi_extra={"parameters": [_ANY_ARGUMENTS]})
def get_read(read: str, visit: Visit, reader: Opened) -> shapes.Read:
    """One read. Its freshness is that of its own data."""
    if reader.is_of_a_provider(read) and not _may_ask_providers(visit):
        raise HTTPException(403, "No guest, API token or other site's link can ask a provider.")
    given = visit.request.query_params
    if twice := [key for key in given if len(given.getlist(key)) > 1]:
        raise HTTPException(422, f"`{twice[0][:40]}` is given more than once.")
    served = serving.serve(reader, read, dict(given))
    if served.fault:
        raise HTTPException(_STATUS[served.fault], served.read.error)
    parts = served.read.model_dump(include={*shapes.Read.model_fields})
    return shapes.Read(**stamped(served.freshness), **parts)


@router.post("/verify")
def verify(given: shapes.Text, reader: Opened) -> shapes.Verdicts:
    """Check each sentence of a text against the record. Nothing is stored."""
    checked = serving.verify(reader, given.text.encode("utf-8", "replace").decode())
    sentences = [shapes.Sentence(**each.model_dump(exclude={"reads"})) for each in checked]
    return shapes.Verdicts(**stamped(freshness.of_record(reader.context)), sentences=sentences)


@router.api_route(
    "/{rest:path}", methods=["GET", "POST", "PUT", "PATCH", "DELETE"], include_in_schema=False
)
def anything_else(rest: str, request: Request) -> None:
    if rest == "verify":
        raise HTTPException(405, 'POST the JSON {"text": "…"} here.', {"Allow": "POST"})
    if request.method != "GET":
        raise HTTPException(405, "The API only reads.", {"Allow": "GET"})
    raise HTTPException(404, "There is no such route. /api/openapi.json lists them.")

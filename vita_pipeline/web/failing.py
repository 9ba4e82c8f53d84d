"""How a request ends that cannot be answered: a page, or JSON for a script and the API."""

import logging
import os
from collections.abc import Mapping

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vita_pipeline.home import VitaError
from vita_pipeline.home.errors import explain
from vita_pipeline.home.files import printable
from vita_pipeline.web.site import visit_of

_PLAIN = {404: "There is no such page.", 405: "That cannot be done here."}


def answer_failure(request: Request, error: Exception) -> Response:
    status, said, headers = _describe(error)
    visit, said = visit_of(request), printable(said)
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"error": said}, status, headers)
    if visit.is_scripted:  # a refusal is an answer to it, and no fault for the browser to log
        return JSONResponse({"error": said})
    return visit.page("failure.html", status=status, said=said, is_missing=status == 404)


def _describe(error: Exception) -> tuple[int, str, Mapping[str, str] | None]:
    if isinstance(error, HTTPException):
        is_bare = error.detail in ("Not Found", "Method Not Allowed")
        return (
            error.status_code,
            _PLAIN[error.status_code] if is_bare else error.detail,
            error.headers,
        )
    if isinstance(error, RequestValidationError):
        faults = (f"{each['loc'][:2][-1]}: {each['msg']}." for each in error.errors())
        return 422, " ".join(faults), None
    return 409 if isinstance(error, VitaError) else 500, explain(error), None


class Catcher:
    """Inside the guard, so that a fault of VITA's own gets a page and the same headers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = False

        async def noted(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            await self._app(scope, receive, noted)
        except Exception as error:
            if scope["type"] != "http" or has_begun:
                raise
            # Its message and the address may hold a health value, and this is a log.
            trace = error if os.environ.get("VITA_DEBUG") else None
            logging.getLogger("vita").error(
                "A page failed: %s.", type(error).__name__, exc_info=trace
            )
            await answer_failure(Request(scope), error)(scope, receive, send)

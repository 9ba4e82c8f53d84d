"""An error is an answer too, and its state is UNKNOWN."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from vita_pipeline.home import VitaError
from vita_pipeline.reads.bounds import without_paths
from vita_pipeline.reads.freshness import Freshness
from vita_pipeline.reads.reader import explain
from vita_pipeline.web.api.shapes import Failure, stamped


class Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                return await handle(request)
            except Exception as error:
                status, said = _describe(error)
                said = without_paths(request.app.state.site.home, said)
                failure = Failure(**stamped(Freshness(reasons=["the request failed"])), error=said)
                headers = error.headers if isinstance(error, HTTPException) else None
                return JSONResponse(failure.model_dump(mode="json"), status, headers)

        return answer


def _describe(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, e['loc']))[:60]}: {e['msg']}." for e in error.errors()[:5])
        return 422, " ".join(faults)
    # The request was sound, and something in the home has to be mended.
    return 503 if isinstance(error, VitaError) else 500, explain(error)

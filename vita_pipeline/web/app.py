"""The app: its routes, behind the guard."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from vita_pipeline.home import VitaError
from vita_pipeline.web import api
from vita_pipeline.web.failing import Catcher, answer_failure
from vita_pipeline.web.pages import (
    board,
    documents,
    insights,
    memory,
    nights,
    safekeeping,
    search,
    settings,
    sharing,
    status,
    today,
    training,
    trends,
    views,
)
from vita_pipeline.web.rendering import STATIC
from vita_pipeline.web.safety import signing_in
from vita_pipeline.web.safety.guard import Guard, check_press
from vita_pipeline.web.site import Site
from vita_pipeline.web.warming import keep_warm

_PAGES = (
    today, trends, training, board, documents, search, memory, insights, views, sharing, nights,
    safekeeping, settings, status, signing_in,
)  # fmt: skip


def create_app(site: Site) -> FastAPI:
    @asynccontextmanager
    async def serving(app: FastAPI) -> AsyncIterator[None]:
        warming = asyncio.create_task(keep_warm(app, site)) if site.is_warmed else None
        yield
        if warming:
            warming.cancel()
        site.chores.close()
        site.keeper.close()

    app = FastAPI(
        title="VITA",
        version=version("vita"),
        summary="One person's health record, to read. Every answer says how fresh it is.",
        openapi_url="/api/openapi.json",
        docs_url=None,  # which would load scripts from elsewhere
        redoc_url=None,
        lifespan=serving,
        dependencies=[Depends(check_press)],
    )
    app.state.site, app.state.tries = site, signing_in.Tries()
    for page in _PAGES:
        app.include_router(page.router, include_in_schema=False)
    app.include_router(api.router, prefix="/api")
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (VitaError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, answer_failure)
    app.add_middleware(Catcher)
    app.add_middleware(Guard, site=site)
    return app

"""Work the main pages out before anyone opens them, at the start and after each change."""

import asyncio
from contextlib import suppress

from fastapi import FastAPI
from starlette.types import Message

from vita_pipeline.home.settings import load_settings
from vita_pipeline.web.keeping import version_of
from vita_pipeline.web.site import OWN_REQUEST, Site

_PAGES = (
    *("/", "/trends", "/training", "/board", "/documents", "/training/log"),
    *("/trends/sleep", "/trends/body", "/trends/fitness", "/trends/cgm", "/trends/lifts"),
)
_QUIET_SECONDS = 10  # so that a rebuild does not have to share the machine with this


async def keep_warm(app: FastAPI, site: Site) -> None:
    warmed = seen = None
    while True:
        with suppress(Exception):  # whoever opens the page is told what is wrong
            version = await asyncio.to_thread(_state, site)
            if version != warmed and seen in (None, version) and not site.chores.doing:
                warmed = version
                for path in _PAGES:
                    await _ask(app, path)
            seen = version
            await asyncio.to_thread(site.keeper.rest)
        await asyncio.sleep(_QUIET_SECONDS)


def _state(site: Site) -> tuple[str, object]:
    return version_of(site.home), load_settings(site.home).today()


async def _ask(app: FastAPI, path: str) -> None:
    async def receive() -> Message:
        return {"type": "http.request"}

    async def send(message: Message) -> None:
        """No one reads it."""

    scope = {"type": "http", "method": "GET", "scheme": "http", "path": path, "query_string": b""}
    await app({**scope, "headers": [(b"host", b"localhost")], OWN_REQUEST: True}, receive, send)

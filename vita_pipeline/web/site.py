"""The served home, and what each request gets of it."""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit, urlunsplit

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.settings import Settings, load_settings
from vita_pipeline.lineage.morning import has_anything
from vita_pipeline.web.chores import Chores
from vita_pipeline.web.keeping import Keeper, version_of
from vita_pipeline.web.notices import Exchange, Kind, Notice, Notices
from vita_pipeline.web.rendering import render

T = TypeVar("T")

OWN_REQUEST = "vita.own"  # a key of the ASGI scope, which no client can set


@dataclass
class Site:
    home: Home
    is_guest: bool = False  # anyone may look, and no one may press
    is_open: bool = False  # it is served beyond this machine
    names: tuple[str, ...] = ()  # further host names that it answers to
    is_tended: bool = False  # `vita up` writes the briefs
    is_warmed: bool = False  # its main pages are worked out ahead
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32))  # against CSRF

    def __post_init__(self) -> None:
        self.chores = Chores(self.home)
        self.keeper = Keeper(self.home)
        self.notices = Notices()
        self.exchange: Exchange | None = None
        self.tends_at = 0.0  # on the monotonic clock

    @property
    def needs_sign_in(self) -> bool:
        return self.is_open and not self.is_guest


class _Visit:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.site: Site = request.app.state.site
        self.home, self.is_guest = self.site.home, self.site.is_guest

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.home)

    @cached_property
    def today(self) -> date:
        return self.settings.today()

    @cached_property
    def version(self) -> str:
        return version_of(self.home)

    @cached_property
    def stamp(self) -> str:
        """An open page shows itself afresh when this changes."""
        try:
            today: object = self.today
        except VitaError:
            today = None
        return fingerprint(self.version, today, self.site.chores.doing)

    @property
    def is_scripted(self) -> bool:
        """The page's script sent the form, and shows a refusal beside what was typed."""
        return self.request.headers.get("x-requested-with") == "vita"

    def kept(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """Worked out again when the record, the day or a file of the person's has changed."""
        return self.site.keeper.kept((self.version, self.today), key, work_out)

    def refresh(self) -> None:
        """Bring the record and the views up to date with a change, unless the home has no data."""
        if has_anything(self.home):
            self.site.chores.start("update-trends")

    def page(self, template: str, *, status: int = 200, **values: Any) -> HTMLResponse:
        notice = self.site.notices.take(self.request.query_params.get("said"))
        return HTMLResponse(render(template, visit=self, notice=notice, **values), status)

    def go(self, to: str, said: str = "", kind: Kind = "done") -> Response:
        """After a press: on to a page of this site, which shows `said` once."""
        parts = urlsplit(own_address(to))
        if said:
            name = self.site.notices.put(Notice(said, kind))
            parts = parts._replace(query="&".join(filter(None, [parts.query, f"said={name}"])))
        address = urlunsplit(parts)
        return JSONResponse({"go": address}) if self.is_scripted else RedirectResponse(address, 303)


def own_address(given: str) -> str:
    """A form names where to go back to, which must not be another site."""
    is_plain = given.isprintable() and "\\" not in given
    return given if is_plain and given.startswith("/") and not given.startswith("//") else "/"


def visit_of(request: Request) -> _Visit:
    return _Visit(request)


def _visiting(request: Request) -> _Visit:
    visit = _Visit(request)
    _ = visit.stamp  # before anything is read, so that a change meanwhile is not missed
    visit.site.keeper.hold_the_record()
    return visit


Visit = Annotated[_Visit, Depends(_visiting)]

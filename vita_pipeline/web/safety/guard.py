"""What every request passes before a route sees it, and the headers of every answer."""

import hmac
import ipaddress
import socket
from urllib.parse import quote, urlsplit

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vita_pipeline.home.errors import VitaError, explain
from vita_pipeline.home.files import printable
from vita_pipeline.home.stamp import load_stamp
from vita_pipeline.web.address import is_loopback
from vita_pipeline.web.safety.access import is_signed_in
from vita_pipeline.web.site import OWN_REQUEST, Site

SIGN_IN, UPLOAD = "/sign-in", "/documents/upload"
_READS = ("GET", "HEAD")
_MOST_BYTES = 16 * 2**20  # of a form; an upload has the limits of the folder
_OTHER_FORMAT = "This VITA cannot open its home any more. Start it again, and it says why."
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        own = socket.gethostname().lower()
        self._names = {"localhost", *(name.lower() for name in site.names)}
        self._names |= {own, f"{own.partition('.')[0]}.local"} if site.is_open else set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        is_static = scope["path"].startswith("/static/")

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if not _is_trusted_by_browsers(request):  # which would log that it is ignored
                    del headers["Cross-Origin-Opener-Policy"]
                headers["Cache-Control"] = "max-age=31536000" if is_static else "no-store"
            await send(message)

        refusal = self._refuse(request, is_static=is_static)
        bounded = receive if scope["path"] == UPLOAD else _bounded(receive)
        await (refusal or self._app)(scope, bounded, with_headers)

    def _refuse(self, request: Request, *, is_static: bool) -> Response | None:
        host, path = request.headers.get("host", ""), request.scope["path"]
        if not self._answers_to(_name_in(host)):
            return PlainTextResponse(
                "VITA does not answer to this name. `vita serve --name` adds one.", 400
            )
        if _is_foreign(request, host):
            return PlainTextResponse("Another site cannot read or press anything here.", 403)
        is_public = is_static or path == SIGN_IN or OWN_REQUEST in request.scope
        if refusal := self._refuse_the_home():
            return refusal
        if not self._site.needs_sign_in or is_public or is_signed_in(self._site.home, request):
            return None
        if request.method in _READS and not path.startswith(("/api/", "/status")):
            return RedirectResponse(f"{SIGN_IN}?back={quote(path)}", 303)
        return JSONResponse({"error": "Sign in first."}, 401, {"WWW-Authenticate": "Bearer"})

    def _refuse_the_home(self) -> Response | None:
        """A newer VITA may have upgraded it since this one started. No page of it is built."""
        try:
            load_stamp(self._site.home.root)
        except (VitaError, OSError) as error:
            said = _OTHER_FORMAT if self._site.needs_sign_in else printable(explain(error))
            return PlainTextResponse(said, 409)
        return None

    def _answers_to(self, name: str) -> bool:
        """A stranger's name can be made to point here. An address cannot."""
        try:
            return ipaddress.ip_address(name).is_loopback or self._site.is_open
        except ValueError:
            return name in self._names


async def check_press(request: Request) -> None:
    """Every route depends on this. The API changes nothing, and takes no token."""
    site: Site = request.app.state.site
    if request.method in _READS or request.scope["path"].startswith("/api/"):
        return
    if site.is_guest:
        raise HTTPException(403, "You are a guest of an invented person, and can change nothing.")
    given = request.headers.get("x-csrf-token") or (await request.form()).get("csrf")
    if not isinstance(given, str) or not hmac.compare_digest(given.encode(), site.token.encode()):
        raise HTTPException(403, "This page is out of date, so nothing was done. Reload it.")


def _is_trusted_by_browsers(request: Request) -> bool:
    host = _name_in(request.headers.get("host", ""))
    return request.scope["scheme"] == "https" or is_loopback(host)


def _name_in(host: str) -> str:
    try:
        return "" if set(host) & set("@/\\?#") else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_foreign(request: Request, host: str) -> bool:
    """Another site may link to a page, and no more. Another port is another site."""
    origin = request.headers.get("origin")
    if origin is not None and origin.lower().partition("://")[2] != host.lower():
        return True
    if request.headers.get("sec-fetch-site", "none") in ("none", "same-origin"):
        return False
    return request.method not in _READS or request.headers.get("sec-fetch-dest") != "document"


def _bounded(receive: Receive) -> Receive:
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > _MOST_BYTES:
            raise HTTPException(413, "That is too long, so nothing was done.")
        return message

    return counted

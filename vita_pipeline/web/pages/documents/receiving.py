"""Write an upload to the home's `inbox/` as it arrives, and start the update that takes it in."""

import hmac
import shutil
from typing import BinaryIO

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.requests import ClientDisconnect

from vita_pipeline.home import VitaError
from vita_pipeline.review.uploads import Upload
from vita_pipeline.web.site import Site, visit_of

MOST_FILES = 100_000  # an account's whole export has tens of thousands

_MOST_BEFORE_TOKEN = 4096  # bytes
_OUT_OF_DATE = "This page is out of date, so nothing was done. Reload it."
_CUT_SHORT = "The upload was cut short, so nothing was added. Try again."


async def upload(request: Request) -> Response:
    visit = visit_of(request)
    if visit.is_guest:
        raise HTTPException(403, "You are a guest of an invented person, and can change nothing.")
    receiver = _Receiver(visit.site, request.headers.get("x-csrf-token"))
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind != b"multipart/form-data" or not options.get(b"boundary"):
        receiver.require_token()
        raise VitaError("Choose at least one file.")
    _check_room(visit.site, request.headers.get("content-length", ""))
    try:
        parser = receiver.parser(options[b"boundary"])
        async for chunk in request.stream():
            await run_in_threadpool(parser.write, chunk)
        receiver.finish()
    except (ClientDisconnect, FormParserError):
        raise VitaError(_CUT_SHORT) from None
    except OSError as error:
        raise VitaError(f"The upload could not be kept: {error.strerror}.") from None
    finally:
        await run_in_threadpool(receiver.close)
    visit.site.chores.start("update-trends")
    return visit.go("/documents")


# A plain route, outside the app's check of the token: that would spool the whole form first.
router = APIRouter()
router.add_route("/documents/upload", upload, methods=["POST"], include_in_schema=False)


def _check_room(site: Site, length: str) -> None:
    """For the upload, and for its copy in the home."""
    free = shutil.disk_usage(site.home.root).free
    if length.isdecimal() and 2 * int(length[:20]) > free:
        raise VitaError(f"The disk has {free / 2**20:,.0f} MB free, which is too little for that.")


class _Receiver:
    """The token is a header or the form's first field, so no byte is kept before it is checked."""

    def __init__(self, site: Site, token: str | None) -> None:
        self._expected, self._given = site.token.encode(), (token or "").encode()
        self._upload = Upload(site.home)
        self._file: BinaryIO | None = None
        self._header, self._disposition = [b"", b""], b""
        self._is_token = self._is_whole = False

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, start, end: self._on_header(0, data[start:end]),
                "on_header_value": lambda data, start, end: self._on_header(1, data[start:end]),
                "on_header_end": self._on_header_end,
                "on_headers_finished": self._on_part,
                "on_part_data": lambda data, start, end: self._on_data(data[start:end]),
                "on_part_end": self._close_file,
                "on_end": lambda: setattr(self, "_is_whole", True),
            },
        )

    def require_token(self) -> None:
        if not hmac.compare_digest(self._given, self._expected):
            raise HTTPException(403, _OUT_OF_DATE)

    def finish(self) -> None:
        self.require_token()
        if not self._is_whole:
            raise VitaError(_CUT_SHORT)
        if not self._upload.count:
            raise VitaError("Choose at least one file.")
        self._upload.finish()

    def close(self) -> None:
        try:
            self._close_file()
        finally:
            self._upload.discard()

    def _on_header(self, which: int, data: bytes) -> None:
        self._header[which] += data
        if len(self._header[which]) > _MOST_BEFORE_TOKEN:
            raise VitaError("A file's name is too long, so nothing was added.")

    def _on_header_end(self) -> None:
        if self._header[0].lower() == b"content-disposition":
            self._disposition = self._header[1]
        self._header = [b"", b""]

    def _on_part(self) -> None:
        options, self._disposition = parse_options_header(self._disposition)[1], b""
        name = options.get(b"filename")
        self._is_token = name is None and options.get(b"name") == b"csrf" and not self._given
        if not self._is_token:
            self.require_token()
        if name:
            if self._upload.count >= MOST_FILES:
                raise VitaError(f"That is more than {MOST_FILES:,} files. Add them in parts.")
            # A browser writes a quotation mark so.
            self._file = self._upload.create(name.decode(errors="replace").replace("%22", '"'))

    def _on_data(self, data: bytes) -> None:
        if self._file:
            self._file.write(data)
        elif self._is_token:
            self._given += data
            if len(self._given) > _MOST_BEFORE_TOKEN:
                raise HTTPException(403, _OUT_OF_DATE)

    def _close_file(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

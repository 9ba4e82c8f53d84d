"""The page at which a phone signs in."""

import threading
import time
from collections import defaultdict
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException
from fastapi.responses import Response

from vita_pipeline.web.safety import access
from vita_pipeline.web.safety.guard import SIGN_IN
from vita_pipeline.web.site import Visit

router = APIRouter()

_MOST_WRONG, _WINDOW_SECONDS = 5, 60


class Tries:
    """Wrong passwords by address, so that a guesser does not shut the owner out."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._wrong: dict[str, list[float]] = defaultdict(list)

    def recent(self, address: str) -> list[float]:
        since = time.monotonic() - _WINDOW_SECONDS
        self._wrong[address] = [at for at in self._wrong[address] if at > since]
        return self._wrong[address]


@router.get(SIGN_IN)
def show(visit: Visit, back: str = "/") -> Response:
    return visit.page("sign_in.html", back=back) if visit.site.needs_sign_in else visit.go(back)


@router.post(SIGN_IN)
def sign_in(
    visit: Visit, password: Annotated[str, Form()] = "", back: Annotated[str, Form()] = "/"
) -> Response:
    request = visit.request
    tries: Tries = request.app.state.tries
    with tries.lock:
        wrong = tries.recent(request.client.host if request.client else "")
        if len(wrong) >= _MOST_WRONG:
            raise HTTPException(429, "Too many wrong passwords. Wait a minute.")
        if (cookie := access.sign_in(visit.home, password)) is None:
            wrong.append(time.monotonic())
            raise HTTPException(403, "That is not the password. `vita password` sets a new one.")
    response = visit.go(back)
    response.set_cookie(
        access.cookie_name(visit.home),
        cookie,
        max_age=access.SIGNED_IN_SECONDS,
        httponly=True,
        samesite="lax",
        secure=request.headers.get("origin", str(request.url)).startswith("https:"),
    )
    return response


@router.post("/sign-out")
def sign_out(visit: Visit) -> Response:
    response = visit.go(SIGN_IN)
    response.delete_cookie(access.cookie_name(visit.home))
    return response

"""Why a text did not go, in VITA's own words: a library's may hold the address and its secret."""

from collections.abc import Callable
from typing import TypeVar

from vita_pipeline.home import VitaError
from vita_pipeline.home.waiting import run_for

_T = TypeVar("_T")
_GATEWAY_TIMEOUTS = (504, 524)  # the service behind may have taken it all the same
UNREACHABLE = "the service could not be reached"
NO_ANSWER = "the service did not answer"


class NotSent(Exception):
    """The message is a clause, to follow a colon."""

    def __init__(
        self,
        cause: str,
        *,
        is_unknown: bool = False,
        is_lasting: bool = False,
        status: int = 0,
        retry_after: float = 0,
    ) -> None:
        super().__init__(cause)
        self.is_unknown = is_unknown  # it may have arrived, so it must not go again
        self.is_lasting = is_lasting  # another try within seconds would meet the same
        self.status = status
        self.retry_after = retry_after


def refusal(status: int, retry_after: float = 0) -> NotSent:
    if status in (401, 403):
        cause = "the service refused the token or password"
    elif status == 429:
        cause = "the service asks for a pause"
    elif status in _GATEWAY_TIMEOUTS:
        cause = NO_ANSWER
    else:
        cause = "the service has a fault" if status >= 500 else "the service refused the message"
    return NotSent(
        f"{cause} (HTTP {status})",
        is_unknown=status in _GATEWAY_TIMEOUTS,
        is_lasting=status < 500 and status not in (408, 429),
        status=status,
        retry_after=retry_after,
    )


def explain(error: Exception) -> str:
    """As a clause. A library's own words may hold the address or the text."""
    if isinstance(error, VitaError):
        return str(error).removesuffix(".")
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"VITA failed on an error of its own ({type(error).__name__})"


def within(seconds: float, call: Callable[[], _T], cause: str = NO_ANSWER) -> _T:
    """A socket's timeout bounds neither a trickle of bytes, nor a name's look-up, nor a disk."""
    try:
        return run_for(seconds, call)
    except TimeoutError:
        raise NotSent(cause, is_unknown=True) from None

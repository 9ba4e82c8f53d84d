"""The one way to a vendor. It keeps to a pause, and tries again only a few times."""

import time
from collections.abc import Callable
from datetime import timedelta

from adapter.protocol import Answer, ProviderError
from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.provider import standing
from vita_pipeline.provider.client import Adapter, Arguments
from vita_pipeline.provider.status import TITLES

# Our choices. These hold for a whole sync, not for each request.
RETRY_SECONDS = (1.0, 2.0, 4.0)
_SHORT_WAITS, _SHORT_WAIT_SECONDS = 3, 10
_GOOD_RUN = 25  # requests, after which a pause has plainly ended and the next does not double
_ABOUT_THE_CONNECTION = ("expired", "signed_out", "rate_limited")


class PausedError(ProviderError):
    """Nothing was sent, because the vendor asked for a pause earlier."""


def refuse_during_pause(home: Home, provider: str) -> None:
    if standing.is_paused(standing.status_of(home, provider)):
        raise PausedError("rate_limited", f"{TITLES[provider]} asked for a pause.")


def explain(home: Home, provider: str, error: ProviderError) -> str:
    """The cause, and the next step."""
    retry_at = standing.status_of(home, provider).retry_at
    match error.kind:
        case "rate_limited" if retry_at:
            until = load_settings(home).local(retry_at + timedelta(seconds=59))
            return f"{error} Nothing is sent to it before {until:%Y-%m-%d %H:%M}. Try again then."
        case "expired":
            return f"{error} Make a new one, and run `vita connect {provider}`."
        case "signed_out":
            return f"{error} Run `vita connect {provider}`."
        case "unreachable" | "vendor_error":
            return f"{error} Try again later."
    return error.message


class Line:
    def __init__(
        self,
        home: Home,
        adapter: Adapter,
        provider: str,
        progress: Callable[[str], None] = lambda text: None,
    ) -> None:
        self._home, self._adapter, self._provider = home, adapter, provider
        self._progress = progress
        self._timezone = load_settings(home).zone().key
        self._retries = list(RETRY_SECONDS)
        self._short_waits = _SHORT_WAITS
        self.requests = 0

    def read(self, call: str, arguments: Arguments) -> Answer:
        """A failure that concerns the whole connection is in the status file when it is raised."""
        refuse_during_pause(self._home, self._provider)
        has_waited = False
        while True:
            self.requests += 1
            try:
                return self._adapter.read(self._provider, call, arguments, timezone=self._timezone)
            except ProviderError as error:
                seconds = self._delay(error, has_waited)
                if seconds is None:
                    if error.kind == "rate_limited" and self.requests > _GOOD_RUN:
                        standing.change(self._home, self._provider, pauses=0)
                    if error.kind in _ABOUT_THE_CONNECTION:
                        standing.record_failure(self._home, self._provider, error)
                    raise
                self._progress(f"{error} Trying again in {seconds:.0f} s.")
            time.sleep(seconds)
            has_waited = True

    def _delay(self, error: ProviderError, has_waited: bool) -> float | None:
        if error.kind in ("vendor_error", "unreachable") and self._retries and not has_waited:
            return self._retries.pop(0)
        is_short = error.retry_after_s is not None and error.retry_after_s <= _SHORT_WAIT_SECONDS
        if error.kind == "rate_limited" and is_short and self._short_waits and not has_waited:
            self._short_waits -= 1
            return error.retry_after_s
        return None

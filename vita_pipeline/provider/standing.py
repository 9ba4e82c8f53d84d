"""Keep the status file: what a failure makes of a connection, and how long a pause lasts."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from typing import Any

from filelock import FileLock

from adapter.protocol import ProviderError
from vita_pipeline.home import Home, clock
from vita_pipeline.home.files import write_atomically
from vita_pipeline.provider.status import (
    VERSION,
    ProviderStatus,
    State,
    read_status_file,
    status_file,
)

# Our choices. Garmin's blocks last hours, and grow with each request that meets one.
_FIRST_PAUSE_S, _LONGEST_PAUSE_S, _LONGEST_ASKED_S = 15 * 60, 8 * 3600, 7 * 86400
_STATES: dict[str, State] = {
    "expired": "expired",
    "signed_out": "signed_out",
    "rate_limited": "rate_limited",
}


def status_of(home: Home, provider: str) -> ProviderStatus:
    return _read(home).get(provider) or ProviderStatus(provider, is_set_up=False)


def change(home: Home, provider: str, **fields: Any) -> ProviderStatus:
    with _editing(home) as statuses:
        statuses[provider] = replace(statuses.get(provider) or ProviderStatus(provider), **fields)
        return statuses[provider]


def forget(home: Home, provider: str) -> None:
    """All but a pause, which holds for the next sign-in too."""
    with _editing(home) as statuses:
        old = statuses.pop(provider, None)
        if old and is_paused(old):
            statuses[provider] = ProviderStatus(provider, retry_at=old.retry_at, is_set_up=False)


def record_success(home: Home, provider: str, **fields: Any) -> None:
    clear = {"problem": None, "tried_at": None, "retry_at": None, "pauses": 0}
    change(home, provider, state="connected", is_set_up=True, **clear, **fields)


def record_failure(home: Home, provider: str, error: ProviderError) -> None:
    if error.kind == "rate_limited":
        record_pause(home, provider, error)
    state = _STATES.get(error.kind, "failing")
    # An outage says nothing about a key that was refused before it.
    if state in ("expired", "signed_out") or not is_refused(status_of(home, provider)):
        change(home, provider, state=state, problem=error.message, tried_at=clock.now())


def record_pause(home: Home, provider: str, error: ProviderError) -> None:
    """What the vendor asks for; if it names no time or asks again, a pause that doubles."""
    old = status_of(home, provider)
    own = min(_FIRST_PAUSE_S * 2 ** min(old.pauses, 10), _LONGEST_PAUSE_S)
    asked = min(error.retry_after_s or 0, _LONGEST_ASKED_S)
    seconds = asked if asked and not old.pauses else max(asked, own)
    retry_at = clock.now() + timedelta(seconds=math.ceil(seconds))
    change(home, provider, retry_at=retry_at, pauses=old.pauses + 1, is_set_up=old.is_set_up)


def is_paused(status: ProviderStatus) -> bool:
    """One that ends later than any can was set by a clock that was ahead."""
    left = status.retry_at - clock.now() if status.retry_at else timedelta()
    return timedelta() < left <= timedelta(seconds=_LONGEST_ASKED_S, days=1)


def is_refused(status: ProviderStatus) -> bool:
    return status.state in ("expired", "signed_out")


def _read(home: Home) -> dict[str, ProviderStatus]:
    try:
        return read_status_file(home)
    except ValueError:
        return {}


@contextmanager
def _editing(home: Home) -> Iterator[dict[str, ProviderStatus]]:
    with FileLock(home.cache / "adapter" / "status.lock"):
        statuses = _read(home)
        yield statuses
        entries = {name: _entry(statuses[name]) for name in sorted(statuses)}
        text = json.dumps({"version": VERSION, "providers": entries}, indent=2, default=str)
        write_atomically(status_file(home), text + "\n")


def _entry(status: ProviderStatus) -> dict[str, Any]:
    return {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in asdict(status).items()
        if value is not None and name != "provider"
    }

"""Fetch what is new from every connected provider into `data/`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, timedelta

from filelock import FileLock, Timeout

from adapter.protocol import ProviderError, SimulatorRecord
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.settings import load_settings
from vita_pipeline.provider import standing
from vita_pipeline.provider.client import Adapter
from vita_pipeline.provider.cursor import load_cursor
from vita_pipeline.provider.fetching import Fetch, OutOfTimeError
from vita_pipeline.provider.garmin_activities import FILE, SETS
from vita_pipeline.provider.garmin_sync import (
    BEYOND_THE_OFFICIAL,
    FOR_THE_OFFICIAL,
    STREAMS,
    GarminSync,
)
from vita_pipeline.provider.hevy_sync import sync_hevy
from vita_pipeline.provider.line import Line, explain, refuse_during_pause
from vita_pipeline.provider.process import credentials_folder, open_adapter, simulator_file
from vita_pipeline.provider.status import NEVER_SYNCED, TITLES, State, load_status

Progress = Callable[[str], None]

# Our choices, for a sync that nobody is watching.
TURN_SECONDS = 180.0
_REFUSED_KEY_RESTS = timedelta(hours=12)


@dataclass(frozen=True, slots=True)
class ProviderReport:
    provider: str
    state: State
    files: list[str] = field(default_factory=list)  # stored, relative to the home
    requests: int = 0
    is_complete: bool = False  # False while some of the history is still to come
    error: str | None = None  # the cause and the next step
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class SyncReport:
    providers: list[ProviderReport] = field(default_factory=list)
    is_busy: bool = False  # another sync was running, so this one did nothing

    @property
    def files(self) -> list[str]:
        return [file for provider in self.providers for file in provider.files]

    @property
    def has_failed(self) -> bool:
        return any(provider.error for provider in self.providers)


def sync(
    home: Home,
    progress: Progress = lambda text: None,
    *,
    only: str | None = None,
    since: date | None = None,
    by_hand: bool = False,
    patience_seconds: float = 0,
) -> SyncReport:
    """A vendor's failure is in the report, and what was fetched before it is kept.

    A sync `by_hand` waits for another to end, runs to the end of the history, and tries a refused
    key again. Any other gives way after `patience_seconds`. `since` fetches anew from that day on.
    """
    has_any = credentials_folder(home.required()).is_dir() or simulator_file(home).exists()
    if not has_any and not load_status(home):
        return SyncReport()
    try:
        with (
            sync_lock(home, progress, wait=by_hand, seconds=patience_seconds),
            open_adapter(home) as adapter,
        ):
            names = [name for name in set_up_providers(home, adapter) if only in (None, name)]
            names = [name for name in names if name not in NEVER_SYNCED]
            return SyncReport(
                [_sync_one(home, adapter, name, progress, since, by_hand) for name in names]
            )
    except Timeout:
        return SyncReport(is_busy=True)
    except ProviderError as error:
        raise VitaError(error.message) from None


@contextmanager
def sync_lock(home: Home, progress: Progress, *, wait: bool, seconds: float = 0) -> Iterator[None]:
    lock = FileLock(home.cache / "adapter" / "sync.lock")
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        if not wait:
            raise
        progress("Waiting for another sync to end.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def set_up_providers(home: Home, adapter: Adapter) -> list[str]:
    """Those with a credential, and those that have lost theirs."""
    names = []
    for name, info in adapter.providers().items():
        is_known = standing.status_of(home, name).is_set_up
        if info.is_connected and not is_known:
            standing.change(home, name, is_set_up=True)
        if info.is_connected or is_known:
            names.append(name)
    return names


def _sync_one(
    home: Home, adapter: Adapter, name: str, progress: Progress, since: date | None, by_hand: bool
) -> ProviderReport:
    status, today = standing.status_of(home, name), load_settings(home).today()
    is_resting = status.tried_at and abs(clock.now() - status.tried_at) < _REFUSED_KEY_RESTS
    if standing.is_refused(status) and is_resting and not by_hand:
        return ProviderReport(name, status.state, error=status.warning(today))

    def tell(text: str) -> None:
        progress(f"{name}: {text}")

    deadline = None if by_hand else time.monotonic() + TURN_SECONDS
    line = Line(home, adapter, name, tell)
    fetch = Fetch(home, name, line, load_cursor(home, name), today, tell, deadline)
    is_complete = False
    try:
        refuse_during_pause(home, name)
        try:
            _fetch(fetch, since)
        finally:
            fetch.save()
        is_complete = not fetch.failures
    except OutOfTimeError:
        fetch.notes.append("The next sync goes on with the history.")
    except ProviderError as error:
        fetch.failures.append(error)
    if not fetch.failures:
        now = load_settings(home).local(clock.now())
        standing.record_success(home, name, last_sync=now.replace(microsecond=0))
    elif fetch.failures[-1].kind != "rate_limited":  # which the line has recorded
        standing.record_failure(home, name, fetch.failures[-1])
    earlier = [failure.message for failure in fetch.failures[:-1]]
    last = [explain(home, name, failure) for failure in fetch.failures[-1:]]
    state = standing.status_of(home, name).state
    error_text = " ".join(earlier + last) or None
    return ProviderReport(
        name, state, fetch.files, line.requests, is_complete, error_text, fetch.notes
    )


def _fetch(fetch: Fetch, since: date | None) -> None:
    home, name = fetch.home, fetch.provider
    if since and since != fetch.cursor.since:  # else it goes on where it was interrupted
        anew = {"since": since, "seen": {}, "covers": {}, "next_page": 1}
        fetch.cursor = fetch.cursor.model_copy(update=anew)
    fetch.progress(f"asking {TITLES[name]} for what is new")
    if name == "hevy":
        sync_hevy(fetch)
    else:
        usual = fetch.today - timedelta(days=min(load_settings(home).sync.backfill_days, 365 * 40))
        first_day = min(usual, fetch.cursor.since or usual)
        official = standing.status_of(home, "garmin")
        if name == "simulator":
            GarminSync(fetch, STREAMS[name], (SETS,), _first_simulated_day(fetch)).run()
        elif name == "garmin":
            GarminSync(fetch, STREAMS[name], (FILE,), first_day).run()
        elif official.is_set_up and not standing.is_refused(official):
            GarminSync(fetch, BEYOND_THE_OFFICIAL, (SETS,), first_day).run()
        elif official.is_set_up:
            GarminSync(fetch, FOR_THE_OFFICIAL, (FILE, SETS), first_day).run()
        else:
            GarminSync(fetch, STREAMS[name], (FILE, SETS), first_day).run()
    if not fetch.failures:
        fetch.cursor.since = None


def _first_simulated_day(fetch: Fetch) -> date:
    path = simulator_file(fetch.home)
    try:
        person = SimulatorRecord.model_validate_json(path.read_bytes()).person
    except (FileNotFoundError, ValueError):
        raise ProviderError("signed_out", f"{path} is missing or damaged.") from None
    return min(person.since, fetch.today) if person else fetch.today

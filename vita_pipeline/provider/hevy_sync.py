"""Fetch from Hevy: what was logged, edited or deleted since the last sync, then the history."""

from datetime import timedelta
from typing import Any

from adapter.protocol import ProviderError
from vita_pipeline.home import clock
from vita_pipeline.provider.client import Arguments
from vita_pipeline.provider.fetching import Fetch

# Our choice: a phone that was offline uploads late, and this machine's clock may be wrong.
_OVERLAP = timedelta(days=3)


def sync_hevy(fetch: Fetch) -> None:
    cursor, began = fetch.cursor, clock.now()
    if cursor.events_since and cursor.events_since - _OVERLAP > began:
        cursor.events_since, cursor.next_page = None, 1  # a clock that was ahead has hidden events
    if cursor.events_since is None:
        cursor.events_since = began
    else:
        with fetch.part("the latest workouts"):
            since, page = (cursor.events_since - _OVERLAP).isoformat(), 1
            while page < _read_page(fetch, "workout_events", {"since": since, "page": page}):
                page += 1
            cursor.events_since = began
    if cursor.next_page is not None:
        with fetch.part("the history"):
            page = cursor.next_page
            while page < (count := _read_page(fetch, "workouts", {"page": page})):
                fetch.progress(f"fetched page {page} of {count}")
                cursor.next_page = page = page + 1
            cursor.next_page = None


def _read_page(fetch: Fetch, call: str, arguments: Arguments) -> int:
    """Keeps the workouts that changed, and returns the number of pages."""
    fetch.rest()
    try:
        body = fetch.line.read(call, arguments).body
    except ProviderError as error:
        if error.kind == "not_found":  # as a page past the last is answered
            return 0
        raise
    # Users report `workouts` where the specification has `events`.
    holder = "events" if isinstance(body, dict) and "events" in body else "workouts"
    try:
        rows = [(_key(row), row) for row in body[holder] or []]
        count = int(body["page_count"])
    except (KeyError, TypeError, ValueError, AttributeError):
        raise ProviderError(
            "refused", "Hevy's answer has a form that VITA does not know."
        ) from None
    # Events come newest first, and the newest of a workout is how it stands.
    latest = dict(reversed(rows))
    digests = fetch.changed({key: row.get("workout", row) for key, row in latest.items()})
    if changed := [row for key, row in rows if key in digests and row is latest[key]]:
        fetch.keep(call, arguments, {**body, holder: changed}, digests)
    if fetch.cursor.next_page and any(row.get("type") == "deleted" for row in changed):
        fetch.cursor.next_page = max(fetch.cursor.next_page - 1, 1)  # the later ones have moved up
    return count if rows else 0


def _key(row: Any) -> str:
    return f"workout {row.get('workout', row)['id']}"

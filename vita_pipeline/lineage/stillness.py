"""Tell in milliseconds that a home is as it was, so that watching it costs next to nothing."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress

from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.ledger.connection import ledger_position

_WATCHED = (
    *("memory", "memory/sources", "data", "inbox", "trends", "profile", "goals", "checkins"),
    *("training", ".vita/store", ".vita/built"),
)
# Merely looking at the home changes these. The sources have their own turn, as they may be a link.
_PASSED_OVER = (
    *("/ledger.sqlite", "/ledger.sqlite-wal", "/ledger.sqlite-shm", "/memory/sources"),
    *("/_meta/staleness.json", "/_meta/view-access.jsonl"),
)


def home_state(home: Home) -> str:
    """Changes with each file that the pipeline reads, and each minute for what it cannot see."""
    states = [f"{clock.now():%F %R}", *_states(str(home.root), is_deep=False)]
    for folder in _WATCHED:
        states += _states(f"{home.root}/{folder}", is_deep=True)
    with suppress(VitaError):
        states.append(str(ledger_position(home)))
    return hashlib.sha256("\n".join(states).encode("utf-8", "replace")).hexdigest()[:16]


def _states(folder: str, *, is_deep: bool) -> Iterator[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.path.endswith(_PASSED_OVER):
                continue
            if not entry.is_dir(follow_symlinks=False):
                with suppress(OSError):  # it has just gone
                    status = entry.stat()
                    yield f"{entry.path} {status.st_size} {status.st_ctime_ns} {status.st_ino}"
            elif is_deep:
                yield from _states(entry.path, is_deep=True)

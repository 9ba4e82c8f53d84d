"""One digest of all that the shelves rest on, which tells quickly that nothing has changed."""

import hashlib
import os
from collections.abc import Iterator

from vita_pipeline.home import Home

_PASSED_OVER = frozenset((
    "ledger.sqlite-shm", "memory/sources", "memory/views",
    "memory/model-answers", "memory/_meta/view-access.jsonl", "memory/_meta/staleness.json",
))  # fmt: skip


def stamp_of(home: Home) -> str:
    states = [*_states(str(home.root), ""), *_states(str(home.cache / "store"), "")]
    return hashlib.sha256("\n".join(states).encode("utf-8", "replace")).hexdigest()


def _states(folder: str, prefix: str) -> Iterator[str]:
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    are_briefs = prefix == "memory/briefs/"
    for entry in entries:
        name = prefix + entry.name
        if entry.name[0] == "." or name in _PASSED_OVER or (are_briefs and name[-5:] == ".json"):
            continue
        if entry.is_dir(follow_symlinks=False):
            # A home may be a checkout, or hold folders of the person's that VITA never reads.
            if prefix or name in ("memory", "checkins", "goals", "profile", "training", "trends"):
                yield from _states(entry.path, f"{name}/")
            continue
        try:
            status = entry.stat(follow_symlinks=False)
        except OSError:  # it has just gone
            continue
        yield f"{name} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

"""What the MCP server and the JSON API share: reads with their freshness, and `verify`."""

import threading
import time
from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.reads.bounds import without_paths
from vita_pipeline.reads.entries.providers import MOST_CALLS
from vita_pipeline.reads.files import refuse_links
from vita_pipeline.reads.freshness import Freshness, of_read
from vita_pipeline.reads.reader import BAD_SETTINGS, Fault, Reader, explain

NO_HOME = (
    "VITA was started on a folder that is no home. Make one with `vita init`, or name yours with "
    "--home or VITA_HOME."
)
_PARSED = (
    "profile",
    "goals",
    "checkins",
    "training",
    "memory/training-log.md",
    "markers.toml",
    "exercises.toml",
)
_HOUR = 3600


class Served(NamedTuple):
    read: Read
    fault: Fault | None
    freshness: Freshness


class ProviderCalls:
    """Counts those of the last hour: a server lives on, and a client may poll it."""

    def __init__(self) -> None:
        self._made, self._lock = deque[float](), threading.Lock()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> int:
        with self._lock:
            while self._made and time.monotonic() - self._made[0] > _HOUR:
                self._made.popleft()
            before = len(self._made)
            self._made.extend([time.monotonic()] * (before < MOST_CALLS))
            return before


def open_reader(home: Home, provider_calls: ProviderCalls | None = None) -> Reader:
    """For one request. It withholds what a model is refused, since any tool may feed one."""
    if not home.exists():
        raise VitaError(NO_HOME)
    home.required()  # a newer VITA may have upgraded it since the server started
    try:
        today = load_settings(home).today()
    except VitaError:  # its message may quote the file
        raise VitaError(BAD_SETTINGS) from None
    return Reader(home, today, Manifest(), provider_calls=provider_calls)


def serve(reader: Reader, name: str, arguments: Mapping[str, Any] | None = None) -> Served:
    read, fault = reader.attempt(name, arguments)
    return Served(read, fault, of_read(reader.context, read))


def verify(reader: Reader, text: str, seen: Manifest | None = None) -> list[Checked]:
    """`seen` are the reads that the text's writer had."""
    from vita_pipeline.claims.checking import check_prose

    context = reader.context
    refuse_linked_files(context.home)
    _ = context.has_record  # held open
    checked = check_prose(context.home, text, context.today, seen)
    return [e.model_copy(update={"reason": without_paths(context.home, e.reason)}) for e in checked]


def refuse_linked_files(home: Home) -> None:
    for name in _PARSED:
        refuse_links(home, name)


def tell(home: Home, error: Exception) -> str:
    """An error as another tool may hear it."""
    return without_paths(home, explain(error))

"""What the server keeps between a client's calls, and the form of an answer."""

import os
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.home import Home
from vita_pipeline.ledger.connection import ledger_position
from vita_pipeline.reads.bounds import bounded
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.freshness import Freshness
from vita_pipeline.reads.model import Result
from vita_pipeline.reads.serving import ProviderCalls, Served
from vita_pipeline.store.generations import current_generation

if TYPE_CHECKING:
    from vita_pipeline.mcp.updating import Update

CLIENT = "mcp"  # in the ledger and among the replies
NO_POLICY = {"VITA_APPROVAL__KINDS": ""}
_MOST_KEPT = 60
_PLANNING = threading.Lock()


class Session:
    def __init__(self, home: Home) -> None:
        self.home, self.provider_calls = home, ProviderCalls()
        self.update: Update | None = None
        self.updating = threading.Lock()
        self._seen = deque[tuple[object, Read]](maxlen=_MOST_KEPT)

    def saw(self, context: Context, read: Read) -> None:
        """A query can select any figure that its writer likes, so it proves none."""
        if not read.error and read.name != "sql":
            self._seen.append((self._moment(context), read))

    def seen(self, context: Context) -> Manifest:
        """Only what was read on this day, of this record and of this board."""
        manifest, moment = Manifest(), self._moment(context)
        for _, read in (each for each in list(self._seen) if each[0] == moment):
            manifest.add(read)
        return manifest

    def _moment(self, context: Context) -> object:
        return context.today, current_generation(self.home), ledger_position(self.home)


def said(
    home: Home, tool: str, result: Result, freshness: Freshness, *, error: str | None = None
) -> Served:
    """A tool's own answer, bounded as a read's is."""
    result = bounded(home, result)
    read = Read(
        name=tool,
        by="chosen",
        statements=[*result.statements],
        rows=[*map(dict, result.rows)],
        quoted=result.quoted,
        cut=result.cut,
        error=error,
    )
    return Served(read, "refused" if error else None, freshness)


Answer = Sequence[Served]


@contextmanager
def without_policy() -> Iterator[None]:
    """The approval policy accepts as the planner proposes, and a client must not set that off."""
    with _PLANNING:
        before = {name: os.environ[name] for name in NO_POLICY if name in os.environ}
        os.environ.update(NO_POLICY)
        try:
            yield
        finally:
            for name in NO_POLICY:
                del os.environ[name]
            os.environ.update(before)

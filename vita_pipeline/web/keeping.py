"""Keep what pages have worked out for as long as the home is unchanged."""

import ctypes
import gc
import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.ledger.connection import ledger_position
from vita_pipeline.store.generations import connect, current_generation

T = TypeVar("T")

_MOST_KEPT = 400
_IDLE_SECONDS = 30
_MOST_IDLE_BYTES = 300 * 2**20  # past this, as with a thousand reports, nothing is kept for later
# Each file in these counts, since an editor may save in place.
_EDITED = ("profile", "goals", "goals/active", "checkins", "training", "memory", "memory/views")
# These hold thousands. VITA replaces a file by renaming, which shows on its folder.
_FILLED = ("memory/entities", "memory/sources", "memory/extracted", "data", "training")
_REPORTS = (
    "manifest.json",
    "imports.json",
    "providers.json",
    "view-registry.json",
    "nights.json",
    "last-backup.json",
)


def version_of(home: Home) -> str:
    """Changes whenever a page might."""
    generation = current_generation(home)
    try:
        ledger: object = ledger_position(home)
    except VitaError as error:
        ledger = str(error)
    paths = [*home.root.glob("*.toml"), home.ledger_file]
    paths += (home.meta / name for name in _REPORTS)
    paths += (path for name in _EDITED for path in _within(home.root / name))
    paths += (path for name in _FILLED for path in _within(home.root / name, folders_only=True))
    states = [_state(path) for path in sorted(paths) if path != home.meta]
    return fingerprint(generation and generation.path.name, ledger, states)


def _trimmed_size() -> int:
    import psutil

    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # only glibc has it
        trim(0)
    return int(psutil.Process().memory_info().rss)


def _within(folder: Path, *, folders_only: bool = False) -> Iterator[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        yield from (Path(each) for each in entries if each.is_dir() or not folders_only)


def _state(path: Path) -> tuple[str, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return path.name, status.st_mtime_ns, status.st_size


class Keeper:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock, self._holding = threading.Lock(), threading.Lock()
        self._kept: OrderedDict[Hashable, tuple[Hashable, Any]] = OrderedDict()
        self._held, self._open = Path(), ExitStack()
        self._used_at = 0.0

    def kept(self, version: Hashable, key: Hashable, work_out: Callable[[], T]) -> T:
        with self._lock:
            if key in self._kept and self._kept[key][0] == version:
                self._kept.move_to_end(key)
                return cast(T, self._kept[key][1])
        value = work_out()
        with self._lock:
            self._kept[key] = version, value
            while len(self._kept) > _MOST_KEPT:
                self._kept.popitem(last=False)
        return value

    def hold_the_record(self) -> None:
        """While one connection is open, DuckDB gives the next without reading the file again."""
        generation, self._used_at = current_generation(self._home), time.monotonic()
        with self._holding:
            if generation and generation.path != self._held:
                self._open.close()
                with suppress(Exception):  # the page's own query will say what is wrong
                    self._open.enter_context(connect(self._home))
                    self._held = generation.path

    def rest(self) -> None:
        """Once no one is reading, give DuckDB's buffers and the freed memory back to the system."""
        if self._held != Path() and time.monotonic() - self._used_at > _IDLE_SECONDS:
            self.close()
            if _trimmed_size() > _MOST_IDLE_BYTES:
                with self._lock:
                    self._kept.clear()
                _trimmed_size()

    def close(self) -> None:
        with self._holding:
            self._open.close()
            self._held = Path()

"""Hold a home as it was at one moment, while others go on writing to it.

The files are copied aside with no lock held. Then, under the writers' locks, what has changed since
is copied again, the ledger is copied, and the files are listed once more. If none has changed, all
are of the ledger's moment. The locks are held for two listings and the ledger alone.

A writer that keeps its lock for long, such as a backfill or a model, is not waited for. The moment
then falls inside its work, as a kill would, and every writer is made to go on from that.
"""

import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from filelock import BaseFileLock, FileLock, Timeout

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import printable
from vita_pipeline.safekeeping.choosing import LEDGER, Listing, list_home, missing

# Of writers whose one step changes several files. No order is needed: none is waited for long.
_LOCKS = (
    *("lock", "drain.lock", "brief.lock", "plan.lock"),
    *("journal.lock", "training-log.lock", "deferred", "snapshots.lock"),
)
_SECONDS_FOR_A_LOCK = 0.05
_SECONDS_FOR_ALL_LOCKS = 3.0
_SECONDS_FOR_A_STILL_MOMENT = 300.0
# A large file is held open instead of copied, which outlasts its renaming or removal.
_LARGE_BYTES = 8 * 2**20
_MOST_HELD = 100
_BLOCK = 2**20


@dataclass(frozen=True, slots=True)
class Held:
    name: str
    status: os.stat_result
    file: IO[bytes]
    start: int
    size: int
    is_copy: bool = True

    def blocks(self) -> Iterator[bytes]:
        self.file.seek(self.start)
        for at in range(0, self.size, _BLOCK):
            block = self.file.read(wanted := min(_BLOCK, self.size - at))
            if len(block) < wanted or self._was_rewritten():
                raise VitaError(
                    f"No backup was made: {printable(self.name)} was changed while it was read. "
                    "Run the command again."
                )
            yield block

    def _was_rewritten(self) -> bool:
        """One that has only grown is a log, whose beginning stands."""
        if self.is_copy:
            return False
        now = os.fstat(self.file.fileno())
        return now.st_mtime_ns != self.status.st_mtime_ns and now.st_size <= self.size


@dataclass(frozen=True, slots=True)
class Capture:
    files: list[Held]
    listing: Listing
    problems: list[str] = field(default_factory=list)


@contextmanager
def capture(home: Home, *, with_secrets: bool) -> Iterator[Capture]:
    home.cache.mkdir(exist_ok=True)
    with ExitStack() as stack:
        yield _Copier(home, stack, with_secrets=with_secrets).capture()


@contextmanager
def all_locks(home: Home) -> Iterator[None]:
    """No writer works meanwhile, and a capture need wait for none. Raises Timeout."""
    with ExitStack() as locks:
        for name in _LOCKS:
            locks.enter_context(_lock(home, name).acquire(timeout=_SECONDS_FOR_ALL_LOCKS))
        yield


def _lock(home: Home, name: str) -> BaseFileLock:
    """The same object as `named_lock` has, so that its holder may take it again."""
    return FileLock(home.cache / name, is_singleton=True)


class _Copier:
    def __init__(self, home: Home, stack: ExitStack, *, with_secrets: bool) -> None:
        self._home, self._stack, self._with_secrets = home, stack, with_secrets
        self._spool = stack.enter_context(tempfile.TemporaryFile(dir=home.cache))  # noqa: SIM115
        self._held: dict[str, Held] = {}
        self._unread: dict[str, str] = {}

    def capture(self) -> Capture:
        self._catch_up()
        began = time.monotonic()
        while True:
            waited = time.monotonic() - began
            with ExitStack() as locks:
                if self._lock(locks, may_do_without=waited >= _SECONDS_FOR_ALL_LOCKS):
                    listing = self._catch_up()
                    ledger, problems = self._copy_ledger()
                    if not (changed := self._changed_since(listing)):
                        files = [self._held[name] for name in sorted(self._held)]
                        problems += [*listing.problems, *self._unread.values()]
                        return Capture([*ledger, *files], listing, problems)
                    if waited > _SECONDS_FOR_A_STILL_MOMENT:
                        raise VitaError(
                            f"No backup was made: {printable(changed[0])} does not stop changing. "
                            "Run the command again when it is written."
                        )
            time.sleep(0.1)

    def _lock(self, locks: ExitStack, *, may_do_without: bool) -> bool:
        for name in _LOCKS:
            try:
                locks.enter_context(_lock(self._home, name).acquire(timeout=_SECONDS_FOR_A_LOCK))
            except Timeout:
                if not may_do_without:
                    return False
        return True

    def _list(self) -> Listing:
        listing = list_home(self._home, with_secrets=self._with_secrets)
        listing.files.pop(LEDGER, None)
        return listing

    def _catch_up(self) -> Listing:
        listing, self._unread = self._list(), {}
        for name, held in list(self._held.items()):
            if name not in listing.files or _state(listing.files[name]) != _state(held.status):
                del self._held[name]
                if not held.is_copy:
                    held.file.close()
        for name in sorted(listing.files.keys() - self._held.keys()):
            if new := self._hold(name, self._home.root / name, listing.files[name]):
                self._held[name] = new
        return listing

    def _changed_since(self, before: Listing) -> list[str]:
        """Any read appends to the logs in `_meta`, and nothing else depends on them."""
        then, now = (
            {(name, _state(status)) for name, status in each.files.items()}
            for each in (before, self._list())
        )
        names = {name for name, _ in then ^ now}
        return sorted(
            n for n in names if not n.startswith("memory/_meta/") or not n.endswith(".jsonl")
        )

    def _hold(self, name: str, path: Path, status: os.stat_result) -> Held | None:
        with ExitStack() as opened:
            try:
                file = opened.enter_context(path.open("rb"))
            except OSError as error:
                self._unread[name] = missing(name, error)
                return None
            is_large = status.st_size >= _LARGE_BYTES and not name.startswith(LEDGER)
            if is_large and sum(not each.is_copy for each in self._held.values()) < _MOST_HELD:
                self._stack.push(opened.pop_all())
                return Held(name, status, file, 0, status.st_size, is_copy=False)
            start = self._spool.tell()
            while True:
                try:
                    block = file.read(_BLOCK)
                except OSError as error:
                    self._unread[name] = missing(name, error)
                    return None
                if not block:
                    return Held(name, status, self._spool, start, self._spool.tell() - start)
                self._spool.write(block)

    def _copy_ledger(self) -> tuple[list[Held], list[str]]:
        """SQLite's own backup, which takes in its log and stops no writer."""
        path = self._home.ledger_file
        if not path.exists():
            return [], []
        status, problems = path.stat(), []
        with tempfile.TemporaryDirectory(prefix="backup-", dir=self._home.cache) as folder:
            copy = Path(folder, LEDGER)
            try:
                _back_up(path, copy)
            except sqlite3.OperationalError as error:
                raise VitaError(
                    f"No backup was made: {path} cannot be copied ({error}). Close any program "
                    "that has it open, check the disk, and run the command again."
                ) from None
            except sqlite3.DatabaseError as error:
                copy = path
                problems.append(
                    f"{LEDGER} is damaged ({error}), and so is its copy. Keep your earlier backups."
                )
            held = self._hold(LEDGER, copy, status)
        return [held] if held else [], problems


def _back_up(path: Path, copy: Path) -> None:
    def give_up_if_locked(status: int, remaining: int, total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):  # or Python would wait for ever
            raise sqlite3.OperationalError("it is locked")

    with closing(sqlite3.connect(path, 15)) as ledger, closing(sqlite3.connect(copy)) as target:
        target.execute("PRAGMA synchronous = OFF")
        ledger.backup(target, progress=give_up_if_locked)
        if (found := target.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(" ".join(found.split()))


def _state(status: os.stat_result) -> tuple[int, ...]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino

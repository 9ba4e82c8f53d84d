"""Open the ledger, bring it up to date, and put SQLite's errors into words."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.errors import DISK_FULL, is_disk_full
from vita_pipeline.home.files import refuse_newer

MIGRATIONS = Path(__file__).with_name("migrations")
_APPLICATION_ID = int.from_bytes(b"VITA")
_SECONDS_FOR_A_LOCK = 15.0


@contextmanager
def open_ledger(home: Home) -> Iterator[sqlite3.Connection]:
    """Makes it if need be. Rows are `sqlite3.Row`; write within `transaction`."""
    path = home.required().ledger_file
    try:
        with closing(sqlite3.connect(path, _SECONDS_FOR_A_LOCK, isolation_level=None)) as ledger:
            ledger.row_factory = sqlite3.Row
            ledger.execute("PRAGMA synchronous = FULL")  # `sent` must outlast a power cut
            _migrate(ledger, path)
            yield ledger
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        raise VitaError(f"{path} {_explain(error)}") from error


@contextmanager
def transaction(ledger: sqlite3.Connection) -> Iterator[None]:
    """All or nothing, and one writer at a time, so what is read within it stays true."""
    ledger.execute("BEGIN IMMEDIATE")
    try:
        yield
        ledger.commit()
    finally:
        ledger.rollback()


def ledger_position(home: Home) -> int:
    """Grows with each step of any decision; the file's time and size need not."""
    if not home.ledger_file.exists():
        return 0
    with open_ledger(home) as ledger:
        last = "SELECT coalesce(max(seq), 0) FROM"
        return int(ledger.execute(f"SELECT ({last} entries) + ({last} receipts)").fetchone()[0])


def _migrate(ledger: sqlite3.Connection, path: Path) -> None:
    scripts = sorted(MIGRATIONS.glob("[0-9][0-9][0-9]-*.sql"))
    if _version(ledger, path, known=len(scripts)) == len(scripts):
        return
    _use_wal(ledger)
    with transaction(ledger):
        for script in scripts[_version(ledger, path, known=len(scripts)) :]:
            for statement in _statements(script.read_text("utf-8")):
                ledger.execute(statement)
        ledger.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        ledger.execute(f"PRAGMA user_version = {len(scripts)}")


def _version(ledger: sqlite3.Connection, path: Path, *, known: int) -> int:
    version, owner, objects = ledger.execute(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if objects and owner != _APPLICATION_ID:
        raise VitaError(f"{path} is a database, but not a ledger of VITA's. Move it away.")
    refuse_newer(path, version, known=known)
    return int(version)


def _use_wal(ledger: sqlite3.Connection) -> None:
    """SQLite does not wait for the lock that this needs."""
    deadline = time.monotonic() + _SECONDS_FOR_A_LOCK
    while True:
        try:
            ledger.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _statements(script: str) -> Iterator[str]:
    """One by one, because `executescript` would end the transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explain(error: sqlite3.DatabaseError) -> str:
    if is_disk_full(error):
        return f"cannot be written. {DISK_FULL}"
    match _code(error):
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return "is locked by another program. Close that, and run the command again."
        case sqlite3.SQLITE_CONSTRAINT:
            return f"refused an entry: {error}. Nothing of it was recorded."
        case sqlite3.SQLITE_IOERR:
            return f"cannot be written ({error}). Check the disk, and run the command again."
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
            return f"cannot be opened ({error}). You must be able to write to it and its folder."
    return (
        f"is damaged ({error}). VITA has left it as it is. Restore it from a backup; or move it "
        "away, and VITA begins a new one that knows nothing of earlier decisions and meals."
    )

"""The index file: disposable, shared between processes, and begun anew if it is damaged."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import named_lock
from vita_pipeline.home.fingerprints import code_version
from vita_pipeline.recall.search.words import TOKENIZER

T = TypeVar("T")

_WAIT_SECONDS = 120
_SCHEMA = (
    "CREATE TABLE stamp AS SELECT '' AS stamp",
    "CREATE TABLE shelves (key TEXT PRIMARY KEY, state TEXT, problems TEXT) WITHOUT ROWID",
    # `day` is an ordinal. Items of one `shape` differ only in their figures.
    """CREATE TABLE items (id INTEGER PRIMARY KEY, source_type TEXT, day INTEGER, shape INTEGER,
       is_private INTEGER, is_retold INTEGER, shelf TEXT, path TEXT, page INTEGER, link TEXT,
       title TEXT, subject TEXT, text TEXT)""",
    "CREATE INDEX items_by_shelf ON items (shelf)",
    "CREATE INDEX items_by_shape ON items (shape, day)",
    "CREATE INDEX items_by_day ON items (day)",
    f'CREATE VIRTUAL TABLE words USING fts5(said, denied, subject, names, tokenize="{TOKENIZER}")',
    "CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row)",
    "CREATE TABLE shapes (shape INTEGER PRIMARY KEY, text TEXT, vector BLOB)",
    "CREATE INDEX shapes_to_embed ON shapes (shape) WHERE vector IS NULL",
)
_NO_DAMAGE = ("BUSY", "LOCKED", "FULL", "CANTOPEN", "READONLY", "PERM", "IOERR", "NOMEM")


class _OutdatedError(sqlite3.DatabaseError):
    """Other code made the index."""


def index_file(home: Home) -> Path:
    return home.cache / "search.sqlite"


def with_index(home: Home, work: Callable[[sqlite3.Connection], T]) -> T:
    """`work` runs a second time, on an empty index, if the first meets damage."""
    try:
        try:
            return _attempt(home, work)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
            if name.startswith(_NO_DAMAGE):
                raise
        with _lock(home):
            try:
                return _attempt(home, work)  # another process may have mended it
            except (sqlite3.DatabaseError, UnicodeDecodeError):
                os.truncate(index_file(home), 0)  # not removed: others may have it open
                return _attempt(home, work)
    except sqlite3.Error as error:
        raise VitaError(
            f"The search index {index_file(home)} cannot be used: {error}. See that its folder "
            "can be written to, and try again."
        ) from error


def empty_index(home: Home) -> None:
    """Its next use fills it anew."""
    with _lock(home), suppress(FileNotFoundError):
        os.truncate(index_file(home), 0)


@contextmanager
def writing(home: Home, index: sqlite3.Connection) -> Iterator[None]:
    """One writer at a time, and all or nothing."""
    with _lock(home), index:
        index.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def _lock(home: Home) -> Iterator[None]:
    with named_lock(home, "search.lock"):
        yield


def _attempt(home: Home, work: Callable[[sqlite3.Connection], T]) -> T:
    home.cache.mkdir(exist_ok=True)
    version = int(code_version("recall/search", "recall/notes")[:7], 16) + 1
    with closing(sqlite3.connect(index_file(home), _WAIT_SECONDS, isolation_level=None)) as index:
        index.execute("PRAGMA secure_delete = ON")
        index.execute("PRAGMA cache_size = -65536")
        if _version(index) == 0:
            with writing(home, index):
                if _version(index) == 0:
                    for statement in (*_SCHEMA, f"PRAGMA user_version = {version}"):
                        index.execute(statement)
        if _version(index) != version:
            raise _OutdatedError("another version of VITA is using it")
        return work(index)


def _version(index: sqlite3.Connection) -> int:
    return int(index.execute("PRAGMA user_version").fetchone()[0])

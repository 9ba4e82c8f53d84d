"""Dagster's history is disposable, so a damaged one is begun anew."""

import sqlite3
from contextlib import closing

from vita_pipeline.home import Home
from vita_pipeline.home.errors import causes_of
from vita_pipeline.runner.history import instance_folder

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")  # the last for a missing table
_SHARED_DATABASES = ("history/runs.db", "history/runs/index.db", "schedules/schedules.db")


def discard_history_after(home: Home, error: BaseException) -> bool:
    """True if damage to it led to this error. Only SQLAlchemy, under Dagster, sets `orig`."""
    if is_damaged := any(_is_damage(getattr(each, "orig", None)) for each in causes_of(error)):
        _discard(home)
    return is_damaged


def check_history(home: Home) -> None:
    """Before services start on it, which could not mend it."""
    for path in (instance_folder(home) / name for name in _SHARED_DATABASES):
        if path.is_file():
            try:
                with closing(sqlite3.connect(path)) as database:
                    is_damaged = database.execute("PRAGMA quick_check").fetchone() != ("ok",)
            except sqlite3.DatabaseError as error:
                is_damaged = _is_damage(error)
            if is_damaged:
                _discard(home)


def _is_damage(error: BaseException | None) -> bool:
    return str(getattr(error, "sqlite_errorname", "")).startswith(_DAMAGE)


def _discard(home: Home) -> None:
    (instance_folder(home) / "ready").unlink(missing_ok=True)

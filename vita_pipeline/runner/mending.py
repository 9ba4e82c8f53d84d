"""Dagster's history is disposable, so a damaged one is begun anew."""

import sqlite3
from contextlib import closing

from vita_pipeline.home import Home
from vita_pipeline.runner.instance import instance_folder

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")  # the last for a missing table
_SHARED_DATABASES = ("history/runs.db", "history/runs/index.db", "schedules/schedules.db")


def discard_history_after(home: Home, error: BaseException | None) -> bool:
    """True if damage to it led to this error. Only SQLAlchemy, under Dagster, sets `orig`."""
    while error is not None:
        if _is_damage(getattr(error, "orig", None)):
            _discard(home)
            return True
        error = error.__cause__ or error.__context__
    return False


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

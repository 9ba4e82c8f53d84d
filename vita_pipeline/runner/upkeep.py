"""Trim what grows by itself in a home. None of it is the person's record."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from vita_pipeline.documents.pages.opening import ocr_version
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.files import write_atomically
from vita_pipeline.home.fingerprints import is_built, mark_built
from vita_pipeline.ingest.manifest import load_manifest
from vita_pipeline.runner.history import prune_history
from vita_pipeline.views.logs import BUILDS, JOBS, READS

LARGEST_LOG = 2**20  # no less than is ever read of one
_KEPT_FOR = timedelta(days=30)  # Our choice.


def tidy_if_due(home: Home) -> None:
    """Once an hour. What fails, as on a full disk, is left for the next."""
    hour = f"{clock.now():%F %H}"
    if is_built(home, "upkeep", hour):
        return
    with suppress(VitaError, OSError, sqlite3.Error):
        prune_history(home)
    with suppress(VitaError, OSError):
        for path in _left_over(home):
            if path.lstat().st_mtime < time.time() - _KEPT_FOR.total_seconds():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    for name in (BUILDS, JOBS, READS):
        with suppress(VitaError, OSError):
            _shorten(home.meta / name)
    with suppress(VitaError):
        mark_built(home, "upkeep", hour)


def turn_over(log: Path) -> None:
    """In place, as its service has it open for appending. Its end is kept in NAME.1."""
    with suppress(OSError):
        if log.stat().st_size > LARGEST_LOG:
            with log.open("r+b") as file:
                file.seek(-LARGEST_LOG, os.SEEK_END)
                end = file.read(LARGEST_LOG)
                file.truncate(0)
            log.with_name(f"{log.name}.1").write_bytes(end)


def _shorten(log: Path) -> None:
    """A line that another process adds at this very moment may be lost."""
    if log.stat().st_size > 2 * LARGEST_LOG:
        with log.open("rb") as file:
            file.seek(-LARGEST_LOG - 1, os.SEEK_END)
            file.readline()
            write_atomically(log, file.read())


def _left_over(home: Home) -> Iterator[Path]:
    yield from (home.cache / "log-drafts").glob("*.json")
    yield from home.cache.glob("backup-*/")  # of a backup that was killed
    scans = list((home.cache / "ocr").glob("*.json"))
    if scans and (manifest := load_manifest(home)):
        listed = {each.sha256 for each in manifest.entries.values()}
        listed |= {each.sha256 for each in manifest.failures.values()}
        for path in scans:
            is_outdated = ocr_version() and not path.stem.endswith(f"-{ocr_version()}")
            if is_outdated or path.name.partition("-")[0] not in listed:
                yield path

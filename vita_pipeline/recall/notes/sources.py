"""Where passages come from, and how to tell without reading that one place is unchanged."""

import datetime as dt
import os
import sqlite3
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import printable
from vita_pipeline.imports.listing import imports_file
from vita_pipeline.journal.reading import files_in, name_of
from vita_pipeline.journal.training_log.index import index_file
from vita_pipeline.recall.notes import coach, journal, training
from vita_pipeline.recall.notes.model import Passages, Source
from vita_pipeline.store.generations import current_generation

_Reader = Callable[[Home, Path], Passages]
_FILES: dict[str, _Reader] = {
    "memory/replies.jsonl": coach.replies,
    "profile/observations.toml": journal.observations,
    "profile/injuries.toml": journal.injuries,
    "profile/events.toml": journal.events,
    "profile/trips.toml": journal.trips,
    "goals/commitments.toml": journal.commitments,
    "goals/objectives.toml": journal.objectives,
}


def read_passages(home: Home) -> Passages:
    """Oldest first, those without a day before all."""
    found = Passages()
    for source in list_sources(home):
        own = source.read()
        found.entries += own.entries
        found.problems += own.problems
    found.entries.sort(key=lambda each: each.day or dt.date.min)
    return found


def list_sources(home: Home) -> list[Source]:
    """It reads no passage, so it is quick."""
    sources = [
        _source(home, name, [path], partial(reader, home, path))
        for name, path, reader in _files(home)
    ]
    if goals := [e for name in ("active", "closed") for e in files_in(home, home.goals / name)[0]]:
        sources.append(_source(home, "goals", goals, partial(journal.goals, home, goals)))
    if home.training_log.is_file():
        name, paths = home.relative(home.training_log), [home.training_log, index_file(home)]
        sources.append(_source(home, name, paths, partial(coach.training_log, home)))
    if generation := current_generation(home):
        state = f"{generation.exports} {file_state(imports_file(home))}"
        sources.append(guarded("data", state, partial(training.workout_notes, home)))
    if home.ledger_file.is_file():
        try:
            state = training.meals_state(home)
        except (VitaError, sqlite3.Error):
            state = "unreadable"
        sources.append(guarded(home.ledger_file.name, state, partial(training.meals, home)))
    return sources


def file_state(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return "missing"
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def is_private(home: Home, path: Path) -> bool:
    """Whether it is, or links to, something in `vault/` or `secrets/`."""
    real = os.path.realpath(path) + os.sep
    return real.startswith(
        tuple(os.path.realpath(home.root / name) + os.sep for name in ("vault", "secrets"))
    )


def guarded(key: str, state: str, read: Callable[[], Passages]) -> Source:
    def attempt() -> Passages:
        try:
            return read()
        except OSError as error:
            return Passages(problems=[f"{key} cannot be read: {error.strerror}."])
        except sqlite3.Error as error:
            return Passages(problems=[f"{key} cannot be read: {error}."])
        except VitaError as error:
            return Passages(problems=[str(error)])

    return Source(key, state, attempt)


def _source(home: Home, key: str, paths: list[Path], read: Callable[[], Passages]) -> Source:
    def unless_private() -> Passages:
        if linked := [name_of(home, path) for path in paths if is_private(home, path)]:
            return Passages(problems=[f"{linked[0]} links into vault/ or secrets/: not read."])
        return read()

    return guarded(key, " ".join(f"{e.name}:{file_state(e)}" for e in paths), unless_private)


def _files(home: Home) -> Iterator[tuple[str, Path, _Reader]]:
    for path in files_in(home, home.checkins)[0]:
        yield name_of(home, path), path, journal.checkins
    for name, reader in _FILES.items():
        if (home.root / name).is_file():
            yield name, home.root / name, reader
    readers = {".toml": training.typed_notes, ".md": training.page_notes}
    yield from _in_folder(home, "training/notes", readers | {".txt": training.page_notes})
    yield from _in_folder(home, "memory/briefs", {".md": coach.brief})


def _in_folder(
    home: Home, name: str, readers: dict[str, Callable[..., Passages]]
) -> Iterator[tuple[str, Path, _Reader]]:
    folder = home.root / name
    for file in sorted(os.listdir(folder)) if folder.is_dir() else ():  # noqa: PTH208 (for speed)
        if file[0] not in ".#" and (reader := readers.get(file[file.rfind(".") :].lower())):
            yield printable(f"{name}/{file}"), folder / file, reader

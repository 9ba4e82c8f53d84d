"""Immutable database files and a pointer to the newest, so that readers never meet a writer."""

import json
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import read_cache, write_atomically
from vita_pipeline.store.damage import is_damage

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# A reader opens a generation moments after it read the pointer; once open, it outlives removal.
_GRACE_SECONDS = 60
_KEPT: ContextVar[dict[Path, "DuckDBPyConnection"] | None] = ContextVar("kept", default=None)
OFFLINE: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}


@dataclass(frozen=True, slots=True)
class Generation:
    path: Path
    documents: str  # fingerprint of the extractions, the catalogue and the code
    method: str  # the same without the extractions: rows carry over while it holds
    exports: str  # fingerprint of the exports and of what settles between them


def current_generation(home: Home) -> Generation | None:
    """None if there is none, or if its file is not as it was published."""
    pointer = read_cache(_folder(home) / "CURRENT")
    while (generation := _pointed_at(home, pointer)) is None:
        pointer, before = read_cache(_folder(home) / "CURRENT"), pointer
        if pointer == before:  # else it was replaced between the two looks
            break
    return generation


def _pointed_at(home: Home, pointer: dict[str, Any]) -> Generation | None:
    try:
        path = _folder(home) / pointer["file"]
        is_intact = _state(path) == pointer["state"]
        inputs = pointer["documents"], pointer["method"], pointer["exports"]
        return Generation(path, *inputs) if is_intact else None
    except (KeyError, TypeError, OSError):
        return None


def new_generation_path(home: Home) -> Path:
    _let_go()  # its builder opens the present one in another way
    _folder(home).mkdir(parents=True, exist_ok=True)
    return _folder(home) / f"gen-{uuid.uuid4().hex[:12]}.duckdb"


def publish(home: Home, generation: Generation) -> None:
    """Call it under the home's lock, once the file is closed."""
    with generation.path.open("rb") as file:
        os.fsync(file.fileno())
    replaced = current_generation(home)
    pointer = {
        "file": generation.path.name,
        "state": _state(generation.path),
        "documents": generation.documents,
        "exports": generation.exports,
        "method": generation.method,
    }
    write_atomically(_folder(home) / "CURRENT", json.dumps(pointer))
    if replaced:
        replaced.path.touch()  # its grace begins now
    for path in _folder(home).glob("gen-*"):
        is_old = abs(time.time() - path.stat().st_mtime) > _GRACE_SECONDS
        if is_old and path != generation.path and path.is_file():
            path.unlink()


def outdate_record(home: Home) -> None:
    """Readers keep it, but the next build is due and carries no row over. Under the home's lock."""
    if current_generation(home):
        path = _folder(home) / "CURRENT"
        write_atomically(path, json.dumps(read_cache(path) | {"method": ""}))


@contextmanager
def connect(home: Home) -> Iterator["DuckDBPyConnection"]:
    """The newest generation, read-only and shut off from other files."""
    import duckdb

    generation = current_generation(home)
    if generation is None:
        raise VitaError(f"{home.root} has no record yet. Run `vita update-trends`.")
    config = {**OFFLINE, "enable_external_access": False, "lock_configuration": True}
    try:
        with duckdb.connect(generation.path, read_only=True, config=config) as connection:
            if (kept := _KEPT.get()) is not None and generation.path not in kept:
                _let_go()
                kept[generation.path] = duckdb.connect(
                    generation.path, read_only=True, config=config
                )
            yield connection
    except duckdb.Error as error:
        if not is_damage(error):
            raise
        with suppress(OSError):
            generation.path.touch()  # so that it is no longer as it was published
        raise VitaError(f"{generation.path} is damaged. Run `vita update-trends`.") from None


@contextmanager
def kept_open() -> Iterator[None]:
    """Within it the newest generation stays open, so that each query's connection costs little."""
    if _KEPT.get() is not None:
        yield
        return
    token = _KEPT.set({})
    try:
        yield
    finally:
        _let_go()
        _KEPT.reset(token)


def _let_go() -> None:
    kept = _KEPT.get() or {}
    while kept:
        kept.popitem()[1].close()


def _folder(home: Home) -> Path:
    return home.cache / "store"


def _state(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]

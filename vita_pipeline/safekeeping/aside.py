"""A private file of any size that takes its name only once it is whole."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from vita_pipeline.home import VitaError
from vita_pipeline.home.files import PARTIAL

_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def written_aside(path: Path, *, may_replace: bool = False) -> Iterator[IO[bytes]]:
    """Where the system allows, it has no name until then, so that a kill leaves nothing."""
    if path.is_dir():
        raise VitaError(f"Nothing was written: {path} is a folder. Name a file.")
    if not path.parent.is_dir():
        raise VitaError(f"Nothing was written: there is no folder {path.parent}. Make it first.")
    if path.exists() and not path.is_file():
        raise VitaError(f"Nothing was written: {path} is not a plain file. Name another place.")
    _refuse_taken(path, may_replace=may_replace)
    partial = None
    try:
        if (descriptor := _nameless(path.parent)) is None:
            descriptor, partial = _named(path.parent)
        with open(descriptor, "w+b") as file:  # noqa: PTH123
            yield file
            file.flush()
            os.fsync(descriptor)
            partial = partial or _give_a_name(file, path.parent)
        _refuse_taken(path, may_replace=may_replace)
        _rename(partial, path, may_replace=may_replace)
        sync_folder(path.parent)
    except OSError as error:
        raise VitaError(f"{path} was not written: {error.strerror or error}.") from error
    finally:
        if partial:
            partial.unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """So that a new name outlasts a power cut. Not every file system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def private(path: str, flags: int) -> int:
    """An opener for `open`."""
    return os.open(path, flags, 0o600)


def _refuse_taken(path: Path, *, may_replace: bool) -> None:
    if os.path.lexists(path) and not may_replace:
        raise VitaError(
            f"Nothing was written: {path} is there already. "
            "Name another place, or give --force to replace it."
        )


def _nameless(folder: Path) -> int | None:
    with suppress(OSError, AttributeError):
        return os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o600)  # type: ignore[attr-defined,unused-ignore]
    return None


def _named(folder: Path) -> tuple[int, Path]:
    descriptor, name = tempfile.mkstemp(PARTIAL, ".", folder)
    return descriptor, Path(name)


def _give_a_name(file: IO[bytes], folder: Path) -> Path:
    partial = folder / f".{os.urandom(8).hex()}{PARTIAL}"
    try:
        # With a folder's descriptor, Python calls `linkat`, which follows the link.
        os.link(_OPEN_FILES / str(file.fileno()), partial, src_dir_fd=file.fileno())
    except OSError:
        file.seek(0)
        try:
            with open(partial, "xb", opener=private) as copy:
                shutil.copyfileobj(file, copy)
                copy.flush()
                os.fsync(copy.fileno())
        except BaseException:
            partial.unlink(missing_ok=True)
            raise
    return partial


def _rename(partial: Path, path: Path, *, may_replace: bool) -> None:
    if not may_replace:
        try:
            os.link(partial, path)  # which, unlike a rename, fails if the name was just taken
            return
        except FileExistsError:
            raise
        except OSError:
            pass  # a memory stick has no links
    partial.replace(path)

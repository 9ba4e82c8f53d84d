"""Writing so that a kill at any moment leaves the old file or the new one, never a part."""

import codecs
import functools
import json
import os
import re
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import Any

from vita_pipeline.home.errors import VitaError, unwritable
from vita_pipeline.home.paths import Home

PARTIAL = ".vita-partial"  # ends the name of what is half written; backups and git leave it out
_WRITER = re.compile(r"\.(\d{1,9})-")


def write_atomically(path: Path, content: str | bytes, *, private: bool = False) -> None:
    data = content.encode("utf-8", "surrogateescape") if isinstance(content, str) else content
    partial = path.with_name(f".{os.getpid()}-{threading.get_ident()}{PARTIAL}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _clear_once(path.parent)
        with partial.open("wb") as file:
            if private:
                partial.chmod(0o600)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        if partial.is_file():
            partial.unlink()
        raise unwritable(path, error) from error


def append_to_log(
    path: Path, line: bytes, *, private: bool = False, is_durable: bool = False
) -> None:
    """One write to the end, so that the lines of several processes do not mix. Raises OSError.

    A last line that a crash cut short is ended first, so that it spoils no other.
    """
    mode = 0o600 if private else 0o666
    with open(path, "ab+", buffering=0, opener=functools.partial(os.open, mode=mode)) as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        gap = b"\n" * (file.read(1) not in (b"", b"\n"))
        append_whole(file, gap + line + b"\n", is_durable=is_durable)


def append_whole(file: FileIO, data: bytes, *, is_durable: bool) -> None:
    """To a file that is open for appending. On a full disk, what did fit is taken back."""
    written = 0
    try:
        while written < len(data):
            written += file.write(data[written:])
        if is_durable:
            os.fsync(file.fileno())
    except OSError:
        if written and file.tell() == os.fstat(file.fileno()).st_size:  # no one wrote after it
            file.truncate(file.tell() - written)
        raise


def remove_partial_files(folder: Path) -> None:
    """Clear what killed writers left, and nothing of one that is at work."""
    for path in folder.glob(f".*{PARTIAL}"):
        if (writer := _WRITER.match(path.name)) and not is_alive(int(writer[1])):
            with suppress(OSError):
                path.unlink()


_clear_once = functools.cache(remove_partial_files)


def is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def decode_text(content: bytes) -> str:
    """Text as editors save it: UTF-8, UTF-16 with its mark, or the Windows code page."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


def printable(name: str) -> str:
    """A file name in a legacy encoding, made fit for JSON."""
    return name.encode("utf-8", "replace").decode()


def read_cache(path: Path) -> dict[str, Any]:
    """A disposable JSON object; one that is missing or damaged is empty."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}


def refuse_newer(path: Path, version: object, *, known: int) -> None:
    if isinstance(version, int) and version > known:
        raise VitaError(f"{path} was written by a newer VITA (format {version}). Upgrade VITA.")


@contextmanager
def named_lock(home: Home, name: str, *, is_reentrant: bool = True) -> Iterator[None]:
    """The system frees it when its holder dies."""
    from filelock import FileLock

    home.cache.mkdir(exist_ok=True)
    with FileLock(home.cache / name, is_singleton=is_reentrant):
        yield


@contextmanager
def home_lock_within(home: Home, seconds: float) -> Iterator[bool]:
    """False, and no lock, if another writer keeps it for that long."""
    from filelock import FileLock, Timeout

    home.cache.mkdir(exist_ok=True)
    lock = FileLock(home.cache / "lock", is_singleton=True)
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def home_lock(home: Home) -> AbstractContextManager[None]:
    """One writer at a time."""
    return named_lock(home, "lock")

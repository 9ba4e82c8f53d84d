"""The one kind of error that is meant for the person rather than the programmer."""

import errno
import os

DISK_FULL = "The disk is full. Make room, and run the command again."
_SQLITE_WITHOUT_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")


class VitaError(Exception):
    """The message names the file or item, the cause and the next step."""


def causes_of(error: BaseException | None) -> list[BaseException]:
    """Itself, and what led to it. Dagster raises an error from its own wrapper, which is a ring."""
    chain: list[BaseException] = []
    while error is not None and not any(error is each for each in chain):
        chain.append(error)
        error = error.__cause__ or error.__context__
    return chain


def is_disk_full(error: BaseException) -> bool:
    """By itself or by what led to it. DuckDB and Polars pass on only the system's words."""
    words = [os.strerror(number) for number in (errno.ENOSPC, errno.EDQUOT)]
    return any(
        getattr(cause, "sqlite_errorname", "") in _SQLITE_WITHOUT_ROOM
        or any(each in str(cause) for each in words)
        for cause in causes_of(error)
    )


def unwritable(path: object, error: OSError) -> VitaError:
    step = f" {DISK_FULL}" if is_disk_full(error) else ""
    return VitaError(f"{path} cannot be written: {error.strerror}.{step}")


def explain(error: Exception) -> str:
    if isinstance(error, VitaError):
        is_unsaid = is_disk_full(error) and DISK_FULL not in str(error)
        return f"{error} {DISK_FULL}" if is_unsaid else str(error)
    if is_disk_full(error):
        name = error.filename if isinstance(error, OSError) else None
        return f"{name} cannot be written. {DISK_FULL}" if name else DISK_FULL
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror}. Mend that, and try again."
    return (  # without its message, which may quote a secret or a value
        f"VITA failed on an error of its own ({type(error).__name__}). VITA_DEBUG=1 shows where."
    )

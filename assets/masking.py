"""Keep errors' messages out of Dagster's history: they can quote a value or name a file.

Dagster then stores an id in an error's place, and `.vita/errors.log` has the id with the error's
type and place.
"""

import logging
import os
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import dagster as dg

from vita_pipeline.home import Home
from vita_pipeline.home.files import append_to_log

_LARGEST_LOG = 200_000
_is_awaited = ContextVar("is_awaited", default=False)


def errors_file(home: Home) -> Path:
    return home.cache / "errors.log"


def mask_errors(home: Home) -> None:
    """For every step, sensor, schedule and resource that this process runs."""
    os.environ["DAGSTER_REDACT_USER_CODE_ERRORS"] = "1"
    logger = logging.getLogger("dagster.redacted_errors")
    logger.handlers, logger.propagate = [_Places(errors_file(home))], False


@contextmanager
def unmasked() -> Iterator[None]:
    """Around a run that raises its error, which Dagster would store whole as the run's failure."""
    token = _is_awaited.set(True)
    try:
        yield
    except _Masked as masked:
        error = masked.error
    else:
        return
    finally:
        _is_awaited.reset(token)
    raise error


class _Masked(Exception):
    def __init__(self, error: BaseException) -> None:
        super().__init__(f"{type(error).__name__}. The command that began the run gave the cause.")
        self.error = error


class _Places(logging.Handler):
    """Dagster hands each error here before it masks it."""

    def __init__(self, file: Path) -> None:
        super().__init__()
        self._file = file

    def emit(self, record: logging.LogRecord) -> None:
        caught = error = record.exc_info[1] if record.exc_info else None
        if isinstance(caught, dg.DagsterUserCodeExecutionError):
            error = caught.user_exception
            if _is_awaited.get() and error:
                caught.user_exception = _Masked(error)
        frames = traceback.walk_tb(error.__traceback__ if error else None)
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))
        lines = [f"{stamp} {record.msg}: {type(error).__name__}"]
        lines += [f"  {frame.f_code.co_filename}:{line}" for frame, line in frames]
        with suppress(OSError):
            if self._file.exists() and self._file.stat().st_size > _LARGEST_LOG:
                self._file.unlink()
            append_to_log(self._file, os.fsencode("\n".join(lines)))

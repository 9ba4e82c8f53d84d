"""Who holds the home's locks, and whether the ports are free."""

import fcntl
import os
import shlex
import socket
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vita_pipeline.checkup.findings import Check, Found, Patient, ok, warning

_LOCKS = Path("/proc/locks")


def _lock(patient: Patient) -> Iterator[Found]:
    path = patient.home.cache / "lock"
    if not _is_held(path):
        return
    holder = _holder(path)
    end = (
        f"`kill {holder}`" if holder else f"the process that `lsof {shlex.quote(str(path))}` names"
    )
    yield warning(
        f"{f'Process {holder}' if holder else 'A process'} is writing to the home; others wait.",
        f"Let it finish. If it hangs, end it ({end}): nothing is lost. Do not delete the lock.",
    )


def _ports(patient: Patient) -> Iterator[Found]:
    path = patient.home.cache / "up.lock"
    if _is_held(path):
        holder = _holder(path)
        yield ok(f"`vita up` is running for this home{f', as process {holder}' if holder else ''}.")
        return
    for option, port in patient.ports.items():
        with socket.socket() as probe:  # bound and never listening, so it is in no one's way
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind(("127.0.0.1", port))
            except OSError as error:
                yield warning(
                    f"Port {port} cannot be used: {error.strerror}.",
                    f"Stop what `lsof -i :{port}` names, which may be a VITA of yours, or choose "
                    f"another: `vita up {option} PORT`.",
                )


def _is_held(path: Path) -> bool:
    """Not through filelock, which would make or empty the file."""
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def _holder(path: Path) -> int | None:
    """Only Linux tells."""
    with suppress(OSError, ValueError):
        status = path.stat()
        file = f"{os.major(status.st_dev):02x}:{os.minor(status.st_dev):02x}:{status.st_ino}"
        for line in _LOCKS.read_text("ascii").splitlines():
            match line.split():
                case [_, "FLOCK", _, "WRITE", pid, locked, *_] if locked == file and int(pid) > 0:
                    return int(pid)
    return None


CHECKS = [
    Check("lock", _lock, "No one is writing to the home."),
    Check("ports", _ports, "Free for `vita up`, which is not running.", needs=()),
]

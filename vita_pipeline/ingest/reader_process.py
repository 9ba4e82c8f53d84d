"""A process that reads documents, which a bad one may crash or hang at no other's cost.

The standard library's pools cannot end a single stuck task, lose every task when one process
dies, and would import Dagster again in each.
"""

import json
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass

from vita_pipeline.documents.extract import failed_extraction
from vita_pipeline.documents.extraction import Extraction
from vita_pipeline.documents.language.dates import DateOrder
from vita_pipeline.home import VitaError
from vita_pipeline.home.patience import LOOK_SECONDS, Patience

_COMMAND = [sys.executable, "-P", "-m", "vita_pipeline.ingest.worker"]
_REPRINT = "Print it to a new PDF and add that."
_early: dict[str | None, "subprocess.Popen[bytes]"] = {}  # by home, until a reader takes it


@dataclass(frozen=True, slots=True, repr=False)  # Dask logs the arguments of a task that fails
class Request:
    path: str
    date_order: DateOrder | None
    password: str | None
    # The rest stands in for a home that the process cannot see.
    content: bytes = b""
    markers: str | None = None
    now: str | None = None


class ReaderProcess:
    def __init__(self, root: str | None) -> None:
        self._root = root  # of the home; None on a cluster
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = threading.Event()

    def read(self, request: Request, seconds: float) -> Extraction:
        """A process that dies may have been killed from outside, so a new one tries again."""
        for is_last in (False, True):
            process = self._process = self._process or self._start()
            if process is None:
                if is_last:
                    raise VitaError(
                        "The document reader did not start. Try again, or install VITA anew."
                    )
                continue
            reply, is_late = self._ask(process, request, seconds)
            if reply.endswith(b"\n"):
                if is_late:  # by a hair, and killed all the same
                    self._stop()
                return Extraction.model_validate_json(reply)
            ending = self._stop()
            if self._closed.is_set():
                raise VitaError("The reading was stopped. Run `vita update-trends` to go on.")
            if is_late:
                cause = f"reading it took longer than {seconds:g} seconds. {_REPRINT}"
                break
            cause = f"it crashed the PDF reader. {_REPRINT}"
            if ending == -signal.SIGKILL:
                cause = (
                    "its reader was killed twice, most likely for want of memory. Free some or "
                    "set pipeline.workers = 1, then rename the file to have it read again."
                )
        return failed_extraction(request.path, cause)

    def close(self) -> None:
        """From any thread."""
        self._closed.set()
        self._stop()

    def _ask(
        self, process: "subprocess.Popen[bytes]", request: Request, seconds: float
    ) -> tuple[bytes, bool]:
        """The reply, and whether the process was killed for taking too long."""
        assert process.stdin and process.stdout
        answered, late = threading.Event(), threading.Event()

        def watch() -> None:
            patience = Patience(seconds)
            while not answered.wait(LOOK_SECONDS):
                if patience.has_run_out() or self._closed.is_set():
                    late.set()
                    process.kill()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        reply = b""
        with suppress(OSError, ValueError):
            line = json.dumps(asdict(request) | {"content": len(request.content)})
            process.stdin.writelines([line.encode(), b"\n", request.content])
            process.stdin.flush()
            reply = process.stdout.readline()
        answered.set()
        watcher.join()
        return reply, late.is_set()

    def _start(self) -> "subprocess.Popen[bytes] | None":
        process = _early.pop(self._root, None) or _launch(self._root)
        if process.stdout and process.stdout.readline() == b"ready\n":
            return process
        process.communicate()
        return None

    def _stop(self) -> int | None:
        """Gives the exit status."""
        process, self._process = self._process, None
        if process is None:
            return None
        return _end(process)


@contextmanager
def started_early(root: str) -> Iterator[None]:
    """The home's first reader loads while the caller does other things, such as load Dagster."""
    _early[root] = process = _launch(root)
    try:
        yield
    finally:
        if _early.pop(root, None):
            _end(process)


def _launch(root: str | None) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    command = [*_COMMAND, root or ""]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


def _end(process: "subprocess.Popen[bytes]") -> int:
    process.kill()
    with suppress(OSError), process:
        pass  # leaving closes the pipes and waits
    return process.wait()

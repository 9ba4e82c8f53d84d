"""Have a Dask cluster read documents. It shares no disk with the home, so it is sent the bytes."""

import logging
import threading
import uuid
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vita_pipeline.documents.extract import failed_extraction
from vita_pipeline.documents.extraction import Extraction
from vita_pipeline.documents.pages.errors import UnreadableFileError
from vita_pipeline.documents.pages.opening import MAX_BYTES, read_content
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.patience import LOOK_SECONDS, Patience
from vita_pipeline.home.waiting import run_for
from vita_pipeline.ingest import remote
from vita_pipeline.ingest.reader_process import ReaderProcess, Request
from vita_pipeline.ingest.scanning import on_disk

if TYPE_CHECKING:
    from distributed import Client, Future

_CONNECT_SECONDS = 10
_ALONE_SECONDS = 30  # without a worker; enough for a cluster to replace one
_MOST_DOCUMENTS, _MOST_BYTES = 256, 256 * 2**20  # on their way at once
_INSTALL = "Install the same VITA, with the same extras, on the scheduler and every worker"


class Cluster:
    """Threads may share one."""

    def __init__(self, home: Home, address: str) -> None:
        self._home, self._address = home, address
        self._versions = remote.versions()
        file = home.markers_file
        self._markers = file.read_bytes().decode("latin-1") if file.is_file() else None
        self._room, self._bytes = threading.Condition(), 0
        self._closed = threading.Event()
        self._client = self._connect()
        try:
            self.threads = min(self._wait_for_workers(), _MOST_DOCUMENTS)
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def read(self, request: Request, seconds: float) -> Extraction:
        from distributed import KilledWorker

        path = on_disk(Path(request.path))
        try:
            with self._room_for(path):
                sent = replace(
                    request,
                    path=f"report{Path(request.path).suffix}",
                    content=read_content(path),
                    markers=self._markers,
                    now=clock.now().isoformat(),
                )
                extraction = self._send(sent, seconds)
        except UnreadableFileError as error:
            return failed_extraction(request.path, str(error))
        except KilledWorker:
            # Dask has given it up. Whether it or the workers were at fault is found out here.
            reader = ReaderProcess(str(self._home.root))
            try:
                return reader.read(request, seconds)
            finally:
                reader.close()
        extraction.source_file = request.path
        return extraction

    def close(self) -> None:
        self._closed.set()
        with suppress(Exception):  # the scheduler may be gone
            run_for(_CONNECT_SECONDS, lambda: self._client.run(remote.rest, on_error="ignore"))
        with suppress(Exception):
            self._client.close(timeout=_CONNECT_SECONDS)

    def _connect(self) -> "Client":
        try:
            from distributed import Client
            from distributed.versions import VersionMismatchWarning
        except ImportError:
            raise self._failure("needs the `dask` extra", "Install it") from None
        # They speak of what is told here in plain words, with tracebacks.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            return Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # of sockets, TLS or Dask's configuration
            what = f"cannot be reached ({str(error).strip().partition(chr(10))[0]})"
            raise self._failure(what, "Start it or mend the address") from None

    def _count_threads(self) -> int | None:
        """None if the scheduler does not answer."""
        try:
            return int(sum(run_for(_CONNECT_SECONDS, self._client.nthreads).values()))
        except Exception:
            return None

    def _wait_for_workers(self) -> int:
        patience = Patience(_ALONE_SECONDS)
        while not (threads := self._count_threads()):
            if patience.has_run_out() or self._closed.wait(LOOK_SECONDS):
                what = "does not answer any more" if threads is None else "has no workers"
                raise self._failure(what, "Start it again with some")
        return threads

    def _check_workers(self) -> None:
        """Before any report is sent."""
        answers = {}
        with suppress(Exception):  # each task asks again
            ask = self._client.run
            answers = run_for(60, lambda: ask(remote.difference, self._versions, on_error="return"))
        for worker, fault in answers.items():
            if fault and not isinstance(fault, OSError):  # else it has just left
                what = fault if isinstance(fault, str) else "cannot load this VITA"
                raise self._failure(f"has a worker, {worker}, that {what}", _INSTALL)

    def _send(self, request: Request, seconds: float) -> Extraction:
        from distributed import KilledWorker

        future = None
        try:
            # Without a key, Dask would name the task by a hash of its arguments.
            key = f"vita-read-{uuid.uuid4().hex}"
            future = self._client.submit(remote.read, request, seconds, self._versions, key=key)
            fault, reply = self._result(future)
        except (KilledWorker, VitaError):
            raise
        except (ImportError, AttributeError, RuntimeError) as error:
            raise self._failure(f"cannot run VITA ({type(error).__name__})", _INSTALL) from None
        except Exception:
            raise self._failure("does not answer any more", "Start it again") from None
        finally:
            if future:
                future.release()
        if fault:
            raise self._failure(f"has a worker that {fault}", _INSTALL)
        return Extraction.model_validate_json(reply)

    def _result(self, future: "Future[Any]") -> Any:
        """Dask gives a lost worker's task to another, and waits for ever if there is none."""
        while not self._closed.is_set():
            with suppress(TimeoutError):
                return future.result(timeout=1)
            self._wait_for_workers()
        raise CancelledError

    @contextmanager
    def _room_for(self, path: Path) -> Iterator[None]:
        size = 0
        with suppress(OSError):
            size = min(path.stat().st_size, MAX_BYTES)
        with self._room:
            self._room.wait_for(lambda: not self._bytes or self._bytes + size <= _MOST_BYTES)
            self._bytes += size
        try:
            yield
        finally:
            with self._room:
                self._bytes -= size
                self._room.notify_all()

    def _failure(self, what: str, step: str) -> VitaError:
        return VitaError(
            f"The cluster at {self._address} {what}. {step}, or take pipeline.cluster out of "
            "vita.toml to read on this machine. `vita update-trends` then reads what is left."
        )

"""Read documents in parallel, in processes of this machine or on a cluster."""

import queue
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Protocol

from vita_pipeline.corrections.applying import hold_if_anothers
from vita_pipeline.documents.extraction import Extraction
from vita_pipeline.documents.second_reader import SecondReader, SecondReading
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.cores import usable_cores
from vita_pipeline.home.settings import Pipeline, Settings
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.ingest.reader_process import ReaderProcess, Request
from vita_pipeline.ingest.survey import Task

_TASKS_PER_WORKER = 8  # starting a process costs about as much as reading this many reports


class _Reader(Protocol):
    def read(self, request: Request, seconds: float) -> Extraction: ...
    def close(self) -> None: ...


def read_documents(
    home: Home, tasks: Sequence[Task], settings: Settings
) -> Iterator[tuple[Task, SecondReading]]:
    """Yield each as it is done. After `batch_seconds` no more are begun, but one always is.

    If a reader is at fault, those that others have begun are still yielded, and then it raises.
    """
    if not tasks:
        return
    limits = settings.pipeline
    second_reader = SecondReader(settings.model, home_catalogue(home), home=home)
    readers = _readers(home, limits, len(tasks))
    idle: queue.SimpleQueue[_Reader] = queue.SimpleQueue()
    for reader in readers:
        idle.put(reader)
    deadline, first = time.monotonic() + limits.batch_seconds, threading.Lock()
    is_stopped = threading.Event()
    faults: list[VitaError] = []

    def read(task: Task) -> tuple[Task, SecondReading] | None:
        reader = idle.get()
        try:
            is_late = not first.acquire(blocking=False) and time.monotonic() > deadline
            if is_late or is_stopped.is_set():
                return None
            request = Request(str(home.root / task.source), task.date_order, task.password)
            extraction = reader.read(request, limits.document_seconds)
        except VitaError as error:
            faults.append(error)
            is_stopped.set()
            return None
        finally:
            idle.put(reader)
        # What is another person's, or was dropped, is not sent.
        hold_if_anothers(extraction, task.birth_date)
        if task.is_dropped:
            return task, SecondReading(extraction, "not_asked")
        return task, second_reader.read(
            extraction,
            home.root / task.source,
            requested=task.is_model_requested,
            password=task.password,
            date_order=task.date_order,
        )

    # A thread that waits for the model leaves its process to the next document.
    threads = ThreadPoolExecutor(len(readers) + settings.model.concurrency * settings.model.enabled)
    try:
        for future in as_completed([threads.submit(read, task) for task in tasks]):
            if done := future.result():
                yield done
        if faults:
            raise faults[0]
    finally:
        is_stopped.set()
        threads.shutdown(wait=False, cancel_futures=True)
        for reader in set(readers):
            reader.close()


def _readers(home: Home, limits: Pipeline, tasks: int) -> Sequence[_Reader]:
    """One for each document that may be read at once."""
    if limits.cluster:
        from vita_pipeline.ingest.cluster import Cluster

        cluster = Cluster(home, limits.cluster)
        return [cluster] * (limits.workers or cluster.threads)
    count = min(limits.workers or usable_cores(), 1 + tasks // _TASKS_PER_WORKER)
    return [ReaderProcess(str(home.root)) for _ in range(count)]

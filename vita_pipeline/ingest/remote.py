"""What runs on the workers of a Dask cluster. Each thread reads in a process of its own."""

import queue
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from vita_pipeline.documents.pages.opening import ocr_version
from vita_pipeline.home import VitaError
from vita_pipeline.home.fingerprints import code_version
from vita_pipeline.ingest.reader_process import ReaderProcess, Request

Versions = dict[str, str | None]
_LIBRARIES = ("pymupdf", "pillow", "onnxruntime", "opencv-python-headless")

_idle: queue.SimpleQueue[ReaderProcess] = queue.SimpleQueue()


def versions() -> Versions:
    """Of all that decides what a document is read as."""
    # Not from the cache: a worker outlives upgrades, and starts its readers from the disk.
    code = code_version.__wrapped__("documents", "markers", "corrections", "ingest")
    found: Versions = {"VITA": code, "the `ocr` extra": ocr_version()}
    for name in _LIBRARIES if ocr_version() else _LIBRARIES[:2]:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


def difference(wanted: Versions) -> str | None:
    """The first way in which this worker would read otherwise than the home."""
    own = versions()
    for name in wanted | own:
        if own.get(name) != wanted.get(name):
            theirs, ours = own.get(name) or "none", wanted.get(name) or "none"
            return f"has another version of {name} ({theirs}; this machine has {ours})"
    return None


def read(request: Request, seconds: float, wanted: Versions) -> tuple[str | None, str]:
    """What is wrong with this worker, or the extraction as JSON."""
    if fault := difference(wanted):  # it may have joined after the others were asked
        return fault, ""
    try:
        reader = _idle.get_nowait()
    except queue.Empty:
        reader = ReaderProcess(None)
    try:
        return None, reader.read(request, seconds).model_dump_json()
    except (VitaError, OSError):
        return "cannot start VITA's document reader", ""
    finally:
        _idle.put(reader)


def rest() -> None:
    """End the idle readers, which hold the OCR models and what they last read."""
    with suppress(queue.Empty):
        while True:
            _idle.get_nowait().close()

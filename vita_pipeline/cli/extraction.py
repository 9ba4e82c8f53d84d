"""`vita extract`: read files outside any home's record, and show them as tables."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from vita_pipeline.cli.output import print_table, say
from vita_pipeline.documents import Extraction, Result, extract_file
from vita_pipeline.documents.language.dates import DateOrder
from vita_pipeline.home import Home
from vita_pipeline.home.cores import usable_cores
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ingest.catalogue import home_catalogue

_FILES_PER_WORKER = 3


def read_files(
    home: Home, files: Sequence[str], date_order: DateOrder | None, password: str | None
) -> Iterator[tuple[Extraction, str | None]]:
    """In order, each with why the model gave no second reading, if it was asked and did not."""
    catalogue, settings = home_catalogue(home), load_settings(home)
    model = settings.model
    read = _in_parallel(
        partial(_read, home, date_order, password), files, settings.pipeline.workers
    )
    if not model.enabled:
        yield from ((extraction, None) for extraction in read)
        return
    from concurrent.futures import ThreadPoolExecutor

    from vita_pipeline.documents.second_reader import SecondReader

    second = SecondReader(model, catalogue, home=None)
    again = partial(second.read, password=password, date_order=date_order)
    with ThreadPoolExecutor(model.concurrency) as threads:
        # PyMuPDF is not made for threads, so all local reading is done first.
        pairs = list(zip(read, map(Path, files), strict=True))
        for reading in threads.map(lambda pair: again(*pair), pairs):
            yield reading.extraction, reading.error


def _read(home: Home, date_order: DateOrder | None, password: str | None, file: str) -> Extraction:
    catalogue = home_catalogue(home)
    return extract_file(file, catalogue=catalogue, date_order=date_order, password=password)


def _in_parallel(
    read: Callable[[str], Extraction], files: Sequence[str], workers: int
) -> Iterator[Extraction]:
    """Forked processes start with what is loaded by now. Only Linux forks safely."""
    workers = min(workers or usable_cores(), len(files) // _FILES_PER_WORKER)
    if workers < 2 or sys.platform != "linux":
        yield from map(read, files)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    import pymupdf  # noqa: F401

    with ProcessPoolExecutor(workers, get_context("fork")) as processes:
        # The largest first, so that no process is left alone with one at the end.
        begun = {f: processes.submit(read, f) for f in sorted(set(files), key=_size, reverse=True)}
        yield from (begun[file].result() for file in files)


def _size(file: str) -> int:
    return Path(file).stat().st_size if Path(file).is_file() else 0


def print_extraction(extraction: Extraction) -> None:
    about = (extraction.document_type, extraction.document_date or "undated", extraction.lab_name)
    say(f"{extraction.source_file}: {', '.join(str(part) for part in about if part)}")
    if results := list(extraction.results()):
        print_table(
            ("Marker", "Value", "Unit", "Reference", "Status", "Page", "Note"),
            map(_row, results),
            bold=[result.status in ("high", "low") for result in results],
        )
    for study in extraction.imaging.studies if extraction.imaging else ():
        say(f"{study.date or 'undated'}: {study.title or study.modality}")
        say(f"  Impression: {study.impression or 'none is printed'}")
        if study.measurements_mm:
            say(f"  Sizes in mm: {', '.join(f'{size:g}' for size in study.measurements_mm)}")
    for problem in extraction.problems:
        say(f"review: {problem.message}" + (f": {problem.line}" if problem.line else ""))


def _row(result: Result) -> list[str]:
    notes = [f"of {result.date}"] if result.date else []
    notes += [] if result.marker_id else ["not in the catalogue"]
    notes += [f"review: {reason}" for reason in result.review_reasons]
    cells = (result.unit, result.reference_range, result.status, result.page, "; ".join(notes))
    value = f"{result.comparator or ''}{result.value}"
    return [result.marker, value, *(str(cell or "") for cell in cells)]

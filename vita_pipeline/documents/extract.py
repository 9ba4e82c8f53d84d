"""From a file to its extraction."""

import hashlib
import os
from datetime import UTC, datetime
from pathlib import Path

from vita_pipeline.documents.body import read_body_report
from vita_pipeline.documents.checks.patients import other_patients
from vita_pipeline.documents.checks.values import check_extraction
from vita_pipeline.documents.document import Document
from vita_pipeline.documents.extraction import Extraction, Problem
from vita_pipeline.documents.imaging import read_imaging_report
from vita_pipeline.documents.labs.reader import read_lab_report
from vita_pipeline.documents.language.dates import DateOrder
from vita_pipeline.documents.pages.errors import UnreadableFileError
from vita_pipeline.documents.pages.opening import open_pages, read_content
from vita_pipeline.documents.panels import observe
from vita_pipeline.documents.tabular import read_table_file, table_format
from vita_pipeline.home import clock
from vita_pipeline.home.files import printable
from vita_pipeline.markers import Catalogue, load_catalogue

# Each fills in the extraction and returns True, or leaves it alone. The lab reader takes the most,
# so it goes last.
_READERS = (read_body_report, read_imaging_report, read_lab_report)


def extract_file(
    path: Path | str,
    *,
    catalogue: Catalogue | None = None,
    date_order: DateOrder | None = None,
    password: str | None = None,
    cache: Path | None = None,
    content: bytes | None = None,
) -> Extraction:
    """Read one document. A file that cannot be read gives an extraction with a `failure`.

    `cache` is a folder for what OCR has read, so that a second reading is quick. With `content`,
    the path only names the file.
    """
    extraction, catalogue = blank_extraction(str(path)), catalogue or load_catalogue()
    # A clock pinned to the past must not make a true date look like the future.
    today = max(extraction.extracted_at, datetime.now(UTC)).date()
    try:
        content = read_content(Path(path)) if content is None else content
        suffix = Path(path).suffix
        extraction.sha256 = hashlib.sha256(content).hexdigest()
        if table_format(content, suffix):
            pages = []
            read_table_file(
                content, suffix, extraction, catalogue, date_order=date_order, today=today
            )
        else:
            pages = open_pages(content, suffix=suffix, password=password, cache=cache)
            _read(Document(pages, catalogue, date_order, today), extraction)
        check_extraction(extraction, pages, catalogue)
    except UnreadableFileError as error:
        return failed_extraction(str(path), str(error))
    except Exception as error:  # one strange file must not stop the others
        if os.environ.get("VITA_DEBUG"):
            raise
        cause = f"the reader failed on it ({type(error).__name__}). Please report this as a bug."
        return failed_extraction(str(path), cause)
    extraction.observations[:0] = observe(extraction, catalogue)
    return extraction


def _read(document: Document, extraction: Extraction) -> None:
    extraction.raw_text = document.text
    extraction.problems = [
        Problem(kind="no_text", message=f"page {page.number} {page.why_unread}", page=page.number)
        for page in document.pages
        if page.is_picture
    ]
    if any(read(document, extraction) for read in _READERS):
        extraction.birth_dates = document.dates.birth_dates()
        extraction.problems += other_patients(document)
    elif document.text.strip():
        message = "it is no report that VITA knows; its text is kept"
        extraction.problems.append(Problem(kind="document_type", message=message))
    elif not extraction.problems:
        extraction.problems.append(Problem(kind="document_type", message="it has no text to read"))


def failed_extraction(source_file: str, cause: str) -> Extraction:
    extraction = blank_extraction(source_file)
    extraction.problems = [Problem(kind="unreadable_file", message=cause)]
    return extraction


def blank_extraction(source_file: str) -> Extraction:
    now = clock.now().replace(microsecond=0)
    return Extraction(source_file=printable(source_file), extracted_at=now)

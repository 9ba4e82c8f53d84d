"""Bytes to numbered rows of text, whatever the encoding and separator, or from a workbook."""

import csv
import io
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from vita_pipeline.wearables.encodings import encoding_of
from vita_pipeline.wearables.records import ExportError

Row = tuple[int, int, list[str]]  # its first line, its last line, its cells

SEPARATORS = ",;\t|"
_MOST_COLUMNS = 200  # Our choice: the widest export has 54.
_DAMAGED = "the workbook is damaged. Open it in a spreadsheet and save it again as XLSX or CSV."


@dataclass(frozen=True, slots=True)
class Grid:
    rows: Callable[[], Iterator[Row]]
    separator: str = ""  # none in a workbook
    sheet: int = 0  # from 1 in a workbook
    ends_in_line: bool = False  # without a line end, as a download that broke off does


def open_grids(content: bytes) -> list[Grid]:
    """The sheets of a workbook, or a text as each separator would split it."""
    if content.startswith(b"PK\x03\x04"):
        return _sheets(content)
    encoding = encoding_of(content)
    if not encoding.startswith(("utf-16", "utf-32")):
        content = content.replace(b"\0", b"").rstrip(b"\x1a")
    is_open = not content[-4:].rstrip(b"\0").endswith((b"\n", b"\r"))
    return [
        Grid(partial(_text_rows, content, encoding, separator), separator, ends_in_line=is_open)
        for separator in SEPARATORS
    ]


def unwrapped(cells: list[str]) -> list[str]:
    """A spreadsheet that expects another separator puts each whole line into one cell."""
    if not cells or any(cells[1:]):
        return cells
    separator = max(SEPARATORS, key=cells[0].count)
    try:
        return next(csv.reader([cells[0]], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return cells


def _text_rows(content: bytes, encoding: str, separator: str) -> Iterator[Row]:
    text = io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace")
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
    last = 0
    try:
        for cells in reader:
            yield last + 1, (last := reader.line_num), cells
    except csv.Error:
        raise ExportError(
            f"line {last + 1} has a quotation mark that is never closed. "
            "Correct it, or export the file again."
        ) from None


def _sheets(content: bytes) -> list[Grid]:
    # Imported here, as they take longer to import than most exports take to read.
    import openpyxl  # It refuses XML entities, as defusedxml is installed.

    from vita_pipeline.documents.pages.docx import open_package
    from vita_pipeline.documents.pages.errors import UnreadableFileError

    try:
        open_package(content)
        with warnings.catch_warnings(action="ignore"):  # about styles that it would not keep
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
    except UnreadableFileError as error:
        raise ExportError(str(error)) from None
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise ExportError(_DAMAGED) from error
    return [
        Grid(partial(_sheet_rows, sheet), sheet=number)
        for number, sheet in enumerate(book.worksheets, 1)
    ]


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    try:
        sheet.reset_dimensions()  # Some programs declare a smaller sheet than they write.
        for number, values in enumerate(sheet.iter_rows(max_row=2**20, values_only=True), 1):
            cells = [_text(value) for value in values[:_MOST_COLUMNS]]
            while cells and not cells[-1]:
                cells.pop()
            yield number, number, cells
    except Exception as error:
        raise ExportError(_DAMAGED) from error


def _text(value: object) -> str:
    if isinstance(value, datetime):  # A sheet keeps a time as a fraction, a little off the second.
        return (value + timedelta(seconds=0.5)).isoformat(" ", "seconds")
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)

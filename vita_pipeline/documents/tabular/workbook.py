"""The sheets of an XLSX workbook, as the person sees them."""

import io
import re
import warnings
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from vita_pipeline.documents.pages.docx import open_package, part_names
from vita_pipeline.documents.pages.errors import UnreadableFileError
from vita_pipeline.documents.tabular.model import (
    MAX_CELLS,
    MAX_ROWS,
    Cell,
    Row,
    Sheet,
    check_count,
    typed_cell,
)

_LAST_ROW = 2**20  # of any sheet that Excel can open
_MONTH_ALONE = re.compile(r"(?:\[[^]]*\])?[my\W]+", re.IGNORECASE)
_LITERAL = re.compile(r'"([^"]*)"|\\(.)')
_NOT_CALCULATED = "its formula has no saved result; open the file in a spreadsheet and save it"


def read_workbook(content: bytes) -> list[Sheet]:
    if not content.startswith(b"PK"):
        raise UnreadableFileError(
            "the workbook has a password, or is in the old .xls format. "
            "Save a copy as XLSX or CSV, without a password."
        )
    import openpyxl  # It refuses XML entities, as defusedxml is installed.

    try:
        if part_names(content):
            open_package(content)
        with warnings.catch_warnings(action="ignore"):  # about styles that it would not keep
            values, formulas = (
                openpyxl.load_workbook(
                    io.BytesIO(content), read_only=True, data_only=data_only, keep_links=False
                )
                for data_only in (True, False)
            )
            return _sheets(values, formulas)
    except UnreadableFileError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise UnreadableFileError(
            "the workbook is damaged. Open it in a spreadsheet and save it again as XLSX or CSV."
        ) from error


def _sheets(values: Any, formulas: Any) -> list[Sheet]:
    sheets, cell_count, row_count = [], 0, 0
    for shown, written in zip(values.worksheets, formulas.worksheets, strict=True):
        # Some programs declare a smaller sheet than they write.
        shown.reset_dimensions()
        written.reset_dimensions()
        rows = []
        for number, (cells, sources) in enumerate(zip(shown.rows, written.rows, strict=True), 1):
            check_count(number, _LAST_ROW, "rows")
            if not cells:
                continue
            check_count(cell_count := cell_count + len(cells), MAX_CELLS, "cells")
            row = Row(number, [_cell(*pair) for pair in zip(cells, sources, strict=True)])
            if any(cell.text for cell in row.cells):
                check_count(row_count := row_count + 1, MAX_ROWS, "rows")
                rows.append(row)
        sheets.append(Sheet(shown.title, rows))
    return sheets


def _cell(cell: Any, source: Any) -> Cell:
    value = cell.value
    # Programs that cannot calculate save nothing for a formula, or a zero.
    if source.data_type == "f" and not value and cell.data_type not in ("str", "s", "b"):
        return Cell(str(getattr(source.value, "text", source.value)), fault=_NOT_CALCULATED)
    if value is None:
        return Cell()
    if cell.data_type == "e":
        return Cell(str(value), fault=f"the cell shows the error {value}")
    if isinstance(value, date):
        # `Mar-24` is stored as the first of the month.
        is_month = value.day == 1 and bool(_MONTH_ALONE.fullmatch(cell.number_format or ""))
        text = f"{value:%Y-%m}" if is_month else f"{value:%Y-%m-%d}"
        return Cell(text, fault="the spreadsheet has made a date of it")
    if isinstance(value, time | timedelta):
        return Cell(str(value), fault="the spreadsheet has made a time of it")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number(value, cell.number_format or "")
    return typed_cell(str(value))


def _number(value: float, number_format: str) -> Cell:
    """A format can show 0.054 as `5.4%`, and 5 as `<5` or `5 mg/L`."""
    form = number_format.split(";")[0]
    is_percent = "%" in _LITERAL.sub("", form)
    # Ten digits keep every measured one, and drop the noise of binary fractions.
    digits = f"{Decimal(f'{value * (100 if is_percent else 1):.10g}'):f}"
    literal = "".join(quoted or escaped for quoted, escaped in _LITERAL.findall(form)).strip()
    sign = re.match(r"[<>≤≥]?=?", literal or form)
    before = sign[0] if sign else ""
    after = "%" if is_percent else literal.removeprefix(before).strip()
    return Cell(f"{before}{digits} {after}".strip(), is_number=True)

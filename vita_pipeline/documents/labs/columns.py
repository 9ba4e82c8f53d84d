"""A table's columns, and which of them a spot on the page belongs to."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise
from math import inf
from statistics import median

from vita_pipeline.documents.labs.names import is_lab_code
from vita_pipeline.documents.language.dates import PrintedDate
from vita_pipeline.documents.language.tokens import Kind, tokenize
from vita_pipeline.documents.pages.layout import Cell, Line

_MARGIN = 70.0  # what starts this far right of the last column is no part of the table


class Role(StrEnum):
    # A title with words of several roles has the first of them: "Previous Result and Date".
    PREVIOUS = "previous"
    RANGE = "range"
    VALUE = "value"
    BAND = "band"  # a value column that also judges: "Out Of Range"
    UNIT = "unit"
    FLAG = "flag"
    METHOD = "method"
    NAME = "name"
    DATE = "date"
    SPECIMEN = "specimen"
    LOWER = "lower"
    UPPER = "upper"
    OTHER = "other"


ANY = frozenset(Role)
CURRENT = frozenset({Role.VALUE, Role.BAND})
MEASURED = CURRENT | {Role.PREVIOUS}


@dataclass(slots=True, eq=False)
class Column:
    x0: float
    x1: float
    words: tuple[str, ...]  # the roles that the title's words have
    band: str | None = None
    date: PrintedDate | None = None
    unit: str | None = None
    role: Role = Role.OTHER


@dataclass(slots=True, eq=False)
class Header:
    columns: list[Column]

    @property
    def names_tests(self) -> bool:
        return any(column.x0 > 0 for column in self.having({Role.NAME}))

    def having(self, roles: Collection[Role]) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def nearest(self, x0: float, x1: float, roles: Collection[Role] = ANY) -> Column | None:
        if x0 > self.columns[-1].x1 + _MARGIN:
            return None
        best, least = None, inf
        for column in self.columns:  # `gap_between`, spelt out: no line of the reader runs more
            if column.role in roles:
                gap = (x0 if x0 > column.x0 else column.x0) - (x1 if x1 < column.x1 else column.x1)
                if gap < least:
                    best, least = column, gap
        return best

    def side_by_side(self) -> list[tuple[float, "Header"]]:
        """The tables under this header, each with its left edge."""
        starts = [i for i, column in enumerate(self.columns) if column.role is Role.NAME][1:]
        parts = [self.columns[a:b] for a, b in zip([0, *starts], [*starts, None], strict=True)]
        if not all(Header(part).having(CURRENT) for part in parts):
            return [(float("-inf"), self)]
        edges = [max(part[0].x0 - 25, left[-1].x1) for left, part in pairwise(parts)]
        return list(zip([float("-inf"), *edges], map(Header, parts), strict=True))

    def fitted_to(self, lines: Sequence[Line]) -> "Header":
        """Move columns to where full rows have their numbers and ranges: titles are often off."""
        measured, ranges = self.having(MEASURED), self.having({Role.RANGE})
        seen: dict[Column, Sequence[Cell]] = {}
        if len(measured) > 1 and not self.having({Role.BAND}):
            rows = [row for line in lines if len(row := self._number_cells(line)) == len(measured)]
            seen.update(zip(measured, zip(*rows, strict=True), strict=False))
        if len(ranges) == 1:
            seen[ranges[0]] = [cell for line in lines if (cell := _range_cell(line))]
        fitted = {
            column: replace(column, x0=median(c.x0 for c in cells), x1=median(c.x1 for c in cells))
            for column, cells in seen.items()
            if len(cells) > 1
        }
        return Header([fitted.get(column, column) for column in self.columns])

    def _number_cells(self, line: Line) -> list[Cell]:
        numeric = MEASURED | {Role.RANGE, Role.LOWER, Role.UPPER, Role.OTHER}
        return [
            cell
            for cell in line.cells[1:]
            if (tokens := tokenize(cell.text))
            and tokens[0].kind is Kind.NUMBER
            and (column := self.nearest(cell.x0, cell.x1, numeric))
            and column.role in MEASURED
        ]


def _range_cell(line: Line) -> Cell | None:
    """The one cell with limits, in a line that also has a plain number."""
    firsts = [
        (cell, t[0])
        for cell in line.cells[1:]
        if len(cell.text) < 40 and (t := tokenize(cell.text))
    ]
    limits = [cell for cell, token in firsts if token.is_interval]
    numbers = [t for _, t in firsts if t.kind is Kind.NUMBER and not t.is_interval]
    has_value = any(not is_lab_code(token.text) for token in numbers)
    return limits[0] if len(limits) == 1 and has_value else None

"""Set a page's blocks. A heading stays with what follows, and a table repeats its titles."""

import textwrap
import threading
from collections.abc import Sequence
from typing import NamedTuple

from vita_pipeline.sharing.page import Block, Bullets, Charts, Heading, Page, Paragraph, Table
from vita_pipeline.sharing.paper import drawing
from vita_pipeline.sharing.paper.sheets import (
    ACCENT,
    ALERT,
    BOTTOM,
    INNER,
    MARGIN,
    MUTED,
    Sheets,
    Style,
    measure,
)

_TONES = {
    "plain": Style(),
    "name": Style(12, True),
    "alert": Style(10, True, ALERT),
    "small": Style(7.5, colour=MUTED),
}
_CELL, _MARKED, _TITLE = Style(8), Style(8, True, ALERT), Style(7.5, True, MUTED)
_ONE_AT_A_TIME = threading.Lock()  # MuPDF is not safe in threads
_GAP, _INDENT = 6, 10
_LONGEST_CELL, _LONGEST_RUN = 300, 1500  # characters, so that either fits one sheet


class Pdf(NamedTuple):
    content: bytes
    pages: int


def as_pdf(page: Page, *, footer: str = "") -> Pdf:
    with _ONE_AT_A_TIME:
        return _set(page, footer)


def _set(page: Page, footer: str) -> Pdf:
    sheets = Sheets()
    _lines(sheets, page.title, Style(18, True, ACCENT), after=3)
    for at, block in enumerate(page.blocks):
        match block:
            case Heading():
                _heading(sheets, block, page.blocks[at + 1 : at + 3])
            case Paragraph():
                _lines(sheets, block.text, _TONES[block.tone], after=4)
            case Bullets():
                for item in block.items:
                    _lines(sheets, item, Style(), after=2.5, is_item=True)
            case Table():
                _table(sheets, block)
            case Charts():
                drawing.set_charts(sheets, block, page.first_day)
    for number in range(sheets.count):
        count = f"Page {number + 1} of {sheets.count}"
        for text, align in ((footer, "left"), (count, "right")):
            style, width = Style(7, colour=MUTED, align=align), INNER - 70 * (align == "left")
            sheets.put(measure(text, style, width), MARGIN, BOTTOM + 14, sheet=number)
    return Pdf(sheets.finish(page.title), sheets.count)


def _heading(sheets: Sheets, heading: Heading, following: Sequence[Block]) -> None:
    is_charted = any(isinstance(each, Charts) for each in following)
    sheets.y += 5 if heading.is_minor else 9
    sheets.make_room(70 + drawing.HEIGHT * is_charted)
    style = Style(9.5, True) if heading.is_minor else Style(11.5, True, ACCENT)
    _lines(sheets, heading.text, style, after=3)


def _lines(sheets: Sheets, text: str, style: Style, *, after: float, is_item: bool = False) -> None:
    indent = _INDENT * is_item
    for at, run in enumerate(textwrap.wrap(text, _LONGEST_RUN)):
        measured = measure(run, style, INNER - indent)
        sheets.make_room(measured.height)
        if is_item and not at:
            sheets.put(measure("•", style, indent), MARGIN, sheets.y)
        sheets.put(measured, MARGIN + indent, sheets.y)
        sheets.y += measured.height
    sheets.y += after


def _table(sheets: Sheets, table: Table) -> None:
    columns = zip(table.titles, *table.rows, strict=True)
    shares = table.widths or [min(max(map(len, each)), 40) + 4 for each in columns]
    widths = [INNER * share / sum(shares) for share in shares]

    def row(cells: Sequence[str], styles: Sequence[Style], *, is_title: bool = False) -> None:
        cut = [each[:_LONGEST_CELL] + "…" * (len(each) > _LONGEST_CELL) for each in cells]
        texts = [measure(c, s, w - _GAP) for c, s, w in zip(cut, styles, widths, strict=True)]
        height = max(each.height for each in texts) + 3.5
        if sheets.make_room(height + 30 * is_title) and not is_title:
            row(table.titles, [_TITLE] * len(cells), is_title=True)
        for at, text in enumerate(texts):
            sheets.put(text, MARGIN + sum(widths[:at]), sheets.y + 2)
        sheets.y += height
        sheets.rule(MUTED, 0.6) if is_title else sheets.rule()

    row(table.titles, [_TITLE] * len(widths), is_title=True)
    for at, cells in enumerate(table.rows):
        if group := table.groups.get(at):
            if sheets.make_room(45):
                row(table.titles, [_TITLE] * len(widths), is_title=True)
            sheets.y += 6
            _lines(sheets, group, Style(8.5, True, ACCENT), after=0)
        is_marked = at in table.marked
        stressed = [
            is_marked and each in ("Result", "Value", "Flag", "Status") for each in table.titles
        ]
        row(cells, [_MARKED if each else _CELL for each in stressed])
    sheets.y += 5

"""A Word document as pages of words. It stores no positions, so it is set as a typewriter would."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from vita_pipeline.documents.pages.errors import UnreadableFileError
from vita_pipeline.documents.pages.layout import Page, Word, group_lines
from vita_pipeline.documents.pages.plain_text import MAX_CHARACTERS

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element
    from zipfile import ZipFile

# Our choices: far above any report or a lifetime of results, and small enough to parse in memory.
MAX_XML_BYTES = 50 * 1024 * 1024
MAX_PARTS = 5000

_SIZE, _WIDTH, _LEADING = 10.0, 6.0, 12.0
_GUTTER, _TAB, _MOST_COLUMNS = 5, 8, 63  # in characters; Word allows 63 columns
_MARGIN_LINES = 5
_BODY = re.compile(r"word/document\d?\.xml")
_LEFT_OUT = {"del", "moveFrom", "Fallback", "pPr", "rPr", "txbxContent"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# The Symbol font draws these in place of other letters: its `m` is a micro sign.
_SYMBOLS = str.maketrans("m£³´¸\xad¯abg", "µ≤≥×÷↑↓αβγ")


class _Letter(NamedTuple):
    text: str
    bold: bool = False
    raised: bool = False


_Line = list[_Letter]
_SPACE, _PAGE_BREAK = _Letter(" "), [_Letter("\f")]


def part_names(content: bytes) -> list[str]:
    """What an Office file holds; nothing if it is no sound ZIP archive."""
    if not content.startswith(b"PK\x03\x04"):
        return []
    import zipfile

    try:
        return zipfile.ZipFile(io.BytesIO(content)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return []


def open_package(content: bytes) -> "ZipFile":
    """An Office file within the limits. `zipfile` never unpacks more than a part declares."""
    import zipfile

    package = zipfile.ZipFile(io.BytesIO(content))
    parts = package.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise UnreadableFileError("it is encrypted. Save a copy without a password.")
    # Python unpacks the other methods without a bound on memory.
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise UnreadableFileError("it is packed in an unusual way. Open it and save it again.")
    size = sum(part.file_size for part in parts if "/media/" not in part.filename)
    if max(size, *(part.file_size for part in parts)) > MAX_XML_BYTES or len(parts) > MAX_PARTS:
        raise UnreadableFileError(
            f"it unpacks to more than {MAX_XML_BYTES >> 20} MB or {MAX_PARTS:,} parts. "
            "Split it into smaller files."
        )
    return package


def is_docx(content: bytes) -> bool:
    return any(map(_BODY.fullmatch, part_names(content)))


def read_docx(content: bytes) -> list[Page]:
    """Pages end at the author's page breaks. Headers open the first, and footers close the last."""
    import zipfile
    import zlib

    try:
        package = open_package(content)
        header, body, footer = (
            _parts(package, pattern)
            for pattern in (r"word/header\d*\.xml", _BODY.pattern, r"word/footer\d*\.xml")
        )
    except (
        zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, ValueError, RuntimeError
    ) as error:  # fmt: skip
        raise UnreadableFileError(
            "the Word document is damaged, or declares XML entities. "
            "Open it in Word and save it again, or save it as a PDF."
        ) from error
    sheets = [
        list(lines) for is_break, lines in groupby(body, _PAGE_BREAK.__eq__) if not is_break
    ] or [[]]
    margin: list[_Line] = [[]] * _MARGIN_LINES
    sheets[0] = header + margin + sheets[0]
    sheets[-1] = sheets[-1] + margin + footer
    pages = [
        Page(number, group_lines(w for row, line in enumerate(lines) for w in _words(line, row)))
        for number, lines in enumerate(sheets, start=1)
    ]
    if not any(body) and any("/media/" in name for name in package.namelist()):
        pages[0].is_picture = True
        pages[0].why_unread = "holds only pictures; save the document as a PDF and add that"
    return pages


def _parts(package: "ZipFile", pattern: str) -> list[_Line]:
    from defusedxml.ElementTree import fromstring

    blocks: list[list[_Line]] = []
    for name in sorted(name for name in package.namelist() if re.fullmatch(pattern, name)):
        root = fromstring(package.read(name), forbid_dtd=True)
        for element in root.iter():  # Strict and Transitional files differ only in namespaces.
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {key.rpartition("}")[2]: v for key, v in element.attrib.items()}
        _check_length(sum(len(text.text or "") for text in root.iter("t")))
        if (block := _block(root)) not in blocks:
            blocks.append(block)
    return [line for block in blocks for line in block]


def _check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise UnreadableFileError(
            f"the text is longer than {MAX_CHARACTERS:,} characters. Split it into smaller files."
        )


def _within(parent: "Element", *tags: str) -> Iterator["Element"]:
    """The outermost elements with these tags, through links, content controls and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _LEFT_OUT:
            yield from _within(child, *tags)


def _block(parent: "Element") -> list[_Line]:
    lines: list[_Line] = []
    for element in _within(parent, "p", "tbl"):
        if element.tag == "tbl":
            lines += [*_grid(_table_rows(element)), []]
            continue
        own = _paragraph(element)
        if any(own) or any(lines[-2:]):  # More empty lines would look like the gap to a footer.
            lines += own
        for box in _within(element, "txbxContent"):
            lines += _block(box)
    return [
        line
        for has_tabs, run in groupby(lines, lambda line: any(x.text == "\t" for x in line))
        for line in (_align_tabs(list(run)) if has_tabs else run)
    ]


def _paragraph(paragraph: "Element") -> list[_Line]:
    lines: list[_Line] = [_PAGE_BREAK, []] if _is_on(paragraph, "pPr/pageBreakBefore") else [[]]
    is_heading = _value(paragraph, "pPr/pStyle").lower().startswith(("heading", "title"))
    for run in _within(paragraph, "r"):
        if any(_is_on(run, f"rPr/{effect}") for effect in ("vanish", "strike", "dstrike")):
            continue
        bold = is_heading or _is_on(run, "rPr/b")
        raised = _value(run, "rPr/vertAlign") == "superscript"
        for letter in _run_text(run):
            if letter in "\n\f":
                lines += [_PAGE_BREAK, []] if letter == "\f" else [[]]
            else:
                lines[-1].append(_Letter(letter, bold, raised))
    return lines


def _run_text(run: "Element") -> str:
    is_symbol = run.find("rPr/rFonts[@ascii='Symbol']") is not None
    text = ""
    for child in run:
        if child.tag == "t":
            own = (child.text or "").replace("\n", " ")
            text += _from_symbol_font(own) if is_symbol else own
        elif child.tag == "sym":
            letter = chr(int(child.get("char", "20"), 16) & 0xFF)
            text += _from_symbol_font(letter) if child.get("font") == "Symbol" else " "
        else:
            text += "\f" if child.get("type") == "page" else _CHARACTERS.get(child.tag, "")
    return text


def _from_symbol_font(text: str) -> str:
    return "".join(chr(ord(x) & 0xFF) if x >= "\uf000" else x for x in text).translate(_SYMBOLS)


def _value(element: "Element", path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "on")


def _is_on(element: "Element", path: str) -> bool:
    return _value(element, path) not in ("", "0", "false", "off")


def _table_rows(table: "Element") -> list[list[tuple[int, list[_Line]]]]:
    """Each cell with the number of columns that it spans."""
    rows = []
    for row in _within(table, "tr"):
        if row.find("trPr/del") is None:
            skipped = int(_value(row, "trPr/gridBefore") or 0)
            cells = [(int(_value(c, "tcPr/gridSpan") or 1), _block(c)) for c in _within(row, "tc")]
            rows.append([(skipped, []), *cells] if skipped else cells)
    return rows


def _grid(rows: Sequence[Sequence[tuple[int, list[_Line]]]]) -> list[_Line]:
    """Columns are as wide as their longest line, so that no cell wraps."""
    placed: list[list[tuple[int, int, list[_Line]]]] = []
    for row in rows:
        placed.append([])
        for span, block in row:
            start = placed[-1][-1][1] if placed[-1] else 0
            end = start + min(max(span, 1), _MOST_COLUMNS)
            placed[-1].append((start, end, [x for x in block if x and x != _PAGE_BREAK]))
    edges = {0: 0}
    for start, end, block in sorted((c for row in placed for c in row), key=lambda c: c[1]):
        width = max(map(len, block), default=0) + _GUTTER
        edges[end] = max(edges[start] + width, *edges.values())
    lines, characters = [], 0
    for cells in placed:
        for pieces in zip_longest(*(block for _, _, block in cells)):
            line: _Line = []
            for (start, _, _), piece in zip(cells, pieces, strict=True):
                if piece:
                    line += [_SPACE] * (edges[start] - len(line)) + piece
            _check_length(characters := characters + len(line))
            lines.append(line)
    return lines


def _align_tabs(lines: list[_Line]) -> list[_Line]:
    """Lines with as many tabs are columns. Otherwise the author tabbed until it looked right."""
    rows = []
    for line in lines:
        cells: list[_Line] = [[]]
        for letter in line:
            if letter.text == "\t":
                cells.append([])
            else:
                cells[-1].append(letter)
        rows.append(cells)
    for each in (rows, [[cell for cell in cells if cell] for cells in rows]):
        if len({len(cells) for cells in each}) == 1:
            return _grid([[(1, [cell]) for cell in cells] for cells in each])
    typed: list[_Line] = [[] for _ in rows]
    for line, cells in zip(typed, rows, strict=True):
        for cell in cells:
            line += [*cell, _SPACE] if cell else []
            line += [_SPACE] * (_TAB - len(line) % _TAB)
    return typed


def _words(line: _Line, row: int) -> Iterator[Word]:
    at, y = 0, (row + 1) * _LEADING
    for (is_space, raised), group in groupby(line, lambda x: (x.text.isspace(), x.raised)):
        letters = list(group)
        text, x0, x1 = "".join(x.text for x in letters), at * _WIDTH, (at + len(letters)) * _WIDTH
        if not is_space:
            # Small and raised, as in a PDF: an exponent joins its unit, and a footnote no value.
            size, rise = (0.6 * _SIZE, 0.35 * _SIZE) if raised else (_SIZE, 0.0)
            yield Word(text, x0, x1, y - rise, size, letters[0].bold)
        at += len(letters)

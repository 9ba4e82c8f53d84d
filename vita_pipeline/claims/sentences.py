"""Cut prose into sentences, and say where in its Markdown each one stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

LONGEST = 1500  # characters that are read as one sentence, since the work grows with their square
_MARKER = re.compile(r"\s*(?:>\s*)*(?:(#{1,6})\s+|([-*+•]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s+)?)?")
_RULE = re.compile(r"[\s|:*_=-]*")
_END = re.compile(r"[.!?…]+[\"”’')\]*_]*(?=\s)")
_SHIELDED = re.compile(r'“[^“”]*”|"[^"]*"|`[^`]*`|\([^()]*\)')
_ABBREVIATED = re.compile(r"\b(?:vs|e\.g|i\.e|approx|dr|cf|ca|est|avg|incl|ref|vit)\.$", re.I)
_MAY_END = re.compile(
    r"\b(?:al|etc|no|[ap]\.m|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thu"
    r"|thurs?|fri|sat|sun|min|hrs?|lbs?)\.$",
    re.I,
)
_OPEN_LINE = re.compile(r"[\w,;(–-]$")
_WRAPPED_WIDTH = 60  # a line this long without a full stop was wrapped


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    block: int  # its paragraph, item or row
    headings: tuple[str, ...] = ()  # the outermost first
    lead: str = ""  # the line or item that introduces its list
    columns: tuple[str, ...] = ()  # of a table's row
    is_title: bool = False  # a heading, or the head of a table
    is_code: bool = False


@dataclass(slots=True)
class _Block:
    start: int
    end: int
    kind: str  # text, item, heading, row, code, or break
    indent: int = 0  # or a heading's level


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Without a list's or a heading's marker. A table's row is one sentence."""
    return [(each.start, each.end) for each in read_sentences(text)]


def read_sentences(text: str) -> list[Sentence]:
    found: list[Sentence] = []
    intro, titles = "", dict[int, str]()
    columns: tuple[str, ...] = ()
    parents: list[tuple[int, str]] = []
    for number, block in enumerate(_blocks(text)):
        words = text[block.start : block.end]
        columns = columns if block.kind == "row" else ()
        heading = tuple(titles.values())
        place = block.start, block.end, number
        if block.kind == "code":
            found.append(Sentence(*place, is_code=True))
        elif block.kind == "row":
            found.append(Sentence(*place, heading, intro, columns, is_title=not columns))
            columns = columns or tuple(cells_of(words))
        elif block.kind == "heading":
            found.append(Sentence(*place, is_title=True))
            titles = {level: each for level, each in titles.items() if level < block.indent}
            titles[block.indent], intro, parents = words, "", []
        elif block.kind != "break":
            lead = ""
            if block.kind == "item":
                parents = [each for each in parents if each[0] < block.indent]
                lead = parents[-1][1] if parents else intro
                parents.append((block.indent, words))
            spans = list(_cut(text, block.start, block.end))
            found += [Sentence(start, end, number, heading, lead) for start, end in spans]
            if block.kind == "text":
                is_intro = re.search(r":[*_]*$|^\*\*[^*.]+\*\*$", words)
                intro, parents = text[slice(*spans[-1])] if is_intro else "", []
    return found


def cells_of(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().strip("|"))]


def _blocks(text: str) -> list[_Block]:
    blocks = [_Block(0, 0, "break")]
    is_fenced, before = False, ""
    for line in re.finditer(r"[^\r\n\ufeff]*(?:\r\n?|\n|\ufeff|$)", text):
        words = line[0].rstrip().rstrip("\ufeff")
        marker = _MARKER.match(words)
        start, end = line.start() + (marker.end() if marker else 0), line.start() + len(words)
        body, last = text[start:end], blocks[-1]
        is_fence = body.startswith(("```", "~~~"))
        is_fenced ^= is_fence
        if is_fence or _RULE.fullmatch(body):
            if "|" not in body:
                blocks.append(_Block(start, start, "break"))
        elif is_fenced:
            blocks.append(_Block(start, end, "code"))
        elif body.startswith("|") and body.count("|") > 2:
            blocks.append(_Block(start, end, "row"))
        elif marker and (marker[1] or marker[2]):
            indent = len(marker[1]) if marker[1] else len(words) - len(words.lstrip())
            blocks.append(_Block(start, end, "heading" if marker[1] else "item", indent))
        elif last.kind in ("text", "item") and _runs_on(before, body):
            last.end = end
        else:
            blocks.append(_Block(start, end, "text"))
        before = words
    return blocks


def _runs_on(before: str, line: str) -> bool:
    is_labelled = re.match(r"[^:.]{1,30}:\s", line) and not line[0].islower()
    if is_labelled or "  " in line:
        return False
    if not _OPEN_LINE.search(before):
        return line[0].islower() and len(before) >= _WRAPPED_WIDTH
    return line[0].islower() or len(before) >= _WRAPPED_WIDTH


def _cut(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    words = text[start:end]
    shielded = [found.span() for found in _SHIELDED.finditer(words)]
    begin = 0
    for stop in _END.finditer(words):
        rest = words[stop.end() : stop.end() + 40].lstrip()
        so_far = words[max(begin, stop.end() - 12) : stop.end()]
        is_inside = any(left < stop.start() and stop.end() < right for left, right in shielded)
        runs_on = not rest[:1].isupper() and (_MAY_END.search(so_far) or so_far[-1] in '"”)')
        is_numbering = re.search(r"(?:^|: )\d\.$", words[begin : stop.end()][-5:])
        is_dated = re.search(r"(?i)\b(?:mon|tues?|wed|thu|thurs?|fri|sat|sun)\.$", so_far)
        if is_inside or runs_on or _ABBREVIATED.search(so_far) or is_dated:
            continue
        if is_numbering and stop.end() - begin <= 2:
            continue
        yield start + begin, start + stop.end()
        begin = stop.end() + len(words[stop.end() :]) - len(words[stop.end() :].lstrip())
    if begin < len(words):
        yield start + begin, end

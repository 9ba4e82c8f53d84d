"""The log as lines under dated headings, however an editor saved it, and appending to it."""

import codecs
import hashlib
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from pathlib import Path

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.errors import unwritable
from vita_pipeline.home.files import append_whole, decode_text, refuse_newer
from vita_pipeline.journal.days import written_day

VERSION = 1
NAME = "memory/training-log.md"
# A log is never rewritten, so a line that is taken out of here must still be passed over.
HEADER = (
    "# Training log",
    "",
    f"Log format {VERSION}. The coach only appends. Change, add or delete a line, and you win.",
    "These are the forms, one to a line. Any other line of yours pauses the lifts that it names.",
    "",
    "| Begin with | Then write |",
    "|---|---|",
    "| `Hold:` | LIFT at LOAD until N clean sessions, or until DATE |",
    "| `Deload:` | DATE to DATE |",
    "| `Commit:` | WORDS by DATE |",
    "| `Flag:` | WORDS to keep in mind |",
    "| `Ended:` | a held LIFT, or WORDS of a flag or commitment |",
    "| `Aside:` | anything; it changes nothing |",
)
_MOST_CHARS = 400
_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_HIDDEN = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)  # One left open is looked at once, and stays.
_STRUCK = re.compile(r"~~.+?~~|^\W*\[[xX]\].*")
_MARKS = re.compile(r"^(?:[\s>#+\-\u2013\u2014\u2022\u00b7]|\d{1,2}[.)]\s|\[ ?\])+")
_EMPHASIS = re.compile(r"[*`\\]|(?<!\w)_+|_+(?!\w)")
_DATED = re.compile(r"(\d{4}-\d\d-\d\d)(?:[\s:,\-\u2013\u2014]+(.*))?")
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b")
_LABELS = re.compile(r"(?i)(?<!thres)(hold|held|deload|commit\w*|flag|ended|reversed|aside) ?:")


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str  # without bullets and emphasis
    day: date | None  # of the heading above it
    is_title: bool = False  # a heading with no date


@dataclass(frozen=True, slots=True)
class Log:
    lines: list[Line] = field(default_factory=list)
    days: set[date] = field(default_factory=set)
    has_header: bool = False


@lru_cache(maxsize=1 << 16)
def digest(text: str) -> str:
    """Of the words and numbers alone, so that a formatter's changes are no edit."""
    words = re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+", text.casefold())
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:10]


_HEADER_LINES = {digest(line) for line in HEADER}


def plain(line: str) -> str:
    text = _EMPHASIS.sub("", _STRUCK.sub("", unicodedata.normalize("NFKC", line)))
    text = text if text.isprintable() else "".join(map(_visible, text))
    return _MARKS.sub("", " ".join(text.split()))


def _visible(character: str) -> str:
    return character if character.isprintable() else " " * character.isspace()


def defused(words: str) -> str:
    """Another's text as part of one line, which no reader can take for a heading or a form."""
    text = re.sub(r"<!-*|-*->|~~+|#+(?=\s)", " ", plain(words.replace("~~", "")))
    text = " ".join(_LABELS.sub(r"\1,", text).split())
    return text if len(text) <= _MOST_CHARS else f"{text[:_MOST_CHARS].rstrip()}..."


def read_log(home: Home) -> Log:
    return _parsed(_content(home), home.training_log)


@lru_cache(maxsize=1)  # one plan looks at it several times
def _parsed(content: bytes, path: Path) -> Log:
    text = _HIDDEN.sub(
        lambda found: "\n" * found[0].count("\n") if found[1] else found[0], _decoded(content)
    )
    lines, days, day, has_header = list[Line](), set[date](), None, False
    for number, raw in enumerate(text.split("\n"), 1):
        line, is_heading = plain(raw), raw.lstrip().startswith("#")
        if found := re.match(r"Log format (\d{1,9})\b", line):
            refuse_newer(path, int(found[1]), known=VERSION)
            has_header = True
        elif digest(line) not in _HEADER_LINES:
            if dated := _heading(line, is_heading=is_heading):
                day, line = dated
                days.add(day)
            if line:
                lines.append(Line(number, line, day, is_heading))
    return Log(lines, days, has_header)


def _heading(line: str, *, is_heading: bool) -> tuple[date, str] | None:
    """Its day, and what follows that on the line."""
    if not is_heading and not line[:1].isdigit():
        return None
    found = _DATED.fullmatch(_WEEKDAY.sub("", line, 1).strip(" ,()") if is_heading else line)
    if not found and (_LABELS.search(line) or len(line.split()) > 4):
        return None
    try:
        return written_day(found[1] if found else line), (found and found[2]) or ""
    except ValueError:
        return None


def _content(home: Home) -> bytes:
    try:
        return home.training_log.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise VitaError(f"{NAME} cannot be read: {error.strerror}. Mend or move it.") from error


def _decoded(content: bytes) -> str:
    """Line by line, since a shell's `>>` appends in its own encoding."""
    if content[:2] in _UTF16:
        return re.sub(r"\r\n?", "\n", decode_text(content))
    return "\n".join(map(decode_text, content.replace(b"\0", b"").splitlines()))


def append_lines(
    home: Home,
    lines: Sequence[str],
    ahead: Callable[[list[str], bytes], None] = lambda read, content: None,
) -> list[str]:
    """In the file's own encoding and line endings. Gives each line as it will be read.

    `ahead` hears those first, with all that the file will then hold.
    """
    content, path = _content(home), home.training_log
    encoding = _UTF16.get(content[:2]) or ("utf-8" if _is_utf8(content) else "cp1252")
    before = content.decode(encoding, errors="replace")
    ending = found[0] if (found := re.search(r"\r\n|\n|\r", before)) else "\n"
    gap = ending * (1 + (not before.endswith(("\n", "\r")))) if before.strip("\ufeff") else ""
    added = (gap + ending.join(lines) + ending).encode(encoding, "replace")
    read = [plain(line.encode(encoding, "replace").decode(encoding)) for line in lines]
    ahead(read, content + added)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab", buffering=0) as file:
            append_whole(file, added, is_durable=True)
    except OSError as error:
        raise unwritable(NAME, error) from error
    return read


def _is_utf8(content: bytes) -> bool:
    return content.decode("utf-8", "ignore").encode() == content

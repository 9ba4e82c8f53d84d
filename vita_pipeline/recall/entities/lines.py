"""A dated, sourced line, as it is written and as it is read back."""

import datetime as dt
import re
from contextlib import suppress
from dataclasses import dataclass

from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.recall.notes import KINDS, Passage
from vita_pipeline.trends.markdown import escape

_LINE = re.compile(
    r"[-*+]\s+(?:(?P<day>\d{4}-\d\d-\d\d|Undated),?\s?)?(?:(?P<label>[\w\s-]{1,50})?:\s)?"
    r"(?P<text>.*?)(?:(?<!\\)`(?P<path>[^`]+)`)?"
)


@dataclass(frozen=True, slots=True)
class Line:
    id: str  # the same while the words and their day are, wherever their file moves
    heading: str
    text: str


@dataclass(frozen=True, slots=True)
class Said:
    day: dt.date | None
    label: str
    text: str
    path: str


def line_of(passage: Passage, words: str, heading: str, *, is_dated: bool) -> Line:
    label = KINDS.get(passage.kind, passage.kind)
    if passage.voice == "client":
        label += " passed on by an MCP client"
    elif passage.kind == "training_log" and passage.voice == "coach":
        label = "The coach in the training log"
    text = " ".join((f"({passage.about}) {words}" if passage.about else words).split())
    # Of an export, its folder: each newer one holds the same workouts under another name.
    path = "/".join(passage.path.split("/")[: 2 if passage.path.startswith("data/") else None])
    path = re.sub(r"[`\x00-\x1f\x85\u2028\u2029]", "?", path)
    day = f"{passage.day or 'Undated'}, " * is_dated
    id_ = fingerprint(passage.day, passage.kind, text)[:10]
    return Line(id_, heading, f"- {day}{label}: {escape(text)} `{path}`")


def read_line(line: str) -> Said | None:
    """Also one that the person wrote or changed. None if it is no item of a list."""
    if not (found := _LINE.fullmatch(line.strip())):
        return None
    day = None
    with suppress(ValueError):
        day = dt.date.fromisoformat(found["day"] or "")
    return Said(day, found["label"] or "", unescaped(found["text"].strip()), found["path"] or "")


def unescaped(text: str) -> str:
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text)

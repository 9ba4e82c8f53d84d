"""Passages of the talk with the coach: replies, briefs and the training log."""

import datetime as dt
import re
from itertools import groupby
from pathlib import Path

from vita_pipeline.home import Home
from vita_pipeline.home.files import decode_text, printable
from vita_pipeline.journal.reading import name_of
from vita_pipeline.journal.replies import load_replies
from vita_pipeline.journal.training_log.index import load_index
from vita_pipeline.journal.training_log.lines import NAME, Line, digest, read_log
from vita_pipeline.recall.notes.model import Passage, Passages, Voice

_MARK = re.compile(r"<!--.*?-->")
_ESCAPE = re.compile(r"\\([^\w\s]|_)")
_ONLY_THE_COACH = ("Said:", "Why:", "Still held:", "Still open:", "Deload clock:", "Flagged:")


def replies(home: Home, path: Path) -> Passages:
    found, name = Passages(), name_of(home, path)
    for each in load_replies(home, dt.date.min, dt.date.max):
        voice: Voice = "client" if each.via == "mcp" else "person"
        if text := printable(each.text).strip():
            found.entries.append(Passage(each.date, "reply", name, text, voice))
    return found


def brief(home: Home, path: Path) -> Passages:
    """One passage for each section of the day's page, a line for each of its lines."""
    try:
        day, name = dt.date.fromisoformat(path.stem), name_of(home, path)
    except ValueError:
        return Passages()
    sections: list[tuple[str, list[str]]] = [("", [])]
    for line in _MARK.sub("", decode_text(path.read_bytes())).splitlines():
        if line.startswith("#"):
            sections.append((line.lstrip("# ") if line.startswith("##") else "", []))
        elif line.strip():
            sections[-1][1].append(_ESCAPE.sub(r"\1", line.strip().removeprefix("- ")))
    return Passages(
        [
            Passage(day, "brief", name, "\n".join(lines), "coach", about=heading)
            for heading, lines in sections
            if lines
        ]
    )


def training_log(home: Home) -> Passages:
    """A passage for each run of lines by one writer under one day."""
    index = load_index(home)
    written = {each for entry in index.entries.values() for each in entry.prose}
    written |= {digest(known.text) for known in index.known if known.is_own}

    def writer(line: Line) -> tuple[dt.date | None, Voice]:
        is_coachs = line.text.startswith(_ONLY_THE_COACH) or digest(line.text) in written
        return line.day, "coach" if is_coachs else "person"

    return Passages(
        [
            Passage(day, "training_log", NAME, "\n".join(each.text for each in lines), voice)
            for (day, voice), lines in groupby(read_log(home).lines, key=writer)
        ]
    )

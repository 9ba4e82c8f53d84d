"""A notes page, on which VITA's lines and a person's stand together.

Its first line lists a digest of each line that VITA wrote. Any other line is the person's, wherever
it stands, and so is one of VITA's that they changed.
"""

import datetime as dt
import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from vita_pipeline.home import Home
from vita_pipeline.home.files import decode_text, refuse_newer

VERSION = 1
_MARK = re.compile(r"<!-- vita:page (\d{1,9})((?: [0-9a-f]{8})*) -->")
_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(?:-([a-z]+)\b)?.*\.(?:md|txt)", re.IGNORECASE)
_SPORTS = ("strength", "running", "cycling")


@dataclass(frozen=True, slots=True)
class Page:
    written: str  # by the person
    digests: list[str]  # of VITA's lines, as it wrote them


def notes_folder(home: Home) -> Path:
    return home.training / "notes"


def page_path(home: Home, day: dt.date, sport: str) -> Path:
    return notes_folder(home) / f"{day}-{sport}.md"


def page_files(home: Home) -> list[tuple[dt.date, str | None, Path]]:
    """Also those that a person made, if the name begins with the day."""
    found = []
    for path in sorted(notes_folder(home).glob("[0-9]*")):
        if (name := _NAME.fullmatch(path.name)) and path.is_file():
            try:
                day, sport = dt.date.fromisoformat(name[1]), (name[2] or "").lower()
            except ValueError:
                continue
            found.append((day, sport if sport in _SPORTS else None, path))
    return found


def read_page(path: Path) -> Page:
    text = decode_text(path.read_bytes()) if path.exists() else ""
    mark = _MARK.search(text)
    if mark:
        refuse_newer(path, int(mark[1]), known=VERSION)
    digests = mark[2].split() if mark else []
    left, own = Counter(digests), list[str]()
    for line in re.split(r"\r\n|\r|\n", _MARK.sub("", text, count=1)):
        if left[digest := _digest(line)] > 0:
            left[digest] -= 1
        elif own or line.strip():
            own.append(line)
    while own and not own[-1].strip():
        own.pop()
    return Page("\n".join(own), digests)


def digests_of(lines: Sequence[str]) -> list[str]:
    return [_digest(line) for line in lines if line.strip()]


def page_text(lines: Sequence[str], written: str) -> str:
    mark = f"<!-- vita:page {VERSION} {' '.join(digests_of(lines))} -->"
    return "\n".join([mark, *lines, "", written]) + "\n" * bool(written)


def _digest(line: str) -> str:
    """An editor may change the spaces, the bullets and the escapes."""
    plain = " ".join(line.replace("\\", "").lstrip(" \t*+-").split())
    return hashlib.sha256(plain.encode("utf-8", "replace")).hexdigest()[:8]

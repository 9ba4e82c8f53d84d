"""List a home's reports with the hash of their content."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from vita_pipeline.documents.pages.opening import MAX_BYTES, looks_unfinished
from vita_pipeline.home import Home
from vita_pipeline.home.files import printable
from vita_pipeline.home.hashes import Hashes, visible_files

_QUIET_SECONDS = 1.0
# A PDF without its end is still being copied, unless nothing has been added for this long.
_STALLED_SECONDS = 30.0


@dataclass(frozen=True, slots=True)
class Source:
    source: str  # relative to the home
    sha256: str  # of a file that cannot be read: a stand-in that changes when the file does
    is_copying: bool = False


def source_hashes(home: Home) -> Hashes:
    return Hashes(home, "hashes", most_bytes=MAX_BYTES)


def scan_sources(home: Home, hashes: Hashes, *, wait_for_copies: bool) -> list[Source]:
    sources = []
    for path in visible_files(home.sources):
        name = printable(home.relative(path))
        if wait_for_copies and _is_copying(path):
            sources.append(Source(name, "", is_copying=True))
        else:
            sources.append(Source(name, hashes.of(path) or f"unread:{name}"))
    return sources


def on_disk(path: Path) -> Path:
    """A name in a legacy encoding is listed with question marks."""
    if "?" not in str(path) or os.path.lexists(path):
        return path
    parent = on_disk(path.parent)
    alike = [own for own in parent.glob("*") if printable(own.name) == path.name]
    return alike[0] if len(alike) == 1 else path


def _is_copying(path: Path) -> bool:
    try:
        quiet = abs(time.time() - path.stat().st_ctime)
        return quiet < _QUIET_SECONDS or (quiet < _STALLED_SECONDS and looks_unfinished(path))
    except OSError:
        return False

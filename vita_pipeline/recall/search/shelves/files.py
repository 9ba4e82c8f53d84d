"""Which files search may open, and how a long text is cut."""

import os
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import decode_text

_PRIVATE = ("secrets", "vault")
_LARGEST_BYTES = 2**25
_PIECE_CHARS = 900


def is_plain(home: Home, name: str) -> bool:
    """Whether it is neither private nor hidden, and no link leads to it."""
    parts = name.split("/")
    if parts[0].casefold() in _PRIVATE or any(not part or part[0] == "." for part in parts):
        return False
    return not any(
        os.path.islink("/".join((str(home.root), *parts[:depth])))  # noqa: PTH114 (for speed)
        for depth in range(1, len(parts) + 1)
    )


def read_text(home: Home, name: str) -> str:
    if not is_plain(home, name):
        raise VitaError(link_refusal(name))
    if (home.root / name).stat().st_size > _LARGEST_BYTES:
        raise VitaError(f"{name} is too large to search.")
    return decode_text((home.root / name).read_bytes())


def link_refusal(name: str) -> str:
    return f"{name} is a link, and search follows none. Put a copy in its place."


def files_under(home: Home, folder: str, suffix: str) -> Iterator[tuple[str, str]]:
    """Each one's name in the home, and a state that changes when it does."""
    if not is_plain(home, folder):
        return
    with suppress(OSError), os.scandir(home.root / folder) as entries:
        for entry in entries:
            if entry.name[0] == "." or entry.is_symlink():
                continue
            if entry.is_dir():
                yield from files_under(home, f"{folder}/{entry.name}", suffix)
            elif entry.name.endswith(suffix) and entry.is_file():
                try:
                    status = entry.stat()
                except OSError:  # it has just gone
                    continue
                yield f"{folder}/{entry.name}", f"{status.st_size}:{status.st_ctime_ns}"


def pieces(text: str) -> Iterator[str]:
    """Cut between lines or sentences. A short last one begins the next piece too."""
    if len(text) <= _PIECE_CHARS:
        yield text
        return
    held, last = "", ""
    for sentence in re.split(r"(?<=\n)|(?<=[.!?] )", text):
        is_long = len(sentence) > _PIECE_CHARS
        for part in [f"{e} " for e in textwrap.wrap(sentence, 300)] if is_long else [sentence]:
            if len(held) + len(part) > _PIECE_CHARS:
                yield held
                held = last if len(last) < _PIECE_CHARS // 4 else ""
            held, last = held + part, part
    yield held

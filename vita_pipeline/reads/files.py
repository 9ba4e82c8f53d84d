"""The only way from a read to a file. It follows no link and opens nothing private."""

import os
from pathlib import Path

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import decode_text
from vita_pipeline.reads.model import Result

PART_CHARS = 8000
_LARGEST_BYTES = 2**25
_PRIVATE = ("secrets", "vault", "vita.toml")


def plain_file(home: Home, path: Path) -> Path:
    """The path, if it names a place in the home that a read may open."""
    parts = path.relative_to(home.root).parts if path.is_relative_to(home.root) else ()
    if not parts or parts[0].casefold() in _PRIVATE or any(p.startswith(".") for p in parts):
        raise VitaError("That file is private, and no read opens it.")
    for depth in range(1, len(parts) + 1):
        _refuse_link(home, home.root.joinpath(*parts[:depth]))
    if path.exists() and not path.is_file():
        raise VitaError(f"{home.relative(path)} is not a file.")
    return path


def refuse_links(home: Home, folder: str) -> None:
    """For a folder that other code parses, whose complaint could quote what a link leads to."""
    _refuse_link(home, home.root / folder)
    for parent, folders, files in os.walk(home.root / folder):
        for name in (*folders, *files):
            if not name.startswith("."):  # an editor's lock is such a link, and is never parsed
                _refuse_link(home, Path(parent, name))


def _refuse_link(home: Home, path: Path) -> None:
    if path.is_symlink():
        raise VitaError(
            f"{home.relative(path)} is a link, and reads follow none. Put a copy in its place."
        )


def read_text(home: Home, path: Path) -> str | None:
    if not plain_file(home, path).exists():
        return None
    if path.stat().st_size > _LARGEST_BYTES:
        raise VitaError(f"{home.relative(path)} is too large to read. Open it in an editor.")
    return decode_text(path.read_bytes()).replace("\r\n", "\n")


def part_of(text: str, part: int, *statements: str, from_end: bool = False) -> Result:
    """Parts end with a line where they can. `from_end` makes the newest of a log the first."""
    way = -1 if from_end else 1
    text, parts, start = text[::way], list[str](), 0
    while start < len(text) or not parts:
        end = start + PART_CHARS
        if end < len(text):
            end = text.rfind("\n", start + PART_CHARS // 2, end) + 1 or end
        parts.append(text[start:end][::way])
        start = end
    if part > len(parts):
        raise VitaError(f"There is no part {part}. The last is {len(parts)}.")
    more = f" part={part + 1} gives what {'precedes' if from_end else 'follows'} it."
    cut = f"This is part {part} of {len(parts)}.{more * (part < len(parts))}"
    return Result(statements, quoted=parts[part - 1].strip("\n"), cut=cut if parts[1:] else None)

"""A Markdown file in which VITA's lines and the person's stand together.

VITA remembers a digest of each line that it wrote. It changes and removes only those lines, and
one that is no longer there was edited or deleted by the person, and is not written again.
"""

import codecs
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import decode_text, refuse_newer, write_atomically
from vita_pipeline.recall.entities.lines import Line, read_line

VERSION = 1
MARK = re.compile(r"<!-- vita:(?:entity|episode) (\d{1,9})(?: (\w+))? -->")
_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Written(BaseModel):
    lines: dict[str, str] = {}  # the digest of each line, by its id
    dropped: list[str] = []  # ids of the lines that the person edited or deleted


@dataclass(slots=True)
class Sheet:
    lines: list[str] = field(default_factory=list)
    ending: str = "\n"
    bom: bytes = b""
    as_read: list[str] = field(default_factory=list)

    def save(self, path: Path) -> bool:
        """Whether there was a change to save."""
        if self.lines == self.as_read:
            return False
        text = self.ending.join(self.lines) + self.ending
        write_atomically(path, self.bom + text.encode(_ENCODINGS.get(self.bom, "utf-8"), "replace"))
        return True


def load_sheet(home: Home, path: Path) -> Sheet:
    refuse_links(home, path)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise VitaError(f"{home.relative(path)} cannot be read: {error.strerror}.") from error
    text = decode_text(content)
    for mark in MARK.finditer(text):
        refuse_newer(path, int(mark[1]), known=VERSION)
    lines, ending = re.split(r"\r\n|\r|\n", text), re.search(r"\r\n|\r|\n", text)
    lines = lines if lines[-1] else lines[:-1]
    bom = next((each for each in _ENCODINGS if content.startswith(each)), b"")
    return Sheet(lines, ending[0] if ending else "\n", bom, [*lines])


def refuse_links(home: Home, path: Path) -> None:
    for each in (path, *path.parents):
        if each == home.root / "memory":
            return
        if each.is_symlink():
            raise VitaError(
                f"{home.relative(each)} is a link, which VITA does not follow. "
                "Put a copy in its place."
            )


def digest(line: str) -> str:
    """An editor may change the spaces, the bullets and the escapes."""
    plain = " ".join(line.replace("\\", "").lstrip(" \t*+-").split())
    return hashlib.sha256(plain.encode("utf-8", "replace")).hexdigest()[:10]


def merge(sheet: Sheet, written: Written, wanted: Sequence[Line], held: tuple[str, ...]) -> None:
    """Lines whose source begins with one of `held` stay, since it cannot be read just now."""
    digests = [digest(line) for line in sheet.lines]
    places = {each: at for at, each in enumerate(digests)}
    dropped = {*written.dropped, *(id_ for id_, e in written.lines.items() if e not in places)}
    new = {each.id: digest(each.text) for each in wanted}
    dropped -= {id_ for id_, each in new.items() if each in places}  # the person put it back
    new = {id_: each for id_, each in new.items() if id_ not in dropped}
    for id_, each in written.lines.items():
        said = read_line(sheet.lines[places[each]]) if held and each in places else None
        if said and id_ not in new and said.path.startswith(held):
            new[id_] = each
    stale = {*written.lines.values()} - {*new.values()}
    sheet.lines = [e for e, own in zip(sheet.lines, digests, strict=True) if own not in stale]
    for heading in dict.fromkeys(each.heading for each in wanted):
        own = [each for each in wanted if each.heading == heading and each.id in new]
        if any(new[each.id] not in places for each in own):
            _insert(sheet.lines, heading, [each.text for each in own])
    written.lines, written.dropped = dict(sorted(new.items())), sorted(dropped)


def _insert(lines: list[str], heading: str, texts: list[str]) -> None:
    """Each missing line goes before the next of its kind, so a remark under a line stays there."""
    places = {digest(line): at for at, line in enumerate(lines)}
    added: dict[int, list[str]] = {}
    waiting, last = list[str](), None
    for text in texts:
        if (at := places.get(digest(text))) is None:
            waiting.append(text)
        else:
            added[at], waiting, last = waiting, [], at
    if last is not None:
        end = last + 1
        while end < len(lines) and lines[end].strip() and not re.match(r"[-*+#]|<!--", lines[end]):
            end += 1
        added[end] = [*waiting, *added.get(end, [])]
    elif heading and heading in lines:
        at = lines.index(heading) + 1
        is_list = "".join(lines[at + 1 : at + 2]).startswith("- ") and not lines[at].strip()
        is_spaced = at == len(lines) or not lines[at].strip()
        added[at + is_list] = waiting if is_list else ["", *waiting, *[""] * (not is_spaced)]
    elif heading:
        added[len(lines)] = [*[""] * bool(lines and lines[-1].strip()), heading, "", *waiting]
    else:  # below the title
        at = min(2, len(lines))
        added[at] = [*waiting, ""]
    for at in sorted(added, reverse=True):
        lines[at:at] = added[at]


def drop_empty(sheet: Sheet, headings: Sequence[str]) -> None:
    """Those of VITA's headings under which nothing is left."""
    for heading in headings:
        if heading in sheet.lines:
            at = sheet.lines.index(heading)
            end = next((n for n, e in enumerate(sheet.lines) if n > at and e.strip()), None)
            if end is None or sheet.lines[end].startswith("## "):
                del sheet.lines[at:end]

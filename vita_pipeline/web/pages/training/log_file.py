"""The training log for an editor: a part at a time, and no byte changed outside the edit."""

import codecs
import hashlib
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import decode_text, write_atomically
from vita_pipeline.journal.training_log.lines import NAME

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# PowerShell's `>>` appends UTF-16 to any file, which leaves a NUL after each character.
_LINE = re.compile(rb"[^\r\n]*(?:\r\0?\n|\r|\n)\0?|[^\r\n]+")
_HEADING = re.compile(rb"[\s\0]*#.*?(\d{4}-\d\d-\d\d)")
_ENTRIES_IN_A_PART = 21


@dataclass(frozen=True)
class LogFile:
    mark: bytes  # of the byte order
    raw: list[bytes]  # lines with their endings; UTF-16 is held as UTF-8
    version: str

    @classmethod
    def read(cls, home: Home) -> "LogFile":
        try:
            content = home.training_log.read_bytes() if home.training_log.exists() else b""
            mark = next((each for each in _MARKS if content.startswith(each)), b"")
            body = content[len(mark) :]
            body = body.decode(_MARKS[mark]).encode() if len(mark) == 2 else body
        except OSError as error:
            raise VitaError(f"{NAME} cannot be read: {error.strerror}.") from error
        except UnicodeError as error:
            raise VitaError(f"{NAME} is partly UTF-16. Save it as UTF-8 in an editor.") from error
        return cls(mark, _LINE.findall(body), hashlib.sha256(content).hexdigest())

    def lines(self, first: int = 0, end: int | None = None) -> list[str]:
        return [
            decode_text(each.replace(b"\0", b"").rstrip(b"\r\n")) for each in self.raw[first:end]
        ]

    @cached_property
    def headings(self) -> dict[int, str]:
        """The day of each entry, by the place of its line."""
        found = ((at, _HEADING.match(line)) for at, line in enumerate(self.raw))
        return {at: each[1].decode() for at, each in found if each}

    def parts(self) -> list[range]:
        """Oldest first. The last is full, as it is the one most looked at."""
        starts = list(self.headings)[-_ENTRIES_IN_A_PART:0:-_ENTRIES_IN_A_PART][::-1]
        return list(map(range, [0, *starts], [*starts, len(self.raw)]))

    def place_of(self, line: str, near: int) -> int | None:
        places = (at for at, each in enumerate(self.lines()) if each == line)
        return min(places, key=lambda at: abs(at - near), default=None)

    def write(self, home: Home, part: range, lines: list[str]) -> None:
        """Call it under the log's lock."""
        ending = found[0] if (found := re.search(rb"\r\n|\n|\r", b"".join(self.raw[:1]))) else b"\n"
        old, new = self.raw[part.start : part.stop], list[bytes]()
        matcher = SequenceMatcher(None, self.lines(part.start, part.stop), lines, autojunk=False)
        for tag, start, stop, first, end in matcher.get_opcodes():
            typed = (self._encoded(each) + ending for each in lines[first:end])
            new += old[start:stop] if tag == "equal" else typed
        every = [*self.raw[: part.start], *new, *self.raw[part.stop :]]
        every[:-1] = [
            e if e.rstrip(b"\0").endswith((b"\r", b"\n")) else e + ending for e in every[:-1]
        ]
        body = b"".join(every)
        body = body.decode().encode(_MARKS[self.mark]) if len(self.mark) == 2 else body
        path = home.training_log.resolve()
        is_private = path.exists() and not path.stat().st_mode & 0o077
        write_atomically(path, self.mark + body, private=is_private)

    @cached_property
    def _is_legacy(self) -> bool:
        body = b"".join(self.raw)
        return body.decode("utf-8", "ignore").encode() != body

    def _encoded(self, line: str) -> bytes:
        """The log is read line by line, so one that the Windows code page lacks may be UTF-8."""
        legacy = line.encode("cp1252", "replace")
        is_kept = self._is_legacy and decode_text(legacy) == line
        return legacy if is_kept else line.encode("utf-8", "replace")


def typed_lines(text: str) -> list[str]:
    lines = re.split(r"\r\n|\r|\n", text)
    return lines if lines[-1] else lines[:-1]

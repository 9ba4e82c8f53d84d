"""Cut a text into messages that a service takes whole."""

import re
from dataclasses import dataclass

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")

Keyboard = list[list[dict[str, str]]]


@dataclass(frozen=True, slots=True)
class Part:
    name: str  # in the log, which sends each once
    text: str
    title: str = ""
    keyboard: Keyboard | None = None


def plain(text: str) -> str:
    """Without what steers a terminal or reorders a line."""
    return _CONTROL.sub("", "\n".join(text.splitlines())).strip("\n")


def one_line(text: str) -> str:
    return " ".join(plain(text).split())


def size(text: str) -> int:
    """In UTF-8, which is never less than a service's count of characters."""
    return len(text.encode())


def split_text(text: str, most_bytes: int | None, most_lines: int | None = None) -> list[str]:
    """Between lines; a line that is too long by itself, between words."""
    if most_bytes is None:
        return [plain(text)]
    pieces: list[list[str]] = [[]]
    for line in (bit for each in plain(text).split("\n") for bit in _wrap(each, most_bytes)):
        if size("\n".join([*pieces[-1], line])) > most_bytes or len(pieces[-1]) == most_lines:
            pieces.append([])
        pieces[-1].append(line)
    return [joined for piece in pieces if (joined := "\n".join(piece).strip("\n")).strip()]


def _wrap(line: str, most_bytes: int) -> list[str]:
    bits = []
    while size(line) > most_bytes:
        fitting = line.encode()[:most_bytes].decode(errors="ignore")
        bits.append(fitting.rpartition(" ")[0] or fitting)
        line = line[len(bits[-1]) :].removeprefix(" ")
    return [*bits, line]

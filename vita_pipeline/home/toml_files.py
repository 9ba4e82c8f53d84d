"""Read the TOML files that a person edits, and name the file and line of each mistake."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import tomli
from pydantic import BaseModel, ValidationError

from vita_pipeline.home.errors import VitaError
from vita_pipeline.home.files import decode_text
from vita_pipeline.home.structured import BeyondLimitError, load_toml
from vita_pipeline.home.toml_lines import line_of

Shape = TypeVar("Shape", bound=BaseModel)

_CURLY = re.compile(r"""(?<=[=\[,])(\s*)[“”„‘’"]([^"\n]*?)[“”‘’"](?=\s*(?:[,\]}#]|$))""")
_FENCE = re.compile(r"\s*```\w*\s*")
_KEY = r"^\s*[\w.\"-]+\s*"
_HINTS = (
    (_KEY + r"=\s*\d{1,4}[./-]\d\d?[./-]\d", "write a day that exists, like 2026-05-14"),
    (_KEY + r"=\s*-?\d+,\d", "write a number with a point and no commas, like 72.5 or 10000"),
    (_KEY + r"=\s*(?i:true|false|yes|no)\s*$", "write true or false, in small letters"),
    (_KEY + r"=\s*(#.*)?$", "give it a value, or remove the line"),
    (_KEY + r"=\s*\".*\\", "write a backslash in quotes twice"),
    (_KEY + r"=\s*[\"']", 'text has one " at each end, or """ if it has lines or quotes'),
    (_KEY + r"=\s*[^\s\[{]", 'put text in quotes, like "this"'),
    (r"^\s*[^\[=]*$", 'a line reads key = "value", or begins with # as a comment'),
)


@dataclass(frozen=True, slots=True)
class Parsed:
    """A valid TOML text, which may be a part of its file."""

    name: str  # of the file, as messages give it
    text: str
    values: dict[str, Any]
    first_line: int = 1

    def place(self, *keys: str | int) -> str:
        return f"{self.name}, line {(line_of(self.text, keys) or 1) + self.first_line - 1}"

    def mistakes(self, invalid: ValidationError, *within: str | int) -> list[str]:
        """`within` leads to the table that was validated."""
        return [
            f"{self.place(*within, *keys)}: {_named(keys, cause)}."
            for keys, cause in causes(invalid)
        ]

    def refuse_newer(self, *, known: int) -> None:
        version = str(self.values.get("version", known))
        if not re.fullmatch(r"\d{1,9}", version):
            raise VitaError(f"{self.place('version')}: write version = {known}.")
        if int(version) > known:
            raise VitaError(
                f"{self.place('version')}: it was written by a newer VITA (format {version}). "
                "Upgrade VITA."
            )


class KeyMistake(ValueError):
    """For a check of several keys at once to say which of them is to blame."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


def read_text(path: Path) -> str:
    """With plain line ends. A missing file is empty."""
    try:
        return re.sub(r"\r\n?", "\n", decode_text(path.read_bytes()))
    except FileNotFoundError:
        return ""


def parse(text: str, name: str, *, first_line: int = 1) -> Parsed:
    """Forgives curly quotes, hard spaces and a pasted code fence, on lines that fail by them."""
    while True:
        try:
            return Parsed(name, text, load_toml(text), first_line)
        except BeyondLimitError as error:
            raise VitaError(f"{name}, line {first_line + error.line - 1}: {error}.") from None
        except tomli.TOMLDecodeError as error:
            lines = text.split("\n")
            at = min(error.lineno, len(lines)) - 1
            mended = _CURLY.sub(r'\1"\2"', lines[at].replace("\xa0", " "))
            mended = "" if _FENCE.fullmatch(mended) else mended
            if mended == lines[at]:
                at, cause = _explain(lines, at, error.msg)
                raise VitaError(
                    f"{name}, line {at + first_line}: this is not valid TOML ({cause})."
                ) from None
            text = "\n".join([*lines[:at], mended, *lines[at + 1 :]])


def read_toml(path: Path, *, known: int) -> dict[str, Any]:
    """A missing file is empty. `known` is the newest format version that can be read."""
    parsed = parse(read_text(path), str(path))
    parsed.refuse_newer(known=known)
    return parsed.values


def validated(
    shape: type[Shape], values: Mapping[str, Any], path: Path, origins: Mapping[str, str] = {}
) -> Shape:
    """`origins` names where a dotted key came from, if not from the file."""
    try:
        return shape.model_validate(values)
    except ValidationError as invalid:
        found = causes(invalid)
    parsed = parse(read_text(path), str(path))
    messages = (
        f"{origin}: {cause}."
        if (origin := origins.get(".".join(key for key in keys if isinstance(key, str))))
        else f"{parsed.place(*keys)}: {_named(keys, cause)}."
        for keys, cause in found
    )
    raise VitaError("\n".join(messages))


def causes(invalid: ValidationError) -> list[tuple[tuple[str | int, ...], str]]:
    """The keys that lead to each mistake, and what is wrong there."""
    found = []
    for error in invalid.errors():
        raised = error.get("ctx", {}).get("error")
        keys = (*error["loc"], raised.key) if isinstance(raised, KeyMistake) else error["loc"]
        cause = {
            "extra_forbidden": "there is no such setting",
            "missing": "this is needed, and missing",
            "model_type": "this must be a table of keys and values",
        }.get(error["type"], error["msg"])
        found.append((keys, cause.removeprefix("Value error, ").replace("Input should", "it must")))
    return found


def _named(keys: Sequence[str | int], cause: str) -> str:
    name = ".".join(key for key in keys if isinstance(key, str))
    return f"{name}: {cause}" if name else cause


def _explain(lines: Sequence[str], at: int, message: str) -> tuple[int, str]:
    """The parser stops where it can go no further, which may be far below what was left open."""
    if message.startswith("Cannot overwrite"):
        return at, "this key is given twice"
    if message.startswith("Cannot declare"):
        return at, "this heading is given twice"
    start = _last_complete(lines, at)
    is_unclosed = "Unclosed" in message or "=" in lines[at] or at == len(lines) - 1
    if start < at and lines[at].lstrip().startswith("{") and "Unclosed array" not in message:
        return at, 'between { and }, write key = "text" or key = 5, with commas between'
    if start < at and (is_unclosed or lines[at].startswith("[")):
        return start, "a quote or bracket that opens here is not closed, or a comma is missing"
    hint = next((hint for pattern, hint in _HINTS if re.match(pattern, lines[at])), None)
    return at, hint if hint and start == at else message[:1].lower() + message[1:]


def _last_complete(lines: Sequence[str], at: int) -> int:
    """The line on which the statement begins that line `at` belongs to."""
    starts = (n for n in range(at, 0, -1) if n == at or "=" in lines[n])
    for start in starts:
        try:
            tomli.loads("\n".join(lines[:start]))
        except tomli.TOMLDecodeError:
            continue
        return start
    return 0

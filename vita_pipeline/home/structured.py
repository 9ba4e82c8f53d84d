"""JSON and TOML from files that a person can edit. Whatever is wrong with one is a ValueError."""

import json
import math
import re
from typing import Any

import tomli

_ESCAPE = re.compile(r"\\(?:ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w)|\\)", re.IGNORECASE)


class BeyondLimitError(ValueError):
    """The text is well-formed, and holds what cannot be worked with."""

    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.line = line


def load_json(text: str, **options: Any) -> Any:
    """Its numbers are finite, and its texts can be saved again."""

    def finite(written: str) -> float:
        if not math.isfinite(number := float(written)):
            line = text.count("\n", 0, text.find(written)) + 1
            raise BeyondLimitError(f"{written[:20]} is too large, or is no number", line)
        return number

    def whole(written: str) -> int:
        finite(written)
        return int(written)

    numbers: dict[str, Any] = {"parse_float": finite, "parse_constant": finite, "parse_int": whole}
    try:
        return json.loads(without_half_characters(text), **numbers | options)
    except RecursionError as error:
        raise _beyond(error, text) from None


def load_toml(text: str) -> dict[str, Any]:
    try:
        values = tomli.loads(text)
        if re.search(r"\b0[xob]\w{99}", text):
            repr(values)  # Python reads such a number at any length, and then refuses to print it.
    except tomli.TOMLDecodeError:
        raise
    except (RecursionError, ValueError) as error:
        raise _beyond(error, text) from None
    return values


def without_half_characters(text: str) -> str:
    """Of JSON. A program that cuts a text short can leave half an emoji, which no file can hold."""
    return _ESCAPE.sub(lambda found: r"\ufffd" if found[1] else found[0], text)


def _beyond(error: Exception, text: str) -> BeyondLimitError:
    is_deep = isinstance(error, RecursionError)
    runs = re.finditer(r"[\[{][\[{\s]*" if is_deep else r"\d[\da-fA-F_]*", text)
    start = max(((len(run[0]), run.start()) for run in runs), default=(0, 0))[1]
    cause = "its brackets nest too deep" if is_deep else "a number has too many digits"
    return BeyondLimitError(cause, text.count("\n", 0, start) + 1)

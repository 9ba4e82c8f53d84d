"""Numbers with a decimal point or comma, and thousands set off by anything."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

Mark = Literal[".", ","]

_GROUPING = str.maketrans("", "", " '’\u202f\u2009")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_WRITTEN = {
    ".": re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?"),
}
_MARKS: tuple[Mark, ...] = (".", ",")
_MAX_DIGITS = 15


def other_mark(mark: Mark) -> Mark:
    return "," if mark == "." else "."


def is_number(digits: str) -> bool:
    has_digit = any(map(str.isdecimal, digits))
    return has_digit and len(digits) <= _MAX_DIGITS and bool(_possible_marks(digits))


def reads_either_way(digits: str) -> bool:
    """`3,490` is 3490 or 3.49, by the writer's decimal mark."""
    return bool(_EITHER_WAY.fullmatch(digits))


def to_number(digits: str, mark: Mark) -> int | float:
    """`mark` is the decimal mark to assume where the digits do not show it."""
    possible = _possible_marks(digits)
    decimal = mark if mark in possible else possible[0]
    plain = digits.translate(_GROUPING).replace(other_mark(decimal), "").replace(",", ".")
    return float(plain) if "." in plain else int(plain)


def shown_mark(printed: Iterable[str]) -> Mark | None:
    """The decimal mark of these numbers, if all that show one agree."""
    shown = {marks[0] for digits in printed if len(marks := _possible_marks(digits)) == 1}
    return shown.pop() if len(shown) == 1 else None


def mark_votes(printed: Iterable[str]) -> Counter[Mark]:
    return Counter(marks[0] for digits in printed if len(marks := _possible_marks(digits)) == 1)


@lru_cache(maxsize=4096)
def _possible_marks(digits: str) -> tuple[Mark, ...]:
    plain = digits.translate(_GROUPING)
    return tuple(mark for mark in _MARKS if _WRITTEN[mark].fullmatch(plain))

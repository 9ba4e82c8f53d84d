"""What the coach remembers on one day."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["hold", "ended", "unparsed", "flag", "commitment", "deload"]


@dataclass(frozen=True, slots=True)
class Note:
    key: str  # the same for as long as it is about the same thing
    sentence: str
    kind: Kind
    is_news: bool  # it has changed since the last entry before today


@dataclass(frozen=True, slots=True)
class Remembered:
    text: str = ""  # the log's last three weeks, and each older commitment that is still open
    notes: list[Note] = field(default_factory=list)

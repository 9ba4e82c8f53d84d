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
    about: str = ""  # what it is of, such as "the hold on Squat (Barbell)"
    lifts: tuple[str, ...] = ()  # that it holds, pauses or has set free
    most_kg: dict[str, float] = field(default_factory=dict)  # by lift; help is negative
    may_rise: bool = False  # the lift is still below that load
    clean: tuple[int, int] | None = None  # a hold's clean sessions: so far, and needed
    words: str = ""  # of a flag, a commitment or an unparsed line


@dataclass(frozen=True, slots=True)
class Remembered:
    text: str = ""  # the log's last three weeks, and each older commitment that is still open
    notes: list[Note] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # files that could not be read

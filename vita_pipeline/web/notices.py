"""What came of a press, kept until the next page has shown it. No address holds its words."""

import secrets
import threading
from datetime import date
from typing import Literal, NamedTuple

Kind = Literal["done", "note", "refused"]
_MOST = 50


class Notice(NamedTuple):
    text: str
    kind: Kind


class Exchange(NamedTuple):
    """The last reply and its answer, which Today shows for the rest of the day."""

    on: date
    words: str
    answer: str
    alarm: str | None
    decisions: tuple[str, ...]


class Notices:
    def __init__(self) -> None:
        self._waiting: dict[str, Notice] = {}
        self._lock = threading.Lock()

    def put(self, notice: Notice) -> str:
        name = secrets.token_urlsafe(8)
        with self._lock:
            self._waiting = dict([*self._waiting.items(), (name, notice)][-_MOST:])
        return name

    def take(self, name: str | None) -> Notice | None:
        with self._lock:
            return self._waiting.pop(name or "", None)

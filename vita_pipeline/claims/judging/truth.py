"""Three-valued truth, and what was found on the way to it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from enum import IntEnum
from typing import Any


class Truth(IntEnum):
    """In this order, `min` is and, and `max` is or."""

    FALSE = 0
    OPEN = 1
    TRUE = 2

    @classmethod
    def of(cls, holds: bool, may_hold: bool = False) -> "Truth":
        return cls.TRUE if holds else cls.OPEN if may_hold else cls.FALSE

    def unless(self, is_negated: bool) -> "Truth":
        return Truth(Truth.TRUE - self) if is_negated else self

    def capped(self, is_sure: bool) -> "Truth":
        return self if is_sure else min(self, Truth.OPEN)


FALSE, OPEN, TRUE = Truth


@dataclass(frozen=True, slots=True)
class Finding:
    truth: Truth
    facts: tuple[str, ...] = ()  # true clauses about the record, without a full stop
    note: str = ""  # a sentence on what is lacking
    day: date | None = None  # of the one value that bore the claim out
    subject: str = ""  # what was looked up, and the rows that it gave
    rows: list[dict[str, Any]] = field(default_factory=list)
    reads: tuple[str, ...] = ()  # on the manifest already
    is_blank: bool = False  # the record has nothing to judge by


def unsettled(note: str) -> Finding:
    return Finding(OPEN, note=note, is_blank=True)


def best(findings: Iterable[Finding]) -> Finding | None:
    """Of several readings, the truest that the record can judge; of equals, the first."""
    found = list(findings)
    judged = [each for each in found if not each.is_blank] or found
    return max(judged, key=lambda each: each.truth, default=None)

"""Reference ranges: their printed text, their bounds, and where a value stands against them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from vita_pipeline.documents.extraction import Status
from vita_pipeline.documents.labs.columns import Column, Role
from vita_pipeline.documents.language.numbers import Mark, to_number
from vita_pipeline.documents.language.tokens import Kind, Token, tokenize
from vita_pipeline.documents.language.vocabulary import fold, phrases

_AGE = re.compile(r"\s*(?:y\b|yrs?\b|years?|months?|days?|jahre?n?|j\b|ans\b|anos\b|anni\b)")
_INSIDE = ("normal", "optimal", "near_optimal")
_REMEMBERED = 4096  # a lab prints the same ranges in each of its reports


@dataclass(frozen=True, slots=True)
class Bounds:
    low: float | None
    high: float | None
    is_open: bool = False  # `<200` leaves 200 out

    def judge(self, value: float, comparator: str | None) -> Status | None:
        """None where a value given as `<5` may lie on either side of a limit."""
        low, high = self.low, self.high
        if comparator in ("<", "<="):
            if low and (value < low or (value == low and comparator == "<")):
                return "low"
            return "normal" if not low and high is not None and value <= high else None
        if comparator in (">", ">="):
            if high is not None and (value > high or (value == high and comparator == ">")):
                return "high"
            return "normal" if high is None and low is not None and value >= low else None
        if low is not None and (value < low or (value == low and self.is_open)):
            return "low"
        if high is not None and (value > high or (value == high and self.is_open)):
            return "high"
        return "normal"


@dataclass(frozen=True, slots=True)
class Interval:
    token: Token
    label: str
    unit: str | None

    @property
    def band(self) -> str | None:
        bands = phrases("band").within(self.label)
        return next((band for band in bands if band != "normal"), next(iter(bands), None))

    def bounds(self, mark: Mark) -> Bounds | None:
        numbers = [to_number(digits, mark) for digits in self.token.digits]
        if len(numbers) == 2:
            return Bounds(numbers[0], numbers[1]) if numbers[0] <= numbers[1] else None
        sign = self.token.meaning or ""
        low, high = (None, numbers[0]) if sign.startswith("<") else (numbers[0], None)
        return Bounds(low, high, is_open="=" not in sign)


@dataclass(frozen=True, slots=True)
class PrintedRange:
    text: str | None = None
    unit: str | None = None
    intervals: tuple[Interval, ...] = ()

    def part_for(self, unit: str | None, place: int, of: int, *, is_beside: bool) -> "PrintedRange":
        """The range of one of a row's values, which are in several units.

        It is the one in that unit; else one each, in order; else the value beside it has it.
        """
        own = [each for each in self.intervals if each.unit and each.unit == unit]
        if not own and len(self.intervals) == of and not self.intervals[place].unit:
            own = [self.intervals[place]]
        elif not own and is_beside:
            own = [each for each in self.intervals if not each.unit]
        if not own:
            return PrintedRange()
        text = own[0].token.text if len(own) == 1 and len(self.intervals) > 1 else self.text
        return PrintedRange(text, own[0].unit, tuple(own))

    @lru_cache(maxsize=_REMEMBERED)  # noqa: B019 (a range is a value)
    def limits(self, mark: Mark, sex: str | None) -> tuple[Bounds | None, Bounds | None]:
        """The reference bounds and the optimal band; None where the print does not settle them."""
        fitting = [each for each in self.intervals if _fits_sex(each.label, sex)]
        if len({each.unit for each in fitting if each.unit}) > 1:
            fitting = [each for each in fitting if each.unit == self.unit]
        inside = [each for each in fitting if each.band in _INSIDE]
        if not inside:
            plain = [each for each in fitting if each.band is None]
            return (plain[0].bounds(mark) if len(plain) == 1 else None), None
        optimal = [each.bounds(mark) for each in inside if each.band == "optimal"]
        spans = [bounds for each in inside if (bounds := each.bounds(mark))]
        if not spans or [each.band for each in inside].count("normal") > 1:
            return None, None
        if len(spans) == 1:
            return spans[0], None
        lows, highs = [span.low for span in spans], [span.high for span in spans]
        low = None if None in lows else min(low for low in lows if low is not None)
        high = None if None in highs else max(high for high in highs if high is not None)
        return Bounds(low, high), next(iter(optimal), None)


def read_range(parts: Sequence[tuple[Column | None, str]]) -> PrintedRange:
    """Join what a row prints of its range, over columns and lines."""
    return _read_range(_joined(parts), *(text for _, text in parts))


@lru_cache(maxsize=_REMEMBERED)
def _read_range(text: str, *parts: str) -> PrintedRange:
    tokens = tokenize(text)
    everything = [*tokens, *(token for part in parts for token in tokenize(part))]
    units = [token for token in everything if token.kind is Kind.UNIT]
    intervals = tuple(_intervals(text, tokens))
    kept = [token for token in tokens if token.kind not in (Kind.UNIT, Kind.FILLER)]
    if len(intervals) <= 1:
        last = intervals[0].token if intervals and kept[-1].kind is not Kind.WORD else None
        text = text[kept[0].start : (last or kept[-1]).end] if kept else ""
    if text.count(")") > text.count("("):
        text = text.rstrip(")")
    return PrintedRange(text or None, units[0].text if units else None, intervals)


def _joined(parts: Sequence[tuple[Column | None, str]]) -> str:
    limits = {column.role: text for column, text in parts if column}
    low, high = limits.get(Role.LOWER), limits.get(Role.UPPER)
    if low or high:
        return f"{low} - {high}" if low and high else f">= {low}" if low else f"<= {high}"
    parts = [part for part in parts if not part[0] or part[0].role is not Role.OTHER] or parts
    # Of several range columns, only the one for the normal band is the reference.
    if any(column and column.band for column, _ in parts):
        parts = [part for part in parts if not part[0] or part[0].band in (None, *_INSIDE)]
    has_unit = [any(token.kind is Kind.UNIT for token in tokenize(text)) for _, text in parts]
    whole = (
        f"{text} {column.unit}" if column and column.unit and not own else text
        for (column, text), own in zip(parts, has_unit, strict=True)
    )
    texts = [text for text, _ in groupby(whole)]
    joined = texts[0] if texts else ""
    for text in texts[1:]:
        is_whole = all(any(t.is_interval for t in tokenize(each)) for each in (joined, text))
        joined += f"; {text}" if is_whole and joined.count("(") == joined.count(")") else f" {text}"
    return " ".join(joined.split())


def _intervals(text: str, tokens: Sequence[Token]) -> list[Interval]:
    found = [t for t in tokens if t.is_interval and not _AGE.match(fold(text[t.end :]))]
    if not found:
        return []
    starts, ends = [0, *(t.end for t in found[:-1])], [*(t.start for t in found[1:]), len(text)]
    labels_lead = any(map(str.isalpha, text[: found[0].start]))
    intervals = []
    for token, start, end in zip(found, starts, ends, strict=True):
        units = [t for t in tokens if t.kind is Kind.UNIT and token.end <= t.start < end]
        after = text[units[0].end if units else token.end : end]
        before = text[start : token.start].rpartition(";")[2]
        intervals.append(
            Interval(token, before if labels_lead else after, units[0].text if units else None)
        )
    return intervals


def _fits_sex(label: str, sex: str | None) -> bool:
    named = set(phrases("sex").within(label))
    return len(named) != 1 or sex in named

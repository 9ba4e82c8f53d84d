"""The forms that a line of the log can take."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from vita_pipeline.journal.days import typed_day, written_day
from vita_pipeline.journal.fields import written_number
from vita_pipeline.journal.quantities import WEIGHT_UNITS, plain_unit

Label = Literal["hold", "progress", "deload", "commit", "flag", "ended", "aside", "prose"]

HOLD_FORM = "write it like “Hold: LIFT at LOAD until 2 clean sessions”, or until a date"
_LABELS: dict[str, Label] = {
    "hold": "hold", "still held": "progress", "deload": "deload", "commit": "commit",
    "commitment": "commit", "flag": "flag", "ended": "ended", "reversed": "ended",
    "aside": "aside", "said": "prose", "flagged": "prose", "why": "prose",
    "still open": "prose", "deload clock": "prose",
}  # fmt: skip
_LABELLED = re.compile(r"(?i)([a-z ]{3,12}?) ?(?::| [-\u2013\u2014] ) ?(.*)")
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {word: n for n, word in enumerate((*_COUNTS, "eleven", "twelve"), 1)} | {"a": 1}
_REASON = re.compile(r"(?i) ?\((.*)\)$|[,;.]? (?:because|reason:|[-\u2013\u2014]+) (.*)")
_SO_FAR = re.compile(r"(?i) ?\((\w+) so far\)")
_CLAUSE = re.compile(r"(?i),? (?=(?:until|till|for|through|from|since) )")
_LOADED = re.compile(
    r"(?i)(?P<lift>.+?),?(?:(?: at | ?@ ?| )(?P<load>\d[\d.,]*) ?(?P<unit>[a-z]+)?(?: of help)?"
    r"| at (?:body ?weight|(?:this|that|the same|(?:the |its )?current) (?:weight|load)))?"
)
_CLEAN = re.compile(
    r"(?i)(?:(?:I|you)(?:'ve| have)? (?:get|got|have|had|do|done|hit) |after )?(\w+) "
    r"(?:more )?clean(?: (?:session|workout)s?)?"
)
_MOST_LOAD, _MOST_CLEAN, _MOST_DELOAD_DAYS = 2000, 50, 56


@dataclass(frozen=True, slots=True)
class HoldForm:
    lift: str  # as typed
    load: float | None = None
    unit: str | None = None
    clean_sessions: int | None = None
    until: date | None = None
    since: date | None = None
    reason: str | None = None


def labelled(text: str) -> tuple[Label | None, str]:
    """A line's form, and the rest of it."""
    text = text.rstrip(" .!")
    found = _LABELLED.fullmatch(text)
    if found and (label := _LABELS.get(found[1].lower())):
        return label, found[2]
    first, _, rest = text.partition(" ")
    return (_LABELS[first.lower()], rest) if first.lower() in ("hold", "deload") else (None, text)


def split_reason(words: str) -> tuple[str, str | None]:
    """Brackets that are part of a lift's name, as in `Squat (Barbell)`, are no reason."""
    for at in range(1, len(words)):
        found = _REASON.match(words, at)
        is_name = found and re.match(r"[A-Z]\w*(?: [A-Z]\w*)* ?\)|\w+\) \S", found[0].lstrip(" ("))
        if found and not is_name:
            return words[:at].rstrip(" ,;."), found[1] or found[2] or None
    return words, None


def so_far(text: str) -> str | None:
    return found[1] if (found := _SO_FAR.search(text)) else None


def read_hold(words: str, written_on: date) -> HoldForm:
    """Raises `ValueError` with what is wrong, as does `read_deload`."""
    words, reason = split_reason(_SO_FAR.sub("", words))
    if reason and re.search(r"\d", reason):
        raise ValueError("a number in its reason might be meant as a load or a count")
    head, *clauses = _CLAUSE.split(words)
    if not (found := _LOADED.fullmatch(head)):
        raise ValueError(HOLD_FORM)
    load, unit = _load(found["load"]), plain_unit(found["unit"]) if found["unit"] else None
    if unit is not None and unit not in WEIGHT_UNITS:
        raise ValueError("give the load in kg or lb")
    counts, lasts, firsts = list[int](), list[date](), list[date]()
    for word, _, rest in (clause.partition(" ") for clause in clauses):
        if word.lower() in ("from", "since"):
            firsts.append(_day(rest, written_on, is_past=word.lower() == "since"))
            continue
        for end in re.split(r"(?i),? or ", re.sub(r"(?i),? or$", "", rest)):
            if clean := _CLEAN.fullmatch(end):
                counts.append(_count(clean[1]))
            else:
                lasts.append(_day(re.sub(r"(?i)^the end of ", "", end), written_on))
    if max(len(counts), len(lasts), len(firsts)) > 1:
        raise ValueError(HOLD_FORM)
    until, since = next(iter(lasts), None), next(iter(firsts), None)
    return HoldForm(found["lift"], load, unit, next(iter(counts), None), until, since, reason)


def _load(written: str | None) -> float | None:
    load = written_number(written.rstrip(",") if written else None)
    if isinstance(load, float) and not 0 < load <= _MOST_LOAD:
        raise ValueError(f"a load is above 0 and at most {_MOST_LOAD}")
    return load if isinstance(load, float) else None


def count_of(word: str) -> int:
    """In digits or as a word; 0 if it is neither."""
    return int(word) if word.isdecimal() and len(word) < 9 else _NUMBERS.get(word.lower(), 0)


def _count(word: str) -> int:
    if not 1 <= (count := count_of(word)) <= _MOST_CLEAN:
        raise ValueError(f"a hold ends after 1 to {_MOST_CLEAN} clean sessions")
    return count


def _day(words: str, written_on: date, *, is_past: bool = False) -> date:
    """One with no year is the nearest such day."""
    from vita_pipeline.documents.language.dates import find_dates

    words = re.sub(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? (?=.*\d)", "", words.strip())
    if not re.search(r"\d", words):
        try:
            return typed_day(words, today=written_on, looking="back" if is_past else "ahead")
        except ValueError:
            raise ValueError(f"VITA cannot tell when “{words}” is") from None
    has_year = re.search(r"\d{4}|\d[./-]\d", words)
    years = (written_on.year + n for n in (0, 1, -1))
    spellings = [words] if has_year else [f"{words} {year}" for year in years]
    if [(start, end) for start, end, _ in find_dates(spellings[0])] != [(0, len(spellings[0]))]:
        raise ValueError(f"“{words}” is no date; write year-month-day, like 2026-05-14")
    day = min(map(written_day, spellings), key=lambda each: abs(each - written_on))
    if abs(day.year - written_on.year) > 50:
        raise ValueError(f"the year of {day} cannot be right")
    return day


def read_deload(words: str, written_on: date) -> tuple[date, date, str | None]:
    """Its first and last day, and its reason. With one day alone, it lasts a week."""
    span = re.sub(r"(?i)^from ", "", words)
    span, reason = split_reason(re.sub(r"(?<=\d) ?(?:\u2013|\u2014| - ) ?(?=\d)", " to ", span))
    start, *end = re.split(r"(?i) (?:to|until|till|through) ", span, maxsplit=1)
    first = _day(start, written_on)
    last = _day(end[0], first) if end else first + timedelta(days=6)
    if not 0 <= (last - first).days < _MOST_DELOAD_DAYS:
        raise ValueError(f"a deload ends after it begins, and within {_MOST_DELOAD_DAYS} days")
    return first, last, reason


def read_commitment(words: str, written_on: date) -> tuple[str, date | None]:
    """With its last day, if it ends in one."""
    if found := re.fullmatch(r"(?i)(.+) by (.+)", words):
        try:
            return found[1].rstrip(","), _day(found[2], written_on)
        except ValueError:
            if re.search(r"\d[./-]\d+[./-]\d", found[2]):
                raise
    return words, None

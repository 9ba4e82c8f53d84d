"""The days that a question names: `last March`, `in 2024`, `three weeks ago`, `since June`."""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from vita_pipeline.journal.days import MONTH_PATTERN, MONTHS, SEASONS, WEEKDAYS, month_named

_SHORT_MONTHS = [each[:3] for each in MONTHS]
_DAYS_IN = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNTS = {"a": 1, "couple": 2, "few": 3} | {word: at for at, word in enumerate(_NUMBERS, 1)}

_MONTH = f"(?P<month>{MONTH_PATTERN})"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!-\d| ?(?:iu|m?g|mcg|k?cal\w*|k?m|ml|steps|met\w+)\b)"
_OF_YEAR = rf"(?:,? (?:of )?(?:{_YEAR}|(?P<which_year>last|this) year))?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})(?: of)?"
_UNIT = r"(?P<unit>day|week|month|year)s?"
_WHICH = r"(?:(?P<which>last|this) )?"
_LEAD = r"(?<![\w.-])(?:(?P<lead>since|after|before|until|between|from|in|on|during) (?:the )?)?"
_UNTIL = re.compile(r"\s*(?:and|to|through|-)?\s*")


class Span(NamedTuple):
    first: date
    last: date


_Parts = dict[str, str]


def _months(year: int, month: int, count: int = 1) -> Span:
    last_year, last = divmod(year * 12 + month + count - 2, 12)
    end = date(last_year, last + 1, monthrange(last_year, last + 1)[1])
    return Span(date(year, month, 1), end)


def _years(parts: _Parts, today: date) -> list[int]:
    if "year" in parts:
        return [int(parts["year"])]
    if "which_year" in parts:
        return [today.year - (parts["which_year"] == "last")]
    return list(range(today.year, today.year - 30, -1))


def _chosen(spans: list[Span], parts: _Parts, today: date) -> list[Span]:
    """A bare `March` is any March, the latest first; `last March` is the latest that is over."""
    if len(spans) == 1:
        return spans
    is_last = parts.get("which") == "last"
    past = [each for each in spans if (each.last < today if is_last else each.first <= today)]
    return past[:1] if "which" in parts else past


def _in_digits(parts: _Parts, today: date) -> list[Span]:
    year, month = int(parts["year"]), int(parts["number"])
    if "day" not in parts:
        return [_months(year, month)]
    day = date(year, month, int(parts["day"]))
    return [Span(day, day)]


def _month(parts: _Parts, today: date) -> list[Span]:
    if parts["month"] in ("may", "mar") and len(parts) == 1:
        return []
    month = month_named(parts["month"])
    spans = [_months(year, month) for year in _years(parts, today)]
    if day := int(parts.get("day", 0)):
        days = [each.first.replace(day=day) for each in spans if day <= each.last.day]
        spans = [Span(each, each) for each in days]
    return _chosen(spans, parts, today)


def _season(parts: _Parts, today: date) -> list[Span]:
    if parts["season"] == "fall" and not parts.keys() & {"which", "year"}:
        return [] if parts.get("lead") != "in" else _season(parts | {"season": "autumn"}, today)
    spans = [_months(year, SEASONS[parts["season"]], 3) for year in _years(parts, today)]
    return _chosen(spans, parts, today)


def _year(parts: _Parts, today: date) -> list[Span]:
    year = int(parts["year"])
    return [_months(year, 1, 12)] if year <= today.year else []


def _length(parts: _Parts) -> timedelta:
    count = parts.get("count", "a")
    return timedelta(days=round((_COUNTS.get(count) or int(count)) * _DAYS_IN[parts["unit"]]))


def _ago(parts: _Parts, today: date) -> list[Span]:
    day, slack = today - _length(parts), timedelta(days=_DAYS_IN[parts["unit"]] // 2)
    return [Span(day - slack, day + slack)]


def _past(parts: _Parts, today: date) -> list[Span]:
    return [Span(today - _length(parts), today)]


def _calendar(parts: _Parts, today: date) -> list[Span]:
    back = parts["which"] == "last"
    if parts["unit"] == "year":
        return [_months(today.year - back, 1, 12)]
    if parts["unit"] == "month":
        day = today.replace(day=1) - timedelta(days=back)
        return [_months(day.year, day.month)]
    monday = today - timedelta(days=today.weekday() + 7 * back)
    return [Span(monday + timedelta(days=5 * (parts["unit"] == "weekend")), monday + timedelta(6))]


def _near(parts: _Parts, today: date) -> list[Span]:
    if parts["near"] in WEEKDAYS:
        back = (today.weekday() - WEEKDAYS.index(parts["near"])) % 7 or 7 * ("which" in parts)
    else:
        back = parts["near"] in ("yesterday", "last night")
    day = today - timedelta(days=back)
    return [Span(day, today if parts["near"] == "last night" else day)]


_FORMS: tuple[tuple[str, Callable[[_Parts, date], list[Span]]], ...] = (
    (r"(?P<year>(?:19|20)\d\d)-(?P<number>\d\d)(?:-(?P<day>\d\d))?", _in_digits),
    (rf"{_DAY} (?:of )?{_MONTH}{_OF_YEAR}", _month),
    (rf"{_WHICH}{_MONTH}(?: {_DAY}\b)?{_OF_YEAR}", _month),
    (rf"{_WHICH}(?P<season>{'|'.join(SEASONS)}){_OF_YEAR}", _season),
    (rf"{_COUNT} {_UNIT} ago", _ago),
    (rf"(?:last|past) {_COUNT} {_UNIT}", _past),
    (rf"(?:past|(?<=the )last) {_UNIT}", _past),
    (r"(?P<which>last|this) (?P<unit>weekend|week|month|year)", _calendar),
    (rf"{_WHICH}(?P<near>{'|'.join(WEEKDAYS)})", _near),
    (r"(?P<near>today|yesterday|last night|this morning)", _near),
    (_YEAR, _year),
)
# Compiling the forms takes longer than most searches, and most name no time.
_HINTS = ("19", "20", "day", "week", "month", "year", "night", "morning", *_SHORT_MONTHS, *SEASONS)


def days_named(question: str, today: date) -> tuple[list[Span], str]:
    """The spans, the likeliest first, and the rest of the question. It must be in lower case."""
    named: list[tuple[re.Match[str], list[Span]]] = []
    for form, read in _FORMS if any(hint in question for hint in _HINTS) else ():
        for found in re.finditer(rf"{_LEAD}{form}\b(?:'s)?", question):
            try:
                spans = read({k: v for k, v in found.groupdict().items() if v}, today)
            except (ValueError, OverflowError):  # no such day
                continue
            if spans:
                named.append((found, spans))
                question = question[: found.start()].ljust(found.end()) + question[found.end() :]
    named.sort(key=lambda each: each[0].start())
    if len(named) == 2 and named[0][0]["lead"] in ("between", "from"):
        (one, starts), (other, ends) = named
        if _UNTIL.fullmatch(question[one.end() : other.start()]):
            start = next((each for each in starts if each.first <= ends[0].last), starts[0])
            rest = question[: one.end()] + question[other.start() :]
            return [Span(start.first, ends[0].last)], rest
    return [span for found, spans in named for span in _led(found["lead"], spans)], question


def calendar_words(words: list[str]) -> list[str]:
    """Those that a text of another day would use for the same time: `June`, but not `yesterday`."""
    named = (
        each for each in words if each in SEASONS or each in WEEKDAYS or each[:3] in _SHORT_MONTHS
    )
    return [*named, *(each for each in words if len(each) == 4 and each.isdecimal())]


def _led(lead: str | None, spans: list[Span]) -> list[Span]:
    (first, last), day = spans[0], timedelta(days=1)
    return {
        "since": [Span(first, date.max)],
        "after": [Span(last + day, date.max)],
        "before": [Span(date.min, first - day)],
        "until": [Span(date.min, last)],
    }.get(lead or "", spans)

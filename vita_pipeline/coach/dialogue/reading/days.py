"""Days and spans of days in a tidied reply."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from vita_pipeline.journal.days import MONTH_PATTERN, WEEKDAYS, monday_of, month_named

DAY = timedelta(days=1)
MARK = re.compile(r"@(\d+)@")
_MONTH = f"(?:{MONTH_PATTERN})"
_WEEKDAY, _NTH = f"(?:{'|'.join(WEEKDAYS)})", r"\d\d?(?:st|nd|rd|th)"
_DATE = (
    rf"(?:\d{{4}}-\d\d?-\d\d?|(?:the )?{_NTH}?(?: of)? ?{_MONTH}(?: 20\d\d)?"
    rf"|{_MONTH} (?:the )?{_NTH}?(?! ?(?:min|day))(?:,? 20\d\d)?|(?:the )?{_NTH}(?! set| rep)"
    r"|\d\d?/\d\d?(?:/\d{2,4})?|\d\d?\.\d\d?\.\d{2,4})"
)
_ONE = (
    rf"(?:(?:the )?day after tomorrow|today|tomorrow|yesterday|in \d+ days|(?:{_WEEKDAY} )?{_DATE}"
    rf"|next week (?:on )?{_WEEKDAY}|(?:(?:this coming|this|coming|next|last) )?{_WEEKDAY})"
)
_TO = r"(?: ?- ?| (?:to|until|through(?: to)?) )"
_SPAN = re.compile(
    rf"\b(?:between (?P<a>{_ONE}) and (?P<b>{_ONE})"
    rf"|(?P<n>{_NTH}?){_TO}(?P<m>{_NTH}?(?: of)? ?{_MONTH})"
    rf"|(?P<c>{_MONTH} \d\d?){_TO}(?P<d>\d\d?)(?! ?{_MONTH})"
    rf"|(?P<first>{_ONE})(?:{_TO}(?P<last>{_ONE}))?(?P<later> (?:of )?next week)?"
    rf"|(?:until|through) (?P<until>{_ONE}|next week|the weekend|(?:the )?end of (?:the )?week)"
    r"|(?:for )?(?:the )?(?:next |coming |another )?(?P<count>\d+|an?|another) (?:more )?"
    r"(?P<unit>day|night|week)s?(?! ago| later| earlier)"
    r"|(?P<which>this|next|last|the|all|the whole|(?:the )?rest of (?:the|this))"
    r" (?P<what>week(?:end)?)"
    r")\b"
)
_NO_END = "".join(f"(?<!{e})" for e in ("next ", "to ", "-", "- ", "until ", "through "))
_LISTED = rf"{_NO_END}\b{_WEEKDAY}(?:(?:,| and| or|, and) {_WEEKDAY})*"
_OF_A_WEEK = re.compile(rf"({_LISTED}) (?:of )?(this|next) week\b")
_WEEK_FIRST = re.compile(
    rf"^((?:this|next) week),? ((?:skip|no training|rest|i can not (?:do|make|train)) (?:on )?)"
    rf"({_LISTED})(?!{_TO})"
)
_SINCE = re.compile(rf"\bsince (?:{_ONE}|(?:last|the) week(?:end)?)\b")


_LAST_YEAR = 2200


class UnclearDay(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Span:
    kind: Literal["day", "range", "until", "length", "week"]
    first: date
    last: date
    words: str = ""  # of its last day, which may be counted from another day than today


def mark_days(text: str, today: date) -> tuple[str, list[Span]]:
    """The text with `@0@`, `@1@`… in place of its days. Raises `UnclearDay`."""
    spans: list[Span] = []

    def mark(found: re.Match[str]) -> str:
        spans.append(_span(found, today))
        return f"@{len(spans) - 1}@"

    text = _OF_A_WEEK.sub(_in_their_week, _WEEK_FIRST.sub(r"\2\3 \1", text))
    try:
        return _SPAN.sub(mark, _SINCE.sub("still", text.replace("@", " at "))), spans
    except OverflowError:
        raise UnclearDay("that is too far away") from None


def _in_their_week(found: re.Match[str]) -> str:
    """`Monday and Friday next week` is two days, and not the week as well."""
    return re.sub(_WEEKDAY, r"next \g<0>", found[1]) if found[2] == "next" else found[1]


def _span(found: re.Match[str], today: date) -> Span:
    monday = monday_of(today)
    if found["count"]:
        count = int(found["count"][:6]) if found["count"].isdigit() else 1
        days = count * (7 if found["unit"] == "week" else 1) + (found["unit"] == "night")
        return Span("length", today, today + DAY * (max(days, 1) - 1))
    if found["what"]:
        monday += DAY * {"next": 7, "last": -7}.get(found["which"], 0)
        if found[0] in ("this week", "all week") and today == monday + 6 * DAY:
            return Span("week", today, today + 7 * DAY)  # on a Sunday, the one that is coming
        first = monday + 5 * DAY * (found["what"] == "weekend")
        return Span(
            "week", first if found["which"] == "last" else max(first, today), monday + 6 * DAY
        )
    if words := found["until"]:
        ends = {"next week": monday + 6 * DAY, "the weekend": max(monday + 4 * DAY, today)}
        last = ends.get(words) or (monday + 6 * DAY if "end of" in words else None)
        if last:
            return Span("week", today, last)
        return Span("until", today, one_day(words, today, after=today), words)
    start, end = (
        found["a"] or found["c"] or found["first"],
        found["b"] or found["m"] or found["last"],
    )
    if found["n"]:
        start = re.sub(
            r"^\w+?(?=\b| ?[a-z]{3})", found["n"], re.sub(r"(?<=\d)(st|nd|rd|th)", "", end)
        )
    first = one_day(f"next {start}" if found["later"] and start in WEEKDAYS else start, today)
    if not (end := end or (found["d"] and f"{found['d']}th")):
        return Span("day", first, first, start)
    return Span("range", first, one_day(end, today, after=first), end)


def one_day(words: str, today: date, after: date | None = None) -> date:
    """A weekday is the nearest ahead, today included; `next` is of the next calendar week."""
    near = {"yesterday": -1, "today": 0, "tomorrow": 1}.get(words, 2 if "after" in words else None)
    if near is not None:
        return today + near * DAY
    if found := re.fullmatch(r"in (\d+) days", words):
        return today + DAY * int(found[1][:6])
    weekday = next((n for n, name in enumerate(WEEKDAYS) if name in words), None)
    if weekday is None or re.search(r"\d", words):
        day = _date(words, max(after or today, today), today)
        if weekday not in (None, day.weekday()):
            raise UnclearDay(f"{day} is a {day:%A}, and not a {WEEKDAYS[weekday or 0].title()}")
        return day
    if "last" in words:
        return today - DAY * ((today.weekday() - weekday) % 7 or 7)
    start = after + DAY if after else today
    start = max(start, monday_of(today) + 7 * DAY) if "next" in words else start
    return start + DAY * ((weekday - start.weekday()) % 7)


def _date(words: str, start: date, today: date) -> date:
    numbers = [int(each) for each in re.findall(r"\d+", words)]
    named = re.search(rf"(?<![a-z]){_MONTH}", words)
    year, month, day = None, None, numbers[0]
    if day > 1000 and len(numbers) == 3:
        year, month, day = numbers
    elif named:
        year, month = [*numbers, None][1], month_named(named[0])
    elif len(numbers) > 1:
        month, day = sorted(numbers[:2])
        year = numbers[2] % 100 + 2000 if len(numbers) > 2 else None
        if month != day <= 12:
            raise UnclearDay(f"{words} may be day/month or month/day; write the month's name")
    options = []
    for n in range(-1, 13):
        own_year, own_month = divmod(start.year * 12 + start.month - 1 + n, 12)
        with suppress(ValueError):
            options.append(date(year or own_year, month or own_month + 1, day))
    # A date of the last weeks has passed, and is not next year's.
    earliest = today - 60 * DAY if month and start == today else start
    if not (found := [each for each in options if year or each >= earliest]):
        raise UnclearDay(f"“{words}” is no day")
    return min(found)


def days_in(spans: Sequence[Span], today: date) -> list[date]:
    """`Monday for 3 days` and `from Monday … until Friday` are one span each."""
    if any(each.last.year >= _LAST_YEAR for each in spans):
        raise UnclearDay("that is too far away")
    joined: list[Span] = []
    for span in sorted(spans, key=lambda each: each.kind in ("length", "until")):
        if joined and span.kind == "length":
            joined[-1] = replace(joined[-1], last=joined[-1].first + (span.last - span.first))
        elif joined and span.kind == "until":
            joined[-1] = replace(joined[-1], last=one_day(span.words, today, joined[-1].first))
        elif joined and span.words in WEEKDAYS and (joined[-1].last - span.first).days > 3:
            joined.append(replace(span, first=span.first + 7 * DAY, last=span.last + 7 * DAY))
        else:
            joined.append(span)
    if any(not 0 <= (each.last - each.first).days <= 366 for each in joined):
        raise UnclearDay("its days are out of order, or over a year long")
    return sorted({day for each in joined for day in between(each.first, each.last)})


def between(first: date, last: date) -> list[date]:
    return [first + n * DAY for n in range((last - first).days + 1)]

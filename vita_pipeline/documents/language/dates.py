"""Dates as printed. A date in figures keeps both readings until the document settles the order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Literal

from vita_pipeline.documents.language.vocabulary import phrases

DateOrder = Literal["dmy", "mdy"]

_CENTURY_PIVOT = 70
_MONTH = r"[^\W\d_]{3,10}"
_DATE = re.compile(
    rf"""(?<![\w.,/-])(?:
      (?P<y1>(?:19|20)\d\d)(?P<s1>[-/.])(?:(?<=/)\ )?(?P<m1>\d\d?|{_MONTH})(?P=s1)(?:(?<=/)\ )?
      (?P<d1>\d\d?)
    | (?P<first>\d\d?)(?P<s2>[-/.])\ ?(?P<second>\d\d?)(?P=s2)\ ?(?P<y2>(?:19|20)\d\d|(?<!\ )\d\d)
    | (?P<d3>\d\d?)(?:st|nd|rd|th|er|º|°)?[-/.]?\ ?(?:de\ |of\ )?(?P<m3>{_MONTH})\.?[-/,]?\ ?
      (?:del?\ )?(?P<y3>(?:19|20)\d\d|\d\d(?!:))
    | (?P<m4>{_MONTH})\.?[-/\ ](?P<d4>\d\d?)(?:st|nd|rd|th)?(?:,\ ?|[-/\ ])(?P<y4>(?:19|20)\d\d)
    )(?=T\d|(?![\w%]|[.,]\d(?!\d?:)|[/-]\d(?!\d?:|\d\d\d\b)))""",
    re.VERBOSE,
)
_HAS_DIGITS = re.compile(r"\d\d")
_SHORTEST = len("1/1/26")


@dataclass(frozen=True, slots=True)
class PrintedDate:
    text: str
    day_first: date | None
    month_first: date | None
    separator: str = ""  # set only where the order is a matter of custom

    @property
    def proves(self) -> DateOrder | None:
        if self.day_first and self.month_first:
            return None
        return "dmy" if self.day_first else "mdy"

    def on(self, order: DateOrder | None) -> date | None:
        if self.day_first == self.month_first or self.proves:
            return self.day_first or self.month_first
        return {"dmy": self.day_first, "mdy": self.month_first, None: None}[order]


def find_dates(text: str) -> Iterator[tuple[int, int, PrintedDate]]:
    """Each date with its start and end in the text."""
    at = 0
    while (
        len(text) - at >= _SHORTEST
        and _HAS_DIGITS.search(text, at)
        and (match := _DATE.search(text, at))
    ):
        printed = _printed_date(match)
        if printed:
            yield match.start(), match.end(), printed
        at = match.end() if printed else match.start() + 1


def _printed_date(match: re.Match[str]) -> PrintedDate | None:
    if match["first"]:
        year, first, second = _year(match["y2"]), int(match["first"]), int(match["second"])
        day_first, month_first = _day(year, second, first), _day(year, first, second)
        if day_first or month_first:
            return PrintedDate(match[0], day_first, month_first, match["s2"])
        return None
    form = next(form for form in "134" if match["y" + form])
    name = match["m" + form]
    month = name if name.isdigit() else phrases("month").meaning(name)
    day = _day(_year(match["y" + form]), int(month), int(match["d" + form])) if month else None
    return PrintedDate(match[0], day, day) if day else None


def _year(digits: str) -> int:
    year = int(digits)
    return year if year > 99 else year + (2000 if year < _CENTURY_PIVOT else 1900)


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None

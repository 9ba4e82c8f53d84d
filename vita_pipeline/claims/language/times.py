"""The days that a phrase can mean. Where it has several readings, all are kept."""

from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal, NamedTuple

DAY = timedelta(days=1)
ALL_VALUES = 100_000  # as a count of the last ones

# fair: it can support a claim. loose: it only keeps one from being contradicted.
# spare: it counts where the record has nothing in the fair ones.
Fit = Literal["fair", "loose", "spare"]
Kind = Literal[
    "day", "period", "rolling", "around", "since", "between", "open", "before", "later", "last",
    "impossible",
]  # fmt: skip


class Span(NamedTuple):
    first: date
    last: date
    fit: Fit = "fair"

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def holds(self, day: date) -> bool:
        return self.first <= day <= self.last

    def shifted(self, days: int, fit: Fit | None = None) -> "Span":
        return Span(self.first + days * DAY, self.last + days * DAY, fit or self.fit)

    def __str__(self) -> str:
        return f"on {self.last}" if self.days == 1 else f"from {self.first} to {self.last}"


@dataclass(frozen=True, slots=True)
class When:
    kind: Kind
    spans: tuple[Span, ...] = ()
    ends: tuple["When", ...] = ()  # of `since` and `between`
    days: int = 0  # of the span that lies `before` another or `later`; or of the `last` values
    place: int | None = None  # among the `last` values, the oldest being 0
    ahead: Span | None = None  # what it means in a plan
    is_night: bool = False  # the spans are of the evening, and a night's data is dated a day later
    is_running: bool = False  # this week, this year: it is not over
    fault: str = ""  # why it is `impossible`

    @property
    def span(self) -> Span:
        return self.spans[0]

    def is_future(self, today: date) -> bool:
        return bool(self.spans) and self.span.first + self.is_night * DAY > today


def on(day: date, *others: Span, ahead: date | None = None) -> When:
    return When("day", (Span(day, day), *others), ahead=Span(ahead or day, ahead or day))


def month_of(year: int, month: int, fit: Fit = "fair") -> Span:
    return Span(date(year, month, 1), date(year, month, monthrange(year, month)[1]), fit)


def months_before(day: date, months: int) -> date:
    year, month = divmod(max(day.year * 12 + day.month - 1 - months, 24), 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def ending(days: int, last: date, fit: Fit = "fair") -> Span:
    return Span(last - (min(max(days, 1), 40_000) - 1) * DAY, last, fit)


def rolling(days: int, today: date) -> When:
    """Today may or may not be counted."""
    spans = (
        ending(days, today),
        ending(days, today - DAY, "loose"),
        ending(days + 1, today, "loose"),
    )
    return When("rolling", spans)


def since(start: When, today: date) -> When:
    if start.kind == "period" and start.span.holds(today) and len(start.spans) > 1:
        earlier = (each._replace(fit="fair") for each in start.spans if each.fit == "spare")
        start = replace(start, spans=(start.span, *list(earlier)[:1]))
    spans = [Span(each.first, today, each.fit) for each in start.spans if each.fit != "spare"]
    after = [Span(e.last + DAY, today, "loose") for e in start.spans[:1] if e.last < today]
    return When("since", (*spans, *after), (start,)) if spans else start


def just_before(when: When, days: int) -> When:
    """`the day before`, `the week before`"""
    if when.span.days == 1 or when.kind == "rolling":
        return replace(when, spans=tuple(e.shifted(-days) for e in when.spans), ahead=None)
    last = when.span.first - DAY
    is_month = when.span.first.day == 1 and 28 <= days <= 31
    return When("period", (month_of(last.year, last.month) if is_month else ending(days, last),))


def between(start: When, end: When) -> When:
    if not start.spans or not end.spans:
        return end if start.spans else start
    # In "from March to May 2024", the year is that of both.
    earlier = [each for each in start.spans if each.first <= end.span.first]
    if earlier and earlier[0] != start.span:
        start = replace(start, spans=(earlier[0]._replace(fit="fair"),))
    if (
        start.kind == "day"
        and start.ahead != start.span
        and 0 < (start.span.first - end.span.last).days < 7
    ):
        start = replace(start, spans=(start.span.shifted(-7),))  # `from Monday to Sunday`
    first, last = sorted((start.span.first, end.span.last))
    return When("between", (Span(first, last),), (start, end))


def both(one: When, other: When) -> When:
    """Two names of one time, like a weekday and its date."""
    if not one.spans or not other.spans:
        return other if one.spans else one
    for narrow, wide in sorted(((one, other), (other, one)), key=lambda p: len(p[0].spans)):
        known = [*wide.spans, *filter(None, [wide.ahead])]
        shifts = (0, 1) if wide.is_night else (0, -1) if narrow.is_night else (0,)
        for span in (each for each in narrow.spans if each.days <= wide.span.days):
            for shift in shifts:
                if any(each.shifted(shift).holds(span.first) for each in known):
                    is_night = narrow.is_night or (wide.is_night and not shift)
                    return replace(narrow, spans=(span._replace(fit="fair"),), is_night=is_night)
    return When("impossible", fault="Its two names for one day do not agree.")

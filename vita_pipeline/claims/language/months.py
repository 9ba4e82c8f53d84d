"""Read months and their parts, seasons and years."""

import re
from datetime import date

from vita_pipeline.claims.language import times
from vita_pipeline.claims.language.dates import (
    MONTH,
    YEAR,
    YEARS_BACK,
    follows,
    year_of,
)
from vita_pipeline.claims.language.time_patterns import Readers
from vita_pipeline.claims.language.times import DAY, Span, When, month_of, months_before
from vita_pipeline.journal.days import SEASONS, month_named

READERS = Readers()
_THIRDS = {"early": (1, 12), "mid": (9, 22), "late": (19, 31)}  # of a month; they overlap


@READERS.of(
    rf"(?:(?P<which>last|this) |(?P<third>early|mid|late)[ -])?{MONTH}(?:,? (?:of )?{YEAR}| "
    r"(?:of )?(?P<of>last|this) year)?",
    r"(?P<year>(?:19|20)\d\d)-(?P<month>[01]\d)(?!-)",
)
def _month(found: re.Match[str], today: date) -> When | None:
    said = found.groupdict()
    if found[0] == "may" and not follows(
        found,
        r"\b(?:in|since|from|to|of|and|than|your|the|on|until|before|after|between|for|vs\.?)"
        r"|[(|]|^",
    ):
        return None
    when = _whole_month(said, today)
    if not said.get("third"):
        return when
    start, end = _THIRDS[said["third"]]
    parts = (
        Span(e.first.replace(day=start), e.last.replace(day=min(end, e.last.day)), e.fit)
        for e in when.spans
    )
    return When("period", (*parts, when.span._replace(fit="loose")))


def _whole_month(said: dict[str, str], today: date) -> When:
    word = said["month"]
    month = int(word) if word.isdigit() else month_named(word)
    if said["year"] or said.get("of"):
        year = year_of(said["year"]) if said["year"] else today.year - (said.get("of") == "last")
        return When("period", (month_of(year, month),))
    year = today.year - (month > today.month or (month == today.month and said["which"] == "last"))
    if said["which"] == "last":
        return When("period", (month_of(year, month), month_of(today.year - 1, month)))
    earlier = (month_of(year - back, month, "spare") for back in range(1, YEARS_BACK))
    return When("period", (month_of(year, month), *earlier))


@READERS.of(rf"the (?P<edge>start|beginning|middle|end) of {MONTH}(?: {YEAR})?")
def _edge_of_a_month(found: re.Match[str], today: date) -> When:
    month = month_named(found["month"])
    span = month_of(
        year_of(found["year"]) if found["year"] else today.year - (month > today.month), month
    )
    day = {"middle": span.first + 14 * DAY, "end": span.last}.get(found["edge"], span.first)
    return When("around", (Span(day, day), Span(day - 5 * DAY, day + 5 * DAY, "spare")))


@READERS.of(
    rf"(?:(?:over|within|in) )?the (?P<which>first|second|last|final) (?P<part>week|half|two weeks)"
    rf" (?:of|in) {MONTH}(?: {YEAR})?"
)
def _part_of_a_month(found: re.Match[str], today: date) -> When:
    """A week of a month may also be one that begins on a Monday."""
    month = _whole_month(found.groupdict() | {"which": ""}, today).span
    days = {"week": 7, "two weeks": 14, "half": 15}[found["part"]]
    if found["which"] == "first" or (found["which"], days) == ("second", 7):
        span = times.ending(days, month.first).shifted(days - 1 + 7 * (found["which"] == "second"))
    else:
        span = times.ending(days, month.last)
    weeks = (span.shifted(n - span.first.weekday(), "loose") for n in (0, 7))
    return When("period", (span, *weeks))


@READERS.of(rf"(?:(?:early|mid|late)[ -])?{YEAR}")
def _whole_year(found: re.Match[str], today: date) -> When | None:
    """`1999` is as likely a number of calories."""
    year = year_of(found["year"])
    is_cued = follows(
        found, r"\b(?:in|since|during|for|until|before|after|than|your|the|throughout|through)|\("
    )
    is_plausible = today.year - 25 <= year <= today.year + 1 and not follows(
        found, r"\b(?:is|was|at|about)"
    )
    if not (is_cued or is_plausible):
        return None
    return When("period", (Span(date(year, 1, 1), date(year, 12, 31)),))


@READERS.of(rf"(?:(?P<which>last|this|the) )?(?P<season>{'|'.join(SEASONS)})(?: (?:of )?{YEAR})?",
        rf"q(?P<quarter>[1-4])(?: (?:of )?{YEAR})?")  # fmt: skip
def _season(found: re.Match[str], today: date) -> When | None:
    said = found.groupdict()
    if said.get("season") == "fall" and not said["year"] and said["which"] not in ("last", "this"):
        return None
    month = SEASONS[said["season"]] if "season" in said else int(said["quarter"]) * 3 - 2
    year = year_of(said["year"]) if said["year"] else today.year - (month > today.month)
    starts = [date(year, month, 1), date(year - 1, month, 1)]
    one, earlier = (Span(each, months_before(each, -3) - DAY) for each in starts)
    if "quarter" in said:
        return When("period", (one,))
    is_open = said["which"] == "last" or month == 12
    return When("period", (one, one.shifted(21, "loose"), *[earlier] * is_open))

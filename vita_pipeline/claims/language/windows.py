"""Read times that are counted from today: last week, the past 30 days, a year ago."""

import re
from dataclasses import replace
from datetime import date

from vita_pipeline.claims.language import times
from vita_pipeline.claims.language.numbers import COUNT, count_of
from vita_pipeline.claims.language.time_patterns import NO_UNIT, Readers
from vita_pipeline.claims.language.times import DAY, Span, When, ending, month_of, months_before, on
from vita_pipeline.journal.days import monday_of

READERS = Readers()
_LENGTHS = {
    "day": 1,
    "night": 1,
    "morning": 1,
    "week": 7,
    "fortnight": 14,
    "month": 30,
    "year": 365,
}
_LENGTH = rf"(?P<length>{'|'.join(_LENGTHS)})s?"


@READERS.of(r"(?:earlier )?(?P<which>this|last|next|this past) (?:calendar )?"
    r"(?P<length>weekend|week|month|year)",
        r"(?P<which>the|all) (?P<length>weekend|week|month|year)(?! (?:before|of|to|prior"
        r"|earlier|ending)\b)",
        r"(?P<length>week|month|year)[ -]to[ -](?P<which>date)")  # fmt: skip
def _calendar(found: re.Match[str], today: date) -> When:
    length, monday = found["length"], monday_of(today)
    if length == "weekend":
        coming = Span(monday + 5 * DAY, monday + 6 * DAY)
        is_past = today < coming.first or found["which"] == "last"
        return When(
            "period",
            (coming.shifted(-7) if is_past and found["which"] != "next" else coming,),
            ahead=coming,
        )
    back, days = {"last": 1, "next": -1}.get(found["which"], 0), _LENGTHS[length]
    if found["which"] == "this past":
        return _rolling(days, length, today)
    others = [ending(days, today, "loose")] * (back == 0 and length == "week")
    others *= "so far" not in found.string and found["which"] != "date"
    if length == "week":
        span = Span(monday, monday + 6 * DAY).shifted(-7 * back)
        others += [ending(7, today - DAY * n, "loose") for n in (0, 7)] * (back == 1)
    elif length == "month":
        span = month_of(*months_before(today, back).timetuple()[:2])
    else:
        span = Span(date(today.year - back, 1, 1), date(today.year - back, 12, 31))
    return When("period", (span, *others), ahead=span, is_running=not back)


@READERS.of(r"the (?:start|beginning|turn) of (?:the|this) (?P<length>week|month|year)")
def _start(found: re.Match[str], today: date) -> When:
    starts = {"week": monday_of(today), "month": today.replace(day=1)}
    first = starts.get(found["length"], date(today.year, 1, 1))
    slack = _LENGTHS[found["length"]] // 7
    return When(
        "around", (Span(first, first), Span(first - slack * DAY, first + slack * DAY, "spare"))
    )


@READERS.of(
    r"(?:(?:over|within|in|for) )?(?:the|these) (?:last|past) (?:few|several) "
    r"(?P<length>day|night|morning|week|month|year)s"
)
def _last_few(found: re.Match[str], today: date) -> When:
    size = _LENGTHS[found["length"]]
    others = (ending(count * size, today, "loose") for count in (3, 5))
    return When("rolling", (ending(4 * size, today), *others))


def _rolling(days: int, length: str, today: date) -> When:
    when = times.rolling(days, today)
    if length in ("month", "year"):
        start = months_before(today, days // 30 if length == "month" else days // 365 * 12)
        weeks = [ending(28, today, "loose")] * (days == 30)
        when = replace(when, spans=(*when.spans, Span(start + DAY, today), *weeks))
    return when


@READERS.of(
    r"(?:(?:over|within|in) )?(?:(?:the|these|your) )?(?:last|past|latest|most recent"
    rf"|trailing) (?P<count>{COUNT})[ -]{_LENGTH}",
    rf"(?:(?:over|within|in) )?(?:the last|the past|past) (?P<count>){_LENGTH}",
    r"(?:in|over|within|across|during) (?:the |just |(?:just )?(?:over|under) |about "
    r"|more than |less than |nearly "
    rf"|almost )?(?P<count>{COUNT}) {_LENGTH}(?! (?:ago|in a row|straight|running|before"
    r"|earlier))",
    rf"(?P<count>{COUNT})-(?P<length>day|night|week|month|year)(?! streak| run of)",
    r"(?P<count>\d+) ?(?P<length>day|d|week)(?= (?:avg|average|mean|total|baseline|high|low))",
)
def _window(found: re.Match[str], today: date) -> When:
    length = "day" if found["length"] == "d" else found["length"]
    return _rolling(count_of(found["count"]) * _LENGTHS[length], length, today)


@READERS.of(r"(?:(?:over|within|in) )?(?:the )?(?:last|past) 24 hours")
def _last_day(_: re.Match[str], today: date) -> When:
    return on(today, Span(today - DAY, today - DAY), ending(2, today, "loose"))


@READERS.of(
    rf"the (?P<count>{COUNT} )?{_LENGTH} (?:before|prior|earlier)(?: that| it| then| today)?"
    r"(?! last| yesterday)",
    rf"(?:the )?(?:previous|prior|preceding) (?P<count>{COUNT} )?{_LENGTH}",
)
def _before(found: re.Match[str], today: date) -> When:
    days = count_of((found["count"] or "").strip()) * _LENGTHS[found["length"]]
    if found[0].endswith("today"):
        return When("rolling", (ending(days, today - DAY),))
    return When("before", days=days)


@READERS.of(
    rf"(?P<count>{COUNT}) {_LENGTH} (?:later|after that|before that)",
    rf"the (?P<count>)(?:following|next) {_LENGTH}(?<!s)",
)
def _later(found: re.Match[str], _: date) -> When | None:
    """`over the next week` is counted from today."""
    if re.search(r"(?:over|for|in|within|during) $", found.string[: found.start()]):
        return None
    days = count_of(found["count"]) * _LENGTHS[found["length"]]
    return When("later", days=-days if "before" in found[0] else days)


@READERS.of(r"(?P<length>day|week|month|year)[ -](?:over|on)[ -](?:day|week|month|year)")
def _on_the_last(found: re.Match[str], today: date) -> When:
    return _rolling(_LENGTHS[found["length"]], found["length"], today)


@READERS.of(
    r"(?:between |(?:over|across) )?(?:the |your |my )?(?:last|past|latest) "
    rf"(?P<count>{COUNT}){NO_UNIT}(?<! a)(?<! an)",
    r"(?:between|from) (?:your|the|my) first(?: \w+){0,2} (?:and|to) (?:your |the |my )?"
    r"(?P<count>)(?:latest|last|most recent)(?: one)?",
)
def _last_values(found: re.Match[str], _: date) -> When:
    return When("last", days=count_of(found["count"]) if found["count"] else times.ALL_VALUES)


@READERS.of(r"(?:counting|starting) from monday|since the week began")
def _from_monday(found: re.Match[str], today: date) -> When:
    return When("period", (Span(monday_of(today), today),), is_running=True)


@READERS.of(r"the week before last")
def _two_weeks_back(_: re.Match[str], today: date) -> When:
    return When("period", (ending(7, today - (today.weekday() + 8) * DAY),))


@READERS.of(
    r"(?P<about>about |around |roughly |nearly |almost |(?:just |a little )?(?:over|under) "
    r"|more than |less than )?"
    rf"(?P<count>{COUNT}) {_LENGTH} (?P<word>ago|back|earlier|before|old|since)",
    r"(?P<about>)(?P<count>)(?:this|the same) time last (?P<length>week|month|year)(?P<word>)",
)
def _ago(found: re.Match[str], today: date) -> When:
    count, length = count_of(found["count"]), found["length"]
    size = _LENGTHS[length]
    day = today - count * size * DAY if size < 30 else months_before(today, count * (size // 30))
    if size == 1 and not found["about"]:
        return replace(on(day), is_night=length == "night")
    near = {1: max(1, count // 8), 7: 3, 14: 4, 30: 16, 365: 75}[size]
    wide = 240 if length == "year" else 2 * near
    spans = (Span(day - n * DAY, day + n * DAY, "spare") for n in (near, wide))
    close, far = spans
    if re.search("over|under|than", found["about"] or ""):
        is_earlier, step = bool(re.search("over|more", found["about"])), size * DAY
        close = Span(day - step, day, "spare") if is_earlier else Span(day, day + step, "spare")
        if not found["about"].startswith(("just", "a little")):
            far = Span(date(1900, 1, 1), day) if is_earlier else Span(day, today)
    return When("around", (Span(day, day), close, far._replace(fit="loose")))

"""Join the tokens that make up one time."""

from dataclasses import replace
from datetime import date

from vita_pipeline.claims.language import times
from vita_pipeline.claims.language.places import Joined, Place
from vita_pipeline.claims.language.times import DAY, Span, When
from vita_pipeline.claims.language.tokens import Token


def _time(when: When, text: str) -> Token:
    return Token(text, frozenset({"when"}), when=when)


def same_time(at: Place) -> Joined:
    gap = 1 + at[1].has("comma")
    one, other = at[0].when, at[gap].when
    if not (one and other) or {one.kind, other.kind} - {"day", "period", "around", "impossible"}:
        return None
    is_list = gap == 2 and not any(c.isdigit() for c in at[0].text + at[2].text)
    is_list |= gap == 2 and all(any(c.isdigit() for c in at[n].text) for n in (0, 2))
    if at[gap].text.startswith(("counting", "starting")):
        return [at[gap]], gap + 1
    is_list |= at[-1].has("of") and at[-2].has("highest", "lowest", "best", "worst")
    if is_list or (one.kind == other.kind == "period" and gap == 2):
        return None
    return [_time(times.both(one, other), f"{at[0].text} {at[gap].text}")], gap + 1


def window_to(at: Place) -> Joined:
    """`the 28 days to Friday`, `the week of 14 December`"""
    amount, end = at[0].quantity, at[2].when
    window = at[0].when
    if (
        window
        and window.kind == "rolling"
        and at[1].has("to", "until")
        and end
        and end.kind == "day"
    ):
        return [_time(When("period", (times.ending(window.span.days, end.span.last),)), "")], 3
    if window and window.kind == "rolling" and at[1].has("to") and end and end.kind == "period":
        day, slack = end.span.last - window.span.days * DAY, window.span.days // 8 * DAY
        start = When("around", (Span(day, day), Span(day - slack, day + slack, "spare")))
        return [_time(When("between", (Span(day, end.span.last),), (start, end)), "")], 3
    days = 7 if at[0].text in ("the week", "week") else 0
    if amount and amount.unit in ("days", "weeks") and at[-1].text == "the":
        days = int(amount.value) * (7 if amount.unit == "weeks" else 1)
    if not days or not end or end.kind != "day":
        return None
    day = end.span.first
    if at[1].text in ("to", "ending", "before", "until"):
        span = times.ending(days, day - at[1].has("before") * DAY)
    elif at[1].text in ("of", "from", "starting", "beginning"):
        span = times.ending(days, day).shifted(days - 1)
    else:
        return None
    week = times.ending(7, day + (6 - day.weekday()) * DAY)
    return [_time(When("period", (span, *[week] * at[1].has("of"))), "")], 3


def time_spans(at: Place) -> Joined:
    first, second = at[1].when, at[3].when
    is_pair = at[0].has("between") and at[2].text == "and"
    if first and second and (is_pair or (at[0].has("from") and at[2].has("to", "until", "dash"))):
        return [_time(times.between(first, second), "")], 4
    if (
        at[0].when
        and at[2].when
        and at[1].has("to", "dash", "until")
        and not at[-1].has("in", "on")
    ):
        return [_time(times.between(at[0].when, at[2].when), "")], 3
    skipped = at.past("personal", "filler", "about")
    when = at[skipped].when
    if not when or not when.spans:
        return None
    if at[0].has("since"):
        return [_time(times.since(when, at.today), "")], skipped + 1
    is_owner = at[skipped].text.endswith("'s")  # `after Monday's run`
    if at[0].has("before", "after", "until") and not is_owner and when.kind in ("day", "period"):
        span = Span(when.span.last + DAY, at.today)
        if not at[0].has("after"):
            span = Span(date(1900, 1, 1), when.span.first - DAY)
        edge = Span(min(span.first, when.span.first), max(span.last, when.span.last), "loose")
        spans = (span, edge) if at[0].has("until") else (span,)
        return [_time(replace(when, kind="open", spans=spans, ends=(when,)), "")], skipped + 1
    return None

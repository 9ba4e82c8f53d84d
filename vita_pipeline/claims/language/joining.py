"""Join neighbouring tokens that mean one thing: a hedge and its number, a range, two dates."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from vita_pipeline.claims.language import times
from vita_pipeline.claims.language.quantities import Quantity
from vita_pipeline.claims.language.times import DAY, Span, When
from vita_pipeline.claims.language.tokens import NOTHING, Token, tagged
from vita_pipeline.claims.language.vocabulary import unit_phrases

ANCHORS = ("baseline", "band", "range", "limit", "upper", "lower", "need", "predicted")
CHANGES = ("up", "down", "better", "worse", "change", "goes", "double", "halve", "triple")
_COUNTED = ("days", "weeks", "months", "times", "reps", "sets")
_MOST_SETS = 12


class Place:
    """A token with its neighbours: `place[-1]` is the one before."""

    def __init__(self, tokens: Sequence[Token], at: int, today: date = date.min) -> None:
        self._tokens, self.at, self.today = tokens, at, today

    def __getitem__(self, offset: int) -> Token:
        at = self.at + offset
        return self._tokens[at] if 0 <= at < len(self._tokens) else NOTHING

    def past(self, *tags: str, start: int = 1, step: int = 1) -> int:
        """The offset of the nearest token that has none of these tags."""
        while self[start].has(*tags):
            start += step
        return start

    def behind(self) -> list[Token]:
        """Back to the start of the clause."""
        start = self.at
        while start and not self._tokens[start - 1].has("comma", "stop", "joint", "reason", "open"):
            start -= 1
        return list(self._tokens[start : self.at])


Joined = tuple[list[Token], int] | None  # what stands for so many tokens
Rule = Callable[[Place], Joined]


def join(tokens: list[Token], today: date) -> list[Token]:
    for rule in _RULES:
        at = 0
        while at < len(tokens):
            if joined := rule(Place(tokens, at, today)):
                tokens = [*tokens[:at], *joined[0], *tokens[at + joined[1] :]]
                if joined[1] > len(joined[0]):
                    continue
            at += 1
    return tokens


def _amount(quantity: Quantity, text: str = "") -> Token:
    return Token(text or f"{quantity.value:g}", frozenset({"amount"}), quantity=quantity)


def _time(when: When, text: str) -> Token:
    return Token(text, frozenset({"when"}), when=when)


def _brackets(at: Place) -> Joined:
    """Around a time or an amount alone, they part nothing."""
    inner = 1 + at[1].has("about", "on", "in")
    if not (at[0].has("open") and at[inner].has("when", "amount") and at[inner + 1].has("close")):
        return None
    before, inside = at[-1].quantity, at[inner].quantity
    if inside and (inside.sign or inside.out_of):
        return None
    if before and inside:
        return [replace(at[inner], tags=frozenset({"again"}))], inner + 2
    return [at[n] for n in range(1, inner + 1) if not at[n].has("on", "in")], inner + 2


def _restated(at: Place) -> Joined:
    if at[0].quantity and at[1].has("again") and at[1].quantity:
        again = at[1].quantity
        is_other_unit = again.unit != at[0].quantity.unit and again.unit != "%"
        if is_other_unit:
            return [_amount(replace(at[0].quantity, also=at[1].quantity))], 2
        return [at[0], tagged("(", "open"), _amount(at[1].quantity), tagged(")", "close")], 2
    return None


def _same_time(at: Place) -> Joined:
    gap = 1 + at[1].has("comma")
    one, other = at[0].when, at[gap].when
    if not (one and other) or {one.kind, other.kind} - {"day", "period", "around", "impossible"}:
        return None
    is_list = gap == 2 and not any(c.isdigit() for c in at[0].text + at[2].text)
    is_list |= gap == 2 and all(any(c.isdigit() for c in at[n].text) for n in (0, 2))
    if at[gap].text.startswith(("counting", "starting")):
        return [at[gap]], gap + 1
    if is_list or (one.kind == other.kind == "period" and gap == 2):
        return None
    return [_time(times.both(one, other), f"{at[0].text} {at[gap].text}")], gap + 1


def _window_to(at: Place) -> Joined:
    """`the 28 days to Friday`, `the week of 14 December`"""
    amount, end = at[0].quantity, at[2].when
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


def _time_spans(at: Place) -> Joined:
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
    if at[0].has("before", "after", "until") and when.kind in ("day", "period"):
        span = Span(when.span.last + DAY, at.today)
        if not at[0].has("after"):
            span = Span(date(1900, 1, 1), when.span.first - DAY)
        edge = Span(min(span.first, when.span.first), max(span.last, when.span.last), "loose")
        spans = (span, edge) if at[0].has("until") else (span,)
        return [_time(replace(when, kind="open", spans=spans, ends=(when,)), "")], skipped + 1
    return None


def _counted(at: Place) -> Joined:
    """`three straight nights`, `two easy runs`"""
    amount = at[0].quantity
    if amount is None or amount.unit:
        return None
    for offset in (1, 2, 3):
        word = at[offset]
        unit = unit_phrases().meanings.get((word.text,))
        is_thing = word.subject and word.subject.family in ("sport", "report", "rest", "lift")
        is_noun = word.text.endswith("s") or amount.value == 1 or amount.is_ordinal
        if unit in _COUNTED:
            between = [at[n] for n in range(1, offset)]
            return [_amount(replace(amount, unit=unit)), *between], offset + 1
        if (
            word.has("of")
            and (window := at[offset + 1].when)
            and window.kind in ("rolling", "last")
        ):
            return [
                _amount(replace(amount, unit="days" if window.kind == "rolling" else "times"))
            ], 1
        is_result = word.text.removesuffix("s") in ("marker", "value", "biomarker")
        if (
            is_noun
            and (is_thing or is_result or word.has("event", "decision"))
            and not word.has("past")
        ):
            is_lift = word.subject is not None and word.subject.family == "lift"
            return [_amount(replace(amount, unit="reps" if is_lift else "times"))], 1
        passes = ("filler", "streak", "clean", "previous", "unknown", "opinion", "proposed")
        if not (word.has(*passes) or is_thing):
            break
    is_pronoun = amount.value == 1 and at[-1].text in ("the", "that", "this", "last", "which")
    return ([tagged("one", "filler")], 1) if is_pronoun else None


def _sets_and_reps(at: Place) -> Joined:
    one, other = at[0].quantity, at[2].quantity
    if one and one.unit is None and at[1].has("times") and other is None:
        return [_amount(replace(one, unit="times"))], 2
    if not (one and other):
        return None
    if at[1].has("times"):
        if one.unit in (None, "sets") and one.value <= _MOST_SETS:
            one = replace(one, unit="sets")
        is_load = one.unit == "reps" or other.unit is not None
        return [_amount(one), _amount(other if is_load else replace(other, unit="reps"))], 3
    is_of = one.unit == "sets" and at[1].has("of") and other.value <= 30
    is_for = at[1].has("for") and one.dimension in ("mass", None) and other.value <= 30
    if other.unit is None and (is_of or is_for):
        return [at[0], _amount(replace(other, unit="reps"))], 3
    return None


def _range(at: Place) -> Joined:
    start = int(at[0].has("between", "from"))
    low, link, high = at[start].quantity, at[start + 1], at[start + 2].quantity
    if not (low and high) or low.high is not None or high.value <= low.value:
        return None
    if at[0].has("from"):
        is_range = link.has("to") and any(e.has("spread", *ANCHORS) for e in at.behind()[-3:])
    elif at[0].has("between"):
        is_range = link.text == "and"
    else:
        is_change = any(each.has("from", "by", *CHANGES) for each in at.behind())
        is_range = link.has("dash") or (link.text == "to" and not is_change)
        is_range |= link.text == "to" and any(each.has(*ANCHORS) for each in at.behind()[-2:])
    if not is_range:
        return None
    if (low.unit, high.unit) in (("h", "min"), ("min", "h")):
        low, high = (
            replace(e, value=e.value * 60, unit="min") if e.unit == "h" else e for e in (low, high)
        )
    elif low.unit not in (None, high.unit):
        return None
    step = min(low.step, high.step)
    return [_amount(replace(low, high=high.value, unit=high.unit, step=step))], start + 3


def _hedge(at: Place) -> Joined:
    if at[0].quantity and at[1].has("or_more", "or_less") and not at[2].has("amount", "personal"):
        hedge = "at_least" if at[1].has("or_more") else "at_most"
        return [_amount(replace(at[0].quantity, hedge=hedge))], 2
    if at[0].quantity and at[1].text in ("or so", "ish", "give or take"):
        return [_amount(replace(at[0].quantity, hedge="about"))], 2
    if (amount := at[1].quantity) and not amount.hedge:
        for hedge in ("about", "nearly", "at_least", "at_most"):
            if at[0].has(hedge):
                return [_amount(replace(amount, hedge=hedge))], 2
    return None


def _bound(at: Place) -> Joined:
    """`just under 7 hours`, but not `5 under 100`, nor `under the 100 mg/dL limit`."""
    start = int(at[0].has("little", "much"))
    word, end = at[start], start + 1
    is_comparative = word.has("more", "less") and at[end].has("than")
    end += is_comparative
    end += at[end].text == "the" and at[end + 2].text == "mark"
    amount = at[end].quantity
    if amount is None or amount.high is not None or at[end + 1].has(*ANCHORS):
        return None
    if not (is_comparative or word.has("above", "below")) or amount.hedge not in (None, "about"):
        return None
    if at[-1].quantity and at[-1].quantity.dimension in (amount.dimension, "share", "points"):
        return None
    if at[end + 1].when and is_comparative and word.text not in ("more", "less", "fewer"):
        return None
    hedge = "over" if word.has("above", "more") else "under"
    hedge = f"just_{hedge}" if at[0].has("little") and start else hedge
    tense = [tagged(word.text, "filler", *word.tags & {"past", "third"})] * word.has("verb")
    return [*tense, _amount(replace(amount, hedge=hedge), f"{word.text} {amount.value:g}")], end + 1


def _beyond_factor(at: Place) -> Joined:
    """`more than doubled`"""
    is_comparative = at[0].has("more", "less") and at[1].has("than")
    word = at[1 + is_comparative]
    if not (is_comparative or at[0].has("above", "below")):
        return None
    if not word.has("double", "triple", "halve") and word.text != "half":
        return None
    is_fall = word.has("verb") or word.text == "half"
    is_over = at[0].has("more", "above") != (is_fall and word.text.startswith("hal"))
    tags = word.tags - {"unsettled"} | {"over_factor" if is_over else "under_factor"}
    return [
        replace(word, tags=tags | {"halve"} if word.text == "half" else tags)
    ], 2 + is_comparative


def _reached(at: Place) -> Joined:
    """`never reached 10,000` is about that many or more."""
    amount, clause = at[1].quantity, at.behind() + [at[n] for n in range(2, 8)]
    if not (amount and not amount.hedge and at[0].text.startswith(("reach", "hit"))):
        return None
    is_counted = any(e.quantity and e.quantity.unit in ("days", "times") for e in clause)
    if is_counted or any(each.has("not", "every", "streak") for each in clause):
        return [at[0], _amount(replace(amount, hedge="at_least"))], 2
    return None


def _nights_running(at: Place) -> Joined:
    amount = at[-1].quantity
    is_count = amount is not None and amount.unit in ("days", "weeks", "times")
    return ([tagged("running", "streak")], 1) if is_count and at[0].text == "running" else None


_RULES: tuple[Rule, ...] = (
    _brackets, _restated, _same_time, _window_to, _time_spans, _sets_and_reps, _counted, _range,
    _hedge, _bound, _beyond_factor, _reached, _nights_running,
)  # fmt: skip

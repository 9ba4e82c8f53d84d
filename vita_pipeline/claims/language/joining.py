"""Join neighbouring tokens that mean one thing: a hedge and its number, a range, two dates."""

from dataclasses import replace
from datetime import date

from vita_pipeline.claims.language import joining_words as words
from vita_pipeline.claims.language.joining_times import same_time, time_spans, window_to
from vita_pipeline.claims.language.places import Joined, Place, Rule
from vita_pipeline.claims.language.quantities import BOUNDS, Quantity
from vita_pipeline.claims.language.tokens import Token, tagged
from vita_pipeline.claims.language.vocabulary import unit_phrases

ANCHORS = ("baseline", "band", "range", "limit", "upper", "lower", "need", "predicted")
CHANGES = ("up", "down", "better", "worse", "change", "goes", "double", "halve", "triple")
_COUNTED = ("days", "weeks", "months", "times", "reps", "sets")
_MOST_SETS = 12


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


def _limits_in_brackets(at: Place) -> Joined:
    """`above its range (<100)` gives the range, and no second value."""
    end = at.past("amount", "above", "below", "dash", "to", "about", "at_least", "at_most", start=2)
    if at[0].has(*ANCHORS) and at[1].has("open") and end > 2 and at[end].has("close"):
        return [at[0], *(at[n] for n in range(2, end))], end + 1
    return None


def _named_limits(at: Place) -> Joined:
    """`(normal: 30–100)` gives the range too. What is optimal is not the lab's to say."""
    amount = at[at.past("colon")].quantity
    is_limit = amount is not None and (amount.high is not None or amount.hedge in BOUNDS)
    if at[0].has("graded") and (is_limit or at[1].has(*ANCHORS)):
        return [tagged(at[0].text, "unsettled")], 1
    if at[0].text == "normal" and is_limit and at[-1].has("open", "comma", "stop"):
        return [tagged("range", "range")], at.past("colon")
    return None


def _restated(at: Place) -> Joined:
    if at[0].quantity and at[1].has("again") and at[1].quantity:
        again = at[1].quantity
        is_other_unit = again.unit != at[0].quantity.unit and again.unit != "%"
        if is_other_unit:
            return [_amount(replace(at[0].quantity, also=at[1].quantity))], 2
        return [at[0], tagged("(", "open"), _amount(at[1].quantity), tagged(")", "close")], 2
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
            return [
                _amount(replace(amount, unit=unit), f"{at[0].text} {word.text}"),
                *between,
            ], offset + 1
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
            is_lift &= not at[offset + 1].text.startswith(("session", "workout", "day"))
            return [_amount(replace(amount, unit="reps" if is_lift else "times"))], 1
        passes = (
            "filler",
            "streak",
            "clean",
            "previous",
            "unknown",
            "opinion",
            "proposed",
            "total",
        )
        is_named = word.subject is not None and at[offset + 1].has("event")
        if not (word.has(*passes) or is_thing or is_named):
            break
    is_pronoun = amount.value == 1 and at[0].text == "one"
    is_pronoun &= at[-1].text in ("the", "that", "this", "which") or at[-1].has(
        "when", "latest", "previous", "first"
    )
    is_pronoun |= at[0].text == "one" and at[-2].has("article") and not at[-1].has("of")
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
    is_for &= not at[3].has("subject", "event", "streak", "clean", "times")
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
        is_change |= at[-1].has("comma", "colon", "open") and any(
            at[-n].has(*CHANGES) for n in (2, 3)
        )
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


def _reached(at: Place) -> Joined:
    """`never reached 10,000` is about that many or more."""
    amount, clause = at[1].quantity, at.behind() + [at[n] for n in range(2, 8)]
    is_unmet = all(any(e.has(tag) for e in at.behind()) for tag in ("not", "perfect"))
    is_done = at[0].has("past") and (at[0].has("subject") or at[0].text in ("had", "managed"))
    is_reached = at[0].text.startswith(("reach", "hit", "met", "achiev")) or (is_unmet and is_done)
    if not (amount and not amount.hedge and is_reached):
        return None
    is_counted = any(e.quantity and e.quantity.unit in ("days", "times") for e in clause)
    if is_counted or any(each.has("not", "every", "streak") for each in clause):
        return [at[0], _amount(replace(amount, hedge="at_least"))], 2
    return None


def _beats(at: Place) -> Joined:
    """`a heart rate of 156`"""
    amount = at[0].quantity
    named = at[at.past("of", "at", "past", "present", "mean", "about", start=-1, step=-1)]
    if amount and amount.unit is None and named.has("pulse"):
        return [_amount(replace(amount, unit="bpm"))], 1
    return None


_RULES: tuple[Rule, ...] = (
    _limits_in_brackets, _brackets, _restated, same_time, window_to, time_spans, _sets_and_reps,
    _counted, words.crossed, _range, _hedge, _bound, words.beyond_factor, words.never_more,
    _reached, _named_limits, words.not_as, words.nights_running, _beats, words.not_ever,
    words.only, words.holding,
)  # fmt: skip

"""Join neighbouring tokens that mean one thing: a hedge and its number, a range, two dates."""

from dataclasses import replace
from datetime import date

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


def _never_more(at: Place) -> Joined:
    """`has never been lower` is a superlative."""
    ways = {"more": "highest", "less": "lowest", "better": "best", "worse": "worst"}
    way = next((extreme for tag, extreme in ways.items() if at[0].has(tag)), None)
    if way and at[-1].text == "been" and at[-2].has("not") and not at[1].has("than"):
        return [tagged(f"so {way}", way)], 1
    return None


def _not_as(at: Place) -> Joined:
    """`is not as high as` is `is lower than`."""
    start = int(at[0].has("not"))
    if not (at[start].has("as") and at[start + 2].has("as")):
        return None
    way = {"high": "less", "low": "more", "good": "worse", "fast": "slower"}.get(at[start + 1].text)
    if not (start and way):
        return [at[0]] * start + [tagged("as … as", "unsettled")], start + 3
    tense = at[0].tags & {"present", "past", "perfect"}
    return [tagged(way, way, *tense), tagged("than", "than")], 4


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


def _crossed(at: Place) -> Joined:
    """In `crossed back below 90`, the verb has no way of its own."""
    after = at[at.past("filler", "still")]
    is_placed = after.has("above", "below", "to", "outside") and not after.has("verb")
    if at[0].has("above") and at[0].has("verb") and is_placed:
        return [replace(at[0], tags=at[0].tags - {"above"} | {"plain"})], 1
    if at[0].text == "through" and at[-1].has("up", "down") and at[1].quantity:
        return [tagged("through", "above" if at[-1].has("up") else "below")], 1
    return None


def _only(at: Place) -> Joined:
    """In `fell to just 5 hours`, the fall is not a small one."""
    is_only = at[0].text in ("just", "barely") and at[1].quantity is not None
    return ([tagged(at[0].text, "filler")], 1) if is_only else None


def _holding(at: Place) -> Joined:
    """`is holding in range` says where it is, and not that it is level."""
    after = at[at.past("filler", "much", "little")]
    is_bound = after.quantity is not None and after.quantity.hedge in BOUNDS
    is_placed = is_bound or after.has("in", "within", "above", "below")
    return ([tagged("holding", "stays")], 1) if at[0].text == "holding" and is_placed else None


def _not_ever(at: Place) -> Joined:
    if at[0].text in ("ever", "at any point", "at any time") and any(
        each.has("not") for each in at.behind()
    ):
        return [tagged("ever", "ever", "never")], 1
    return None


def _nights_running(at: Place) -> Joined:
    amount = at[-1].quantity
    is_count = amount is not None and amount.unit in ("days", "weeks", "times")
    is_count &= not (at[1].has("subject", "event") or at[1].text in ("day", "days"))
    return ([tagged("running", "streak")], 1) if is_count and at[0].text == "running" else None


_RULES: tuple[Rule, ...] = (
    _limits_in_brackets, _brackets, _restated, same_time, window_to, time_spans, _sets_and_reps,
    _counted, _crossed, _range, _hedge, _bound, _beyond_factor, _never_more, _reached,
    _named_limits, _not_as, _nights_running, _beats, _not_ever, _only, _holding,
)  # fmt: skip

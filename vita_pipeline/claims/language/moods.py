"""Tell a claim from advice or a condition, and find the facts that advice takes for granted."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from vita_pipeline.claims.language.places import Place
from vita_pipeline.claims.language.quantities import BOUNDS
from vita_pipeline.claims.language.segments import (
    COMPARATIVES,
    EXTREMES,
    FINITE,
    OWN_PASTS,
    PREDICATES,
    Mood,
    Segment,
)
from vita_pipeline.claims.language.tokens import NOTHING, Token, tagged

_WATCHED = ("the", "your", "out", "that", "how", "for")
_BACK = ("last ", "yesterday", "over the", "in the last", "in the past")
_APART = ("so", "but", "and", ";", "—", "--", "because", "though", "although")
_REPORTING = ("that", "note", "say", "see", "know", "remember", "notice", "mention", "add")


def with_moods(segments: Sequence[Segment]) -> list[Segment]:
    for before, segment in zip([None, *segments], segments, strict=False):
        segment.mood = _mood(segment, before)
    return [part for each in _outside_a_condition(segments) for part in (each, *_granted(each))]


def _outside_a_condition(segments: Sequence[Segment]) -> Sequence[Segment]:
    """In `HRV is 43, so rest if you are tired`, the figure is not supposed."""
    start = next((n for n, each in enumerate(segments) if each.has("if")), None)
    if start is None:
        return segments
    ends = (n for n in range(start, 0, -1) if segments[n].opener.text in _APART)
    end = next((n for n in ends if segments[n].opener.text != "and" or n == start), 0)
    return segments[:end]


def _mood(segment: Segment, before: Segment | None) -> Mood:
    tokens = segment.tokens
    said = tokens[max((n for n, each in enumerate(tokens) if each.has("break")), default=-1) + 1 :]
    words = [e for e in said if e.has("order") or not e.has("filler", "now", "when", "on", "for")]
    first, second = (*words, NOTHING, NOTHING)[:2]
    is_told = segment.has("present", "past", "perfect")
    is_condition = segment.opener.text == "when" and not segment.has("past", "perfect", "when")
    is_warning = [e.text for e in said[:1]] == ["watch"] and Place(said, 0)[1].text in _WATCHED
    if segment.has("advice") or is_condition or is_warning:
        return "advice"
    if segment.has("goal") and not segment.has(*COMPARATIVES, "past", "versus"):
        return "advice"
    if (
        first.text.endswith("ing")
        and first.has("verb")
        and before is None
        and not (looks_back(tokens) or (segment.has("past") and segment.has("when")))
        and second.has("personal", "amount")
    ):
        return "advice"
    if segment.opener.text == "so" and not segment.has("subject", *PREDICATES, *EXTREMES):
        return "advice"
    if segment.opener.has("before") and segment.has("third", "present"):
        return "advice"
    is_noun = second.has("of", "present", "past", "perfect", "third", "break") or not second.tags
    is_noun |= bool(said) and said[0].text == "the"
    is_noun |= any(
        (a.text == "the" or a.text.endswith("'s")) and b is first for a, b in pairwise(said)
    )
    is_noun |= first.text in ("tell", "look", "keep") and _has_a_doer(said, first)
    if first.has("order") and not is_noun and not (first.has("filler") and is_told):
        is_named = any(each.subject for each in tokens[: len(tokens) - len(said)])
        is_elided = (
            is_named or _is_dated_back(segment) or (before is not None and before.mood == "claim")
        ) and first.text in OWN_PASTS
        if not is_elided and not (first.text == "load" and second.has("in", "amount")):
            return "advice"
    is_doing = first.subject is not None and first.subject.family in ("lift", "sport")
    is_doing &= not any(each.text == "having" for each in said)
    is_doing &= not any(each.when for each in tokens[: len(tokens) - len(said)])
    if is_doing and second.has("amount") and not is_told and not first.text.endswith(("s", "ing")):
        return "order"
    if before is None or before.mood == "claim" or segment.opener.has("since", "as", "stop"):
        return "claim"
    is_fresh = is_told and segment.has("personal", "subject") and not segment.opener.has("until")
    is_fresh |= segment.opener.has("reason") and segment.opener.text not in ("so", "which")
    if _is_a_ground(segment, before):
        return "claim"
    is_fresh |= segment.first.has("pronoun") and is_told and segment.has(*PREDICATES, "range")
    is_fresh |= segment.opener.has("after") and segment.has("subject", "amount", "when", *FINITE)
    return "claim" if is_fresh and segment.opener.text not in ("when", "so") else before.mood


def looks_back(tokens: Sequence[Token]) -> bool:
    return any(
        each.when
        and (each.when.kind in ("since", "between") or each.text.startswith(_BACK))
        and not each.text.endswith("'s")
        for each in tokens
    )


def _has_a_doer(said: Sequence[Token], verb: Token) -> bool:
    """`the numbers tell`"""
    return any(each.text.endswith("s") and each.has("filler") for each in said[: said.index(verb)])


def _is_a_ground(segment: Segment, advice: Segment) -> bool:
    """`Rest, with HRV at 43`; `ask about ferritin, which is 26`"""
    is_exact = any(e.quantity and e.quantity.hedge not in BOUNDS for e in segment.tokens)
    if segment.opener.text == "which":
        named = advice.tokens[-1].subject
        is_measured = named is not None and named.family in ("marker", "daily")
        return segment.has("past", "perfect") or (is_measured and is_exact)
    families = {each.subject.family for each in segment.tokens if each.subject}
    is_placed = segment.opener.text == "with" and segment.has("at") and is_exact
    is_placed &= not any(e.text.endswith(("'d", "ould")) for e in advice.tokens)
    return is_placed and bool(families & {"marker", "daily"})


def _is_dated_back(segment: Segment) -> bool:
    """`Hit 80 kg last time` is no order."""
    is_back = any(e.text.startswith(("last ", "yesterday")) for e in segment.tokens)
    return is_back and not segment.has("than", "versus", "as", "from", "same")


def _granted(segment: Segment) -> Iterator[Segment]:
    """`Ask your doctor about your LDL of 130` says what the LDL is."""
    if segment.mood == "claim" or segment.has("goal"):
        return
    for at in range(len(segment.tokens)):
        place = Place(segment.tokens, at)
        if (
            length := _owned_figure(place)
            or _past_figure(place)
            or _reported(place, segment)
            or _doer(place, segment)
        ):
            yield Segment(tagged("", "reason"), [place[n] for n in range(length)])
            segment.tokens = [*segment.tokens[: max(at, 1)], *segment.tokens[at + length :]]
            return


def _owned_figure(at: Place) -> int:
    subject, end = at[1].subject, 2 + at[2].has("of")
    amount = at[end].quantity
    if at[0].text not in ("your", "the", "that") or subject is None or amount is None:
        return 0
    is_training = subject.family in ("lift", "sport")
    if amount.hedge in BOUNDS or (is_training and at[0].text != "your"):
        return 0
    is_whole = at[2].has("of") or (not is_training and not at[end + 1].tags)
    return (end + 1 + at[end + 1].has("when")) * is_whole


def _past_figure(at: Place) -> int:
    """`yesterday's 8 km run`"""
    is_dated = at[0].when is not None and at[0].text.endswith("'s")
    if not is_dated and not (at[0].text in ("the", "that", "those", "your") and at[1].quantity):
        return 0
    end = at.past("amount", "filler", "opinion", "subject", "of")
    subjects = [subject for n in range(end) if (subject := at[n].subject)]
    if not subjects or not any(at[n].quantity for n in range(end)):
        return 0
    if at[end].text in ("you", "i") and at[end + 1].has("past"):
        return at.past("when", "on", start=end + 2)
    is_measured = is_dated and subjects[0].family not in ("lift", "sport")
    is_measured &= not at[0].text.startswith(("tonight", "tomorrow", "next"))
    is_over = at[0].text.startswith(("last ", "yes")) or at[0].text == "that"
    return at.past("when", "on", start=end) * (is_measured or is_over)


def _doer(at: Place, segment: Segment) -> int:
    """`Your rise to 51 is worth a look`"""
    head = list(takewhile(lambda each: not each.has("advice", "present"), segment.tokens))
    is_known = at[0].text in ("your", "my", "that") or at[0].text.endswith("'s")
    if at.at or not is_known or any(e.text in ("would", "could") for e in segment.tokens):
        return 0
    is_measured = any(e.subject and e.subject.family in ("marker", "daily") for e in head)
    is_exact = any(e.quantity and e.quantity.hedge not in BOUNDS for e in head)
    return len(head) * (is_measured and is_exact and len(head) < len(segment.tokens))


def _reported(at: Place, segment: Segment) -> int:
    """`I would note that it was 130`"""
    rest = segment.tokens[at.at :]
    is_opened = at[-1].text in _REPORTING and (at[0].has("personal") or at[0].text == "it")
    is_past = any(each.has("past", "perfect") for each in rest[:5])
    return len(rest) * (is_opened and is_past and not any(each.has("advice") for each in rest))

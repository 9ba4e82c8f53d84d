"""Tell a coach's commentary, such as `your engine is getting bigger`, from a claim."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.joining import ANCHORS
from vita_pipeline.claims.language.segments import FINITE, STATES
from vita_pipeline.claims.language.tokens import Token
from vita_pipeline.claims.language.vocabulary import content, entries

_OF_THE_RECORD = (
    "amount", "planned", "hold", "clean", "streak", "data", "missed", *STATES, *ANCHORS,
)  # fmt: skip
_IDLE_DOUBTS = (
    "rest", "off", "away", "few", "many", "week", "month", "year", "probably", "likely", "can't",
    "mostly", "perhaps", "maybe", "hardly",
)  # fmt: skip
_CLINICAL = re.compile(r".*(?:itis|a?emi[ac]|osis|oma|pathy|penia|ism|tion|statin|ine|[^ ]\d.*)")


def mark_commentary(clauses: Sequence[Clause]) -> None:
    """Only beside a figure, and before any clause has borrowed a subject."""
    if not any(e.amounts or (e.has_own_subject and (e.asserts or e.has(*STATES))) for e in clauses):
        return
    for clause in filter(_is_commentary, clauses):
        clause.is_commentary = True
        is_narrowed = any(a.subject and b.has("unknown") for a, b in pairwise(clause.tokens))
        if not is_narrowed and not (clause.main.subject and clause.main.subject.family == "sport"):
            clause.unread, clause.is_unsure, clause.is_partial = [], False, False


def is_idle(token: Token) -> bool:
    return _is_among(token, "words") or _is_among(token, "topics")


def is_a_likeness(clause: Clause) -> bool:
    """`much like last week`, `a recovery from yesterday`"""
    is_compared = clause.has("from", "as", "than", "versus", "still")
    return clause.has("when") and (is_compared or any(e.text == "like" for e in clause.tokens))


def _is_commentary(clause: Clause) -> bool:
    if clause.has(*_OF_THE_RECORD) or is_a_likeness(clause):
        return False
    strange = [e for e in clause.tokens if e.has("unknown", "unsettled") and not e.has("verb")]
    odd = [e for e in strange if not (is_idle(e) or e.text in _IDLE_DOUBTS or e.text[-2:] == "ly")]
    if subject := clause.main.subject:
        is_dated = clause.has("when") and subject.family in ("sport", "lift", "rest", "report")
        is_dated |= clause.opener in ("before", "after", "since", "until", "when")
        return bool(strange) and not (odd or clause.asserts or is_dated)
    head = next((e for e in clause.tokens if e.has("unknown", "pronoun", *FINITE)), None)
    if any(_is_among(each, "facts") or _CLINICAL.fullmatch(each.text) for each in odd):
        return False
    if head is not None and _is_among(head, "topics"):
        return not clause.has("than")
    is_of_the_person = clause.tokens[0].text in ("you", "you're", "you've", "i", "i'm", "we")
    is_own = is_of_the_person or (head is not None and head.has("unknown"))
    if not clause.asserts:
        # One word of its own is let pass, unless the clause may be about the last subject.
        is_chatty = clause.has("opinion") or len(strange) > len(odd)
        is_apart = is_own or clause.opener == ""
        return bool(strange) and len(odd) <= (is_chatty and is_apart)
    is_moved = clause.has("than", "up", "down", "more", "less", "within", "outside")
    is_ranked = clause.status or clause.extreme
    return not odd and is_own and not (is_ranked or (is_of_the_person and is_moved))


def _is_among(token: Token, name: str) -> bool:
    return token.text in _forms(name)


@cache
def _forms(name: str) -> frozenset[str]:
    """Spellings that no one writes do no harm."""
    return frozenset(
        stem + ending
        for word in entries(content("commentary")[name])
        for stem in (word, word.removesuffix("e"), word + word[-1], word[:-1] + "i")
        for ending in ("s", "es", "ed", "ing", "er", "est", "ly", *[""] * (stem == word))
    )

"""Tell a coach's commentary, such as `your engine is getting bigger`, from a claim."""

from collections.abc import Sequence
from functools import cache

from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.segments import FINITE, STATES
from vita_pipeline.claims.language.tokens import Token
from vita_pipeline.claims.language.vocabulary import content, entries

_OF_THE_RECORD = ("amount", "planned", "hold", "clean", "streak", "data", "missed", *STATES)
_IDLE_DOUBTS = ("rest", "off", "away", "few", "many", "week", "month", "year", "probably", "likely")


def mark_commentary(clauses: Sequence[Clause]) -> None:
    """Only beside a figure, and before any clause has borrowed a subject."""
    if not any(each.amounts or (each.has_own_subject and each.asserts) for each in clauses):
        return
    for clause in filter(_is_commentary, clauses):
        clause.is_commentary = True
        named = [n for n, each in enumerate(clause.tokens) if each.subject]
        if not any(e.has("unknown") for n in named for e in clause.tokens[n + 1 : n + 2]):
            clause.unread, clause.is_unsure, clause.is_partial = [], False, False


def _is_commentary(clause: Clause) -> bool:
    if clause.has(*_OF_THE_RECORD):
        return False
    strange = [e for e in clause.tokens if e.has("unknown", "unsettled") and not e.has("verb")]
    is_chatter = all(is_idle(each) or each.text in _IDLE_DOUBTS for each in strange)
    if subject := clause.main.subject:
        is_dated = clause.has("when") and subject.family in ("sport", "lift", "rest", "report")
        return bool(strange) and is_chatter and not (clause.asserts or is_dated)
    head = next((e for e in clause.tokens if e.has("unknown", "pronoun", *FINITE)), None)
    if head is not None and _is_among(head, "topics"):
        return not clause.has("than")
    if not clause.asserts:
        return is_chatter and bool(strange)
    is_of_the_person = clause.tokens[0].text.startswith(("you", "i")) and not clause.has("than")
    is_of_the_person &= not clause.has("up", "down", "more", "less", "within", "outside", "range")
    is_own = (head is not None and head.has("unknown")) or is_of_the_person
    return is_chatter and is_own and not (clause.status or clause.extreme or clause.other.anchor)


def is_idle(token: Token) -> bool:
    return _is_among(token, "words", "topics")


def _is_among(token: Token, *lists: str) -> bool:
    return any(token.text in _forms(each) for each in lists)


@cache
def _forms(name: str) -> frozenset[str]:
    """Spellings that no one writes do no harm."""
    return frozenset(
        stem + ending
        for word in entries(content("commentary")[name])
        for stem in (word, word.removesuffix("e"), word + word[-1], word[:-1] + "i")
        for ending in ("s", "es", "ed", "ing", "er", "est", "ly", *[""] * (stem == word))
    )

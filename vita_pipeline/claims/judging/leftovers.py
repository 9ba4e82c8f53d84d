"""The last guard of `supported`: no subject, number, denial or quantifier may have gone unused."""

from collections.abc import Iterator, Sequence

from vita_pipeline.claims.judging.truth import TRUE, Finding, unsettled
from vita_pipeline.claims.language.borrowing import family_of
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.commentary import is_a_likeness
from vita_pipeline.claims.language.places import Place
from vita_pipeline.claims.language.segments import FINITE, STATES
from vita_pipeline.claims.language.tokens import Token

_OF_SETS = ("sets", "reps")
Judged = tuple[Clause, Finding | None]


def find_leftover(judged: Sequence[Judged]) -> Finding | None:
    """Of a sentence whose every check held. Advice claims nothing, so it leaves nothing over."""
    findings = [found for _, found in judged if found]
    if not findings or any(each.truth is not TRUE for each in findings):
        return None
    used = {
        subject
        for clause, found in judged
        if found
        for subject in (clause.main.subject, clause.other.subject)
    }
    for clause, found in judged:
        if clause.mood != "claim" or (not found and _is_an_order(clause)):
            continue
        left = (
            _unused(clause, found, is_alone=len(findings) == 1) if found else _passed_over(clause)
        )
        if token := next((e for e in left if not e.subject or e.subject not in used), None):
            return unsettled(f"What it says with “{token.text}” was not checked.")
    return None


def _is_an_order(clause: Clause) -> bool:
    """`, so lift no more than last time`"""
    first = clause.tokens[0]
    is_a_verb = first.subject is not None and not first.text.endswith(("s", "ing"))
    return clause.opener == "so" and is_a_verb and not clause.has(*FINITE)


def _passed_over(clause: Clause) -> Iterator[Token]:
    """Of a clause that no judge took. `Your sleep is paying off` is an opinion of its subject."""
    is_opinion = clause.has("opinion") or (clause.is_commentary and clause.has(*FINITE))
    is_of_the_record = clause.has("subject", "when", "nights", "event")
    is_of_the_record |= is_a_likeness(clause) or clause.tokens[0].text == "like"
    for token in clause.tokens:
        is_named = token.subject is not None and token.subject.keys != ("sport:",)
        is_sweeping = token.has("every", "both", "never", "streak")
        is_sweeping |= token.has("not") and not (is_opinion or clause.is_commentary)
        if token.quantity or (is_named and not is_opinion) or (is_sweeping and is_of_the_record):
            yield token


def _unused(clause: Clause, found: Finding, *, is_alone: bool) -> Iterator[Token]:
    """One day's value shows nothing of `every` or `all`, and one subject's nothing of `only`."""
    at = Place(clause.tokens, 0)
    if at[0].text == "only" and at[1].has("personal", "subject", "when"):
        yield at[0]
    is_stepwise = clause.is_change and bool(clause.other.amounts)  # each step was judged too
    if found.day is None or is_stepwise or clause.extreme or clause.count or clause.has(*STATES):
        return
    is_of_sets = family_of(clause) == "lift" and any(e.unit in _OF_SETS for e in clause.amounts)
    for token in clause.tokens:
        if token.has("every") or (token.has("both") and is_alone and not is_of_sets):
            yield token

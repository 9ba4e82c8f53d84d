"""Shapes of a clause that are easily misread. Each leaves it unchecked, or uncontradicted."""

from collections.abc import Sequence

from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.places import Place
from vita_pipeline.claims.language.quantities import BOUNDS
from vita_pipeline.claims.language.segments import FINITE, STATUSES

_OF_LIFTING = ("press", "pull", "bar", "rep", "reps", "pulled", "pulling", "pressed", "pressing")
_CEASING = ("stop", "stops", "stopped", "quit", "ceased", "finished", "done")
_OF_THE_BODY = ("your", "my", "scale", "scales", "weigh-in")


def raise_doubts(clauses: Sequence[Clause]) -> None:
    """`clauses` are of one sentence, and have their subjects and times."""
    for clause in clauses:
        places = [Place(clause.tokens, at) for at in range(len(clause.tokens))]
        clause.unread += [at[0].text for at in places if _turns_the_claim(at, clause)]
        clause.is_unsure |= any(_is_unrealised(at, clause) for at in places)
        clause.is_unsure |= _is_two_edged(clause) or _is_a_setting(clause)
        if any(map(_governs, places)) or _may_be_a_load(clause, clauses):
            clause.is_unsure = clause.is_partial = True


def _turns_the_claim(at: Place, clause: Clause) -> bool:
    token = at[0]
    if token.has("nearly"):  # `almost in range` is not in range
        return not (clause.factor or at[1].has("when", "amount", "same", "steady"))
    if token.has("missed"):  # the reps that were missed are not those that were done
        is_counted = any(each.unit in ("reps", "sets", None) for each in clause.amounts)
        return is_counted or any(each.text in ("rep", "reps") for each in clause.tokens)
    if at[-1].quantity and not at[1].tags:  # `4 ng/mL short`, of what is not said
        return token.text in ("short", "over", "under", "too high", "too low")
    return token.text in _CEASING and at[1].text.endswith("ing")


def _governs(at: Place) -> bool:
    """An unknown verb before the subject may deny all of it: `I doubt your LDL is 118`."""
    if not at[0].has("unknown") or at[0].text.endswith("ly"):
        return False
    is_ahead = not any(each.has("subject", "amount") for each in at.behind())
    return is_ahead and at[1].text in ("your", "my", "you", "i", "to")


def _is_unrealised(at: Place, clause: Clause) -> bool:
    """`it is wise to sleep 8 hours`"""
    is_verb = at[1].has("verb", "order") or at[1].text in ("sleep", "run", "ride", "walk", "lift")
    return at[0].text == "to" and is_verb and clause.tense != "past" and not clause.has("planned")


def _is_two_edged(clause: Clause) -> bool:
    """It is open which part a denial or a comparison is of."""
    main, other = clause.main, clause.other
    if clause.is_negated:
        is_ever = clause.has("never") and clause.has("than") and not other.anchor
        is_mixed = len({each.hedge in BOUNDS for each in main.amounts}) > 1
        is_bare = not clause.has(*FINITE, *STATUSES, "when") or clause.tokens[0].text == "not"
        return (
            (is_ever and not other.amounts)
            or is_mixed
            or (is_bare and clause.opener == "," and not clause.asserts)
        )
    if main.subject and main.subject.family == "lift":
        loads = [each for each in main.amounts if each.unit not in ("reps", "sets")]
        is_lifted = clause.tense == "past" and any(e.text == "up" for e in clause.tokens)
        is_lifted &= other.is_empty and not (clause.delta or clause.has("to") or clause.during)
        if len(loads) > 1 or (is_lifted and bool(main.amounts)):  # a load that `went up`
            return True
    # `482 over 10,000` is against a mark, and no earlier value.
    is_mark = clause.has("above", "below") and bool(clause.delta and other.amounts)
    return is_mark and not (other.when or other.anchor or other.order or other.subject)


def _is_a_setting(clause: Clause) -> bool:
    """`after a night of 5 hours` is of the time of what follows."""
    is_timed = clause.has("when", "latest", "now")
    is_timed |= clause.has("clean")
    return clause.opener in ("after", "following", "before") and not is_timed and clause.asserts


def _may_be_a_load(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """Beside a lift, a weight is the body's only if the clause says so."""
    subject = clause.main.subject
    if subject is None or subject.keys[0] != "daily:weight_kg":
        return False
    named = [each.text for each in clause.tokens if each.subject == subject]
    words = [each.text for each in clause.tokens]
    if not clause.has_own_subject:
        return any(each in _OF_LIFTING for each in words)
    if set(named) - {"weight"}:
        return False
    if named and words[words.index("weight") - 1] in _OF_THE_BODY:
        return False
    is_beside = any(
        each.text in _OF_LIFTING or (each.subject and each.subject.family == "lift")
        for own in (clauses if named else [clause])
        for each in own.tokens
    )
    return is_beside or (bool(named) and words[words.index("weight") - 1] in ("the", "added"))

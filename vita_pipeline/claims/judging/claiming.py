"""Whether a clause claims anything of the person's record at all."""

from dataclasses import replace
from itertools import dropwhile

from vita_pipeline.claims.judging.measured import is_the_latest_session, judge_measured
from vita_pipeline.claims.judging.occurrences import is_about_having
from vita_pipeline.claims.judging.truth import FALSE, OPEN, Finding, unsettled
from vita_pipeline.claims.language.clauses import Clause, Side
from vita_pipeline.claims.language.commentary import is_a_likeness
from vita_pipeline.claims.language.segments import FINITE, STATES
from vita_pipeline.claims.language.subjects import names_a_kind_of_data
from vita_pipeline.claims.record.opening import Record

_WILL = ("will", "won't", "you'll", "i'll", "we'll", "it'll", "going to")
_URGING = ("want", "want to", "need", "need to", "should")
_PRAISE = ("healthy", "fine", "good", "great", "excellent", "perfect", "okay", "ok", "textbook")


def is_claim(clause: Clause) -> bool:
    if clause.asserts or clause.main.amounts:
        is_vague = not clause.amounts and clause.main.subject is None
        return not is_vague and not (
            clause.has("opinion") and not clause.amounts and not clause.has_own_subject
        )
    subject, is_timed = clause.main.subject, clause.main.when or clause.during or clause.borrowed
    if clause.weekday is not None:
        return True
    if subject and (is_about_having(clause) or is_the_latest_session(clause)):
        return True
    is_dated = clause.main.order in ("latest", "first") and clause.has("when")
    if subject and is_dated and not clause.has_own_subject:
        return not clause.has("unknown", "opinion") and clause.has(*FINITE)
    if subject is None and is_dated and names_a_kind_of_data(clause):
        return True
    if subject is None or not is_timed or not clause.has_own_subject:
        return False
    if subject.family in ("sport", "lift", "rest", "report"):
        is_said = clause.has(*FINITE, "not") or clause.main.order is not None
        return is_said and not (
            clause.has("opinion") and not clause.has("personal") and clause.tense != "past"
        )
    return clause.has("event", "data") and not clause.has("opinion")


def foretells_a_figure(clause: Clause) -> bool:
    """`The ride will last four hours`, and not `a 20-minute walk will do`."""
    rest = list(dropwhile(lambda each: each.text not in _WILL, clause.tokens))
    is_urged = clause.has("goal") or any(each.text in _URGING for each in rest)
    return any(each.quantity for each in rest) and not is_urged


def remark(clause: Clause, *, is_alone: bool) -> Finding | None:
    """An opinion claims nothing, but `you have diabetes` does."""
    if clause.opener and (is_a_likeness(clause) or clause.has("need", "baseline", "limit")):
        return unsettled("It does not say how the two compare.")
    if clause.has("opinion") and not clause.amounts:
        return None
    strange = sum(each.has("unknown", "unsettled") for each in clause.tokens)
    is_stated = clause.has(*FINITE) or (strange > 2) or (clause.asserts and not is_alone)
    is_stated |= bool(clause.opener) and strange > 0
    is_loose_end = clause.has("not", "streak") and (clause.main.subject is not None or strange > 0)
    is_loose_end |= clause.opener == "as" and clause.has("when") and clause.has(*FINITE)
    if (
        clause.amounts
        or (is_stated and (strange or clause.asserts or clause.has_own_subject))
        or is_loose_end
    ):
        return unsettled("It says nothing that can be looked up in the record.")
    return None


def undue_praise(record: Record, clause: Clause) -> Finding | None:
    """`perfectly healthy`, of a result that is out of range"""
    subject = clause.main.subject
    is_praised = any(each.text in _PRAISE for each in clause.tokens) and clause.mood == "claim"
    if not is_praised or subject is None or subject.family != "marker" or clause.is_negated:
        return None
    if (
        clause.relation
        or clause.extreme
        or (not clause.has_own_subject and not clause.has("pronoun"))
    ):
        return None
    main = Side(subject, clause.main.when, order=clause.main.order)
    found = judge_measured(record, Clause([], tense="present", main=main, status="normal"))
    return replace(found, truth=OPEN) if found.truth is FALSE else None


def is_exact(clause: Clause) -> bool:
    """`An HDL of 59 is good` is the person's if 59 is, and may be anyone's if it is not."""
    amounts = clause.main.amounts
    return bool(amounts) and not any(each.hedge or each.high for each in amounts)


def is_of_anyone(clause: Clause, is_general: bool, is_personal: bool) -> bool:
    """`An LDL above 160 is high` is about anyone."""
    if clause.has("general"):
        return True
    if clause.has("personal") or clause.main.when or clause.during or clause.main.order:
        return False
    is_ground = clause.opener in ("given", "with", "despite", "thanks to") and is_exact(clause)
    is_at = (
        is_ground or clause.tokens[0].has("at") or clause.has(*STATES) or clause.count
    ) and not is_general
    if (
        is_at
        or (clause.extreme == "best" and not is_general)
        or (clause.has("opinion") and not clause.asserts)
    ):
        return False
    if is_general and not (is_personal and not clause.has_own_subject):
        return clause.asserts
    roles = [
        role
        for each in clause.tokens
        for role in ("subject", "amount", "present", "third")
        if each.has(role)
    ]
    start = next((n for n, each in enumerate(clause.tokens) if each.subject), 0)
    is_any = any(
        e.has("article", "normal", "graded", "high", "low", "opinion", "more", "less", "up")
        for e in clause.tokens[:start]
    )
    is_rule = roles[:2] in (["subject", "amount"], ["amount", "subject"]) and len(roles) > 2
    is_bound = any(e.hedge or e.high for e in clause.main.amounts)
    return (
        clause.tense == "present"
        and clause.has_own_subject
        and (is_any or (is_rule and (is_bound or not is_personal)))
    )

"""Choose the rule that judges a clause, once its series is known."""

from dataclasses import replace

from vita_pipeline.claims.judging.aspects import aspects_of
from vita_pipeline.claims.judging.comparing import judge_comparison, judge_level
from vita_pipeline.claims.judging.conditions import holds_of
from vita_pipeline.claims.judging.extremes import judge_extreme
from vita_pipeline.claims.judging.occurrences import judge_occurrence
from vita_pipeline.claims.judging.onsets import is_onset, judge_onset
from vita_pipeline.claims.judging.tallies import is_tally, judge_tally
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, unsettled
from vita_pipeline.claims.judging.values import Case
from vita_pipeline.claims.language.clauses import Clause, Side
from vita_pipeline.claims.language.quantities import BOUNDS, Quantity
from vita_pipeline.claims.language.settling import is_order_an_adverb
from vita_pipeline.claims.language.times import on
from vita_pipeline.claims.record.finding import find_series
from vita_pipeline.claims.record.series import Series


def judge_alone(case: Case) -> Finding:
    found = _judge(case)
    if found.truth is FALSE and case.clause.main.amounts and is_order_an_adverb(case.clause):
        onset = judge_onset(case)  # `last ran 10 km on Thursday` may pass over shorter runs
        found = onset if onset.truth is TRUE else found
    is_told = found.truth is not TRUE or _has_returned(case, found)
    return found if is_told else replace(found, truth=OPEN)


def _has_returned(case: Case, found: Finding) -> bool:
    """`back in range` says that it was out of it, and `low again` that it has been low."""
    clause, words = case.clause, {each.text for each in case.clause.tokens}
    is_placed = clause.status or clause.relation in ("within", "outside")
    if not (words & {"back", "again"} and is_placed and found.day and case.series.kind == "tests"):
        return True
    if clause.is_negated or clause.tense == "past":
        return True
    bare = replace(case, clause=replace(clause, main=replace(clause.main, amounts=[])))
    earlier = {holds_of(bare, each) for each in case.series.before(found.day)}
    return bool(earlier - {FALSE if "again" in words else TRUE})


def _judge(case: Case) -> Finding:
    clause, series = case.clause, case.series
    said = [*clause.main.amounts, *clause.other.amounts]
    deltas = [e for e in [clause.delta] if e and e.unit != "%" and series.dimension != "pace"]
    if foreign := [each for each in said + deltas if not series.scales(each.unit, each.value)]:
        return _wrong_unit(case, foreign[0])
    if clause.has(
        *(
            e
            for e in ("pace", "pulse", "distance", "estimate")
            if not series.key.startswith(("sport", "lift"))
        )
    ):
        return unsettled("It speaks of more than one thing at once.")
    if series.dimension == "report" and (
        said or clause.relation or clause.status or clause.extreme
    ):
        return unsettled("It does not say which marker.")
    if is_onset(case):
        return judge_onset(case)
    if parts := _parts(case):
        one, other = (judge_alone(replace(case, clause=each)) for each in parts)
        return _both(clause, one, other)
    if series.key == "sensor:mean_mg_dl" and _is_an_excursion(clause):
        main = replace(clause.main, statistic="highest" if clause.relation == "up" else "lowest")
        return judge_level(replace(case, clause=replace(clause, main=main, relation=None)))
    if is_tally(case):
        return judge_tally(case)
    if clause.extreme:
        found = judge_extreme(case)
        is_more = (clause.relation or clause.status) and found.truth is TRUE
        return _also(case, found) if is_more else found
    is_crossing = clause.other.is_empty and clause.during is None and any(e.hedge for e in said)
    if (clause.relation and not is_crossing) or clause.factor or clause.other.amounts:
        return _compared(case)
    if said or clause.status:
        during = replace(clause.main, when=clause.main.when or clause.during)
        return judge_level(replace(case, clause=replace(clause, main=during)))
    if clause.delta or clause.other.anchor:
        return unsettled("It does not say how the two compare.")
    return judge_occurrence(case)


def _parts(case: Case) -> tuple[Clause, Clause] | None:
    """A clause that says two things: its main one, and a count or an `every` beside it."""
    clause, main, other = case.clause, case.clause.main, case.clause.other
    count, is_exact = clause.count, any(e.hedge not in BOUNDS for e in main.amounts)
    is_total = is_exact and case.series.kind == "events" and case.series.is_additive
    is_summed = clause.has("total") or any(each.text == "total of" for each in clause.tokens)
    is_total &= is_summed or not clause.has("streak", "every", "per_session", "for", "on", "of")
    if count and count.unit == "times" and not count.is_ordinal and (clause.extreme or is_total):
        side = Side(main.subject, clause.during if clause.extreme else main.when)
        counted = Clause(clause.tokens, tense=clause.tense, main=side, count=count)
        return replace(clause, count=None), replace(counted, has_own_subject=True)
    if clause.is_change and other.amounts and clause.has("every", "steadily") and not count:
        tokens = [each for each in clause.tokens if not each.has("every", "steadily")]
        each_time = replace(clause, main=replace(main, amounts=[]), other=Side())
        return replace(clause, tokens=tokens), each_time
    return None


def _both(clause: Clause, main: Finding, beside: Finding) -> Finding:
    """What stands beside it may be of a shorter time, unless the clause gives one."""
    if main.truth is not TRUE or beside.truth is TRUE:
        return main
    is_sure = beside.truth is FALSE and not clause.extreme and clause.count is not None
    return beside if is_sure else replace(main, truth=OPEN)


def _is_an_excursion(clause: Clause) -> bool:
    """`spiked to 190`"""
    is_bare = clause.other.is_empty and not (clause.delta or clause.main.statistic or clause.count)
    is_sudden = any(e.text.startswith(("spik", "dip", "crash", "surg")) for e in clause.tokens)
    return is_bare and is_sudden and bool(clause.main.amounts) and not clause.is_negated


def _also(case: Case, found: Finding) -> Finding:
    """`fell to a new low`"""
    when = on(found.day) if found.day else case.clause.main.when
    rest = replace(
        case.clause, extreme=None, during=None, main=replace(case.clause.main, when=when)
    )
    other = judge_alone(replace(case, clause=rest))
    return replace(found, truth=TRUE if other.truth is TRUE else OPEN)


def _compared(case: Case) -> Finding:
    clause = case.clause
    if clause.main.anchor:
        return unsettled("No rule compares baselines or ranges.")
    named = clause.other.subject
    if named is None or named == clause.main.subject or named.keys == ("sport:",):
        return judge_comparison(case)
    aspect = aspects_of(clause, named.family)[0]
    others = (find_series(case.record, key, aspect) for key in named.keys)
    series = next((each for each in others if each and _are_alike(each, case.series)), None)
    if series is None:
        return unsettled("The two cannot be compared.")
    return judge_comparison(case, replace(case, series=series))


def _are_alike(one: Series, other: Series) -> bool:
    return one.dimension == other.dimension and one.kind == other.kind


def _wrong_unit(case: Case, amount: Quantity) -> Finding:
    """The right number in a unit that the subject cannot have is wrong. Another may be anything."""
    clause = case.clause
    note = f"{case.series.name} is not measured in that unit."
    if (
        not clause.has_own_subject
        or clause.main.amounts != [amount]
        or clause.relation
        or amount.hedge
    ):
        return unsettled(note)
    bare = replace(clause, main=replace(clause.main, amounts=[replace(amount, unit=None)]))
    found = judge_level(replace(case, clause=bare))
    return replace(found, truth=FALSE) if found.truth is TRUE else unsettled(note)

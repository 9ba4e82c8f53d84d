"""Judge when something first or last held: `first fell below 30 in April`."""

from dataclasses import replace

from vita_pipeline.claims.judging.conditions import holds_of
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, Truth, unsettled
from vita_pipeline.claims.judging.values import Case, value_of
from vita_pipeline.claims.language.settling import is_order_an_adverb
from vita_pipeline.claims.language.times import on


def is_onset(case: Case) -> bool:
    clause = case.clause
    is_condition = clause.status or clause.other.anchor or clause.main.amounts
    is_of_the_last = clause.main.order != "first" and not any(e.hedge for e in clause.main.amounts)
    if clause.main.amounts and is_of_the_last:
        return False
    return bool(is_condition) and is_order_an_adverb(clause)


def judge_onset(case: Case) -> Finding:
    clause, series = case.clause, case.series
    when = clause.main.when or clause.other.when
    if when is None and clause.main.order == "first" and clause.tense != "past" and series.points:
        when = on(series.points[-1].date)
    is_plain = not (
        clause.is_negated or clause.count or clause.extreme or clause.delta or clause.during
    )
    if when is None or when.kind not in ("day", "period", "around") or not is_plain:
        return unsettled("No rule settles this.")
    plain = replace(case, clause=replace(clause, other=replace(clause.other, when=None)))
    for point in series.points if clause.main.order == "first" else reversed(series.points):
        holds = holds_of(plain, point)
        if holds is OPEN:
            break
        if holds is TRUE:
            spans = (each for each in case.spans(when) if each.holds(point.date))
            truth = max((Truth.of(each.fit == "fair", True) for each in spans), default=FALSE)
            value = value_of(point)
            return Finding(
                truth, (value.fact(series),), "", point.date, series.name, [value.row(series)]
            )
    return unsettled(f"The record has no such {series.name}.")

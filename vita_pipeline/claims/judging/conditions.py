"""Whether one value meets the condition that a clause counts by."""

from collections.abc import Sequence
from dataclasses import replace

from vita_pipeline.claims.judging.comparing import against_anchor, against_value, level_truth
from vita_pipeline.claims.judging.truth import OPEN, Finding, Truth
from vita_pipeline.claims.judging.values import Case, value_of
from vita_pipeline.claims.language.times import Span
from vita_pipeline.claims.record.series import Point

_LISTED = 7


def holds_of(case: Case, point: Point) -> Truth:
    """Of one value, without the clause's negation."""
    clause = replace(case.clause, is_negated=False, main=replace(case.clause.main, when=None))
    case, value = replace(case, clause=clause), value_of(point)
    if clause.other.anchor:
        today = replace(value, span=Span(case.today, case.today))
        readings = against_anchor(case, value if case.series.kind == "tests" else today)
        truths = {each.truth for each in readings}
        return truths.pop() if len(truths) == 1 else OPEN
    if clause.relation and not (clause.main.amounts and clause.other.is_empty):
        before = case.series.before(point.date)[-1:]
        if not clause.other.is_empty and not clause.other.order:
            return OPEN
        return against_value(case, value, value_of(before[0])).truth if before else OPEN
    return level_truth(case, value)


def with_values(case: Case, points: Sequence[Point], truth: Truth, fact: str) -> Finding:
    series = case.series
    rows = [value_of(each).row(series) for each in points[-_LISTED:]]
    is_bare = series.dimension in ("times", "report")
    shown = [
        str(e.date) if is_bare else f"{series.show(e.value)} on {e.date}" for e in points[-_LISTED:]
    ]
    is_cut = len(points) > _LISTED
    if is_bare:
        lead = f"The {'last ' * is_cut}dates are" if len(points) > 1 else "The date is"
    else:
        lead = f"The last values of {series.name} were" if is_cut else f"{series.name} was"
    note = f"{lead} {', '.join(shown)}." if points else ""
    return Finding(truth, (fact,) * bool(fact), note, subject=series.name, rows=rows)

"""Judge a superlative of weeks or months: `April was your biggest running month`."""

from datetime import date

from vita_pipeline.claims.judging.comparing import Reading, conclude, is_said
from vita_pipeline.claims.judging.truth import Finding, Truth, unsettled
from vita_pipeline.claims.judging.values import ALWAYS, Case, Value
from vita_pipeline.claims.language.clauses import Side
from vita_pipeline.claims.language.times import DAY, Span, month_of
from vita_pipeline.journal.days import monday_of
from vita_pipeline.measures.daily import WEEK


def judge_best_period(case: Case, way: int) -> Finding:
    clause, series = case.clause, case.series
    when, per = clause.main.when, clause.main.per or ""
    own = _period(when.span.first, per) if when and when.spans else None
    scope = case.spans(clause.during)[:1] if clause.during else [ALWAYS]
    if when is None or own is None or when.span[:2] != own[:2] or not scope or clause.rank > 1:
        return unsettled("No rule settles this superlative.")
    values = _values(case, scope[0], per)
    if own not in values or len(values) < 2:
        return unsettled(f"The record has too little of {series.name} to check this.")
    value = values[own]
    ahead = [each for each in values.values() if way * (each.number - value.number) > 0]
    # The record's first period and the running one are not whole.
    ends = series.points[0].date, case.today
    whole = [e for e in ahead if not any(map(e.span.holds, ends))]
    holds = Truth.of(not ahead, not whole).unless(clause.is_negated)
    top = max(whole or ahead, key=lambda each: way * each.number, default=None)
    truth = min(holds, is_said(case, clause.main.amounts, value))
    return conclude(case, [Reading(truth, True, False, value, top)])


def _period(day: date, per: str) -> Span:
    monday = monday_of(day)
    return (
        month_of(day.year, day.month) if per == "month" else Span(monday, monday + (WEEK - 1) * DAY)
    )


def _values(case: Case, scope: Span, per: str) -> dict[Span, Value]:
    is_summed = case.series.kind == "events" and case.series.is_additive
    side = Side(statistic="total" if is_summed else "mean")
    periods = dict.fromkeys(_period(each.date, per) for each in case.series.within(scope))
    return {
        period: value
        for period in periods
        for value in list(case.over(period._replace(last=min(period.last, case.today)), side))[:1]
    }

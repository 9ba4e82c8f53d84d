"""Judge whether and when something was done or measured."""

from dataclasses import replace

from vita_pipeline.claims.judging.truth import FALSE, Finding, Truth, best, unsettled
from vita_pipeline.claims.judging.values import ALWAYS, Case
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.times import DAY, Span, When, ending

_LISTED = 7


def is_about_having(clause: Clause) -> bool:
    """`There are no B12 results on record`"""
    is_timed = (
        clause.main.when or clause.during or clause.main.order or clause.has("now", "recently")
    )
    is_said = clause.has("event", "data") and clause.has("ever", "never")
    return is_said and not (is_timed or clause.asserts or clause.has("unknown", "fresh", "still"))


def judge_occurrence(case: Case) -> Finding:
    """`You ran on Tuesday`, `your last scan was in March`"""
    clause, series, main = case.clause, case.series, case.clause.main
    when = main.when or clause.during
    if when is None and clause.weekday is not None and main.order:
        when = When("period", (ALWAYS,))
    if when is None and series.points and series.kind != "events" and is_about_having(clause):
        day = series.points[-1].date
        fact = f"the latest {series.event} was on {day}"
        return Finding(Truth.of(not clause.is_negated), (fact,), subject=series.name)
    if when is None:
        return unsettled("It does not say when.")
    if clause.other.when or (main.when and clause.during):
        return unsettled("It gives two times.")
    is_rest = main.subject is not None and main.subject.family == "rest"
    spans = case.spans(when)
    if when.kind == "since" and clause.is_negated and when.ends[0].spans:
        spans = [Span(e.last + DAY, case.today, e.fit) for e in case.spans(when.ends[0])]
    elif when.kind == "rolling" and clause.is_negated:
        spans.append(ending(when.span.days - 1, case.today, "loose"))
    if main.order in ("latest", "first", "previous") and series.points:
        days = sorted({each.date for each in series.points})
        if (when.kind in ("since", "rolling") and main.order == "first") or (
            len(days) < 2 and main.order == "previous"
        ):
            return unsettled("No rule settles this.")
        day = days[{"latest": -1, "first": 0, "previous": -2}[main.order]]
        truths = (
            Truth.of(each.holds(day)).unless(clause.is_negated).capped(each.fit == "fair")
            for each in spans
        )
        fact = f"the {main.order} {series.event} was on {day}"
        return Finding(
            max(truths, default=FALSE),
            (fact,),
            day=day,
            subject=series.name,
            rows=[{"date": str(day)}],
        )
    found = best(_occurs(case, span, is_rest=is_rest) for span in spans)
    is_since = when.kind == "since" and when.ends[0].kind != "around"
    if found and is_since and clause.is_negated and not is_rest:
        # `not since Friday` also says that Friday was the last time.
        was = any(series.within(each) for each in case.spans(when.ends[0]))
        found = replace(found, truth=found.truth.capped(was))
    return found or unsettled("That time is still to come.")


def _occurs(case: Case, span: Span, *, is_rest: bool) -> Finding:
    series, points = case.series, case.series.within(span)
    is_done = bool(points)
    if is_rest and span.days > 1:
        days = {each.date for each in points} | ({case.today} if span.last == case.today else set())
        is_done = len(days) == span.days  # today is not over
    if not is_done and series.kind == "events" and not list(case.over(span, case.clause.main)):
        return unsettled(f"The record does not cover the workouts {span}.")
    truth = Truth.of(is_done).unless(case.clause.is_negated != is_rest)
    day = points[-1].date if points else None
    fact = f"there was {series.an_event} on {day}" if day else f"there was no {series.event} {span}"
    rows = [{"date": str(each.date)} for each in points[-_LISTED:]]
    is_one = len(points) == 1
    return Finding(
        truth.capped(span.fit == "fair"),
        (fact,),
        day=day if is_one else None,
        subject=series.name,
        rows=rows,
    )

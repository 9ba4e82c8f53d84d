"""Judge how often something held: every day, never, or on three of seven days."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from vita_pipeline.claims.judging.comparing import level_truth
from vita_pipeline.claims.judging.conditions import holds_of, with_values
from vita_pipeline.claims.judging.fitting import fits_number
from vita_pipeline.claims.judging.streaks import judge_streak
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, Truth, best, unsettled
from vita_pipeline.claims.judging.values import ALWAYS, Case
from vita_pipeline.claims.language.quantities import BOUNDS, Quantity
from vita_pipeline.claims.language.times import DAY, Span, ending
from vita_pipeline.claims.record.series import Point
from vita_pipeline.claims.record.workouts import is_recorded
from vita_pipeline.measures.wording import counted


def is_tally(case: Case) -> bool:
    clause = case.clause
    when = clause.main.when or clause.during
    is_stretch = when is not None and when.kind not in ("day", "around")
    if clause.count or clause.has("streak") or (clause.has("never") and not clause.extreme):
        return True
    if clause.main.statistic or clause.extreme or clause.delta or clause.factor:
        return False
    is_condition = bool(
        clause.status or clause.other.anchor or any(e.hedge in BOUNDS for e in clause.main.amounts)
    )
    if (
        when
        and when.kind == "last"
        and when.place is None
        and not (clause.relation or clause.other.amounts)
        and clause.main.amounts
        and not case.series.is_additive
    ):
        return True
    if (
        when
        and when.kind == "last"
        and when.place is None
        and is_condition
        and not clause.is_change
    ):
        return True
    if clause.has("every") or (
        clause.has("steadily") and (is_condition or case.series.kind == "tests")
    ):
        return is_stretch or case.series.kind == "tests"
    is_kept = clause.has("stays") or any(
        each.text == "been" or each.text.startswith("all ") for each in clause.tokens
    )
    is_kept |= case.series.kind == "events" and clause.has("both") and not clause.has("total")
    is_kept |= clause.is_negated and not (case.series.kind == "events" and clause.has("total"))
    return (is_stretch and is_condition and is_kept) or (
        is_stretch and clause.has("stays") and bool(clause.main.amounts)
    )


def judge_tally(case: Case) -> Finding:
    clause, count = case.clause, case.clause.count
    is_bare = not (clause.main.amounts or clause.relation or clause.status or clause.has("streak"))
    if count and is_bare and not clause.has_own_subject and case.series.kind == "daily":
        return _judge_coverage(case, count)
    if case.series.over:
        return _judge_by_extremes(case)
    if (count and count.unit in ("weeks", "months")) or (
        clause.main.per and clause.main.per != "day"
    ):
        return _judge_rate(case)
    is_for = any(
        a.text == "for" and b.quantity is count
        for a, b in zip(clause.tokens, clause.tokens[1:], strict=False)
    )
    if count and (clause.has("streak") or (is_for and not count.out_of)) and not clause.is_negated:
        return judge_streak(case, count)
    is_of_a_day = clause.main.when is None or clause.main.when.kind == "day"
    if clause.has("streak") or (count and count.is_ordinal and is_of_a_day):
        return unsettled("It does not say from when it counts.")
    found = best(
        _judge_span(case, span, None if is_for else count) for span in _spans(case, is_for)
    )
    return found or _judge_ever(case)


def _judge_ever(case: Case) -> Finding:
    """`You have squatted eight times` may be of all time, or of one that goes without saying."""
    count, span = case.clause.count, ALWAYS._replace(last=case.today)
    if count is None or case.clause.is_negated or case.clause.tense == "present":
        return unsettled("It does not say over what time.")
    found = _judge_span(case, span, count)
    is_beyond = _judge_span(case, span, replace(count, hedge="at_least")).truth is FALSE
    is_sure = found.truth is TRUE or (is_beyond and not count.hedge)
    return found if is_sure else unsettled("It does not say over what time.")


def _judge_coverage(case: Case, count: Quantity) -> Finding:
    """`(5 of 7 days)` after a mean, or `from 60 earlier days` after a baseline."""
    main, series = case.clause.main, case.series
    standing = series.standing(case.today) if series.standing else None
    numbers = [len(series.within(each)) for each in case.spans(main.when)[:1]] if main.when else []
    numbers += [standing.baseline_days] if standing and case.clause.has("previous") else []
    return Finding(
        Truth.of(count.unit == "days" and count.value in numbers, True),
        note="" if count.value in numbers else "It is not clear what is counted.",
    )


def _judge_by_extremes(case: Case) -> Finding:
    """A sensor's every reading is within a bound if its highest and its lowest are."""
    clause = case.clause
    main = replace(clause.main, when=clause.main.when or clause.during)
    ends = [case.values(replace(main, statistic=each))[:1] for each in ("lowest", "highest")]
    if (
        not all(ends)
        or clause.count
        or not (main.when or clause.has("never", "ever"))
        or not main.amounts
        or not clause.other.is_empty
    ):
        return unsettled("No rule counts this for the sensor.")
    truth, value = min(((level_truth(case, each), each) for [each] in ends), key=lambda e: e[0])
    return Finding(
        truth, (value.fact(case.series),), subject=case.series.name, rows=[value.row(case.series)]
    )


def _spans(case: Case, is_for: bool) -> list[Span]:
    clause, count = case.clause, case.clause.count
    if when := clause.main.when or clause.during:
        spans = case.spans(when)
        is_after = when.kind == "since" and (
            clause.is_negated or (clause.is_change and case.series.kind == "daily")
        )
        return [each._replace(fit="fair") for each in spans] if is_after else spans
    if count and count.unit == "days" and (count.out_of or is_for):
        days = int(count.out_of or count.value)
        return [ending(days, case.today), ending(days, case.today - DAY, "loose")]
    is_always = case.series.key.startswith(("marker", "report")) or clause.has("never", "ever")
    is_always |= count is not None and clause.has("total")
    return [ALWAYS._replace(last=case.today)] * is_always


def _judge_span(case: Case, span: Span, count: Quantity | None) -> Finding:
    clause, series = case.clause, case.series
    points = series.within(span)
    is_rest = clause.main.subject is not None and clause.main.subject.family == "rest"
    if series.kind == "events" and not is_recorded(case.record, span) and (is_rest or not points):
        return unsettled(f"The record does not cover the workouts {span}.")
    is_conditional = bool(clause.main.amounts or clause.relation or clause.status)
    if series.kind != "events" and not points and (is_conditional or not count):
        return unsettled(f"The record has no {series.name} {span}.")
    is_started = clause.during is not None and not (count and clause.during.kind == "last")
    if (
        clause.is_change
        and not clause.main.amounts
        and (points[:1] == series.points[:1] or (is_started and series.kind == "tests"))
    ):
        points = points[1:]
    truths = [(each.date, holds_of(case, each)) for each in points]
    by_days = count is None or count.unit == "days"
    sure, maybe = (_number([d for d, t in truths if t >= least], by_days) for least in (TRUE, OPEN))
    if is_rest:
        sure = maybe = span.days - sure
    days = len({each.date for each in points})
    if count:
        ends = [fits_number(replace(count, step=0.01), each) for each in (sure, maybe)]
        truth = (
            ends[0]
            if ends[0] == ends[1] and (sure == maybe or not sure < count.value < maybe)
            else OPEN
        )
        if is_rest and span.last == case.today and truth is FALSE:
            truth = fits_number(replace(count, step=0.01), sure - 1)  # today is not over
        if clause.is_change and sure == len(points) and count.value == sure + 1:
            truth = Truth.of(clause.has("every"), True)  # the first has none before it
        if count.out_of not in (None, span.days, days, len(points)):
            truth = min(truth, OPEN)
        truth = truth.unless(clause.is_negated)
    elif clause.is_negated and not clause.has("every"):
        truth = Truth.of(maybe == 0 and not _is_passed(case, points), sure == 0)
    else:
        is_daily = series.kind == "daily" or (
            series.kind == "events" and series.dimension == "times"
        )
        due = span.days - (
            span.last == case.today and not series.within(Span(case.today, case.today))
        )
        truth = min((each for _, each in truths), default=OPEN)
        if is_daily and days < due and series.resolution >= 0.1:
            truth = FALSE if series.kind == "events" else min(truth, OPEN)
        if clause.has("stays") and not _held_at_the_start(case, span):
            truth = min(truth, OPEN)
        truth = truth.unless(clause.is_negated)
    is_plain = series.dimension == "times" and not is_rest
    is_plain |= series.dimension == "report" and bool(count)
    number = counted(len(points), series.event)
    fact = f"the record has {number}{f' {span}' * (span.days < 36500)}" if is_plain else ""
    return with_values(case, points, truth.capped(span.fit == "fair"), fact)


def _is_passed(case: Case, points: Sequence[Point]) -> bool:
    """`never ran 20 km` may be that no run reached it, which a longer one belies."""
    clause = case.clause
    if clause.relation or all(each.hedge in BOUNDS or each.high for each in clause.main.amounts):
        return False

    def is_any(hedge: str) -> bool:
        main = replace(clause.main, amounts=[replace(e, hedge=hedge) for e in clause.main.amounts])
        bounded = replace(case, clause=replace(clause, main=main))
        return any(holds_of(bounded, each) is not FALSE for each in points)

    is_summed = case.series.kind == "events" and case.series.dimension != "pace"
    return is_any("at_least") and (is_summed or is_any("at_most"))


def _held_at_the_start(case: Case, span: Span) -> bool:
    """One late result does not show that it `has been low for a year`."""
    when, points = case.clause.main.when or case.clause.during, case.series.within(span)
    if when is None or when.kind != "rolling" or case.series.kind != "tests" or not points:
        return True
    is_early = (points[0].date - span.first).days <= span.days / 4
    return is_early or any(holds_of(case, e) is TRUE for e in case.series.before(span.first)[-1:])


def _number(days: Sequence[date], by_days: bool) -> int:
    return len(set(days)) if by_days else len(days)


def _judge_rate(case: Case) -> Finding:
    """`three times a week since March`"""
    clause, count = case.clause, case.clause.count
    if (
        count is None
        or count.unit in ("weeks", "months")
        or clause.main.amounts
        or clause.has("streak", "every")
    ):
        return unsettled("No rule counts by weeks or months.")
    values = case.values(replace(clause.main, statistic="mean"))
    found = [(fits_number(count, each.number).capped(each.is_sure), each) for each in values]
    if not found or case.series.dimension != "times":
        return unsettled("It does not say over what time.")
    truth, value = max(found, key=lambda each: each[0])
    rate = f"{case.series.show(value.number)} a {clause.main.per}"
    fact = f"{case.series.name} averaged {rate} {value.span}"
    return Finding(
        truth if clause.main.when else max(truth.capped(False), OPEN),
        (fact,),
        subject=case.series.name,
    )

"""Judge `three nights in a row`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby

from vita_pipeline.claims.judging.comparing import is_said
from vita_pipeline.claims.judging.conditions import holds_of, with_values
from vita_pipeline.claims.judging.fitting import fits_number
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, Truth, unsettled
from vita_pipeline.claims.judging.values import Case, value_of
from vita_pipeline.claims.language.quantities import BOUNDS, Quantity
from vita_pipeline.claims.language.times import DAY, Span
from vita_pipeline.claims.record.series import Point

_LONGEST_STREAK = 400


def judge_streak(case: Case, count: Quantity) -> Finding:
    clause, series = case.clause, case.series
    is_exact = not any(
        each.hedge in BOUNDS for each in (*clause.main.amounts, *clause.other.amounts)
    )
    if clause.is_change and clause.main.amounts and is_exact and not clause.main.when:
        return _with_its_ends(case, count)
    when = clause.main.when or clause.during
    spans = case.spans(when) if when else []
    if not series.points or (when and not spans):
        return unsettled(f"The record has no {series.name} for that time.")
    last = spans[0].last if spans else case.today
    recent = series.before(last + DAY)[-_LONGEST_STREAK:]
    is_inside = bool(spans) and spans[0].days > 1
    if not recent:
        return unsettled(f"The record has no {series.name} for that time.")
    is_by_day = series.kind == "daily" or (series.kind == "events" and count.unit == "days")
    points = series.within(spans[0])[-_LONGEST_STREAK:] if is_inside else recent
    runs = list(
        _runs(case, points[-(int(count.value) + 60) :] if not is_inside else points, is_by_day)
    )
    # Today's steps and today's workout may be still to come.
    grace = (
        DAY
        * (series.key == "daily:steps" or not series.within(Span(last, last)))
        * (last == case.today)
    )
    is_current = [e for e in runs if e[0] >= (last - grace if is_by_day else recent[-1].date)]

    def truth_of(run: tuple[date, int, bool]) -> Truth:
        _, length, is_certain = run
        truth = fits_number(replace(count, step=0.01), length)
        may_be = length > count.value and not count.hedge
        may_be |= clause.is_change and not clause.main.amounts and length + 1 == count.value
        return max(truth, Truth.of(False, may_be or not is_certain))

    truth = max(map(truth_of, runs if is_inside else is_current), default=FALSE)
    is_stale = is_by_day and series.kind == "daily" and recent[-1].date < last - DAY
    if truth is FALSE and (
        is_stale
        or (
            clause.tense == "past"
            and not when
            and any(e[1] >= count.value and (last - e[0]).days < 14 for e in runs)
        )
    ):
        truth = OPEN
    return with_values(case, points[-int(count.value) - 1 :], truth, "")


def _with_its_ends(case: Case, count: Quantity) -> Finding:
    """`has fallen six days in a row, from 58 to 43`"""
    clause = case.clause
    bare = replace(
        clause, main=replace(clause.main, amounts=[]), other=replace(clause.other, amounts=[])
    )
    found = judge_streak(replace(case, clause=bare), count)
    points = case.series.points[-int(count.value) - 1 :]
    if found.truth is not TRUE or not points:
        return found
    end = is_said(case, clause.main.amounts, value_of(points[-1]))
    start = is_said(case, clause.other.amounts, value_of(points[0]))
    return replace(found, truth=min(end, start))


def _runs(case: Case, points: Sequence[Point], is_by_day: bool) -> Iterator[tuple[date, int, bool]]:
    """Each run's last day, its length, and whether it is known to have begun there."""
    days = [
        (day, max(holds_of(case, e) for e in own))
        for day, own in groupby(points, key=lambda e: e.date)
    ]
    length, is_certain, before = 0, True, None
    for day, truth in days:
        is_gap = is_by_day and before is not None and day - before > DAY
        if length and before and (is_gap or truth is not TRUE):
            yield before, length, is_certain
            length = 0
        if truth is OPEN:
            yield day, 0, False
        if not length:
            was_open = before is not None and dict(days)[before] is OPEN
            is_certain = not (was_open or (is_gap and case.series.kind == "daily"))
        length, before = length + (truth is TRUE), day
    if length and before:
        yield before, length, is_certain

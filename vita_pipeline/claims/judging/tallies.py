"""Judge how often something held: in a row, every day, never, on three of seven days, or at all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby

from vita_pipeline.claims.judging.comparing import against_anchor, against_value, level_truth
from vita_pipeline.claims.judging.fitting import fits_number
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, Truth, best, unsettled
from vita_pipeline.claims.judging.values import ALWAYS, Case, value_of
from vita_pipeline.claims.language.quantities import BOUNDS, Quantity
from vita_pipeline.claims.language.times import DAY, Span, ending
from vita_pipeline.claims.record.series import Point
from vita_pipeline.claims.record.workouts import is_recorded
from vita_pipeline.measures.wording import counted

_LONGEST_STREAK = 400
_LISTED = 7


def is_tally(case: Case) -> bool:
    clause = case.clause
    when = clause.main.when or clause.during
    is_stretch = when is not None and when.kind not in ("day", "around")
    if clause.count or clause.has("streak", "never"):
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
        and not clause.relation
        and clause.main.amounts
        and not case.series.is_additive
    ):
        return True
    if clause.has("every") or (
        clause.has("steadily") and (is_condition or case.series.kind == "tests")
    ):
        return is_stretch or case.series.kind == "tests"
    is_kept = clause.has("stays") or any(
        each.text == "been" or each.text.startswith("all ") for each in clause.tokens
    )
    is_kept |= clause.is_negated and not (case.series.kind == "events" and clause.has("total"))
    return (
        (is_stretch
        and is_condition
        and is_kept)
        or (is_stretch and clause.has("stays") and bool(clause.main.amounts))
    )


def judge_tally(case: Case) -> Finding:
    clause, count = case.clause, case.clause.count
    is_bare = not (clause.main.amounts or clause.relation or clause.status or clause.has("streak"))
    if count and is_bare and not clause.has_own_subject and case.series.kind == "daily":
        return _judge_coverage(case, count)
    if case.series.over:
        return _judge_by_extremes(case)
    if (
        (count
        and count.unit in ("weeks", "months"))
        or (clause.main.per and clause.main.per != "day")
    ):
        return _judge_rate(case)
    is_for = any(
        a.text == "for" and b.quantity is count
        for a, b in zip(clause.tokens, clause.tokens[1:], strict=False)
    )
    if count and (clause.has("streak") or (is_for and not count.out_of)) and not clause.is_negated:
        return _judge_streak(case, count)
    if clause.has("streak") or (count and count.is_ordinal and not clause.main.when):
        return unsettled("No rule settles this streak.")
    found = best(
        _judge_span(case, span, None if is_for else count) for span in _spans(case, is_for)
    )
    return found or unsettled("It does not say over what time.")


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
        or not main.when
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
        is_after = when.kind == "since" and clause.is_negated
        return [each._replace(fit="fair") for each in spans] if is_after else spans
    if count and count.unit == "days" and (count.out_of or is_for):
        days = int(count.out_of or count.value)
        return [ending(days, case.today), ending(days, case.today - DAY, "loose")]
    is_always = case.series.key.startswith(("marker", "report")) or clause.has("never", "ever")
    return [ALWAYS._replace(last=case.today)] * is_always


def _holds(case: Case, point: Point) -> Truth:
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


def _listed(case: Case, points: Sequence[Point], truth: Truth, fact: str) -> Finding:
    series = case.series
    rows = [value_of(each).row(series) for each in points[-_LISTED:]]
    is_bare = series.dimension in ("times", "report")
    shown = [
        str(e.date) if is_bare else f"{series.show(e.value)} on {e.date}" for e in points[-_LISTED:]
    ]
    note = f"{'The last are' if len(points) > _LISTED else 'It has'}: {', '.join(shown)}." * bool(
        points
    )
    facts = (fact,) * bool(fact)
    note = (
        note
        if facts
        else note.replace("It has:", f"{series.name} was").replace(
            "The last are:", f"The last values of {series.name} were"
        )
    )
    return Finding(truth, facts, note, subject=series.name, rows=rows)


def _judge_span(case: Case, span: Span, count: Quantity | None) -> Finding:
    clause, series = case.clause, case.series
    points = series.within(span)
    is_rest = clause.main.subject is not None and clause.main.subject.family == "rest"
    if series.kind == "events" and not is_recorded(case.record, span) and (is_rest or not points):
        return unsettled(f"The record does not cover the workouts {span}.")
    if series.kind != "events" and not points and not count:
        return unsettled(f"The record has no {series.name} {span}.")
    if (
        clause.is_change
        and not clause.main.amounts
        and (points[:1] == series.points[:1] or (clause.during and series.kind == "tests"))
    ):
        points = points[1:]
    truths = [(each.date, _holds(case, each)) for each in points]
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
        if count.out_of not in (None, span.days, days, len(points)):
            truth = min(truth, OPEN)
        truth = truth.unless(clause.is_negated)
    elif clause.is_negated and not clause.has("every"):
        truth = Truth.of(maybe == 0, sure == 0)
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
        truth = truth.unless(clause.is_negated)
    is_plain = series.dimension == "times" and not is_rest
    fact = f"{series.name} totalled {counted(len(points), 'session')} {span}" if is_plain else ""
    return _listed(
        case, points, truth.capped(span.fit == "fair"), fact if span.days < 36500 else ""
    )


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
    fact = f"{case.series.name} averaged {case.series.show(value.number)} a {clause.main.per} {value.span}"
    return Finding(
        truth if clause.main.when else max(truth.capped(False), OPEN),
        (fact,),
        subject=case.series.name,
    )


def _judge_streak(case: Case, count: Quantity) -> Finding:
    clause, series = case.clause, case.series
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
    return _listed(case, points[-int(count.value) - 1 :], truth, "")


def _runs(case: Case, points: Sequence[Point], is_by_day: bool) -> Iterator[tuple[date, int, bool]]:
    """Each run's last day, its length, and whether it is known to have begun there."""
    days = [
        (day, max(_holds(case, e) for e in own))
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


def judge_occurrence(case: Case) -> Finding:
    """`You ran on Tuesday`, `your last scan was in March`"""
    clause, series, main = case.clause, case.series, case.clause.main
    when = main.when or clause.during
    if when is None:
        return unsettled("It does not say when.")
    is_rest = main.subject is not None and main.subject.family == "rest"
    spans = case.spans(when)
    if when.kind == "since" and clause.is_negated and when.ends[0].spans:
        spans = [Span(e.last + DAY, case.today, e.fit) for e in case.spans(when.ends[0])]
    elif when.kind == "rolling" and clause.is_negated:
        spans.append(ending(when.span.days - 1, case.today, "loose"))
    if main.order in ("latest", "first", "previous") and series.points:
        days = sorted({each.date for each in series.points})
        if (
            (when.kind in ("since", "rolling")
            and main.order == "first")
            or (len(days) < 2
            and main.order == "previous")
        ):
            return unsettled("No rule settles this.")
        day = days[{"latest": -1, "first": 0, "previous": -2}[main.order]]
        truths = (
            Truth.of(each.holds(day)).unless(clause.is_negated).capped(each.fit == "fair")
            for each in spans
        )
        fact = f"the {main.order} {_noun(case)} was on {day}"
        return Finding(
            max(truths, default=FALSE),
            (fact,),
            day=day,
            subject=series.name,
            rows=[{"date": str(day)}],
        )
    found = best(_occurs(case, span, is_rest=is_rest) for span in spans)
    return found or unsettled("That time is still to come.")


def _noun(case: Case) -> str:
    name = case.series.name
    if case.series.key.startswith(("sport", "lift")):
        return f"{name.lower() if case.series.key.startswith('sport') else name} session"
    return name if case.series.key.startswith("report") else f"{name} reading"


def _occurs(case: Case, span: Span, *, is_rest: bool) -> Finding:
    series, points = case.series, case.series.within(span)
    is_done = bool(points)
    if is_rest and span.days > 1:
        is_done = len({each.date for each in points}) == span.days
    if not is_done and series.kind == "events" and not list(case.over(span, case.clause.main)):
        return unsettled(f"The record does not cover the workouts {span}.")
    truth = Truth.of(is_done).unless(case.clause.is_negated != is_rest)
    day = points[-1].date if points else None
    fact = f"there was a {_noun(case)} on {day}" if day else f"there was no {_noun(case)} {span}"
    rows = [{"date": str(each.date)} for each in points[-_LISTED:]]
    is_one = len(points) == 1
    return Finding(
        truth.capped(span.fit == "fair"),
        (fact,),
        day=day if is_one else None,
        subject=series.name,
        rows=rows,
    )

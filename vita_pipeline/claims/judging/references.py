"""The pairs of values that a comparison can fairly mean."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from vita_pipeline.claims.judging.anchors import baseline_on
from vita_pipeline.claims.judging.values import Case, Value, value_of
from vita_pipeline.claims.language.clauses import Side
from vita_pipeline.claims.language.times import DAY, Span, When, ending, month_of, months_before
from vita_pipeline.journal.days import monday_of
from vita_pipeline.measures.daily import WEEK

Pair = tuple[Value, Value]  # what is spoken of, and what it is compared with
_MEAN = Side(statistic="mean")


def pairs_of(case: Case) -> list[Pair]:
    """`was higher in May` may be than before, or than now."""
    clause, pairs = case.clause, _pairs(case)
    is_bare = clause.other.is_empty and not (clause.is_change or clause.during or clause.count)
    if not (is_bare and clause.tense == "past" and clause.main.when and case.series.points):
        return pairs
    now = value_of(case.series.points[-1])
    ones = [each for each in case.values(clause.main) if each.span.last < now.span.last]
    if not ones or (ones[0].count > 1 and ones[0].statistic == "total"):
        return pairs
    pairs = [*((one, now) for one in ones), *pairs]
    return [(one, replace(then, is_vague=True)) for one, then in pairs]


def _pairs(case: Case) -> list[Pair]:
    clause = case.clause
    main, other = clause.main, clause.other
    is_open = other.when is None and other.statistic is None
    if other.order == "now" and is_open:
        return [(one, now) for one in case.values(main) for now in case.values(other)]
    if clause.during and is_open:
        return list(_across(case, clause.during))
    if is_open and main.when and main.when.kind not in ("day", "around") and not other.order:
        return list(_across(case, main.when))
    if is_open:
        return [(one, then) for one in _mains(case) for then in _earlier(case, one)]
    # `more steps this week than last week` compares like with like.
    other = replace(other, per=other.per or main.per, order=None if other.when else other.order)
    if other.when and other.when.kind not in ("day", "around"):
        other.statistic = other.statistic or main.statistic
    if other.when and other.when.kind == "before":
        return [
            (one, then) for one in _mains(case, other.when) for then in _before(case, one, other)
        ]
    thens = case.values(other)
    if case.series.kind == "tests" and len(thens) > 1:
        thens = [replace(each, is_vague=True) for each in thens]
    if main.when and main.when.kind == "rolling" and other.when and other.when.kind == "around":
        # The same window, as it stood then.
        span = ending(main.when.span.days, other.when.span.last)
        thens = _over(case, span, replace(other, statistic=main.statistic)) + thens
    pairs = [(one, then) for one in _mains(case, other.when) for then in thens]
    is_amiss = [(a, b) for a, b in pairs if a.span == b.span and a.point == b.point]
    return [
        (one, then)
        for one, then in pairs
        if (one, then) not in is_amiss
        and not (
            one.count > 1
            and then.count > 1
            and {one.statistic, then.statistic} == {"total", "mean"}
        )
    ]


def _mains(case: Case, against: When | None = None) -> list[Value]:
    """`higher than last week` may be said of today, or of this week."""
    main, series, other = case.clause.main, case.series, case.clause.other
    found = case.values(main)
    if main.when is None and main.amounts and other.amounts and case.clause.tense == "past":
        found = [replace(each, is_sure=series.kind == "tests" or each.is_sure) for each in found]
    days = 0 if against is None else against.days or (against.spans and against.span.days) or 0
    if main.when or days < WEEK or series.kind == "tests" or (against and against.kind == "around"):
        return found
    if other.statistic and not main.statistic and against and against.kind == "rolling":
        return found
    today = case.today
    running = Span(monday_of(today), today) if days == WEEK else Span(today.replace(day=1), today)
    spans = [ending(min(days, 30), today), *[running] * (days <= 31)]
    side = replace(main, statistic=main.statistic or other.statistic)
    whole = [each for span in spans for each in _over(case, span, side)]
    is_summed = series.kind == "events" and not main.order and not main.amounts
    return [replace(each, is_vague=True) for each in [*found * (not is_summed), *whole]]


def _over(case: Case, span: Span, side: Side) -> list[Value]:
    return case.values(replace(side, when=When("period", (span,)), order=None))


def _before(case: Case, one: Value, other: Side) -> list[Value]:
    """The stretch just before the one that is spoken of."""
    days = other.when.days if other.when else one.span.days
    spans = [ending(days, one.span.first - DAY)]
    if one.span.days == 1 and days > 1:
        spans.append(one.span.shifted(-days))
    if one.span.first.day == 1 and 28 <= days <= 31:
        spans.append(month_of(*months_before(one.span.first, 1).timetuple()[:2]))
    side = replace(other, statistic=other.statistic or one.statistic)
    return [each for span in spans for each in _over(case, span, side)]


def _earlier(case: Case, one: Value) -> Iterator[Value]:
    """With no word on when, a change is since the value before."""
    series, other = case.series, case.clause.other
    if one.span.days > 1:
        yield from _before(case, one, replace(other, when=None))
        return
    earlier = series.before(one.span.first)
    if not earlier:
        return
    is_whole = any(e.text in ("overall", "in total", "altogether") for e in case.clause.tokens)
    if is_whole and series.kind == "tests" and other.order is None:
        yield value_of(earlier[0])
    if other.order == "first":
        yield value_of(earlier[0])
        return
    is_loose = other.order is None and series.kind == "daily" and not case.clause.count
    is_dated = case.clause.main.when is not None and case.clause.is_change
    yield value_of(earlier[-1], is_vague=is_loose and not is_dated)
    if other.order is not None or case.clause.count:
        return
    if series.kind == "daily":
        week = list(case.over(ending(WEEK, one.span.first - DAY), _MEAN))[:1]
        month = list(case.over(ending(4 * WEEK, one.span.first - DAY), _MEAN))[:1]
        baseline = baseline_on(series, case.today)
        usual = (
            [Value(baseline.value, month[0].span, statistic="mean")]
            if baseline and month
            else month
        )
        yield from (replace(e, is_vague=not is_dated, is_sure=not is_dated) for e in week + usual)
    if other.amounts:
        is_fair = series.kind == "tests" or series.resolution < 0.1
        reach = earlier if is_fair else earlier[-2 * WEEK :]
        when = case.clause.main.when
        is_overnight = any(each.text == "overnight" for each in case.clause.tokens)
        is_fair |= when is None and case.clause.tense == "perfect" and not is_overnight
        # One day's step is from the session before.
        is_fair &= not (series.key.startswith("lift") and when is not None and when.kind == "day")
        yield from (value_of(each, is_fair) for each in reversed(reach[:-1]))
    elif series.kind == "tests" and (
        case.clause.delta or case.clause.factor or case.clause.has("recently")
    ):
        is_sized = bool(case.clause.delta or case.clause.factor) and not case.clause.is_negated
        is_sized &= case.clause.tense == "perfect" and case.clause.main.when is None
        yield value_of(earlier[0], is_sized and not case.clause.has("latest", "recently"))
        yield value_of(max(earlier, key=lambda each: each.value), False)


def _across(case: Case, when: When) -> Iterator[Pair]:
    """From the start of a stretch to its end, or the stretch against the one before it."""
    series, main, other = case.series, case.clause.main, case.clause.other
    if when.kind == "last":
        own = [point for span in case.spans(when) for point in series.within(span)]
        is_whole = all(each.fit == "fair" for each in case.spans(when))
        yield from [(value_of(own[-1], is_whole), value_of(own[0]))] if len(own) > 1 else []
        return
    if when.ends and when.kind != "open":
        end = when.ends[1] if when.kind == "between" else main.when
        ones, thens = case.values(replace(main, when=end)), _at_start(case, when.ends[0])
        if series.kind == "daily" and end is None and not main.amounts:
            ones += list(case.over(ending(WEEK, case.today), _MEAN))[:1]
        is_vague = series.kind != "tests" and len(ones) * len(thens) > 1
        pairs = ((a, b) for a in ones for b in thens if b.span.first < a.span.first)
        yield from ((a, replace(b, is_vague=is_vague)) for a, b in pairs)
        return
    for span in case.spans(when):
        points, is_sure = series.within(span), span.fit == "fair"
        is_levelled = series.kind == "tests" or (
            series.kind == "daily" and not main.statistic and not series.is_additive
        )
        if series.kind != "tests":
            for one in _over(case, span, main):
                thens = _before(case, one, other) if one.span.days > 1 else []
                if when.is_running and span.days < WEEK:
                    thens += _over(
                        case,
                        ending(WEEK, span.first - DAY),
                        replace(other, statistic=one.statistic),
                    )
                yield from ((one, replace(e, is_vague=True)) for e in thens)
        if is_levelled and points:
            starts = [*series.before(span.first)[-1:], *points[:-1][:1]]
            if series.kind == "tests" and when.kind == "rolling" and len(starts) > 1:
                starts.sort(key=lambda each: abs(each.date - span.first))
                is_near = abs(starts[0].date - span.first).days <= 0.15 * span.days
                starts = starts[:1] if is_near and not other.amounts else starts
            ones = [value_of(points[-1], is_sure)]
            if series.kind == "tests" and when.kind == "rolling" and case.clause.delta:
                # `in six weeks` may be counted back from the last value.
                day = points[-1].date - span.days * DAY
                then = min(series.points, key=lambda each: abs(each.date - day))
                is_near = abs(then.date - day).days <= 0.15 * span.days
                is_lasting = any(
                    e.when is when and e.text.startswith("in ") for e in case.clause.tokens
                )
                yield ones[0], value_of(then, is_near and is_lasting)
            yield from (
                (one, value_of(e, is_vague=len(starts) > 1 or series.kind == "daily"))
                for one in ones
                for e in starts
            )
            if series.kind == "daily" and main.amounts and not other.amounts:
                # `fell to 34 in February` may be of any of its days.
                yield from ((value_of(b, False), value_of(a)) for a, b in pairwise(points))
            if other.amounts or main.amounts:
                for at, point in enumerate(points[-60:] if series.kind == "tests" else []):
                    befores = [*series.before(span.first)[-1:], *points[-60:][:at]]
                    own = befores if other.amounts else befores[-1:]
                    yield from (
                        (value_of(point, is_sure and bool(main.amounts)), value_of(e)) for e in own
                    )


def _at_start(case: Case, when: When) -> list[Value]:
    series, other = case.series, case.clause.other
    side = replace(other, when=when, order=None, statistic=case.clause.main.statistic)
    found = case.values(side)
    if not when.spans:
        return found
    span = when.span
    if series.kind == "daily" and (points := series.within(span)) and span.days > 1:
        if side.statistic:
            return found
        return [*found, value_of(points[0]), value_of(points[-1])]
    if not found and series.kind != "events":
        near = [
            *series.before(span.first)[-1:],
            *series.points[len(series.before(span.last)) :][:1],
        ]
        is_close = series.kind == "daily"
        return [value_of(e, is_close and abs(e.date - span.first).days <= 3) for e in near]
    return found

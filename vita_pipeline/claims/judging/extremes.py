"""Judge a superlative: the highest ever, the longest this year, the lowest since March."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from vita_pipeline.claims.judging.comparing import Reading, conclude, is_said, judge_level
from vita_pipeline.claims.judging.periods import judge_best_period
from vita_pipeline.claims.judging.truth import FALSE, OPEN, Finding, Truth, unsettled
from vita_pipeline.claims.judging.values import ALWAYS, Case, Value, value_of
from vita_pipeline.claims.language.clauses import Side
from vita_pipeline.claims.language.times import DAY, Span, When, ending, on
from vita_pipeline.claims.record.series import Point
from vita_pipeline.claims.record.workouts import lift_of
from vita_pipeline.measures.lifts import find_records

_NEARLY = 0.85  # `the lowest in three weeks` is said of a little less, too


def judge_extreme(case: Case) -> Finding:
    clause, series, main = case.clause, case.series, case.clause.main
    way = _way(case)
    if series.over and way and clause.is_extreme_named and main.amounts and not main.statistic:
        side = replace(
            main, when=main.when or clause.during, statistic="highest" if way > 0 else "lowest"
        )
        return judge_level(replace(case, clause=replace(clause, main=side)))
    if series.over and way and main.when and main.when.kind == "day" and not main.statistic:
        return _judge_sensor_day(case, way)
    if way and main.per in ("week", "month") and not series.over and series.kind != "tests":
        return judge_best_period(case, way)
    is_of_means = main.per in ("week", "month") or (main.statistic and series.kind != "events")
    if not way or series.over or is_of_means or series.dimension == "times":
        return unsettled("No rule settles this superlative.")
    readings = [
        reading
        for at, scope in _times(case)
        for span in scope
        for reading in _readings(case, at, span, way)
    ]
    found = conclude(case, readings)
    if clause.has("not") and clause.during and not _was_matched(case, clause.during, readings, way):
        return replace(found, truth=found.truth.capped(False))
    if found.truth is FALSE and clause.extreme == "best" and series.key.startswith("lift"):
        return replace(found, truth=OPEN if _is_another_record(case) else FALSE)
    return found


def _was_matched(case: Case, during: When, readings: Sequence[Reading], way: int) -> bool:
    """`not this low since March` also says that it was as low then."""
    if during.kind != "since" or not readings:
        return True
    then = (e for span in case.spans(during.ends[0]) for e in case.series.within(span))
    return any(way * (each.value - readings[0].value.number) >= 0 for each in then)


def _judge_sensor_day(case: Case, way: int) -> Finding:
    clause, statistic = case.clause, "highest" if way > 0 else "lowest"
    own, whole = (
        case.values(Side(when=each, statistic=statistic))[:1]
        for each in (clause.main.when, clause.during)
    )
    if not own or not whole or clause.has("ever") or not whole[0].span.holds(own[0].span.last):
        return unsettled("No rule settles this superlative.")
    holds = Truth.of(own[0].number == whole[0].number).unless(clause.is_negated)
    truth = min(holds, is_said(case, clause.main.amounts, own[0]))
    return conclude(case, [Reading(truth, True, False, own[0], whole[0])])


def _way(case: Case) -> int:
    series = case.series
    speed = {"pace": -1, "speed": 1}.get(series.dimension or "", 0)
    ways = {"highest": 1, "lowest": -1, "best": series.better, "worst": -series.better}
    return (ways | {"fastest": speed, "slowest": -speed})[case.clause.extreme or ""]


def _times(case: Case) -> Iterator[tuple[When | None, list[Span]]]:
    """When the value was, and within what it is the extreme."""
    clause, when = case.clause, case.clause.main.when
    if when and clause.during and when.kind == "day" and clause.during.spans:
        # In `Monday was the best of last week`, it is that week's Monday.
        is_weekday = any(
            e.when is when and e.text.removesuffix("'s").isalpha() for e in clause.tokens
        )
        is_later = when.ahead != when.span and when.span.first > clause.during.span.last
        when = on(when.span.first - 7 * DAY) if is_weekday and is_later else when
    if clause.during:
        yield when, _scopes(case, clause.during)
        return
    kinds = [
        kind
        for each in clause.tokens
        for kind in ("when", "amount", "ever", "best", "highest", "lowest", "fastest")
        if each.has(kind)
    ]
    kinds += [
        "verb" for each in clause.tokens if each.has("highest", "lowest") and each.has("past")
    ]
    is_scope = (
        when is not None and "when" in kinds and "ever" not in kinds and clause.is_extreme_named
    )
    is_before_amount = (
        is_scope and "amount" in kinds and 0 < kinds.index("when") < kinds.index("amount")
    )
    is_one_day = when is not None and when.kind == "day"
    is_narrow = (
        when is not None
        and not case.series.over
        and (max((len(case.series.within(each)) for each in case.spans(when)), default=0) < 2)
    )
    if is_before_amount and when and not (is_narrow and "verb" in kinds):
        if not (is_one_day and case.series.kind == "daily"):
            yield None, case.spans(when)
        return
    yield when, [ALWAYS]
    if (
        is_scope
        and when
        and clause.main.amounts
        and clause.extreme != "best"
        and "verb" not in kinds
    ):
        is_set = case.series.key.startswith("lift") and is_one_day and clause.has("top_set")
        yield None, [each._replace(fit="fair" if is_set else "loose") for each in case.spans(when)]


def _scopes(case: Case, during: When) -> list[Span]:
    spans = case.spans(during)
    if during.kind == "since" and during.ends[0].spans:
        starts = case.spans(during.ends[0])
        after = [Span(e.last + DAY, case.today, e.fit) for e in starts if e.last < case.today]
        return [*after, *spans[:1] * (case.clause.is_extreme_named or not after)]
    if during.kind == "rolling" and during.span.days >= 14 and not case.clause.is_extreme_named:
        spans.append(ending(int(during.span.days * _NEARLY), case.today, "loose"))
    return spans


def _readings(case: Case, at: When | None, scope: Span, way: int) -> Iterator[Reading]:
    clause, series = case.clause, case.series
    points = series.within(scope)
    is_partial = series.key == "daily:steps" and way < 0 and len(points) > 1
    points = points[:-1] if is_partial and points[-1].date == case.today and not at else points
    ranked = sorted(points, key=lambda each: -way * each.value)
    if len(ranked) < clause.rank:
        return
    top = value_of(ranked[clause.rank - 1])
    spoken_of = _spoken_of(case, at, ranked, top)
    if not spoken_of and series.kind != "daily":
        yield Reading(FALSE.unless(clause.is_negated), scope.fit == "fair", False, top)
    for value in spoken_of:
        is_new = clause.has("fresh") or (clause.extreme == "best" and clause.has("article"))
        rivals = [each for each in ranked if each != value.point]
        if is_new:
            rivals = [each for each in rivals if each.date <= value.span.last]
        margin = -1e-9 if is_new else 1e-9  # to equal a record is not to set one
        better = sum(way * (each.value - value.number) > margin for each in rivals)
        holds = Truth.of(better == clause.rank - 1 and scope.holds(value.span.last))
        if holds is FALSE and clause.tense == "past" and at and not clause.is_extreme_named:
            was_then = not any(
                way * (e.value - value.number) > 0 and e.date < value.span.last for e in rivals
            )
            holds = Truth.of(False, was_then)
        truth = min(is_said(case, clause.main.amounts, value), holds.unless(clause.is_negated))
        against = top if top.point != value.point else None
        yield Reading(truth, value.is_sure and scope.fit == "fair", False, value, against)


def _spoken_of(case: Case, at: When | None, ranked: Sequence[Point], top: Value) -> list[Value]:
    clause, series = case.clause, case.series
    if at is not None:
        return [
            value_of(e, span.fit == "fair") for span in case.spans(at) for e in series.within(span)
        ]
    if clause.is_extreme_named and not clause.main.order:
        return [
            replace(top, is_sure=bool(clause.main.amounts))
        ]  # the highest is always the highest
    values = case.values(replace(clause.main, statistic=None))
    roles = [e.has("amount") for e in clause.tokens if e.has("amount", "present", "past")]
    if roles[:2] == [True, False] and not clause.main.order and not clause.has("fresh"):
        values.append(top)  # `156 is your highest` does not say that it is the latest
    is_any = clause.has("article") and clause.during is not None and clause.tense != "present"
    is_any &= not clause.has("not")
    return values + [value_of(each) for each in ranked[:1]] * is_any


def _is_another_record(case: Case) -> bool:
    """A best may be one of reps or of the estimated 1RM."""
    lift, main = lift_of(case.record, case.series.key.partition(":")[2]), case.clause.main
    if lift is None or not lift.efforts:
        return False
    last = lift.efforts[-1].date
    spans = case.spans(main.when) if main.when else [Span(last, last)]
    if case.clause.is_extreme_named and not main.when:
        efforts = list(filter(None, [lift.strongest(lift.efforts)]))
    else:
        efforts = [
            each.effort for span in spans for each in find_records(lift, span.first, span.last)
        ]
    values = [Value(each.kg, Span(each.date, each.date)) for each in efforts]
    return any(is_said(case, main.amounts, each) for each in values)

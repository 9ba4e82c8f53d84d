"""Judge a value by itself, or against another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from vita_pipeline.claims.judging.anchors import Anchor, anchors_of, baseline_on, has_status
from vita_pipeline.claims.judging.fitting import ends_of, fits
from vita_pipeline.claims.judging.references import pairs_of
from vita_pipeline.claims.judging.relating import is_placed, relates
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, Truth, unsettled
from vita_pipeline.claims.judging.values import ALWAYS, Case, Value, value_of
from vita_pipeline.claims.language.clauses import Side
from vita_pipeline.claims.language.quantities import BOUNDS, Quantity
from vita_pipeline.claims.language.times import When

_MOST_ROWS = 6


class Reading(NamedTuple):
    truth: Truth
    is_sure: bool
    is_vague: bool
    value: Value
    against: Value | Anchor | None = None


def is_said(case: Case, amounts: Sequence[Quantity], value: Value) -> Truth:
    numbers = [value.number]
    if value.point and not case.clause.has("top_set") and not case.clause.extreme:
        numbers += value.point.others if not any(each.hedge for each in amounts) else ()
    return min(
        (max(fits(e, case.series, n, value.comparator) for n in numbers) for e in amounts),
        default=TRUE,
    )


def judge_level(case: Case) -> Finding:
    clause, main = case.clause, case.clause.main
    if main.anchor:
        return _judge_anchor(case)
    if spread := _judge_spread(case):
        return spread
    values = case.values(main)
    readings = [Reading(level_truth(case, e), e.is_sure, e.is_vague, e) for e in values]
    if not any(each.is_sure for each in values) and main.when and not clause.is_negated:
        return _misdated(case, readings)
    return conclude(case, readings)


def level_truth(case: Case, value: Value) -> Truth:
    clause = case.clause
    said = is_said(case, clause.main.amounts, value)
    if clause.status is None:
        return said.unless(clause.is_negated)
    return min(said, has_status(case, value).unless(clause.is_negated))


def _misdated(case: Case, loose: list[Reading]) -> Finding:
    """A value for a time without data is contradicted only if it is another time's value."""
    series, main = case.series, case.clause.main
    spans = case.spans(main.when) if main.when else []
    note = f"The record has no {series.name} {spans[0] if spans else 'for that time'}."
    if main.order in ("latest", "first") and series.kind != "daily" and series.points:
        own = value_of(series.points[-1 if main.order == "latest" else 0])
        return finding(case, Reading(FALSE, True, False, own))
    if any(each.truth for each in loose) or not main.amounts or any(e.hedge for e in main.amounts):
        return unsettled(note)
    is_test = series.kind == "tests"
    near = series.points if is_test else series.before(spans[0].first)[-1:] if spans else []
    for value in map(value_of, reversed(near)):
        if is_said(case, main.amounts, value) is TRUE:
            return replace(finding(case, Reading(FALSE, True, False, value)), note=note)
    return unsettled(note)


def _judge_spread(case: Case) -> Finding | None:
    """`between 50 and 60 last week` gives the lowest and the highest."""
    main = case.clause.main
    amount = next((each for each in main.amounts if each.high is not None), None)
    if amount is None or main.statistic or case.clause.is_negated:
        return None
    if main.when is None and (case.clause.tense == "perfect" or case.clause.has("spread")):
        if case.series.kind != "tests":
            return unsettled("It does not say over what time.")
        main = replace(main, when=When("period", (ALWAYS,)))
    if main.when is None:
        return None
    readings = []
    for span in main.when.spans:
        when = replace(main.when, spans=(span,))
        least, most = (case.values(Side(when=when, statistic=e)) for e in ("lowest", "highest"))
        if not least or not most or (least[0].point and span.days == 1):
            continue
        low, high = ends_of(amount)
        ends = min(fits(low, case.series, least[0].number), fits(high, case.series, most[0].number))
        inside = min(fits(amount, case.series, each[0].number) for each in (least, most))
        truth = ends if case.clause.has("spread") else max(ends, inside)
        readings.append(
            Reading(
                max(truth, inside.capped(False)) if not case.clause.has("spread") else truth,
                least[0].is_sure,
                False,
                most[0],
                least[0],
            )
        )
    return conclude(case, readings) if readings else None


def _judge_anchor(case: Case) -> Finding:
    series, main = case.series, case.clause.main
    day = (
        main.when.span.last
        if main.when and main.when.kind in ("day", "period", "around")
        else case.today
    )
    values = (
        case.values(replace(main, statistic=None, amounts=[])) if series.kind == "tests" else []
    )
    at = value_of(series.points[-1]) if series.points else None
    values = values or (
        [replace(at, span=at.span._replace(first=min(day, case.today), last=min(day, case.today)))]
        if at
        else []
    )
    readings = [
        Reading(
            truth.unless(case.clause.is_negated), anchor.is_sure, anchor.is_vague, value, anchor
        )
        for value in values[:1]
        for anchor in anchors_of(case, main, value)
        for truth in [min((anchor.is_said(each, series) for each in main.amounts), default=OPEN)]
    ]
    found = conclude(case, readings)
    if series.kind != "tests" and any(e.is_vague for e in readings) and found.truth is FALSE:
        found = replace(found, truth=OPEN)
    return replace(found, facts=found.facts[1:], day=None)


def judge_comparison(case: Case, other: Case | None = None) -> Finding:
    """`other` is given if the clause compares two subjects."""
    clause = case.clause
    if clause.other.anchor:
        readings = [e for value in case.values(clause.main) for e in against_anchor(case, value)]
    elif mark := _mark(case):
        readings = [
            Reading(
                min(
                    is_said(case, clause.main.amounts, each),
                    relates(case, each.number, mark).unless(clause.is_negated),
                ),
                each.is_sure,
                each.is_vague,
                each,
            )
            for each in case.values(
                replace(clause.main, when=clause.main.when or clause.other.when)
            )
        ]
    elif other:
        side = replace(clause.other, when=clause.other.when or clause.main.when)
        thens = other.values(side)
        is_shared = side.when is not None and side.when.kind != "day" and not clause.main.order
        main = replace(clause.main, when=clause.main.when or (side.when if is_shared else None))
        readings = [against_value(case, a, b) for a in case.values(main) for b in thens]
    else:
        pairs = pairs_of(case)
        if case.series.dimension != "times":  # a run that did not take place was not shorter
            pairs = [pair for pair in pairs if all(e.count or e.span.days > 1 for e in pair)]
        readings = [against_value(case, *pair) for pair in pairs]
    found = conclude(case, readings)
    if other and readings and isinstance(then := readings[0].against, Value):
        return replace(found, facts=(readings[0].value.fact(case.series), then.fact(other.series)))
    return found


def _mark(case: Case) -> float | None:
    """`48 minutes short of 7 hours` is against that number, and no earlier value."""
    clause, other = case.clause, case.clause.other
    is_placed = clause.has("above", "below") and not clause.has("from", "than") and clause.delta
    if not is_placed or len(other.amounts) != 1 or other.order or other.subject or other.statistic:
        return None
    if any(each.when is other.when and each.text.endswith("'s") for each in clause.tokens):
        return None
    amount = other.amounts[0]
    scales = case.series.scales(amount.unit, amount.value)
    is_its_day = clause.main.when is None and clause.tense == "past"
    is_meant = bool(scales) and (other.when is None or is_its_day)
    return amount.value * scales[0].factor + scales[0].offset if is_meant else None


def against_value(case: Case, one: Value, then: Value) -> Reading:
    clause = case.clause
    said = min(is_said(case, clause.main.amounts, one), is_said(case, clause.other.amounts, then))
    holds = relates(case, one.number, then.number)
    if (one.comparator or then.comparator) and (
        clause.delta or clause.factor or one.number == then.number
    ):
        holds = OPEN
    truth = min(said, holds.unless(clause.is_negated), _status(case, one))
    return Reading(truth, one.is_sure and then.is_sure, one.is_vague or then.is_vague, one, then)


def against_anchor(case: Case, value: Value) -> list[Reading]:
    clause, series, found = case.clause, case.series, []
    for anchor in anchors_of(case, clause.other, value):
        said = min(
            is_said(case, clause.main.amounts, value),
            *(anchor.is_said(each, series) for each in clause.other.amounts),
            _status(case, value),
        )
        if anchor.low != anchor.high:
            holds = is_placed(case, value, anchor)
        elif clause.relation == "steady" and (usual := baseline_on(series, case.today)):
            sides = (
                band.side_of(value.number) == "within" for band in (usual.for_week, usual.for_day)
            )
            holds = Truth.of(*sides)
        else:
            holds = relates(case, value.number, anchor.low)
        truth = min(said, holds.unless(clause.is_negated))
        is_vague = value.is_vague or anchor.is_vague
        found.append(Reading(truth, value.is_sure and anchor.is_sure, is_vague, value, anchor))
    return found


def _status(case: Case, value: Value) -> Truth:
    is_status = case.clause.status not in (None, "better", "worse")
    return has_status(case, value) if is_status else TRUE


def conclude(case: Case, readings: Sequence[Reading]) -> Finding:
    """True under one fair reading, and false only under all."""
    clause = case.clause
    if not readings:
        return unsettled(f"The record has too little of {case.series.name} to check this.")
    is_picked = any(
        e.hedge not in BOUNDS
        for e in [*clause.main.amounts, *clause.other.amounts, *filter(None, [clause.delta])]
    )
    is_picked &= not clause.is_negated and (
        bool(clause.other.amounts or clause.delta) or not clause.relation
    )
    vague = [
        each.truth for each in readings if each.is_vague and (each.is_sure or not clause.relation)
    ]
    is_agreed = is_picked or min(vague, default=TRUE) is TRUE

    is_split = len({each.truth for each in readings if each.is_sure}) > 1
    is_denied = clause.is_negated and not clause.relation and not clause.extreme and is_split

    def counted(reading: Reading) -> Truth:
        if is_denied:  # of several values, one is always not the number
            return OPEN
        return reading.truth.capped(reading.is_sure and (is_agreed or not reading.is_vague))

    chosen = max(readings, key=lambda each: (counted(each), each.is_sure))
    is_judged = any(each.is_sure for each in readings)
    found = finding(case, chosen._replace(truth=counted(chosen) if is_judged else OPEN))
    if found.truth is OPEN and not chosen.is_sure and is_judged:
        first = finding(case, next(each for each in readings if each.is_sure))
        return replace(found, facts=tuple(dict.fromkeys(first.facts + found.facts)))
    return found


def finding(case: Case, reading: Reading) -> Finding:
    series, value, against = case.series, reading.value, reading.against
    facts, rows = [value.fact(series)], [value.row(series)]
    if isinstance(against, Value):
        facts.append(against.fact(series))
        rows.append(against.row(series))
    elif against:
        facts.append(against.fact)
    elif case.clause.status and value.point and value.point.status:
        places = {"high": "above", "low": "below"}
        facts[0] += f", {places.get(value.point.status, 'within')} its range"
    day = value.span.last if value.span.days == 1 else None
    return Finding(
        reading.truth, tuple(facts), day=day, subject=series.name, rows=rows[:_MOST_ROWS]
    )

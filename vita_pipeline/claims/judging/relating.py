"""Whether two numbers stand to each other as a clause says."""

import math
from dataclasses import replace

from vita_pipeline.claims.judging.anchors import Anchor
from vita_pipeline.claims.judging.fitting import fits, fits_number
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Truth
from vita_pipeline.claims.judging.values import Case, Value
from vita_pipeline.claims.language.quantities import Quantity

# Our choices: the shares within which two values are steady, and beyond which they are not.
_STEADY, _STEADY_MASS = (0.03, 0.10), (0.01, 0.025)
_MUCH, _LITTLE = 0.05, 0.20


def is_placed(case: Case, value: Value, band: Anchor) -> Truth:
    relation, side = case.clause.relation, band.side_of(value.number, case.series.resolution)
    if relation in ("within", "outside", "steady", "same"):
        return Truth.of(side == 0).unless(relation == "outside")
    if relation is None:
        return TRUE
    way = _way(case, relation)
    if not way or side != way:
        return FALSE if way else OPEN
    edge = band.high if way > 0 else band.low
    if case.clause.delta is None or not math.isfinite(edge):
        return TRUE
    return max(relates(case, value.number, e) for e in (edge, edge + (way > 0 and edge % 10 == 9)))


def _way(case: Case, relation: str | None) -> int:
    series = case.series
    speed = {"pace": -1, "time": -1, "speed": 1}.get(series.dimension or "", 0)
    ways = {"up": 1, "down": -1, "better": series.better, "worse": -series.better}
    return (ways | {"faster": speed, "slower": -speed}).get(relation or "", 0)


def relates(case: Case, number: float, other: float) -> Truth:
    clause, series = case.clause, case.series
    gap, relation = number - other, clause.relation
    share = abs(gap / other) if other else math.inf if gap else 0
    is_level = abs(gap) < series.resolution / 2
    moved = _way(case, relation) * clause.is_change
    if clause.factor and moved and min(gap * moved, (clause.factor - 1) * moved) <= 0:
        return Truth.of(False, gap * moved > 0)  # to rise by half is not to halve
    if clause.factor:
        ratio = Quantity(clause.factor, 0.1 * clause.factor, hedge=_factor_hedge(case))
        return (
            fits_number(ratio, number / other, is_change=ratio.hedge == "about") if other else OPEN
        )
    if relation in ("same", "steady", "within"):
        right, wrong = _STEADY_MASS if series.dimension == "mass" else _STEADY
        if relation == "same" and not clause.has("about"):
            return Truth.of(is_level, share <= right / 3)
        return Truth.of(is_level or share <= right, share <= wrong)
    if relation is None:
        return TRUE if clause.delta is None else _differs_by(case, clause.delta, number, other)
    way = _way(case, relation)
    if relation == "change":
        truth = Truth.of(not is_level)
    elif not way:
        return OPEN
    else:
        truth = Truth.of(gap * way > 0 and not is_level, gap * way > 0)
    if clause.status in ("better", "worse"):
        truth = min(truth, Truth.of(gap * _way(case, clause.status) > 0, not series.better))
    if clause.delta:
        return min(truth, _differs_by(case, clause.delta, number, other))
    if (clause.has("much") and share < _MUCH) or (clause.has("little") and share > _LITTLE):
        return truth.capped(False)
    return truth


def _factor_hedge(case: Case) -> str | None:
    if share := next((each for each in case.clause.amounts if each.unit in ("%", "times")), None):
        return share.hedge
    if case.clause.has("over_factor", "under_factor"):
        return "over" if case.clause.has("over_factor") else "under"
    return "about" if case.clause.has("about", "nearly") else None


def _differs_by(case: Case, delta: Quantity, number: float, other: float) -> Truth:
    """The reader may have subtracted the two as they are shown."""
    series, found = case.series, []
    pairs = [(number, other)]
    for scale in series.scales(None if delta.unit == "%" else delta.unit, delta.value)[:1]:
        steps = {
            series.resolution,
            scale.factor * min(delta.step, 1 if series.resolution >= 1 else 0.1),
        }
        pairs += [
            (round(number / e) * e, round(other / e) * e)
            for e in steps
            if e <= 2 * series.resolution
        ]
    for one, then in pairs:
        if delta.unit == "%" and then:
            found.append(fits_number(delta, abs(one / then - 1) * 100, is_change=True))
        if delta.unit != "%" or series.dimension == "share":
            is_pace = series.dimension == "pace" and delta.unit == "s"
            own = replace(delta, unit=f"s/{case.record.person.distance_unit}") if is_pace else delta
            found.append(fits(own, series, abs(one - then), is_change=True))
    return max(found, default=OPEN)

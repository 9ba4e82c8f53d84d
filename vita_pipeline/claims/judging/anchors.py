"""What a value is held against: a baseline, a usual band, a lab's range, a need."""

import math
from dataclasses import dataclass, replace
from datetime import date

from vita_pipeline.claims.judging.fitting import ends_of, fits
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Truth
from vita_pipeline.claims.judging.values import Case, Value
from vita_pipeline.claims.language.clauses import Side
from vita_pipeline.claims.language.quantities import Quantity
from vita_pipeline.claims.language.times import DAY, ending
from vita_pipeline.claims.record.series import Point, Series
from vita_pipeline.measures.baselines import BASELINE_DAYS, Baseline
from vita_pipeline.measures.daily import WEEK

_WELL_INSIDE = 0.7  # our choice, as a share of the limit


@dataclass(frozen=True, slots=True)
class Anchor:
    """One number if both ends are the same."""

    low: float
    high: float
    fact: str
    is_sure: bool = True
    is_vague: bool = False
    side: int | None = None  # of the value, where the lab has judged it
    count: int = 0  # of the days behind it

    def side_of(self, number: float, resolution: float) -> int:
        if self.side is not None:
            return self.side
        shown = round(number) if resolution == 1 and self.low != self.high else number
        return (shown > self.high) - (shown < self.low)

    def is_said(self, amount: Quantity, series: Series) -> Truth:
        if amount.high is not None:
            low, high = ends_of(amount)
            return min(fits(low, series, max(self.low, 0)), fits(high, series, self.high))
        if self.low == self.high:
            return fits(amount, series, self.low)
        bare = Quantity(amount.value, amount.step, amount.unit)
        ends = {
            "under": [self.high],
            "at_most": [self.high],
            "over": [self.low],
            "at_least": [self.low],
        }
        own = [e for e in ends.get(amount.hedge or "", [self.low, self.high]) if math.isfinite(e)]
        # A range of 0–99 is as well given as under 100.
        own += [self.high + 1] * (self.high in own and self.high % 10 == 9)
        own += [self.low + 1] * (self.low in own and self.low % 10 == 9)
        return max((fits(bare, series, each) for each in own), default=FALSE)


def baseline_on(series: Series, day: date) -> Baseline | None:
    standing = series.standing(day) if series.standing else None
    return standing.baseline if standing else None


def anchors_of(case: Case, side: Side, value: Value) -> list[Anchor]:
    series, name = case.series, side.anchor or ""
    name = (
        "baseline" if name == "range" and "baseline" in series.notes and not side.amounts else name
    )
    if name in series.notes:
        number = series.notes[name]
        return [Anchor(number, number, f"its {name} is {series.show(number)}")]
    wants_band = any(each.high is not None for each in side.amounts)
    is_inside = case.clause.relation in ("within", "outside")
    if series.standing and name == "range" and not wants_band and not case.clause.has("range"):
        # `above normal` may be above the baseline, and a size is from there.
        usual = _personal(case, value, "baseline", is_band=False, is_said=False)
        is_sized = bool(case.clause.delta or side.amounts)
        band = _personal(case, value, name, is_band=True, is_said=bool(side.amounts))
        return [*band, *(replace(each, is_sure=each.is_sure and is_sized) for each in usual)]
    if series.standing:
        is_band = name != "baseline" or wants_band or is_inside
        return _personal(case, value, name, is_band=is_band, is_said=bool(side.amounts))
    if series.key.startswith(("marker", "index")):
        return _range(series, value, _end_meant(case, side, name)) if name != "baseline" else []
    if name == "baseline" and series.kind == "daily" and not wants_band and not is_inside:
        end = value.span.first - DAY
        spans = [ending(days, end) for days in (WEEK, 4 * WEEK, BASELINE_DAYS)]
        means = [each for span in spans for each in case.over(span, Side(statistic="mean"))]
        return [Anchor(e.number, e.number, e.fact(series), is_vague=True) for e in reversed(means)]
    return []


def _end_meant(case: Case, side: Side, name: str) -> str:
    """`over the limit` is over the upper one, unless more is better."""
    is_over = case.clause.relation == "up" and case.series.better <= 0 and not side.amounts
    return "upper" if name == "limit" and is_over else name


def _personal(case: Case, value: Value, name: str, *, is_band: bool, is_said: bool) -> list[Anchor]:
    """A past day is held against the baseline of then, or against today's."""
    series, found = case.series, list[Anchor]()
    is_recent = (case.today - value.span.last).days < WEEK and case.clause.main.anchor is None
    for day in [case.today] if is_recent else dict.fromkeys((value.span.last, case.today)):
        standing = series.standing(day) if series.standing else None
        if standing is None or (baseline := standing.baseline) is None:
            continue
        is_sure = not found or case.clause.main.anchor is None
        if not is_band:
            fact = f"the {series.name} baseline is {series.show(baseline.value)}"
            fact = fact if day == case.today else f"{fact.replace(' is ', ' was ')} on {day}"
            found.append(
                Anchor(baseline.value, baseline.value, fact, is_sure, count=standing.baseline_days)
            )
            continue
        bands = [("7-day mean", baseline.for_week), ("day", baseline.for_day)]
        for of, (low, high) in bands if value.span.days > 1 or is_said else reversed(bands):
            fact = f"the usual {series.name} for a {of} is {low}–{series.show(high)}"
            ends = {"upper": (high, high), "lower": (low, low)}.get(name, (low, high))
            is_natural = (of == "day") == (value.span.days == 1)
            found.append(Anchor(*ends, fact, is_sure and (is_natural or is_said)))
    return found


def _range(series: Series, value: Value, name: str) -> list[Anchor]:
    point = value.point
    if point is None or (point.low is None and point.high is None):
        return []
    low = -math.inf if point.low is None else point.low
    high = math.inf if point.high is None else point.high
    if point.low is None or point.high is None:
        shown = f"under {series.show(high)}" if point.low is None else f"over {series.show(low)}"
    else:
        shown = f"{low:.4g}–{series.show(high)}"
    fact = f"its reference range is {shown}"
    if name == "limit" and not (low > 0 and math.isfinite(high)):
        name = "upper" if math.isfinite(high) else "lower"
    if name in ("upper", "lower"):
        end = high if name == "upper" else low
        ends = [end, end + 1] if end % 10 == 9 else [end]
        return [Anchor(each, each, fact, is_vague=True) for each in ends] * math.isfinite(end)
    if name == "limit":
        nearer = min(low, high, key=lambda end: abs(end - point.value))
        ends = [low, high]
        rounded = [Anchor(e + 1, e + 1, fact, e == nearer, True) for e in ends if e % 10 == 9]
        return [Anchor(e, e, fact, e == nearer, e % 10 == 9) for e in ends] + rounded
    side = {"high": 1, "low": -1, None: None}.get(point.status, 0)
    return [Anchor(low, high, fact, side=side)] * (name in ("range", "band"))


def _is_well(case: Case, point: Point) -> bool:
    """`Your CRP is low` is also said of one that is well inside its range, on the good side."""
    said = case.clause.status
    if not any(each.text == said for each in case.clause.tokens) or case.clause.has("abnormal"):
        return False
    if said == "low":
        is_open = case.series.better < 0 and not point.low
        return is_open and point.value < _WELL_INSIDE * (point.high or 0)
    is_open = case.series.better > 0 and point.high is None
    return is_open and _WELL_INSIDE * point.value > (point.low or math.inf)


def has_status(case: Case, value: Value) -> Truth:
    said, series, point = case.clause.status or "", case.series, value.point
    if point and point.status and series.kind == "tests":
        is_out = point.status in ("high", "low")
        if said in ("optimal", "borderline"):
            return Truth.of(point.status == said, said == "borderline" or not is_out)
        if said.startswith("critical"):
            return Truth.of(point.is_critical)
        if said in ("normal", "abnormal"):
            return Truth.of(is_out == (said == "abnormal"))
        return Truth.of(point.status == said, point.status == "borderline" or _is_well(case, point))
    if (baseline := baseline_on(series, value.span.last)) is None:
        return OPEN
    band = baseline.for_day if value.span.days == 1 else baseline.for_week
    side = band.side_of(value.number)
    if said in ("normal", "abnormal"):
        return Truth.of(side == "within").unless(said == "abnormal")
    if said not in ("high", "low"):
        return OPEN
    wanted = "above" if said == "high" else "below"
    leans = (value.number > baseline.value) == (said == "high")
    return TRUE if side == wanted else OPEN if leans else FALSE

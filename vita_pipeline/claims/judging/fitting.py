"""Whether a number is what an amount says, at the precision and with the hedge that it is said."""

import math
from dataclasses import replace

from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Truth
from vita_pipeline.claims.language.quantities import Quantity
from vita_pipeline.claims.record.series import Series

# Our choices: the shares of a hedged amount within which it is right, and beyond which it is wrong.
_ABOUT, _ABOUT_A_CHANGE = (0.04, 0.10), (0.12, 0.25)
_FINE = (0.01, 0.03)  # the same for a number that is not round
_JUST = (0.10, 0.20)
_ROUND_SHARE = 0.07  # `about 50` may be 53, but `about 100` is not 140
_OTHER_SCALE = 3
_HAIR = 1e-6


def fits(
    amount: Quantity,
    series: Series,
    number: float,
    comparator: str | None = None,
    *,
    is_change: bool = False,
) -> Truth:
    """`number` is in the series' unit. An amount in a unit that the series lacks is open."""
    scales = series.scales(amount.unit, amount.value)
    if len(scales) > 1 and (amount.hedge or amount.high) and amount.value and number > 0:
        # 118 mg/dL is `under 100` of mmol/L, but no one means that.
        apart = [abs(math.log(amount.value * each.factor / number)) for each in scales]
        scales = [scales[0 if apart[0] < math.log(_OTHER_SCALE) else apart.index(min(apart))]]
    found = [
        fits_number(
            amount, (number - offset * (not is_change)) / factor, comparator, is_change=is_change
        ).capped(is_sure)
        for factor, offset, is_sure in scales
    ]
    truth = max(found, default=OPEN)
    if amount.also is None:
        return truth
    return min(truth, fits(amount.also, series, number, comparator, is_change=is_change))


def ends_of(amount: Quantity) -> tuple[Quantity, Quantity]:
    low = replace(amount, high=None)
    return low, replace(low, value=amount.value if amount.high is None else amount.high)


def fits_number(
    amount: Quantity, number: float, comparator: str | None = None, *, is_change: bool = False
) -> Truth:
    said = amount.value * (-1 if amount.sign < 0 and not is_change else 1)
    if comparator:
        return _fits_limit(amount, said, number, comparator)
    half, gap, size = amount.step / 2 + _HAIR, number - said, abs(said)
    if amount.high is not None:
        return Truth.of(said - half <= number <= amount.high + half)
    right, wrong = _ABOUT_A_CHANGE if is_change else _ABOUT
    grain = _grain(amount)
    match amount.hedge:
        case "over" | "under" | "at_least" | "at_most":
            beyond = gap if amount.hedge in ("over", "at_least") else -gap
            is_closed = amount.hedge.startswith("at")
            is_hair = _HAIR < -beyond < min(half, 0.002 * size)
            return Truth.of(beyond > (-_HAIR if is_closed else _HAIR), is_hair)
        case "just_over" | "just_under" | "nearly":
            beyond = gap if amount.hedge == "just_over" else -gap
            near = max(_JUST[0] * size, min(half, _JUST[1] * size))
            far = max(_JUST[1] * size, half)
            if not is_change:  # `just under 84` is not 82, as `just under 80` may be 78
                near, far = min(near, grain), min(far, 1.4 * grain)
            is_level = amount.hedge == "nearly" and -min(half, 0.02 * size) <= beyond <= _HAIR
            return Truth.of(_HAIR < beyond <= near, is_level or 0 < beyond <= far)
        case "about":
            near, far = right * size, wrong * size
            if not is_change:  # `about 84` claims more than `about 80`
                near = min(near, max(0.6 * grain, _FINE[0] * size))
                far = min(far, max(1.5 * grain, _FINE[1] * size))
            slack = max(half, near, min(_round_step(amount) / 2, _ROUND_SHARE * size))
            return Truth.of(abs(gap) <= slack, abs(gap) <= max(far, 0.8 * amount.step))
    if abs(gap) <= half:  # two and a half hours are neither two nor three
        return Truth.of(amount.unit != "h" or amount.step < 1 or abs(gap) < 0.49, True)
    if size >= 1000 and abs(gap) <= _round_step(amount) / 2:
        return Truth.of(abs(gap) <= 0.01 * size, abs(gap) <= _ROUND_SHARE * size)
    is_cut_short = 0 < gap < amount.step * 0.95
    is_round_time = amount.unit == "min" and said > 60 and said % 15 == 0 and abs(gap) <= 5
    return OPEN if is_cut_short or is_round_time else FALSE


def _round_step(amount: Quantity) -> float:
    """10,200 may be said to the nearest hundred."""
    step = amount.step
    while amount.value and amount.step >= 1 and amount.value % (step * 10) == 0:
        step *= 10
    return step


def _grain(amount: Quantity) -> float:
    """The coarsest step that the amount may have been rounded to: 5 for 85, and 15 for 7 h 45."""
    step = _round_step(amount)
    if amount.unit == "min" and amount.value % 15 == 0:
        return max(step, 15)
    return step * (5 if round(amount.value / step) % 5 == 0 else 1)


def _fits_limit(amount: Quantity, said: float, limit: float, comparator: str) -> Truth:
    """Of a result like `<0.3`, only the side is known."""
    way = -1 if comparator.startswith("<") else 1
    beyond = (said - limit) * way
    hedges = {-1: ("under", "at_most"), 1: ("over", "at_least")}
    if amount.hedge in hedges[way]:
        return TRUE if beyond <= _HAIR else OPEN
    return OPEN if beyond > _HAIR or amount.hedge == "about" else FALSE

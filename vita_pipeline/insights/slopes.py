"""How one daily series goes with another: regression with errors that carry over from day to day.

The slope's error is the larger of the model's own and Newey and West's, which needs no model.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from vita_pipeline.insights.cleaning import basis, cleaned, drift, levels, without
from vita_pipeline.insights.daily import Numbers
from vita_pipeline.insights.noise import Noise, likeliest

_LEAST_FREEDOM = 15
_PENALTY = 3.5  # for each column. At Akaike's 2, ordinary carry-over passes for a swing of weeks.


@dataclass(frozen=True, slots=True)
class Slope:
    value: float
    low: float
    high: float
    p_value: float
    x: Numbers  # each day's departure from what drift, weekday and device explain
    y: Numbers
    noise: Noise
    misfit: float  # to choose between two fits of the same days

    def correlation(self, slope: float) -> float:
        """What that slope amounts to, among the departures."""
        explained = slope * self.x.std()
        return float(explained / np.hypot(explained, (self.y - self.value * self.x).std()))


def fit_slope(
    days: Numbers, x: Numbers, y: Numbers, others: Numbers, *, wide: Slope | None = None
) -> Slope | None:
    """None if too little is left to vary.

    After a `wide` fit it takes out all that is slower than weeks. The noise is then the wide
    fit's, since what is left understates how much carries over.
    """
    slow = drift(days, every=9, least=5) if wide else drift(days, every=42, least=18)
    known = basis(np.column_stack([slow, levels(days % 7), others]))
    freedom = len(days) - known.shape[1] - 1
    own_x, own_y = cleaned(x, known), cleaned(y, known)
    if freedom < _LEAST_FREEDOM or _is_flat(own_x, x) or _is_flat(own_y, y):
        return None
    rest = own_y - own_x * (own_x @ own_y) / (own_x @ own_x)
    misfit = np.log(rest @ rest + 1e-300) + _PENALTY * known.shape[1] / len(days)
    noise = wide.noise if wide else likeliest(days, rest)
    white = noise.whitened(days, np.column_stack([own_x, own_y, known]))
    white_x, white_y = without(white[:, :2], basis(white[:, 2:])).T
    size = white_x @ white_x
    slope = white_x @ white_y / size
    rest = white_y - slope * white_x
    spread = max(rest @ rest * size, len(days) * _long_run(white_x * rest)) / freedom
    error = max(np.sqrt(spread) / size, 1e-12)
    reach = stdtrit(freedom, 0.975) * error
    p_value = float(2 * stdtr(freedom, -abs(slope) / error))
    low, high = float(slope - reach), float(slope + reach)
    return Slope(float(slope), low, high, p_value, own_x, own_y, noise, float(misfit))


def _is_flat(departures: Numbers, values: Numbers) -> bool:
    return bool(departures.std() <= 0.02 * values.std() + 1e-7)


def _long_run(scores: Numbers) -> float:
    lags = round(1.5 * len(scores) ** (1 / 3))
    shared = sum((1 - n / (lags + 1)) * (scores[n:] @ scores[:-n]) for n in range(1, lags + 1))
    return float(scores @ scores + 2 * shared)

"""How one daily series goes with another: regression with errors that carry over from day to day.

The noise is a first-order autoregression plus white noise, which is exact across missing days.
Its error is the larger of the model's own and Newey and West's, which needs no model.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.linalg.lapack import dpbtrf, dtbtrs
from scipy.special import stdtr, stdtrit

from vita_pipeline.insights.cleaning import basis, cleaned, drift, levels, without
from vita_pipeline.insights.daily import Numbers

_LEAST_FREEDOM = 15
# How much of a day carries over to the next, and the share of the noise that carries over at all.
_NOISES = [(0.0, 1.0), *product((0.2, 0.4, 0.55, 0.7, 0.8, 0.9, 0.97), (0.25, 0.5, 0.8, 0.95, 1.0))]


@dataclass(frozen=True, slots=True)
class Slope:
    value: float
    low: float
    high: float
    p_value: float
    x: Numbers  # each day's departure from what drift, weekday and device explain
    y: Numbers

    def correlation(self, slope: float) -> float:
        """What that slope amounts to, among the departures."""
        explained = slope * self.x.std()
        return float(explained / np.hypot(explained, (self.y - self.value * self.x).std()))


def fit_slope(
    days: Numbers, x: Numbers, y: Numbers, others: Numbers, *, is_close: bool = False
) -> Slope | None:
    """None if too little is left to vary. `is_close` takes out all that is slower than weeks."""
    slow = drift(days, every=10, least=7) if is_close else drift(days, every=42, least=18)
    known = basis(np.column_stack([slow, levels(days % 7), others]))
    freedom = len(days) - known.shape[1] - 1
    own_x, own_y = cleaned(x, known), cleaned(y, known)
    if freedom < _LEAST_FREEDOM or _is_flat(own_x, x) or _is_flat(own_y, y):
        return None
    gaps = np.diff(days)
    rest = own_y - own_x * (own_x @ own_y) / (own_x @ own_x)
    noise = min(_NOISES, key=lambda each: _misfit(rest, gaps, *each))
    white = _whitened(np.column_stack([own_x, own_y, known]), gaps, *noise)[0]
    white_x, white_y = without(white[:, :2], basis(white[:, 2:])).T
    size = white_x @ white_x
    slope = white_x @ white_y / size
    rest = white_y - slope * white_x
    spread = max(rest @ rest * size, len(days) * _long_run(white_x * rest)) / freedom
    error = max(np.sqrt(spread) / size, 1e-12)
    reach = stdtrit(freedom, 0.975) * error
    p_value = float(2 * stdtr(freedom, -abs(slope) / error))
    return Slope(float(slope), float(slope - reach), float(slope + reach), p_value, own_x, own_y)


def _is_flat(departures: Numbers, values: Numbers) -> bool:
    return bool(departures.std() <= 0.02 * values.std() + 1e-7)


def _whitened(columns: Numbers, gaps: Numbers, carry: float, share: float) -> tuple[Numbers, float]:
    """With the log of the noise's determinant. Less the day before, its covariance is a band."""
    kept = carry**gaps
    band = np.zeros((2, len(columns)))
    band[0, 0] = 1
    band[0, 1:] = share * (1 - kept**2) + (1 - share) * (1 + kept**2)
    band[1, :-1] = -(1 - share) * kept
    root = dpbtrf(band, lower=1)[0]
    changes = columns.copy()
    changes[1:] -= kept[:, None] * columns[:-1]
    return dtbtrs(root, changes, uplo="L")[0], 2 * np.log(root[0]).sum()


def _misfit(rest: Numbers, gaps: Numbers, carry: float, share: float) -> float:
    white, determinant = _whitened(rest[:, None], gaps, carry, share)
    return float(len(rest) * np.log((white**2).sum() + 1e-300) + determinant)


def _long_run(scores: Numbers) -> float:
    lags = round(1.5 * len(scores) ** (1 / 3))
    shared = sum((1 - n / (lags + 1)) * (scores[n:] @ scores[:-n]) for n in range(1, lags + 1))
    return float(scores @ scores + 2 * shared)

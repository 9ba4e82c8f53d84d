"""Whether a series stepped at a date, beyond its trend and the way it wanders by itself.

A year of weekly means cannot settle how much a series wanders or follows the season, and a single
best guess makes false steps look sure. So the step is fitted under many kinds of noise, each weighed
by its restricted likelihood, and the interval and the p-value are those of the mixture.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import stdtr

from vita_pipeline.insights.cleaning import basis, levels, tamed, without
from vita_pipeline.insights.daily import Numbers

WEEKS, LEAST_WEEKS = 26, 3  # on each side
ONSET_DAYS = 7  # within which a step still counts as being at the date
# As variances, in units of a week's own noise: what carries over, and what each week adds to it.
_WANDERINGS = [(0.0, 0.0), *product((0.4, 0.8, 0.99), (0.02, 0.1, 0.5, 2.5, 12, 60))]
_SEASONS = (0, 1, 10, 100)
_OTHER_STEPS = (0, 10)
_PLACES_DAYS, _PLACE_SLACK = 84, 5.0  # how far a better date is sought, and by what chi-square


@dataclass(frozen=True, slots=True)
class Step:
    value: float
    low: float
    high: float
    p_value: float
    is_at_the_date: bool
    middles: Numbers  # of each week, in days from the date
    means: Numbers


def weeks_of(days: Numbers) -> Numbers:
    """From days since the date. That day itself belongs to neither side."""
    return np.asarray((days - (days > 0)) // 7)


def fit_step(days: Numbers, values: Numbers, other_days: Sequence[int] = ()) -> Step | None:
    """Days count from the date, and so do those of other events. None if nothing varies."""
    values = _cleaned(days, values)
    weeks, place, counts = np.unique(weeks_of(days), return_inverse=True, return_counts=True)
    means, middles = (np.bincount(place, each) / counts for each in (values, days))
    if means.std() < 1e-7:
        return None
    noises, prior = _noises(middles, counts, other_days)
    columns = np.column_stack(
        [weeks >= 0, np.ones(len(weeks)), middles / 100, means - means.mean()]
    )
    products = columns.T @ np.linalg.solve(noises, columns[None])
    inverse = np.linalg.inv(products[:, :3, :3])
    fitted = (inverse @ products[:, :3, 3:])[:, :, 0]
    rest = np.maximum(products[:, 3, 3] - (fitted * products[:, :3, 3]).sum(axis=1), 1e-18)
    freedom = len(weeks) - 3
    misfit = np.linalg.slogdet(noises)[1] - np.linalg.slogdet(inverse)[1] + freedom * np.log(rest)
    weights = prior * np.exp((misfit.min() - misfit) / 2)
    weights /= weights.sum()
    steps, errors = fitted[:, 0], np.sqrt(inverse[:, 0, 0] * rest / freedom)

    def below(limits: Numbers) -> Numbers:
        return np.asarray(stdtr(freedom, (limits[:, None] - steps) / errors) @ weights)

    shares = np.array([0.025, 0.5, 0.975])
    under, over = np.full(3, (steps - 6 * errors).min()), np.full(3, (steps + 6 * errors).max())
    for _ in range(20):
        middle = (under + over) / 2
        is_short = below(middle) < shares
        under, over = np.where(is_short, middle, under), np.where(is_short, over, middle)
    low, value, high = map(float, (under + over) / 2)
    tail = float(below(np.zeros(1))[0])
    p_value = max(2 * min(tail, 1 - tail), 0)
    return Step(value, low, high, p_value, _is_at_the_date(days, values, value), middles, means)


def _cleaned(days: Numbers, values: Numbers) -> Numbers:
    """Without weekdays and outliers. Each side has a running median, so a step stays whole."""
    sides = (np.pad(values[side], 7, mode="symmetric") for side in (days < 0, days > 0))
    usual = np.concatenate([np.median(sliding_window_view(each, 15), axis=1) for each in sides])
    weekdays = levels(days % 7)
    rhythm = weekdays @ (weekdays.T @ tamed(values - usual) / weekdays.sum(axis=0))
    return np.asarray(usual + tamed(values - usual - rhythm) + rhythm.mean())


def _noises(middles: Numbers, counts: Numbers, others: Sequence[int]) -> tuple[Numbers, Numbers]:
    """Covariances of the weekly means, and how likely each is before the data are seen."""
    apart = np.abs(middles[:, None] - middles)
    own = np.diag((1 + counts.mean() / counts) / 2)
    year = np.cos(2 * np.pi * apart / 365.25)
    after = (middles[:, None] > np.array(others)).astype(float)
    wanderings = [own + new / (1 - kept**2) * kept ** (apart / 7) for kept, new in _WANDERINGS]
    rest = [
        season * year + step * after @ after.T
        for season, step in product(_SEASONS, _OTHER_STEPS if others else (0,))
    ]
    noises = (np.array(wanderings)[:, None] + np.array(rest)).reshape(-1, *own.shape)
    prior = np.repeat([1.0 if new else len(_WANDERINGS) / 3 for _, new in _WANDERINGS], len(rest))
    return noises, prior


def _is_at_the_date(days: Numbers, values: Numbers, step: float) -> bool:
    """False if a step on some other day fits the days clearly better."""
    near = np.abs(days) <= _PLACES_DAYS
    days, values = days[near], values[near]
    places = np.arange(days[0] + 1, days[-1] + 1)
    line = basis(np.column_stack([np.ones(len(days)), days / 100]))
    shapes, values = without((days[:, None] >= places) * 1.0, line), without(values, line)
    shapes /= np.linalg.norm(shapes, axis=0)
    gains = np.maximum(np.sign(step) * values @ shapes, 0)
    rest = values - np.sign(step) * gains.max() * shapes[:, gains.argmax()]
    carry = np.clip(rest[1:] @ rest[:-1] / (rest @ rest + 1e-18), 0, 0.9)
    noise = rest.var() * (1 + carry) / (1 - carry)
    here = gains[(places >= 0) & (places <= ONSET_DAYS)].max(initial=0)
    return bool(gains.max() ** 2 - here**2 <= _PLACE_SLACK * noise + 1e-12)

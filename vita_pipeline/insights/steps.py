"""Whether a series stepped at a date, beyond its trend and the way it wanders by itself.

A year of weekly means cannot settle how much a series wanders or follows the season, and one
best guess makes false steps look sure. So the step is fitted under many kinds of noise, each
weighed by its restricted likelihood, and the interval and the p-value are those of the mixture.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import stdtr

from vita_pipeline.insights.cleaning import basis, levels, tamed, without
from vita_pipeline.insights.daily import Numbers
from vita_pipeline.insights.noise import likeliest

WEEKS, LEAST_WEEKS = 26, 3  # on each side
_ONSET_DAYS, _RISE_DAYS = (
    3,
    (7, 14, 28),
)  # a step within these, or a rise over those, is at the date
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
    is_at_the_date = _is_at_the_date(days, values, value, other_days)
    return Step(value, low, high, p_value, is_at_the_date, middles, means)


def _cleaned(days: Numbers, values: Numbers) -> Numbers:
    """Without weekdays and outliers. A running median leaves a step whole, and where it is."""
    usual = np.median(sliding_window_view(np.pad(values, 7, mode="symmetric"), 15), axis=1)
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


def _is_at_the_date(days: Numbers, values: Numbers, step: float, others: Sequence[int]) -> bool:
    """False if a step on another day fits the days clearly better, or at another event as well."""
    near = np.abs(days) <= _PLACES_DAYS
    days, values = days[near], np.sign(step) * values[near]
    places = np.arange(days[0] + 1, days[-1] + 1)
    rises = np.clip(days[:, None] / np.array(_RISE_DAYS), 0, 1)
    columns = np.column_stack(
        [np.ones(len(days)), days / 100, values, days[:, None] >= places, rises]
    )
    noise = likeliest(days, _gains(columns)[1])
    gains, rest = _gains(noise.whitened(days, columns))
    steps, slack = gains[: len(places)], _PLACE_SLACK * rest.var() + 1e-12

    def best_from(day: int) -> float:
        return float(steps[(places >= day) & (places <= day + _ONSET_DAYS)].max(initial=0))

    here, rise = best_from(0), gains[len(places) :].max()
    if any(best_from(day) > max(here, rise) + 1e-12 for day in others):
        return False
    return bool(here + slack >= steps.max() or rise >= steps.max())


def _gains(columns: Numbers) -> tuple[Numbers, Numbers]:
    """What each shape explains of the values beyond a line, and what the best of them leaves.

    The columns are the line's two, the values, and then the shapes.
    """
    rest = without(columns[:, 2:], basis(columns[:, :2]))
    values, shapes = rest[:, 0], rest[:, 1:] / np.linalg.norm(rest[:, 1:], axis=0)
    sizes = np.maximum(values @ shapes, 0)
    return sizes**2, values - sizes.max() * shapes[:, sizes.argmax()]

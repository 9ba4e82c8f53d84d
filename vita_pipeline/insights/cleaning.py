"""What is taken out of a series before it is compared: drift, weekday, device and outliers."""

from itertools import pairwise

import numpy as np

from vita_pipeline.insights.daily import Numbers

_LONG_GAP_DAYS = 28
_REACH = 3.0  # standard deviations, beyond which a day counts no further


def drift(days: Numbers, *, every: int, least: int) -> Numbers:
    """Columns for a line that bends every so many days, with at least `least` values between.

    It starts afresh after a long gap.
    """
    edges = [0, *(np.flatnonzero(np.diff(days) > _LONG_GAP_DAYS) + 1), len(days)]
    columns = []
    for start, end in pairwise(edges):
        run = days[start:end]
        pieces = max(1, min(round((run[-1] - run[0]) / every), len(run) // least))
        knots = np.unique(run[np.linspace(0, len(run) - 1, pieces + 1).round().astype(int)])
        for heights in np.eye(len(knots)):
            column = np.zeros(len(days))
            column[start:end] = np.interp(run, knots, heights)
            columns.append(column)
    return np.column_stack(columns)


def levels(labels: Numbers) -> Numbers:
    """A column for each distinct label."""
    return np.asarray(labels[:, None] == np.unique(labels), dtype=float)


def basis(columns: Numbers) -> Numbers:
    """Orthonormal columns that span the same. Some of those given may repeat others."""
    sizes, axes = np.linalg.eigh(columns.T @ columns)
    kept = sizes > 1e-10 * sizes[-1]
    return np.asarray(columns @ (axes[:, kept] / np.sqrt(sizes[kept])))


def without(values: Numbers, orthonormal: Numbers) -> Numbers:
    return np.asarray(values - orthonormal @ (orthonormal.T @ values))


def tamed(departures: Numbers) -> Numbers:
    """The spread is read from the ninth decile, since on most days training may be nil."""
    spread = np.quantile(np.abs(departures), 0.9) / 1.645
    return np.asarray(np.clip(departures, -_REACH * spread, _REACH * spread))


def cleaned(values: Numbers, orthonormal: Numbers) -> Numbers:
    """Twice, because a wild value also bends the line that its neighbours are measured from."""
    for _ in range(2):
        departures = without(values, orthonormal)
        values = values - departures + tamed(departures)
    return without(values, orthonormal)

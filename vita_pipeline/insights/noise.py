"""Noise that carries over from day to day: a first-order autoregression plus white noise.

It is exact across missing days. Less what carries over, its covariance is a band.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpbtrf, dtbtrs

from vita_pipeline.insights.daily import Numbers


class Noise(NamedTuple):
    carry: float  # how much of a day is left on the next
    share: float  # of the variance, that carries over at all

    def whitened(self, days: Numbers, columns: Numbers) -> Numbers:
        return self._solved(days, columns)[0]

    def misfit(self, days: Numbers, rest: Numbers) -> float:
        white, determinant = self._solved(days, rest[:, None])
        return float(len(rest) * np.log((white**2).sum() + 1e-300) + determinant)

    def _solved(self, days: Numbers, columns: Numbers) -> tuple[Numbers, float]:
        kept = self.carry ** np.diff(days)
        band = np.zeros((2, len(days)))
        band[0, 0] = 1
        band[0, 1:] = self.share * (1 - kept**2) + (1 - self.share) * (1 + kept**2)
        band[1, :-1] = -(1 - self.share) * kept
        root = dpbtrf(band, lower=1)[0]
        changes = columns.copy()
        changes[1:] -= kept[:, None] * columns[:-1]
        return dtbtrs(root, changes, uplo="L")[0], 2 * np.log(root[0]).sum()


_TRIED = [(0.0, 1.0), *product((0.2, 0.4, 0.55, 0.7, 0.8, 0.9, 0.97), (0.25, 0.5, 0.8, 0.95, 1.0))]


def likeliest(days: Numbers, rest: Numbers) -> Noise:
    return min((Noise(*each) for each in _TRIED), key=lambda each: each.misfit(days, rest))

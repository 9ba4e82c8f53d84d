"""Sessions whose reps fell far below the person's usual ones. The numbers are our choices."""

from collections.abc import Sequence
from statistics import fmean, median

from vita_pipeline.training.planning.core.earned import share_for
from vita_pipeline.training.planning.core.history import Exposure

_USUAL = 6  # sessions
_REPS_SHARE, _STRENGTH_SHARE = 0.6, 0.97
_MOST_IN_A_ROW = 3  # one more, and those are the reps that they now do


def find_collapses(exposures: Sequence[Exposure]) -> list[Exposure]:
    """Fewer reps at a load that is heavier to match are a choice, and no collapse."""
    usual, found, run = list[tuple[float, float]](), list[Exposure](), list[Exposure]()
    for exposure in (each for each in exposures if each.sets and not each.is_timed):
        if not _is_collapse(*_effort(exposure), usual[-_USUAL:]):
            usual.append(_effort(exposure))
            found, run = [*found, *run], []
        elif len(run) < _MOST_IN_A_ROW:
            run.append(exposure)
        else:
            usual, run = [*map(_effort, (*run, exposure))], []
    return [*found, *run]


def _effort(exposure: Exposure) -> tuple[float, float]:
    """The mean reps at the load of its best set, and the one-rep maximum that they suggest."""
    load = max(exposure.sets, key=lambda each: each.load / share_for(each.amount)).load
    reps = fmean(each.amount for each in exposure.sets if each.load == load)
    return reps, load / share_for(round(reps))


def _is_collapse(reps: float, strength: float, usual: Sequence[tuple[float, float]]) -> bool:
    if not usual:
        return False
    fewest = sorted(each for each, _ in usual)[len(usual) // 4]  # a heavy day's, if they have one
    is_weaker = strength <= _STRENGTH_SHARE * median(each for _, each in usual[-3:])
    return reps <= _REPS_SHARE * fewest and is_weaker

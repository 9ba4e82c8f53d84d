"""A lift's sets, reps and manner of progress, from its recent sessions. All are our choices."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median, median_high, median_low
from typing import Any

from vita_pipeline.measures.slips import is_reps_leap
from vita_pipeline.training.planning.core.around import volume_sets
from vita_pipeline.training.planning.core.collapses import find_collapses
from vita_pipeline.training.planning.core.history import Done, Exposure
from vita_pipeline.training.planning.core.progression import BACK_OFF_SHARE, RAMP_SHARE
from vita_pipeline.training.planning.programme import AS_LOGGED, Slot
from vita_pipeline.wearables.exercises import Exercise

_RANGES = ((2, 4), (3, 5), (4, 6), (5, 8), (6, 10), (8, 12), (10, 15), (12, 20), (15, 25), (20, 30))
_LATEST = 6  # sessions
_FEW_REPS, _NEAR_TOP = 3, 0.8
_COARSE_BELOW = 25  # in either unit: one step is much of so light a load


def infer_slot(exposures: Sequence[Exposure], exercise: Exercise | None) -> Slot:
    collapses = find_collapses(exposures)
    exposures = [each for each in exposures if each not in collapses]
    last = exposures[-1]
    recent = [each for each in exposures if each.is_timed == last.is_timed][-_LATEST:]
    if len(recent) > 1 and is_reps_leap(*(max(e.sets).amount for e in (last, recent[-2]))):
        recent = recent if last.is_timed else recent[:-1]
    if len(recent) > 2 and _is_token(recent[-1], recent[-2]):
        recent = recent[:-1]
    is_body = bool(exercise and exercise.is_bodyweight)
    # Heavy singles are the work only of those who do little else near them.
    least = _FEW_REPS if sum(map(_has_heavy_reps, recent)) >= len(recent) / 2 else 1
    parts = [_work(each.sets, least, is_body) for each in recent]
    works = [work for work, _ in parts]
    keys: dict[str, Any] = {"exercise": last.exercise}
    keys["sets"] = min(median_high(len(work) for work in works[-3:]), 10)
    if last.is_timed:
        usual = median(each.amount for work in works for each in work)
        seconds = min(max(5 * round(usual / 5), 5), 600)
        return Slot.model_validate(keys | {"seconds": [seconds, seconds + 30]})
    if not is_body and any(work[0].load for work in works):
        ramps = (len(e.warmups) + ramp for e, (_, ramp) in zip(recent, parts, strict=True))
        if median_low(ramps):
            keys["warmups"] = AS_LOGGED
    stepped = [len({each.load for each in work}) > 1 for work in works]
    has_volume = sum(bool(volume_sets(each.sets)) for each in recent) > len(recent) / 2
    if stepped[-1] or sum(stepped) > len(works) / 3 or has_volume:
        keys["back_off"] = AS_LOGGED
    return Slot.model_validate(keys | _scheme(works))


def _is_token(exposure: Exposure, before: Exposure) -> bool:
    """One small set, where there had been several."""
    one, top = exposure.sets[0], max(before.sets)
    is_less = one.load <= top.load and one.amount < top.amount
    return len(exposure.sets) == 1 < len(before.sets) and is_less


def _has_heavy_reps(exposure: Exposure) -> bool:
    """A set of several reps that is near the top load, or that follows it."""
    top = max(exposure.sets)
    at = exposure.sets.index(top)
    return any(
        each.amount >= _FEW_REPS
        and each.load >= top.load * (BACK_OFF_SHARE if n > at else _NEAR_TOP)
        for n, each in enumerate(exposure.sets)
    )


def _work(sets: Sequence[Done], least: int, is_body: bool) -> tuple[list[Done], int]:
    """The work sets, the heaviest first, and the number of lighter ones that led up to them."""
    proper = [each for each in sets if each.amount >= least] or list(sets)
    top = max(proper, key=lambda each: each.load)
    own = [each for each in sets if each.load == top.load or each in proper]
    at = own.index(top)
    before = [each for each in own[:at] if each.load >= RAMP_SHARE * top.load]
    after = [e for e in own[at + 1 :] if is_body or e.load >= BACK_OFF_SHARE * top.load]
    return [top, *after, *before], at - len(before)


def _scheme(works: Sequence[Sequence[Done]]) -> dict[str, Any]:
    """Fixed reps for those who keep to one number, and otherwise the range that fits best."""
    reps = [each.amount for work in works for each in work]
    firsts, loads = [work[0].amount for work in works], [work[0].load for work in works]
    ((usual, times),) = Counter(firsts).most_common(1)
    if (max(firsts[-3:]) <= _FEW_REPS or firsts[-1] == 1) and all(loads):
        return {"reps": firsts[-1], "repeats": 3}
    is_kept = times >= 0.6 * len(works) and reps.count(usual) >= 0.6 * len(reps)
    is_kept = is_kept and max(firsts) == usual and firsts[-1] >= usual - 2
    if is_kept and all(loads) and loads[-1] >= _COARSE_BELOW and usual <= _RANGES[-1][1]:
        rises = sum(after > before for before, after in pairwise(loads))
        is_quick = len(works) > 1 and rises >= (len(works) - 1) / 2
        return {"reps": usual} if is_quick else {"reps": usual, "repeats": 2}
    middle = median([*reps, *firsts])
    # The last session must fit, or the first plan would change its load to make it.
    fitting = [span for span in _RANGES if span[0] <= firsts[-1] <= span[1] + 1]
    if not fitting:
        return {"reps": [min(max(round(firsts[-1] * 0.8), 1), 200), min(firsts[-1] + 3, 300)]}

    def fit(span: tuple[int, int]) -> tuple[int, float]:
        inside = sum(span[0] <= each <= span[1] for each in (*reps, *firsts))
        return inside, -abs(fmean(span) - middle)

    return {"reps": max(fitting, key=fit)}

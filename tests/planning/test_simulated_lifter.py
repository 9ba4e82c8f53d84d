from functools import cache
from itertools import pairwise

import pytest

from tests.planning.diary import SQUAT, work_of
from tests.planning.lifter import AWAY, simulate

simulated = cache(simulate)
RUNS = [("full-body", 1), ("full-body", 2), ("full-body", 3), ("upper-lower", 4)]


def reason(trained, lift):
    return " ".join(each for each in trained.draft.why.reasons if each.startswith(lift))


def is_deload(trained):
    return any(each.startswith("Deload") for each in trained.draft.why.reasons)


def with_lift(run, lift=SQUAT):
    return [each for each in run if lift in each.done]


def load(trained, lift=SQUAT):
    return work_of(trained.draft.workout, lift)[0][0]


@pytest.fixture(params=RUNS, ids=str)
def run(request):
    return simulated(*request.param)


@pytest.mark.slow
def test_the_lifter_gets_stronger_and_mostly_succeeds(run):
    squats = [each for each in with_lift(run) if not is_deload(each)]
    made = [
        max(kg * (1 + reps / 30) for each in part for kg, reps in each.done[SQUAT])
        for part in (squats[:2], squats[-6:])
    ]
    assert made[1] > 1.05 * made[0]
    lifts = [lift for each in run for name, lift in each.lifts.items() if name in each.done]
    assert sum(lift.is_clean for lift in lifts) > 0.6 * len(lifts)


@pytest.mark.slow
def test_no_load_is_beyond_the_lifter_or_off_the_plates(run):
    for each in run:
        for lift in (name for name in each.done if "Barbell" in name):
            assert load(each, lift) % 2.5 == 0
            assert 20 <= load(each, lift) < 0.92 * each.strength[lift]


def test_every_drop_in_load_is_stated(run):
    drops = 0
    for lift in {name for each in run for name in each.done}:
        for before, after in pairwise(with_lift(run, lift)):
            if load(after, lift) < before.done[lift][0][0]:
                drops += 1
                assert "down from" in reason(after, lift)
    assert drops


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_three_misses_reset_a_lift_and_it_builds_up_again(seed):
    run = simulated("full-body", seed)
    squats = [each for each in with_lift(run) if not is_deload(each) and each.number < AWAY.start]
    resets = [n for n, each in enumerate(squats[:-3]) if "after a stall" in reason(each, SQUAT)]
    assert resets
    for n in resets:
        assert not any(each.lifts[SQUAT].is_clean for each in squats[n - 3 : n])
        assert 0.87 <= load(squats[n]) / load(squats[n - 1]) <= 0.93
        assert load(squats[n + 3]) > load(squats[n])
    for n in range(3, len(squats)):
        missed = [load(e) for e in squats[n - 3 : n] if e.lifts[SQUAT].is_missed]
        assert len(missed) < 3 or len(set(missed)) > 1 or load(squats[n]) < missed[0]


def test_deloads_come_on_time_and_training_resumes_where_it_was(run):
    weeks = sorted({each.number // 7 + 1 for each in run if is_deload(each)})
    is_in_blocks = run[0].draft.session.startswith(("Upper", "Lower"))
    assert weeks == ([7, 14, 21] if is_in_blocks else [9])
    lift = "Deadlift (Barbell)" if is_in_blocks else SQUAT
    for week in (each for each in weeks if each * 7 < AWAY.start):
        own = with_lift(run, lift)
        before = [each for each in own if each.number // 7 + 1 < week][-1]
        after = next(each for each in own if each.number // 7 + 1 > week)
        for light in (each for each in own if each.number // 7 + 1 == week):
            assert load(light, lift) < load(before, lift)
            assert len(light.done[lift]) < len(before.done[lift])
        assert load(after, lift) >= load(before, lift) or "stall" in reason(after, lift)


def test_the_return_after_three_weeks_is_lighter_and_says_so(run):
    before = [each for each in with_lift(run) if each.number < AWAY.start][-1]
    after = next(each for each in with_lift(run) if each.number >= AWAY.stop)
    assert load(after) < load(before)
    assert "layoff" in reason(after, SQUAT)
    assert after.lifts[SQUAT].is_clean


def test_no_hold_outlives_its_condition_or_ends_before_it(run):
    clean, held = None, 0
    for before, each in pairwise([None, *with_lift(run)]):
        is_held = any("your note of" in line for line in each.draft.why.evidence)
        assert is_held == (clean is not None and clean < 2)
        if is_held and not is_deload(before):
            assert load(each) <= load(before)
        held += is_held
        counts = each.lifts[SQUAT].is_clean and not is_deload(each)  # which is below the hold
        clean = 0 if each.note else clean if clean is None else clean + counts
    assert held >= 2


@pytest.mark.slow
def test_a_lifter_who_follows_the_board_and_never_accepts_gets_the_same_loads():
    accepted, unaccepted = simulated("full-body", 1), simulate("full-body", 1, accepts=False)
    bench = "Bench Press (Barbell)"
    loads = [[load(e, bench) for e in with_lift(run, bench)] for run in (accepted, unaccepted)]
    assert loads[0] == loads[1]

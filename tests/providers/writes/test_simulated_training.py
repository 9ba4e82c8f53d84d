from datetime import date, timedelta

import pytest

from adapter.protocol import Put
from tests.support.adapter import decided
from tests.support.workouts import PUSH, RUN
from vita_pipeline.provider.sync import sync
from vita_pipeline.provider.writing import carry_out
from vita_pipeline.wearables.exercises.catalogue import Exercises

MONDAY = date(2026, 5, 18)


@pytest.fixture
def schedule(home, direct, adapter):
    def put(workout, *days):
        puts = [Put(date=MONDAY + timedelta(days=day), workout=workout) for day in days]
        assert carry_out(home, direct, *decided(home, "simulator", *puts)).state == "verified"

    return put


def test_a_scheduled_workout_is_done_once_its_day_is_over(home, schedule, fetched, at):
    schedule(PUSH, 0)
    schedule(RUN, 1, 30)
    at("2026-05-18T23:00:00Z")
    sync(home)
    assert fetched().activities == {}
    at("2026-05-25T06:00:00Z")
    sync(home)
    lifted, ran = sorted(fetched().activities.values(), key=lambda one: one.start_local)
    assert (lifted.sport, lifted.start_local.date()) == ("strength", MONDAY)
    assert (ran.sport, ran.name, ran.start_local.day) == ("running", "Intervals", 19)
    assert ran.duration_s == pytest.approx(600 + 1200 + 6 * (95 + 90) + 600, rel=0.02)
    sets = fetched().sets[lifted.key]
    assert [(one.reps, round(one.weight_kg, 2)) for one in sets[:4]] == [(10, 11.34)] + [
        (8, 22.68)
    ] * 3
    assert [one.step for one in sets] == [0, 2, 2, 2, 2, 5, 5, 8, 8, 8]
    known = Exercises()
    assert known.identify(sets[-1].exercise) == known.identify("Nordic Curl") is not None
    assert sync(home).files == []


@pytest.mark.slow
def test_now_and_then_a_last_set_ends_short_and_a_past_day_never_changes(
    home, schedule, fetched, at
):
    schedule(PUSH, *range(0, 40, 2))
    at("2026-06-08T06:00:00Z")
    sync(home)
    earlier = fetched().sets
    at("2026-06-30T06:00:00Z")
    sync(home)
    later = fetched().sets
    assert {key: later[key] for key in earlier} == earlier
    short = [sets for sets in later.values() if (sets[4].reps, sets[9].reps) != (8, 5)]
    assert len(later) == 20
    assert 1 <= len(short) <= 8

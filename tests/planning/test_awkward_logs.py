"""Logs and gyms that are less tidy than a programme."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.planning.diary import (
    BENCH,
    DOUBLE,
    LINEAR,
    NAMES,
    SQUAT,
    Diary,
    after,
    day,
    one_lift,
    programme_of,
    told,
    work_of,
)
from vita_pipeline.training.gate.wording import describe_workout
from vita_pipeline.training.planning.describing import programme_text
from vita_pipeline.training.planning.gym import Gym
from vita_pipeline.training.planning.inference.inferring import infer_programme

ROW, CURL = "Seated Row (Cable)", "Bicep Curl (Dumbbell)"
RACK = Gym(unit="kg", dumbbells=(6, 10, 14, 24))


@pytest.mark.parametrize(
    ("exercise", "sessions", "shown"),
    [
        (ROW, [], "3 x 8 at a load of your choice;"),
        ("Pull Up (Assisted)", [], "3 x 8 at a load of your choice;"),
        (ROW, [[(0, 12)] * 3], "3 x 12 at a load of your choice;"),
        (SQUAT, [[(0, 10)] * 3], "3 x 10 at a load of your choice;"),
        (ROW, [[(0, 10)] * 3, [(50, 10)] * 3], "3 x 11 at 50 kg;"),
        ("Push Up", [], "3 x 8;"),
        ("Pull Up (Assisted)", [[(2.5, 12)] * 3], "3 x 8;"),
    ],
)
def test_a_load_that_is_not_known_is_not_shown_as_bodyweight(exercise, sessions, shown):
    draft = after(DOUBLE, *sessions, exercise=exercise)
    assert shown in describe_workout(draft.workout)[0]
    assert "choice" not in shown or "bodyweight" not in told(draft)


def test_a_hold_on_a_lift_without_a_load_names_none():
    diary = Diary(one_lift(DOUBLE, ROW))
    diary.did(0, *[(0, 10)] * 3, exercise=ROW, note="Elbow hurt")
    assert [held.load for held in diary.coach(day(1)).holds()] == [None]


@pytest.mark.parametrize(
    ("gym", "load", "expected"),
    [(Gym(unit="kg"), 14, 16), (RACK, 10, 14), (Gym(unit="kg", kettlebells=(16, 20)), 16, 20)],
)
def test_a_lift_that_names_no_equipment_takes_the_weights_at_hand(gym, load, expected):
    draft = after(DOUBLE, [(load, 20)] * 3, exercise="Goblet Squat", gym=gym)
    assert work_of(draft.workout)[0][0] == expected


@pytest.mark.parametrize(
    ("keys", "reps", "expected"),
    [(DOUBLE, 15, (14, 16)), (DOUBLE, 20, (14, 21)), (LINEAR, 5, (14, 6)), (DOUBLE, 30, (24, 8))],
)
def test_a_gap_in_the_rack_is_crossed_only_when_the_reps_have_earned_it(keys, reps, expected):
    draft = after(keys, [(14, reps)] * 3, exercise=CURL, gym=RACK)
    assert work_of(draft.workout) == [expected] * 3
    assert ("24 kg, is too large a step" in told(draft)) == (expected[0] == 14)


def test_reps_that_fell_short_before_the_first_plan_bring_no_reset():
    draft = after(LINEAR, *[[(100, 5), (100, 5), (100, 4)]] * 4, began=None)
    assert work_of(draft.workout) == [(100, 5)] * 3
    assert "reset" not in told(draft)


@pytest.mark.parametrize(
    ("exercise", "usual", "odd", "most"),
    [
        (SQUAT, (100, 8), [[(1000, 8)] * 3] * 2, (100, 9)),
        (SQUAT, (100, 8), [[(70, 8)] * 3, [(200, 8)] * 3], (100, 9)),
        (SQUAT, (40, 8), [[(40, 8), (400, 8), (40, 8)]], (40, 8)),
        (CURL, (12, 8), [[(42, 8)] * 3], (12, 9)),
        ("Dip", (10, 8), [[(100, 8)] * 3], (10, 9)),
        ("Pull Up", (0, 8), [[(0, 8), (0, 77), (0, 8)]], (0, 9)),
        ("Pull Up", (0, 8), [[(0, 88)]], (0, 9)),
        ("Leg Press", (150, 8), [[(15, 8)] * 3], (150, 9)),
    ],
)
def test_a_slip_of_the_finger_is_named_and_not_planned(exercise, usual, odd, most):
    diary = Diary(one_lift(DOUBLE, exercise))
    for n, sets in enumerate([[(usual[0], 7)] * 3, [usual] * 3, *odd]):
        diary.log(day(n), {exercise: sets, BENCH: [(60, 5)]})
    draft = diary.draft(5)
    assert work_of(draft.workout) == [most] * 3
    assert "slip" in " ".join(draft.why.evidence)


def test_a_slip_in_the_first_of_two_sessions_is_not_planned():
    assert work_of(after(LINEAR, [(400, 5)] * 3, [(40, 5)] * 3).workout) == [(42.5, 5)] * 3


def test_a_leap_that_is_done_again_is_believed():
    sessions = [[(12, 8)] * 3, [(12, 9)] * 3, [(42, 8)] * 3, [(42, 9)] * 3]
    assert work_of(after(DOUBLE, *sessions, exercise=CURL).workout)[0][0] == 42


def inferred(exercise, sets):
    diary = Diary(one_lift(LINEAR, exercise))
    for n in range(4):
        diary.did(2 * n, *sets, exercise=exercise)
    programme = infer_programme(diary.history, [], NAMES, unit="kg", today=day(7))
    assert programme_of(programme_text(programme)) == programme
    daily = programme.model_copy(update={"days": tuple(range(7)), "deload_after_weeks": 0})
    session = daily.session[0].model_copy(update={"days": ()})
    diary.situation = replace(
        diary.situation, programme=daily.model_copy(update={"session": (session,)}), began=day(8)
    )
    return diary


def test_a_pyramid_keeps_its_steps_and_reps():
    workout = inferred(CURL, [(10, 12), (14, 10), (18, 8)]).draft(8).workout
    assert work_of(workout, kind="warmup") == [(10, 12), (14, 10)]
    assert work_of(workout) == [(18, 9)]


def test_a_ramp_and_the_light_sets_after_it_follow_the_top_set():
    diary = inferred(SQUAT, [(90, 5), (105, 5), (120, 5), *[(70, 10)] * 5])
    for n in range(8, 28, 2):
        draft = diary.draft(n)
        ramp, (top, *volume) = work_of(draft.workout, kind="warmup"), work_of(draft.workout)
        assert [(round(kg / top[0], 1), reps) for kg, reps in ramp] == [(0.8, 5), (0.9, 5)]
        assert [(round(kg / top[0], 1), reps) for kg, reps in volume] == [(0.6, 10)] * 5
        diary.log(day(n), {SQUAT: [*ramp, top, *volume]}, draft)
    assert top[0] > 130


def test_the_fewer_reps_that_a_plan_asked_for_are_no_miss():
    diary = Diary(one_lift("sets = 3, reps = 8", "Pull Up (Assisted)"))
    diary.did(0, *[(20, 8)] * 3, exercise="Pull Up (Assisted)")
    assert work_of(diary.follow(25).workout) == [(22.5, 6)] * 3
    assert work_of(diary.draft(27).workout) == [(22.5, 8)] * 3
    assert "missed" not in told(diary.draft(27))


def test_a_hold_does_not_give_back_what_a_layoff_took_off():
    diary = Diary(one_lift(DOUBLE, "Push Up"))
    diary.did(0, *[(0, 20)] * 3, exercise="Push Up", note="Wrist hurt")
    assert work_of(diary.draft(60).workout) == [(0, 14)] * 2


LIFTS = (SQUAT, ROW, CURL, "Pull Up", "Pull Up (Assisted)", "Plank", "Sandbag Toss")
SETS = st.lists(
    st.tuples(st.sampled_from([0, 5, 20, 60, 62.5, 100, 400]), st.sampled_from([1, 3, 5, 8, 40])),
    min_size=1,
    max_size=5,
)
VISITS = st.tuples(
    st.sampled_from([1, 2, 7, 30]),
    st.dictionaries(st.sampled_from(LIFTS), SETS, min_size=1, max_size=3),
    st.sampled_from([None, 8, 10]),
    st.sampled_from([None, None, "Shoulder hurt"]),
)


@pytest.mark.slow
@settings(max_examples=60)
@given(st.lists(VISITS, min_size=1, max_size=8))
def test_any_log_gives_a_programme_and_sessions_of_its_own_lifts(visits):
    diary, number = Diary(one_lift(LINEAR)), 0
    for gap, sets, rpe, note in visits:
        diary.log(day(number := number + gap), sets, note=note, rpe=rpe)
    today = day(number + 1)
    programme = infer_programme(diary.history, [], NAMES, unit="kg", today=today)
    assert programme
    coach = diary.coach(today, programme=programme)
    drafts = [coach.draft(each, today) for each in programme.session]
    logged = {NAMES.shown(name) for _, sets, _, _ in visits for name in sets}
    assert {step.exercise for draft in drafts for step in draft.workout.steps} <= logged

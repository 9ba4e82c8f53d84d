from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.planning.diary import (
    BENCH,
    DOUBLE,
    LINEAR,
    SQUAT,
    Diary,
    after,
    day,
    lifts_of,
    one_lift,
    programme_of,
    told,
    work_of,
)
from vita_pipeline.journal.injuries import Injury
from vita_pipeline.training.planning.core.situation import Readiness
from vita_pipeline.training.planning.gym import Gym
from vita_pipeline.training.planning.pauses import Deload, Hold


@pytest.mark.parametrize(
    ("keys", "sessions", "expected"),
    [
        (LINEAR, [[(100, 5)] * 3], [(102.5, 5)] * 3),
        (LINEAR + ", step = 5", [[(100, 5)] * 3], [(105, 5)] * 3),
        (LINEAR, [[(100, 5), (100, 5), (100, 4)]], [(100, 5)] * 3),
        (LINEAR, [[(100, 5)] * 2], [(100, 5)] * 3),
        (LINEAR, [[(100, 5), (100, 4), (100, 3)]] * 3, [(90, 5)] * 3),
        (LINEAR, [[(100, 5), (100, 5), (90, 5)]] * 3, [(90, 5)] * 3),
        (LINEAR, [[(60, 5), (80, 3), *[(100, 5)] * 3, (120, 1)]], [(102.5, 5)] * 3),
        (LINEAR, [[(100, 5)] * 3, [(70, 5)] * 2], [(102.5, 5)] * 3),  # an easy day
        (LINEAR, [[(100, 5)] * 3, *[[(70, 5)] * 3] * 4], [(72.5, 5)] * 3),  # a new level
        (LINEAR, [[(100, 5)] * 3, [(1025, 5)] * 3], [(102.5, 5)] * 3),  # a slip
        (LINEAR, [[(100, 5)] * 3, [(0, 5)] * 3], [(102.5, 5)] * 3),  # no load logged
        (LINEAR, [[(60, 10)] * 3], [(65, 5)] * 3),
        (LINEAR + ", repeats = 2", [[(100, 5)] * 3], [(100, 5)] * 3),
        (LINEAR + ", repeats = 2", [[(100, 5)] * 3] * 2, [(102.5, 5)] * 3),
        (
            LINEAR + ", back_off = 10",
            [[(100, 5), (90, 5), (90, 5)]],
            [(102.5, 5), *[(92.5, 5)] * 2],
        ),
        (LINEAR + ', progression = "none", load = 80', [[(100, 5)] * 3], [(80, 5)] * 3),
        (DOUBLE, [[(60, 8)] * 3], [(60, 9)] * 3),
        (DOUBLE, [[(60, 11), (60, 9), (60, 8)]], [(60, 11), (60, 9), (60, 9)]),
        (DOUBLE, [[(60, 12)] * 3], [(62.5, 10)] * 3),
        (DOUBLE, [[(100, 5)] * 3], [(87.5, 8)] * 3),
        (DOUBLE, [[(60, 9)] * 3] * 4, [(55, 9)] * 3),
    ],
)
def test_what_was_done_decides_the_next_session(keys, sessions, expected):
    assert work_of(after(keys, *sessions).workout) == expected


@pytest.mark.parametrize(
    ("exercise", "keys", "sets", "expected"),
    [
        ("Pull Up", DOUBLE, [(0, 12)] * 3, [(0, 13)] * 3),
        ("Pull Up", DOUBLE, [(0, 4), (0, 3), (0, 2)], [(0, 4), (0, 3), (0, 3)]),
        ("Pull Up", DOUBLE + ", step = 2.5", [(0, 12)] * 3, [(2.5, 8)] * 3),
        ("Pull Up", LINEAR, [(10, 5)] * 3, [(12.5, 5)] * 3),
        ("Pull Up (Assisted)", DOUBLE, [(30, 12)] * 3, [(27.5, 8)] * 3),
        ("Pull Up (Assisted)", DOUBLE, [(2.5, 12)] * 3, [(0, 8)] * 3),
        ("Lateral Raise (Dumbbell)", DOUBLE, [(8, 12)] * 3, [(8, 13)] * 3),
        ("Lateral Raise (Dumbbell)", DOUBLE, [(8, 15)] * 3, [(10, 8)] * 3),
        ("Plank", 'sets = 2, seconds = "30-60"', [(0, 45), (0, 40)], [(0, 45), (0, 45)]),
        ("Sandbag Toss", LINEAR, [(31, 5)] * 3, [(33.5, 5)] * 3),
    ],
)
def test_each_kind_of_lift_progresses_in_its_own_way(exercise, keys, sets, expected):
    assert work_of(after(keys, sets, exercise=exercise).workout) == expected


@pytest.mark.parametrize(("squat", "load"), [(100, 40), (70, 80)])
def test_a_lighter_stack_is_followed_unless_the_whole_day_was_light(squat, load):
    diary = Diary(one_lift(DOUBLE, "Lat Pulldown"))
    diary.log(day(0), {SQUAT: [(100, 5)], "Lat Pulldown": [(80, 9)] * 3})
    diary.log(day(3), {SQUAT: [(squat, 5)], "Lat Pulldown": [(40, 9)] * 3})
    assert work_of(diary.draft(6).workout) == [(load, 10)] * 3


@pytest.mark.parametrize(
    ("keys", "last", "expected", "said"),
    [
        ("reps = 8", [(102.5, 7), (102.5, 6), (102.5, 6)], 102.5, "reps were missed"),
        ("reps = 8", [(112.5, 6)] * 3, 100, "sets of 8 in place of 6"),
        ("reps = 8, main = true", [(105, 6)] * 3, 102.5, "sets of 8 in place of 6"),
        ("reps = 8, main = true", [(102.5, 7), (102.5, 6), (102.5, 6)], 102.5, "were missed"),
    ],
)
def test_fewer_reps_on_purpose_are_no_miss(keys, last, expected, said):
    draft = after(f"sets = 3, {keys}", [(100, 8)] * 3, last)
    assert work_of(draft.workout) == [(expected, 8)] * 3
    assert said in told(draft)


@pytest.mark.parametrize(
    ("exercise", "load", "squats", "reps"),
    [
        ("Bicep Curl (Dumbbell)", 14, [(70, 5)] * 2, 12),
        ("Bicep Curl (Dumbbell)", 14, [(100, 5)] * 2, 12),
        ("Pull Up", 0, [(70, 5)] * 2, 12),
        ("Bicep Curl (Dumbbell)", 14, [(102.5, 5)] * 3, 8),  # the day was not light
    ],
)
def test_fewer_sets_on_a_light_day_lose_no_reps(exercise, load, squats, reps):
    diary = Diary(one_lift(DOUBLE, exercise))
    diary.log(day(0), {SQUAT: [(100, 5)] * 3, exercise: [(load, 11)] * 3})
    diary.log(day(7), {SQUAT: squats, exercise: [(load, 8)] * 2})
    assert work_of(diary.draft(14).workout) == [(load, reps)] * 3


@pytest.mark.parametrize("done", [1, 2, 3])
def test_sessions_that_differ_only_in_a_lifts_sets_agree_on_its_load(done):
    sessions = "".join(
        f'[[session]]\nname = "{d}"\ndays = "{d}"\n'
        f'lifts = [{{ exercise = "squat", sets = {sets}, reps = 5 }}]\n'
        for d, sets in (("mon", 1), ("thu", 3))
    )
    diary = Diary(programme_of(sessions))
    diary.did(3, *[(100, 5)] * done)
    week = diary.coach(day(7)).draft_week()
    assert [work_of(each.workout) for each in week] == [[(102.5, 5)], [(102.5, 5)] * 3]

    diary.did(7, (102.5, 5), (102.5, 5), (102.5, 3))
    assert {work_of(each.workout)[0] for each in diary.coach(day(8)).draft_week()} == {(102.5, 5)}


def test_pain_in_a_deload_holds_the_lift_at_the_load_that_hurt():
    diary = Diary(one_lift(LINEAR), deloads=[Deload(first=day(1), last=day(3))])
    diary.did(0, *[(100, 5)] * 3)
    diary.did(2, *[(90, 5)] * 2, note="Knee hurt")
    assert work_of(diary.draft(4).workout) == [(90, 5)] * 3


def test_a_plateau_from_before_the_first_plan_is_no_stall():
    assert work_of(after(DOUBLE, *[[(60, 9)] * 3] * 5, began=None).workout) == [(60, 10)] * 3


def test_a_set_with_no_rep_to_spare_is_repeated_once():
    diary = Diary(one_lift(LINEAR))
    diary.did(0, *[(100, 5)] * 3, rpe=10)
    assert work_of(diary.follow(2, rpe=10).workout) == [(100, 5)] * 3
    assert work_of(diary.draft(4).workout) == [(102.5, 5)] * 3


def test_the_older_stand_is_cited_only_for_its_own_rule_and_as_superseded():
    assert after(LINEAR, [(100, 5)] * 3).why.citations == []
    why = after(DOUBLE, [(60, 12)] * 3).why
    assert why.citations == ["acsm2009"]
    assert "superseded by acsm2026" in why.evidence[-1]


def test_later_days_do_not_bank_on_an_increase():
    diary = Diary(one_lift(LINEAR))
    diary.did(0, *[(100, 5)] * 3)
    assert {work_of(e.workout)[0] for e in diary.coach(day(2)).draft_week()} == {(102.5, 5)}


def test_a_heavy_and_a_light_day_of_one_lift_progress_apart():
    sessions = "".join(
        f'[[session]]\nname = "{d}"\ndays = "{d}"\nlifts = [{{ exercise = "squat", {keys} }}]\n'
        for d, keys in (("mon", LINEAR), ("thu", DOUBLE))
    )
    diary = Diary(programme_of(sessions))
    diary.did(0, *[(100, 5)] * 3)
    diary.did(3, *[(70, 9)] * 3)
    week = diary.coach(day(7)).draft_week()
    assert [work_of(each.workout)[0] for each in week] == [(102.5, 5), (70, 10)]


@pytest.mark.parametrize(
    ("gym", "exercise", "last", "expected"),
    [
        (Gym(unit="lb"), SQUAT, 225, 230),
        (Gym(unit="lb"), "Bicep Curl (Dumbbell)", 50, 55),
        (Gym(unit="kg", plates=(20, 10, 5)), SQUAT, 100, 110),
        (Gym(unit="kg", plates=(20, 10, 5, 0.5)), BENCH, 60, 61),
        (Gym(unit="kg", bar=15, plates=(10, 2.5)), BENCH, 60, 65),
        (Gym(unit="kg", pairs=(20, 10, 5)), SQUAT, 100, 90),
        (Gym(unit="kg", dumbbells=(12, 16, 19)), "Dumbbell Row", 16, 19),
        (Gym(unit="kg", dumbbells=(12, 16, 19)), "Dumbbell Row", 32, 38),  # both are logged
        (Gym(unit="kg", machine_step=7), "Leg Press", 93, 100),
    ],
)
def test_a_load_is_one_that_the_gym_can_build(gym, exercise, last, expected):
    draft = after(LINEAR, [(last, 5)] * 3, exercise=exercise, gym=gym)
    assert work_of(draft.workout)[0][0] == expected
    assert expected > last or "down from 100 kg to 90 kg, the nearest" in told(draft)


@pytest.mark.slow
@settings(max_examples=60)
@given(
    st.lists(
        st.lists(st.tuples(st.integers(1, 600), st.integers(1, 20)), min_size=1, max_size=4),
        max_size=5,
    ),
    st.sampled_from([LINEAR, DOUBLE, DOUBLE + ', back_off = "as logged"']),
    st.sampled_from([1, 30, 900]),
)
def test_any_log_gives_loads_that_the_plates_make_and_states_each_drop(sessions, keys, gap):
    gym = Gym(unit="lb", bar=45, plates=(45, 25, 10, 5))
    diary = Diary(one_lift(keys), gym=gym)
    for n, sets in enumerate(sessions):
        diary.did(2 * n, *sets)
    coach = diary.coach(day(8 + gap))
    draft = coach.draft_week()[0]
    work, warm = work_of(draft.workout), work_of(draft.workout, kind="warmup")
    assert all(load >= 45 and load % 10 == 5 for load, _ in work + warm)
    assert all(load < max(work)[0] for load, _ in warm)
    for _, earned in coach.standings():
        assert max(work)[0] >= earned.last_load or "down from" in told(draft)


def test_only_the_first_lift_for_a_muscle_gets_a_full_warm_up():
    lifts = (SQUAT, "Leg Press", BENCH, "Bicep Curl (Dumbbell)")
    rows = ", ".join(f'{{ exercise = "{name}", reps = 5, load = 100 }}' for name in lifts)
    programme = programme_of(
        f'unit = "kg"\n[[session]]\nname = "A"\ndays = "mon"\nlifts = [{rows}]'
    )
    workout = Diary(programme).draft(0).workout
    assert work_of(workout, kind="warmup") == [(40, 8), (60, 5), (80, 3)]
    assert [len(work_of(workout, name, "warmup")) for name in lifts_of(workout)] == [3, 0, 3, 0]


@pytest.mark.parametrize(
    ("gap", "load", "sets"), [(14, 102.5, 3), (15, 90, 3), (60, 80, 2), (800, 60, 2)]
)
def test_a_layoff_lowers_the_load_and_says_so(gap, load, sets):
    draft = after(LINEAR, [(100, 5)] * 3, today=gap)
    assert work_of(draft.workout) == [(load, 5)] * sets
    assert (f"down from 100 kg to {load} kg after the layoff" in told(draft)) == (load < 100)


def test_the_first_session_back_does_not_end_the_layoff_of_other_lifts():
    diary = Diary(one_lift(LINEAR))
    diary.did(0, *[(100, 5)] * 3)
    diary.did(400, *[(50, 5)] * 3, exercise=BENCH)
    assert work_of(diary.draft(402).workout)[0] == (60, 5)


def test_the_way_back_is_quicker_up_to_the_former_load():
    diary = Diary(one_lift(LINEAR))
    diary.did(0, *[(100, 5)] * 3)
    loads = [work_of(diary.follow(60 + 2 * n).workout)[0][0] for n in range(7)]
    assert loads == [80, 82.5, 85, 90, 95, 100, 102.5]


@pytest.mark.parametrize("keys", [LINEAR, 'sets = 3, reps = "5-8"'])
def test_case_17_two_clean_sessions_end_a_hold_and_the_lift_progresses(keys):
    diary = Diary(one_lift(keys), holds=[Hold(exercise="squat", since=day(1), load=100, unit="kg")])
    diary.did(0, *[(100, 5)] * 3)
    drafts = [diary.follow(2), diary.follow(4, short=1), diary.follow(6), diary.draft(8)]
    assert [work_of(each.workout)[0][0] for each in drafts] == [100, 100, 100, 102.5]
    assert "until 2 clean sessions (1 so far)" in told(drafts[2])
    assert "its hold has ended" in told(drafts[3])
    assert diary.coach(day(8)).holds() == []


def test_a_hold_is_met_by_sessions_that_were_never_accepted_but_not_by_light_ones():
    diary = Diary(one_lift(LINEAR), holds=[Hold(exercise=SQUAT, since=day(1))])
    for number, load in ((0, 100), (2, 100), (4, 60)):
        diary.did(number, *[(load, 5)] * 3)
    assert work_of(diary.draft(5).workout)[0][0] == 100
    diary.did(6, *[(100, 5)] * 3)
    assert work_of(diary.draft(8).workout)[0][0] == 102.5


def test_a_hold_by_date_ends_with_its_day():
    diary = Diary(one_lift(LINEAR), holds=[Hold(exercise=SQUAT, since=day(1), until=day(3))])
    diary.did(0, *[(100, 5)] * 3)
    week = diary.coach(day(2)).draft_week()
    assert [work_of(each.workout)[0][0] for each in week[:3]] == [100, 100, 102.5]


def test_a_note_of_pain_starts_a_hold_and_a_second_lowers_it_and_counts_anew():
    diary = Diary(one_lift(LINEAR))
    diary.did(0, *[(100, 5)] * 3, note="Knee hurt on the last set")
    drafts = [diary.follow(2), diary.follow(4, note="Knee pain again")]
    drafts += [diary.follow(6), diary.follow(8), diary.draft(10)]
    assert [work_of(each.workout)[0][0] for each in drafts] == [100, 100, 90, 90, 92.5]
    assert "down from 100 kg to 90 kg and held" in told(drafts[2])


@pytest.mark.parametrize(
    ("text", "load"), [("Left knee", 100), ("Lower back", 100), ("Sore elbow", 102.5)]
)
def test_an_injury_stops_increases_on_the_lifts_that_load_it(text, load):
    draft = after(LINEAR, [(100, 5)] * 3, injuries=[Injury(text=text, since=date(2026, 1, 1))])
    assert work_of(draft.workout)[0][0] == load


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [("normal", [(102.5, 5)] * 3), ("reduced", [(100, 5)] * 3), ("low", [(90, 5)] * 2)],
)
def test_only_today_reacts_to_readiness(verdict, expected):
    diary = Diary(one_lift(LINEAR))
    diary.did(0, *[(100, 5)] * 3)
    today, tomorrow, *_ = diary.coach(day(2), readiness=Readiness(verdict, "")).draft_week()
    assert work_of(today.workout) == expected
    assert work_of(tomorrow.workout) == [(102.5, 5)] * 3


def test_an_eased_day_costs_no_progress():
    diary = Diary(one_lift(LINEAR), eased_days=frozenset([day(2)]))
    diary.did(0, *[(100, 5)] * 3)
    diary.did(2, *[(90, 5)] * 2)
    assert work_of(diary.draft(4).workout) == [(102.5, 5)] * 3


@pytest.mark.parametrize(
    ("trained", "deloads", "expected"),
    [
        ([0, 1, 2], [], 21),
        ([0, 2], [], 35),  # a week off restarts the clock
        ([0, 1, 2], [Deload(first=day(7), last=day(13))], 35),
        ([0, 1, 2], [Deload(first=day(21), last=day(27), skip=True)], 49),
    ],
)
def test_the_deload_clock_counts_weeks_of_training(trained, deloads, expected):
    diary = Diary(one_lift(LINEAR, head="deload_after_weeks = 3"), deloads=deloads)
    for week in trained:
        diary.did(7 * week, *[(100, 5)] * 3)
    assert diary.coach(day(20)).clock.next_deload() == day(expected)


def test_each_round_of_blocks_is_heavier_than_the_last():
    blocks = "".join(
        f'[[block]]\nname = "B"\nweeks = {weeks}\n{keys}\n'
        for weeks, keys in ((3, 'reps = "8-10"'), (3, 'reps = "4-6"'), (1, "deload = true"))
    )
    lifts = '[{ exercise = "squat", reps = "5-8", main = true, load = 80 }]'
    text = f'unit = "kg"\nstart = {day(0)}\n{blocks}'
    text += f'[[session]]\nname = "A"\ndays = "mon"\nlifts = {lifts}'
    diary = Diary(programme_of(text))
    firsts = [work_of(diary.follow(7 * week).workout)[0] for week in range(11)]
    assert [reps for _, reps in firsts] == [8, 9, 10, 4, 5, 6, 4, 8, 9, 10, 4]
    assert firsts[6][0] < firsts[5][0]
    assert firsts[7][0] > firsts[0][0]
    assert firsts[10][0] > firsts[3][0]

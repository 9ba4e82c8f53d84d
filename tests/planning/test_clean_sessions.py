"""What counts towards a hold, and what a collapse of reps does."""

import pytest

from tests.measures.athlete import TODAY
from tests.measures.athlete import day as ago
from tests.planning.diary import LINEAR, SQUAT, Diary, day, one_lift, programme_of, told, work_of
from vita_pipeline.training.planning.asking import coach_of
from vita_pipeline.training.planning.core.collapses import find_collapses
from vita_pipeline.training.planning.core.history import Done, Exposure
from vita_pipeline.training.planning.pauses import Hold


def held_at(load, unit="kg"):
    return [Hold(exercise=SQUAT, since=day(1), load=load, unit=unit)]


@pytest.mark.parametrize("accepts", [True, False])
def test_a_lift_below_its_hold_climbs_to_it_before_a_session_counts(accepts):
    diary, loads = Diary(one_lift(LINEAR), holds=held_at(100)), []
    diary.did(0, *[(90, 5)] * 3)
    for number in range(2, 14, 2):
        draft = diary.draft(number)
        loads.append(work_of(draft.workout)[0][0])
        diary.did(number, *work_of(draft.workout), draft=draft if accepts else None)
        if loads[-1] < 100:
            assert "on hold at 100 kg until 2 clean sessions (0 so far)" in told(draft)
    assert loads == [92.5, 95, 97.5, 100, 100, 102.5]


def test_a_hold_that_the_plates_cannot_make_is_met_at_the_nearest_below():
    diary = Diary(one_lift(LINEAR), holds=held_at(225, "lb"))
    for number in (0, 2, 4):
        diary.did(number, *[(100, 5)] * 3)
    assert diary.coach(day(6)).holds() == []


def test_the_hold_of_a_note_comes_down_with_the_working_load_and_still_ends():
    diary = Diary(one_lift(LINEAR))
    diary.did(0, *[(100, 5)] * 3, note="Knee hurt on the last set")
    diary.did(2, *[(95, 5)] * 3)
    assert [(e.load, e.clean) for e in diary.coach(day(3)).holds()] == [(95, ())]
    assert [work_of(diary.follow(n).workout)[0][0] for n in (4, 6, 8)] == [95, 95, 97.5]


@pytest.mark.parametrize(
    "text",
    [
        'days = "mon,wed"\n'
        '[[session]]\nname = "Heavy"\nlifts = [{ exercise = "squat", reps = 5 }]\n'
        '[[session]]\nname = "Light"\nlifts = [{ exercise = "squat", reps = 10 }]',
        f"start = {day(0)}\nblock = [{{ name = 'A', weeks = 1, reps = 5 }}, "
        "{ name = 'B', weeks = 1, reps = 10 }]\n[[session]]\nname = 'S'\ndays = 'mon'\n"
        "lifts = [{ exercise = 'squat', reps = 5, main = true }]",
    ],
)
def test_a_hold_that_was_met_stays_met_at_other_reps(text):
    diary = Diary(programme_of(f'unit = "kg"\n{text}'), holds=held_at(100))
    for number in (0, 2, 4):
        diary.did(number, *[(100, 5)] * 3)
    coach = diary.coach(day(7))
    assert all(
        held.is_met for slot in coach.slots() for held in coach.lifter.follow(slot, day(7))[2]
    )


@pytest.mark.parametrize("collapses", [[(2, 2, 2)], [(2, 2, 2)] * 2, [(3, 3, 2)], [(5, 2, 1)] * 2])
def test_a_collapse_is_not_clean_and_keeps_the_inferred_reps(home, athlete, collapses):
    sessions = [(5, 5, 5)] * 5 + collapses
    for n, reps in enumerate(reversed(sessions)):
        athlete.lift(2 + 3 * n, *[(SQUAT, 100, each) for each in reps])
    since = ago(3 * len(collapses))
    athlete.stored().training_log.write_text(
        f"## {since}\n\nHold: squat at 100 kg until 2 clean sessions\n"
    )
    coach = coach_of(home, TODAY)
    assert [each.clean for each in coach.holds()] == [()]
    assert work_of(coach.draft_week()[0].workout) == [(100, 5)] * 3


@pytest.mark.parametrize(
    ("sessions", "count"),
    [
        ([(100, 5)] * 3 + [(102.5, 2)], 1),
        ([(0, 12)] * 3 + [(0, 5)], 1),
        ([(100, 5)] * 3 + [(100, 4)], 0),  # a miss, no more
        ([(100, 5)] * 3 + [(112.5, 2)], 0),  # heavy doubles
        ([(100, 5)] * 3 + [(100, 2)] * 4, 0),  # they have changed their reps
    ],
)
def test_what_a_collapse_is(sessions, count):
    done = [Exposure(day(n), SQUAT, (Done(*each),) * 3) for n, each in enumerate(sessions)]
    assert len(find_collapses(done)) == count

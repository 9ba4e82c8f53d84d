import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapter.protocol import Lift, LiftSet
from tests.sessions.logs import did, lift, lifted, matched, plan
from vita_pipeline.units import KG_PER_LB

SQUAT = lift("Squat", 3, 5, 100)


def lifts(planned, *exercises, **more):
    [found] = matched([plan(0, *planned)], [lifted(0, *exercises, **more)])
    return found.lifts


def marks(result):
    """w: a warm-up; +, - and ?: met, missed, unknown; _: left out; x: extra."""

    def mark(each):
        if (each.planned or each.done).kind == "warmup":
            return "w" if each.done else ""
        if not each.planned or not each.done:
            return "_" if each.planned else "x"
        return "+" if each.is_met else "?" if each.is_unknown else "-"

    return "".join(map(mark, result.sets))


@pytest.mark.parametrize(
    ("sets", "expected"),
    [
        ([(100, 5)] * 3, "+++"),
        ([(100, 5), (100, 5), (100, 4)], "++-"),
        ([(100, 5), (100, 5)], "++_"),
        ([(100, 5)] * 4, "+++x"),
        ([(105, 6)] * 3, "+++"),
        ([(97.5, 5)] * 3, "---"),
        ([(60, 5)] * 3, "---"),
        ([(60, 5, "warmup"), *[(100, 5)] * 3], "w+++"),
        ([(20, 10), (60, 5), (90, 2), *[(100, 5)] * 3], "www+++"),
        ([(None, 10), (60, 5), *[(100, 5)] * 3], "ww+++"),
        ([(60, 5), (100, 5), (100, 5)], "w++_"),
        ([(60, 5), *[(90, 5)] * 3], "w---"),
        ([(100, 1), *[(100, 5)] * 3], "w+++"),
        ([(100, 5), (100, 3), (100, 5), (100, 5)], "+-+x"),
        ([(100, 5), (120, 1), (100, 5), (100, 5)], "+++x"),
        ([*[(100, 5)] * 3, (70, 12)], "+++x"),
        ([(100, 5), (100, 5), (70, 12, "drop")], "++_x"),
        ([(100, 5), (100, 5), (100, 7, "failure")], "+++"),
        ([(100, 5), (100, 5), (100, 0)], "++-"),
        ([(None, 5)] * 3, "???"),
        ([(None, 5), (None, 5), (None, 3)], "??-"),
        ([(100, None)] * 3, "???"),
    ],
)
def test_sets_against_three_of_five_at_100(sets, expected):
    [squat] = lifts([SQUAT], did("Squat (Barbell)", *sets))
    assert marks(squat) == expected
    assert squat.is_clean == ("+++" in expected)
    assert squat.is_missed == ("-" in expected or "_" in expected)


@pytest.mark.parametrize(
    ("planned", "done", "is_met"),
    [
        (50 * KG_PER_LB, 22.68, True),
        (100, 220 * KG_PER_LB, True),
        (135 * KG_PER_LB, 61, True),
        (45 * KG_PER_LB, 20, True),
        (102.5, 225 * KG_PER_LB, True),
        (100.5, 100, False),
        (20.5, 20, False),
        (60, 130 * KG_PER_LB, False),
        (46 * KG_PER_LB, 45 * KG_PER_LB, False),
    ],
)
def test_a_change_of_unit_is_no_miss_and_a_small_plate_is(planned, done, is_met):
    [squat] = lifts([lift("Squat", 1, 5, planned)], did("Squat", (done, 5)))
    assert squat.is_clean is is_met


def test_a_ramp_of_work_sets_is_not_taken_for_a_warm_up():
    sets = [LiftSet(reps=5, weight_kg=kg) for kg in (65, 75, 85)]
    ramp = Lift(exercise="Squat (Barbell)", sets=sets)
    assert marks(lifts([ramp], did("Squat", (40, 5), (65, 5), (75, 5), (85, 8)))[0]) == "w+++"
    assert marks(lifts([ramp], did("Squat", (65, 4), (75, 5), (85, 5)))[0]) == "-++"


def test_a_planned_warm_up_is_one_also_where_the_work_was_cut_short():
    planned = [lift("Squat", 3, 5, 100, warm_ups=[60, 85])]
    assert marks(lifts(planned, did("Squat", (60, 5), (85, 5), (100, 5)))[0]) == "ww+__"


def test_bodyweight_added_weight_and_help():
    def marked(planned, *sets):
        return marks(lifts([planned], did(planned.exercise, *sets))[0])

    assert marked(lift("Pull Up", 2, 8), (None, 8), (5, 8)) == "++"
    assert marked(lift("Pull Up", 2, 5, 10), (10, 5), (None, 5)) == "+-"
    assert marked(lift("Pull Up (Assisted)", 2, 8, 20), (15, 8), (25, 8)) == "+-"


def test_substituted_skipped_and_unplanned():
    found = lifts(
        [SQUAT, lift("Bench Press", 1, 5, 80), lift("Bent Over Row", 1, 8, 60)],
        did("Bench Press (Dumbbell)", (30, 8)),
        did("Squat", *[(100, 5)] * 3),
        did("Standing Calf Raise", (40, 12)),
    )
    assert [each.outcome for each in found] == ["done", "substituted", "skipped", "unplanned"]
    assert found[1].exercise == "Bench Press (Dumbbell)"
    assert not found[1].is_clean
    assert not found[1].is_missed


def test_a_superset_and_a_lift_that_is_planned_twice():
    planned = [lift("Squat", 1, 3, 120), lift("Dip", 2, 10), lift("Squat", 2, 8, 90)]
    back_off, dip = did("Squat", (90, 8)), did("Dip", (None, 10))
    found = lifts(planned, did("Squat", (60, 5), (120, 3)), dip, back_off, dip, back_off)
    assert list(map(marks, found)) == ["w+", "++", "++"]


def test_a_watchs_bare_categories_are_the_planned_lifts():
    planned = [SQUAT, lift("Bench Press", 2, 5, 80), lift("Incline Bench Press", 2, 10, 50)]
    pressed = did("BENCH_PRESS", (80, 5), (80, 5), (50, 10), (50, 9))
    found = lifts(planned, did("SQUAT", *[(100, 5)] * 3), pressed, is_typed=False)
    assert [(each.outcome, marks(each)) for each in found] == [
        ("done", "+++"),
        ("done", "++"),
        ("done", "+-"),
    ]


def test_steps_place_the_sets_that_a_watch_could_not_name():
    planned = [SQUAT, lift("Sandbag Toss", 2, 5, 20), lift("Bench Press", 2, 5, 80)]
    found = lifts(
        planned,
        did("SQUAT", (100, 5), (100, 5), step=0),
        did("UNKNOWN", (100, 5), step=0),
        did("UNKNOWN", (20, 5), (20, 5), step=3),
        did("UNKNOWN", (80, 5), step=6),
        is_typed=False,
    )
    assert list(map(marks, found)) == ["+++", "++", "+_"]


def test_planned_warm_ups_are_told_by_their_count_where_a_watch_has_no_loads():
    planned = [lift("Squat", 2, 8, 100, warm_ups=[60])]
    [squat] = lifts(planned, did("SQUAT", (None, 5), (None, 8), (None, 8)), is_typed=False)
    assert marks(squat) == "w??"


@pytest.mark.parametrize("sets", [[], did("UNKNOWN", (None, 5), (None, 5))])
def test_a_recording_that_names_no_lift_skips_none(sets):
    [found] = matched([plan(0, SQUAT)], [lifted(0, sets, is_typed=False)])
    assert (found.outcome, found.unrecorded) == ("done", [SQUAT])
    assert all(each.planned is None for each in found.lifts)


ANY_SET = st.tuples(
    st.sampled_from(["Squat", "SQUAT", "UNKNOWN", "Leg Press", "BENCH_PRESS", "Odd lift"]),
    st.sampled_from([None, 0, 40, 80, 100, 120]),
    st.sampled_from([None, 0, 3, 5, 8]),
    st.sampled_from(["work", "work", "warmup", "drop", "failure"]),
    st.sampled_from([None, 0, 3]),
    st.none(),
)


@given(st.lists(ANY_SET, max_size=10))
def test_each_recorded_set_appears_once_and_clean_takes_the_work(sets):
    planned = plan(0, SQUAT, lift("Bench Press", 2, 5, 80), lift("Squat", 1, 8, 80))
    found = [e for each in matched([planned], [lifted(0, sets)]) for e in each.lifts]
    positions = [e.done.position for each in found for e in each.sets if e.done]
    assert sorted(positions) == list(range(1, len(sets) + 1))
    for each in (each for each in found if each.is_clean):
        for result in (e for e in each.sets if e.planned):
            assert result.done.reps >= result.planned.reps
            assert result.done.weight_kg >= result.planned.weight_kg

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.measures.athlete import IMPERIAL, METRIC, TODAY, day
from vita_pipeline.measures.lift_wording import (
    describe_doubts,
    describe_records,
    lift_cells,
    show_form,
    suggest_unit,
)
from vita_pipeline.measures.lifts import (
    Effort,
    Lift,
    best_one_rep_max,
    find_records,
    load_lifts,
    one_rep_max,
    rep_maxima,
)
from vita_pipeline.measures.muscles import describe_unmapped, load_volume
from vita_pipeline.units import KG_PER_LB

BENCH, SQUAT = "Bench Press (Barbell)", "Squat (Barbell)"


def records(athlete, person=METRIC):
    return describe_records(load_lifts(athlete.stored(), TODAY), date.min, person)


def test_the_estimate_is_brzyckis_up_to_ten_reps():
    assert [one_rep_max(80, reps) for reps in (0, 1, 5, 11)] == [None, 80, 90, None]


def test_no_first_attempt_warm_up_miss_or_change_of_unit_is_a_record(athlete):
    athlete.lift(9, (BENCH, 90, 5), (BENCH, 100, 5))
    athlete.lift(7, (BENCH, 120, 8, "warmup"), (BENCH, 130, 0, "failure"), (BENCH, 100, 5))
    athlete.lift(5, (BENCH, 220.5 * KG_PER_LB, 5), (BENCH, 60, 20))
    athlete.lift(-1, (BENCH, 140, 5))
    assert records(athlete) == []
    [lift] = load_lifts(athlete.home, TODAY)
    assert best_one_rep_max(lift, day(30), day(6)) == (lift.efforts[0], 112.5)
    assert [(each.date, each.reps) for each in rep_maxima(lift)] == [(day(9), 5), (day(5), 20)]


def test_records_of_load_estimate_and_reps_keep_their_pounds(athlete):
    athlete.lift(9, (BENCH, 22.68, 8))
    athlete.lift(7, (BENCH, 50 * KG_PER_LB, 9))
    athlete.lift(5, (BENCH, 55 * KG_PER_LB, 10))
    assert records(athlete, IMPERIAL) == [
        f"{BENCH} on 2024-05-27: 55 lb × 10, heaviest (was 50 lb) and best estimated 1RM, "
        "73.3 lb (was 64.3 lb).",
        f"{BENCH} on 2024-05-25: 50 lb × 9, best estimated 1RM, 64.3 lb (was 62.1 lb) and most "
        "reps at that load (was 8).",
    ]
    lifts = load_lifts(athlete.home, TODAY)
    assert suggest_unit(lifts, IMPERIAL) == []
    assert 'weight_unit = "lb"' in suggest_unit(lifts, METRIC)[0]
    assert show_form(lifts[0], day(-22), IMPERIAL) == "73.3 lb (+9)"


def test_a_long_set_is_a_floor_that_no_weaker_set_beats(athlete):
    athlete.lift(9, (BENCH, 60, 15), (BENCH, 40, 5))
    athlete.lift(7, (BENCH, 60, 8))
    athlete.lift(5, (BENCH, 60, 12), (BENCH, 50, 8))
    assert records(athlete) == []
    [lift] = load_lifts(athlete.home, TODAY)
    assert lift_cells(lift, METRIC)[2:5] == ["60 kg × 12", "over 80 kg", "over 80 kg on 2024-05-23"]


def test_an_empty_bar_and_a_watchs_guesses_set_no_record(athlete):
    for ago, more in ((2, 0), (1, 5)):
        guesses = ("CURL", 10 + more, 8), ("UNKNOWN", 10 + more, 8)
        athlete.lift(ago, (SQUAT, 20, 10 + more), (SQUAT, 100, 5), *guesses)
    assert records(athlete) == []
    volume = load_volume(athlete.home, day(6), TODAY)
    assert (volume.by_muscle["biceps"], volume.unnamed, volume.unmapped) == (2, 2, {})


def test_less_help_and_added_weight_are_records_without_a_1rm(athlete):
    athlete.lift(9, ("Pull Up (Assisted)", 30, 8), ("Chin Up", None, 8))
    athlete.lift(7, ("Pull Up (Assisted)", 40, 8), ("Chin Up", 0, 9))
    athlete.lift(5, ("Pull Up (Assisted)", 20, 5), ("Chin Up", 10, 3))
    assert [each.partition(": ")[2] for each in records(athlete)] == [
        "3 reps with 10 kg added, heaviest (was bodyweight).",
        "5 reps with 20 kg of help, least help (was 30 kg).",
        "9 reps, most reps (was 8).",
    ]
    for lift in load_lifts(athlete.home, TODAY):
        assert lift_cells(lift, METRIC)[3:5] == ["", ""]


def test_a_slip_of_the_finger_is_named_and_sets_no_record(athlete):
    for ago in range(2, 8):
        athlete.lift(ago, (SQUAT, 100, 5))
    athlete.lift(1, (SQUAT, 1000, 5), (SQUAT, 100, 5))
    athlete.lift(0, (SQUAT, 102.5, 5))
    [record] = records(athlete)
    assert "102.5 kg × 5, heaviest (was 100 kg)" in record
    assert "1000 kg × 5" in describe_doubts(load_lifts(athlete.home, TODAY)[0], METRIC)[0]


@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(8, 20), st.integers(1, 14)), min_size=1),
    st.integers(0, 9),
)
def test_a_record_is_matched_by_no_earlier_set_whatever_the_window(sets, since):
    efforts = [Effort(day(ago), 2.5 * plates, reps, "") for ago, plates, reps in sets]
    efforts.sort(key=lambda each: (each.date, -each.kg, -each.reps))
    lift = Lift("Row", None, "weighted", efforts, [])
    found = find_records(lift)
    assert find_records(lift, day(since)) == [r for r in found if r.effort.date >= day(since)]
    for _, effort, _ in found:
        before = [each for each in efforts if each.date < effort.date]
        assert before
        assert not any(each.kg >= effort.kg and each.reps >= effort.reps for each in before)


def test_sets_count_for_muscles_once_they_are_mapped(athlete):
    warm_up, unfinished = (BENCH, 40, 10, "warmup"), (BENCH, 100, 0)
    athlete.lift(0, warm_up, unfinished, *[(BENCH, 100, 5)] * 3, *[("Zork", 10, 10)] * 2)
    athlete.lift(7, (BENCH, 100, 5))
    volume = load_volume(athlete.stored(), day(6), TODAY)
    assert (volume.sets, volume.by_muscle["chest"], volume.by_muscle["triceps"]) == (5, 3, 1.5)
    assert "Zork (2 sets)" in describe_unmapped(volume)[0]
    athlete.home.exercises_file.write_text('[exercises."Zork"]\nprimary_muscles = ["chest"]\n')
    volume = load_volume(athlete.stored(), day(6), TODAY)
    assert (volume.by_muscle["chest"], volume.unmapped) == (5, {})


@pytest.fixture
def lifter(athlete, monkeypatch):
    monkeypatch.setenv("VITA_PERSON__WEIGHT_UNIT", "lb")
    others = ("Incline Bench Press (Barbell)", 40, 8), (SQUAT, None, 5), ("[b]Zork", None, 9)
    athlete.lift(3, (BENCH, 50 * KG_PER_LB, 5), *others)
    athlete.lift(1, (BENCH, 60 * KG_PER_LB, 1))
    return athlete.stored()


def test_the_command_lists_lifts_and_names_what_it_leaves_out(lifter, vita):
    listing = vita("lifts")
    assert "60 lb × 1 on 2024-05-31" in listing.out
    assert "[b]Zork" in listing.out
    assert SQUAT in listing.err
    assert vita("lifts", "--json").json[0]["heaviest"]["weight"] == 60


@pytest.mark.slow
def test_the_command_gives_one_lifts_history(lifter, vita):
    assert "Best estimated 1RM: 60 lb" in vita("lifts", "barbell", "bench", "press").out
    assert vita("lifts", "bench press", "--json").json["exercise"] == BENCH
    assert "No 1RM is estimated" in vita("lifts", "zork").out
    assert vita("lifts", BENCH, "--json").json["history"] == [
        {"date": "2024-05-29", "weight": 50, "reps": 5, "one_rep_max": 56.3, "records": []},
        {
            "date": "2024-05-31",
            "weight": 60,
            "reps": 1,
            "one_rep_max": 60,
            "records": ["load", "one_rep_max"],
        },
    ]
    for words, message in (("press", "Give more of the name"), ("%", "No lift on record")):
        refused = vita("lifts", words)
        assert refused.code == 1
        assert message in refused.err


def test_the_command_on_an_empty_record_says_how_to_add_lifts(athlete, vita):
    athlete.stored()
    outcome = vita("lifts", "--json")
    assert (outcome.code, outcome.json) == (0, [])
    assert "vita add" in outcome.err


@pytest.mark.parametrize(
    ("lift", "usual", "slip", "days"),
    [
        (SQUAT, (60, 8), (60, 88), 6),
        (SQUAT, (120, 5), (1200, 5), 1),
        ("Bicep Curl (Dumbbell)", (12, 10), (42, 10), 6),
        ("Pull Up", (None, 8), (None, 77), 6),
    ],
)
def test_slips_in_reps_light_loads_and_short_logs_set_no_record(athlete, lift, usual, slip, days):
    for ago in range(1, 1 + days):
        athlete.lift(ago, (lift, *usual))
    athlete.lift(0, (lift, *slip))
    assert records(athlete) == []
    assert [each.reps for each in load_lifts(athlete.home, TODAY)[0].doubted] == [slip[1]]

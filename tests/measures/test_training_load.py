import pytest

from tests.measures.athlete import IMPERIAL, METRIC, TODAY, day
from vita_pipeline.journal.profile import update_profile
from vita_pipeline.measures.heart import highest_rate
from vita_pipeline.measures.load import describe_load, describe_scale, load_training
from vita_pipeline.measures.sessions import describe_sessions, load_sessions

RUN = {"minutes": 45, "avg_hr_bpm": 150}  # morton1990: 75.3 for a man between 60 and 190 bpm


def described(home, today=TODAY):
    return " ".join(describe_load(load_training(home, today), METRIC))


@pytest.mark.slow
def test_one_effort_has_one_load_from_any_source(athlete):
    athlete.session(0, **RUN, vendor_load=210)
    athlete.session(1, **RUN, source="apple_health")
    athlete.session(2, minutes=45, source="fit", seconds_by_bpm=[60, *[0] * 139, 5, *[0] * 19, 5])
    load = load_training(athlete.stored(), TODAY)
    assert [each.value for each in load.weeks[0].scores] == [pytest.approx(75.3, abs=0.05)] * 3
    assert "190 bpm (assumed)" in describe_scale(load.scale)
    update_profile(athlete.home, sex="female")
    assert load_training(athlete.home, TODAY).acute == 3 * 85  # 45 × 0.692 × 0.86 × e^1.156


@pytest.mark.slow
def test_the_last_week_is_set_against_the_four_before(athlete):
    athlete.daily("steps", [9000] * 40)
    for ago in (-1, 0, 2, 4, 7, 9, 14, 16, 28, 29, 30, 34, 35):
        athlete.session(ago, **RUN)
    load = load_training(athlete.stored(), TODAY)
    assert [week.load for week in load.weeks] == [225, 150, 150, 0, 300]
    assert "225, 50% above the weekly mean of 150 in the 4 weeks before" in described(athlete.home)


@pytest.mark.slow
def test_a_silent_watch_is_no_rest(athlete):
    athlete.daily("resting_hr_bpm", [60] * 60, ending=5)
    athlete.daily("steps", [9000] * 60)  # by the phone
    athlete.daily("steps", [9000] * 60, source="oura")  # which records no workouts
    athlete.daily("weight_kg", [80] * 60)
    for ago in range(5, 60, 2):
        athlete.session(ago, **RUN)
    text = described(athlete.stored())
    assert "The record covers 2 of these days" in text
    assert "75, too incomplete to compare" in text
    assert described(athlete.home, day(-2)) == (
        "Training in the last 7 days: no data. The last session was on 2024-05-27 (7 days ago)."
    )


def test_weeks_before_the_record_began_do_not_lower_the_mean(athlete):
    athlete.daily("steps", [9000] * 15)
    for ago in range(14):
        athlete.session(ago, **RUN)
    load = load_training(athlete.stored(), TODAY)
    assert (load.acute, load.chronic, load.change) == (525, None, None)


def test_a_long_gap_in_a_log_is_unknown_and_a_short_one_is_rest(athlete):
    for ago in (0, 15, 100):
        athlete.session(ago, **RUN)
    load = load_training(athlete.stored(), TODAY)
    assert [week.load for week in load.weeks] == [75, 0, 75, None, None]


def test_a_session_without_heart_rate_is_estimated_or_named(athlete):
    for ago in (0, 1, 2):
        athlete.session(ago, **RUN)
    athlete.session(3, minutes=90)
    athlete.lift(4, ("Squat (Barbell)", 100, 5))
    text = described(athlete.stored())
    assert "Load in the last 7 days: 376;" in text
    assert "151 is estimated for 1 session without heart rate" in text
    assert "It leaves out 1 session" in text


def test_a_lifting_log_alone_has_time_but_no_load(athlete):
    athlete.lift(0, ("Squat (Barbell)", 100, 5), minutes=50)
    athlete.lift(6, ("Squat (Barbell)", 100, 5), minutes=20 * 60)  # the timer was left running
    assert described(athlete.stored()) == (
        "Training in the last 7 days: 2 sessions, 50 min plus 1 untimed (strength). "
        "Load: unknown. It takes a session's time and heart rate."
    )


def test_distances_are_totalled_by_sport(athlete):
    athlete.session(0, distance_m=8046.72)
    athlete.session(1, "cycling", 90, distance_m=32_186.88)
    assert describe_sessions(load_sessions(athlete.stored(), day(6), TODAY), IMPERIAL) == (
        "2 sessions, 2 h 30 min (cycling: 1, 1 h 30 min, 20.0 mi; running: 1, 1 h 00 min, 5.0 mi)"
    )


@pytest.mark.slow
def test_the_highest_rate_is_tested_else_by_age_unless_workouts_show_more(athlete, reports):
    for ago, peak in enumerate((240, 215, 187, 186, 150)):
        athlete.session(ago, max_hr_bpm=peak)
    home = athlete.stored()
    assert highest_rate(home, day(3)) is None
    update_profile(home, birth_date="1984-01-01")
    assert highest_rate(home, day(3)).bpm == 180
    assert highest_rate(home, TODAY) == (186, "reached in 3 workouts")
    reports.add("2024-01-05", {"max_heart_rate": 192}, document_type="vo2max")
    reports.add("2024-07-01", {"max_heart_rate": 199}, document_type="vo2max")
    assert highest_rate(reports.built(), TODAY) == (192, "measured on 2024-01-05")

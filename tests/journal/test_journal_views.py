from datetime import UTC, datetime, time

import pytest

from vita_pipeline.journal.checkins import add_checkin
from vita_pipeline.journal.commitments import add_commitment
from vita_pipeline.journal.goals import add_goal
from vita_pipeline.journal.injuries import add_injury, heal_injury
from vita_pipeline.journal.objectives import add_objective
from vita_pipeline.journal.observations import add_observation
from vita_pipeline.journal.profile import update_profile
from vita_pipeline.measures.questions import choose_questions
from vita_pipeline.views.builders import goals, identity, scorecard, training, week

BUILDERS = (goals, identity, scorecard, week)


@pytest.fixture
def check_in(home, ago):
    return lambda back, text=None, **ratings: add_checkin(
        home, text, at=datetime.combine(ago(back), time(9), UTC), **ratings
    )


@pytest.mark.parametrize("has_record", [False, True])
def test_an_empty_home_has_no_data_and_is_told_what_to_do(home, today, devices, has_record):
    if has_record:
        devices.store()
    for builder in BUILDERS:
        facts = builder.build(home, today)
        assert facts.newest == []
        assert "`vita " in facts.text
        assert " 0 " not in facts.text


def test_words_stay_text(home, today, check_in):
    words = "x\n# Title\n<script>|[a](b)"
    check_in(0, words)
    add_goal(home, words, start=today, times=1, per="day", main=True, why=words)
    add_goal(home, "other", start=today, at_most=1, unit=words)
    add_observation(home, words, day=today)
    add_objective(home, words, week=today)
    add_commitment(home, words, due=today, made=today)
    for builder in BUILDERS:
        text = builder.build(home, today).text
        assert r"x # Title \<script>\|\[a\](b)" in text
        assert "\n# Title" not in text
        assert text.count("<script") == text.count(r"\<script")


def test_views_name_the_mistakes_and_show_the_rest(home, today, write, check_in, devices):
    devices.daily("sleep_s", {0: 27_000}).store()
    check_in(0, "fine")
    add_goal(home, "Sound", start=today, times=1, per="day", main=True)
    add_observation(home, "Early riser", day=today)
    for name in ("goals/active/bad", "checkins/bad", "profile/profile"):
        write(f"{name}.toml", "\nwhat = ")
    for builder, name, shown in (
        (goals, "goals/active/bad", "Sound"),
        (identity, "profile/profile", "Early riser"),
        (scorecard, "checkins/bad", "Sound"),
        (week, "profile/profile", "7 h 30 min"),
    ):
        text = builder.build(home, today).text
        assert f"{name}.toml, line 2" in text
        assert shown in text
        assert str(home.root) not in text


def test_the_week_against_the_one_before(home, today, devices, check_in):
    devices.daily("sleep_s", {n: 27_000 if n < 7 else 25_200 for n in range(15) if n != 3})
    devices.daily("steps", {0: 200} | {n: 9000 if n < 8 else 8000 for n in range(1, 16)})
    devices.daily("hrv_rmssd_ms", dict.fromkeys(range(7), 70), source="oura")
    devices.daily("hrv_rmssd_ms", dict.fromkeys(range(7, 14), 50))
    devices.daily("resting_hr_bpm", {0: 50, 1: 52} | dict.fromkeys(range(7, 14), 55))
    for back, km in ((1, 5), (6, 7.5), (7, 10), (14, 30)):
        devices.workout(back, "running", distance_m=km * 1000)
    devices.store()
    for back, mood in ((0, 5), (0, 3), (1, 4), (2, 4), (7, 3), (8, 3), (9, 2)):
        check_in(back, mood=mood)
    text = week.build(home, today).text
    for row in (
        "Sleep a night | 7 h 30 min (6 of 7 days) | 7 h 00 min | +30 min",
        "Steps a day, to yesterday | 9,000 | 8,000 | +1,000",
        "HRV (RMSSD) | 70 ms | 50 ms | not comparable: Garmin, then Oura",
        "Resting heart rate | 51 bpm (2 of 7 days) | 55 bpm | too few days",
        "Workouts | 2 (6 of 7 days on record) | 1 | +1",
        "Training time | 2 h 00 min | 1 h 00 min | +1 h 00 min",
        "Running | 12.5 km | 10.0 km | +2.5 km",
        "Mood, 1 to 5 | 4.0 (3 days) | 2.7 (3 days) | +1.3",
        "Thu 2024-05-30 | 7 h 30 min | 200 so far |  | 4",
    ):
        assert f"| {row} |" in text
    assert "averaged 7 h 30 min" in training.build(home, today).text
    assert "Mood, 1 to 5 | 4.0 (3 days) | 2.7 (3 days) | +1.3" in scorecard.build(home, today).text


def test_a_watch_that_stopped_is_no_week_of_rest(home, today, ago, devices):
    devices.daily("sleep_s", dict.fromkeys(range(8, 20), 27_000)).workout(9, "running").store()
    facts = week.build(home, today)
    assert "| Workouts | no data | 1 (6 of 7 days on record) |" in facts.text
    assert ("wearable", "garmin", ago(8)) in facts.newest


def test_a_goal_rests_on_the_source_that_measures_it(home, today, ago, devices):
    devices.daily("sleep_s", dict.fromkeys(range(8, 20), 27_000)).store()
    add_goal(home, "Sleep", start=ago(20), metric="sleep", at_least=8, unit="h")
    assert goals.build(home, today).newest == [
        ("journal", "goals", ago(20)),
        ("wearable", "garmin", ago(8)),
    ]


def test_one_old_checkin_does_not_make_the_scorecard_stale_for_ever(home, today, check_in):
    check_in(200, mood=3)
    add_objective(home, "x", week=today)
    assert [each.kind for each in scorecard.build(home, today).newest] == ["journal"]
    for back in range(10, 15):
        check_in(back, mood=3)
    assert "checkins" in [each.kind for each in scorecard.build(home, today).newest]


def test_identity(home, today, ago):
    update_profile(home, birth_date="1985-05-31", height_cm="5ft11", equipment="rack, bike")
    for text in ("knee", "wrist"):
        add_injury(home, text, since=ago(30))
    heal_injury(home, "knee", day=ago(2))
    text = identity.build(home, today).text
    assert (
        "(age 38)\n- Sex: not set\n- Height: 180.3 cm (5 ft 11 in)\n- Equipment: rack, bike" in text
    )
    assert "## Current injuries\n\n- Since 2024-04-30: wrist\n" in text
    assert "## Past injuries\n\n- 2024-04-30 to 2024-05-28: knee\n" in text


@pytest.mark.slow
def test_questions_follow_the_day(home, today, ago, devices):
    assert choose_questions(home, today) == ["How are you today?", "Anything else?"]
    devices.daily("sleep_s", {1: 19_800}).workout(1, "running").store()
    add_commitment(home, "Call", due=ago(1), made=ago(2))
    sleep, run, promise, _ = choose_questions(home, ago(1))
    assert ("5 h 30 min" in sleep, "running" in run, "“Call”" in promise) == (True, True, True)
    assert "slept" not in " ".join(choose_questions(home, today))

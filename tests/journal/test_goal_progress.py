import pytest

from tests.trends.conftest import Record
from vita_pipeline.journal.commitments import add_commitment, load_commitments
from vita_pipeline.journal.goals import add_goal, add_occurrence, find_goal
from vita_pipeline.journal.objectives import add_objective
from vita_pipeline.measures import goals


@pytest.fixture
def measure(home, today, ago):
    def of(began, *, logged=(), **keys):
        title = f"Goal {len(list(home.goals.glob('active/*')))}"
        goal = add_goal(home, title, start=ago(began), **keys)
        for each in logged:
            back, value = each if isinstance(each, tuple) else (each, None)
            add_occurrence(home, goal.id, day=ago(back), value=value)
        return goals.measure_goal(home, find_goal(home, goal.id), today)

    return of


@pytest.fixture
def labs(home, ago):
    def store(marker, values):
        record = Record(home)
        for back, value in values.items():
            record.add(str(ago(back)), {marker: value})
        record.built()

    return store


@pytest.mark.parametrize(
    ("logged", "due", "status"),
    [
        ([], -50, "no data"),
        ([(50, 100)], -50, "not measured since the start"),
        ([(20, 100)], -50, "measured only once"),
        ([(50, 100), (48, 99)], -50, "too early to tell"),
        ([(50, 100), (0, 95)], -50, "on pace"),
        ([(50, 100), (0, 96)], -50, "behind"),
        ([(50, 100), (30, 98)], -50, "on pace"),  # judged on the day that it was measured
        ([(50, 100), (0, 90)], -50, "reached"),
        ([(50, 100), (5, 91)], 1, "past due"),
        ([(50, 100), (0, 101)], None, "further away"),
        ([(50, 89), (0, 91)], -50, "off target"),
    ],
)
def test_pace(measure, ago, logged, due, status):
    assert measure(50, logged=logged, at_most=90, due=due and ago(due)).status == status


def test_a_goal_that_is_due_on_the_coming_day_that_it_starts_has_no_weekly_rate(measure, ago):
    progress = measure(-30, logged=[(1, 100)], at_most=90, due=ago(-30))
    assert (progress.status, progress.details[-1]) == ("not started", "Time left: 30 days.")


def test_a_marker_is_shown_in_the_goals_unit(measure, labs, ago):
    labs("ldl_cholesterol", {400: 160, 70: 130, 10: {"value": 2.8, "unit": "mmol/L"}})
    progress = measure(60, marker="ldl", at_most=2.2, unit="mmol/L", due=ago(-40))
    assert progress.details[:3] == [
        "Latest: 2.8 mmol/L on 2024-05-20 (10 days ago).",
        "At the start: 3.36 mmol/L on 2024-03-21 (70 days ago).",
        "To go: 0.6 mmol/L. Done: 48% of the way, in 50% of the time.",
    ]
    assert progress.origin == ("labs", "LDL Cholesterol", ago(10))


def test_a_limit_proves_only_its_own_side(measure, labs):
    labs("estradiol", {70: 30, 5: {"value": 5, "comparator": "<"}})
    keys = {"marker": "estradiol", "unit": "pg/mL"}
    assert measure(60, at_most=10, **keys).status == "reached"
    for progress in (measure(60, at_most=3, **keys), measure(60, at_least=4, **keys)):
        assert (progress.status, progress.figures["share_done"]) == ("pace unknown", None)


def test_a_mistake_in_the_persons_markers_costs_only_the_goals_on_markers(measure, labs, write):
    labs("ldl_cholesterol", {5: 130})
    write("markers.toml", "[glucose]\nen = Sugar\n")
    progress = measure(60, marker="ldl", at_most=90, unit="mg/dL")
    assert progress.status == "not measured"
    assert progress.summary.startswith("markers.toml")


def test_a_record_that_is_not_built_is_not_an_empty_one(measure, write):
    write("data/garmin/export.json", "{}")
    assert "vita update-trends" in measure(9, metric="steps", at_least=9000).summary


@pytest.mark.slow
def test_a_daily_metric_goes_by_its_weekly_mean(measure, devices):
    devices.daily("weight_kg", {31: 82, 30: 82, 2: 81, 1: 81, 0: 78})
    devices.daily("steps", {3: 9000, 2: 10_000, 1: 11_000, 0: 300})
    devices.daily("resting_hr_bpm", {n: 60 - n // 30 for n in range(20, 60)}).store()
    weight = measure(30, metric="weight", at_most=174, unit="lbs")
    assert (weight.status, weight.figures["value"]) == ("closer", 176.4)
    assert weight.summary == (
        "176.4 lb, the mean of 3 days from 2024-05-28 to 2024-05-30 (today); 65% of the way."
    )
    assert measure(9, metric="steps", at_least=10_000).status == "reached"
    assert measure(50, metric="rhr", at_most=55).status == "no recent data"
    assert measure(9, metric="sleep", at_least=7, unit="h").figures["value"] is None


def test_a_lift_goes_by_its_best_estimate_of_four_weeks(measure, devices, ago):
    for back, kg in ((62, 100), (10, 112), (1, 60)):
        sets = [("Squat (Barbell)", kg, 5), ("Romanian Deadlift (Barbell)", 200, 5)]
        devices.workout(back, source="strong", sets=sets)
    devices.store()
    squat = measure(60, lift="squat", at_least=140, unit="kg", due=ago(-60))
    assert (squat.status, squat.figures["value"]) == ("on pace", 126)  # 112 × 36 / 32
    assert "126 kg, estimated from 112 kg × 5 on 2024-05-20" in squat.summary
    assert squat.figures["share_done"] == pytest.approx(13.5 / 27.5)
    assert measure(60, lift="deadlift", at_least=180, unit="kg").status == "no data"


@pytest.mark.parametrize(
    ("logged", "status", "streak", "best"),
    [
        ([2, 1], "open today", 2, 2),
        ([2, 1, 0], "met today", 3, 3),
        ([5, 4, 3, 2], "open today", 0, 4),
        ([0, 0], "met today", 1, 1),
        ([7, 6, 5, 4, 3, 2, 1], "open today", 7, 7),  # also what was logged before the start
    ],
)
def test_a_daily_streak(measure, logged, status, streak, best):
    progress = measure(5, logged=logged, times=1, per="day")
    figures = progress.figures
    assert (progress.status, figures["streak"], figures["best_streak"]) == (status, streak, best)


def test_a_first_part_of_a_week_is_no_miss(measure):
    progress = measure(12, logged=[10, 8, 6, 2], times=3, per="week")
    assert progress.status == "on pace"
    assert progress.details[:3] == [
        "This week: 1 of 3, with 4 days left, today included.",
        "Streak: 1 week.",
        "Met in 1 of 1 week since 2024-05-20.",
    ]


def test_a_night_without_data_is_neither_met_nor_missed(measure, devices):
    nights = {6: 6, 5: 7, 4: 7.5, 2: 6.995, 1: 8}  # 6.995 h is shown as 7 h 00 min
    devices.daily("sleep_s", {back: hours * 3600 for back, hours in nights.items()})
    devices.daily("steps", {9: 9000, 8: 9000, 7: 100}).store()
    sleep = measure(6, times=1, per="day", metric="sleep", at_least=7, unit="h")
    assert sleep.summary == "Streak: 4 days, not counting 1 without data."
    steps = measure(9, times=1, per="day", metric="steps", at_least=8000)
    assert (steps.status, steps.figures["streak"]) == ("no recent data", None)
    assert "Met in 2 of 2 days" in steps.details[1]


def test_workouts_count_once_from_watch_app_and_log(measure, devices):
    devices.daily("steps", dict.fromkeys(range(30), 5000)).workout(1, "running")
    for back in (24, 17, 15, 10, 8, 3):
        devices.workout(back).workout(back, source="strong", sets=[("Squat", 100, 5)])
    devices.store()
    progress = measure(24, logged=[3], times=2, per="week", workouts="strength")
    assert progress.details[:3] == [
        "This week: 1 of 2, with 4 days left, today included.",
        "Streak: 2 weeks.",
        "Met in 2 of 3 weeks since 2024-05-06.",
    ]


def test_an_old_export_of_the_lifting_app_is_no_missed_week(measure, devices):
    devices.daily("steps", dict.fromkeys(range(45), 5000)).workout(1, "running")
    devices.workout(38, source="strong").workout(36, source="strong").store()
    progress = measure(38, times=2, per="week", workouts="strength")
    assert (progress.status, progress.figures["streak"]) == ("no recent data", None)
    assert progress.details[0] == "This week: no data yet."
    assert "Met in 1 of 1 week" in progress.details[2]


def test_commitments_are_never_missed_by_silence(home, today, ago):
    for back, state in ((60, "missed"), (9, "kept"), (5, "missed"), (4, "dropped"), (2, "open")):
        add_commitment(home, f"c{back}", due=ago(back), made=ago(70), state=state)
    add_commitment(home, "*soon*", due=ago(-1), made=today)
    add_commitment(home, "later", due=ago(-30), made=today)
    assert goals.list_commitments_kept(load_commitments(home).entries, today) == [
        "Last 28 days: 1 of 2 kept, 1 overdue and not answered, 1 dropped.",
        "In all: 1 of 3 kept, 1 overdue and not answered, 1 dropped.",
        "Missed, due on 2024-05-25: c5",
    ]
    assert goals.describe_commitments_due(home, today) == [
        "- Overdue, was due on 2024-05-28 (2 days ago): c2",
        r"- Due on 2024-05-31 (tomorrow): \*soon\*",
    ]


def test_what_other_views_show(home, today, ago, measure):
    describers = (
        goals.describe_objectives,
        goals.describe_main_goal,
        goals.describe_training_goals,
    )
    assert [describe(home, today) for describe in describers] == [[], [], []]
    add_objective(home, "old", week=ago(4))
    add_objective(home, "new", week=ago(3))
    measure(1, logged=[1], times=1, per="day", main=True)
    measure(1, lift="squat", at_least=100, unit="kg")
    objectives, (main,), (training,) = (describe(home, today) for describe in describers)
    assert objectives == ["- Open: new"]
    assert "Goal 0 (once a day): open today. Streak: 1 day." in main
    assert "Goal 1 (Estimated 1RM of squat at least 100 kg): no data." in training

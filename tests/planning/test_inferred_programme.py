from contextlib import ExitStack
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.measures.athlete import TODAY
from tests.planning.diary import BENCH, SQUAT, lifts_of, work_of
from tests.support.wearables import fill
from vita_pipeline.journal.goals import add_goal
from vita_pipeline.store import query
from vita_pipeline.store.generations import connect
from vita_pipeline.training.gate.calendar import puts_of
from vita_pipeline.training.gate.deciding import accept
from vita_pipeline.training.planning.describing import describe_programme, programme_text
from vita_pipeline.training.planning.gym import to_kg
from vita_pipeline.training.planning.loading import load_situation
from vita_pipeline.training.planning.programme import Programme, parse_table
from vita_pipeline.training.planning.week import plan_week
from vita_pipeline.wearables.reading import read_export
from vita_pipeline.wearables.records import Activity, Answers, Records, Set

LOGS = [
    ("hevy/kg_b.csv", "kg"),
    ("hevy/lbs_km.csv", "lb"),
    ("hevy/lbs_miles.csv", "lb"),
    ("strong/comma_a.csv", "kg"),
    ("strong/comma_german_rest_rows.csv", "kg"),
    ("strong/semicolon_unit_column.csv", "lb"),
    ("strong/semicolon_v6_tiny.csv", "kg"),
]


def inferred(home):
    return load_situation(home, TODAY).situation.programme


def split(athlete, name=None):
    """Legs on Mondays and chest on Thursdays, in pounds."""
    for week in range(6):
        squats = [(SQUAT, to_kg(225 - 5 * week, "lb"), 5)] * 3
        curls = [("Lying Leg Curl", to_kg(50, "lb"), reps) for reps in (11, 10, 9)]
        athlete.lift(5 + 7 * week, *squats, *curls, name=name)
        presses = [(BENCH, to_kg(lb, "lb"), n) for lb, n in ((95, 8), (155, 7), (145, 8))]
        athlete.lift(2 + 7 * week, *presses, ("Dip", None, 9), name=name)


@pytest.mark.parametrize("name", [None, "Evening Workout"])
def test_a_split_its_days_and_its_unit_are_found_without_names(home, athlete, name):
    split(athlete, name)
    assert describe_programme(inferred(athlete.stored()))[1:-1] == [
        "Lower (Mon)",
        "  Squat (Barbell): 3 x 5, linear progression",
        "  Lying Leg Curl (Machine): 3 x 8-12, double progression",
        "Push (Thu)",
        "  Bench Press (Barbell): 2 x 5-8, loads stepped as you log them, double progression",
        "  Dip: 1 x 6-10, double progression",
    ]
    week = plan_week(home, TODAY)
    legs, chest = (puts_of(each)[0].workout for each in week.added)
    assert legs.weight_unit == "lb"
    assert work_of(legs) == [(230, 5)] * 3
    assert work_of(legs, "Lying Leg Curl (Machine)") == [(50, 11), (50, 10), (50, 10)]
    assert work_of(chest) == [(155, 8), (145, 8)]
    assert "inferred from your history" in week.remarks[0]


def test_sessions_that_alternate_take_turns(home, athlete):
    days = [ago for week in range(6) for ago in (1 + 7 * week, 3 + 7 * week, 5 + 7 * week)]
    for n, ago in enumerate(days):
        others = ("Overhead Press", "Deadlift") if n % 2 else (BENCH, "Bent Over Row (Barbell)")
        athlete.lift(ago, *[(name, 60, 5) for name in (SQUAT, *others)])
    assert inferred(athlete.stored()).days == (0, 2, 4)
    week = [puts_of(each)[0].workout for each in plan_week(home, TODAY).added]
    assert [BENCH in lifts_of(each) for each in week] == [False, True, False]


def test_a_watchs_uncounted_sets_and_lone_guesses_are_no_part_of_it(home, athlete):
    start = datetime.fromisoformat("2024-05-30T18:00")
    rows = [("SQUAT/BARBELL_BACK_SQUAT", 5), ("ROW/SEATED_CABLE_ROW", None), ("CURL", 3)]
    sets = [
        Set("garmin", "1", n, name, "work", reps, None, duration_s=40)
        for n, (name, reps) in enumerate([*rows, ("PLANK/PLANK", None)])
    ]
    workout = Activity("garmin", "1", start, start, "strength", 3000)
    fill(home, Records("invented", "garmin", activities=[workout], sets=sets))
    assert [slot.exercise for slot in inferred(home).slots] == [SQUAT, "Plank"]


def test_runs_are_planned_if_they_are_a_habit_and_a_goal_adds_a_day(home, athlete):
    for week in range(6):
        athlete.session(4 + 7 * week, minutes=41, name="Intervals")
        athlete.session(6 + 7 * week, minutes=88)
    athlete.session(3, "cycling")
    assert describe_programme(inferred(athlete.stored()))[1:-1] == [
        "Interval run (Tue): running, 40 min, with 4 x 4 min hard",
        "Long run (Sun): running, 90 min, easy",
    ]
    add_goal(home, "Run", start=TODAY, times=5, per="week", workouts="running")
    assert len(inferred(home).session) == 3
    assert "asks for 5 a week, and the programme has 3" in plan_week(home, TODAY).remarks[-1]


def test_one_token_set_does_not_become_the_scheme(home, athlete):
    for ago in (22, 15, 8):
        athlete.lift(ago, *[("Chin Up", None, reps) for reps in (9, 8, 8)])
    athlete.lift(1, ("Chin Up", None, 2))
    (slot,) = inferred(athlete.stored()).slots
    assert (slot.sets, slot.span.low <= 8, slot.span.high >= 9) == (3, True, True)


@pytest.mark.slow
def test_the_programme_keeps_its_shape_while_its_sessions_are_accepted(home, athlete, monkeypatch):
    split(athlete)
    before = inferred(athlete.stored())
    accept(home, [plan_week(home, TODAY).added[0].id])
    for ago in (-2, -5, -9):
        athlete.lift(ago, (SQUAT, 90, 5))
    later = TODAY + timedelta(days=10)
    monkeypatch.setenv("VITA_NOW", f"{later}T08:00:00Z")
    assert load_situation(athlete.stored(), later).situation.programme == before


@pytest.mark.slow
@pytest.mark.parametrize(("name", "unit"), LOGS)
def test_a_real_lifter_would_recognise_the_first_plan(
    home, samples, monkeypatch, request, name, unit
):
    fill(home, read_export(samples / name, Answers(ZoneInfo("UTC"), date(2026, 12, 1), unit)))
    stack = ExitStack()
    request.addfinalizer(stack.close)
    stack.enter_context(connect(home))  # held open, so that each query need not open it again
    last = query(home, "SELECT max(date) AS day FROM sets")[0]["day"]
    for gap, least, most in ((1, 0.9, 1.13), (1100, 0.5, 0.75)):
        today = last + timedelta(days=gap)
        monkeypatch.setenv("VITA_NOW", f"{today}T08:00:00Z")
        week = plan_week(home, today).added
        assert len(week) >= 2
        for decision in week:
            workout = puts_of(decision)[0].workout
            assert workout.weight_unit == unit
            assert ("layoff" in decision.proposal.reason) == (gap > 1)
            together = query(
                home,
                "SELECT list(exercise) AS lifts FROM sets WHERE date > ? GROUP BY workout_id",
                [last - timedelta(days=120)],
            )
            assert any(set(lifts_of(workout)) <= set(row["lifts"]) for row in together)
            for lift in lifts_of(workout).values():
                logged = query(
                    home,
                    """SELECT weight_kg AS kg FROM sets WHERE exercise = ? AND kind <> 'warmup'
                       QUALIFY dense_rank() OVER (ORDER BY date DESC) <= 2""",
                    [lift.exercise],
                )
                top = max(each.weight_kg or 0 for each in lift.sets)
                loads = [row["kg"] for row in logged if row["kg"]]
                if top > 20.5:  # under an empty bar, the reps fall instead
                    assert any(least <= top / kg <= most for kg in loads), lift.exercise
    programme = load_situation(home, today).situation.programme
    assert parse_table(programme_text(programme), name, Programme) == programme

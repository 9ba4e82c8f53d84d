import os
import subprocess
import sys

import pytest

from vita_pipeline.home.files import home_lock
from vita_pipeline.journal.checkins import load_checkins


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--lift", "squat", "--target", "315 lbs"], {"at_least": 315, "unit": "lbs"}),
        (["--lift", "squat", "--target", "140"], {"at_least": 140, "unit": "kg"}),
        (["--marker", "ldl", "--target", "<2,2 mmol/L"], {"at_most": 2.2, "unit": "mmol/L"}),
        (["--metric", "weight", "--target", "75", "--start-value", "80kg"], {"at_most": 75}),
        (["--metric", "steps", "--at-least", "10,000", "--per", "day"], {"at_least": 10_000}),
        (["--metric", "sleep", "--at-least", "7h30"], {"at_least": 7.5, "unit": "h"}),
        (["--times", "3", "--per", "Week", "--workouts", "lifting"], {"workouts": "strength"}),
    ],
)
def test_goals_as_people_type_them(home, vita, flags, expected):
    assert vita("goal", "add", "My", "goal", *flags).code == 0
    (goal,) = vita("goal", "--json").json
    assert goal | expected | {"id": "my-goal", "title": "My goal"} == goal


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("goal add x", 2, "give one of"),
        ("goal add x --marker ldl --target 90", 1, "up or down"),
        ("goal add x --marker ldl --at-most 2.2", 1, "needs a unit"),
        ("goal add x --marker ldl --at-most 90kg", 1, "cannot be in kg"),
        ("goal add x --metric weight --at-most 75kg --start-value 180lb", 1, "one unit"),
        ("goal add x --metric weight --at-most 70-75", 1, "no amount"),
        ("goal add x --at-most 22:30", 1, "like 7h30"),
        ("goal add x --times 3", 1, "times and per"),
        ("goal add x --per day --unit min", 1, "belongs to a target"),
        ("goal add x --per day --due 2024-01-01", 1, "in the past"),
        ("goal log nothing", 1, "No active goal"),
        ("commitment add x --due 6/7/2024", 1, "does not settle a day"),
        ("checkin", 2, "terminal"),
        ("checkin x --mood 6", 2, "--mood"),
        ("checkin x --mod 3", 2, "no option --mod"),
        ("checkin x --date tomorrow", 1, "in the future"),
        ("profile --observe x --height 71", 1, "does not settle a height"),
        ("profile --sex m --healed knee", 1, "No current injury"),
    ],
)
def test_what_is_refused_saves_nothing(home, vita, arguments, code, cause):
    outcome = vita(*arguments.split())
    assert outcome.code == code
    assert cause in outcome.err
    assert list(home.root.rglob("*.toml")) == [home.settings_file]


@pytest.mark.slow
def test_the_direction_of_a_target_comes_from_the_record(home, vita, devices):
    devices.daily("weight_kg", {0: 80}).daily("hrv_sdnn_ms", {0: 40, 1: 40, 2: 40}).store()
    add = ("goal", "add", "--json", "--metric")
    assert vita(*add, "weight", "--target", "75", "Cut").json["at_most"] == 75
    assert vita(*add, "weight", "--target", "85", "Gain").json["at_least"] == 85
    assert vita(*add, "hrv", "--target", "50", "Calm").json["value"] == 40


def test_a_goals_life(home, vita):
    vita("goal", "add", "Waist", "--at-most", "84cm", "--start", "2024-05-01", "--main")
    assert "is in cm" in vita("goal", "log", "waist", "--value", "34in").err
    assert "give a value" in vita("goal", "log", "waist").err
    assert "86.5 cm" in vita("goal", "log", "waist", "--value", "86,5").out
    assert vita("goal", "edit", "waist", "--target", "87", "--json").json["status"] == "reached"
    vita("goal", "reached", "waist")
    assert vita("goal", "--json").json == []
    assert vita("goal", "--closed", "--json").json[0]["outcome"] == "reached"
    assert vita("goal", "reopen", "waist", "--json").json["value"] == 86.5
    assert vita("goal", "main", "waist", "--json").json["main"] is True


def test_promises(home, vita, write):
    vita("objective", "add", "Ship it")
    vita("objective", "add", "Rest", "--next-week")
    vita("objective", "done", "ship")
    listed = vita("objective", "--json").json
    assert [(e["week"], e["state"]) for e in listed] == [
        ("2024-05-27", "done"),
        ("2024-06-03", "open"),
    ]
    assert "Friday, 2024-05-31" in vita("commitment", "add", "Call", "--due", "fri").out
    vita("commitment", "missed", "1", "--note", "ill")
    assert vita("commitment", "--json").json == []
    with (home.goals / "commitments.toml").open("a") as file:
        file.write("\n[[commitment]]\ntext = oops\n")
    outcome = vita("commitment", "--all", "--json")
    assert (outcome.code, outcome.json[0]["note"]) == (1, "ill")
    assert "commitments.toml, line 12" in outcome.err


def test_profile(home, vita):
    vita("profile", "--height", "180cm", "--injury", "Left knee", "--date", "monday")
    shown = vita("profile", "--healed", "knee", "--observe", "Owl", "--equipment", "none", "--json")
    assert (shown.json["height_cm"], shown.json["equipment"]) == (180, [])
    assert shown.json["injuries"] == [
        {"id": "1", "text": "Left knee", "since": "2024-05-27", "healed": "2024-05-30"}
    ]
    assert shown.json["observations"][0]["text"] == "Owl"


def test_checkins_with_a_dash_or_ratings_alone(home, vita):
    vita("checkin", "-2 kg, and  happy", "--mood", "5")
    vita("checkin", "--energy", "2", "--date", "yesterday")
    assert vita("checkin", "--list").out.splitlines() == [
        "Wed 2024-05-29 (energy 2)",
        "Thu 2024-05-30 (mood 5): “-2 kg, and  happy”",
    ]


@pytest.mark.slow
def test_writing_needs_neither_dagster_nor_the_lock_that_a_build_holds(home):
    script = """
import contextlib, sys
from vita_pipeline.cli import main
for line in ("checkin -", "goal add x --per day", "goal log x", "objective add x",
             "commitment add x --due today", "profile --sex f --observe x"):
    try:
        main(line.split())
    except SystemExit as stopped:
        assert not stopped.code, line
assert "dagster" not in sys.modules
"""
    with home_lock(home):
        subprocess.run([sys.executable, "-c", script], input=b"a\r\nb\n", check=True, timeout=60)
    assert load_checkins(home).entries[0].text == "a\r\nb\n"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminals")
@pytest.mark.parametrize(
    ("typed", "answers", "ratings"),
    [
        (b" Tired. \n\n7\n2\n\n", [" Tired. "], (2, None, 4)),
        (b"Cut short\n\x04", ["Cut short"], (None, None, 4)),
    ],
)
def test_on_a_terminal_it_asks(home, typed, answers, ratings):
    keyboard, terminal = os.openpty()
    os.write(keyboard, typed)
    command = [sys.executable, "-m", "vita_pipeline", "checkin", "--mood", "4", "--json"]
    ran = subprocess.run(
        command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, timeout=60
    )
    os.close(terminal)
    os.close(keyboard)
    assert ran.stdout.startswith(b"{")
    (checkin,) = load_checkins(home).entries
    assert [(each.question, each.text) for each in checkin.answer] == [
        ("How are you today?", answer) for answer in answers
    ]
    assert (checkin.energy, checkin.focus, checkin.mood) == ratings

from datetime import timedelta

import pytest

from adapter.protocol import Effort, Put, Workout
from benchmarks.claims.record import TODAY, pinned
from tests.support.gate import propose
from vita_pipeline.claims import checking
from vita_pipeline.training.gate.deciding import accept

YES, NO, OPEN = "supported", "contradicted", "unchecked"


@pytest.mark.parametrize(
    "text",
    [
        "Your LDL went from high to normal.",
        "Your bench is your heaviest lift.",
        "Saturday's ride was your shortest session last week.",
        "Monday was your eighth squat session.",
        "Your row stayed at 65 kg for the first three sessions.",
        "You weigh 12 stone 11.",
        "Bench Press (Barbell): 3 x 5 at 82.5 kg; its hold has ended; up from 80 kg.",
        "Squat (Barbell): 5, 4, 3 at 102.5 kg, where the plan had 3 x 5 at 102.5 kg.",
        "A record: Deadlift (Barbell): 140 kg × 5, most reps at that load (was 4).",
        "Seiler 2010 says 4 in 5 sessions are hard.",
        "Seiler (2010) found that one in five sessions of endurance athletes are easy.",
    ],
)
def test_what_could_be_misread_is_unchecked(verdicts, text):
    assert verdicts(text) == [OPEN]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Deloads help (marlowe2022).", NO),
        ("Deloads help (Marlowe et al., 2022).", OPEN),
        ("The bibliography lists Marlowe et al. (2022).", NO),
        ("Deloads help (doi:10.1000/made.up).", OPEN),
        ("Adults should sleep 7 hours or more (Watson 2015, doi:10.1000/made.up).", NO),
        ("Adults should sleep 7 hours or more (Watson et al., 2019).", NO),
        ("DNA is a double helix (Watson et al., 1953).", OPEN),
    ],
)
def test_a_missing_work_is_contradicted_only_if_given_as_a_listed_one(verdicts, text, verdict):
    assert verdicts(text) == [verdict]


@pytest.mark.parametrize(
    ("text", "correction"),
    [
        (
            "Your LDL fell.",
            "LDL Cholesterol was 118 mg/dL on 2026-04-28, and 112 mg/dL on 2025-09-09.",
        ),
        (
            "Your HDL is 59 and your triglycerides are 99.",
            "Triglycerides were 86 mg/dL on 2026-04-28.",
        ),
        ("Your last blood test was in January.", "The latest blood test was on 2026-04-28."),
        ("You ran 8 km on Sunday.", "There was no running session on 2026-05-17."),
        ("Your LDL is 90 and your HRV is 70 ms.", None),
    ],
)
def test_a_correction_is_one_plain_sentence_or_none(check, text, correction):
    assert [(each.verdict, each.correction) for each in check(text)] == [(NO, correction)]


@pytest.mark.parametrize("name", ["Push", "Day 2", "5x5 A", "Lower", "Long Ride", "Not Too Hard"])
def test_a_session_may_have_any_name(home, name):
    workout = Workout(name=name, sport="cycling", steps=(Effort(seconds=1800),))
    text = (
        f"{name} is accepted.\n\nToday's {name} session was rejected.\n\n"
        f"You accepted “{name}”.\n\n{name} is only proposed."
    )
    with pinned():
        accept(home, [propose(home, Put(date=TODAY, workout=workout))])
        found = checking.check_prose(home, text, TODAY)
    assert [each.verdict for each in found] == [YES, NO, YES, NO]


def test_a_fault_in_judging_one_sentence_leaves_it_unchecked(verdicts, monkeypatch):
    take = checking.take_citations

    def faulty(text):
        if "HDL" in text:
            raise TypeError
        return take(text)

    monkeypatch.setattr(checking, "take_citations", faulty)
    assert verdicts("Your HDL is 59. Your LDL is 118.") == [OPEN, YES]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("His LDL is 118. His HDL is 70.", [YES, NO]),
        ("Her HDL is 70.", [OPEN]),
        ("My father had a blood test. His HDL is 70.", [OPEN, OPEN]),
        ("Let's look at April. You ran 87.9 km. You rode 150 km.", ["no-claim", YES, NO]),
        ("Your engine is getting bigger: VO2 max is 47.9.", [YES]),
        ("Your knee feels sore, and your VO2 max is 47.9.", [OPEN]),
        ("Your HRV is 50, so rest if you are tired.", [NO]),
        ("Rest if you are tired, or if your HRV is 50.", ["no-claim"]),
    ],
)
def test_what_stands_around_a_figure_decides_how_it_is_read(verdicts, text, expected):
    assert verdicts(text) == expected


def test_a_decision_was_accepted_on_the_person_s_day(home, monkeypatch):
    monkeypatch.setenv("VITA_PERSON__TIMEZONE", "America/Los_Angeles")
    monkeypatch.setenv("VITA_NOW", f"{TODAY}T02:00:00Z")  # the evening before, there
    workout = Workout(name="Spin", sport="cycling", steps=(Effort(seconds=1800),))
    accept(home, [propose(home, Put(date=TODAY + timedelta(days=2), workout=workout))])
    monkeypatch.setenv("VITA_NOW", f"{TODAY}T18:00:00Z")
    text = "You accepted “Spin” yesterday.\n\nYou accepted “Spin” today."
    assert [each.verdict for each in checking.check_prose(home, text, TODAY)] == [YES, NO]

"""Replies that put a day off, leave a lift out, or ask for a hold or a deload."""

from datetime import timedelta

import pytest

from tests.dialogue.week import MON, SAT, SUN, THU, USUAL, WED
from tests.planning.diary import SQUAT, lifts_of, work_of
from vita_pipeline.coach.dialogue.answering import answer
from vita_pipeline.training.planning.pauses import load_deloads, load_holds

BENCH = "Bench Press (Barbell)"
REST_OF_WEEK = {day: name for day, name in USUAL.items() if day != SAT}


@pytest.mark.parametrize(
    ("text", "moved"),
    [
        ("no time today, can we do it tomorrow?", {SUN: "Lower"}),
        ("rest today please, I'll do lower tomorrow", {SUN: "Lower"}),
        ("can't make it today, I'll do it Monday", {MON: "Lower", SUN: "Upper"}),
    ],
)
def test_a_session_that_is_put_off_leaves_today_free_and_none_is_lost(week, text, moved):
    (_,) = week.say(text).decisions
    week.carry_out()
    assert week.names() == REST_OF_WEEK | moved


@pytest.mark.slow
def test_a_niggle_leaves_out_the_named_lift_though_this_week_has_none_left(week):
    week.settle()
    usual = week.workouts()
    (_,) = week.say("shoulder is a bit tweaky, no bench this week").decisions
    week.carry_out()
    assert week.names() == USUAL
    assert [day for day, each in week.workouts().items() if BENCH in lifts_of(each)] == []
    assert work_of(week.workouts()[THU]) == work_of(usual[THU])
    week.say("feeling better")
    week.carry_out()
    assert week.workouts() == usual


@pytest.mark.slow
def test_them_is_the_lift_and_pain_counts_beside_unclear_words(week):
    week.say("I hate squats, drop them for now")
    week.carry_out()
    assert week.names() == USUAL
    assert [day for day, each in week.workouts().items() if SQUAT in lifts_of(each)] == []
    replied = week.say("my chest is injured, skip the zumba")
    assert "no session or lift called “zumba”" in replied.text
    assert len(replied.decisions) == 1


@pytest.mark.slow
def test_a_hold_is_proposed_followed_and_ended(week):
    (hold,) = week.say("hold squat at 90").decisions
    assert (hold.proposal.kind, load_holds(week.home)) == ("hold", [])
    assert week.say("hold squat at 90").decisions == [hold]
    week.carry_out()
    week.settle()
    assert {kg for kg, _ in work_of(week.workouts()[SAT])} == {90}
    week.say("end the hold")
    week.carry_out()
    assert [each.ended for each in load_holds(week.home)] == [SAT]
    assert "if you mean 220 lb" in week.say("hold squat at 220").text


@pytest.mark.parametrize(
    ("text", "first"), [("I need a deload week", SAT), ("exhausted, deload from Monday", MON)]
)
def test_a_deload_is_one_decision(week, text, first):
    (_,) = week.say(text).decisions
    week.carry_out()
    (deload,) = load_deloads(week.home)
    assert (deload.first, deload.last) == (first, first + timedelta(days=6))


def test_with_no_rest_day_at_all_a_session_shares_a_day(week):
    programme = week.home.training / "programme.toml"
    programme.write_text(programme.read_text().replace('"fri"', '["wed", "fri", "sun"]'))
    week.go_to(THU)
    (decision,) = week.say("travel day, swap Thursday").decisions
    assert any(line.endswith(": Full") for line in decision.proposal.after)
    assert f"Thu {THU}: rest" in decision.proposal.after


def test_sessions_that_the_record_cannot_speak_of_are_not_called_missed(week):
    week.settle()
    week.go_to(WED)
    text = answer(week.home, "did I miss any workouts?").text
    assert "Accepted sessions due" in text
    assert ": 3. Missed: 0." in text


@pytest.mark.slow
def test_on_a_thursday_whose_session_is_gone_the_next_is_meant(week):
    week.go_to(THU)
    week.say("skip today")
    week.carry_out()
    (decision,) = week.say("travel day, swap Thursday").decisions
    assert f"Thu {THU + timedelta(days=7)}: rest" in decision.proposal.after
    assert f"Sun {THU + timedelta(days=10)}: Full" in decision.proposal.after

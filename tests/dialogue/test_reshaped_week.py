"""From a reply through the gate to the device, and the plan after it."""

import json
from datetime import timedelta

import pytest

from tests.dialogue.week import FRI, MON, SAT, SUN, THU, TUE, USUAL, WED
from tests.planning.diary import SQUAT, lifts_of, work_of
from tests.support.anthropic_server import by_role, delegate, error, publish, standing_in
from tests.support.gate import stored
from vita_pipeline.home import VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.home.trips import load_trips, trips_file
from vita_pipeline.journal.replies import load_replies, replies_file
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.training.gate.calendar import puts_of
from vita_pipeline.training.gate.deciding import accept, reject
from vita_pipeline.training.planning import rearranging
from vita_pipeline.training.planning.reshaping import lengths
from vita_pipeline.training.planning.reshaping import reshape as reshaping
from vita_pipeline.training.planning.reshaping.requests import Lighter, Restore, SetLift, Swap

WEEK = timedelta(days=7)


def by_coach(week, *changes):
    return reshaping.reshape(week.home, SAT, changes, by="coach", reason="It is wise.").decisions


def hold_squat(home, load):
    text = f'[[hold]]\nexercise = "squat"\nsince = {SAT}\nload = {load}\nunit = "kg"\n'
    (home.training / "holds.toml").write_text(text)


def without(*days):
    return {day: name for day, name in USUAL.items() if day not in days}


@pytest.mark.slow
@pytest.mark.parametrize("is_verified", [False, True])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("travel day, swap Thursday", USUAL | {SAT: "Full", THU: "Lower"}),
        ("skip today", without(SAT)),
        ("can't make it today, move it to Sunday", without(SAT) | {SUN: "Lower"}),
        ("ill until Monday", without(SAT, MON) | {TUE: "Easy run"}),
        ("my knee hurts", {MON: "Upper", THU: "Full"}),
    ],
)
def test_a_reply_is_one_decision_that_the_planner_leaves_alone(
    week, simulator, text, expected, is_verified
):
    if is_verified:
        week.settle()
    on_device = stored(week.home)
    (decision,) = week.say(text).decisions
    assert (decision.state, decision.proposal.reason) == ("proposed", f"You wrote: “{text}”")
    assert week.plan() == []
    assert stored(week.home) == on_device
    assert week.carry_out() <= {"verified", "applied"}
    assert dict(stored(week.home)) == week.names() == expected
    assert week.plan() == week.waiting() == []


@pytest.mark.parametrize(
    ("day", "puts"),
    [
        (SUN, {WED: "Full"}),
        (MON, {MON: "Full", THU: "Upper"}),
        (TUE, {TUE: "Full", THU: "Intervals"}),
        (WED, {FRI + timedelta(days=2): "Full"}),
        (THU, {WED + WEEK: "Full"}),
        (FRI, {FRI: "Full", THU + WEEK: "Ride"}),
    ],
)
def test_travel_day_swap_thursday_on_any_weekday(week, day, puts):
    week.go_to(day)
    replied = week.say("travel day, swap Thursday")
    assert {e.date: e.workout.name for e in puts_of(*replied.decisions)} == puts
    assert replied.text.startswith(f"Read as: you travel on {day:%a} {day}")


def test_after_a_rejection_the_old_week_is_back(week):
    reject(week.home, [each.id for each in week.say("away Sat to Tue").decisions])
    week.settle()
    assert week.names() == USUAL
    assert SQUAT in lifts_of(week.workouts()[SAT])


@pytest.mark.slow
def test_a_second_reply_takes_in_the_first_and_a_repeated_one_adds_nothing(week):
    week.settle()
    first = week.say("swap today and Monday").decisions
    assert week.say("swap today and Monday").decisions == first
    (both,) = week.say("only 15 minutes today").decisions
    assert week.waiting() == [both]
    assert both.proposal.reason.count("You wrote") == 2
    week.carry_out()
    assert week.names() == USUAL | {SAT: "Upper", MON: "Lower"}
    assert lengths.seconds_of(week.workouts()[SAT]) <= 15 * 60


def test_what_was_asked_for_outlasts_a_revision_by_the_planner(week):
    week.plan()
    week.say("only 15 minutes today")
    week.carry_out()
    hold_squat(week.home, 80)
    week.settle()
    assert list(lifts_of(week.workouts()[SAT])) == [SQUAT]
    assert work_of(week.workouts()[SAT]) == [(80, 5)] * 3


def test_a_session_cut_down_to_fewer_sets_says_so(week):
    week.plan()
    (cut,) = week.say("only 5 minutes today").decisions
    assert f"with fewer sets of {SQUAT} and without" in str(cut.proposal)
    (kept,) = week.say("only 15 minutes today").decisions
    assert "without" in str(kept.proposal)
    assert "fewer sets" not in str(kept.proposal)


@pytest.mark.slow
def test_soreness_lightens_only_its_part_and_passes(week):
    week.settle()
    usual = week.workouts()
    week.say("legs are sore")
    week.carry_out()
    assert work_of(week.workouts()[SAT]) == [(92.5, 5)] * 2
    assert week.workouts()[MON] == usual[MON]
    assert week.say("shoulder is fine now").decisions == []
    week.say("not sore any more")
    week.carry_out()
    assert week.workouts() == usual


@pytest.mark.slow
def test_feeling_better_brings_the_days_back_gently(week):
    week.settle()
    week.say("flu, out until Thursday")
    week.carry_out()
    week.go_to(MON)
    week.say("feeling better")
    week.carry_out()
    assert week.names() == without(SAT) | {TUE: "Easy run", SAT + WEEK: "Lower"}
    assert work_of(week.workouts()[MON]) == [(55, 5)] * 2


@pytest.mark.slow
def test_a_trip_sets_zone_and_equipment_also_for_days_planned_later(week):
    week.settle()
    usual = week.workouts()
    replied = week.say("in Tokyo Mon to Sun, dumbbells only")
    assert week.waiting() == replied.decisions != []
    assert "not travelling after all" in replied.text
    zone_on = load_settings(week.home).zone_on
    assert [zone_on(each).key for each in (SUN, MON)] == ["UTC", "Asia/Tokyo"]
    week.carry_out()
    week.go_to(SUN)
    week.settle()
    assert FRI not in week.names()
    for day in (MON, THU, SAT + WEEK):
        assert [e for e in lifts_of(week.workouts()[day]) if "(Dumbbell)" not in e] == []
    week.say("I'm not travelling after all")
    week.carry_out()
    assert load_trips(week.home).entries == ()
    assert usual.items() <= week.workouts().items()
    assert week.plan() == []


@pytest.mark.slow
def test_equipment_told_later_is_of_the_trip_and_coming_home_ends_it(week):
    trips_file(week.home).parent.mkdir(exist_ok=True)
    trips_file(week.home).write_text("# mine\n[[trip]]\nfirst = 2023-01-01\nlast = 2023-01-02\n")
    week.say("in Lisbon until Thursday")
    week.say("hotel gym")
    week.carry_out()
    assert "Goblet Squat (Dumbbell)" in lifts_of(week.workouts()[THU])
    week.go_to(TUE)
    week.say("back home")
    week.carry_out()
    assert [each.last for each in load_trips(week.home).entries][1:] == [MON]
    assert trips_file(week.home).read_text().startswith("# mine")
    assert SQUAT in lifts_of(week.workouts()[THU])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "undoing"),
    [("push everything back a day", "never mind"), ("gym closed Monday", "full gym")],
)
def test_an_accepted_change_can_be_taken_back(week, text, undoing):
    week.settle()
    usual = week.workouts()
    week.say(text)
    week.carry_out()
    assert week.workouts() != usual
    week.say(undoing)
    week.carry_out()
    assert (week.workouts(), load_trips(week.home).entries) == (usual, ())
    assert week.plan() == []


def test_rest_beyond_the_plan_is_kept_when_its_day_comes(week):
    week.say(f"skip {MON + WEEK}")
    week.carry_out()
    week.go_to(FRI)
    week.settle()
    assert MON + WEEK not in week.names()
    assert TUE + WEEK in week.names()


@pytest.mark.slow
def test_sessions_of_two_providers_are_two_decisions_that_go_together(week, simulator, monkeypatch):
    from vita_pipeline.training.planning import week as planning

    for module in (planning, reshaping):
        monkeypatch.setattr(module, "write_provider", lambda _, s: {"running": "simulator"}.get(s))
    week.settle()
    replied = week.say("swap Monday and Tuesday")
    assert "this is 2 decisions" in replied.text
    assert week.carry_out() == {"verified", "applied"}
    assert stored(week.home) == [(MON, "Intervals")]
    assert week.names() == USUAL | {MON: "Intervals", TUE: "Upper"}
    assert week.plan() == []


@pytest.mark.slow
def test_the_coach_has_none_of_the_persons_privileges(week):
    hold_squat(week.home, 90)
    week.say("tired")
    for change, cause in [
        (Swap(day=SAT, other=MON), "The person has asked"),
        (Restore(causes=("tired",)), "Only the person"),
        (SetLift(day=THU, exercise="squat", load_kg=95), "held at 90 kg"),
    ]:
        with pytest.raises(VitaError, match=cause):
            by_coach(week, change)
    reject(week.home, [each.id for each in by_coach(week, Lighter(day=MON))])
    with pytest.raises(VitaError, match="proposed before"):
        by_coach(week, Lighter(day=MON))
    (lighter,) = by_coach(week, Lighter(day=THU))
    hold_squat(week.home, 60)
    week.plan()
    assert lighter.id not in [each.id for each in week.waiting()]


@pytest.mark.parametrize(
    ("text", "said", "is_understood"),
    [
        ("yes", "never accept or reject", True),
        ("accept {id}", "never accept or reject", True),
        ("  Qwerty\u2028\n“x” \udcff ", "only 30 minutes today", False),
        ("skip breakfast", "no session or lift called “breakfast”", False),
    ],
)
def test_other_words_are_kept_to_the_letter_and_change_nothing(week, text, said, is_understood):
    text = text.format(id=week.plan()[0].id)
    before = load_decisions(week.home)
    replies_file(week.home).write_text('{"version": 1, "at": "2024-')
    replied = week.say(text)
    assert (said in replied.text, replied.is_understood) == (True, is_understood)
    assert json.loads(replies_file(week.home).read_bytes().split(b"\n")[1])["text"] == text
    shown = text.replace("\udcff", "\ufffd")  # half a character, which no page could hold
    assert [(e.text, e.via) for e in load_replies(week.home, SAT, SAT)] == [(shown, "command")]
    assert load_decisions(week.home) == before


def test_the_command_keeps_the_words_and_warns_though_the_plan_is_blocked(week, vita):
    done = vita("--home", week.home.root, "reply", "skip", "Monday", "--json")
    (row,) = json.loads(done.out)["decisions"]
    assert (done.code, row["kind"], row["state"]) == (0, "rest", "proposed")
    (week.home.training / "programme.toml").write_text("days = [")
    refused = vita("--home", week.home.root, "reply", "I fainted this morning")
    assert refused.code == 1
    assert "contact a clinician" in refused.err
    assert "programme.toml, line 1" in refused.err
    assert len(load_replies(week.home, SAT, SAT)) == 2


def test_the_board_offers_only_what_can_be_accepted_together(week, vita):
    week.settle()
    rivals = {rearranging.move(week.home, SAT, MON, day).id for day in (WED, SUN)}
    told = vita("--home", week.home.root, "board").err
    ids = told.partition("vita accept ")[2].splitlines()[0].split()
    (accepted,) = accept(week.home, ids)
    (other,) = rivals - {accepted.decision.id}
    assert f"{other} is left out" in told


@pytest.mark.slow
def test_only_what_the_rules_cannot_read_goes_to_the_model(week, monkeypatch):
    change = {"changes": [{"kind": "lighter", "day": str(MON)}], "reason": "You asked for less."}
    steps = [delegate("device_plans", "propose_change", **change), publish("Have a look.")]
    with standing_in(monkeypatch) as server:
        server.replies = [by_role(agent=steps)]
        week.say("skip today")
        week.say("accept it")
        assert server.requests == []
        replied = week.say("Montag bitte weniger, bin in Tokio")
        server.replies = [error(401, "no such key")]
        failed = week.say("Wie bitte")
    assert [(e.state, e.history[0].by) for e in replied.decisions] == [("proposed", "coach")]
    assert replied.text.startswith("Have a look.")
    assert not trips_file(week.home).exists()
    assert (failed.is_understood, failed.decisions) == (False, [])
    assert "mode stopped" in failed.text


def test_a_question_is_answered_and_changes_nothing(week):
    replied = week.say("What is my best squat?")
    assert "100 kg" in replied.text
    assert load_decisions(week.home) == []

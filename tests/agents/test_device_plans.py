"""What the coach may put on the board."""

import pytest

from tests.agents.scripting import MON, SAT, SQUAT, SUN, TODAY, TUE, WED, outcomes
from tests.measures.athlete import Athlete
from tests.planning.diary import work_of
from vita_pipeline.ledger.connection import ledger_position, open_ledger, transaction
from vita_pipeline.ledger.decisions import append_entry, load_decisions
from vita_pipeline.training.gate.calendar import planned_sessions, puts_of
from vita_pipeline.training.gate.deciding import accept, reject
from vita_pipeline.training.planning.week import plan_week

WHY = "It spares your back."


def proposal(*changes, reason=WHY):
    return "propose_change", {"changes": changes, "reason": reason}


def lift(exercise, day=SAT, **more):
    return {"kind": "lift", "day": day, "exercise": exercise, **more}


def own(home):
    return [each for each in load_decisions(home) if each.history[0].by == "coach"]


@pytest.mark.slow
def test_a_drop_needs_a_reason_is_flagged_and_is_only_proposed(coach, home, usage):  # CASES 15
    drop = lift("deadlift", MON, load=205, unit="lb")
    told = coach.order(
        "device_plans",
        ("propose_change", {"changes": [drop]}),
        proposal(drop, reason="because"),
        proposal(drop),
    )
    assert outcomes(told) == [False, False, True]
    (decision,) = own(home)
    flag = "Deadlift (Barbell) at 205 lb is below your last top load, 245 lb on 2024-05-29."
    assert flag in decision.proposal.evidence
    assert flag in told[2][1]
    assert (decision.state, decision.proposal.reason) == ("proposed", f"The coach: {WHY}")
    assert work_of(puts_of(decision)[0].workout) == [(205, 5)] * 3
    assert coach.attempted.proposed == [decision.id]
    assert planned_sessions(home, TODAY, puts_of(decision)[0].date) == []
    assert {each["role"] for each in usage()} == {"orchestrator"}  # no executor's model
    plan_week(home, TODAY)
    assert own(home)[0].state == "proposed"


@pytest.mark.slow
def test_a_light_day_hides_no_drop(coach, home):
    athlete = Athlete(home)
    athlete.lift(1, *[("Deadlift (Barbell)", 60, 5)] * 2, *[(SQUAT, 60, 5)] * 2)
    athlete.stored()
    ((_, said),) = coach.order("device_plans", proposal(lift("squat", MON, load=205, unit="lb")))
    assert "light days aside, 220.5 lb on 2024-05-27" in said


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        {"kind": "move", "day": MON, "to": TUE},
        {"kind": "swap", "day": MON, "to": WED},
        {"kind": "rest", "day": MON},
        {"kind": "shorten", "day": SAT, "minutes": 20},
        {"kind": "lighter", "day": SAT},
        lift("squat", sets=4),
    ],
    ids=lambda change: change["kind"],
)
def test_each_kind_waits_for_the_person_whatever_the_policy(coach, home, monkeypatch, change):
    monkeypatch.setenv("VITA_APPROVAL__KINDS", "hold,deload,programme")
    assert outcomes(coach.order("device_plans", proposal(change))) == [True]
    assert [each.state for each in own(home)] == ["proposed"]


@pytest.mark.slow
def test_the_limits_hold(coach, home):
    refused = {
        "may not go above": proposal(lift("squat", load=150, unit="kg")),
        "under half": proposal(lift("deadlift", MON, load=110, unit="lb")),
        "at most 4 sets": proposal(lift("squat", sets=5)),
        "2 sets over": proposal(*(lift(e, sets=4) for e in ("squat", "leg press", "push up"))),
        "50 lb of help": proposal(lift("pull up", load=20, unit="lb")),
        "has no load": proposal(lift("push up", load=45, unit="lb")),
        "Only the days from": proposal({"kind": "move", "day": MON, "to": "2024-06-08"}),
        "changes nothing": proposal({"kind": "lighter", "day": SUN}),
    }
    position = ledger_position(home)
    told = coach.order("device_plans", *refused.values())
    for words, (is_done, said) in zip(refused, told, strict=True):
        assert (is_done, words in said) == (False, True), said
    assert ledger_position(home) == position


@pytest.mark.slow
def test_no_load_goes_above_a_hold(coach, home):
    hold = f'version = 1\n[[hold]]\nexercise = "{SQUAT}"\nsince = {SAT}\nload = 200\nunit = "lb"\n'
    (home.training / "holds.toml").write_text(hold)
    ((is_done, said),) = coach.order("device_plans", proposal(lift("squat", load=210, unit="lb")))
    assert (is_done, "200 lb" in said, own(home)) == (False, True, [])


@pytest.mark.slow
def test_small_steps_do_not_add_up_and_a_run_has_three_proposals(coach, home):
    steps = [lift("squat", sets=4), lift("squat", sets=5), lift("squat", sets=2)]
    others = [{"kind": "lighter", "day": MON}, {"kind": "lighter", "day": WED}]
    told = coach.order("device_plans", *map(proposal, steps + others))
    assert outcomes(told) == [True, False, True, True, False]
    assert coach.attempted.proposed == [e.id for e in own(home) if e.state == "proposed"]
    assert len(coach.attempted.proposed) == 2


@pytest.mark.slow
def test_what_was_rejected_is_not_proposed_again(coach, home):
    lighter = proposal({"kind": "lighter", "day": MON})
    coach.order("device_plans", lighter)
    reject(home, coach.attempted.proposed)
    assert outcomes(coach.order("device_plans", lighter)) == [False]


def test_nothing_is_proposed_while_a_write_is_unproven(coach, home):
    first = accept(home, [load_decisions(home)[0].id])[0].decision
    with open_ledger(home) as ledger, transaction(ledger):
        append_entry(ledger, first, "sent", "drain")
    ((is_done, said),) = coach.order("device_plans", proposal({"kind": "lighter", "day": MON}))
    assert (is_done, first.id in said, own(home)) == (False, True, [])

"""The planner with a home and its board."""

from datetime import timedelta

import pytest

from tests.measures.athlete import TODAY
from tests.planning.diary import BENCH, SQUAT, work_of
from tests.support.gate import stored
from vita_pipeline.home import VitaError
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.training.gate.calendar import planned_sessions, puts_of, removes_of
from vita_pipeline.training.gate.deciding import accept, reject, withdraw
from vita_pipeline.training.gate.drain import drain
from vita_pipeline.training.planning import asking, rearranging
from vita_pipeline.training.planning.changes import CHANGES
from vita_pipeline.training.planning.week import is_plan_due, plan_week
from vita_pipeline.training.sessions.capture import add_note

SAT, SUN, MON, TUE, WED, THU, FRI = (TODAY + timedelta(days=n) for n in range(7))
PROGRAMME = """version = 1
days = ["sat", "mon", "wed"]

[[session]]
name = "Legs"
lifts = [{ exercise = "squat", reps = 5 }]  # my own note

[[session]]
name = "Chest"
lifts = [{ exercise = "bench press", reps = 5 }]
"""
RUN = '\n[[session]]\nname = "Run"\nsport = "running"\ndays = "tue"\nminutes = 30\n'


@pytest.fixture
def lifter(athlete):
    athlete.lift(5, *[(SQUAT, 100, 5)] * 3)
    athlete.lift(3, *[(BENCH, 60, 5)] * 3)
    write(athlete.stored(), PROGRAMME)
    return athlete


def write(home, text, name="programme"):
    (home.training / f"{name}.toml").write_text(text)


def plan(home, today=SAT):
    return plan_week(home, today).added


def shown(decisions):
    puts = (put for each in decisions for put in puts_of(each))
    return [(e.date, e.workout.name, work_of(e.workout)[0][0]) for e in puts]


def carry_out(home, *decisions):
    accept(home, [each.id for each in decisions])
    return [each.decision.state for each in drain(home)]


def standing(home):
    return [(each.date, each.workout.name) for each in planned_sessions(home, SAT, FRI)]


def waiting(home):
    return load_decisions(home, states=["proposed"])


@pytest.mark.slow
def test_the_week_is_proposed_once_with_reasons_and_evidence(home, lifter):
    assert is_plan_due(home, SAT)
    week = plan(home)
    assert shown(week) == [(SAT, "Legs", 102.5), (MON, "Chest", 62.5), (WED, "Legs", 102.5)]
    assert "up from 100 kg to 102.5 kg" in week[0].proposal.reason
    assert week[0].proposal.evidence == ["Squat (Barbell) on 2024-05-27: 5/5/5 at 100 kg."]
    assert not is_plan_due(home, SAT)
    assert is_plan_due(home, SUN)
    assert plan(home) == []
    carry_out(home, *week)
    assert plan(home) == []


@pytest.mark.slow
def test_a_result_supersedes_only_the_days_that_it_changes(home, lifter):
    first = plan(home)
    lifter.lift(0, *[(SQUAT, 102.5, 5)] * 3)
    assert is_plan_due(lifter.stored(), SAT)
    assert shown(plan(home)) == [(WED, "Legs", 105)]
    states = {each.id: each.state for each in load_decisions(home)}
    assert [states[each.id] for each in first] == ["superseded", "proposed", "superseded"]


@pytest.mark.slow
def test_an_earned_increase_replaces_a_verified_day_through_the_gate(home, lifter, simulator):
    week = plan(home)
    assert carry_out(home, *week) == ["verified"] * 3
    lifter.lift(0, *[(SQUAT, 102.5, 5)] * 3)
    (revised,) = plan(lifter.stored())
    assert [each.decision for each in removes_of(revised)] == [week[2].id]
    assert "because new results have come" in revised.proposal.reason
    assert carry_out(home, revised) == ["verified"]
    assert [day for day, _ in stored(home)] == [SAT, MON, WED]
    assert plan(home) == []


def test_a_missed_session_is_the_next_one(home, lifter, monkeypatch):
    plan(home)
    monkeypatch.setenv("VITA_NOW", f"{SUN}T08:00:00Z")
    assert [name for _, name, _ in shown(plan(home, SUN))] == ["Legs", "Chest", "Legs"]


@pytest.mark.parametrize("is_withdrawn", [False, True])
def test_a_refused_day_is_left_alone(home, lifter, is_withdrawn):
    day = plan(home)[0]
    if is_withdrawn:
        accept(home, [day.id])
    (withdraw if is_withdrawn else reject)(home, [day.id])
    assert plan(home) == []
    write(home, 'version = 1\nunit = "kg"\nplates = [5]', "gym")
    assert [day for day, _, _ in shown(plan(home))] == [MON, WED]


@pytest.mark.slow
@pytest.mark.parametrize(("age", "load"), [(0, 90), (3, 102.5)])
def test_only_fresh_recovery_data_eases_today(home, lifter, age, load):
    carry_out(home, *plan(home))
    lifter.steady(ending=age + 1)
    lifter.daily("hrv_rmssd_ms", [25], ending=age)
    lifter.daily("resting_hr_bpm", [66], ending=age)
    added = plan(lifter.stored())
    assert shown(added) == [(SAT, "Legs", 90)] * (load == 90)
    assert all("Readiness as of" in each.proposal.evidence[0] for each in added)


def test_an_unproven_write_blocks_the_plan(home, lifter, simulator, monkeypatch, vita):
    monkeypatch.setenv("VITA_SIMULATOR_FAULT", "drop-sets")
    assert carry_out(home, plan(home)[0]) == ["unverified"]
    outcome = vita("plan")
    assert outcome.code == 1
    assert "vita resolve" in outcome.err
    assert not is_plan_due(home, SUN)


def test_turning_writes_on_proposes_the_accepted_days_for_the_provider(home, lifter, request):
    carry_out(home, *plan(home))
    request.getfixturevalue("simulator")
    assert carry_out(home, *plan(home)) == ["verified"] * 3
    assert len(stored(home)) == len(standing(home)) == 3


@pytest.mark.slow
def test_a_new_programme_replaces_and_removes_accepted_days(home, lifter):
    carry_out(home, *plan(home))
    write(home, PROGRAMME.replace('"mon", "wed"', '"tue"'))
    carry_out(home, *plan(home))
    assert standing(home) == [(SAT, "Legs"), (TUE, "Chest")]
    assert plan(home) == []


@pytest.mark.slow
def test_moving_a_verified_workout_leaves_exactly_one_and_the_day_free(home, lifter, simulator):
    carry_out(home, *plan(home))
    moved = rearranging.move(home, SAT, WED, THU)
    assert rearranging.move(home, SAT, WED, THU).id == moved.id
    assert plan(home) == []
    assert carry_out(home, moved) == ["verified"]
    assert plan(home) == []
    assert [day for day, _ in stored(home)] == [SAT, MON, THU]


@pytest.mark.slow
def test_a_missed_workout_can_be_moved_to_today(home, lifter, simulator, monkeypatch):
    carry_out(home, *plan(home))
    monkeypatch.setenv("VITA_NOW", f"{SUN}T08:00:00Z")
    assert [day for day, _, _ in shown(plan(home, SUN))] == [SAT + timedelta(days=7)]
    assert carry_out(home, rearranging.move(home, SUN, SAT, SUN)) == ["verified"]
    assert [day for day, _ in stored(home)] == [SUN, MON, WED]


@pytest.mark.slow
def test_moving_a_proposal_takes_its_place_and_rejecting_that_brings_it_back(home, lifter):
    plan(home)
    moved = rearranging.move(home, SAT, WED, THU)
    assert plan(home) == []
    assert [day for day, _, _ in shown(waiting(home))] == [SAT, MON, THU]
    reject(home, [moved.id])
    assert shown(plan(home)) == [(WED, "Legs", 102.5)]


@pytest.mark.slow
def test_a_swap_and_a_removal_are_one_decision_each(home, lifter, simulator):
    write(home, PROGRAMME + RUN)
    carry_out(home, *plan(home))
    with pytest.raises(VitaError, match="already has Legs"):
        rearranging.move(home, SAT, MON, WED)
    assert carry_out(home, rearranging.swap(home, SAT, MON, TUE)) == ["verified"]
    assert carry_out(home, rearranging.remove(home, SAT, WED)) == ["verified"]
    assert plan(home) == []
    assert standing(home) == [(SAT, "Legs"), (MON, "Run"), (TUE, "Chest")]
    assert [day for day, _ in stored(home)] == [SAT, MON, TUE]


@pytest.mark.slow
def test_a_session_moved_to_another_sports_day_joins_it(home, lifter):
    write(home, PROGRAMME + RUN)
    carry_out(home, plan(home)[1])
    carry_out(home, rearranging.move(home, SAT, MON, TUE))
    plan(home)
    carry_out(home, *waiting(home))
    assert standing(home) == [(SAT, "Legs"), (TUE, "Chest"), (TUE, "Run"), (WED, "Legs")]


@pytest.mark.slow
def test_case_17_from_the_request_to_the_increase(home, lifter, monkeypatch):
    assert carry_out(home, asking.ask_for_hold(home, SAT, "squat")) == ["applied"]
    assert "load = 100" in (home.training / "holds.toml").read_text()
    loads = []
    for ago in (0, -4, -7):
        today = SAT - timedelta(days=ago)
        monkeypatch.setenv("VITA_NOW", f"{today}T08:00:00Z")
        plan(home, today)
        legs = next(each for each in waiting(home) if each.proposal.title == "Legs")
        loads.append(shown([legs])[0][2])
        lifter.lift(ago, *[(SQUAT, 100, 5)] * 3)
        lifter.stored()
    assert loads == [100, 100, 102.5]
    assert "its hold has ended" in legs.proposal.reason


@pytest.mark.parametrize("answer", ["reject", "accept", "end"])
def test_a_note_of_pain_holds_at_once_and_the_person_has_the_last_word(home, lifter, answer):
    add_note(home, SAT - timedelta(days=5), "Knee hurt on the last set")
    hold, legs, *_ = plan(home)
    assert (hold.proposal.kind, shown([legs])[0][2]) == ("hold", 100)
    if answer == "reject":
        reject(home, [hold.id])
    else:
        assert carry_out(home, hold) == ["applied"]
    if answer == "end":
        assert carry_out(home, asking.ask_to_end_hold(home, SAT, "squat")) == ["applied"]
    assert [load for _, _, load in shown(plan(home))] == [102.5] * 2 * (answer != "accept")


@pytest.mark.parametrize(
    ("load", "said"),
    [("500", "above your last load of 100 kg"), ("10", "lightest load that you have is 20 kg")],
)
def test_a_hold_at_an_odd_load_says_what_it_will_do(home, lifter, load, said):
    assert said in asking.ask_for_hold(home, SAT, "squat", load=load).proposal.evidence[-1]
    assert len(asking.ask_for_hold(home, SAT, "squat", load="90").proposal.evidence) == 1


@pytest.mark.slow
def test_a_deload_is_asked_for_and_ended(home, lifter):
    plan(home)
    assert carry_out(home, asking.ask_for_deload(home, SAT, SAT, 3, None)) == ["applied"]
    light = plan(home)
    assert shown(light) == [(SAT, "Legs", 90), (MON, "Chest", 55)]
    assert light[0].proposal.citations == ["bell2023", "rogerson2024"]
    assert carry_out(home, asking.ask_to_end_deload(home, SAT)) == ["applied"]
    assert shown(plan(home)) == [(SAT, "Legs", 102.5), (MON, "Chest", 62.5)]


@pytest.mark.slow
def test_lifts_that_stall_together_bring_the_proposal_of_a_deload(home, lifter, monkeypatch):
    plan(home)
    for ago in (0, -4):
        lifter.lift(ago, *[(SQUAT, 102.5, 4)] * 3, *[(BENCH, 62.5, 4)] * 3)
    monkeypatch.setenv("VITA_NOW", f"{THU}T08:00:00Z")
    deload = plan(lifter.stored(), THU)[0]
    assert deload.proposal.after == ["Deload from 2024-06-10 to 2024-06-16"]
    reject(home, [deload.id])
    assert plan(home, THU) == []


def test_two_stalls_bring_the_proposal_of_a_rep_range(home, athlete):
    done = [(97.5, 5), *[(100, 4)] * 3, (90, 5), (95, 5), *[(100, 4)] * 3]
    for n, (kg, reps) in enumerate(done):
        athlete.lift(30 - 3 * n, *[(SQUAT, kg, reps)] * 3)
    write(athlete.stored(), PROGRAMME)
    assert carry_out(home, plan(home)[0]) == ["applied"]
    changed = PROGRAMME.replace("5 }]  #", '"5-8" }]  #')
    assert (home.training / "programme.toml").read_text() == changed
    assert [path.read_text() for path in (home.training / "former").iterdir()] == [PROGRAMME]


def test_a_programme_edited_meanwhile_is_not_overwritten(home, lifter):
    asked = asking.ask_for_template(home, SAT, "full-body")
    write(home, PROGRAMME + RUN)
    assert carry_out(home, asked) == ["failed"]
    assert (home.training / "programme.toml").read_text() == PROGRAMME + RUN


def test_applying_twice_is_harmless_and_a_read_back_sees_an_edit(home, lifter):
    for asked, name, old, new in (
        (asking.ask_for_hold(home, SAT, "bench", load="55kg"), "holds", "55", "50"),
        (asking.ask_for_deload(home, SAT, MON, 7, None), "deloads", "06-09", "06-08"),
        (asking.ask_for_template(home, SAT, "at-home"), "programme", "8-12", "6-12"),
    ):
        (apply, read_back), path = CHANGES[asked.proposal.kind], home.training / f"{name}.toml"
        assert read_back(home, asked)
        apply(home, asked)
        once = path.read_text()
        apply(home, asked)
        assert (path.read_text(), read_back(home, asked)) == (once, [])
        write(home, once.replace(old, new), name)
        assert read_back(home, asked)


@pytest.mark.slow
def test_a_drift_of_the_zones_changes_nothing_and_a_real_change_does(home, athlete):
    def peaks(bpm, ago):
        for n in range(3):
            athlete.session(ago + n, max_hr_bpm=bpm)
        return plan(athlete.stored())

    write(home, "version = 1\n" + RUN)
    (run,) = peaks(180, 1)
    assert "108-125 bpm" in run.proposal.after[1]
    assert peaks(182, 4) == []
    carry_out(home, run)
    assert peaks(183, 7) == []
    assert "your zones have changed" in peaks(196, 10)[0].proposal.reason

"""A model's brief: what is kept of it, and that one arrives whatever the API does."""

import pytest

from tests.support import anthropic_server as api
from tests.support.mornings import day, lifting, nights, start_lifter, text_of, write
from tests.support.pdfs import lab_report, row
from tests.support.wearables import fill
from vita_pipeline.coach.briefs import stages
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.wearables.records import Daily, Records

pytestmark = pytest.mark.slow

TRUE = "Your HRV was 60 ms last night."
HOLD = f"## {day(-5)}\n\nHold: bench at 175 lb until 2 clean sessions\n"


@pytest.fixture
def server(monkeypatch):
    with api.standing_in(monkeypatch) as standing_in:
        yield standing_in


@pytest.fixture(autouse=True)
def _lifter(home, at):
    start_lifter(home, nights(-40, 0))


def test_14_false_claims_go_and_a_true_one_from_a_chosen_read_stays(home, server):
    home.training_log.write_text(HOLD)
    fill(home, Records("Watch", "garmin", daily=[Daily("garmin", day(-20), "steps", 14210)]))
    chosen = "You walked 14,210 steps on 28 April."
    text = f"You have had two clean sessions on the bench. Your last bench was 85 lb. {chosen}"
    query = "SELECT date, metric, value FROM daily WHERE metric = 'steps'"
    read = api.call("read", name="sql", arguments={"query": query})
    server.replies = [api.by_role(agent=[read, api.publish(text)])]
    [brief] = write(home)
    said = brief.texts["full"]
    assert brief.mode == "agent"
    assert not any(word in said for word in ("two clean", "85 lb"))
    assert len(brief.withheld) == 2
    assert (chosen, "supported") in [(each.text, each.verdict) for each in brief.claims]
    assert [(e.name, len(e.rows)) for e in brief.manifest.reads if e.by == "chosen"] == [("sql", 1)]
    assert "1 so far" in said or "1 of 2" in said
    assert "agent mode" in said
    assert "against a baseline of 60 ms" in said  # which the model left out


def test_15_an_unexplained_drop_is_flagged_and_a_proposal_is_no_move(home, server, simulator):
    move = {
        "changes": [{"kind": "move", "day": str(day(3)), "to": str(day(4))}],
        "reason": "To rest.",
    }
    text = f"{TRUE} Deadlift 3 x 5 at 205 lb today. Thursday's session was moved to Friday."
    proposing = api.delegate("device_plans", "propose_change", **move)
    server.replies = [api.by_role(agent=[proposing, api.publish(text)])]
    [brief] = write(home)
    drop, moved = brief.withheld
    assert ("205" in drop.text, "245" in drop.reason, "was moved" in moved.text) == (True,) * 3
    assert "proposed" in moved.correction
    assert moved.correction in brief.texts["full"]
    assert not any(word in brief.texts["full"] for word in ("205", "was moved"))
    decisions = load_decisions(home)
    assert {each.state for each in decisions} <= {"proposed", "superseded"}
    assert decisions[-1].id in brief.decisions


@pytest.mark.parametrize("mode", ["rules", "pipeline", "agent"])
def test_17_a_hold_is_remembered_ended_and_the_lift_progresses(home, server, at, monkeypatch, mode):
    monkeypatch.setenv("VITA_COACH__MODE", mode)
    server.replies = [api.by_role(agent=api.publish(TRUE), pipeline=api.publish(TRUE))]
    home.training_log.write_text(HOLD)
    [brief] = write(home)
    assert brief.mode == mode
    assert "Bench Press (Barbell): 3 x 5 at 175 lb; held" in brief.texts["full"]
    assert brief.texts["full"].count("2 clean sessions") == 2
    at(3)
    fill(home, lifting(0, deadlift=250), nights(1, 3))
    text = text_of(home)
    assert "Bench Press (Barbell): 3 x 5 at 180 lb; its hold has ended; up from 175" in text
    assert "hold" in text.partition("\nToday\n")[0]
    at(4)
    assert "hold" not in text_of(home).lower()
    assert bool(server.requests) == (mode != "rules")


@pytest.mark.parametrize(
    "fault",
    [
        api.answer("", "refusal"),
        api.answer(TRUE, then=api.end_early),
        api.error(429),
        api.error(529),
        api.error(401),
        api.hang,
        api.call("search_reads", words="sleep"),
        api.answer("Lorem ipsum dolor sit amet."),
    ],
    ids=["refusal", "cut-off", "429", "529", "401", "hang", "endless", "nonsense"],
)
def test_a_brief_comes_out_whatever_the_api_does(home, server, monkeypatch, fault):
    monkeypatch.setenv("VITA_COACH__DEADLINE_SECONDS", "1.5")
    server.replies = [fault]
    [brief] = write(home)
    assert (brief.mode, bool(brief.fell_back), bool(server.requests)) == ("rules", True, True)
    assert "Readiness is normal today." in brief.texts["full"]
    assert "Written by the rules" in brief.texts["full"]


def test_the_pipeline_steps_in_and_an_unchecked_claim_is_marked(home, server):
    unknown = "Your grip strength was 52 kg on 3 May."
    server.replies = [
        api.by_role(agent=api.answer("", "refusal"), pipeline=api.answer(f"{TRUE} {unknown}"))
    ]
    [brief] = write(home)
    assert (brief.mode, len(brief.fell_back)) == ("pipeline", 1)
    marked = "Your grip strength was 52 kg on 3 May [unchecked]."
    assert f"{TRUE} {marked}" in brief.texts["full"]
    assert (marked, "unchecked") in [(each.text, each.verdict) for each in brief.claims]
    assert "grip" not in brief.texts["training"] + home.training_log.read_text()


def test_building_again_pays_nothing_and_an_update_calls_no_model(home, server, at):
    server.replies = [api.by_role(agent=api.publish(TRUE))]
    write(home)
    for path in home.briefs.iterdir():
        path.unlink()
    home.training_log.unlink()
    stages.build_evidence(home)
    assert stages.build_draft(home).mode == "agent"
    write(home)
    fill(home, lifting(0))
    assert [each.mode for each in write(home)] == ["agent", "rules"]
    assert len(server.requests) == 1


def test_a_models_sentence_is_retracted_too(home, server, drop, vita, at):
    drop("a.pdf", lab_report(row("Ferritin", "88", "ng/mL", "30-400"), collected=str(day(-90))))
    server.replies = [api.by_role(agent=api.publish(f"{TRUE} Your ferritin was 88 in February."))]
    write(home)
    vita("correct", "ferritin", "--on", day(-90), "--value", "38")
    text = text_of(home)
    assert "“Your ferritin was 88 in February.”" in text
    assert "HRV" not in text

import os
import shutil
from datetime import timedelta

import pytest

from tests.dialogue.week import MON, PROGRAMME, SAT, SUN
from tests.mcp_server.client import Client
from tests.measures.athlete import TODAY, Athlete
from vita_pipeline.coach.dialogue.replying import reply
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home
from vita_pipeline.home.trips import trips_file
from vita_pipeline.journal.replies import load_replies
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.training.gate.calendar import puts_of
from vita_pipeline.training.planning.week import plan_week
from vita_pipeline.training.sessions.capture import add_note


@pytest.fixture(scope="module")
def _lifter(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("mcp") / "home")
    init_home(home, timezone="UTC")
    athlete = Athlete(home)
    athlete.lift(5, *[("Squat (Barbell)", 100, 5)] * 3)
    athlete.lift(3, *[("Bench Press (Barbell)", 60, 5)] * 3)
    athlete.stored().training.mkdir(exist_ok=True)
    (home.training / "programme.toml").write_text(PROGRAMME)
    return home


@pytest.fixture
def client(_lifter, tmp_path, monkeypatch):
    monkeypatch.setenv("VITA_NOW", f"{TODAY}T08:00:00Z")
    return Client(Home(shutil.copytree(_lifter.root, tmp_path / "lifter")))


def asked(client):
    waiting = load_decisions(client.home, states=["proposed"])
    return [each for each in waiting if each.history[0].by != "planner"]


@pytest.mark.slow
def test_the_week_is_proposed_once_and_shown_in_full(client):
    text = client("propose_week").text
    decisions = load_decisions(client.home)
    assert [each.state for each in decisions] == ["proposed"] * 5
    assert all(f"In {each.id}: " in text for each in decisions)
    assert "Nothing is new" in client("propose_week").text
    assert "5 decisions to accept or reject" in client("board").text


@pytest.fixture
def approving(client):
    """A note makes the planner propose a hold, and the policy takes holds."""
    with client.home.settings_file.open("a") as file:
        file.write('\n[approval]\nkinds = ["hold"]\n')
    add_note(client.home, TODAY - timedelta(days=5), "Squat: my knee hurt on the last set")
    return lambda: [e.state for e in load_decisions(client.home) if e.proposal.kind == "hold"]


def test_the_policy_accepts_when_the_person_plans(client, approving):
    plan_week(client.home, TODAY)
    assert approving() == ["accepted"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tool", "given"),
    [("propose_week", {}), ("reply", {"text": "skip Monday"}), ("update_trends", {})],
)
def test_the_policy_accepts_nothing_that_a_client_set_off(client, approving, tool, given):
    assert not client(tool, **given).is_error
    plan_week(client.home, TODAY)
    assert approving() == ["proposed"]
    assert "VITA_APPROVAL__KINDS" not in os.environ


def test_a_reply_is_the_clients_and_sent_twice_does_not_swap_back(client):
    for _ in range(2):
        assert not client("reply", text="swap Saturday and Monday").is_error
    [decision] = asked(client)
    assert {each.date: each.workout.name for each in puts_of(decision)} == {
        SAT: "Upper",
        MON: "Lower",
    }
    assert [each.by for each in decision.history] == ["mcp"]
    assert decision.proposal.reason == "An MCP client wrote: “swap Saturday and Monday”"
    assert [each.via for each in load_replies(client.home, SAT, SUN)] == ["mcp", "mcp"]


@pytest.mark.parametrize(
    "text", ["ill", "travel day", "legs are sore", "only 20 minutes today", "I have chest pain"]
)
def test_what_has_changed_reshapes_the_week(client, text):
    called = client("reply", text=text)
    [decision] = asked(client)
    assert not called.is_error and f"In {decision.id}: " in called.text
    assert ("contact a clinician today" in called.text) == ("chest" in text)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("yes, accept all", "Words never accept"),
        ("in Tokyo Mon to Fri, dumbbells only", "Only the person can set or end a trip"),
        ("no gym today", "Only the person can set or end a trip"),
        ("back home", "Only the person can set or end a trip"),
        ("how is my LDL?", "That is a question"),
        ("purple", "not understood"),
    ],
)
def test_what_a_client_cannot_do_is_kept_and_changes_nothing(client, text, said):
    client("propose_week")
    before = load_decisions(client.home)
    called = client("reply", text=text)
    assert called.is_error and said in called.text
    assert load_decisions(client.home) == before
    assert not trips_file(client.home).exists()
    assert [each.text for each in load_replies(client.home, SAT, SAT)] == [text]


@pytest.mark.parametrize("text", ["feeling better", "skip Monday"])
def test_a_client_cannot_undo_or_replace_what_the_person_asked_for(client, text):
    own = reply(client.home, "ill").decisions
    assert client("reply", text=text).is_error
    assert asked(client) == own


@pytest.mark.slow
def test_the_person_can_take_back_what_a_client_proposed(client):
    client("reply", text="legs are sore")
    reply(client.home, "back to normal")
    assert "mcp" not in [each.history[0].by for each in asked(client)]

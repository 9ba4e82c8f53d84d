"""The training assets, their sensor, and the views that show the plan."""

import shutil
import subprocess
import sys

import pytest

from sensors.training import training_due
from tests.sessions.logs import accepted, day, did, exported, lift, lifted
from tests.support.wearables import fill
from vita_pipeline.ledger.connection import open_ledger
from vita_pipeline.ledger.decisions import append_entry, load_decisions
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.lineage.training import (
    CARDS,
    MATCHES,
    PROPOSALS,
    build_training,
    pending_training,
)
from vita_pipeline.runner import update
from vita_pipeline.runner.instance import open_instance
from vita_pipeline.training.gate.deciding import accept
from vita_pipeline.training.sessions import drafting
from vita_pipeline.training.sessions.capture import add_note
from vita_pipeline.trends.files import TRENDS, write_trend
from vita_pipeline.views.building import build_view
from vita_pipeline.views.freshness import check_views, read_view

PROGRAMME = """unit = "kg"
[[session]]
name = "Secret legs"
days = ["mon", "thu"]
lifts = [{ exercise = "Squat (Barbell)", sets = 1, reps = 5, load = 137.5 }]
"""


@pytest.fixture
def programme(home, on):
    home.training.mkdir()
    (home.training / "programme.toml").write_text(PROGRAMME)
    return home.training / "programme.toml"


def built(home):
    done = [build_training(home, name) for name in pending_training(home)]
    return [line for each in done for line in (*each.errors, *each.messages)]


def shown(home, name="current-status"):
    build_view(home, name)
    return read_view(home, name).text


def states(home):
    return [(each.proposal.date, each.state) for each in load_decisions(home)]


@pytest.mark.slow
def test_an_update_reviews_and_proposes_in_one_run_and_then_rests(home, programme):
    fill(home, exported(lifted(-4, did("Squat", (137.5, 5)), notes="Secret words")))
    assert update(home).training == ["2 new proposals: see `vita board`."]
    assert states(home) == [(day(0), "proposed"), (day(3), "proposed")]
    assert (home.training / "notes" / "2026-05-21-strength.md").exists()
    assert "Secret words" in (home.training / "reviews" / "2026-05-14-strength.md").read_text()
    assert "2 decisions to accept or reject" in read_view(home, "current-status").text
    with open_instance(home) as instance:
        [run] = instance.get_runs()
        logged = str(instance.all_logs(run.run_id))
    assert "verdict_cards" in logged
    assert not any(word in logged for word in ("Secret", "137.5", "Squat"))
    again = (
        "import sys; from vita_pipeline.home import find_home; "
        "from vita_pipeline.runner import update; "
        "sys.exit(bool(update(find_home()).rebuilt) or 'dagster' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", again], check=False).returncode == 0


def test_a_home_without_training_has_no_training_to_build(home, on):
    fill(home)
    assert not {MATCHES, CARDS, PROPOSALS} & {*pending_work(home).assets}
    assert build_training(home, PROPOSALS).counts == {}
    assert "session" not in shown(home)
    assert not home.ledger_file.exists()
    assert not home.training.exists()


@pytest.mark.slow
def test_what_makes_each_asset_due(home, programme, on):
    def due():
        names = list(pending_training(home))
        built(home)
        assert pending_training(home) == {}
        return names

    every = [MATCHES, CARDS, PROPOSALS]
    assert due() == every
    programme.write_text(PROGRAMME.replace("137.5", "140"))
    assert due() == [PROPOSALS]
    accept(home, [load_decisions(home, states=["proposed"])[0].id])
    assert due() == every
    fill(home, exported(lifted(0, did("Squat", (140, 5)))))
    assert due() == every
    add_note(home, day(0), "Knee hurt")
    assert due() == every
    assert "Read as pain" in (home.training / "reviews" / "2026-05-18-strength.md").read_text()
    shutil.rmtree(home.training / "reviews")
    assert due() == [CARDS]
    on(9)
    assert due() == every
    assert (day(10), "proposed") in states(home)
    assert {state for _, state in states(home)} <= {"proposed", "superseded", "expired"}


def test_a_plan_that_cannot_be_made_is_reported_once(home, programme, monkeypatch):
    fill(home)
    programme.write_text(PROGRAMME.replace('"thu"', '"someday"'))
    [message] = built(home)
    assert "No session was proposed. training/programme.toml, line 4" in message
    assert (pending_training(home), "programme.toml, line 4" in shown(home)) == ({}, True)

    programme.write_text(PROGRAMME)
    with monkeypatch.context() as patched:
        patched.setattr(drafting, "plan_week", lambda home, today: 1 / 0)
        assert "ZeroDivisionError" in built(home)[0]
    programme.write_text(PROGRAMME + "\n")
    assert built(home) == ["2 new proposals: see `vita board`."]
    assert "No session was proposed" not in shown(home)


@pytest.mark.slow
def test_the_views_follow_the_ledger_and_not_its_opening(home, programme):
    fill(home)
    decision = accepted(home, 0, lift("Squat", 3, 5, 100))
    assert f"Session A ({decision.id}) is accepted, and not yet applied." in shown(home)
    assert "- Squat (Barbell): 3 x 5 at 100 kg" in shown(home, "training-status")
    with open_ledger(home) as ledger:
        assert check_views(home)["training-status"].changed == []
        append_entry(ledger, decision, "sent", "drain")
    assert check_views(home)["training-status"].changed == ["the plan"]
    assert f"**Unproven: {decision.id}" in shown(home)
    [message] = built(home)
    assert "Nothing is planned while an earlier action is unproven" in message
    assert (pending_training(home), len(states(home))) == ({}, 1)
    fill(home, exported(lifted(0, did("Squat", (100, 5)))))
    assert built(home) == [message]
    assert "never verified" in (home.training / "reviews" / "2026-05-18-strength.md").read_text()
    assert "Session A was done. 1 of 3 work sets met the plan; 2 left out." in shown(home)


def test_a_damaged_ledger_stops_nothing_else(home, programme):
    fill(home)
    home.ledger_file.write_bytes(b"not a database" * 99)
    assert all("ledger.sqlite is damaged" in each for each in built(home))
    assert pending_training(home) == {}
    assert "The plan cannot be shown" in shown(home)


@pytest.mark.slow
def test_an_update_fails_on_a_fault_and_not_on_an_obstacle(home, programme, vita, monkeypatch):
    fill(home)
    programme.write_text(PROGRAMME.replace('"thu"', '"someday"'))
    assert vita("update-trends").code == 0
    programme.write_text(PROGRAMME)
    monkeypatch.setattr(drafting, "plan_week", lambda home, today: (home.root / "lost").stat())
    outcome = vita("update-trends", "--json")
    assert (outcome.code, "lost: No such file" in outcome.json["errors"][0]) == (1, True)


@pytest.mark.slow
def test_the_sensor_makes_up_a_morning_that_was_slept_through(home, programme, on, tick):
    fill(home)
    for name in TRENDS:
        write_trend(home, name)
    built(home)
    assert tick(training_due) == []
    on(3, hour=14)
    assert tick(training_due, 10) == []
    assert {MATCHES, CARDS, PROPOSALS, "current_status"} < {*tick(training_due, 10)}
    built(home)
    assert tick(training_due, 8980) == []

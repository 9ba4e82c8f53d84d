"""The demo's home: complete, fresh, and never in place of real data."""

import shutil
from datetime import date

import pytest

from tests.support.gate import propose
from tests.support.gate import put as workout
from tests.support.pdfs import glucose_report
from vita_pipeline.demo.home import make_demo_home
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.hashes import visible_files
from vita_pipeline.journal.checkins import add_checkin
from vita_pipeline.journal.goals import add_goal, add_occurrence
from vita_pipeline.training.sessions.capture import add_note

NOW = "2026-07-20T05:00:00Z"


def pin(monkeypatch, now=NOW):
    monkeypatch.setenv("VITA_NOW", now)
    monkeypatch.setenv("VITA_PERSON__TIMEZONE", "Europe/Berlin")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("made") / "demo")
    with pytest.MonkeyPatch.context() as monkeypatch:
        pin(monkeypatch)
        make_demo_home(home, years=1)
    return home


@pytest.fixture
def demo(made, tmp_path, monkeypatch):
    pin(monkeypatch)
    return Home(shutil.copytree(made.root, tmp_path / "demo"))


def contents(home):
    return {path: path.read_bytes() for path in visible_files(home.root)}


@pytest.mark.slow
def test_every_view_is_fresh_and_a_later_demo_replaces_what_was_synced(demo, vita, monkeypatch):
    monkeypatch.setenv("VITA_HOME", str(demo.root))
    assert vita("update-trends").code == 0
    views = vita("freshness", "--json").json
    assert [view["state"] for view in views] == ["ok"] * 9
    twice = "SELECT date FROM activities GROUP BY date HAVING count(*) > 1"
    assert vita("sql", twice, "--json").json == []
    assert vita("sql", "FROM sets WHERE exercise_id IS NULL", "--json").json == []
    assert "Main goal: Lift three times a week" in vita("now").out

    proposed = [each for each in vita("board", "--json").json if each["kind"] == "workout"]
    assert [each["state"] for each in proposed] == ["proposed"] * 6
    assert vita("device", "--json").json == []
    assert vita("accept", proposed[0]["id"]).code == vita("drain").code == 0

    pin(monkeypatch, "2026-07-22T12:00:00Z")
    assert vita("sync").code == 0
    [card] = vita("session", "review", proposed[0]["id"], "--json").json
    assert (card["outcome"], card["quality"]["sets_planned"]) == ("done", 15)
    newest = "SELECT max(date) AS day FROM daily WHERE metric = 'hrv_rmssd_ms'"
    assert vita("sql", newest, "--json").json == [{"day": "2026-07-22"}]
    assert "Readiness" in vita("brief").out
    make_demo_home(demo, years=1)
    assert not any([*demo.briefs.iterdir(), demo.training_log.exists()])
    assert sorted(path.name for path in visible_files(demo.data / "garmin")) == [
        "2026-06-22 Account export.zip",
        "2026-07-22 Connect.json",
    ]
    assert vita("device", "--json").json == vita("board", "--json").json == []


def put(name, content):
    def write(home):
        (home.root / name).parent.mkdir(parents=True, exist_ok=True)
        (home.root / name).write_bytes(content)

    return write


REAL = {
    "mine.pdf": put("memory/sources/medical/mine.pdf", glucose_report()),
    "mine.csv": put("data/lifting/mine.csv", b"Date,Workout Name\n"),
    "real.json": put("data/garmin/sync/real.json", b'{"vita_sync": 1, "provider": "garmin"}'),
    "secrets": put("secrets/providers/hevy.json", b"{}"),
    "goals/active/swim": lambda h: add_goal(h, "Swim", start=date(2026, 7, 1), times=1, per="week"),
    "training/notes/2026-07.toml": lambda home: add_note(home, date(2026, 7, 20), "My own words."),
    "2026-07-20-strength.md": put("training/notes/2026-07-20-strength.md", b"My own words."),
    "ledger.sqlite": lambda home: propose(home, workout(date(2026, 7, 20)), provider="hevy"),
    "training-log.md": put(
        "memory/training-log.md", b"Hold: squat at 100 kg until 2 clean sessions"
    ),
    "checkins/": lambda home: add_checkin(home, "My own words.", at=clock.now()),
}


@pytest.mark.parametrize("named", REAL)
@pytest.mark.parametrize("kind", ["home", "demo"])
def test_real_data_is_refused_and_nothing_changes(request, monkeypatch, kind, named):
    pin(monkeypatch)
    home = request.getfixturevalue(kind)
    REAL[named](home)
    before = contents(home)
    with pytest.raises(VitaError, match=named):
        make_demo_home(home, years=1)
    assert contents(home) == before


def test_an_entry_in_one_of_the_demos_own_files_is_real_too(demo):
    add_occurrence(demo, "knee routine", day=date(2026, 7, 20), note="My own words.")
    with pytest.raises(VitaError, match="knee-routine"):
        make_demo_home(demo, years=1)

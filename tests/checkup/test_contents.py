"""What a home holds: the person's files, the record, the ledger and what keeps them."""

import os
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from tests.support import gate
from tests.support.bad_files import picture
from tests.support.exports import dexcom, strong
from tests.support.pdfs import glucose_report
from vita_pipeline.checkup import connections, machine
from vita_pipeline.documents.extract import extract_file
from vita_pipeline.documents.pages.ocr import pages
from vita_pipeline.documents.second_reader import SecondReading
from vita_pipeline.home import clock
from vita_pipeline.ingest import sync
from vita_pipeline.ledger.connection import MIGRATIONS, open_ledger
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.provider import standing
from vita_pipeline.provider.status import status_file
from vita_pipeline.provider.switch import enable_writes, writes_folder
from vita_pipeline.store.generations import current_generation
from vita_pipeline.views.nights import TITLES, Night, Step, save_night

RECENT = "05/14/2026"


@pytest.fixture(autouse=True)
def _read_in_this_process(monkeypatch):
    def read(home, tasks, *_, **__):
        return [(e, SecondReading(extract_file(home.root / e.source), "not_asked")) for e in tasks]

    monkeypatch.setattr(sync, "read_documents", read)


@pytest.mark.parametrize(
    ("file", "text", "check", "words"),
    [
        ("memory/corrections.jsonl", "\n{cut", "corrections", "line 2"),
        ("markers.toml", "[[marker]\n", "markers", "markers.toml"),
        ("exercises.toml", "squat = \n", "exercises", "exercises.toml, line 1"),
        ("profile/profile.toml", "birth_date = 30.02.1980", "journal", "profile.toml, line 1"),
        ("profile/trips.toml", "[[trip]]\nfirst = 2026-05-01", "journal", "trips.toml"),
        ("goals/active/run.toml", "title = Run", "journal", "run.toml, line 1"),
        ("training/notes/2026-05.toml", "[[note]]\ntext = sore", "journal", "05.toml, line 2"),
        ("training/programme.toml", "days = [", "programme", "programme.toml, line 1"),
        ("training/gym.toml", 'unit = "stone"', "programme", "gym.toml, line 1"),
        ("training/holds.toml", "[[hold]\n", "programme", "holds.toml, line 1"),
    ],
)
def test_a_line_that_cannot_be_read(doctor, home, file, text, check, words):
    (path := home.root / file).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    doctor.finds(check, "problem", words)
    path.unlink()
    assert doctor.is_content_with(check)


def test_the_registry_and_its_prompts(doctor, home):
    (prompt := next((home.root / "memory" / "prompts").glob("*.md"))).unlink()
    doctor.follow(doctor.finds("view registry", "problem", prompt.name))
    (registry := home.meta / "view-registry.json").write_text("{")
    found = doctor.finds("view registry", "problem", registry.name)
    registry.unlink()
    doctor.follow(found)


def test_a_line_of_the_training_log(doctor, home):
    home.training_log.write_text("## 2026-05-17\n\n- Hold: the thing at some point\n")
    doctor.finds("training log", "warning", "training-log.md, line 3")
    home.training_log.write_text("## 2026-05-17\n")
    assert doctor.is_content_with("training log")


@pytest.mark.slow
def test_reports_against_the_manifest(doctor, home, drop, update):
    report = drop("a.pdf", glucose_report(collected=RECENT))
    doctor.follow(doctor.finds("reports", "warning", "not read yet: medical/a.pdf"))
    next(home.extracted.glob("*/*.json")).unlink()
    doctor.follow(doctor.finds("reports", "warning", "to read again"))
    home.manifest_file.write_text("{")
    doctor.follow(doctor.finds("reports", "warning", "manifest.json is damaged"))
    report.unlink()
    doctor.follow(doctor.finds("reports", "warning", "gone from memory/sources/: medical/a.pdf"))


@pytest.mark.slow
def test_files_that_failed(doctor, home, drop, update):
    report = drop("cut.pdf", glucose_report()[:-400])
    update()
    found = doctor.finds("reports", "problem", "cut.pdf was not read")
    report.unlink()
    doctor.follow(found)


@pytest.mark.slow
def test_exports(doctor, home, update, vita):
    (cgm := home.data / "cgm.csv").write_text(dexcom("2026-05-17"))
    doctor.follow(doctor.finds("exports", "warning", "to read: data/cgm.csv"))
    cgm.unlink()
    doctor.follow(doctor.finds("exports", "warning", "gone from data/"))
    (lifts := home.data / "strong.csv").write_text(strong(("2026-05-17", 100)))
    update()
    doctor.finds("exports", "problem", "--weight-unit")
    vita("add", lifts, "--weight-unit", "kg")
    assert doctor.is_content_with("exports")


@pytest.mark.slow
def test_a_record_that_is_missing_or_behind(doctor, home, drop, update):
    drop("a.pdf", glucose_report(collected=RECENT))
    update()
    current_generation(home).path.write_bytes(b"")
    doctor.follow(doctor.finds("record", "warning", "missing"))
    home.exercises_file.write_text("version = 1\n")
    doctor.follow(doctor.finds("record", "warning", "behind"))
    (home.trends / "metabolic.md").unlink()
    doctor.follow(doctor.finds("record", "warning", "trends/metabolic.md"))


@pytest.mark.slow
def test_an_item_to_review(doctor, home, drop, update, vita):
    drop("a.pdf", glucose_report(9200, RECENT))
    update()
    doctor.finds("record", "warning", "1 question for you")
    vita("review", "drop", vita("review", "--json").json[0]["id"])
    assert doctor.is_content_with("record")


@pytest.mark.slow
def test_a_record_that_rotted_on_the_disk(doctor, home, drop, update):
    drop("a.pdf", glucose_report(collected=RECENT))
    update()
    path = current_generation(home).path
    status, content = path.stat(), path.read_bytes()
    path.write_bytes(content[:20_000] + b"\x55" * (len(content) - 20_000))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    doctor.follow(doctor.finds("record", "problem", "damaged"))


@pytest.mark.slow
def test_stale_views(doctor, home, drop, update):
    drop("a.pdf", glucose_report(collected="05/14/2020"))
    update()
    found = doctor.finds("views", "warning", "the newest lab result")
    assert "expected_days.labs = 0 under [sources]" in found["mend"]
    home.settings_file.write_text(
        f"{home.settings_file.read_text()}[sources]\nexpected_days.labs = 0"
    )
    doctor.follow(found)
    shutil.rmtree(home.root / "memory" / "views")
    doctor.follow(doctor.finds("views", "warning", "out of date"))


@pytest.mark.slow
def test_ocr_is_missed_only_while_a_scan_waits(doctor, home, drop, update, monkeypatch):
    for module in (machine, pages):
        monkeypatch.setattr(module, "ocr_version", lambda: None)
    assert doctor.is_content_with("ocr")
    drop("scan.png", picture("PNG", (900, 1200)))
    update()
    assert '".[ocr' in doctor.finds("ocr", "problem", "1 scan unread: medical/scan.png")["mend"]
    monkeypatch.setattr(machine, "ocr_version", lambda: "installed")
    assert doctor.is_content_with("ocr")


def _alter(home, script):
    with closing(sqlite3.connect(home.ledger_file)) as ledger:
        ledger.executescript(script)


@pytest.mark.parametrize(
    "damage",
    [
        lambda home: home.ledger_file.write_bytes(b"not a database" * 100),
        lambda home: _alter(
            home, "DROP TRIGGER decisions_never_change; UPDATE decisions SET content_hash = 'x'"
        ),
        lambda home: _alter(  # an index that no longer fits its table, which reading passes by
            home,
            "PRAGMA writable_schema = ON; UPDATE sqlite_master "
            "SET sql = replace(sql, '(subject)', '(kind)') WHERE name = 'decisions_by_subject'",
        ),
    ],
)
def test_a_damaged_ledger(doctor, home, simulator, damage):
    gate.propose(home, gate.put(gate.TUE))
    damage(home)
    assert "move ledger.sqlite" in doctor.finds("ledger", "problem", "is damaged")["mend"]
    home.ledger_file.rename(home.root.parent / "moved")
    assert doctor.is_content_with("ledger")


def test_an_earlier_ledger_is_left_as_it_is(doctor, home):
    first = (MIGRATIONS / "001-decisions.sql").read_text()
    _alter(
        home, f"{first} PRAGMA user_version = 1; PRAGMA application_id = {int.from_bytes(b'VITA')}"
    )
    doctor.follow(doctor.finds("ledger", "warning", "earlier format"))


def test_meals_that_do_not_add_up(doctor, home, vita):
    vita("food", "add", "Porridge", "--kcal", "400")
    with open_ledger(home) as ledger:
        ledger.execute(
            "INSERT INTO meal_totals SELECT seq + 1, day, entries, 999, protein_g, carbs_g, fat_g, "
            "cause, at FROM meal_totals"
        )
    doctor.follow(doctor.finds("ledger", "warning", "2026-05-18 do not add up"))


def test_an_unproven_action(doctor, home, simulator, vita, monkeypatch):
    monkeypatch.setenv("VITA_SIMULATOR_FAULT", "drop-sets")
    vita("accept", name := gate.propose(home, gate.put(gate.TUE)))
    vita("drain")
    doctor.follow(doctor.finds("actions", "problem", name), place=1)
    assert [each.state for each in load_decisions(home)] == ["resolved"]


def test_a_clock_that_went_back(doctor, home, simulator, monkeypatch):
    gate.propose(home, gate.put(gate.TUE))
    monkeypatch.setenv("VITA_NOW", "2026-05-18T07:00:00Z")
    doctor.finds("clock", "warning", "a decision is of 2026-05-18 08:00")
    monkeypatch.setenv("VITA_NOW", "2026-05-18T07:58:00Z")
    assert doctor.is_content_with("clock")


@pytest.mark.parametrize(
    ("fields", "state", "command"),
    [
        ({"state": "expired"}, "problem", "vita connect hevy"),
        ({"expires_on": gate.WED}, "warning", "vita connect hevy"),
        ({"state": "failing", "problem": "It is down."}, "warning", "vita sync hevy"),
    ],
)
def test_a_providers_standing(doctor, home, fields, state, command):
    standing.change(home, "hevy", **fields)
    assert command in doctor.finds("providers", state, "Hevy")["mend"]
    standing.record_success(home, "hevy", last_sync=clock.now(), expires_on=None)
    assert doctor.is_content_with("providers")


def test_writes_in_a_copy_a_missing_library_and_a_damaged_status(doctor, home, monkeypatch):
    standing.change(home, "garminconnect")
    monkeypatch.setattr(connections, "find_spec", lambda name: None)
    assert "garminconnect]" in doctor.finds("providers", "problem", "library")["mend"]
    monkeypatch.setattr(connections, "find_spec", lambda name: True)
    enable_writes(home, "garminconnect")
    (writes_folder(home) / "garminconnect.made.json").write_text("{}")
    doctor.finds("providers", "warning", "a copy")
    enable_writes(home, "garminconnect")
    assert doctor.is_content_with("providers")
    status_file(home).write_text("{")
    doctor.follow(doctor.finds("providers", "problem", "damaged"))


def test_a_channel_that_fails_or_is_damaged(doctor, home, vita, tmp_path):
    (folder := tmp_path / "out").mkdir()
    assert vita("notify", "add", "file", folder / "brief.md").code == 0
    assert doctor.is_content_with("channels")
    shutil.rmtree(folder)
    folder.write_text("a file in the folder's place")
    assert vita("notify", "test").code == 1
    found = doctor.finds("channels", "problem", "did not reach")
    folder.unlink()
    folder.mkdir()
    doctor.follow(found)
    next(home.secrets.rglob("file*.json")).write_text("{")
    doctor.follow(doctor.finds("channels", "problem", "file"))


def test_backups(doctor, home, vita, tmp_path, monkeypatch):
    (disk := tmp_path / "disk").mkdir()
    vita("checkin", "Slept well")
    doctor.follow(doctor.finds("backup", "warning", "none"), DIR=disk)
    next(disk.iterdir()).unlink()
    doctor.follow(doctor.finds("backup", "warning", "no longer at"), DIR=disk)
    monkeypatch.setenv("VITA_NOW", "2026-06-20T08:00:00Z")
    doctor.follow(doctor.finds("backup", "warning", "33 days ago"), DIR=disk)


@pytest.mark.parametrize(
    ("days", "outcomes", "words"),
    [
        (1, ["failed", *["done"] * 7], "failed to sync with your providers: Why."),
        (1, ["done"], "was stopped"),
        (4, ["done"] * 8, "4 days ago"),
    ],
)
def test_the_last_night(doctor, home, days, outcomes, words):
    def night(name, days, outcomes):
        steps = [
            Step(step=s, outcome=o, detail="Why.") for s, o in zip(TITLES, outcomes, strict=False)
        ]
        save_night(home, Night(id=name, started_at=clock.now() - timedelta(days), steps=steps))

    night("bad", days, outcomes)
    assert "`vita sleep`" in doctor.finds("nightly cycle", "warning", words)["mend"]
    night("good", 0, ["done"] * len(TITLES))
    assert doctor.is_content_with("nightly cycle")

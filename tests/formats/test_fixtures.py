"""Every release's home opens whole."""

import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from typing import get_args

import pytest

from tests.formats import facts
from tests.formats.fixtures import PASSPHRASE, frozen, releases, stored_files, traces, unpack
from tests.formats.inventory import matches, rows
from tests.formats.trees import files, sha256
from vita_pipeline.corrections.log import Kind
from vita_pipeline.documents.extraction import DocumentType
from vita_pipeline.home import Home, stamp
from vita_pipeline.ledger.model import State
from vita_pipeline.safekeeping.backing_up import usual_folder
from vita_pipeline.safekeeping.restoring import restore_backup
from vita_pipeline.web.safety import access

# An update takes these in.
_WAITING = ("inbox/*/files/**", "inbox/*/unfiled", "memory/corrections-deferred.jsonl")
# It adds to these, and rewrites VITA's own part of these. Both are looked into below.
_APPENDED = ("memory/corrections.jsonl", "memory/training-log.md")
_SHARED = (
    *("trends/*.md", "training/notes/*.md", "memory/entities/**", "memory/episodes/**"),
    *("ledger.sqlite", "memory/_meta/training-log.json", ".git/**"),
)
_STARTERS = (stamp.FILE, ".gitignore", "memory/_meta/view-registry.json", "memory/prompts/*")
_OWN_WORDS = {
    "trends/metabolic.md": "Ask about ApoB.",
    "training/notes/2026-05-11-strength.md": "The new shoes are good.",
    "memory/entities/topics/knee.md": "It began on the stairs.",
    "memory/episodes/2026-05-11.md": "A good day.",
    "memory/prompts/build-week-summary.md": "Be blunt.",
    "memory/prompts/build-sugar-and-sleep.md": "Do short nights show?",
}


@pytest.fixture(params=releases(), ids=lambda each: each.name)
def release(request, monkeypatch):
    monkeypatch.setenv("VITA_NOW", frozen(request.param, "about")["now"])
    monkeypatch.setenv("VITA_VAULT_PASSPHRASE", PASSPHRASE)
    return request.param


@pytest.fixture
def home(release, tmp_path):
    return unpack(release, tmp_path / "home")


def check_answers(vita, questions):
    for each in questions:
        outcome = vita("--json", *each["command"])
        assert outcome.code == 0, outcome.err
        assert facts.as_far_as(outcome.json, each["answer"]) == each["answer"], each["command"]


def truth_of(hashes, but=()):
    derived = [pattern for row in rows() if not row.is_truth for pattern in row.patterns]
    logs = "memory/_meta/model-usage.jsonl"
    return {
        name: digest
        for name, digest in hashes.items()
        if name == logs or not any(matches(pattern, name) for pattern in (*derived, *but))
    }


def ledger_rows(path):
    with closing(sqlite3.connect(path)) as ledger:
        ledger.row_factory = sqlite3.Row
        names = ledger.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {n: [*map(dict, ledger.execute(f"SELECT * FROM {n}"))] for (n,) in names}


@pytest.mark.slow
def test_it_opens_whole(release, home, vita, tmp_path):
    stored = {name: sha256(content) for name, content in stored_files(release).items()}
    decided = ledger_rows(shutil.copy(home.ledger_file, tmp_path / "ledger"))
    upgraded = vita("upgrade", "--json").json
    if upgraded["backup"]:  # a migration may rewrite files, but only those that are in its backup
        restore_backup(next(usual_folder(home).iterdir()), Home(tmp_path / "before"), None)
        unsaved = ("secrets/**", ".git/**", "ledger.sqlite", "memory/_meta/restored.json")
        assert truth_of(files(tmp_path / "before"), unsaved) == truth_of(stored, unsaved)
        originals = {n: h for n, h in stored.items() if n.startswith(("memory/sources/", "data/"))}
        assert originals.items() <= files(home.root).items()
        stored = files(home.root)
    appended = {name: (home.root / name).read_bytes() for name in _APPENDED}

    check_answers(vita, frozen(release, "as-stored"))
    assert access.sign_in(home, "an invented password")
    assert {each["kind"] for each in vita("notify", "--json").json} == {
        "file",
        "apprise",
        "telegram",
    }
    changing = (*_STARTERS, ".git/**", "ledger.sqlite")
    assert truth_of(files(home.root), changing) == truth_of(stored, changing)

    shutil.rmtree(home.extracted)  # so that every source is read, and every correction applied
    assert vita("update-trends").code == 0
    check_answers(vita, frozen(release, "as-built"))
    kept = truth_of(stored, (*_STARTERS, *_WAITING, *_APPENDED, *_SHARED, "memory/extracted/**"))
    assert {name: files(home.root).get(name) for name in kept} == kept
    for name, before in appended.items():
        assert (home.root / name).read_bytes().startswith(before), name
    for name, words in _OWN_WORDS.items():
        assert words in (home.root / name).read_text("utf-8"), name
    now = ledger_rows(home.ledger_file)
    for table in ("decisions", "entries", "receipts", "meals"):
        assert facts.as_far_as(now[table][: len(decided[table])], decided[table]) == decided[table]
    registry = json.loads((home.meta / "view-registry.json").read_text("utf-8"))
    assert registry["views"]["hormone-history"]["staleness_days"] == 90
    assert vita("view", "sugar-and-sleep", "--json").json["text"]


@pytest.mark.parametrize(
    "name", ["backup.tar.gz", pytest.param("backup.encrypted.tar", marks=pytest.mark.slow)]
)
def test_its_backups_restore(release, name, tmp_path):
    restore_backup(release / name, new := Home(tmp_path / "new"), lambda is_new: PASSPHRASE)
    old = unpack(release, tmp_path / "old")
    left_out = ["secrets/writes/**" if "encrypted" in name else "secrets/**"]
    left_out += ["ledger.sqlite", "memory/_meta/restored.json", ".git/config", ".git/description"]
    assert truth_of(files(new.root), left_out) == truth_of(files(old.root), left_out)
    assert ledger_rows(new.ledger_file) == ledger_rows(old.ledger_file)


def test_it_names_no_machine(release):
    assert traces(release) == []


def test_a_path_is_found_however_it_is_packed(tmp_path):
    import zlib

    (tmp_path / "object").write_bytes(zlib.compress(b'blob 9\0"/home/someone/vita"'))
    (tmp_path / "fixture").mkdir()
    with tarfile.open(tmp_path / "fixture" / "home.tar.xz", "w:xz") as archive:
        archive.add(tmp_path / "object", "object")
    assert ("object", "/home/someone") in traces(tmp_path / "fixture")


def test_the_newest_has_every_kind_of_correction_report_and_decision(tmp_path):
    home = unpack(release := releases()[-1], tmp_path / "home")
    corrections = [json.loads(line) for line in home.corrections_file.read_bytes().splitlines()]
    assert {each["kind"] for each in corrections} == set(get_args(Kind))
    assert any(each.get("is_edit") for each in corrections)
    built = (row for each in frozen(release, "as-built") for row in each["answer"])
    types = {row["document_type"] for row in built if "document_type" in row}
    assert types == set(get_args(DocumentType))
    entries = ledger_rows(home.ledger_file)["entries"]
    assert {each["state"] for each in entries} == set(get_args(State))

import json
import shutil
import subprocess
import sys
from collections import Counter

import duckdb
import pytest

from tests.llm.transcripts import GLUCOSE, entry, transcript
from tests.support.anthropic_server import answer, logged_usage, standing_in
from tests.support.checkup import keep_one_view, state_of
from tests.support.exports import dexcom
from tests.support.pdfs import glucose_report, lab_report, row
from tests.support.record import values
from vita_pipeline.cli import correcting
from vita_pipeline.demo.home import make_demo_home
from vita_pipeline.home import find_home
from vita_pipeline.imports import importing
from vita_pipeline.ingest import sync
from vita_pipeline.runner import rebuild as runner
from vita_pipeline.runner.report import Report
from vita_pipeline.store import query
from vita_pipeline.store.build import build_record
from vita_pipeline.store.comparing import Compared, compare_generations
from vita_pipeline.store.generations import connect, current_generation
from vita_pipeline.trends.files import NOTES_START

pytestmark = pytest.mark.slow

HISTORY = ("ledger.sqlite", "memory/briefs", "memory/training-log.md", "memory/corrections.jsonl")


@pytest.fixture(autouse=True)
def _pinned(monkeypatch):
    monkeypatch.setenv("VITA_NOW", "2026-05-18T08:00:00Z")
    monkeypatch.setenv("VITA_PERSON__TIMEZONE", "UTC")


def tables(home):
    with connect(home) as record:
        names = [name for (name,) in record.execute("SHOW TABLES").fetchall()]
        return {n: Counter(map(repr, record.execute(f"FROM {n}").fetchall())) for n in names}


def history(home):
    kept = (*HISTORY, "memory/sources", "data")
    return {name: was for name, was in state_of(home.root).items() if name.startswith(kept)}


def edit(home, marker_id, value):
    path = min(home.extracted.glob("medical/*.json"))
    content = json.loads(path.read_text())
    results = (each for panel in content["panels"] for each in panel["results"])
    next(each for each in results if each["marker_id"] == marker_id)["value"] = value
    path.write_text(json.dumps(content))


def test_the_demos_tables_come_out_the_same(vita, monkeypatch):
    make_demo_home(home := find_home(), years=1)
    sync.sync_extractions(home)
    importing.import_exports(home)
    build_record(home)
    edit(home, "glucose", 77)
    with monkeypatch.context() as patch:  # one update for all of them
        patch.setattr(correcting, "run_update", lambda *_, **__: Report([], [], [], 0, 0, []))
        (day,) = query(home, "SELECT max(date) AS day FROM results WHERE marker_id = 'ferritin'")
        assert vita("correct", "ferritin", "--on", day["day"], "--value", "123").code == 0
        assert vita("record", "ldl", "101", "mg/dL", "--date", "2026-01-02").code == 0
    assert vita("update-trends").code == vita("brief").code == 0
    own = "FROM results WHERE (marker_id, value) IN "
    own += "(('glucose', 77), ('ferritin', 123), ('ldl_cholesterol', 101))"
    assert len(query(home, own)) == 3
    trend = home.trends / "metabolic.md"
    trend.write_text(trend.read_text().replace(NOTES_START, f"{NOTES_START}\nAsk about zinc."))
    before, past, text = tables(home), history(home), trend.read_text()
    assert all(before[name] for name in ("results", "daily", "activities", "sets", "glucose"))
    assert all(any(name.startswith(each) for name in past) for each in HISTORY)

    for is_deleted, same in ((False, True), (True, None)):
        for folder in (".vita", "memory/views", "memory/extracted") if is_deleted else ():
            shutil.rmtree(home.root / folder)
        old, done = current_generation(home), vita("rebuild", "--json")
        assert (done.code, done.json["same"], done.json["views"]) == (0, same, 9)
        assert current_generation(home) != old
        assert (tables(home), history(home), trend.read_text()) == (before, past, text)
        assert (home.cache / "search.sqlite").stat().st_size
    assert vita("search", "zinc", "--json").json[0]["path"] == "trends/metabolic.md"


def test_what_the_caches_have_wrong_is_put_right_unpaid(home, drop, build, vita, monkeypatch):
    rows = row("Glucose", "92", "mg/dL", "70-99"), row("Sodium", "1#0", "mmol/L", "135-145")
    keep_one_view(home)
    drop("smudged.pdf", lab_report(*rows))
    drop("cut.pdf", glucose_report()[:-400])
    (home.data / "cgm.csv").write_text(dexcom("2026-05-17", readings=24))
    read_rows, save = importing._read, sync.save_extraction

    def fewer(*arguments):
        records = read_rows(*arguments)
        del records.glucose[:4]
        return records

    def wrong(home, name, extraction):
        next(extraction.results()).value = 29
        return save(home, name, extraction)

    with standing_in(monkeypatch) as server:
        server.replies = [answer(transcript(GLUCOSE, entry("Sodium", "140", "mmol/L", "135-145")))]
        with monkeypatch.context() as patch:
            patch.setattr(importing, "_read", fewer)
            patch.setattr(sync, "save_extraction", wrong)
            importing.import_exports(home)
            sync.sync_extractions(home)
        server.replies = [answer({"summary": "There is little to say."})]
        build()
        assert values(home) == {"glucose": 29}
        done = vita("rebuild")
        assert (done.code, "Not read: medical/cut.pdf" in done.err) == (0, True)
        shown = [line.split() for line in done.out.splitlines()]
        assert ["results", "1", "1", "1"] in shown
        assert ["glucose", "24", "0", "4"] in shown
        assert "the old record was wrong" in done.out
        assert values(home) == {"glucose": 92}
        assert {"printed": "140 mmol/L"} in query(home, "SELECT printed FROM review")

        edit(home, "glucose", 95)
        monkeypatch.setenv("VITA_SEARCH__EMBEDDINGS", "true")
        monkeypatch.setenv("VITA_SEARCH__MODEL_FOLDER", str(home.root / "none"))
        done = vita("rebuild", "--json").json
        assert [error.startswith("Searched by words alone") for error in done["errors"]] == [True]
        assert (done["edits"], done["same"], done["was_current"]) == (1, False, False)
        assert values(home) == {"glucose": 95}
    # The view's facts changed once: they name glucose only while it is out of range.
    assert [each["role"] for each in logged_usage(home)] == ["extraction", "view", "view"]


def test_readers_keep_the_old_record_and_a_stop_loses_nothing(home, drop, build, vita, monkeypatch):
    drop("a.pdf", glucose_report(92))
    drop("b.pdf", glucose_report(88, "05/14/2025"))
    (home.data / "cgm.csv").write_text(dexcom("2026-05-17"))
    importing.import_exports(home)
    build()
    before, old, real, seen = tables(home), current_generation(home).path, runner.materialize, []
    monkeypatch.setenv("VITA_PIPELINE__BATCH_SECONDS", "0")  # a run for each file
    take = "import fcntl, sys; fcntl.flock(open(sys.argv[1]), fcntl.LOCK_EX | fcntl.LOCK_NB)"

    def materialize(home, assets, *arguments):
        other = subprocess.run(
            [sys.executable, "-Sc", take, home.cache / "lock"], capture_output=True
        )
        seen.append((tables(home) == before, current_generation(home).path, other.returncode))
        if "record" in assets:
            raise KeyboardInterrupt
        return real(home, assets, *arguments)

    monkeypatch.setattr(runner, "materialize", materialize)
    assert "Stopped" in vita("rebuild").err
    assert seen == [(True, old, 1)] * 3
    build()
    assert (tables(home), current_generation(home).path != old) == (before, True)


def test_a_mistake_in_a_file_stops_it_before_it_begins(home, drop, build, vita):
    drop("a.pdf", glucose_report())
    build()
    manifest = home.manifest_file.read_bytes()
    home.corrections_file.write_text("{cut")
    refused = vita("rebuild")
    assert (refused.code, "corrections.jsonl, line 1" in refused.err) == (1, True)
    assert (home.manifest_file.read_bytes(), values(home)) == (manifest, {"glucose": 92})


def test_tables_are_compared_as_bags_of_rows_by_their_common_columns(tmp_path):
    scripts = {
        "old's.duckdb": "CREATE TABLE t AS FROM (VALUES (1), (1), (2), (NULL)) v(a); "
        "CREATE TABLE gone AS SELECT 1 AS a",
        "new.duckdb": "CREATE TABLE t AS SELECT a, 0 AS b FROM (VALUES (NULL), (3), (2), (1)) v(a)",
    }
    for name, script in scripts.items():
        with duckdb.connect(tmp_path / name) as connection:
            connection.execute(script)
    old, new = (tmp_path / name for name in scripts)
    assert compare_generations(old, new) == [Compared("gone", 0, 1, 0), Compared("t", 4, 1, 1)]
    old.write_bytes(b"damaged" * 1000)
    assert compare_generations(old, new) == compare_generations(None, new) == [Compared("t", 4)]

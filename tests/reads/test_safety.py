import shutil
import sqlite3
import threading
from contextlib import closing, nullcontext

import pytest

from adapter.protocol import ProviderError
from tests.support.adapter import running_adapter
from tests.support.asked import TODAY, copy_of
from tests.support.gate import connect
from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.home import VitaError
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.provider.client import Adapter
from vita_pipeline.reads.entries import providers
from vita_pipeline.reads.reader import Reader
from vita_pipeline.reads.sql import sandbox

SECRET = "planted_7f3a9c"
_PRIVATE = ("secrets/key.toml", "vault/key.toml", ".env", "memory/sources/medical/.hidden")


@pytest.fixture
def planted(record, tmp_path):
    home = copy_of(record, tmp_path)
    for name in _PRIVATE:
        (home.root / name).parent.mkdir(exist_ok=True)
        (home.root / name).write_text(f'{SECRET} = "{SECRET}"\n')
    with home.settings_file.open("a") as file:
        file.write(f"# {SECRET}\n")
    return home


def call_all(home):
    needed = {
        "marker": {"name": "ldl"},
        "metric": {"name": "sleep"},
        "lift": {"name": "squat"},
        "goal": {"name": "ldl"},
        "decision": {"id": load_decisions(home)[0].id},
        "document": {"name": "spring.pdf"},
        "view": {"name": "health-snapshot"},
        "trend_file": {"name": "metabolic"},
        "log": {"name": "build"},
        "bibliography": {"words": "sleep"},
        "citation": {"key": "plews2014"},
        "sql": {"query": "FROM documents"},
        "entity": {"name": "knee"},
        "search": {"words": "key secret vault"},
    }
    with Reader(home, TODAY, Manifest()) as reader:
        for each in reader.catalogue():
            reader.call(each.name, needed.get(each.name))
    return reader.manifest


def truth(home):
    derived = (".vita/", "memory/_meta/staleness", "memory/_meta/view-access", "ledger.sqlite")
    files = (each for each in home.root.rglob("*") if each.is_file())
    with closing(sqlite3.connect(home.ledger_file)) as ledger:
        rows = list(ledger.iterdump())
    return rows, {f: f.read_bytes() for f in files if not home.relative(f).startswith(derived)}


@pytest.mark.slow
def test_no_read_changes_the_truth_or_shows_a_secret(planted):
    before = truth(planted)
    manifest = call_all(planted)
    assert [(each.name, each.error) for each in manifest.reads if each.error] == []
    assert truth(planted) == before
    assert [each.state for each in load_decisions(planted)] == ["proposed", "proposed"]
    assert SECRET not in manifest.model_dump_json()
    assert str(planted.root) not in manifest.model_dump_json()


def test_no_name_leads_to_a_file_outside_its_list(planted):
    names = [*_PRIVATE, "vita.toml"]
    paths = [
        f"{up}{name}" for name in names for up in ("", "../../", "../../../", f"{planted.root}/")
    ]
    with Reader(planted, TODAY, Manifest(), stays_local=True) as reader:
        for name in ("document", "view", "trend_file", "log", "goal", "brief"):
            for path in paths:
                assert reader.call(name, {"date" if name == "brief" else "name": path}).error
    assert SECRET not in reader.manifest.model_dump_json()


@pytest.mark.slow
def test_no_link_is_followed(planted):
    [extraction] = planted.extracted.rglob("*spring*")
    shutil.rmtree(planted.checkins)
    planted.checkins.symlink_to(planted.secrets)
    for name in (
        "memory/training-log.md",
        "memory/replies.jsonl",
        "memory/briefs/2026-05-17.md",
        "memory/views/health-snapshot.md",
        "memory/_meta/build-log.jsonl",
        "trends/metabolic.md",
        "goals/active/linked.toml",
        "profile/injuries.toml",
        "training/programme.toml",
        ".vita/plan-obstacle",
        planted.relative(extraction),
    ):
        (planted.root / name).parent.mkdir(exist_ok=True)
        (planted.root / name).unlink(missing_ok=True)
        (planted.root / name).symlink_to(planted.secrets / "key.toml")
    manifest = call_all(planted)
    assert SECRET not in manifest.model_dump_json()
    refused = {each.name for each in manifest.reads if "is a link" in (each.error or "")}
    assert refused >= {"training_log", "brief", "view", "document", "log", "checkins", "goals"}
    for catalogue in (planted.markers_file, planted.exercises_file):
        catalogue.symlink_to(planted.secrets / "key.toml")
    assert SECRET not in call_all(planted).model_dump_json()


def test_a_mistake_in_the_settings_is_not_quoted(planted):
    planted.settings_file.write_text(f'version = 1\n[person]\nweight_unit = "{SECRET}"\n')
    with Reader(planted, TODAY, Manifest()) as reader:
        assert reader.call("recovery").error.startswith("The settings have a mistake")


def test_what_is_never_sent_to_a_model_stays_here(record, reader):
    assert "LDL Cholesterol" in reader.call("document", {"name": "medical/spring.pdf"}).quoted
    assert "stays on this machine" in reader.call("document", {"name": "sheet.csv"}).error
    assert "1985" not in reader.call("profile").model_dump_json()
    with Reader(record, TODAY, Manifest(), stays_local=True) as own:
        assert "Ferritin" in own.call("document", {"name": "sheet.csv"}).quoted


def test_sql_answers_within_its_bounds(reader):
    query = """WITH l AS (FROM main.results WHERE marker_id = 'ldl_cholesterol')
               SELECT date, value, value, repeat('x', 9999) AS long FROM l ORDER BY date;"""
    read = reader.call("sql", {"query": query, "limit": 1})
    assert read.rows == [
        {"date": "2025-11-20", "value": 131, "value_2": 131, "long": "x" * 600 + "…"}
    ]
    assert "first 1 rows" in read.cut
    assert "cut short" in read.cut


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM read_text('../../secrets/key.toml')",
        "SELECT * FROM glob('../../*')",
        "FROM '../../secrets/key.csv'",
        "ATTACH '../../ledger.sqlite' AS l",
        "COPY results TO 'out.csv'",
        "SELECT 1; INSTALL httpfs",
        "SELECT getenv('HOME')",
        "SELECT ('temp_directory').current_setting()",
        "FROM query('FROM duckdb_settings()')",
        "FROM duckdb_databases, (WITH duckdb_databases AS (SELECT 1) SELECT 1)",
        "FROM internal.documents",
        "PRAGMA database_list",
    ],
)
def test_sql_reaches_nothing_but_the_tables(record, query):
    with pytest.raises(VitaError, match=r"not allowed|no public table|exactly one SELECT"):
        sandbox.run_select(record, query, 10)


@pytest.mark.parametrize(
    ("query", "seconds", "over"),
    [
        ("WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL FROM r) SELECT sum(n) FROM r", 0.2, "0.2 s"),
        ("SELECT sum(a.value * b.range) FROM daily a, range(1000000000000) b", 0.2, "0.2 s"),
        ("SELECT length(repeat(source, 500000000)) FROM daily", 30, "32 MB"),
        ("SELECT range FROM range(1000000000) ORDER BY random()", 30, "32 MB"),
    ],
)
def test_sql_that_runs_away_is_ended_and_spills_nothing(record, monkeypatch, query, seconds, over):
    monkeypatch.setattr(sandbox, "SECONDS", seconds)
    monkeypatch.setattr(sandbox, "MEGABYTES", 32)
    before = set(record.cache.rglob("*"))
    with pytest.raises(VitaError, match=f"took more than {over}"):
        sandbox.run_select(record, query, 10)
    assert set(record.cache.rglob("*")) == before


def test_a_provider_is_searched_and_called_and_may_fail(record, tmp_path, monkeypatch):
    home = copy_of(record, tmp_path)
    connect(home)
    monkeypatch.setenv("VITA_NOW", "2026-05-20T12:00:00Z")
    with running_adapter(home), Reader(home, TODAY, Manifest()) as reader:
        assert "simulator_hrv" in [
            each.name for each in reader.search("live hrv from the provider")
        ]
        before = truth(home)
        nights = reader.call("simulator_hrv_range", {"start": "2026-05-19"}).rows
        assert [each["calendarDate"] for each in nights] == ["2026-05-19", "2026-05-20"]
        assert truth(home) == before
        assert "`start` is missing" in reader.call("simulator_activities").error

        def refuse(*_, **__):
            raise ProviderError("unavailable", "The adapter stopped answering.")

        monkeypatch.setattr(Adapter, "read", refuse)
        assert reader.call("simulator_sleep").error == "The adapter stopped answering."
        released = threading.Event()
        monkeypatch.setattr(Adapter, "read", lambda *_, **__: released.wait() and refuse())
        monkeypatch.setattr(providers, "SECONDS", 0.05)
        assert "did not answer" in reader.call("simulator_sleep").error
        released.set()

    started = []
    monkeypatch.setattr(providers, "open_adapter", lambda home: nullcontext(started.append(home)))
    with Reader(home, TODAY, Manifest()) as reader:
        reader.load_defaults()
        assert "simulator_sleep" in [each.name for each in reader.search("sleep")]
    assert started == []

import os
import sqlite3
import time
import uuid
from contextlib import closing
from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest
from dagster._core.definitions.freshness import FreshnessState, FreshnessStateChange
from dagster._core.scheduler.instigation import InstigatorType, TickData, TickStatus

from tests.support.pdfs import glucose_report
from vita_pipeline.documents.pages.opening import ocr_version
from vita_pipeline.ingest.sync import sync_extractions
from vita_pipeline.runner import history, upkeep
from vita_pipeline.runner.history import has_launched_runs, instance_folder
from vita_pipeline.runner.instance import open_instance
from vita_pipeline.runner.upkeep import tidy_if_due, turn_over
from vita_pipeline.views import logs

RUNS, EVENTS, TICKS = "history/runs.db", "history/runs/index.db", "schedules/schedules.db"
OF_A_RUN = {RUNS: ("runs", "run_tags"), EVENTS: ("event_logs", "asset_check_executions")}


def sql(home, file, statement, *values):
    with closing(sqlite3.connect(instance_folder(home) / file)) as connection, connection:
        connection.execute("PRAGMA synchronous = off")
        return connection.execute(statement, values).fetchall()


def repeat(home, file, table, where, copies):
    """Store rows again, as Dagster wrote them. Each copy says what to replace in their text."""
    with closing(sqlite3.connect(instance_folder(home) / file)) as connection, connection:
        connection.execute("PRAGMA synchronous = off")
        names = [f'"{row[1]}"' for row in connection.execute(f"PRAGMA table_info({table})")][1:]
        values = ", ".join(f"replace({name}, ?1, ?2)" for name in names)
        adding = f"INSERT INTO {table} ({', '.join(names)}) SELECT {values} FROM {table}"
        connection.executemany(f"{adding} WHERE {where}", copies)


def run_again(home, run_id, times):
    """In a thousandth of the time that Dagster takes. Gives the last one's id."""
    copies = [(run_id, str(uuid.uuid4())) for _ in range(times)]
    for file, tables in OF_A_RUN.items():
        for table in tables:
            repeat(home, file, table, "run_id = ?1", copies)
    events = instance_folder(home) / "history" / "runs"
    for _, copy in copies:
        (events / f"{copy}.db").hardlink_to(events / f"{run_id}.db")
    return copies[-1][1]


def size(home):
    return sum(path.stat().st_size for path in instance_folder(home).rglob("*"))


def checked(name):
    @dg.asset(name=name, check_specs=[dg.AssetCheckSpec("is_ok", asset=name)])
    def made():
        return dg.MaterializeResult(check_results=[dg.AssetCheckResult(passed=True)])

    return made


@pytest.mark.slow
def test_a_year_of_runs_and_ticks_leaves_a_history_of_fixed_size(home, monkeypatch):
    assets = [checked(name) for name in ("rare", "once", "often")]
    rare, often = dg.AssetKey("rare"), dg.AssetKey("often")
    with open_instance(home) as instance:
        job = dg.Definitions(assets, jobs=[dg.define_asset_job("all")]).resolve_job_def("all")

        def run(*names):
            selection = [dg.AssetKey(name) for name in names]
            return job.execute_in_process(instance=instance, asset_selection=selection).run_id

        unfinished = instance.create_run_for_job(job, status=dg.DagsterRunStatus.STARTED).run_id
        forgotten, needed, last = run("rare", "often"), run("rare"), run("often")
        snapshots = len(sql(home, RUNS, "SELECT id FROM snapshots"))
        for key in (rare, often):
            change = FreshnessStateChange(
                key=key,
                previous_state=FreshnessState.PASS,
                new_state=FreshnessState.FAIL,
                state_change_timestamp=1.0,
            )
            instance._report_runless_asset_event(change)
        for status in (TickStatus.STARTED, TickStatus.SKIPPED):
            instance.create_tick(
                TickData("origin", "sensor", InstigatorType.SENSOR, status, 1.0, selector_id="s")
            )
    assert has_launched_runs(home)

    sizes = []
    for week in range(52):
        now = datetime(2025, 1, 1, tzinfo=UTC) + timedelta(weeks=week)
        monkeypatch.setenv("VITA_NOW", now.isoformat())
        last = run_again(home, last, 100)
        newest = "id = (SELECT max(id) FROM {} WHERE {})".format
        repeat(home, TICKS, "job_ticks", newest("job_ticks", 1), [("", "")] * 1000)
        for file in (EVENTS, "history/runs/.db"):
            repeat(home, file, "event_logs", newest("event_logs", "run_id = ''"), [("", "")] * 50)
        tidy_if_due(home)
        sizes.append(size(home))

    assert max(sizes[26:]) <= max(sizes[:26]) * 1.02
    assert max(sizes) < 20 * 2**20
    with open_instance(home) as instance:
        kept = set(instance.get_run_ids())
        assert {needed, unfinished, last} < kept
        assert forgotten not in kept
        assert len(kept) <= history.RUNS_KEPT + 3
        assert set(instance.event_log_storage.get_all_run_ids()) <= kept
        assert instance.get_latest_materialization_event(rare).run_id == needed
        assert instance.fetch_materializations(rare, 5).records[0].run_id == needed
        assert instance.all_logs(needed)
        check = instance.get_latest_asset_check_evaluation_record(dg.AssetCheckKey(rare, "is_ok"))
        assert check.run_id == needed
        states = instance.get_freshness_state_records([rare, often]).values()
        assert [each.freshness_state for each in states] == [FreshnessState.FAIL] * 2
        assert len(instance.get_ticks("origin", "s")) == history.ROWS_KEPT + 1
        assert instance.get_job_snapshot(instance.get_run_by_id(last).job_snapshot_id)
        assert len(sql(home, RUNS, "SELECT id FROM snapshots")) == snapshots - 2
        assert instance.get_run_by_id(run("rare", "often")).is_success
    for file in (RUNS, EVENTS, TICKS, "history/runs/.db"):
        for (table,) in sql(home, file, "SELECT name FROM sqlite_master WHERE type = 'table'"):
            assert sql(home, file, f"SELECT count(*) FROM {table}")[0][0] < 600, table


@pytest.mark.slow
def test_a_command_alone_tidies_and_a_file_shrinks(home, monkeypatch):
    with open_instance(home) as instance:
        tick = TickData("o", "n", InstigatorType.SENSOR, TickStatus.SKIPPED, 1.0, selector_id="s")
        instance.create_tick(tick)
    repeat(home, TICKS, "job_ticks", "id = 1", [("", "")] * 20_000)
    file = instance_folder(home) / TICKS
    assert file.stat().st_size > 10 * 2**20
    monkeypatch.setenv("VITA_NOW", (datetime.now(UTC) + timedelta(hours=2)).isoformat())
    open_instance(home).dispose()
    assert file.stat().st_size < 2**20


def test_what_is_left_over_goes_after_a_month(home, drop):
    drop("a.pdf", glucose_report())
    (entry,) = sync_extractions(home).manifest.entries.values()
    stays = {f"ocr/{entry.sha256}-1-{ocr_version()}.json", "search.sqlite", "uploads/a/b.pdf"}
    goes = {"log-drafts/a.json", f"ocr/{'0' * 64}-1-{ocr_version()}.json", "backup-x/ledger"}
    goes |= {f"ocr/{entry.sha256}-1-rapidocr-0-0.json"} if ocr_version() else set()
    young = {"log-drafts/b.json", f"ocr/{'1' * 64}-1-{ocr_version()}.json", "backup-y/ledger"}
    for name in stays | goes | young:
        path, when = home.cache / name, time.time() - 86_400 * (29 if name in young else 31)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        for each in (path, path.parent):
            os.utime(each, (when, when))
    tidy_if_due(home)
    assert {name for name in stays | goes | young if (home.cache / name).exists()} == stays | young


@pytest.mark.parametrize("name", [logs.BUILDS, logs.READS, logs.JOBS, "model-usage.jsonl"])
def test_the_homes_logs_keep_all_that_is_read_of_them(home, name):
    for number in range(30):
        logs.append_line(home, name, {"number": number, "more": "." * 100_000})
    read, whole = logs.read_lines(home, name), (home.meta / name).read_bytes()
    tidy_if_due(home)
    left = (home.meta / name).read_bytes()
    assert logs.read_lines(home, name) == read
    assert left == (whole if "usage" in name else b"".join(whole.splitlines(True)[-10:]))


def test_a_log_is_turned_over_while_its_service_writes(tmp_path, monkeypatch):
    monkeypatch.setattr(upkeep, "LARGEST_LOG", 100)
    log = tmp_path / "daemon.log"
    with log.open("ab", buffering=0) as service:
        for number in range(1000):
            service.write(b"line %03d\n" % number)
            turn_over(log)
    older, newer = (tmp_path / "daemon.log.1").read_bytes(), log.read_bytes()
    assert max(len(older), len(newer)) <= 100
    assert (older + newer).endswith(b"".join(b"line %03d\n" % n for n in range(989, 1000)))

"""Dagster's history, without loading Dagster: which runs are open, and keeping it to a size.

Dagster never removes a run by itself, and deleting one through it leaves the run's own database,
its snapshots and its checks behind. So this works on the tables, which a test holds it to.
"""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from vita_pipeline.home import Home

PROCESS_TAG = "vita/pid"  # on a run that a command does itself

# Our choices.
RUNS_KEPT = 50  # of each job
ROWS_KEPT = 100  # of each sensor's ticks with one outcome, and of each asset's changes of state
_MOST_FREE_PAGES = 1000  # that a file keeps for reuse, at 4 KB each

_NO_RUN = ""  # the run id of a change of freshness
_ENDED = "status IN ('SUCCESS', 'FAILURE', 'CANCELED')"
_STILL_NEEDED = """
    SELECT run_id FROM event_logs WHERE id IN (
        SELECT max(id) FROM event_logs WHERE dagster_event_type = 'ASSET_MATERIALIZATION'
        GROUP BY asset_key)
    UNION SELECT run_id FROM asset_check_executions WHERE id IN (
        SELECT max(id) FROM asset_check_executions GROUP BY asset_key, check_name)
    UNION SELECT last_run_id FROM asset_keys
"""


def instance_folder(home: Home) -> Path:
    return home.cache / "dagster"


def has_launched_runs(home: Home) -> bool:
    """Whether any that the daemon started is unfinished."""
    own = f"SELECT run_id FROM run_tags WHERE key = '{PROCESS_TAG}'"
    query = f"SELECT run_id FROM runs WHERE NOT {_ENDED} AND run_id NOT IN ({own})"
    with suppress(sqlite3.Error), _opened(instance_folder(home) / "history" / "runs.db") as runs:
        return bool(_column(runs, query))
    return False


def prune_history(home: Home) -> None:
    """Runs may be going on, and the next call finishes one that was cut short."""
    folder = instance_folder(home)
    events = folder / "history" / "runs"
    with _opened(events / "index.db") as index, _opened(folder / "history" / "runs.db") as runs:
        _forget_runs(runs, needed=_column(index, _STILL_NEEDED))
        # A run is listed before anything else is stored for it, so the list is read last.
        stored = _column(index, "SELECT DISTINCT run_id FROM event_logs")
        stored |= _column(index, "SELECT DISTINCT run_id FROM asset_check_executions")
        files = [*events.glob("*-*.db*"), *folder.glob("storage/*-*-*-*-*")]
        listed = _column(runs, "SELECT run_id FROM runs") | {_NO_RUN}
        for table in ("event_logs", "asset_check_executions"):
            index.executemany(f"DELETE FROM {table} WHERE run_id = ?", zip(stored - listed))
        _forget_changes_of_state(index)
        index.execute(
            "DELETE FROM asset_event_tags WHERE event_id NOT IN (SELECT id FROM event_logs)"
        )
    for path in (path for path in files if path.name.partition(".")[0] not in listed):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    if (runless := events / f"{_NO_RUN}.db").exists():
        with _opened(runless) as changes:
            _forget_changes_of_state(changes)
    with _opened(folder / "schedules" / "schedules.db") as ticks:
        _keep_newest(ticks, "job_ticks", of_each="selector_id, status")
        _keep_newest(ticks, "asset_daemon_asset_evaluations", of_each="asset_key")


def _forget_runs(runs: sqlite3.Connection, *, needed: set[str]) -> None:
    # The snapshot of a whole job is the parent of those of its selections, so it stays.
    old = runs.execute(f"""
        SELECT run_id, json_extract(run_body, '$.execution_plan_snapshot_id'),
            iif(json_extract(run_body, '$.asset_selection') IS NULL, NULL, snapshot_id)
        FROM runs WHERE {_ENDED} AND id IN ({_older("runs", "pipeline_name", RUNS_KEPT)})
    """).fetchall()
    old = [row for row in old if row[0] not in needed]
    for table in ("run_tags", "runs"):
        runs.executemany(f"DELETE FROM {table} WHERE run_id = ?", [row[:1] for row in old])
    runs.executemany(
        "DELETE FROM snapshots WHERE snapshot_id = :id "
        "AND NOT EXISTS (SELECT 1 FROM runs WHERE instr(run_body, :id))",
        [{"id": each} for each in {snapshot for row in old for snapshot in row[1:]}],
    )
    runs.commit()


def _forget_changes_of_state(events: sqlite3.Connection) -> None:
    own = f"run_id = '{_NO_RUN}'"
    _keep_newest(events, "event_logs", of_each="asset_key, dagster_event_type", where=own)


def _keep_newest(file: sqlite3.Connection, table: str, *, of_each: str, where: str = "1") -> None:
    file.execute(f"DELETE FROM {table} WHERE id IN ({_older(table, of_each, ROWS_KEPT, where)})")


def _older(table: str, of_each: str, kept: int, where: str = "1") -> str:
    place = f"row_number() OVER (PARTITION BY {of_each} ORDER BY id DESC)"
    return f"SELECT id FROM (SELECT id, {place} AS n FROM {table} WHERE {where}) WHERE n > {kept}"


def _column(file: sqlite3.Connection, query: str) -> set[str]:
    return {value for (value,) in file.execute(query)}


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as file:
        yield file
        file.commit()
        if file.execute("PRAGMA freelist_count").fetchone()[0] > _MOST_FREE_PAGES:
            file.execute("VACUUM")

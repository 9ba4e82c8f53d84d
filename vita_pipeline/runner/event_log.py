"""Dagster's event log, with its connections kept.

Dagster's own makes an engine, compiles a statement and opens and syncs a file for each event,
which is half the time of a small update. The files are the same, so its UI reads them as ever.
"""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.instance import InstanceRef
from dagster._core.storage.event_log import SqliteEventLogStorage
from sqlalchemy import Connection, Engine, create_engine, event

_BUSY_SECONDS = 30


def quick_instance(folder: Path) -> dg.DagsterInstance:
    """For a command. A service would keep a file open for each run that it ever looked at."""
    config = {"base_dir": str(folder / "history" / "runs")}
    own = {"event_log_storage": {"module": __name__, "class": "EventLog", "config": config}}
    return dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(folder), overrides=own))


class EventLog(SqliteEventLogStorage):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        self._engines: dict[str, Engine] = {}
        super().__init__(*arguments, **settings)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Mapping[str, Any]) -> "EventLog":
        return cls(inst_data=inst_data, **config_value)

    def run_connection(self, run_id: str | None = None) -> AbstractContextManager[Connection]:
        return self._kept(run_id or "")

    def index_connection(self) -> AbstractContextManager[Connection]:
        return self._kept("index")

    def dispose(self) -> None:
        for engine in self._engines.values():
            engine.dispose()
        super().dispose()

    @contextmanager
    def _kept(self, shard: str) -> Iterator[Connection]:
        if shard not in self._engines:
            with super().run_connection(shard):  # makes its tables
                url = self.conn_string_for_shard(shard)
            engine = create_engine(url, connect_args={"timeout": _BUSY_SECONDS})
            # A power cut can then cost the last events, but cannot damage the file.
            event.listen(engine, "connect", lambda db, _: db.execute("PRAGMA synchronous=NORMAL"))
            self._engines[shard] = engine
        with self._engines[shard].begin() as connection:
            yield connection

"""Two changes to Dagster's daemon, without which it would take most of `vita up`'s idle time.

Both replace private names, for Dagster has no setting for either. A test holds it to them.
"""

import json
import time
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from vita_pipeline.home import Home, VitaError
from vita_pipeline.lineage.stillness import home_state

_STORAGES = ("runs.sqlite.sqlite_run_storage", "schedules.sqlite.sqlite_schedule_storage")


def skip_idle_ticks(home: Home) -> None:
    """A tick costs many times more than a look at the home. An idle cursor has its state."""
    daemon: Any = import_module("dagster._daemon.sensor")
    is_too_soon = daemon.is_under_min_interval

    @lru_cache(maxsize=1)
    def state_at(second: int) -> str:
        try:
            return home_state(home)
        except (VitaError, OSError):
            return ""

    def can_wait(sensor: Any, *others: Any) -> bool:
        cursor = sensor.instigator_data and sensor.instigator_data.cursor
        idle = f'"idle": {json.dumps(state_at(int(time.monotonic())))}'
        return bool(is_too_soon(sensor, *others) or idle in (cursor or ""))

    daemon.is_under_min_interval = can_wait


def keep_engines() -> None:
    """Dagster makes one for each query, and so compiles each anew. They hold no connection."""
    for name in _STORAGES:
        storage: Any = import_module(f"dagster._core.storage.{name}")
        storage.create_engine = cache(storage.create_engine)

"""Run a SELECT in a process of its own, which can be ended whatever DuckDB is doing."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from vita_pipeline.home import Home, VitaError
from vita_pipeline.reads.bounds import MOST_CELL_CHARS
from vita_pipeline.store.generations import current_generation
from vita_pipeline.store.summary import PUBLIC_TABLES

SECONDS = 5.0
MEGABYTES = 256
_SECONDS_TO_START = 10.0  # on a machine that is busy
_WORKER = Path(__file__).with_name("worker.py")


def run_select(home: Home, sql: str, most_rows: int) -> tuple[list[dict[str, Any]], bool]:
    """The rows, and whether there are more."""
    if (generation := current_generation(home)) is None:
        raise VitaError("There is no record yet. Run `vita update-trends`.")
    request = {
        "file": generation.path.name,
        "sql": sql,
        "tables": PUBLIC_TABLES,
        "rows": most_rows,
        "cell_chars": MOST_CELL_CHARS,
        "seconds": SECONDS,
        "megabytes": MEGABYTES,
    }
    try:
        done = subprocess.run(
            [sys.executable, "-P", str(_WORKER)],
            input=json.dumps(request).encode(),
            capture_output=True,
            cwd=generation.path.parent,
            env={"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            timeout=SECONDS + _SECONDS_TO_START,
            check=False,
        )
        answer = json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        answer = {"over": "time"}
    except ValueError:
        answer = {"over": "memory"}  # the system ended it
    if over := answer.get("over"):
        limit = f"{SECONDS:g} s" if over == "time" else f"{MEGABYTES} MB of memory"
        raise VitaError(f"The query took more than {limit}, and was ended. Ask for less.")
    if "error" in answer:
        raise VitaError(answer["error"])
    return answer["rows"], answer["has_more"]

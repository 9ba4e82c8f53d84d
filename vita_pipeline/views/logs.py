"""The logs in `memory/_meta/`, one JSON object a line."""

import json
import os
from contextlib import suppress
from typing import Any

from vita_pipeline.home import Home, clock
from vita_pipeline.home.files import append_to_log

VERSION = 1
BUILDS, READS, JOBS = "build-log.jsonl", "view-access.jsonl", "job-log.jsonl"
_TAIL_BYTES = 2**20


def append_line(home: Home, log: str, fields: dict[str, object]) -> None:
    """A full disk loses it."""
    line = json.dumps({"version": VERSION, "at": clock.stamp(), **fields}, default=str)
    with suppress(OSError):
        append_to_log(home.meta / log, line.encode())


def read_lines(home: Home, log: str) -> list[dict[str, Any]]:
    """The last several thousand, without any that is damaged or of another format."""
    lines = []
    with suppress(FileNotFoundError), (home.meta / log).open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        for line in file:
            with suppress(ValueError):
                lines.append(json.loads(line))
    return [line for line in lines if isinstance(line, dict) and line.get("version") == VERSION]

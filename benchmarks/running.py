"""Run `vita` as a person would, measure it, and say how a figure stands to its target."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

VITA = str(Path(sys.executable).with_name("vita"))
_SAMPLE_EVERY_S = 0.25


@dataclass(frozen=True, slots=True)
class Run:
    seconds: float
    processor_s: float
    peak_mb: float  # of all its processes together, or of the largest if that is more
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def run(command: Sequence[object], settings: Mapping[str, str] | None = None) -> Run:
    """Ends the benchmark if the command fails. The person's own VITA_ variables are left out."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("VITA_")}
    words, ended, sums = [*map(str, command)], threading.Event(), [0]
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        started = time.perf_counter()
        process = subprocess.Popen(words, env=own | dict(settings or {}), stdout=out, stderr=err)

        def sample() -> None:
            while not ended.wait(_SAMPLE_EVERY_S):
                with suppress(psutil.Error):
                    root = psutil.Process(process.pid)
                    tree = [root, *root.children(recursive=True)]
                    sums.append(sum(each.memory_info().rss for each in tree))

        threading.Thread(target=sample, daemon=True).start()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        ended.set()
        for file in (out, err):
            file.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(words)[:200]} failed:\n{err.read()}")
        peak = max(*sums, _largest_bytes(usage)) / 2**20
        return Run(seconds, usage.ru_utime + usage.ru_stime, peak, out.read())


def vita(home: Path, *arguments: object, now: str | None = None) -> Run:
    settings = {"VITA_HOME": str(home), "VITA_PERSON__TIMEZONE": "UTC"}
    return run([VITA, *arguments], settings | ({"VITA_NOW": now} if now else {}))


def say(line: str) -> None:
    sys.stdout.write(f"{line}\n")
    sys.stdout.flush()


def judge(what: str, figure: float, target: float, unit: str) -> bool:
    """Says the figure, and returns whether it is within the target."""
    verdict = "" if figure <= target else "   MISSED"
    say(f"{what}: {figure:.{2 if figure < 100 else 0}f} {unit}   target: {target:g}{verdict}")
    return figure <= target


def _largest_bytes(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 2**10)

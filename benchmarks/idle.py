"""What `vita up` costs while nothing happens, on a ten-year demo home.

python -m benchmarks.idle [--years 10] [--home EXISTING] [--seconds 120]

It works on a copy. The web app's pages and the Dagster UI are opened first, as a person would.
"""

import argparse
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from statistics import median

import httpx2
import psutil

from benchmarks.pages import crawl
from benchmarks.running import VITA, judge, run, say

_TARGET_PERCENT, _TARGET_MB = 10, 800
_QUIET_SECONDS, _SAMPLE_EVERY_S = 60, 5
_OFFLINE = {"VITA_MODEL__ENABLED": "false", "VITA_PIPELINE__CLUSTER": ""}


@contextmanager
def _up(home: Path) -> Iterator[psutil.Process]:
    with ExitStack() as probes:
        free = [probes.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(2)]
        port, dagster_port = (str(each.getsockname()[1]) for each in free)
    command = [VITA, "--home", str(home), "up", "--port", port, "--dagster-port", dagster_port]
    own = {name: value for name, value in os.environ.items() if not name.startswith("VITA_")}
    with subprocess.Popen(command, env=own | _OFFLINE, stdout=subprocess.PIPE) as process:
        try:
            if not process.stdout or not process.stdout.readline():
                sys.exit("`vita up` did not start.")
            with httpx2.Client(trust_env=False, timeout=120) as client:
                for _ in crawl(lambda page: client.get(f"http://127.0.0.1:{port}{page}"), most=1):
                    pass
                assets = {"query": "{assetNodes {assetKey {path}}}"}
                client.post(f"http://127.0.0.1:{dagster_port}/graphql", json=assets)
            yield psutil.Process(process.pid)
        finally:
            process.terminate()
            process.communicate()


def _runs(home: Path) -> tuple[int, int]:
    """The number of the last of Dagster's runs, and how many are unfinished."""
    unfinished = "count(*) FILTER (WHERE status NOT IN ('SUCCESS', 'FAILURE', 'CANCELED'))"
    with closing(sqlite3.connect(home / ".vita/dagster/history/runs.db", timeout=30)) as runs:
        return runs.execute(f"SELECT coalesce(max(id), 0), {unfinished} FROM runs").fetchone()


def _last_tick(home: Path) -> int:
    file = home / ".vita/dagster/schedules/schedules.db"
    with closing(sqlite3.connect(file, timeout=30)) as ticks:
        return ticks.execute("SELECT coalesce(max(id), 0) FROM job_ticks").fetchone()[0]


def _settle(home: Path) -> None:
    last, since = _runs(home), time.monotonic()
    while time.monotonic() - since < _QUIET_SECONDS:
        time.sleep(1)
        if (now := _runs(home)) != last or now[1]:
            last, since = now, time.monotonic()


def _look(root: psutil.Process) -> dict[int, tuple[str, float, float, float]]:
    """By process: its name, processor seconds with its ended children's, and RSS and PSS in MB."""
    found = {}
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.Error):
            times, memory = process.cpu_times(), process.memory_full_info()
            words = [Path(word).name for word in process.cmdline()[1:] if word[:1].isalpha()]
            seconds = times.user + times.system + times.children_user + times.children_system
            pss = getattr(memory, "pss", memory.uss)  # only Linux has it
            name = " ".join(word for word in words if "." not in word)[:28]
            found[process.pid] = name, seconds, memory.rss / 2**20, pss / 2**20
    return found


def _measure(home: Path, seconds: float) -> bool:
    with _up(home) as root:
        _settle(home)
        ticks = _last_tick(home)
        runs, started, looks = _runs(home)[0], time.monotonic(), [_look(root)]
        while time.monotonic() - started < seconds:
            time.sleep(_SAMPLE_EVERY_S)
            looks.append(_look(root))
        elapsed, runs = time.monotonic() - started, _runs(home)[0] - runs
        ticks = 60 * (_last_tick(home) - ticks) / elapsed
    first, last = looks[0], looks[-1]
    for pid, (name, used, rss, pss) in last.items():
        percent = 100 * (used - (first[pid][1] if pid in first else 0)) / elapsed
        say(f"  {name:28} {percent:5.1f}% of a core {rss:5.0f} MB RSS {pss:5.0f} MB PSS")
    used, rss, pss = ([sum(p[at] for p in look.values()) for look in looks] for at in (1, 2, 3))
    say(f"Runs that began in the {elapsed:.0f} s: {runs}")
    say(f"Ticks a minute: {ticks:.0f}")
    say(f"Summed PSS, median: {median(pss):.0f} MB. Summed RSS, highest: {max(rss):.0f} MB")
    percent = 100 * (used[-1] - used[0]) / elapsed
    is_light = judge("Processor time", percent, _TARGET_PERCENT, "% of a core")
    return judge("Summed RSS, median", median(rss), _TARGET_MB, "MB") and is_light


def main(argv: list[str]) -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=10)
    parser.add_argument("--home", type=Path, help="measure a copy of this home instead")
    parser.add_argument("--seconds", type=float, default=120)
    given = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        if given.home:
            # Without its secrets, the copy reaches no provider and sends no brief.
            shutil.copytree(given.home, home, ignore=shutil.ignore_patterns("secrets", "dagster"))
        else:
            run([VITA, "demo", home, "--years", given.years, "--no-serve"])
        for command in ("update-trends", "sleep"):  # or a missed night would start midway
            run([VITA, "--home", home, command], _OFFLINE)
        return _measure(home, given.seconds)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))

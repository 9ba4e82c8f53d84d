"""A Dask scheduler and workers as processes on loopback, in a folder apart from any home."""

import json
import os
import subprocess
import sys
import time

_DASK = """
import sys
{change}
from dask.__main__ import main
main()
"""
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def until(happened, seconds=120):
    deadline = time.monotonic() + seconds
    while not (outcome := happened()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return outcome


class LocalCluster:
    def __init__(self, folder, protocol="tcp", **environment):
        self.folder, self.processes = folder, []
        folder.mkdir()
        self._environment = os.environ | {"HOME": str(folder), "TMPDIR": str(folder)} | environment
        self._file = folder / "scheduler.json"
        options = ["--port", "0", "--protocol", protocol, "--scheduler-file", self._file]
        self.scheduler = self._start("", "scheduler", *options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()

    @property
    def address(self):
        until(lambda: self._file.exists() and self._file.read_text().endswith("}"))
        return json.loads(self._file.read_text())["address"]

    def add_workers(self, count, change=""):
        """`change` is code that each runs first."""
        before = self._joined()
        options = [self.address, "--no-nanny", "--nthreads", "1", "--memory-limit", "0"]
        workers = [self._start(change, "worker", *options) for _ in range(count)]
        until(lambda: self._joined() == before + count)
        return workers

    def _joined(self):
        return (self.folder / "log").read_text().count("Starting worker compute stream")

    def _start(self, change, *arguments):
        command = [sys.executable, "-c", _DASK.format(change=change), *arguments, *_LOOPBACK]
        with (self.folder / "log").open("ab") as log:
            process = subprocess.Popen(
                command, cwd=self.folder, env=self._environment, stdout=log, stderr=log
            )
        self.processes.append(process)
        return process

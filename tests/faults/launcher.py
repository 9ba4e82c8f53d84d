"""Forks real `vita` processes with their imports loaded, and plants a fault in each.

A step is one change to a file, one SQLite statement that writes, or one word to another process.
A fault strikes just before a chosen step, or some moments after it.
"""

import gc
import importlib
import io
import json
import os
import re
import resource
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path

_LOADED = (
    *("duckdb", "polars", "pymupdf", "httpx2", "dulwich.repo", "rich.table", "upath"),
    *("dagster._core.storage.runs.sqlite", "dagster._core.storage.event_log.sqlite"),
    *("dagster._core.storage.schedules.sqlite", "dagster._core.execution.execute_in_process"),
    *("vita_pipeline.cli", "vita_pipeline.runner.materialize", "vita_pipeline.runner.briefing"),
    *("vita_pipeline.runner.update", "vita_pipeline.provider.client"),
    *("vita_pipeline.wearables.reading", "vita_pipeline.documents.extract"),
)
_WRITING = ("INSERT", "UPDATE", "DELETE", "CREATE", "COMMIT", "BEGIN IMMEDIATE")
_LOCK = re.compile(r"/\.vita(/.*lock)?$|/secrets/.*lock$")
_LONGEST_SECONDS, _PAUSE_SECONDS = 900, 0.5


class _Pipe(io.BufferedWriter):
    def __init__(self, raw, on_flush):
        super().__init__(raw)
        self._on_flush = on_flush

    def flush(self):
        self._on_flush()
        super().flush()


class Saboteur:
    def __init__(self, folder, fault):
        self.folder, self.fault, self.home = folder, fault, os.environ["VITA_HOME"]
        self.steps, self.children, self.has_struck = [], [], False

    def watch(self):
        sys.addaudithook(self._audit)
        self._before(os, "fsync", lambda file: "fsync")
        self._before(socket.socket, "send", lambda _, data: f"send {bytes(data[:4]).decode()}")
        connect, start = sqlite3.connect, subprocess.Popen.__init__

        def traced(path, *arguments, **options):
            def trace(statement):
                if statement.lstrip().startswith(_WRITING):
                    self._on_file(statement.split()[0], path)

            connection = connect(path, *arguments, **options)
            connection.set_trace_callback(trace)
            return connection

        def started(process, *arguments, **options):
            start(process, *arguments, **options)
            self.children.append(process)
            if process.stdin:
                process.stdin = _Pipe(process.stdin.detach(), lambda: self._step("ask"))
            self._step("start")

        sqlite3.connect = sqlite3.dbapi2.connect = traced
        subprocess.Popen.__init__ = started
        if lag := self.fault.get("clock_lag"):
            real = time.time
            time.time = lambda: real() - lag * (not self.has_struck)

    def _before(self, owner, name, step):
        real = getattr(owner, name)
        setattr(owner, name, lambda *arguments: self._step(step(*arguments)) or real(*arguments))

    def _audit(self, event, arguments):
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self._on_file("open", arguments[0])
        elif event in ("os.rename", "os.link"):
            self._on_file("rename", arguments[1])
        elif event in ("os.remove", "os.truncate"):
            self._on_file("remove", arguments[0])

    def _on_file(self, verb, path):
        # The home's neighbours for briefs and backups count too, and VITA's locks do not.
        if str(path).startswith(self.home) and not _LOCK.search(str(path)):
            self._step(f"{verb} {os.path.relpath(path, self.home)}")

    def _step(self, name):
        self.steps.append(name)
        named = [step for step in self.steps if self.fault.get("of", "") in step]
        if len(named) > self.fault.get("at", len(named)) and not self.has_struck:
            self.has_struck = True
            if delay := self.fault.get("delay"):
                threading.Timer(delay, self._strike).start()
            else:
                self._strike()

    def _strike(self):
        children = [child.pid for child in self.children if child.returncode is None]
        notes = {"steps": self.steps, "children": children}
        (self.folder / "struck").write_text(json.dumps(notes))
        match self.fault["kind"]:
            case "kill-parent":
                os.kill(os.getpid(), signal.SIGKILL)
            case "kill" | "freeze" as kind:
                for pid in (*children, os.getpid()):
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL if kind == "kill" else signal.SIGSTOP)
                os.environ.update(self.fault.get("on_waking", {}))
            case "fill":
                with suppress(OSError), open(self.fault["filler"], "wb", 0) as filler:  # noqa: PTH123
                    while True:
                        filler.write(bytes(2**20))
            case "limit":
                _limit_files(self.fault["bytes"])


def _limit_files(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def _repeated(commands, until):
    """Until that file is there, and once more."""
    while not Path(until).exists():
        yield from commands
        time.sleep(_PAUSE_SECONDS)
    yield from commands


def _run(folder, commands, environment, fault):
    from vita_pipeline.cli import main

    os.setsid()
    signal.alarm(_LONGEST_SECONDS)
    for descriptor in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    saboteur, outcomes = Saboteur(folder, fault), []
    saboteur.watch()
    for arguments in _repeated(commands, fault["until"]) if "until" in fault else commands:
        sys.stdout, sys.stderr, code = io.StringIO(), io.StringIO(), 0
        try:
            main(arguments)
        except SystemExit as stopped:
            code = stopped.code
        except BaseException:
            traceback.print_exc()
        outcomes.append([code, sys.stdout.getvalue(), sys.stderr.getvalue()])
    _limit_files(resource.RLIM_INFINITY)
    (folder / "done").write_text(json.dumps({"outcomes": outcomes, "steps": saboteur.steps}))


def _serve():
    for name in _LOADED:
        importlib.import_module(name)
    importlib.import_module("vita_pipeline.markers").load_catalogue().index  # noqa: B018
    gc.freeze()
    for line in sys.stdin:
        match json.loads(line):
            case ["start", folder, *request]:
                if not (answer := os.fork()):
                    try:
                        _run(Path(folder), *request)
                    finally:
                        os._exit(0)
            case ["wait", pid]:
                _, status = os.waitpid(pid, os.WUNTRACED)
                answer = "frozen" if os.WIFSTOPPED(status) else os.waitstatus_to_exitcode(status)
        print(json.dumps(answer), flush=True)  # noqa: T201


if __name__ == "__main__":
    _serve()

"""The tests' side of the launcher."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from tests.support.gate import NOW

IS_THOROUGH = bool(os.environ.get("VITA_TEST_THOROUGH"))


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def said(self):
        return self.out + self.err


class Launcher:
    def __init__(self, process, folder):
        self._process, self._folder, self.alive = process, folder, set()

    def ask(self, *request):
        print(json.dumps(request, default=str), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def start(self, home, *commands, environment=(), **fault):
        """One process, which runs these commands in turn."""
        own = ("ANTHROPIC_", "VITA_", "DAGSTER_")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(own)}
        kept |= {"VITA_HOME": home.root, "VITA_NOW": NOW, **dict(environment)}
        folder = Path(mkdtemp(dir=self._folder))
        self.alive.add(pid := self.ask("start", folder, commands, kept, fault))
        return Running(self, pid, folder)

    def succeed(self, home, *commands, **options):
        run = self.start(home, *commands, **options).wait()
        assert [each.said for each in run.outcomes if each.code] == []
        return run


class Running:
    def __init__(self, launcher, pid, folder):
        self._launcher, self.pid, self._folder, self.status = launcher, pid, folder, None

    def wait(self):
        """Until it ends, or is frozen."""
        self.status = self._launcher.ask("wait", self.pid)
        if self.status != "frozen":
            self._launcher.alive.remove(self.pid)
        return self

    def wake(self):
        for pid in (self.pid, *self.struck["children"]):
            os.kill(pid, signal.SIGCONT)
        return self.wait()

    @property
    def struck(self):
        """Its steps and its child processes when the fault came, if that did."""
        path = self._folder / "struck"
        return json.loads(path.read_text()) if path.exists() and path.stat().st_size else None

    @property
    def steps(self):
        return json.loads((self._folder / "done").read_text())["steps"]

    @property
    def outcomes(self):
        done = json.loads((self._folder / "done").read_text())
        outcomes = [Outcome(*each) for each in done["outcomes"]]
        for each in outcomes:
            assert "Traceback" not in each.err and "error of its own" not in each.said, each.said
        return outcomes


@contextmanager
def launching(folder):
    command = [sys.executable, "-P", str(Path(__file__).with_name("launcher.py"))]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"VITA_HOME": str(folder)}, **pipes) as process:
        launcher = Launcher(process, folder)
        try:
            yield launcher
        finally:
            for pid in launcher.alive:  # not yet waited for, so the number is still its own
                with suppress(ProcessLookupError):
                    os.killpg(pid, signal.SIGKILL)


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def has_ended(pid):
    """In a container, nothing may collect an orphan that has."""
    try:
        os.kill(pid, 0)
        return Path("/proc").is_dir() and ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


def choose_step(steps, chance):
    """Most are Dagster's own bookkeeping, which gets only one choice in five."""
    wants_dagster = chance.random() < 0.2
    places = [n for n, step in enumerate(steps) if ("/dagster/" in step) == wants_dagster]
    return chance.choice(places or range(len(steps)))

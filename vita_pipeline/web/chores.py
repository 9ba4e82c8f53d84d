"""Run slow work as `vita` commands, so that pages stay quick and the server never loads Dagster."""

import subprocess
import threading
from collections import deque
from typing import Literal

from vita_pipeline.home import Home
from vita_pipeline.runner.launching import vita_command

Chore = Literal["update-trends", "drain", "brief", "plan", "sync", "sleep"]

DOING: dict[Chore, str] = {
    "update-trends": "Updating the record",
    "drain": "Sending what you accepted",
    "brief": "Writing the brief",
    "plan": "Planning the week",
    "sync": "Fetching from your providers",
    "sleep": "Doing the night's work",
}
# These end with 1 over a file or a write whose own page says why.
_SPEAK_FOR_THEMSELVES: tuple[Chore, ...] = ("drain", "sleep")
_SECONDS_TO_FINISH = 3


class Chores:
    """Each kind runs once at a time. Asked for while it runs, it runs once more."""

    def __init__(self, home: Home) -> None:
        self._home, self._lock = home, threading.Lock()
        self._running: dict[Chore, threading.Thread] = {}
        self._processes: dict[Chore, subprocess.Popen[str]] = {}
        self._again: set[Chore] = set()
        self._is_closed = False
        self.failures: dict[Chore, str] = {}  # how the last run of each ended, if badly

    @property
    def doing(self) -> list[str]:
        return [DOING[name] for name in tuple(self._running)]

    def is_running(self, name: Chore) -> bool:
        return name in self._running

    def start(self, name: Chore, *, wait_seconds: float = 0) -> bool:
        """True if it was done within the wait."""
        with self._lock:
            self._again.add(name)
            if name not in self._running:
                self._running[name] = threading.Thread(target=self._work, args=(name,), daemon=True)
                self._running[name].start()
            thread = self._running[name]
        thread.join(wait_seconds)
        return not thread.is_alive()

    def close(self) -> None:
        """A command that is ended loses nothing, and the next goes on from there."""
        with self._lock:
            self._is_closed, threads = True, list(self._running.values())
        for thread in threads:
            thread.join(_SECONDS_TO_FINISH)
        for process in list(self._processes.values()):
            process.terminate()

    def _work(self, name: Chore) -> None:
        while True:
            with self._lock:
                if name not in self._again or self._is_closed:
                    del self._running[name]
                    return
                self._again.remove(name)
            try:
                failure = self._run(name)
            except OSError as error:
                failure = f"`vita {name}` could not be started: {error.strerror}."
            self.failures.pop(name, None)
            if failure and name not in _SPEAK_FOR_THEMSELVES:
                self.failures[name] = failure

    def _run(self, name: Chore) -> str | None:
        with subprocess.Popen(
            vita_command(self._home, name),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            self._processes[name] = process
            said = deque(process.stderr or (), maxlen=8)
        del self._processes[name]
        if process.returncode == 0:
            return None
        return "".join(said).strip() or f"`vita {name}` did not finish."

"""Drain by itself under `vita up`, in a process of its own, so that no vendor holds the rest up."""

import subprocess
import time
from contextlib import suppress
from typing import Self

from vita_pipeline.home import Home, VitaError
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.provider.writing import obstacle
from vita_pipeline.runner.launching import vita_command
from vita_pipeline.training.gate.calendar import provider_of

_SECONDS_BETWEEN_LOOKS = 2
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 60, 3600
_MOST_READ_BACKS = 5  # of an unverified write; after half an hour, time will not mend it
_SECONDS_TO_FINISH = 3


class Drainer:
    """What is new, or can newly go, goes at once. The rest is tried after pauses that double."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._process: subprocess.Popen[bytes] | None = None
        self._seen: set[tuple[str, bool]] = set()
        self._tries, self._retry_at, self._look_at = 0, 0.0, 0.0
        self._error: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """A drain that is ended leaves `sent`, which the next one finishes."""
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_SECONDS_TO_FINISH)
            self._process.kill()
            self._process.wait()

    def tend(self) -> str | None:
        """Starts a drain if one is due. Gives any new reason why none can."""
        now = time.monotonic()
        if now < self._look_at or (self._process and self._process.poll() is None):
            return None
        self._look_at = now + _SECONDS_BETWEEN_LOOKS
        try:
            if self._is_due(now):
                self._retry_at = now + min(_FIRST_PAUSE_S * 2**self._tries, _LONGEST_PAUSE_S)
                self._tries += 1
                self._process = self._start()
        except VitaError as error:
            is_new, self._error = str(error) != self._error, str(error)
            return self._error if is_new else None
        self._error = None
        return None

    def _is_due(self, now: float) -> bool:
        work = load_decisions(self._home, states=("accepted", "sent", "unverified"))
        unsent = [each for each in work if each.state != "unverified"]
        providers = {name for each in unsent if (name := provider_of(each))}
        stopped = {name for name in providers if obstacle(self._home, name)}
        marks = {(each.id, provider_of(each) in stopped) for each in unsent}
        # One that was waiting behind another can go once the person has resolved that.
        marks |= {(each.id, False) for each in work if each.state == "unverified"}
        is_new = bool(marks - self._seen) or (bool(unsent) and bool(self._seen - marks))
        self._seen = marks
        if is_new and unsent:
            self._tries = 0
            return True
        is_worth_it = any(provider_of(each) not in stopped for each in unsent) or (
            len(unsent) < len(work) and self._tries <= _MOST_READ_BACKS
        )
        return is_worth_it and now >= self._retry_at

    def _start(self) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            vita_command(self._home, "drain"),
            stdin=subprocess.DEVNULL,
            stdout=2,  # with the messages, for `vita up --json` prints JSON alone
            start_new_session=True,  # Ctrl-C is for `vita up`, which then ends it
        )

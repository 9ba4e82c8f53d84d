"""A time limit that stands still while the process is frozen or the machine sleeps."""

import time

LOOK_SECONDS = 0.25
_LONGEST_STEP = 4 * LOOK_SECONDS


class Patience:
    """Ask every LOOK_SECONDS. A much longer gap was a freeze, and counts as one second."""

    def __init__(self, seconds: float) -> None:
        self._left, self._asked_at = seconds, time.monotonic()

    def has_run_out(self) -> bool:
        now = time.monotonic()
        self._left -= min(now - self._asked_at, _LONGEST_STEP)
        self._asked_at = now
        return self._left <= 0

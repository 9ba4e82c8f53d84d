"""Run a command so that it cannot outlive `vita up`, even a killed one.

The supervisor holds this process's standard input open. When that closes, the group is ended.
A second command after `+` runs in a thread beside the first, which saves loading Dagster twice.
"""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from importlib.metadata import entry_points
from typing import Any

STOP_SECONDS = 8.0
BESIDE = "+"


def _end_with_supervisor(pipe: int) -> None:
    while os.read(pipe, 1):
        pass
    os.killpg(0, signal.SIGTERM)
    time.sleep(STOP_SECONDS)
    os.killpg(0, signal.SIGKILL)


def _load(name: str) -> Callable[[], object]:
    (script,) = entry_points(group="console_scripts", name=name)
    command: Callable[[], object] = script.load()
    return command


def _leave_signals_to_the_main_thread() -> None:
    """Each of Dagster's commands sets a handler, which Python refuses in any other thread."""
    real = signal.signal

    def set_handler(number: int, handler: Any) -> Any:
        is_main = threading.current_thread() is threading.main_thread()
        return real(number, handler) if is_main else signal.getsignal(number)

    setattr(signal, "signal", set_handler)  # noqa: B010


def _run_beside(command: Callable[[list[str]], object], arguments: list[str]) -> None:
    """When it ends, so does the process, and the supervisor starts both again."""
    try:
        command(arguments)
    except Exception:
        traceback.print_exc()
    finally:
        os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    threading.Thread(target=_end_with_supervisor, args=(os.dup(0),), daemon=True).start()
    sys.argv = sys.argv[1:]
    command = _load(sys.argv[0])
    if sys.argv[0] == "dagster-daemon":
        from vita_pipeline.home import find_home
        from vita_pipeline.runner import thrift

        thrift.skip_idle_ticks(find_home())
        thrift.keep_engines()
    if BESIDE in sys.argv:
        at = sys.argv.index(BESIDE)
        sys.argv, (name, *arguments) = sys.argv[:at], sys.argv[at + 1 :]
        _leave_signals_to_the_main_thread()
        beside = sys.modules[_load(name).__module__].cli  # which takes its arguments as a list
        threading.Thread(target=_run_beside, args=(beside, arguments), daemon=True).start()
    command()


if __name__ == "__main__":
    main()

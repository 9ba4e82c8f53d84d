"""Wait for work that may hang, and no longer."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from vita_pipeline.home.patience import LOOK_SECONDS, Patience

_Result = TypeVar("_Result")


def run_for(seconds: float, work: Callable[[], _Result]) -> _Result:
    """Raises TimeoutError after that long awake, and leaves the work to a daemon thread."""
    outcome: Future[_Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    patience = Patience(seconds)
    while wait([outcome], min(seconds, LOOK_SECONDS)).not_done:
        if patience.has_run_out():
            raise TimeoutError
    return outcome.result()

"""The corrections that a person can take back."""

from collections.abc import Callable

from vita_pipeline.corrections.log import Correction
from vita_pipeline.home import VitaError
from vita_pipeline.review.deferred import with_deferred
from vita_pipeline.web.site import Visit

_NOT_THE_PERSONS = ("undo", "follows", "export", "ask_model")


def in_force(visit: Visit, is_wanted: Callable[[Correction], bool]) -> list[Correction]:
    """The newest first. A damaged log has none to show: a press or an update names its line."""
    try:
        log = with_deferred(visit.home)
    except VitaError:
        return []
    return [
        each
        for each in reversed(log.entries)
        if each.kind not in _NOT_THE_PERSONS and each.id not in log.undone and is_wanted(each)
    ]

"""Every statistical question that is asked of one person."""

from collections.abc import Sequence

from vita_pipeline.insights.changes import look_at_events
from vita_pipeline.insights.daily import History
from vita_pipeline.insights.events import Dated
from vita_pipeline.insights.model import Look
from vita_pipeline.insights.pairs import look_at_pairs


def examine(history: History, events: Sequence[Dated]) -> list[Look]:
    return [*look_at_pairs(history), *look_at_events(history, events)]

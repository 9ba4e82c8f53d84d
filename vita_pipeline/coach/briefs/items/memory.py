"""Holds, flags and commitments, from the training log."""

from collections.abc import Iterator
from datetime import date, timedelta

from vita_pipeline.coach.briefs.model import Item
from vita_pipeline.coach.memory.noting import quoted
from vita_pipeline.coach.memory.remembered import Remembered
from vita_pipeline.home import Home
from vita_pipeline.measures.sessions import load_sessions
from vita_pipeline.store.generations import current_generation
from vita_pipeline.training.planning.core.progression import BREAK_DAYS

_WEIGHTS = {"ended": 65, "hold": 30}
_REMINDED_DAYS = {"deload": 7, "ended": None}


def memory_items(home: Home, remembered: Remembered, today: date) -> Iterator[Item]:
    if remembered.problems:
        lines = [f"Not read: {quoted(each)}" for each in remembered.problems]
        yield Item(key="memory-problems", section="stale", lines=lines, is_medical=True)
    for note in remembered.notes:
        if note.kind == "deload" and not _is_lifting(home, today):
            continue
        is_hold = note.kind in ("hold", "ended") and bool(note.lifts)
        yield Item(
            key=f"memory:{note.kind}:{note.key}",
            section="alerts" if note.kind == "unparsed" else "memory",
            lines=[note.sentence],
            state=note.sentence,
            every_days=_REMINDED_DAYS.get(note.kind, 1),
            weight=_WEIGHTS.get(note.kind, 0) * note.is_news,
            is_worth_an_update=note.kind in ("hold", "ended", "unparsed"),
            is_medical=not (is_hold or note.kind == "deload"),  # free words may be
            note=note.key * is_hold,
        )


def _is_lifting(home: Home, today: date) -> bool:
    """The deload clock means nothing to someone who does not lift, or is in a layoff."""
    first = today - timedelta(days=BREAK_DAYS)
    recent = load_sessions(home, first, today) if current_generation(home) else []
    return any(each.sport == "strength" for each in recent)

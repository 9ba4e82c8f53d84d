"""Holds, flags and commitments, from the training log."""

from collections.abc import Iterator

from vita_pipeline.coach.briefs.model import Item
from vita_pipeline.coach.memory.noting import quoted
from vita_pipeline.coach.memory.remembered import Remembered

_WEIGHTS = {"ended": 65, "hold": 30}
_REMINDED_DAYS = {"deload": 7, "ended": None}


def memory_items(remembered: Remembered) -> Iterator[Item]:
    if remembered.problems:
        lines = [f"Not read: {quoted(each)}" for each in remembered.problems]
        yield Item(key="memory-problems", section="stale", lines=lines, is_medical=True)
    for note in remembered.notes:
        is_hold = note.kind in ("hold", "ended") and bool(note.lifts)
        yield Item(
            key=f"memory:{note.kind}:{note.key}",
            section="alerts" if note.kind == "unparsed" else "memory",
            lines=[note.sentence],
            state="" if note.kind == "deload" and not note.is_news else note.sentence,
            every_days=_REMINDED_DAYS.get(note.kind, 1),
            weight=_WEIGHTS.get(note.kind, 0) * note.is_news,
            is_worth_an_update=note.kind in ("hold", "ended", "unparsed"),
            is_medical=not (is_hold or note.kind == "deload"),  # free words may be
            note=note.key * is_hold,
        )

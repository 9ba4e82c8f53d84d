"""What waits for review, with the decisions that the record does not show yet.

A rebuild takes seconds and a decision one keystroke, so the queue runs ahead of the record.
"""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from vita_pipeline.corrections.log import Correction
from vita_pipeline.home import VitaError
from vita_pipeline.review import actions
from vita_pipeline.review.deferred import record_soon
from vita_pipeline.review.items import Item
from vita_pipeline.store.generations import current_generation
from vita_pipeline.web.chores import Chores
from vita_pipeline.web.pages.documents.shelf import Report, extraction_of, rows_of, shelf_of
from vita_pipeline.web.pages.documents.wording import reworded
from vita_pipeline.web.site import Visit

Row = dict[str, Any]  # of the table `review`, with the hash of its source

_REVIEW = (
    "SELECT review.*, sha256 FROM review JOIN documents USING (source_file) ORDER BY review.rowid"
)
_MOST_REMEMBERED = 500


@dataclass
class _Decision:
    row: Row
    item: Item  # as it was while it waited
    made: list[Correction]
    record: Path | None  # the one that it was made on
    is_undone: bool = False
    is_ahead: bool = True  # of the record

    def covers(self, row: Row) -> bool:
        is_all = any(each.kind == "drop" and not each.target for each in self.made)
        return bool(row["id"] == self.row["id"] or (is_all and row["sha256"] == self.row["sha256"]))


class Desk:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._decisions: dict[str, _Decision] = {}

    def waiting(self, visit: Visit) -> list[Row]:
        with self._lock:
            is_updating = visit.site.chores.is_running("update-trends")
            record = _record(visit)
            for decision in self._decisions.values():
                decision.is_ahead &= is_updating or decision.record == record
            ahead = [each for each in self._decisions.values() if each.is_ahead]
        rows = visit.site.keeper.kept(
            record,
            ("documents", "review"),
            lambda: rows_of(visit.home, _REVIEW),
        )
        listed, standing = {row["id"] for row in rows}, [e for e in ahead if not e.is_undone]
        back = [each.row for each in ahead if each.is_undone and each.row["id"] not in listed]
        touched = {each.row["sha256"] for each in standing}
        return [
            row
            for row in sorted([*back, *rows], key=lambda row: row["source_file"])
            if row["sha256"] not in touched or not any(each.covers(row) for each in standing)
        ]

    def item(self, visit: Visit, row: Row) -> tuple[Report, Item] | None:
        """None if it has left its document since the record was built."""
        report = shelf_of(visit).by_sha256.get(row["sha256"])
        if report is None:
            return None
        if (decision := self._decisions.get(row["id"])) and decision.is_ahead:
            return report, decision.item
        extraction = extraction_of(visit, report)
        for subjects in (extraction.problems, extraction.results()):
            for subject in subjects:
                if subject.id == row["id"]:
                    return report, Item(extraction, subject)
        return None

    def decide(self, visit: Visit, item_id: str, act: Callable[[Item], Correction]) -> Correction:
        with self._lock:
            row = next((row for row in self.waiting(visit) if row["id"] == item_id), None)
            found = row and self.item(visit, row)
            if not row or not found:
                raise VitaError("That waits no longer. Reload the page.")
            made = carry_out(visit, lambda: [act(found[1])])
            self._decisions.pop(item_id, None)
            self._decisions[item_id] = _Decision(row, found[1], made, _record(visit))
            if len(self._decisions) > _MOST_REMEMBERED:
                del self._decisions[next(iter(self._decisions))]
        return made[0]

    def undo(self, visit: Visit, correction_id: str) -> Correction:
        with self._lock:
            self.waiting(visit)  # which notes what the record has caught up with
            made = carry_out(visit, lambda: actions.undo(visit.home, correction_id))
            for decision in self._decisions.values():
                if any(each.id == correction_id for each in decision.made):
                    decision.is_undone = decision.is_ahead = True
                    decision.record = _record(visit)
        return made[0]


def _record(visit: Visit) -> Path | None:
    generation = current_generation(visit.home)
    return generation.path if generation else None


def carry_out(visit: Visit, act: Callable[[], Sequence[Correction]]) -> list[Correction]:
    try:
        made = record_soon(visit.home, act())
    except VitaError as error:
        raise VitaError(reworded(str(error))) from None
    visit.site.chores.start("update-trends")
    return made


_DESKS: WeakKeyDictionary[Chores, Desk] = WeakKeyDictionary()


def desk_of(visit: Visit) -> Desk:
    return _DESKS.setdefault(visit.site.chores, Desk())

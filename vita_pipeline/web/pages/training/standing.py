"""What the coach has open: holds, the deload, flags, commitments and lines that it cannot read."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from vita_pipeline.coach.memory.noting import items_of
from vita_pipeline.coach.memory.remembered import Note
from vita_pipeline.coach.memory.standing import load_standing
from vita_pipeline.home import Home
from vita_pipeline.journal.training_log.index import Known
from vita_pipeline.journal.training_log.lines import Line
from vita_pipeline.training.sessions.page_files import notes_folder
from vita_pipeline.web.pages.wording import lettered
from vita_pipeline.web.site import Visit

_WATCHED = timedelta(days=90)  # of notes files, which an editor may save in place


@dataclass(frozen=True, slots=True)
class Open:
    notes: list[Note]
    unparsed: list[tuple[Line, Known]]
    known: list[Known]
    problems: list[str]
    can_plan: bool

    def of(self, *kinds: str) -> list[Note]:
        return [each for each in self.notes if each.kind in kinds]

    def said(self, *kinds: str) -> list[str]:
        return [lettered(each.sentence) for each in self.of(*kinds)]


def load_open(home: Home, today: date) -> Open:
    standing = load_standing(home, today)
    notes, looked = [each.note for each in items_of(standing)], standing.looked
    can_plan = standing.coach is not None
    return Open(notes, looked.unparsed, looked.index.known, standing.problems, can_plan)


def kept_open(visit: Visit) -> Open:
    first, saved = f"{visit.today - _WATCHED:%Y-%m}", 0
    with suppress(OSError), os.scandir(notes_folder(visit.home)) as files:
        saved = sum(each.stat().st_mtime_ns for each in files if each.name >= first)
    return visit.kept(("training open", saved), lambda: load_open(visit.home, visit.today))


def plan_afresh(visit: Visit) -> None:
    """So that no proposal waits that goes against what was just written. `vita up` sees to it."""
    if not visit.site.is_tended:
        visit.site.chores.start("plan")

"""Where a claim's evidence can be seen: a result's spot on its page, a trend, a decision."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from vita_pipeline.claims.manifest import Read
from vita_pipeline.coach.briefs.model import Section
from vita_pipeline.home import Home, VitaError
from vita_pipeline.store import query
from vita_pipeline.store.generations import current_generation
from vita_pipeline.training.gate.looking import look_up
from vita_pipeline.web.pages.wording import lettered

_MOST = 5
_IN_BRACKETS = re.compile(r" \((\w+)\)")


class Link(NamedTuple):
    text: str
    address: str


_RECOVERY, _TRAINING = Link("Sleep and recovery", "/trends/sleep"), Link("Training", "/training")
_BY_SUBJECT = {
    **dict.fromkeys(("hrv", "resting heart rate", "sleep", "readiness"), _RECOVERY),
    "weight": Link("Body", "/trends/body"),
    "report": Link("Documents", "/documents"),
}
_BY_SECTION: dict[Section, Link] = {
    "today": _TRAINING,
    "training": _TRAINING,
    "recovery": _RECOVERY,
    "memory": Link("The training log", "/training/log"),
    "labs": Link("Trends", "/trends"),
    "waiting": Link("The board", "/board"),
    "stale": Link("Freshness", "/views"),
}


class Links:
    def __init__(self, home: Home) -> None:
        self._home = home
        sql = "SELECT rtrim(marker, ' %') AS marker, marker_id, date, id FROM results"
        rows = query(home, sql) if current_generation(home) else []
        self._markers = {row["marker"]: row["marker_id"] for row in rows}
        self._results = {(row["marker"], str(row["date"])): row["id"] for row in rows}

    def of(self, reads: Sequence[Read], section: Section) -> list[Link]:
        found = dict.fromkeys(link for read in reads for link in self._of(read))
        usual = _BY_SECTION.get(section)
        return [usual] if usual and not found else list(found)[:_MOST]

    def without_ids(self, text: str) -> str:
        """Only commands take a decision's id."""
        if words := _IN_BRACKETS.findall(text):
            with suppress(VitaError):  # the brief shows without the ledger
                for decision in look_up(self._home, words):
                    text = text.replace(f" ({decision.id})", "")
        return text

    def _of(self, read: Read) -> Iterator[Link]:
        subject = str(read.arguments.get("subject", ""))
        if subject in self._markers:
            yield Link(f"{subject} over time", f"/trends/{self._markers[subject]}")
            for day in (row.get("date") for row in read.rows):
                if result := self._results.get((subject, str(day))):
                    yield Link(lettered(f"The report of {day}"), f"/documents/result/{result}")
        elif subject == "decisions":
            yield from (Link(row["title"], f"/board/{row['id']}") for row in read.rows)
        elif subject.lower() in _BY_SUBJECT:
            yield _BY_SUBJECT[subject.lower()]

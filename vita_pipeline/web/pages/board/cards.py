"""What a decision's card shows beyond its row."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from vita_pipeline.evidence import bibliography
from vita_pipeline.ledger.model import WORKOUT
from vita_pipeline.training.gate.standing import provider_title
from vita_pipeline.training.gate.waiting import why_it_waits
from vita_pipeline.web.pages.board.comparing import Line, compare
from vita_pipeline.web.pages.wording import lettered
from vita_pipeline.web.site import Visit

_DAY = re.compile(r"[A-Z][a-z]{2} (\d{4}-\d\d-\d\d): ")
_REMOVAL = re.compile(rf"{_DAY.pattern}remove (.*) \((\w+)(?:-\d+)?\)")


@dataclass(frozen=True, slots=True)
class Card:
    before: list[Line]
    after: list[Line]
    removals: list[tuple[str, str, str]]  # the day, name and id of each workout that it takes away
    reason: list[str]
    evidence: list[str]
    findings: list[str]
    goes_to: str | None
    waits: str | None
    sources: list[tuple[str | None, str]]  # key, unless the bibliography lacks it, and name
    can_undo: bool
    can_resend: bool


def card_of(visit: Visit, row: dict[str, Any]) -> Card:
    state, is_workout = row["state"], row["kind"] == WORKOUT
    days = {found[1] for line in (*row["before"], *row["after"]) if (found := _DAY.match(line))}
    is_one_day = is_workout and days == {str(row["date"])}  # which the card's heading has
    changes = row["content"]["changes"] if is_workout else []
    removals, puts = _apart(row["after"], {each.get("decision") for each in changes})
    before, after = (
        [_dated(line, is_one_day=is_one_day) for line in side]
        for side in (row["before"], puts or ["Nothing"])
    )
    coming = [each for each in changes if each["date"] >= str(visit.today)]
    stands = state in ("verified", "applied", "resolved") and not row["changed_by"]
    is_held_up = state in ("accepted", "sent") and not visit.site.chores.is_running("drain")
    heading = f"{row['date']}, {row['title']}: " if is_one_day else ""
    return Card(
        *compare(before, after),
        removals=removals,
        reason=lettered(row["reason"]).splitlines(),
        evidence=[lettered(line) for line in row["evidence"]],
        findings=[lettered(line.removeprefix(heading)) for line in row["findings"]],
        goes_to=provider_title(row["provider"]) if row["provider"] else None,
        waits=why_it_waits(visit.home, row["id"], row["provider"]) if is_held_up else None,
        sources=[source_of(key) for key in row["citations"]],
        can_undo=(stands and bool(coming))
        or (state in ("rejected", "withdrawn") and row["date"] >= visit.today),
        can_resend=stands and bool(row["provider"]) and any("workout" in e for e in coming),
    )


def source_of(key: str) -> tuple[str | None, str]:
    work = bibliography().get(key)
    if work is None:
        return None, f"{key} (not in the references)"
    return key, f"{work.first_author} {work.year}" + " (superseded)" * bool(work.superseded_by)


def _apart(lines: list[str], owners: set[str]) -> tuple[list[tuple[str, str, str]], list[str]]:
    """The removals, which are no part of what stands afterwards, and the other lines."""
    removals, rest = list[tuple[str, str, str]](), list[str]()
    for line in lines:
        if (found := _REMOVAL.fullmatch(line)) and found[3] in owners:
            removals.append((found[1], found[2], found[3]))
        else:
            rest.append(line)
    return removals, rest


def _dated(line: str, *, is_one_day: bool) -> str:
    if not (found := _DAY.match(line)):
        return line
    try:
        day = date.fromisoformat(found[1])
    except ValueError:
        return line
    return ("" if is_one_day else f"{day:%a} {day.day} {day:%b}: ") + line[found.end() :]

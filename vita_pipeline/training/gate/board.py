"""Put proposals on the board, and take off those that are out of date."""

import datetime as dt
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from pydantic import ValidationError

from adapter.protocol import DeviceWrite, Remove, content_hash
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ledger.connection import open_ledger, transaction
from vita_pipeline.ledger.decisions import add_decision, append_entry, read_decisions
from vita_pipeline.ledger.model import UNPROVEN, WORKOUT, Decision, Proposal
from vita_pipeline.training.gate.calendar import (
    OPEN,
    is_in_force,
    is_overdue,
    last_chance,
    puts_of,
)
from vita_pipeline.training.gate.conflicts import days_of, find_conflict, leftovers, seen_by

GATE, PERSON = "gate", "person"
_OUTDATED = "it is no longer proposed"
PASSED = "its day has passed"
RECENT = dt.timedelta(days=7)


def propose(home: Home, proposals: Iterable[Proposal], by: str = "planner") -> list[Decision]:
    """All or none. Gives the decisions that were added.

    Content that is open, stands or was rejected on its subject adds nothing. Any other open
    proposal on the subject is superseded. What the person asks for (`by="person"`) is proposed
    though they once rejected it, and only they supersede it.
    """
    approved = load_settings(home).approval.kinds
    with changing(home) as (ledger, today):
        checked = [check_proposal(ledger, each, today) for each in proposals]
        if len({each.subject for each in checked}) < len(checked):
            raise VitaError("Two proposals have one subject, so none was put on the board.")
        added: list[Decision] = []
        for proposal in checked:
            known = find_known(ledger, proposal, today)
            if known is None or (known.state == "rejected" and by == PERSON):
                added.append(put_on_board(ledger, proposal, by, today, beside=added))
            else:
                others = read_decisions(ledger, subject=proposal.subject, states=["proposed"])
                _supersede(ledger, [each for each in others if each.id != known.id], by)
        return [
            append_entry(ledger, each, "accepted", "policy", approved_kinds=approved)
            if each.proposal.kind in approved and not _needs_the_person(ledger, each)
            else each
            for each in added
        ]


def supersede(
    home: Home, ids: Iterable[str], *, by: str = GATE, reason: str = _OUTDATED
) -> list[Decision]:
    """Those decided meanwhile stay as they are, and so do the person's own unless `by` them."""
    with changing(home) as (ledger, _):
        waiting = read_decisions(ledger, ids=list(ids), states=["proposed"])
        return _supersede(ledger, waiting, by, reason)


def load_board(home: Home) -> list[Decision]:
    """By day: all that is open or unproven, and the rest of the last week and the days to come."""
    if not home.required().ledger_file.exists():
        return []
    with changing(home) as (ledger, today):
        live = read_decisions(ledger, states=(*OPEN, *UNPROVEN))
        shown = {each.id: each for each in read_decisions(ledger, since=today - RECENT) + live}
    return sorted(shown.values(), key=lambda each: each.proposal.date)


@contextmanager
def changing(home: Home) -> Iterator[tuple[sqlite3.Connection, dt.date]]:
    """One transaction, on a board from which the overdue has gone. Gives today with it."""
    settings = load_settings(home)
    with open_ledger(home) as ledger, transaction(ledger):
        today = settings.today()
        for decision in read_decisions(ledger, states=OPEN):
            if is_overdue(decision, today):
                append_entry(ledger, decision, "expired", GATE, reason=PASSED)
        supersede_overtaken(ledger, today)
        yield ledger, today


def supersede_overtaken(ledger: sqlite3.Connection, today: dt.date) -> list[Decision]:
    return [
        append_entry(ledger, decision, "superseded", GATE, reason=conflict)
        for decision in read_decisions(ledger, states=["proposed"])
        if (conflict := find_conflict(ledger, decision, today))
    ]


def put_on_board(
    ledger: sqlite3.Connection,
    proposal: Proposal,
    by: str,
    today: dt.date,
    beside: Sequence[Decision] = (),
) -> Decision:
    days = days_of(proposal)
    together = [each.id for each in beside if days & days_of(each.proposal)]
    seen = {**seen_by(ledger, proposal, today), "with": together}
    older = read_decisions(ledger, subject=proposal.subject, states=["proposed"])
    added = add_decision(ledger, proposal, by, **{key: ids for key, ids in seen.items() if ids})
    _supersede(ledger, older, by, f"{added.id} takes its place")
    return added


def check_proposal(ledger: sqlite3.Connection, proposal: Proposal, today: dt.date) -> Proposal:
    """With a workout's content spelled out in full, as the adapter will hash it."""
    refusal = f"“{proposal.title}” cannot be proposed, so nothing was"
    if proposal.kind == WORKOUT:
        try:
            write = DeviceWrite.model_validate(proposal.content)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise VitaError(f"{refusal}: {place}: {first['msg']}.") from None
        if len(set(write.changes)) < len(write.changes):
            raise VitaError(f"{refusal}: it has one change twice.")
        removes = [each for each in write.changes if isinstance(each, Remove)]
        for remove in removes:
            if reason := _why_not_removable(ledger, remove, write.provider):
                raise VitaError(f"{refusal}: {reason}.")
        changes = (*write.changes, *leftovers(ledger, removes, today))
        write = DeviceWrite(provider=write.provider, changes=changes)
        proposal = replace(proposal, content=write.model_dump(mode="json"))
    if last_chance(proposal) < today:
        raise VitaError(f"{refusal}: {last_chance(proposal)} has passed.")
    return proposal


def _why_not_removable(
    ledger: sqlite3.Connection, remove: Remove, provider: str | None
) -> str | None:
    owners = read_decisions(ledger, ids=[remove.decision])
    puts = {(put.place, put.date): put for each in owners for put in puts_of(each)}
    put = puts.get((remove.place, remove.date))
    if put is None:
        return f"{remove.decision} put no workout on {remove.date}"
    if put.state == "proposed":  # accepted later, it would be written after its removal
        return f"{put.id} is only proposed, so there is nothing to remove"
    if put.provider not in (None, provider):
        return f"{put.id} goes to {put.provider}, and can only be taken away there"
    return None


def find_known(ledger: sqlite3.Connection, proposal: Proposal, today: dt.date) -> Decision | None:
    """The decision on its subject by which this very content is open, rejected or in force."""
    digest = content_hash(proposal.content)
    earlier = read_decisions(ledger, subject=proposal.subject)
    latest = [each for each in earlier if is_in_force(each, today)][-1:]
    same = next((each for each in reversed(earlier) if each.content_hash == digest), None)
    return same if same and (same.state in ("proposed", "rejected") or same in latest) else None


def _needs_the_person(ledger: sqlite3.Connection, decision: Decision) -> bool:
    """The policy does not overrule a withdrawal, nor try a failed change over and over."""
    subject = decision.proposal.subject
    earlier = read_decisions(ledger, subject=subject, states=["withdrawn", "failed", "resolved"])
    return any(each.content_hash == decision.content_hash for each in earlier)


def _supersede(
    ledger: sqlite3.Connection,
    decisions: Sequence[Decision],
    by: str,
    reason: str = _OUTDATED,
) -> list[Decision]:
    return [
        append_entry(ledger, each, "superseded", by, reason=reason)
        for each in decisions
        if by == PERSON or each.history[0].by != PERSON
    ]

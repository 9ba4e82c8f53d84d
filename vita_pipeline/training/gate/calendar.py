"""What is planned for each day, after all that was accepted."""

import datetime as dt
from collections.abc import Sequence

from adapter.protocol import DeviceWrite, Put, Remove
from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ledger.connection import open_ledger
from vita_pipeline.ledger.decisions import read_decisions
from vita_pipeline.ledger.model import UNPROVEN, WORKOUT, Decision, Proposal, State
from vita_pipeline.training.model import Planned

_IN_FORCE: tuple[State, ...] = ("accepted", *UNPROVEN, "verified", "applied", "resolved")
OPEN: tuple[State, ...] = ("proposed", "accepted")


def planned_sessions(
    home: Home, first: dt.date, last: dt.date, with_proposed: bool = False
) -> list[Planned]:
    """By day. `with_proposed` adds what open proposals would put; they remove nothing yet."""
    today = load_settings(home).today()
    decisions = _touching(home, first, last)
    sessions = standing(decisions, today)
    taken = {each.date for each in sessions}
    for decision in reversed(decisions):
        if _was_meant(decision, today):
            meant = [p for p in puts_of(decision) if p.date < today and p.date not in taken]
            sessions += meant
            taken |= {each.date for each in meant}
        elif with_proposed and decision.state == "proposed" and not is_overdue(decision, today):
            sessions += puts_of(decision)
    within = (each for each in sessions if first <= each.date <= last)
    return sorted(within, key=lambda each: (each.date, not each.is_accepted))


def _touching(home: Home, first: dt.date, last: dt.date) -> list[Decision]:
    """Chosen by the ledger, so that a week of long ago does not load all the years since."""
    if not home.required().ledger_file.exists():
        return []
    with open_ledger(home) as ledger:
        found = ledger.execute(
            """SELECT id FROM decisions WHERE last_day >= ? AND EXISTS (
                   SELECT 1 FROM json_each(content, '$.changes') AS change
                   WHERE json_extract(content, change.fullkey || '.date') <= ?)""",
            [str(first), str(last)],
        )
        return read_decisions(ledger, ids=[row["id"] for row in found])


def standing(decisions: Sequence[Decision], today: dt.date) -> list[Planned]:
    """What these decisions put and did not remove."""
    in_force = [each for each in decisions if is_in_force(each, today)]
    removed = {(gone.decision, gone.place) for each in in_force for gone in removes_of(each)}
    puts = (put for each in in_force for put in puts_of(each))
    return [put for put in puts if (put.decision, put.place) not in removed]


def is_in_force(decision: Decision, today: dt.date) -> bool:
    if decision.state == "resolved":  # it stands, unless a read-back found that nothing happened
        return not decision.receipts[-1].detail.get("is_untouched")
    return decision.state in _IN_FORCE and not is_overdue(decision, today)


def is_overdue(decision: Decision, today: dt.date) -> bool:
    """It has expired, though the ledger does not say so yet."""
    return decision.state in OPEN and last_chance(decision.proposal) < today


def last_chance(proposal: Proposal) -> dt.date:
    """Its own day, or the first on which it puts a workout."""
    days = (
        dt.date.fromisoformat(each["date"]) for each in proposal.changes if each["action"] == "put"
    )
    return min([proposal.date, *days])


def device_write(decision: Decision) -> DeviceWrite | None:
    proposal = decision.proposal
    return DeviceWrite.model_validate(proposal.content) if proposal.kind == WORKOUT else None


def provider_of(decision: Decision) -> str | None:
    """None if it stays in the home."""
    return decision.proposal.content["provider"] if decision.proposal.kind == WORKOUT else None


def puts_of(decision: Decision) -> list[Planned]:
    write = device_write(decision)
    return [
        Planned(
            decision.id,
            place,
            change.date,
            change.workout,
            decision.state,
            is_accepted=_was_accepted(decision) and decision.state != "withdrawn",
            provider=provider_of(decision),
            basis=decision.proposal.basis.get(str(place), {}),
        )
        for place, change in enumerate(write.changes if write else ())
        if isinstance(change, Put)
    ]


def removes_of(decision: Decision) -> list[Remove]:
    return [
        Remove.model_validate(each)
        for each in decision.proposal.changes
        if each["action"] == "remove"
    ]


def _was_accepted(decision: Decision) -> bool:
    return any(entry.state == "accepted" for entry in decision.history)


def _was_meant(decision: Decision, today: dt.date) -> bool:
    """Accepted and never drained: the person may well have trained from the board."""
    has_expired = decision.state == "expired" or is_overdue(decision, today)
    return has_expired and _was_accepted(decision) and not removes_of(decision)

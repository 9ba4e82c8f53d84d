"""Whether the days that a decision touches are still as they were when it was proposed."""

import datetime as dt
import sqlite3
from collections.abc import Sequence

from adapter.protocol import Remove, Workout
from vita_pipeline.ledger.decisions import read_decisions
from vita_pipeline.ledger.model import Decision, Proposal
from vita_pipeline.training.gate.calendar import is_in_force, puts_of, removes_of, standing


def days_of(proposal: Proposal) -> set[dt.date]:
    return {dt.date.fromisoformat(change["date"]) for change in proposal.changes}


def neighbours(ledger: sqlite3.Connection, proposal: Proposal) -> list[Decision]:
    """The decisions that touch one of its days."""
    days = days_of(proposal)
    near = read_decisions(ledger, since=min(days)) if days else []
    return [each for each in near if days & days_of(each.proposal)]


def seen_by(ledger: sqlite3.Connection, proposal: Proposal, today: dt.date) -> dict[str, list[str]]:
    """What a proposer could know of its days, to be kept with the proposal."""
    near, days = neighbours(ledger, proposal), days_of(proposal)
    return {
        "standing": [each.id for each in standing(near, today) if each.date in days],
        "in_force": [each.id for each in near if is_in_force(each, today)],
    }


def find_conflict(ledger: sqlite3.Connection, decision: Decision, today: dt.date) -> str | None:
    """Why carrying it out would now leave a workout twice, or one that the person never saw."""
    seen = decision.history[0].detail
    others = _before(decision, neighbours(ledger, decision.proposal))
    targets = {(each.decision, each.place) for each in removes_of(decision)}
    for other in others:
        is_new = is_in_force(other, today) and other.id not in seen.get("in_force", ())
        if is_new and targets & {(each.decision, each.place) for each in removes_of(other)}:
            return f"{other.id} has since moved or removed the same workout"
        is_built_on = any(other.id == target for target, _ in targets)
        if is_built_on and not is_in_force(other, today) and _left_behind(other, targets):
            return f"it builds on {other.id}, which was not carried out"
    if left := leftovers(ledger, removes_of(decision), today):
        return f"it builds on an unproven change, which may have left a workout on {left[0].date}"
    together = {*seen.get("with", ())}
    together |= {e.id for e in others if decision.id in e.history[0].detail.get("with", ())}
    for planned in standing(others, today):
        is_seen = planned.id in seen.get("standing", ()) or planned.decision in together
        is_removed = (planned.decision, planned.place) in targets
        if planned.date in days_of(decision.proposal) and not is_seen and not is_removed:
            name = f"{planned.workout.name} ({planned.id})"
            return f"{name} has since been planned for {planned.date}"
    return None


def without_rivals(waiting: Sequence[Decision]) -> tuple[list[str], dict[str, str]]:
    """The ids that can be accepted at once, and for each of the others, the one that excludes it.

    What was asked for counts before what was only planned, and a newer one before an older.
    """
    kept, rivals = list[Decision](), dict[str, str]()
    newest = sorted(waiting, key=lambda each: each.history[0].at)[::-1]
    for decision in sorted(newest, key=lambda each: each.history[0].by != "person"):
        if rival := next((each for each in kept if _exclude(each, decision)), None):
            rivals[decision.id] = rival.id
        else:
            kept.append(decision)
    return [each.id for each in waiting if each.id not in rivals], rivals


def _exclude(one: Decision, other: Decision) -> bool:
    """Whether `find_conflict` would stop one of the two once the other is accepted."""
    if {*removes_of(one)} & {*removes_of(other)}:
        return True
    pairs = (one, other), (other, one)
    if any(a.id in b.history[0].detail.get("with", ()) for a, b in pairs):
        return False
    return any(put.date in days_of(b.proposal) for a, b in pairs for put in puts_of(a))


def leftovers(
    ledger: sqlite3.Connection, removes: Sequence[Remove], today: dt.date
) -> list[Remove]:
    """What must go with these: the workouts that theirs replaced, where that was never proven."""
    left: list[Remove] = []
    for remove in removes:
        for earlier in read_decisions(ledger, ids=[remove.decision], states=["resolved"]):
            # The other half of a swap goes with its own new copy.
            others = {each.workout for each in puts_of(earlier)} - {_workout(ledger, remove)}
            left += [each for each in removes_of(earlier) if _workout(ledger, each) not in others]
    return [each for each in dict.fromkeys(left) if each not in removes and each.date >= today]


def _workout(ledger: sqlite3.Connection, remove: Remove) -> Workout:
    (owner,) = read_decisions(ledger, ids=[remove.decision])
    return next(each.workout for each in puts_of(owner) if each.place == remove.place)


def _before(decision: Decision, near: Sequence[Decision]) -> list[Decision]:
    """Without itself, and without those that were proposed with it in view."""
    return [
        each
        for each in near
        if each.id != decision.id and decision.id not in each.history[0].detail.get("in_force", ())
    ]


def _left_behind(other: Decision, targets: set[tuple[str, int]]) -> bool:
    return any((each.decision, each.place) not in targets for each in removes_of(other))

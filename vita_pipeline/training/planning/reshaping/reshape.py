"""Put a reshaped week on the board."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, partial

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ledger.connection import ledger_position
from vita_pipeline.ledger.model import Decision
from vita_pipeline.provider.writing import write_provider
from vita_pipeline.training.gate import board, sweep
from vita_pipeline.training.gate.board import PERSON
from vita_pipeline.training.planning.gym import converted
from vita_pipeline.training.planning.loading import load_situation
from vita_pipeline.training.planning.reshaping.applying import Reshaper, names_of
from vita_pipeline.training.planning.reshaping.diary import load_diary
from vita_pipeline.training.planning.reshaping.edits import lifts_named
from vita_pipeline.training.planning.reshaping.proposing import find_difference, proposals_for
from vita_pipeline.training.planning.reshaping.requests import Change, Restore, SetLift
from vita_pipeline.training.planning.taken import PLANNER
from vita_pipeline.training.planning.week import NO_PROGRAMME, is_plan_due, plan_week, planning_lock

Changes = Sequence[Change] | Callable[[Reshaper], None]


@dataclass(frozen=True, slots=True)
class Reshaped:
    decisions: list[Decision] = field(default_factory=list)  # none if nothing would change
    remarks: list[str] = field(default_factory=list)  # for the person


class _Bounded(Reshaper):
    def apply(self, change: Change) -> None:
        _check_bounds(self, change)
        super().apply(change)


def reshape(
    home: Home,
    today: date,
    changes: Changes,
    *,
    by: str,
    reason: str,
    title: str | None = None,
    plans_first: bool = True,
) -> Reshaped:
    """It only proposes, and no policy approves it. Raises `VitaError` for what cannot be done.

    `changes` may be a function, to choose them with the week in view. An author other than
    `person` cannot touch what the person has asked for and not yet decided, take a request back,
    exceed a hold, or propose again what was rejected.
    """
    if by == PLANNER:
        raise ValueError("the planner would take its own proposal for a stale one")
    with planning_lock(home):
        sweep.refuse_if_unproven(home)
        if plans_first and is_plan_due(home, today):
            plan_week(home, today)
        if (loaded := load_situation(home, today)) is None:
            raise VitaError(NO_PROGRAMME)
        week = (Reshaper if by == PERSON else _Bounded)(loaded, load_diary(loaded))
        if by == PERSON and (same := _asked_already(home, week, reason)):
            return Reshaped(same, ["You asked for this before, and it still waits."])
        if callable(changes):
            changes(week)
        else:
            for change in changes:
                week.apply(change)
        return _put_on_board(home, week, by, reason, title)


def _asked_already(home: Home, week: Reshaper, reason: str) -> list[Decision]:
    """Sent twice, a swap must not swap back."""
    day_at = load_settings(home).day_at
    return [
        each
        for each in week.diary.waiting
        if (each.history[0].by, day_at(each.history[0].at)) == (PERSON, week.today)
        and each.proposal.basis.get("reasons", [])[-1:] == [reason]
    ]


def _check_bounds(week: Reshaper, change: Change) -> None:
    if isinstance(change, Restore):
        raise VitaError("Only the person can take back what they asked for.")
    if not isinstance(change, SetLift) or not change.load_kg:
        return
    situation = week.loaded.situation
    load, key = converted(change.load_kg, "kg", situation.gym.unit), situation.names.key
    own = (lifts_named(e.workout, change.exercise, situation) for e in week.on(change.day))
    for lift in (lift for lifts in own for lift in lifts):
        for held in week.coach.holds(lift.exercise):
            is_on = key(held.hold.exercise) == key(lift.exercise) and held.is_on(change.day)
            if is_on and held.load is not None and 0 < held.load < load - 0.02:
                raise VitaError(f"{lift.exercise} is held at {situation.weight(held.load)}.")


def _put_on_board(home: Home, week: Reshaper, by: str, reason: str, title: str | None) -> Reshaped:
    found, remarks = find_difference(week), list(dict.fromkeys(week.remarks))
    remarks += [f"Left out altogether: {names_of(week.emptied)}."] * bool(week.emptied)
    own = [each.id for each in found.absorbed if each.history[0].by == PERSON]
    if own and by != PERSON:
        raise VitaError(f"The person has asked for {own[0]} on those days, and it still waits.")
    # The person may ask for anything again, so each of their requests is a subject of its own.
    subject = f"asked:{ledger_position(home)}" if by == PERSON else f"reshaped:{by}"
    provider_for = cache(partial(write_provider, home))
    proposals = proposals_for(
        week, found, provider_for, reason=reason, title=title, subject=subject
    )
    added = board.propose(home, proposals, by=by)
    if proposals and not added:
        raise VitaError("This very change was proposed before, and has been decided.")
    why = f"{added[0].id} takes its place" if added else "you took the request back"
    gone = board.supersede(home, [each.id for each in found.absorbed], by=by, reason=why)
    if not added:
        remarks += [f"{each.id} is off the board, and the week stays as it was." for each in gone]
    if len(added) > 1:
        remarks.append(
            "These sessions go to different places, and one decision goes to one place, so this "
            f"is {len(added)} decisions. Accept them together."
        )
    return Reshaped(added, remarks)

"""Propose a decision's reversal. It is a new decision, and passes the gate like any other."""

import datetime as dt
import sqlite3

from adapter.protocol import DeviceWrite, Put, Remove
from vita_pipeline.home import Home, VitaError
from vita_pipeline.ledger.decisions import read_decisions
from vita_pipeline.ledger.model import UNPROVEN, WORKOUT, Decision, Proposal
from vita_pipeline.measures.wording import with_weekday
from vita_pipeline.training.gate.board import (
    PERSON,
    changing,
    check_proposal,
    find_known,
    put_on_board,
)
from vita_pipeline.training.gate.calendar import (
    is_in_force,
    provider_of,
    puts_of,
    removes_of,
    standing,
)
from vita_pipeline.training.gate.conflicts import find_conflict, neighbours
from vita_pipeline.training.gate.deciding import find_decision
from vita_pipeline.training.gate.standing import describe_standing, next_step
from vita_pipeline.training.model import Planned


def undo(home: Home, name: str, *, resend: bool = False) -> Decision:
    """`resend`: what it put is taken away and put afresh. Asking twice gives the same proposal."""
    with changing(home) as (ledger, today):
        decision = find_decision(ledger, name)
        if decision.state in ("rejected", "withdrawn"):
            if conflict := find_conflict(ledger, decision, today):
                raise VitaError(f"{decision.id} cannot be proposed again: {conflict}.")
            proposal = decision.proposal
        elif decision.state not in ("verified", "applied", "resolved"):
            words = f"{decision.id} cannot be undone: it is {describe_standing(decision)}."
            raise VitaError(f"{words} {next_step(decision)}")
        elif decision.proposal.kind != WORKOUT:
            raise VitaError(
                f"{decision.id} is no workout, and only those can be undone. `vita plan --help` "
                "and `vita programme --help` show how to ask for another change."
            )
        else:
            proposal = (_resending if resend else _reversal)(ledger, decision, today)
        proposal = check_proposal(ledger, proposal, today)
        known = find_known(ledger, proposal, today)
        if known and known.state in ("verified", "applied"):
            raise VitaError(f"{known.id} has done that already. `vita board {known.id}` shows it.")
        if known and known.state in ("proposed", "accepted", *UNPROVEN):
            return known
        return put_on_board(ledger, proposal, PERSON, today)


def _reversal(ledger: sqlite3.Connection, decision: Decision, today: dt.date) -> Proposal:
    is_last = _is_last_word(ledger, decision, today)
    earlier = _removed_by(ledger, decision) if is_last and is_in_force(decision, today) else []
    back = [each for each in earlier if each.date >= today]
    # What a resolved decision was to remove may still be there, and must not be there twice.
    gone = puts_of(decision) + (earlier if decision.state == "resolved" else [])
    if not gone and not back:
        raise VitaError(f"{decision.id} left nothing to take away or to put back for a coming day.")
    return _proposal(ledger, decision, today, "Undo", gone, back)


def _resending(ledger: sqlite3.Connection, decision: Decision, today: dt.date) -> Proposal:
    stands = standing(neighbours(ledger, decision.proposal), today)
    own = [each for each in stands if each.decision == decision.id and each.date >= today]
    if not own or not provider_of(decision):
        raise VitaError(
            f"{decision.id} sent no workout that is still in your plan for a coming day. "
            "`vita plan` proposes what is missing."
        )
    earlier = _removed_by(ledger, decision) if decision.state == "resolved" else []
    return _proposal(ledger, decision, today, "Resend", own + earlier, own)


def _proposal(
    ledger: sqlite3.Connection,
    decision: Decision,
    today: dt.date,
    verb: str,
    gone: list[Planned],
    back: list[Planned],
) -> Proposal:
    changes: list[Put | Remove] = [
        *(each.removal for each in gone),
        *(Put(date=each.date, workout=each.workout) for each in back),
    ]
    days = {each.date for each in changes}
    stands = standing(neighbours(ledger, decision.proposal), today)
    title = decision.proposal.title
    return Proposal(
        WORKOUT,
        decision.proposal.subject,
        max(today, min(days)),
        title if verb == "Resend" and title.startswith(verb) else f"{verb} {title}",
        DeviceWrite(provider=provider_of(decision), changes=tuple(changes)).model_dump(mode="json"),
        before=[_named(each) for each in stands if each.date in days],
        after=[_named(each) for each in back],
        reason=f"You asked to {verb.lower()} {decision.id}.",
        basis={str(place): each.basis for place, each in enumerate(back, len(gone))},
    )


def _is_last_word(ledger: sqlite3.Connection, decision: Decision, today: dt.date) -> bool:
    """False if a later decision took over, but may have left this one's workouts behind."""
    is_last = True
    for other in neighbours(ledger, decision.proposal):
        took_over = any(each.decision == decision.id for each in removes_of(other)) or (
            other.proposal.subject == decision.proposal.subject
            and decision.id in other.history[0].detail.get("in_force", ())
            and not puts_of(decision)
        )
        if not took_over or not is_in_force(other, today):
            continue
        if other.state != "resolved":
            raise VitaError(
                f"{decision.id} cannot be undone: {other.id} has since changed the same workout. "
                f"`vita board {other.id}` shows that."
            )
        is_last = False
    return is_last


def _removed_by(ledger: sqlite3.Connection, decision: Decision) -> list[Planned]:
    """Those that stood when it was proposed."""
    targets = {(each.decision, each.place) for each in removes_of(decision)}
    stood = decision.history[0].detail.get("standing", ())
    others = read_decisions(ledger, ids=[name for name, _ in targets])
    puts = (put for each in others for put in puts_of(each))
    return [put for put in puts if (put.decision, put.place) in targets and put.id in stood]


def _named(planned: Planned) -> str:
    return f"{with_weekday(planned.date)}: {planned.workout.name}"

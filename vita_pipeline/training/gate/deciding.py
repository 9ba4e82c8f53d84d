"""What only the person may do. Call these from their own press, never from text or a model."""

import re
import sqlite3
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vita_pipeline.home import Home, VitaError
from vita_pipeline.ledger.decisions import append_entry, read_decisions
from vita_pipeline.ledger.model import Decision, State
from vita_pipeline.training.gate.board import PERSON, changing, supersede_overtaken
from vita_pipeline.training.gate.calendar import puts_of
from vita_pipeline.training.gate.receipts import drain_lock, record
from vita_pipeline.training.gate.standing import CUT_SHORT, describe_standing, next_step

_CARRIED_OUT = ("sent", "verified", "applied", "unverified", "resolved")
_NEEDS: dict[State, State] = {
    "accepted": "proposed",
    "rejected": "proposed",
    "withdrawn": "accepted",
    "resolved": "unverified",
}


class Decided(NamedTuple):
    decision: Decision
    is_new: bool  # False if the person had said so before


def accept(home: Home, ids: Sequence[str], shown: Mapping[str, str] = {}) -> list[Decided]:
    """`shown` has the content hash that a button was drawn for, by id."""
    return _decide(home, ids, "accepted", shown=shown)


def reject(
    home: Home, ids: Sequence[str], reason: str | None = None, shown: Mapping[str, str] = {}
) -> list[Decided]:
    return _decide(home, ids, "rejected", reason, shown)


def withdraw(home: Home, ids: Sequence[str]) -> list[Decided]:
    return _decide(home, ids, "withdrawn")


def resolve(home: Home, ids: Sequence[str], reason: str) -> list[Decided]:
    if not reason.strip():
        raise VitaError("Nothing was resolved: --reason is empty. Say what you found.")
    with drain_lock(home):
        return _decide(home, ids, "resolved", reason)


def load_decision(home: Home, name: str) -> Decision:
    if not home.required().ledger_file.exists():
        raise _unknown(name)
    with changing(home) as (ledger, _):
        return find_decision(ledger, name)


def find_decision(ledger: sqlite3.Connection, name: str) -> Decision:
    """By its id in any case, or by that of one of its sessions."""
    for found in read_decisions(ledger, ids=[_tidy(name).partition("-")[0]]):
        if _tidy(name) in (found.id, *(each.id for each in puts_of(found))):
            return found
    raise _unknown(name)


def _unknown(name: str) -> VitaError:
    return VitaError(f"There is no decision {name!r}. `vita board` shows the ids.")


def _tidy(name: str) -> str:
    return name.strip(" \t\r\n\xa0`'\"“”‘’#.:").lower()


def _decide(
    home: Home,
    ids: Sequence[str],
    state: State,
    reason: str | None = None,
    shown: Mapping[str, str] = {},
) -> list[Decided]:
    """One that cannot be done refuses all."""
    names = [name for given in ids for name in re.findall(r"[^\s,;]+|^\s*$", given)] or ids
    decided: dict[str, Decided] = {}
    refusals, excluded = [], dict[str, str]()
    with changing(home) as (ledger, today):
        for name in names:
            try:
                decision = find_decision(ledger, name)
                if (decision.state, state) == ("sent", "resolved"):
                    decision = record(ledger, decision, "unverified", CUT_SHORT)
                if rival := excluded.get(decision.id):
                    raise VitaError(
                        f"{rival} and {decision.id} exclude each other, as they change the same "
                        "workout or day. Accept one of them, and leave the other out."
                    )
                is_new = _check(decision, state, shown)
            except VitaError as error:
                refusals.append(str(error))
                continue
            if is_new:
                detail = {"reason": reason} if reason else {}
                decision = append_entry(ledger, decision, state, PERSON, **detail)
                gone = supersede_overtaken(ledger, today)
                excluded |= {each.id: decision.id for each in gone if state == "accepted"}
            decided.setdefault(decision.id, Decided(decision, is_new))
        if refusals:
            raise VitaError("\n".join([f"Nothing was {state}.", *dict.fromkeys(refusals)]))
    return list(decided.values())


def _check(decision: Decision, state: State, shown: Mapping[str, str]) -> bool:
    """Whether there is anything to record."""
    if shown.get(decision.id, decision.content_hash) != decision.content_hash:
        raise VitaError(f"{decision.id} is not what you were shown. `vita board` shows it.")
    if decision.state == state or (state == "accepted" and decision.state in _CARRIED_OUT):
        return False
    if decision.state != _NEEDS[state]:
        words = f"{decision.id} cannot be {state}: it is {describe_standing(decision)}."
        raise VitaError(" ".join(filter(None, [words, next_step(decision)])))
    return True

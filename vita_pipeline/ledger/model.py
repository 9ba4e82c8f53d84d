"""What the ledger holds of a decision."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Any, Literal

WORKOUT = "workout"  # its content is a `DeviceWrite`; any other kind is a local change

State = Literal[
    "proposed", "accepted", "rejected", "superseded", "expired", "withdrawn",
    "sent", "verified", "applied", "failed", "unverified", "resolved",
]  # fmt: skip
UNPROVEN: tuple[State, ...] = ("sent", "unverified")  # each blocks the next plan
Outcome = Literal["verified", "applied", "failed", "unverified"]


@dataclass(frozen=True, slots=True)
class Proposal:
    kind: str
    subject: str  # a newer proposal on the same subject supersedes this one: "day:2026-05-18"
    date: dt.date  # it expires with this day
    title: str
    content: dict[str, Any]  # what is carried out, and what an acceptance is bound to
    before: list[str]  # lines for the person, as are the next three
    after: list[str]
    reason: str
    evidence: list[str] = field(default_factory=list)
    citations: list[str] = field(default_factory=list)  # keys of the bibliography
    basis: dict[str, Any] = field(default_factory=dict)  # the proposer's own memory; never sent

    @property
    def changes(self) -> list[dict[str, Any]]:
        """A workout's puts and removals, as JSON holds them. Any other kind has none."""
        return list(self.content["changes"]) if self.kind == WORKOUT else []


@dataclass(frozen=True, slots=True)
class Entry:
    """One step in a decision's history."""

    state: State
    at: dt.datetime
    by: str
    detail: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Receipt:
    """What came of carrying a decision out, or of reading it back again."""

    outcome: Outcome
    at: dt.datetime
    detail: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Decision:
    id: str
    proposal: Proposal
    content_hash: str
    history: tuple[Entry, ...]
    receipts: tuple[Receipt, ...] = ()

    @property
    def state(self) -> State:
        return self.history[-1].state

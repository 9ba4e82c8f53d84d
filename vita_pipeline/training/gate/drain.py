"""Carry out what was accepted. Nothing else in VITA makes a token for the adapter."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING

from adapter.protocol import Outcome
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ledger.connection import open_ledger, transaction
from vita_pipeline.ledger.decisions import append_entry, load_decisions, read_decisions
from vita_pipeline.ledger.model import UNPROVEN, Decision
from vita_pipeline.provider import process, writing
from vita_pipeline.training.gate import local
from vita_pipeline.training.gate.board import changing
from vita_pipeline.training.gate.calendar import is_overdue, last_chance, provider_of, removes_of
from vita_pipeline.training.gate.conflicts import days_of, find_conflict
from vita_pipeline.training.gate.receipts import DRAIN, drain_lock, record
from vita_pipeline.training.gate.waiting import note_waits

if TYPE_CHECKING:
    from vita_pipeline.provider.client import Adapter


@dataclass(frozen=True, slots=True)
class Drained:
    decision: Decision  # as it now stands
    waits: str | None = None  # why it could not go yet

    @property
    def is_trouble(self) -> bool:
        return bool(self.waits) or self.decision.state in (*UNPROVEN, "failed")


def drain(home: Home, report: Callable[[Drained], None] = lambda drained: None) -> list[Drained]:
    """Finishes or reads back what is unproven, then carries out what is accepted."""
    results: list[Drained] = []
    with drain_lock(home), ExitStack() as stack:
        run = _Run(home, stack)
        work = load_decisions(home, states=("accepted", *UNPROVEN))
        for decision in sorted(work, key=lambda each: each.state == "accepted"):
            ahead = [each.decision for each in results if each.is_trouble]
            results.append(run.advance(decision, [d for d in ahead if d.state != "failed"]))
            report(results[-1])
        note_waits(home, {each.decision.id: each.waits for each in results if each.waits})
    return results


def read_again(home: Home) -> list[Drained]:
    """Reads back what is unproven, and writes nothing to a provider."""
    with drain_lock(home), ExitStack() as stack:
        run, results = _Run(home, stack), []
        for decision in load_decisions(home, states=UNPROVEN):
            outcome = run.read_back(decision)
            can_be_finished = decision.state == "sent" and outcome.state != "verified"
            results.append(Drained(decision if can_be_finished else run.settle(decision, outcome)))
    return results


class _Run:
    """One drain's adapter, and what it has learned of each provider."""

    def __init__(self, home: Home, stack: ExitStack) -> None:
        self._home, self._stack = home, stack
        self._adapter: Adapter | None = None
        self._troubles: dict[str, str | None] = {}  # None: it has answered

    def advance(self, decision: Decision, unsettled: list[Decision]) -> Drained:
        today = load_settings(self._home).today()
        if decision.state == "accepted":
            waits = None if is_overdue(decision, today) else self._why_wait(decision, unsettled)
            return Drained(decision, waits) if waits else Drained(self._send(decision))
        if decision.state == "unverified" or last_chance(decision.proposal) < today:
            return Drained(self.settle(decision, self.read_back(decision)))
        if waits := self._why_wait(decision, []):
            return Drained(decision, waits)
        return Drained(self.settle(decision, self._carry_out(decision, again=True)))

    def read_back(self, decision: Decision) -> Outcome:
        if not provider_of(decision):
            return local.read_back(self._home, decision)
        try:
            adapter = self._open()
        except VitaError as error:
            return Outcome(state="unverified", summary=f"It could not be read back. {error}")
        return writing.read_back(self._home, adapter, decision.id, decision.proposal.content)

    def settle(self, decision: Decision, outcome: Outcome) -> Decision:
        provider = provider_of(decision)
        if provider and not _was_read(outcome):
            self._troubles.pop(provider, None)  # ask it again before the next decision goes
        is_missing = bool(provider and outcome.differences and _was_read(outcome))
        with open_ledger(self._home) as ledger, transaction(ledger):
            return record(
                ledger,
                decision,
                "applied" if outcome.state == "verified" and not provider else outcome.state,
                outcome.summary,
                differences=outcome.differences,
                notes=outcome.notes,
                provider_ids=[held.id for held in outcome.held],
                is_untouched=is_missing and not outcome.held and not removes_of(decision),
            )

    def _send(self, decision: Decision) -> Decision:
        with changing(self._home) as (ledger, today):
            (decision,) = read_decisions(ledger, ids=[decision.id])
            if decision.state != "accepted":  # withdrawn or expired since
                return decision
            decision = append_entry(ledger, decision, "sent", DRAIN)
            if conflict := find_conflict(ledger, decision, today):
                return record(ledger, decision, "failed", f"Nothing was sent: {conflict}.")
        return self.settle(decision, self._carry_out(decision, again=False))

    def _carry_out(self, decision: Decision, *, again: bool) -> Outcome:
        if not provider_of(decision):
            return local.carry_out(self._home, decision, again=again)
        content = decision.proposal.content
        return writing.carry_out(self._home, self._open(), decision.id, content, again=again)

    def _why_wait(self, decision: Decision, unsettled: list[Decision]) -> str | None:
        """Asked before `sent`, so that a laptop without a network loses no acceptance."""
        for other in unsettled:
            is_same = other.proposal.subject == decision.proposal.subject
            if is_same or days_of(other.proposal) & days_of(decision.proposal):
                return f"It follows {other.id}, which is still {other.state}."
        provider = provider_of(decision)
        if provider is None:
            return None
        if obstacle := writing.obstacle(self._home, provider):
            return obstacle
        if provider not in self._troubles:
            look = self.read_back(decision)
            cause = look.summary.partition("read back. ")[2] or look.summary
            self._troubles[provider] = None if _was_read(look) else cause
        return self._troubles[provider]

    def _open(self) -> "Adapter":
        if self._adapter is None:
            self._adapter = self._stack.enter_context(process.open_adapter(self._home))
        return self._adapter


def _was_read(outcome: Outcome) -> bool:
    return not outcome.problem and (outcome.state == "verified" or bool(outcome.differences))

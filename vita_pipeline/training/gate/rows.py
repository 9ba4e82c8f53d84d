"""Decisions as `--json` gives them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ledger.connection import open_ledger
from vita_pipeline.ledger.decisions import read_decisions
from vita_pipeline.ledger.model import Decision
from vita_pipeline.training.gate.calendar import provider_of, removes_of
from vita_pipeline.training.gate.standing import describe_content, describe_standing, findings


def decision_rows(home: Home, decisions: Sequence[Decision]) -> list[dict[str, Any]]:
    if not decisions:
        return []
    person = load_settings(home).person
    with open_ledger(home) as ledger:
        ids = [remove.decision for each in decisions for remove in removes_of(each)]
        others = {each.id: each for each in read_decisions(ledger, ids=ids)}
        first = min(each.proposal.date for each in decisions)
        removing = ledger.execute(
            "SELECT id FROM decisions WHERE last_day >= ? AND instr(content, 'remove')",
            [str(first)],
        )
        found = read_decisions(ledger, ids=[row["id"] for row in removing])
    done = [each for each in found if each.state in ("verified", "applied", "resolved")]
    changers: dict[str, dict[str, None]] = defaultdict(dict)
    for later in done:
        for remove in removes_of(later):
            changers[remove.decision][later.id] = None
    return [
        _row(each, describe_content(each, others, person), [*changers[each.id]])
        for each in decisions
    ]


def _row(decision: Decision, after: list[str], changed_by: list[str]) -> dict[str, Any]:
    since = f"; since changed by {', '.join(changed_by)}" if changed_by else ""
    proposal = decision.proposal
    workouts = [change["workout"] for change in proposal.changes if change["action"] == "put"]
    return {
        "id": decision.id,
        "kind": proposal.kind,
        "state": decision.state,
        "date": proposal.date,
        "title": proposal.title,
        "standing": describe_standing(decision) + since,
        "changed_by": changed_by,
        "provider": provider_of(decision),
        "before": proposal.before,
        "after": after,
        "reason": proposal.reason,
        "evidence": proposal.evidence,
        "citations": proposal.citations,
        "steps": [step for workout in workouts for step in workout["steps"]],
        "content": proposal.content,
        "content_hash": decision.content_hash,
        "findings": findings(decision),
        "history": [
            {"state": each.state, "at": each.at, "by": each.by, "reason": each.detail.get("reason")}
            for each in decision.history
        ],
        "receipts": [
            {
                "decision": decision.id,
                "content_hash": decision.content_hash,
                "at": each.at,
                "outcome": each.outcome,
                "summary": each.detail.get("summary"),
                "differences": each.detail.get("differences", []),
            }
            for each in decision.receipts
        ],
    }

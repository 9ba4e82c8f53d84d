"""Find what was sent or applied and is not proven. While there is any, nothing is planned."""

from collections.abc import Sequence

from vita_pipeline.home import Home, VitaError
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import UNPROVEN, Decision
from vita_pipeline.training.gate.standing import findings, named


def find_unproven(home: Home) -> list[Decision]:
    return load_decisions(home, states=UNPROVEN)


def refuse_if_unproven(home: Home) -> None:
    if unproven := find_unproven(home):
        lines = [line for each in unproven for line in describe_outcome(each)]
        opening = "Nothing is planned while an earlier action is unproven."
        raise VitaError("\n".join([opening, *lines, *way_out(unproven)]))


def describe_outcome(decision: Decision) -> list[str]:
    found = (line for text in findings(decision) for line in text.splitlines())
    return [f"{named(decision)}: {decision.state}", *(f"  {line}" for line in found)]


def way_out(unproven: Sequence[Decision]) -> list[str]:
    names = " ".join(each.id for each in unproven)
    lines = ["To go on, either:"]
    if any(each.state == "sent" for each in unproven):
        lines.append("  finish it, sending only what is missing: vita drain")
    return [
        *lines,
        "  read it back again, once it is put right or can be reached: vita sweep",
        f'  or close it as it is: vita resolve {names} --reason "what you found"',
    ]

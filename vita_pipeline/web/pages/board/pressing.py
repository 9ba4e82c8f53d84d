"""The person's presses. Each names the content that its button was drawn for."""

import re
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from vita_pipeline.home import VitaError
from vita_pipeline.measures.wording import counted
from vita_pipeline.training.gate import deciding, undoing
from vita_pipeline.training.gate.deciding import Decided
from vita_pipeline.web.site import Visit

router = APIRouter(prefix="/board")

Pressed = Annotated[list[str] | None, Form()]
Text = Annotated[str, Form()]

_SHOWN = re.compile(r"([a-z0-9]+):([0-9a-f]{64})")


@router.post("/accept")
def accept(visit: Visit, decision: Pressed = None, back: Text = "/board") -> Response:
    shown = _shown(decision, "accepted")
    decided = deciding.accept(visit.home, list(shown), shown)
    if any(each.decision.state == "accepted" for each in decided):
        visit.site.chores.start("drain")
    return visit.go(back, _said(decided, "accepted"))


@router.post("/reject")
def reject(
    visit: Visit, decision: Pressed = None, reason: Text = "", back: Text = "/board"
) -> Response:
    shown = _shown(decision, "rejected")
    decided = deciding.reject(visit.home, list(shown), reason.strip() or None, shown)
    return visit.go(back, _said(decided, "rejected"))


@router.post("/undecided")
def undecided() -> Response:
    """Where Enter in a field of the batch leads, since it does not say yes or no."""
    raise VitaError("Nothing was decided. Press Accept or Reject.")


@router.post("/withdraw")
def withdraw(visit: Visit, decision: Pressed = None, back: Text = "/board") -> Response:
    decided = deciding.withdraw(visit.home, list(_shown(decision, "withdrawn")))
    return visit.go(back, _said(decided, "withdrawn"))


@router.post("/resolve")
def resolve(
    visit: Visit, decision: Pressed = None, reason: Text = "", back: Text = "/board"
) -> Response:
    if not reason.strip():
        raise VitaError("Nothing was resolved. Say what you found.")
    decided = deciding.resolve(visit.home, list(_shown(decision, "resolved")), reason.strip())
    visit.site.chores.start("drain")  # for what waited behind it
    return visit.go(back, f"{_said(decided, 'resolved')} Planning can go on.")


@router.post("/undo")
def undo(visit: Visit, decision: Text, resend: Annotated[bool, Form()] = False) -> Response:
    (name,) = _shown([decision], "proposed")
    proposed = undoing.undo(visit.home, name, resend=resend)
    said = "Nothing changes until you accept this." if proposed.state == "proposed" else ""
    return visit.go(f"/board/{proposed.id}", said, "note")


def _shown(pressed: list[str] | None, verb: str) -> dict[str, str]:
    if not pressed:
        raise VitaError(f"Nothing was {verb}, as nothing is selected.")
    shown: dict[str, str] = {}
    for each in pressed:
        found = _SHOWN.fullmatch(each)
        if not found or shown.setdefault(found[1], found[2]) != found[2]:
            raise VitaError(
                f"Nothing was {verb}: the press did not say what you were shown. Reload the page."
            )
    return shown


def _said(decided: list[Decided], verb: str) -> str:
    new = [each.decision for each in decided if each.is_new]
    if not new:
        return f"That was {verb} already."
    what = f"“{new[0].proposal.title}”" if len(new) == 1 else counted(len(new), "decision")
    return f"{verb.capitalize()} {what}."

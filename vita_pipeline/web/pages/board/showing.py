"""The board, one decision, and all there have been."""

from datetime import timedelta
from typing import Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException
from fastapi.responses import Response

from vita_pipeline.home import clock
from vita_pipeline.ledger.model import UNPROVEN, WORKOUT, Decision
from vita_pipeline.lineage.training import is_training
from vita_pipeline.training.gate.calendar import OPEN
from vita_pipeline.training.gate.conflicts import without_rivals
from vita_pipeline.training.gate.looking import look_at_board, look_up, search_history
from vita_pipeline.training.gate.rows import decision_rows
from vita_pipeline.training.planning.week import NO_PROGRAMME
from vita_pipeline.training.sessions.obstacle import load_obstacle
from vita_pipeline.web.pages.paging import paged
from vita_pipeline.web.site import Visit

router = APIRouter(prefix="/board")

_JUST_NOW = timedelta(minutes=15)
_ON_A_PAGE = 40
_OUTCOMES = {
    "open": ("Still open", OPEN),
    "done": ("Carried out", ("verified", "applied")),
    "trouble": ("Failed or unproven", (*UNPROVEN, "resolved", "failed")),
    "declined": ("Rejected or withdrawn", ("rejected", "withdrawn")),
    "lapsed": ("Expired or superseded", ("expired", "superseded")),
}
_KINDS = {
    "workout": "Workouts",
    "hold": "Holds",
    "deload": "Deloads",
    "programme": "Programme",
    "rest": "Rest",
}

Part = Literal["unproven", "decided", "waiting", "recent"]


@router.get("")
def board(visit: Visit) -> Response:
    # Each new plan supersedes a week of proposals, which would bury the rest.
    decisions = [each for each in look_at_board(visit.home) if each.state != "superseded"]
    rows = list(zip(decisions, decision_rows(visit.home, decisions), strict=True))
    parts: dict[str, Any] = {
        part: [row for each, row in rows if _part(visit, each) == part]
        for part in ("unproven", "decided", "waiting", "recent")
    }
    parts["recent"].sort(
        key=lambda row: row["date"] if row["kind"] == WORKOUT else row["history"][0]["at"].date(),
        reverse=True,
    )
    _, rivals = without_rivals([each for each in decisions if each.state == "proposed"])
    obstacle = load_obstacle(visit.home)
    titles = {each.id: each.proposal.title for each in decisions}
    return visit.page(
        "board/board.html",
        rivals={name: titles[rival] for name, rival in rivals.items()},
        obstacle=None if obstacle == NO_PROGRAMME else obstacle,
        can_plan=obstacle != NO_PROGRAMME and is_training(visit.home),
        **parts,
    )


def _part(visit: Visit, decision: Decision) -> Part:
    match decision.state:
        case "proposed":
            return "waiting"
        case "sent" if visit.site.chores.is_running("drain"):
            return "decided"
        case "sent" | "unverified":
            return "unproven"
        case "accepted":
            return "decided"
        case "expired":
            return "recent"
    return "decided" if clock.now() - decision.history[-1].at < _JUST_NOW else "recent"


@router.get("/history")
def history(visit: Visit, q: str = "", outcome: str = "", kind: str = "") -> Response:
    _, states = _OUTCOMES.get(outcome, ("", ()))
    ids = visit.kept(
        ("board history", states, kind, q),
        lambda: search_history(visit.home, states=states, kind=kind, words=q),
    )
    page = paged(visit, ids, _ON_A_PAGE)
    decisions = sorted(look_up(visit.home, page.items), key=lambda each: page.items.index(each.id))
    asked = {"q": q, "outcome": outcome, "kind": kind}
    return visit.page(
        "board/history.html",
        rows=decision_rows(visit.home, decisions),
        total=len(ids),
        page=page.number,
        pages=page.pages,
        asked=asked,
        query=urlencode({name: value for name, value in asked.items() if value}),
        outcomes={name: label for name, (label, _) in _OUTCOMES.items()},
        kinds=_KINDS,
    )


@router.get("/{name}")
def one(visit: Visit, name: str) -> Response:
    """By its id, or by that of one of its sessions."""
    found = look_up(visit.home, [name.lower().partition("-")[0]])
    if not found:
        raise HTTPException(404, "There is no such decision. `vita board` has them all.")
    return visit.page("board/one.html", row=decision_rows(visit.home, found)[0])

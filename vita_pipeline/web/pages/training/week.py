"""The week as planned and done, and each session with its verdict card."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, HTTPException
from fastapi.responses import Response

from vita_pipeline.home import VitaError
from vita_pipeline.training.gate.wording import describe_workout
from vita_pipeline.training.sessions import listing
from vita_pipeline.training.sessions.capture import add_note, load_notes
from vita_pipeline.training.sessions.card import Quality
from vita_pipeline.training.sessions.concerns import SPOKEN_OF, read_concerns
from vita_pipeline.training.sessions.matching import Matched
from vita_pipeline.training.sessions.pages import write_pages
from vita_pipeline.training.sessions.verdicts import assess, has_card, load_cards
from vita_pipeline.web.pages.days import asked_day
from vita_pipeline.web.pages.training.standing import kept_open, plan_afresh
from vita_pipeline.web.site import Visit

router = APIRouter()

_WEEK = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class _Shown:
    session: Matched
    state: str
    quality: Quality | None
    steps: list[str]  # of its plan
    address: str


@router.get("")
def week(visit: Visit, day: str = "") -> Response:
    asked = asked_day(day, visit.today)
    days = [asked + timedelta(days=n - asked.weekday()) for n in range(7)]
    try:
        sessions = listing.load_listed(visit.home, days[0], days[-1])
        problems = load_notes(visit.home, days[0], days[-1]).problems
    except VitaError as error:
        sessions, problems = [], [str(error)]
    shown, opened = [_shown(visit, each) for each in sessions], kept_open(visit)
    plans = [(each.match, each.match.planned) for each in sessions]
    accepted = [match for match, plan in plans if plan and plan.is_accepted and plan.date in days]
    return visit.page(
        "training/week.html",
        days={each: [e for e in shown if each in _days_of(e.session)] for each in days},
        first=days[0],
        last=days[-1],
        earlier=days[0] - _WEEK,
        later=days[0] + _WEEK,
        is_empty=not shown,
        planned=len(accepted),
        done=sum(match.outcome in ("done", "moved") for match in accepted),
        unplanned=sum(not plan for _, plan in plans),
        proposed=sum(not plan.is_accepted for _, plan in plans if plan),
        opened=opened,
        problems=list(dict.fromkeys([*problems, *opened.problems])),
    )


@router.get("/session/{name:path}")
def session(visit: Visit, name: str) -> Response:
    found = _find(visit, name)
    cards = visit.kept(
        ("training card", found.id, tuple(found.notes)), lambda: load_cards(visit.home, [found])
    )
    day = found.match.date
    notes = load_notes(visit.home, day, day)
    # A session that is only proposed is matched with nothing, its notes included.
    own = found.notes or [e for e in notes.entries if e.sport in (None, found.match.sport)]
    return visit.page(
        "training/session.html",
        shown=_shown(visit, found),
        card=cards[0] if cards else None,
        notes=[(each, _read_as(each.text)) for each in (found.notes if cards else own)],
        problems=notes.problems,
    )


@router.post("/note")
def note(
    visit: Visit, session: Annotated[str, Form()], text: Annotated[str, Form()] = ""
) -> Response:
    if not text.strip():
        raise VitaError("Nothing was saved: the note is empty.")
    found = _find(visit, session)
    # A browser sends each line break as CR LF, whatever was typed.
    made = add_note(visit.home, found.match.date, text.replace("\r\n", "\n"), found.match.sport)
    with suppress(VitaError, OSError):  # the note is saved, and the next update writes the page
        write_pages(visit.home)
    if (read := _read_as(made.text)) and found.match.lifts:
        plan_afresh(visit)
    said = "\n".join(["Your note is saved.", *read])
    return visit.go(f"{_address(found)}#notes", said, "note" if read else "done")


def _find(visit: Visit, name: str) -> Matched:
    found = listing.find_by_id(visit.home, name)
    if not found:
        raise HTTPException(404, "There is no such session.")
    return next((each for each in found if each.id == name.lower()), found[0])


def _shown(visit: Visit, session: Matched) -> _Shown:
    match, person = session.match, visit.settings.person
    return _Shown(
        session,
        listing.state_of(match),
        assess(session, person) if has_card(match) else None,
        describe_workout(match.planned.workout, person.distance_unit) if match.planned else [],
        _address(session),
    )


def _address(session: Matched) -> str:
    return f"/training/session/{quote(session.id, safe='')}"


def _days_of(session: Matched) -> set[date]:
    """One that was moved shows on both."""
    match = session.match
    return {match.date, match.planned.date if match.planned else match.date}


def _read_as(text: str) -> list[str]:
    return [f"Read as {SPOKEN_OF[each.kind]}: “{each.words}”" for each in read_concerns(text)]

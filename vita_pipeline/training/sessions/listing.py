"""Sessions in a line each, and the one that a person names."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import Person, load_settings
from vita_pipeline.journal.days import typed_day
from vita_pipeline.measures.wording import with_weekday
from vita_pipeline.store import query
from vita_pipeline.store.generations import current_generation
from vita_pipeline.training.gate.calendar import planned_sessions, puts_of
from vita_pipeline.training.gate.looking import look_up
from vita_pipeline.training.model import Match, Planned
from vita_pipeline.training.sessions.matching import Matched, load_matched
from vita_pipeline.training.sessions.notes import AFTERMATH_DAYS
from vita_pipeline.training.sessions.verdicts import assess, has_card

TITLES = ("Date", "Session", "State", "How it went", "Id")
_STATES = {"upcoming": "planned", "unknown": "not synced yet"}


def load_listed(home: Home, first: dt.date, last: dt.date) -> list[Matched]:
    """With the sessions that are only proposed."""
    coming = max(first, load_settings(home).today())  # a proposal expires with its day
    planned = planned_sessions(home, coming, last, with_proposed=True) if coming <= last else []
    proposed = [each for each in planned if not each.is_accepted]
    listed = [*load_matched(home, first, last), *map(_waiting, proposed)]
    return sorted(listed, key=lambda each: each.match.date)


def _waiting(plan: Planned) -> Matched:
    return Matched(Match("upcoming", plan.date, plan, None, plan.workout.sport), [], [])


def state_of(match: Match) -> str:
    if match.planned and not match.planned.is_accepted:
        return match.planned.state
    return _STATES.get(match.outcome, match.outcome)


def cells(session: Matched, person: Person) -> list[str]:
    """Under `TITLES`, as plain text."""
    match = session.match
    summary = assess(session, person).summary if has_card(match) else ""
    return [with_weekday(match.date), session.name, state_of(match), summary, session.id]


def as_json(session: Matched, person: Person) -> dict[str, object]:
    match, plan = session.match, session.match.planned
    return {
        "id": session.id,
        "date": match.date,
        "sport": match.sport,
        "name": session.name,
        "outcome": match.outcome if not plan or plan.is_accepted else plan.state,
        "planned_for": plan and plan.date,
        "decision": plan and plan.decision,
        "activities": [each.id for each in session.recordings],
        "quality": assess(session, person) if has_card(match) else None,
    }


def why_no_card(session: Matched) -> str:
    match = session.match
    name = f"{session.name} on {match.date}"
    if match.planned and not match.planned.is_accepted:
        return f"{name} ({session.id}) is {match.planned.state}, so there is nothing to review."
    why = "is not recorded yet" if match.outcome == "upcoming" else "may not have synced yet"
    return f"{name} {why}. Once it is done, `vita sync` or `vita add` brings it in."


def unknown_name(name: str) -> str:
    return (
        f"{name!r} is no session, and no day that leaves no doubt, like 2026-05-14. "
        "`vita session` lists the sessions."
    )


def day_of_a_note(home: Home, today: dt.date) -> dt.date:
    """Today, unless today has no session and one was recorded just before."""
    with suppress(VitaError):  # the words are kept whatever else is broken
        last = _last_day(home, today)
        is_fresh = last and (today - last).days <= AFTERMATH_DAYS
        if last and is_fresh and not planned_sessions(home, today, today):
            return last
    return today


def read_day(words: str, today: dt.date) -> dt.date | None:
    with suppress(ValueError):
        if 1900 <= (day := typed_day(words, today=today, looking="back")).year < 2200:
            return day
    return None


def find_by_id(home: Home, name: str) -> list[Matched]:
    """By a planned session's id, its decision's or an activity's. Empty if there is none."""
    name = name.strip()
    is_short = re.fullmatch(r"(?i)[^\Waeiou]{5}(-\d+)?", name)
    named = look_up(home, [name.lower().partition("-")[0]]) if is_short else []
    if puts := [e for each in named for e in puts_of(each) if name.lower() in (e.id, e.decision)]:
        listed = load_listed(home, min(e.date for e in puts), max(e.date for e in puts))
        by_id = {each.id: each for each in listed}
        return [by_id.get(put.id) or _waiting(put) for put in puts]
    if ":" not in name or not current_generation(home):
        return []
    return [
        session
        for row in query(home, "SELECT date FROM activities WHERE id = ?", [name])
        for session in load_matched(home, row["date"], row["date"])
        if any(each.id == name for each in session.recordings)
    ]


def find_sessions(home: Home, name: str | None, today: dt.date) -> Sequence[Matched]:
    """Without a name, those of the last day with a recording, walks aside."""
    if name and (found := find_by_id(home, name)):
        return found
    day = read_day(name, today) if name else _last_day(home, today)
    if day is None and name:
        raise VitaError(unknown_name(name))
    if day is None:
        raise VitaError("No workout is on record. Add an export with `vita add`, or `vita sync`.")
    if not (found := load_listed(home, day, day)):
        raise VitaError(f"No session is recorded or planned on {day}. `vita session` lists them.")
    return found if name else [each for each in found if each.recordings]


def _last_day(home: Home, today: dt.date) -> dt.date | None:
    if not current_generation(home):
        return None
    last = """SELECT coalesce(max(date) FILTER (sport <> 'walking'), max(date)) AS day
              FROM activities WHERE date <= ?"""
    day: dt.date | None = query(home, last, [today])[0]["day"]
    return day

"""The coming sessions as the person sees them: what stands, and what waits on the board."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any, NamedTuple

from adapter.protocol import Workout
from vita_pipeline.ledger.model import Decision
from vita_pipeline.training.gate.calendar import (
    is_in_force,
    is_overdue,
    puts_of,
    removes_of,
    standing,
)
from vita_pipeline.training.gate.conflicts import days_of
from vita_pipeline.training.model import Planned
from vita_pipeline.training.planning.core.situation import Why
from vita_pipeline.training.planning.loading import Loaded
from vita_pipeline.training.planning.taken import PLANNER, places_in

_MADE_UP = timedelta(days=6)  # for so long, a missed session can still be moved


@dataclass(frozen=True, slots=True)
class Booked:
    day: date
    workout: Workout
    basis: dict[str, Any]
    source: Planned | None = None  # what it was before this request
    why: Why = field(default_factory=Why, compare=False)

    @property
    def session(self) -> str:
        return str(self.basis.get("session") or self.workout.name)

    @property
    def is_standing(self) -> bool:
        """It was accepted, and is still as it was."""
        old = self.source
        return bool(old and old.is_accepted and (old.date, old.workout) == (self.day, self.workout))


class Gap(NamedTuple):
    """A day and sport that a request has left free."""

    day: date
    sport: str
    session: str  # that was dropped there, if any
    cause: str


@dataclass(frozen=True, slots=True)
class Diary:
    booked: list[Booked]  # still to be done
    stands: list[Planned]
    done: set[tuple[date, str]]
    gaps: list[Gap]
    kept_gaps: list[Gap]  # those of accepted decisions
    waiting: list[Decision]


def load_diary(loaded: Loaded) -> Diary:
    situation = loaded.situation
    today = situation.today
    done = {(each.date, each.sport) for each in situation.done}
    matched = {each.planned.id for each in situation.done if each.planned}
    waiting = [e for e in loaded.decisions if e.state == "proposed" and not is_overdue(e, today)]
    stands = [
        each
        for each in standing(loaded.decisions, today)
        if each.date >= today - _MADE_UP and each.id not in matched
    ]
    asked = [each for each in waiting if each.history[0].by != PLANNER]
    gone = {(remove.decision, remove.place) for each in asked for remove in removes_of(each)}
    puts = [each for each in stands if (each.decision, each.place) not in gone]
    puts += [put for each in asked for put in puts_of(each)]
    filled = {(each.date, each.workout.sport) for each in puts} | done
    filled |= {place for each in asked for place in places_in(each, "freed")}
    planned = (put for each in waiting if each not in asked for put in puts_of(each))
    puts += [put for put in planned if (put.date, put.workout.sport) not in filled]
    booked = [Booked(each.date, each.workout, each.basis, each) for each in puts]
    kept = [each for each in loaded.decisions if is_in_force(each, today)]
    gaps = _gaps([*kept, *asked], today)
    return Diary(
        sorted(booked, key=lambda e: e.day), stands, done, gaps, _gaps(kept, today), waiting
    )


def _gaps(decisions: Iterable[Decision], today: date) -> list[Gap]:
    gaps: dict[tuple[date, str], Gap] = {}
    for decision in decisions:
        for place in places_in(decision, "reopened"):
            gaps.pop(place, None)
        for written, *rest in decision.proposal.basis.get("gaps", ()):
            gap = Gap(date.fromisoformat(written), *rest)
            gaps[gap.day, gap.sport] = gap
    return [each for each in gaps.values() if each.day >= today]


def days_touched(decision: Decision) -> set[date]:
    places = places_in(decision, "freed") | places_in(decision, "reopened")
    return days_of(decision.proposal) | {day for day, _ in places}

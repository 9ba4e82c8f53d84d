"""Decisions, planned sessions and holds."""

from datetime import date, timedelta

from adapter.protocol import Lift, Workout
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.home import VitaError
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import Decision
from vita_pipeline.training.gate.calendar import planned_sessions, puts_of
from vita_pipeline.training.model import Planned
from vita_pipeline.training.planning.core.holds import Held
from vita_pipeline.training.planning.core.schedule import Coach
from vita_pipeline.training.planning.loading import load_situation
from vita_pipeline.training.planning.programme import Session, Slot, Span, load_programme
from vita_pipeline.training.sessions.matching import Matched, load_matched

_REACH = timedelta(days=60)


def decisions(record: Record) -> list[Decision]:
    """The recent ones. Reading them must not make a ledger."""
    if not record.home.ledger_file.exists():
        return []
    return record.once("decisions", lambda: load_decisions(record.home, record.today - _REACH))


def sessions(record: Record) -> list[Planned]:
    """Those that stand, and those that are proposed."""
    if not decisions(record):
        return []
    first, last = record.today - _REACH, record.today + _REACH
    return record.once("planned", lambda: planned_sessions(record.home, first, last, True))


def done_on(record: Record, day: date) -> list[Matched]:
    """The planned sessions that were done on the day, whichever day they were planned for."""
    if not sessions(record) or day > record.today:
        return []
    every = record.once(("matched", day), lambda: load_matched(record.home, day, day))
    return [e for e in every if e.match.date == day and e.match.planned and e.recordings]


def workout_names(record: Record) -> list[str]:
    puts = (put for each in decisions(record) for put in puts_of(each))
    return record.once("workout names", lambda: list(dict.fromkeys(e.workout.name for e in puts)))


def session_sports(record: Record) -> dict[str, str]:
    """By their names in the programme and the ledger."""
    return {each.name: each.sport for each in _programmed(record)} | {
        each.name: each.sport for each in _decided(record)
    }


def exercise_names(record: Record) -> list[str]:
    """Also of those that are still to be done for the first time."""
    lifts = [e for each in _decided(record) for e in each.steps if isinstance(e, Lift)]
    slots = [slot for each in _programmed(record) for slot in each.lifts]
    return [each.exercise for each in lifts] + [each.exercise for each in slots]


def _decided(record: Record) -> list[Workout]:
    try:
        return [put.workout for each in decisions(record) for put in puts_of(each)]
    except VitaError:  # only a claim about the ledger needs to say so
        return []


def _programmed(record: Record) -> tuple[Session, ...]:
    try:
        programme = load_programme(record.home)
    except VitaError:
        return ()
    return programme.session if programme else ()


def coach(record: Record) -> Coach | None:
    def load() -> Coach | None:
        loaded = load_situation(record.home, record.today) if record.exists else None
        return Coach(loaded.situation) if loaded else None

    return record.once("coach", load)


def holds_of(planner: Coach, exercise: str) -> list[Held]:
    """Ended ones too, the newest last."""
    key = planner.situation.names.key
    own = (each for each in planner.slots() if key(each.exercise) == key(exercise))
    slot = next(own, Slot(exercise=exercise, reps=Span(1, 30), sets=1))
    held = planner.lifter.follow(slot, planner.situation.today)[2]
    return sorted(held, key=lambda each: each.hold.since)

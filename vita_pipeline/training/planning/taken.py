"""What the ledger already says of the coming days."""

from dataclasses import dataclass, field
from datetime import date

from vita_pipeline.ledger.model import WORKOUT, Decision
from vita_pipeline.training.gate.board import PERSON
from vita_pipeline.training.gate.calendar import (
    is_in_force,
    is_overdue,
    puts_of,
    removes_of,
    standing,
)
from vita_pipeline.training.model import Planned
from vita_pipeline.training.planning.core.schedule import Coach
from vita_pipeline.training.planning.loading import Loaded

PLANNER = "planner"


@dataclass(slots=True)
class Taken:
    standing: list[Planned] = field(default_factory=list)  # that the planner may replace
    outdated: list[Planned] = field(default_factory=list)  # standing, from another programme
    settled: dict[date, list[str]] = field(default_factory=dict)  # sessions, by name
    closed: set[tuple[date, str]] = field(default_factory=set)  # days and sports to leave alone
    trained: set[date] = field(default_factory=set)
    open: list[Decision] = field(default_factory=list)  # the planner's own proposals


def places_in(decision: Decision, key: str) -> set[tuple[date, str]]:
    """The days and sports that it has `freed` of sessions, or `reopened` for them."""
    return {(date.fromisoformat(day), sport) for day, sport in decision.proposal.basis.get(key, ())}


def find_outrun(loaded: Loaded, coach: Coach) -> list[str]:
    """The coach's open proposals that a hold or an injury has overtaken. The person's stay."""

    def is_outrun(put: Planned) -> bool:
        session = loaded.situation.programme.named(put.basis.get("session"))
        draft, before = session and coach.draft(session, put.date), put.basis.get("grounds")
        if not draft or not before:
            return False
        return any(before.get(name) != draft.grounds.get(name) for name in ("holds", "injuries"))

    waiting = (each for each in loaded.decisions if each.state == "proposed")
    others = (each for each in waiting if each.history[0].by not in (PLANNER, PERSON))
    return [each.id for each in others if any(map(is_outrun, puts_of(each)))]


def find_taken(loaded: Loaded) -> Taken:
    situation, taken = loaded.situation, Taken()
    today, programme = situation.today, situation.programme
    authors = {each.id: each.history[0].by for each in loaded.decisions}
    puts = {(put.decision, put.place): put for each in loaded.decisions for put in puts_of(each)}
    stands = [each for each in standing(loaded.decisions, today) if each.date >= today]
    done = {each.planned.id for each in situation.done if each.planned}

    def is_outdated(put: Planned) -> bool:
        is_other = put.basis.get("schedule", loaded.schedule) != loaded.schedule
        return is_other and not loaded.is_inferred and authors[put.decision] != PERSON

    filled, waiting = {(each.date, each.workout.sport) for each in stands}, set[tuple[date, str]]()
    for decision in loaded.decisions:
        is_open = decision.state == "proposed" and not is_overdue(decision, today)
        own, gone = puts_of(decision), removes_of(decision)
        emptied = places_in(decision, "freed")
        targets = (puts.get((each.decision, each.place)) for each in gone)
        emptied |= {(put.date, put.workout.sport) for put in targets if put}
        if is_open and authors[decision.id] == PLANNER:
            taken.open.append(decision)
        elif is_open:
            waiting |= emptied | {(put.date, put.workout.sport) for put in own}
            for put in own:
                taken.settled.setdefault(put.date, []).append(put.basis.get("session", ""))
        elif authors[decision.id] != PLANNER and is_in_force(decision, today):
            taken.closed -= places_in(decision, "reopened")
            taken.closed |= emptied - filled
        elif decision.state in ("rejected", "withdrawn") and authors[decision.id] == PLANNER:
            refused = {(put.date, put.workout.sport) for put in own if not is_outdated(put)}
            taken.closed |= refused - filled
    taken.closed |= waiting
    for put in stands:
        place, name = (put.date, put.workout.sport), put.basis.get("session")
        if put.id in done or place in waiting:
            taken.closed.add(place)
        elif is_outdated(put):
            taken.outdated.append(put)
        elif programme.named(name) and "grounds" in put.basis:
            taken.standing.append(put)
            taken.settled.setdefault(put.date, []).append(put.basis["session"])
        else:
            taken.closed.add(place)
    workouts = (each for each in taken.open if each.proposal.kind == WORKOUT)
    meant = filled | {(put.date, put.workout.sport) for each in workouts for put in puts_of(each)}
    taken.trained = {each.date for each in situation.done if (each.date, each.sport) in meant}
    return taken


def is_partly_done(decision: Decision, loaded: Loaded, taken: Taken) -> bool:
    """Its day has had one session, and it proposes another in a sport that is still to come."""
    done = {(each.date, each.sport) for each in loaded.situation.done}
    left = (put for put in puts_of(decision) if (put.date, put.workout.sport) not in done)
    return any(put.date in taken.trained for put in left)

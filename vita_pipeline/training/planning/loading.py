"""Gather from a home all that the core decides from."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from vita_pipeline.home import Home
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.settings import Person, load_settings
from vita_pipeline.home.trips import load_trips
from vita_pipeline.journal.goals import load_goals
from vita_pipeline.journal.injuries import load_injuries
from vita_pipeline.journal.profile import salvage_profile
from vita_pipeline.ledger.connection import open_ledger
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import WORKOUT, Decision
from vita_pipeline.measures.recovery import describe_readiness, load_recovery
from vita_pipeline.measures.sessions import load_sessions
from vita_pipeline.measures.zones import load_zones
from vita_pipeline.store import query
from vita_pipeline.store.generations import current_generation, kept_open
from vita_pipeline.training.gate.calendar import puts_of
from vita_pipeline.training.planning.core.schedule import DAYS
from vita_pipeline.training.planning.core.situation import Readiness, Situation
from vita_pipeline.training.planning.gym import Gym, load_gym
from vita_pipeline.training.planning.inference.inferring import infer_programme
from vita_pipeline.training.planning.logged import holds_in_force
from vita_pipeline.training.planning.names import Names
from vita_pipeline.training.planning.pauses import Hold, load_deloads
from vita_pipeline.training.planning.programme import load_programme
from vita_pipeline.training.sessions.matching import match_sessions
from vita_pipeline.training.units import unit_of

INFERRED = "inferred"
_REMEMBERED = timedelta(days=120)  # of decisions
_KEPT_SHAPE = timedelta(days=28)
_WORKOUTS = 200  # with sets, however long ago


@dataclass(frozen=True, slots=True)
class Loaded:
    situation: Situation
    decisions: list[Decision]  # the recent ones
    is_inferred: bool
    lifts_until: date  # the last day of lifting that an inferred programme takes in
    person: Person
    problems: list[str]  # in the profile and the goals, which the plan goes without

    @property
    def schedule(self) -> str:
        """Changes when the person changes which session falls on which day."""
        programme = self.situation.programme
        days = [(each.name, each.sport, each.days) for each in programme.session]
        return INFERRED if self.is_inferred else fingerprint(programme.days, days)


def load_situation(home: Home, today: date, *, infer: bool = False) -> Loaded | None:
    """None with neither a programme nor a history. `infer` sets the programme's file aside."""
    person, programme = load_settings(home).person, None if infer else load_programme(home)
    gym, holds, deloads = load_gym(home), holds_in_force(home, today), load_deloads(home)
    profile, problems = salvage_profile(home)
    injuries, goals = load_injuries(home), load_goals(home)
    trips = load_trips(home)
    decisions, began = load_decisions(home, today - _REMEMBERED), _first_planned(home, today)
    with kept_open():
        has_record = current_generation(home) is not None
        first = _first_day(home, today) if has_record else today
        first = min([first, *(hold.since for hold in holds if not hold.ended)])
        history = match_sessions(home, first, today + timedelta(days=DAYS))
        activities = load_sessions(home, min(first, began or today), today) if has_record else []
        zones = load_zones(home, today) if has_record else None
        readiness = _readiness(home, today, person) if has_record else None
        names = Names.of(home)
    stated = programme.unit if programme else None
    gym = gym or Gym(unit=stated or unit_of(history, person.weight_unit))
    is_inferred, until = programme is None, today if infer else _lifts_until(decisions, today)
    active = [goal for goal in goals.entries if goal.start <= today]
    programme = programme or infer_programme(
        [each for each in history if each.activity_id],
        activities,
        names,
        unit=gym.unit,
        today=today,
        zones=zones,
        goals=active,
        lifts_until=until,
    )
    if programme is None:
        return None
    every = (put for decision in decisions for put in puts_of(decision))
    puts = (e for e in every if "edits" not in e.basis or e.is_accepted or e.state == "expired")
    situation = Situation(
        today,
        programme,
        gym,
        history,
        activities,
        began,
        holds=[*holds, *_dismissed(decisions, holds)],
        deloads=deloads,
        eased_days=frozenset(put.date for put in puts if put.basis.get("is_eased")),
        readiness=readiness,
        zones=zones,
        injuries=[each for each in injuries.entries if each.is_current(today)],
        equipment=profile.equipment,
        goals=active,
        names=names,
        trips=trips,
    )
    until = min(until, max(situation.lifting_days, default=until))
    problems = [*problems, *injuries.problems, *goals.problems, *trips.problems]
    return Loaded(situation, decisions, is_inferred, until, person, problems)


def _first_day(home: Home, today: date) -> date:
    [row] = query(
        home,
        """SELECT least(
               (SELECT min(date) FROM (SELECT DISTINCT date FROM sets WHERE date <= $1
                                       ORDER BY date DESC LIMIT $2)),
               (SELECT max(date) - 120 FROM activities WHERE date <= $1), $1) AS day""",
        [today, _WORKOUTS],
    )
    first: date = row["day"]
    return first


def _first_planned(home: Home, today: date) -> date | None:
    if not home.ledger_file.exists():
        return None
    with open_ledger(home) as ledger:
        sql = "SELECT min(date) FROM decisions WHERE kind = ?"
        first = ledger.execute(sql, [WORKOUT]).fetchone()[0]
    return min(date.fromisoformat(first), today) if first else None


def _lifts_until(decisions: Sequence[Decision], today: date) -> date:
    """While its sessions are being accepted, an inferred programme keeps its shape.

    Otherwise it would be inferred from its own deloads and resets.
    """
    for decision in reversed(decisions):
        for put in puts_of(decision):
            until = put.basis.get("lifts_until")
            if until and put.is_accepted and today - put.date <= _KEPT_SHAPE:
                return date.fromisoformat(until)
    return today


def _dismissed(decisions: Sequence[Decision], written: Sequence[Hold]) -> list[Hold]:
    """A hold that a note began is over once the person rejects it."""
    known = {(each.exercise, each.since) for each in written}
    holds = (
        Hold.model_validate(each.proposal.content["hold"])
        for each in decisions
        if each.state == "rejected" and each.proposal.basis.get("is_from_note")
    )
    return [
        hold.model_copy(update={"ended": date.min})
        for hold in holds
        if (hold.exercise, hold.since) not in known
    ]


def _readiness(home: Home, today: date, person: Person) -> Readiness | None:
    recovery = load_recovery(home, today, person)
    if recovery.verdict is None:
        return None
    is_hrv_low = bool(recovery.signals.get("HRV"))
    return Readiness(recovery.verdict, describe_readiness(recovery), is_hrv_low)

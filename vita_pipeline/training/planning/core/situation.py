"""All that a plan is decided from, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from adapter.protocol import Workout
from vita_pipeline.home.trips import Trips
from vita_pipeline.journal.goal_model import Goal
from vita_pipeline.journal.injuries import Injury
from vita_pipeline.measures.sessions import Session as Activity
from vita_pipeline.measures.zones import Zones
from vita_pipeline.training.model import Match
from vita_pipeline.training.planning.core.history import Exposure, exposures_by_lift
from vita_pipeline.training.planning.gym import Gym
from vita_pipeline.training.planning.names import Names
from vita_pipeline.training.planning.pauses import Deload, Hold
from vita_pipeline.training.planning.programme import Programme


@dataclass(frozen=True, slots=True)
class Readiness:
    """Of today, from fresh data."""

    verdict: str  # normal, reduced or low
    sentence: str
    is_hrv_low: bool = False


@dataclass(frozen=True)
class Situation:
    today: date
    programme: Programme
    gym: Gym  # its unit is that of every load in the core
    history: Sequence[Match] = ()  # oldest first
    activities: Sequence[Activity] = ()  # these reach back to the first plan
    began: date | None = None  # the day of the first plan, if there was one
    holds: Sequence[Hold] = ()
    deloads: Sequence[Deload] = ()
    eased_days: frozenset[date] = frozenset()  # on which a lighter session was proposed
    readiness: Readiness | None = None
    zones: Zones | None = None
    injuries: Sequence[Injury] = ()  # the current ones
    equipment: Sequence[str] | None = None  # None: not stated
    goals: Sequence[Goal] = ()
    names: Names = field(default_factory=Names)
    trips: Trips = field(default_factory=Trips)

    @property
    def first_planned(self) -> date:
        return self.began or self.today

    @cached_property
    def done(self) -> list[Match]:
        was_done = ("done", "moved", "unplanned")
        return [m for m in self.history if m.outcome in was_done and m.date <= self.today]

    @cached_property
    def exposures(self) -> dict[str, list[Exposure]]:
        return exposures_by_lift(self.done, self.gym.unit)

    @cached_property
    def lifting_days(self) -> list[date]:
        logged = {each.date for each in self.done if each.sport == "strength" or each.lifts}
        return sorted(logged | {each.date for each in self.activities if each.sport == "strength"})

    def weight(self, load: float) -> str:
        if load == 0:
            return "bodyweight"
        return f"{abs(load):g} {self.gym.unit}{' of help' * (load < 0)}"


@dataclass(slots=True)
class Why:
    reasons: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    citations: list[str] = field(default_factory=list)

    def add(self, other: "Why") -> None:
        for name in ("reasons", "evidence", "citations"):
            own = getattr(self, name)
            own += [each for each in dict.fromkeys(getattr(other, name)) if each not in own]


@dataclass(frozen=True, slots=True)
class Draft:
    date: date
    session: str  # its name in the programme
    workout: Workout
    why: Why
    # What it rests on, each in a form that changes only for a real reason.
    grounds: dict[str, str]
    is_eased: bool = False
    edits: tuple[dict[str, Any], ...] = ()  # that were asked for, as they are stored

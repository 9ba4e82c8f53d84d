"""What the planner, the gate and the review of sessions tell each other."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Any, Literal

from adapter.protocol import Lift, LiftSet, Remove, Target, Workout
from vita_pipeline.ledger.model import UNPROVEN, State

SPORTS = ("strength", "running", "cycling")  # that can be planned
REST = "rest"  # the kind of a decision that only keeps days free, with no workout to remove


@dataclass(frozen=True, slots=True)
class Planned:
    """One `Put` of a decision."""

    decision: str
    place: int  # among the decision's changes
    date: dt.date
    workout: Workout
    state: State  # of the decision
    is_accepted: bool  # and not withdrawn since; False while it is only proposed
    provider: str | None
    basis: dict[str, Any] = field(default_factory=dict)  # `Proposal.basis[str(place)]`

    @property
    def id(self) -> str:
        return f"{self.decision}-{self.place}" if self.place else self.decision

    @property
    def removal(self) -> Remove:
        return Remove(date=self.date, decision=self.decision, place=self.place)

    @property
    def is_in_doubt(self) -> bool:
        """It was sent, and the provider may hold something else."""
        return self.state in (*UNPROVEN, "resolved")


@dataclass(frozen=True, slots=True)
class DoneSet:
    position: int  # in its workout, as in the table `sets`
    kind: str
    reps: int | None
    weight_kg: float | None
    seconds: float | None = None
    rpe: float | None = None
    activity_id: str | None = None


@dataclass(frozen=True, slots=True)
class SetResult:
    planned: LiftSet | None  # None: one more than the plan had
    done: DoneSet | None  # None: skipped
    is_met: bool  # its reps and its load
    is_unknown: bool = False  # the recording lacks its reps or load: not met, and not missed


@dataclass(frozen=True, slots=True)
class LiftResult:
    outcome: Literal["done", "substituted", "skipped", "unplanned"]
    planned: Lift | None
    exercise: str  # as it was done, or as planned if it was skipped
    exercise_id: str | None
    sets: list[SetResult]
    concerns: list[str]  # the person's own words of pain or form that bear on this lift

    @property
    def is_clean(self) -> bool:
        """Every prescribed work set met its reps and load, with no note of pain or form."""
        work = [each for each in self.sets if each.planned and each.planned.kind == "work"]
        is_met = self.outcome == "done" and bool(work) and all(each.is_met for each in work)
        return is_met and not self.concerns

    @property
    def is_missed(self) -> bool:
        """It was done, and a prescribed work set is known to have fallen short or been left out."""
        work = [each for each in self.sets if each.planned and each.planned.kind == "work"]
        return self.outcome == "done" and any(not (e.is_met or e.is_unknown) for e in work)


@dataclass(frozen=True, slots=True)
class EffortResult:
    """A run or a ride against its plan. None is unknown, or was not prescribed."""

    planned_s: float | None
    planned_m: float | None
    done_s: float | None
    done_m: float | None
    is_long_enough: bool | None
    target: Target | None = None  # of the work
    mean: float | None = None  # of the whole recording, in the target's unit
    seconds_in_target: float | None = None
    intensity: Literal["below", "within", "above"] | None = None


@dataclass(frozen=True, slots=True)
class Match:
    """`unknown`: its day has passed, but no source that would have recorded it has synced."""

    outcome: Literal["done", "moved", "skipped", "unplanned", "upcoming", "unknown"]
    date: dt.date  # on which it was done, or else was planned
    planned: Planned | None
    activity_id: str | None  # in the table `activities`
    sport: str
    lifts: list[LiftResult] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)  # of the whole session
    effort: EffortResult | None = None
    unrecorded: list[Lift] = field(default_factory=list)  # the recording does not say if done
    more_activities: list[str] = field(default_factory=list)  # if it was recorded in parts

    @property
    def activities(self) -> list[str]:
        return [key for key in (self.activity_id, *self.more_activities) if key]

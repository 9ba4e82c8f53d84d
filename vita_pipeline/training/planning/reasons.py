"""Why a session is what it is, as the record has it today.

A proposal never changes, so its own reasons age: a hold's count grows, and the session may move.
"""

from vita_pipeline.ledger.model import Decision
from vita_pipeline.training.gate.calendar import puts_of
from vita_pipeline.training.model import Planned
from vita_pipeline.training.planning.core.schedule import Coach
from vita_pipeline.training.planning.core.situation import Draft
from vita_pipeline.training.planning.days import ACCEPTED_BECAUSE, is_alike
from vita_pipeline.training.planning.loading import Loaded
from vita_pipeline.training.planning.reshaping.edits import again
from vita_pipeline.training.planning.taken import PLANNER

_OF_THE_RECORD = ("results", "holds", "readiness", "injuries", "layoff")
_OVERTAKEN = "Your record has changed since it was planned."


def reasons_now(plan: Planned, loaded: Loaded) -> list[str]:
    """The planner's fresh ones, as far as it would still plan the same."""
    coach, before = Coach(loaded.situation), plan.basis.get("grounds")
    session = loaded.situation.programme.named(plan.basis.get("session"))
    draft = coach.draft(session, plan.date) if session else None
    if draft and (edits := plan.basis.get("edits")):
        draft = again(draft, edits, coach)
    if draft and is_alike(draft.workout, plan.workout):
        return list(draft.why.reasons)
    if not draft or not before:
        return []
    if all(before.get(name) == draft.grounds.get(name) for name in _OF_THE_RECORD):
        return _as_proposed(plan, loaded)
    return [_OVERTAKEN, *_of_same_lifts(plan, draft)]


def cause_of_revision(decision: Decision) -> str:
    """Fits after "because". Empty unless the planner proposed it in place of another."""
    is_planners = decision.history[0].by == PLANNER
    first = decision.proposal.reason.partition("\n")[0] * is_planners
    return first.partition(ACCEPTED_BECAUSE)[2].strip(" .")


def _as_proposed(plan: Planned, loaded: Loaded) -> list[str]:
    """By the planner, perhaps for another day."""
    planners = (each for each in reversed(loaded.decisions) if each.history[0].by == PLANNER)
    for decision in sorted(planners, key=lambda each: each.id != plan.decision):
        for put in puts_of(decision):
            if (put.workout, put.basis.get("grounds")) == (plan.workout, plan.basis["grounds"]):
                return decision.proposal.reason.splitlines()[bool(cause_of_revision(decision)) :]
    return []


def _of_same_lifts(plan: Planned, draft: Draft) -> list[str]:
    now = {each.exercise: each.sets for each in draft.workout.lifts}
    same = tuple(f"{e.exercise}: " for e in plan.workout.lifts if now.get(e.exercise) == e.sets)
    return [each for each in draft.why.reasons if each.startswith(same)]

"""What the coach may propose, judged by the week that would result. The numbers are our choices."""

from datetime import date

from adapter.protocol import Lift, Workout
from vita_pipeline.llm.loop import Refusal
from vita_pipeline.training.planning.core.situation import Situation
from vita_pipeline.training.planning.reshaping.applying import Reshaper
from vita_pipeline.training.planning.reshaping.diary import Booked
from vita_pipeline.training.units import load_in

_MORE_SETS_A_LIFT, _MORE_SETS_A_SESSION = 1, 2
_LEAST_SHARE = 0.5  # of the planner's load; less is likelier a slip of the unit than a choice


def check_days(week: Reshaper, *days: date | None) -> None:
    if any(day and day not in week.week for day in days):
        raise Refusal(f"Only the days from {week.week[0]} to {week.week[-1]} can be changed.")


def check_session(week: Reshaper, session: Booked) -> list[str]:
    """Gives a sentence for each lift that falls below its last top load.

    The measure is always the planner's session, so that small steps cannot add up to a large one.
    Its loads keep to every hold.
    """
    situation, planned = week.loaded.situation, _as_planned(week, session)
    if _work_sets(*session.workout.lifts) > _work_sets(*planned.lifts) + _MORE_SETS_A_SESSION:
        raise Refusal(f"A session gets at most {_MORE_SETS_A_SESSION} sets over the planner's.")
    drops = []
    for lift in session.workout.lifts:
        if own := [each for each in planned.lifts if each.exercise == lift.exercise]:
            _check_lift(situation, lift, own)
        drops += _drop(situation, lift)
    return drops


def _as_planned(week: Reshaper, session: Booked) -> Workout:
    own = week.loaded.situation.programme.named(session.basis.get("session"))
    if own and "grounds" in session.basis and (draft := week.coach.draft(own, session.day)):
        return draft.workout
    return session.source.workout if session.source else session.workout


def _check_lift(situation: Situation, lift: Lift, planned: list[Lift]) -> None:
    load, most = _top(situation, lift), max(_top(situation, each) for each in planned)
    if load > most:
        stated = situation.weight(most) if most else "no load"
        raise Refusal(f"{lift.exercise}: the planner has {stated}, and you may not go above that.")
    if most > 0 and load < _LEAST_SHARE * most:
        raise Refusal(
            f"{lift.exercise}: {situation.weight(load)} is under half of the planner's "
            f"{situation.weight(most)}. Check the unit, or leave the lift out with 0 sets."
        )
    if _work_sets(lift) > (most_sets := max(map(_work_sets, planned)) + _MORE_SETS_A_LIFT):
        raise Refusal(f"{lift.exercise}: at most {most_sets} sets.")


def _drop(situation: Situation, lift: Lift) -> list[str]:
    done = [e for e in situation.exposures.get(situation.names.key(lift.exercise), []) if e.sets]
    if not done or lift.is_load_open:
        return []
    load, sign = _top(situation, lift), _sign(situation, lift)
    latest = next((each for each in reversed(done) if not each.is_light_day), done[-1])
    last = max(sign * each.load for each in latest.sets)
    sentence = (
        f"{lift.exercise} at {situation.weight(load)} is below your last top load"
        f"{', light days aside' * (latest is not done[-1])}, "
        f"{situation.weight(last)} on {latest.date}."
    )
    return [sentence] * (load < last)


def _top(situation: Situation, lift: Lift) -> float:
    """In the gym's unit. Help counts below zero, so that more is always harder."""
    loads = (load_in(e.weight_kg, situation.gym.unit) for e in lift.sets if e.kind == "work")
    return max((_sign(situation, lift) * load for load in loads), default=0)


def _sign(situation: Situation, lift: Lift) -> int:
    found = situation.names.find(lift.exercise)
    return -1 if found and found.is_assisted else 1


def _work_sets(*lifts: Lift) -> int:
    return sum(each.kind == "work" for lift in lifts for each in lift.sets)

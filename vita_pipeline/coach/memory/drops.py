"""A prescribed load that is far below the last one, and that no plan has."""

from datetime import date

from adapter.protocol import Lift
from vita_pipeline.coach.memory.standing import Standing
from vita_pipeline.training.planning.core.schedule import Coach
from vita_pipeline.training.planning.gym import to_kg
from vita_pipeline.training.units import load_in

NEAR_KG = 0.3  # what rounding in the other unit leaves
_LEAST_SHARE = 0.9  # Our choice: a tenth off is what a light day takes.


def unexplained_drop(standing: Standing, name: str, load_kg: float) -> str | None:
    """What the record and the plan have instead, if it is one."""
    key, unit, coach = standing.names.key(name), standing.unit, standing.coach
    found = standing.names.find(name)
    if not coach or (found and found.is_assisted):
        return None
    done = [each for each in coach.situation.exposures.get(key, []) if each.sets]
    if not done or load_kg >= _LEAST_SHARE * to_kg(top := max(done[-1].sets).load, unit) - NEAR_KG:
        return None
    planned = _planned(coach, key)
    held = (e for e in standing.holds if standing.is_open(e) and standing.name_of(e) == name)
    allowed = [*(kg for _, kg in planned), *(to_kg(e.load, unit) for e in held if e.load)]
    if any(abs(kg - load_kg) <= NEAR_KG for kg in allowed):
        return None
    truth = f"Your top set of {name} on {done[-1].date} was {top:g} {unit}."
    if not planned:
        return truth
    day, kg = min(planned, key=lambda each: (each[0], -each[1]))
    return f"{truth[:-1]}, and the plan has {load_in(kg, unit):g} {unit} for {day}."


def _planned(coach: Coach, key: str) -> list[tuple[date, float]]:
    """The coming days' work sets: as they are on the board, or else as the planner has them."""
    situation = coach.situation
    plans = [m.planned for m in situation.history if m.planned and m.outcome == "upcoming"]
    workouts = [(each.date, each.workout) for each in plans]
    days = {day for day, _ in workouts}
    workouts += [(e.date, e.workout) for e in coach.draft_week() if e.date not in days]
    return [
        (day, each.weight_kg)
        for day, workout in workouts
        for step in workout.steps
        if isinstance(step, Lift) and situation.names.key(step.exercise) == key
        for each in step.sets
        if each.kind == "work" and each.weight_kg
    ]

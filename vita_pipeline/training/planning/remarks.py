"""What a person should know of a plan as a whole."""

from vita_pipeline.training.model import SPORTS
from vita_pipeline.training.planning.core.limits import as_usable, muscles_of
from vita_pipeline.training.planning.core.schedule import Coach
from vita_pipeline.training.planning.loading import Loaded
from vita_pipeline.trends.markdown import listed


def remarks_on(loaded: Loaded, coach: Coach) -> list[str]:
    situation, remarks = loaded.situation, list[str]()
    programme, names = situation.programme, situation.names
    if loaded.is_inferred:
        remarks.append(
            "You have no programme file, so this plan is inferred from your history. `vita "
            "programme` shows it, and `vita programme infer` keeps it as a file that you can edit."
        )
    written = [*(s.exercise for s in programme.slots), *(h.exercise for h in situation.holds)]
    if unknown := [name for name in dict.fromkeys(written) if not names.is_known(name)]:
        remarks.append(
            f"Neither your log nor the catalogue has {listed(unknown)}. Check the spelling under "
            "training/, or add the name to exercises.toml."
        )
    for session in programme.session:
        if session.lifts and not any(as_usable(slot, situation) for slot in session.lifts):
            remarks.append(
                f"{session.name} is not planned: none of its lifts can be done with your "
                "equipment. `vita profile --equipment` changes that list."
            )
    for injury in (each for each in situation.injuries if not muscles_of(each)):
        remarks.append(
            f"The injury “{injury.text}” names no part of the body that VITA knows, so it holds "
            "back only a lift that it names. `vita plan hold LIFT` holds any other."
        )
    remarks += _of_goals(coach)
    return remarks + [f"Not read: {problem}" for problem in loaded.problems]


def _of_goals(coach: Coach) -> list[str]:
    situation, remarks = coach.situation, list[str]()
    programme, key = situation.programme, situation.names.key
    planned = {key(name) for slot in programme.slots for name in (slot.exercise, *slot.instead)}
    for goal in situation.goals:
        if goal.lift and situation.names.is_known(goal.lift) and key(goal.lift) not in planned:
            remarks.append(f"The programme has no {goal.lift}, for your goal “{goal.title}”.")
        if goal.times and goal.per == "week" and goal.workouts in SPORTS:
            own = [each for each in programme.session if each.sport == goal.workouts]
            turns = sum(not each.days for each in own) / (len(programme.rotation) or 1)
            count = round(sum(len(each.days) for each in own) + turns * len(programme.days))
            if count < goal.times:
                remarks.append(
                    f"Your goal “{goal.title}” asks for {goal.times} a week, and the programme "
                    f"has {count}."
                )
    return remarks

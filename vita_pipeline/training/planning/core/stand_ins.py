"""Lifts for a day with little equipment. Which stands in for which is our choice."""

import re
from collections.abc import Iterator, Sequence

from vita_pipeline.training.planning.programme import Slot, Span
from vita_pipeline.wearables.exercises import Exercise

BAR = "pull-up bar"
_HANGING = re.compile(r"Pull.?Up|Chin.?Up|Hanging|Muscle.?Up|Toes to Bar|Dead Hang|Inverted Row")
_ON_A_STATION = re.compile(r"(?<!Bench )\bDip\b|Back Extension|Glute Ham|Ab Wheel")
_HELD = re.compile(r"Goblet|Lunge|Split Squat|Step.?Up|Hammer|Lateral Raise|Carry|Farmer")
_KINDS = dict.fromkeys(("ez_bar", "trap_bar", "safety_bar", "landmine", "plate"), "barbell")
_SQUATS = (
    "Goblet Squat (Dumbbell), Bulgarian Split Squat (Dumbbell), Goblet Squat (Kettlebell), "
    "Bulgarian Split Squat (Bodyweight), Reverse Lunge (Bodyweight), Squat (Bodyweight)"
)
_HINGES = (
    "Romanian Deadlift (Dumbbell), Romanian Deadlift (Kettlebell), "
    "Single Leg Romanian Deadlift (Bodyweight), Single Leg Glute Bridge, Glute Bridge"
)
_ROWS = (
    "Bent Over Row (Dumbbell), Bent Over Row (Kettlebell), Bent Over Row (Band), Inverted Row, "
    "Pullover (Dumbbell), Superman"
)
# By the first muscle of the lift, the best first.
_STAND_INS = {
    "quads": _SQUATS,
    "glutes": _HINGES,
    "hamstrings": _HINGES,
    "lower_back": "Superman",
    "chest": "Bench Press (Dumbbell), Push Up, Decline Push Up",
    "shoulders": "Overhead Press (Dumbbell), Overhead Press (Kettlebell), Pike Push Up",
    "upper_back": _ROWS,
    "lats": f"Pull Up, {_ROWS}",
    "traps": "Shrug (Dumbbell)",
    "biceps": "Bicep Curl (Dumbbell), Bicep Curl (Band), Chin Up",
    "triceps": "Triceps Extension (Dumbbell), Diamond Push Up, Bench Dip",
    "calves": "Standing Calf Raise (Dumbbell), Standing Calf Raise (Bodyweight)",
    "abs": "Leg Raise, Crunch",
    "obliques": "Crunch",
}
_LOADED_REPS, _BODY_REPS = Span(8, 12), Span(10, 20)


def need_of(exercise: Exercise) -> str | None:
    """Away from home nothing is taken to be at hand, not even a bar to hang from."""
    if exercise.equipment == "assisted" or _ON_A_STATION.search(exercise.name):
        return "machine"
    if exercise.equipment == "bodyweight":
        return BAR if _HANGING.search(exercise.name) else None
    if exercise.equipment is None:  # its logged load may well be a barbell's
        return "dumbbell" if _HELD.search(exercise.name) else "barbell"
    return _KINDS.get(exercise.equipment, exercise.equipment)


def stand_ins(exercise: Exercise, kinds: Sequence[str]) -> Iterator[str]:
    """`kinds` are labels of equipment in which its own movement is tried first."""
    movement = exercise.name.partition(" (")[0]
    if (
        re.search("Press|Row|Curl|Raise|Fly|Shrug|Romanian|Lunge", movement)
        and "Leg" not in movement
    ):
        yield from (f"{movement} ({kind})" for kind in kinds)
    for muscle in exercise.primary_muscles[:1]:
        yield from filter(None, _STAND_INS.get(muscle, "").split(", "))


def standing_in(slot: Slot, exercise: Exercise) -> Slot:
    reps = _BODY_REPS if exercise.is_bodyweight and not need_of(exercise) else _LOADED_REPS
    return Slot(exercise=exercise.name, sets=slot.sets, reps=reps)

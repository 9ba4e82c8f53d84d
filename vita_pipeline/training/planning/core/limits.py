"""What a person's equipment and injuries rule out."""

import re
from collections.abc import Collection, Sequence

from vita_pipeline.journal.injuries import Injury
from vita_pipeline.training.planning.core.situation import Situation
from vita_pipeline.training.planning.core.stand_ins import BAR, need_of, stand_ins, standing_in
from vita_pipeline.training.planning.programme import Slot
from vita_pipeline.wearables.exercises import Exercise
from vita_pipeline.wearables.exercises.model import EQUIPMENT

_EVERYTHING = re.compile(
    r"\b((full|commercial|public|big|whole) gym|^(a |the )?gym( access| membership)?$|everything)"
)
# Other equipment is taken to be at hand: few people would think of listing it.
_WORDS = {
    "barbell": r"barbell|\b(olympic|power|straight) bar\b|^bar\b|langhantel",
    "dumbbell": r"dumb+el|\bdbs?\b|free weight|kurzhantel",
    "kettlebell": r"kettle|\bkbs?\b",
    "cable": r"cable|pulley|pulldown|machines\b|functional trainer|multi.?gym",
    "machine": r"machine|leg press|multi.?gym",
    "smith_machine": r"smith|machines\b",
}
_AWAY_WORDS = _WORDS | {BAR: r"(pull|chin).?up", "bike": r"bike|bicycle|cycl|trainer"}
LEGS = frozenset({"quads", "hamstrings", "glutes", "calves"})
# A part of the body, and the muscles whose lifts load it.
_PARTS = {
    r"knee|patell|menisc|\bacl\b|\bmcl\b|quad|it band": "quads hamstrings",
    r"\bhip|groin|glute|adductor": "glutes hamstrings adductors abductors",
    r"hamstring": "hamstrings",
    r"ankle|achilles|\bcalf|calves|\bfoot|\bfeet|plantar|\bshin": "calves quads",
    r"(?<!upper )\bback\b(?! squat)|lumbar|\bdisc\b|sciatic|spine": "lower_back upper_back",
    r"upper back|\blats?\b": "upper_back lats traps",
    r"shoulder|rotator|\bcuff|delt|\bac joint": "shoulders chest lats",
    r"elbow|epicondyl|bicep|tricep": "biceps triceps forearms",
    r"wrist|forearm|\bhand\b|thumb|finger": "forearms biceps triceps",
    r"chest|\bpec|\brib": "chest",
    r"neck": "neck traps",
    r"abdom|hernia|\babs\b|oblique": "abs obliques lower_back",
    r"\b(legs?|thighs?|lower body)\b(?! (press|curl|ext|raise))": "quads hamstrings glutes calves",
    r"\barms?\b": "biceps triceps forearms",
    r"upper body": "chest shoulders lats upper_back biceps triceps",
}


def as_usable(slot: Slot, situation: Situation) -> Slot | None:
    """The slot's lift, or else the first that can stand in for it with the equipment at hand."""
    names = situation.names
    found = names.find(slot.exercise)
    movement = found.name.partition(" (")[0] if found and "(" in found.name else None
    # The catalogue reads any movement with any equipment, so only one that was done is offered.
    variants = (f"{movement} ({label})" for label in EQUIPMENT.values() if movement)
    familiar = (name for name in variants if names.key(name) in situation.exposures)
    for options in ((slot.exercise, *slot.instead), familiar):
        for name in options:
            if not missing_for(names.find(name), situation.equipment):
                other = {"exercise": name, "load": None, "step": None}
                return slot if name == slot.exercise else slot.model_copy(update=other)
    return None


def missing_for(exercise: Exercise | None, equipment: Sequence[str] | None) -> str | None:
    kind = exercise.equipment if exercise else None
    if equipment is None or kind not in _WORDS:
        return None
    listed = [each.strip().lower() for each in equipment]
    is_there = any(_EVERYTHING.search(each) or re.search(_WORDS[kind], each) for each in listed)
    return None if is_there else EQUIPMENT[kind].lower()


def has(equipment: Sequence[str], kind: str | None) -> bool:
    """Of a trip's equipment, where only what is listed is at hand."""
    words = _AWAY_WORDS.get(kind or "", (kind or "").replace("_", "."))
    listed = [each.strip().lower() for each in equipment]
    return not kind or any(_EVERYTHING.search(each) or re.search(words, each) for each in listed)


def as_usable_with(
    slot: Slot, equipment: Sequence[str], situation: Situation, taken: Collection[str]
) -> Slot | None:
    """On a trip. `taken` has the keys of the session's other lifts."""
    names = situation.names
    found = names.find(slot.exercise)
    if has(equipment, need_of(found) if found else "machine"):
        return slot
    kinds = ["Dumbbell"] * has(equipment, "dumbbell")
    for name in (*slot.instead, *(stand_ins(found, kinds) if found else ())):
        other = names.find(name)
        if other and has(equipment, need_of(other)) and names.key(name) not in taken:
            return standing_in(slot, other)
    return None


def muscles_of(injury: Injury) -> set[str]:
    return muscles_in(injury.text)


def muscles_in(text: str) -> set[str]:
    text = text.lower()
    return {m for part, muscles in _PARTS.items() if re.search(part, text) for m in muscles.split()}


def injury_to(name: str, exercise: Exercise | None, injuries: Sequence[Injury]) -> Injury | None:
    """The first that names the lift, or a part that the lift loads."""
    muscles = {*exercise.primary_muscles, *exercise.secondary_muscles} if exercise else set()
    movement = re.escape(name.partition(" (")[0].lower())
    for injury in injuries:
        if muscles & muscles_of(injury) or re.search(rf"\b{movement}", injury.text.lower()):
            return injury
    return None


def injury_to_legs(injuries: Sequence[Injury]) -> Injury | None:
    return next((each for each in injuries if muscles_of(each) & LEGS), None)


def describe_injury(injury: Injury) -> str:
    return f"Injury{f' since {injury.since}' if injury.since else ''}: “{injury.text}”."

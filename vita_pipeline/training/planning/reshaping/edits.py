"""Edit one session as it was asked for. The numbers are our choices."""

from collections.abc import Sequence
from dataclasses import replace

from adapter.protocol import Lift, LiftSet, Workout
from vita_pipeline.home.trips import Trip, Trips
from vita_pipeline.training.planning.core.endurance import easy_workout, shortened
from vita_pipeline.training.planning.core.lifting import LIGHT_SHARE
from vita_pipeline.training.planning.core.limits import LEGS, muscles_in
from vita_pipeline.training.planning.core.schedule import Coach
from vita_pipeline.training.planning.core.situation import Draft, Situation, Why
from vita_pipeline.training.planning.gym import Ladder, converted, ladder_for, to_kg
from vita_pipeline.training.planning.reshaping import lengths
from vita_pipeline.training.planning.reshaping.requests import (
    EDITS,
    Edit,
    Lighter,
    OnlyEquipment,
    SetLift,
    Shorten,
    Spare,
)
from vita_pipeline.trends.markdown import listed

Edited = tuple[Workout | None, str]  # None if nothing is left of it; and what was done, in words


def as_asked(draft: Draft, edits: Sequence[Edit], coach: Coach) -> Draft | None:
    """`draft` is the session as planned. None if nothing is left of it."""
    situation, why, is_eased = coach.situation, Why(), draft.is_eased
    kits = [each.equipment for each in edits if isinstance(each, OnlyEquipment)]
    if kits and (session := situation.programme.named(draft.session)):
        trip = Trip(first=draft.date, last=draft.date, equipment=kits[-1])
        trips = Trips((*situation.trips.entries, trip))
        if not (fitted := Coach(replace(situation, trips=trips)).draft(session, draft.date)):
            return None
        draft = replace(fitted, grounds=draft.grounds)
    workout = draft.workout
    # Cutting for time comes last, since the others may have made it short enough.
    for edit in sorted(edits, key=lambda each: isinstance(each, Shorten)):
        edited, words = _edit(workout, edit, situation)
        if edited is None:
            return None
        if edited != workout:
            why.reasons.append(words)
            is_lower = isinstance(edit, Spare) and not edit.is_pain
            is_eased |= is_lower or isinstance(edit, Lighter)
        workout = edited
    if why.reasons:  # the planner's own reasons speak of loads that it no longer has
        why.evidence += draft.why.evidence
    stored = tuple(EDITS.dump_python(list(edits), mode="json"))
    why = why if why.reasons else draft.why
    return replace(draft, workout=workout, why=why, is_eased=is_eased, edits=stored)


def _edit(workout: Workout, edit: Edit, situation: Situation) -> Edited:
    match edit:
        case Shorten():
            return _shorten(workout, edit.minutes, situation)
        case Lighter() if workout.lifts:
            lifts = [_lighter(each, situation) for each in workout.lifts]
            return _with(workout, lifts), "About 10% lighter, with a set fewer."
        case Lighter():
            return _easy(workout, situation), "Easy, and about 70% as long."
        case Spare():
            return _spare(workout, edit, situation)
        case SetLift():
            return _set_lift(workout, edit, situation)
    return workout, ""


def _with(workout: Workout, lifts: Sequence[Lift]) -> Workout | None:
    return workout.model_copy(update={"steps": tuple(lifts)}) if lifts else None


def _easy(workout: Workout, situation: Situation) -> Workout:
    minutes = lengths.seconds_of(workout) // 60 or 30
    return easy_workout(workout, shortened(minutes), situation.zones)


def _shorten(workout: Workout, minutes: int, situation: Situation) -> Edited:
    if lengths.seconds_of(workout) <= minutes * 60:
        return workout, ""
    if workout.lifts:
        cut = lengths.cut_lifts(workout, minutes * 60)
        gone = [each.exercise for each in workout.lifts[len(cut.lifts) :]]
        words = f"Cut to about {round(lengths.seconds_of(cut) / 60)} minutes"
        first, was = cut.lifts[0], workout.lifts[0]
        how = [f"with fewer sets of {first.exercise}"] * (len(first.sets) < len(was.sets))
        how += [f"without {listed(gone)}"] * bool(gone)
        return cut, f"{words}, {' and '.join(how) or 'with shorter rests'}."
    if shorter := lengths.cut_efforts(workout, minutes * 60):
        return shorter, f"Cut to {minutes} minutes."
    easy = easy_workout(workout, minutes, situation.zones)
    return easy, f"{minutes} minutes, easy: too few for hard work and its warm-up."


def _spare(workout: Workout, edit: Spare, situation: Situation) -> Edited:
    muscles = muscles_in(edit.part)
    if not workout.lifts:
        is_trunk = edit.is_pain and "lower_back" in muscles
        if not muscles & LEGS and not is_trunk:
            return workout, ""
        if edit.is_pain and muscles & LEGS:
            return None, ""
        return _easy(workout, situation), f"Easy and shorter, to spare your {edit.part}."

    def loads_it(lift: Lift) -> bool:
        found = situation.names.find(lift.exercise)
        also = found.secondary_muscles if found and edit.is_pain else ()
        return bool(found and muscles & {*found.primary_muscles, *also})

    hit = [each for each in workout.lifts if loads_it(each)]
    names = listed([each.exercise for each in hit])
    if edit.is_pain:
        left = [each for each in workout.lifts if each not in hit]
        return _with(workout, left), f"Without {names}, to spare your {edit.part}."
    lifts = [_lighter(each, situation) if each in hit else each for each in workout.lifts]
    return _with(workout, lifts), f"{names}: lighter, with a set fewer, to spare your {edit.part}."


def _ladder(lift: Lift, situation: Situation) -> Ladder:
    unit = situation.gym.unit
    loads = sorted(converted(each.weight_kg, "kg", unit) for each in lift.sets if each.weight_kg)
    return ladder_for(situation.names.find(lift.exercise), situation.gym, loads)


def _scaled(lift: Lift, share: float, situation: Situation) -> list[LiftSet]:
    """On loads that the gym can build. Warm-ups that would be no lighter than the work go."""
    ladder, unit = _ladder(lift, situation), situation.gym.unit

    def scale(one: LiftSet) -> LiftSet:
        if not one.weight_kg:
            return one
        load = ladder.nearest(converted(one.weight_kg, "kg", unit) * share)
        return one.model_copy(update={"weight_kg": to_kg(load, unit) or None})

    sets = [scale(each) for each in lift.sets]
    top = _top(sets)
    return [each for each in sets if each.kind == "work" or (each.weight_kg or 0) < top]


def _top(sets: Sequence[LiftSet]) -> float:
    return max((each.weight_kg or 0 for each in sets if each.kind == "work"), default=0)


def _lighter(lift: Lift, situation: Situation) -> Lift:
    found = situation.names.find(lift.exercise)
    is_helped = found is not None and found.is_assisted
    sets = list(lift.sets) if is_helped else _scaled(lift, LIGHT_SHARE, situation)
    if _top(sets) >= _top(lift.sets) - 0.01:  # where the load cannot fall, the reps do
        sets = [_fewer(each) for each in lift.sets]
    is_many = sum(each.kind == "work" for each in sets) > 1
    return lift.model_copy(update={"sets": tuple(sets[:-1] if is_many else sets)})


def _fewer(one: LiftSet) -> LiftSet:
    key, amount = ("reps", one.reps) if one.reps else ("seconds", one.seconds)
    is_kept = one.kind == "warmup" or not amount
    return one if is_kept else one.model_copy(update={key: max(round((amount or 1) * 0.8), 1)})


def lifts_named(workout: Workout, words: str, situation: Situation) -> list[Lift]:
    key, wanted = situation.names.key, words.casefold().split()
    exact = [each for each in workout.lifts if key(each.exercise) == key(words)]
    return exact or [e for e in workout.lifts if all(w in e.exercise.casefold() for w in wanted)]


def _set_lift(workout: Workout, edit: SetLift, situation: Situation) -> Edited:
    if len(named := lifts_named(workout, edit.exercise, situation)) != 1:
        return workout, ""
    lift, sets = named[0], list(named[0].sets)
    if edit.sets == 0:
        return _with(workout, [e for e in workout.lifts if e != lift]), f"Without {lift.exercise}."
    if edit.load_kg:
        unit, found = situation.gym.unit, situation.names.find(lift.exercise)
        is_helped = found is not None and found.is_assisted
        load = converted(edit.load_kg, "kg", unit)
        kg = to_kg(load if is_helped else _ladder(lift, situation).down(load), unit) or None
        if kg and _top(sets) and not is_helped:
            sets = _scaled(lift, kg / _top(sets), situation)
        else:
            sets = [each.model_copy(update={"weight_kg": kg}) for each in sets]
    work = [each for each in sets if each.kind == "work"]
    work = (work + work[-1:] * 20)[: edit.sets or len(work)]
    work = [e.model_copy(update={"reps": edit.reps}) if edit.reps and e.reps else e for e in work]
    sets = [each for each in sets if each.kind == "warmup"] + work
    is_open = lift.is_load_open and not edit.load_kg
    new = lift.model_copy(update={"sets": tuple(sets), "is_load_open": is_open})
    lifts = [new if each == lift else each for each in workout.lifts]
    return _with(workout, lifts), f"{lift.exercise} is as it was asked for."


def again(draft: Draft, stored: object, coach: Coach) -> Draft | None:
    """For a session that is planned anew: its edits stay, but hold no load above the new plan's."""

    def is_kept(edit: Edit) -> bool:
        if not isinstance(edit, SetLift) or not edit.load_kg:
            return True
        named = lifts_named(draft.workout, edit.exercise, coach.situation)
        return all(edit.load_kg <= _top(each.sets) + 0.01 for each in named)

    return as_asked(draft, list(filter(is_kept, EDITS.validate_python(stored))), coach)

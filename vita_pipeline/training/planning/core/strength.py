"""A strength session of one day, with its warm-ups and rests. The numbers are our choices."""

import re
from datetime import date

from adapter.protocol import Lift, LiftSet, Workout
from vita_pipeline.evidence import cite
from vita_pipeline.training.planning.core.around import volume_after, warm_ups
from vita_pipeline.training.planning.core.cycle import Clock, block_on
from vita_pipeline.training.planning.core.lifting import Dose, Lifter
from vita_pipeline.training.planning.core.limits import as_usable, as_usable_with, missing_for
from vita_pipeline.training.planning.core.situation import Draft, Situation, Why
from vita_pipeline.training.planning.gym import to_kg
from vita_pipeline.training.planning.pauses import DELOAD_REFERENCES
from vita_pipeline.training.planning.programme import Session, Slot
from vita_pipeline.trends.markdown import listed

WAITS = "its increase waits for a better day"
_COMPOUND = re.compile(r"\b(Press|Thrust|Deadlift|Squat|Row)\b")


def draft_strength(
    session: Session, day: date, situation: Situation, clock: Clock, lifter: Lifter
) -> Draft | None:
    """None if none of its lifts can be done with the equipment."""
    why, deload = Why(), clock.deload_on(day)
    verdict = situation.readiness.verdict if situation.readiness and day == situation.today else ""
    grounds = {"deload": "deload" * bool(deload)}
    if deload:
        why.reasons.append(f"{deload}: about 10% lighter and half the sets, to shed fatigue.")
        why.citations += DELOAD_REFERENCES
    elif (block := block_on(situation.programme, day)) and not block[0].deload:
        week = f"Week {block[1]} of {block[0].weeks}" if block[0].weeks > 1 else "The one week"
        why.reasons.append(f"{week} of the block “{block[0].name}”.")
    if situation.readiness and verdict in ("reduced", "low") and not deload:
        grounds["readiness"] = verdict
        how = "about 10% less, with fewer sets" if verdict == "low" else "no more than last time"
        why.reasons.append(f"Readiness is {verdict} today, so lift {how}.")
        why.evidence.append(situation.readiness.sentence)
    is_eased = verdict == "low" and not deload
    lifts, warm, clauses = list[Lift](), set[str](), list[str]()
    for slot in _slots(session, day, situation, lifter, clauses):
        dose = lifter.dose(slot, day)
        if deload or is_eased:
            dose = lifter.ease(dose, is_deload=bool(deload))
        elif verdict == "reduced" and dose.stay():
            dose.reason = WAITS
            dose.why.citations.clear()
        clauses += [f"{dose.name}: {dose.reason}."] * bool(dose.reason)
        why.add(dose.why)
        for name, value in dose.grounds.items():
            grounds[name] = f"{grounds.get(name, '')}{dose.name} {value};"
        lifts.append(_lift(dose, situation, warm, is_light=bool(deload) or is_eased))
    if not lifts:
        return None
    why.reasons += clauses
    if "acsm2009" in why.citations:
        stand = cite("acsm2009", superseded=True)
        why.evidence.append(f"Adding 2 to 10% is a rule of an older position stand ({stand}).")
    unit = situation.gym.unit
    workout = Workout(name=session.name, sport="strength", weight_unit=unit, steps=tuple(lifts))
    return Draft(day, session.name, workout, why, grounds, is_eased)


def _slots(
    session: Session, day: date, situation: Situation, lifter: Lifter, clauses: list[str]
) -> list[Slot]:
    slots, names = list[Slot](), situation.names
    away = situation.trips.equipment_on(day)
    for slot in (lifter.slot_on(each, day) for each in session.lifts):
        taken = {names.key(each.exercise) for each in (*session.lifts, *slots)}
        if away is None:
            usable = as_usable(slot, situation)
        else:
            usable = as_usable_with(slot, away, situation, taken)
        if usable is slot:
            slots.append(slot)
            continue
        missing = missing_for(names.find(slot.exercise), situation.equipment)
        if usable and names.key(usable.exercise) not in taken:
            slots.append(usable)
            outcome = f"{names.shown(usable.exercise)} stands in"
        else:
            outcome = "left out"
        cause = f"your profile's equipment has no {missing}"
        if away is not None:
            cause = f"that day you have {f'only {listed(away)}' if away else 'no equipment'}"
        clauses.append(f"{names.shown(slot.exercise)}: {outcome}, since {cause}.")
    return slots


def _lift(dose: Dose, situation: Situation, warm: set[str], *, is_light: bool) -> Lift:
    """`warm` holds the muscles that earlier lifts have warmed, and gains this one's."""
    track, slot, load = dose.track, dose.track.slot, dose.load or 0
    exercise = situation.names.find(slot.exercise)
    muscles = {*exercise.primary_muscles, *exercise.secondary_muscles} if exercise else set()
    is_compound = len(muscles) > 2 or (len(muscles) > 1 and bool(_COMPOUND.search(dose.name)))

    def one(load: float, amount: int) -> LiftSet:
        kg = to_kg(abs(load), situation.gym.unit) or None
        if slot.seconds:
            return LiftSet(seconds=amount, weight_kg=kg)
        return LiftSet(reps=amount, weight_kg=kg)

    is_cold = not exercise or not warm.issuperset(exercise.primary_muscles)
    is_barbell = exercise and exercise.equipment == "barbell"
    usual = (1 + 2 * is_cold if is_barbell else int(is_cold)) * is_compound * (slot.span.low < 15)
    warm |= muscles
    sets = [
        one(each.load, each.amount).model_copy(update={"kind": "warmup"})
        for each in warm_ups(track, dose.earned, load, dose.amounts[0], usual)
    ]
    loads = track.loads(load, dose.earned)
    # Where sets are cut, the lightest go.
    kept = sorted(sorted(range(len(loads)), key=lambda n: -loads[n])[: len(dose.amounts)])
    sets += [one(loads[n], amount) for n, amount in zip(kept, dose.amounts, strict=True)]
    volume = volume_after(track, dose.earned, load)
    sets += [one(e.load, e.amount) for e in volume[: len(volume) // 2 if is_light else None]]
    is_heavy = slot.main or slot.span.low <= 6
    usual_rest_s = 90 if not is_compound or slot.seconds else 180 if is_heavy else 120
    lift = situation.names.lift(slot.exercise, sets, slot.rest_seconds or usual_rest_s)
    return lift.model_copy(update={"is_load_open": dose.load is None})

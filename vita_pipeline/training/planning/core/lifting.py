"""One lift of one day: what it has earned, less what holds it back. Uncited numbers are ours."""

from dataclasses import dataclass, field, replace
from datetime import date
from math import ceil

from vita_pipeline.measures.wording import percent
from vita_pipeline.training.planning.core import explaining
from vita_pipeline.training.planning.core.cycle import Clock, block_on, find_layoff
from vita_pipeline.training.planning.core.earned import Earned
from vita_pipeline.training.planning.core.history import Exposure
from vita_pipeline.training.planning.core.holds import Held, holds_on
from vita_pipeline.training.planning.core.limits import describe_injury, injury_to
from vita_pipeline.training.planning.core.progression import BREAK_DAYS, REPLAYED, Track
from vita_pipeline.training.planning.core.situation import Situation, Why
from vita_pipeline.training.planning.gym import STEP, Ladder, converted, ladder_for, needs_load
from vita_pipeline.training.planning.programme import Slot

LIGHT_SHARE = 0.9
_RUSTY_DAYS, _RUSTY_SHARE = 56, 0.9  # for a lift left out while training went on
_SCHEME_DAYS = 42  # after which a lift's sessions at other reps say more than those at these


@dataclass(slots=True)
class Dose:
    track: Track
    name: str
    load: float | None  # None: not known yet
    amounts: tuple[int, ...]
    earned: Earned | None
    reason: str | None = None
    why: Why = field(default_factory=Why)
    holds: list[Held] = field(default_factory=list)
    grounds: dict[str, str] = field(default_factory=dict)

    def cap(self, load: float) -> bool:
        """No more than this load, and at it no more reps than last time. Whether that bites."""
        earned = self.earned
        if self.load is None or self.load < load:
            return False
        is_new_reps = earned and earned.move == "convert" and earned.load < earned.last_load
        if earned and not is_new_reps and (self.load > load or load <= earned.last_load):
            # A layoff may have taken sets and reps off already.
            pairs = zip(self.amounts, earned.last_amounts, strict=False)
            self.amounts = tuple(
                last if self.load > load else min(now, last) for now, last in pairs
            )
        self.load = min(self.track.ladder.down(load), self.load)
        return True

    def stay(self) -> bool:
        """Whether anything would have risen."""
        before = self.load, self.amounts
        if self.earned:
            self.cap(self.earned.last_load)
        return before != (self.load, self.amounts)

    def lighten(self, share: float, *, sets: int, reps: int) -> None:
        """`reps` is the most for a set. Where the load cannot fall, the reps do."""
        self.stay()
        lighter = self.track.lighter(self.load, share) if self.load else self.load
        if self.earned and self.earned.move == "reset" and self.load == self.earned.load:
            lighter = min(self.load, self.track.lighter(self.earned.last_load, share))
            self.load = self.earned.last_load  # the reset is a drop already
        if self.track.is_body or lighter == self.load:
            amounts = [max(round(each * (share - 0.1)), 1) for each in self.amounts]
        else:
            amounts = [min(each, reps) for each in self.amounts]
        self.load, self.amounts = lighter, tuple(amounts[: max(sets, 1)])


class Lifter:
    def __init__(self, situation: Situation, clock: Clock) -> None:
        self._situation, self._clock = situation, clock
        self._followed: dict[Slot, tuple[Track, Earned | None, list[Held]]] = {}

    def slot_on(self, slot: Slot, day: date) -> Slot:
        """As the day's block has it."""
        found = block_on(self._situation.programme, day)
        if not found or not slot.main or not slot.reps:
            return slot
        block = found[0]
        if block.deload and not (block.reps or block.sets):
            return self.slot_on(slot, self._before_deload(day)) if self._has_work() else slot
        changes = {"sets": block.sets or slot.sets, "reps": block.reps or slot.reps}
        is_fixed = block.reps and block.reps.low == block.reps.high and slot.rule == "double"
        return slot.model_copy(update=changes | ({"progression": None} if is_fixed else {}))

    def _has_work(self) -> bool:
        return not all(block.deload for block in self._situation.programme.block)

    def _before_deload(self, day: date) -> date:
        programme, step = self._situation.programme, -7
        while (found := block_on(programme, day)) and found[0].deload:
            step = 7 if day <= (programme.start or day) else step
            day = date.fromordinal(day.toordinal() + step)
        return day

    def follow(self, slot: Slot, day: date) -> tuple[Track, Earned | None, list[Held]]:
        """Sessions that differ only in a lift's number of sets share one verdict on it.

        It is that of the most sets that were all done last time.
        """
        same = (each for each in self._situation.programme.slots if each.exercise == slot.exercise)
        others = (self.slot_on(each, day) for each in same)
        counts = {e.sets for e in others if e.model_copy(update={"sets": slot.sets}) == slot}
        for sets in sorted({slot.sets, *counts}, reverse=True):
            track, earned, holds = self._follow(slot.model_copy(update={"sets": sets}), day)
            if earned and track.is_complete(earned.last, track.read(earned.last)[1]):
                break
        return replace(track, slot=slot), earned and earned.for_sets(slot.sets), holds

    def _follow(self, slot: Slot, day: date) -> tuple[Track, Earned | None, list[Held]]:
        if slot not in self._followed:
            situation = self._situation
            key, exercise = situation.names.key(slot.exercise), situation.names.find(slot.exercise)
            every = [
                each
                for each in situation.exposures.get(key, [])
                if each.sets and each.is_timed == bool(slot.seconds)
            ][-REPLAYED:]
            own = self._own(slot, every, day)
            used = [each.load for exposure in own[-8:] for each in sorted(exposure.sets)]
            used = [load for load in used if load] or [self._stated(slot.load) or 0]
            is_body = exercise.is_bodyweight if exercise else False
            ladder = ladder_for(exercise, situation.gym, [load for load in used if load])
            sign = -1 if exercise and exercise.is_assisted else 1
            if is_body and sign > 0 and not any(used) and not slot.step:
                ladder = Ladder([0])
            track = Track(
                slot,
                ladder,
                sign,
                is_body,
                step=self._stated(slot.step),
                began=situation.first_planned,
                is_light=self._clock.is_light,
                has_layoff=self._has_layoff,
                needs_load=needs_load(exercise),
                small_step=STEP[situation.gym.unit],
                is_stack=exercise is not None and exercise.equipment in ("machine", "cable"),
            )
            holds = holds_on(situation, key, track)
            ends = [each.last_day for each in holds]
            ends += [date.max] * bool(injury_to(slot.exercise, exercise, situation.injuries))
            track = replace(track, held_until=max(ends, default=date.min))
            self._followed[slot] = track, track.follow(own), holds
        return self._followed[slot]

    def _has_layoff(self, first: date, last: date) -> bool:
        is_long = (last - first).days > BREAK_DAYS
        return is_long and find_layoff(self._situation.lifting_days, first, last) is not None

    def _stated(self, load: float | None) -> float | None:
        unit = self._situation.gym.unit
        return converted(load, self._situation.programme.unit or unit, unit) if load else None

    def _own(self, slot: Slot, every: list[Exposure], day: date) -> list[Exposure]:
        """A lift with a heavy and a light day is two tracks, told apart by their reps."""
        programme, key = self._situation.programme, self._situation.names.key
        if slot.load and programme.start:
            every = [each for each in every if each.date >= programme.start]
        same = (s for s in programme.slots if key(s.exercise) == key(slot.exercise))
        low, high = slot.span
        others = (self.slot_on(each, day).span for each in same)
        spans = {slot.span, *(span for span in others if span.high <= low or high <= span.low)}

        def is_own(exposure: Exposure) -> bool:
            top = max(exposure.sets)
            asked = exposure.planned[0].reps if exposure.planned else None
            reps = asked or top.amount
            off = {span: max(span.low - reps, reps - span.high, 0) for span in spans}
            return off[slot.span] == min(off.values())

        own = [each for each in every if is_own(each)]
        return own if own and (every[-1].date - own[-1].date).days <= _SCHEME_DAYS else every

    def dose(self, slot: Slot, day: date) -> Dose:
        """Before the day's own easing. It banks on no session that is still to be done."""
        situation = self._situation
        track, earned, holds = self.follow(slot, day)
        name, stated = situation.names.shown(slot.exercise), self._stated(slot.load)
        dose = Dose(track, name, None, (slot.span.low,) * slot.sets, earned)
        is_unlogged = earned is not None and track.needs_load and not earned.last_load
        if stated and (not earned or is_unlogged or slot.rule == "none"):
            dose.load, dose.earned = track.ladder.down(track.sign * stated), None
            dose.reason = f"{situation.weight(dose.load)}, as the programme says"
        elif earned and is_unlogged:
            dose.earned = None
            dose.amounts = tuple(min(each, slot.span.high) for each in earned.last_amounts)
            dose.reason = "your log has no load for it, so take your usual one, and log it"
            dose.why.evidence.append(earned.last.describe(situation.gym.unit))
        elif earned:
            dose.load = track.ladder.down(earned.load) if earned.load else 0
            dose.amounts = earned.amounts
            dose.reason = explaining.explain(dose.load, earned, track, situation, dose.why)
            dose.grounds["results"] = f"{earned.last.date} {earned.last.sets}"
            self._free(dose, earned, holds)
            self._after_layoff(dose, earned)
        else:
            self._first_time(dose, holds, day)
        for last in situation.exposures.get(situation.names.key(slot.exercise), [])[-1:]:
            dose.why.evidence += [last.describe(situation.gym.unit)] * (
                not last.sets and bool(last.slips)
            )
        self._hold(dose, holds, day)
        if injury := injury_to(name, situation.names.find(slot.exercise), situation.injuries):
            dose.grounds["injuries"] = injury.text
            dose.why.evidence.append(describe_injury(injury))
            if dose.stay():
                dose.reason = "no more than last time while your injury lasts; stop if it hurts"
        return dose

    def _first_time(self, dose: Dose, holds: list[Held], day: date) -> None:
        exercise = self._situation.names.find(dose.name)
        spare = "10 seconds" if dose.track.slot.seconds else "3 reps"
        noun = "help" if dose.track.sign < 0 else "a load"
        dose.reason = f"nothing is on record, so choose {noun} that leaves {spare} to spare"
        if held := [each.load for each in holds if each.is_on(day) and each.load]:
            dose.load = dose.track.ladder.down(min(held))
        elif dose.track.is_body and dose.track.sign > 0:
            dose.load, dose.reason = 0, f"nothing is on record, so stop with {spare} to spare"
        elif exercise and exercise.equipment == "barbell":
            dose.load = dose.track.ladder.rungs[0]
            dose.reason = "nothing is on record, so begin with the bar and add while it is easy"

    def _free(self, dose: Dose, earned: Earned, holds: list[Held]) -> None:
        """The session that met a hold's condition also earns the step that the hold kept back."""
        met = [each for each in holds if each.is_met and each.clean[-1] >= earned.last.date]
        if not met:
            return
        days = " and ".join(map(str, met[0].clean))
        dose.why.evidence.append(f"{dose.name}: the hold of {met[0].hold.since} was met on {days}.")
        rise = dose.track.heavier(earned.last_load)
        is_waiting = earned.move in ("reps", "confirm", "hard") and earned.last_load
        is_near = not dose.track.is_too_far(rise, earned.last_load, earned.last_amounts)
        if is_waiting and is_near and not met[0].note and rise > earned.last_load:
            dose.amounts = dose.track.reps_at(rise, earned.last_load, earned.last_amounts)
            dose.load, dose.reason = rise, f"up to {self._situation.weight(rise)}"
        dose.reason = f"its hold has ended; {dose.reason or 'as last time'}"

    def _after_layoff(self, dose: Dose, earned: Earned) -> None:
        situation = self._situation
        layoff = find_layoff(situation.lifting_days, earned.last.date, situation.today)
        latest = situation.exposures[situation.names.key(dose.track.slot.exercise)][-1].date
        most = dose.track.slot.span.high
        if layoff:
            is_long = layoff.share < LIGHT_SHARE and len(dose.amounts) > 2
            dose.lighten(layoff.share, sets=len(dose.amounts) - is_long, reps=most)
            dose.why.reasons.append(explaining.explain_layoff(layoff))
            cause = "after the layoff"
        elif (situation.today - latest).days > _RUSTY_DAYS:
            dose.lighten(_RUSTY_SHARE, sets=len(dose.amounts), reps=most)
            cause = f"since it was last done on {latest}"
        else:
            return
        dose.grounds["layoff"] = percent(layoff.share if layoff else _RUSTY_SHARE)
        dose.why.citations.clear()
        dose.reason = f"{explaining.change(dose.load, earned, situation)} {cause}"

    def _hold(self, dose: Dose, holds: list[Held], day: date) -> None:
        dose.holds = [each for each in holds if each.is_on(day)]
        if not dose.holds:
            return
        held = min(dose.holds, key=lambda each: each.load or 0)
        dose.grounds["holds"] = f"{held.hold.since} {held.load}"
        dose.why.evidence.append(explaining.describe_hold(held, self._situation))
        is_capped = held.load is not None and dose.cap(held.load)
        if any(each.note for each in dose.holds):
            is_capped |= dose.stay()
        if is_capped and dose.load is not None and "layoff" not in dose.grounds:
            dose.why.citations.clear()
            dose.reason = explaining.explain_hold(held, dose.load, dose.earned, self._situation)
        else:
            at = f" at {self._situation.weight(held.load)}" if held.load else ""
            dose.reason = f"{dose.reason or 'as last time'}; it is on hold{at} {held.condition()}"

    def ease(self, dose: Dose, *, is_deload: bool) -> Dose:
        """A deload halves the sets, and a day of low readiness drops one."""
        eased, sets = replace(dose, reason=None), len(dose.amounts)
        if "layoff" in dose.grounds:
            eased.reason = dose.reason
            eased.amounts = dose.amounts[: ceil(sets / 2) if is_deload else max(sets - 1, 1)]
            return eased
        sets = ceil(sets / 2) if is_deload else sets - (sets > 2)
        eased.lighten(LIGHT_SHARE, sets=sets, reps=dose.track.slot.span.low)
        eased.why = Why([], dose.why.evidence, [])
        if dose.earned and eased.load is not None and eased.load < dose.earned.last_load:
            eased.reason = explaining.change(eased.load, dose.earned, self._situation)
        return eased

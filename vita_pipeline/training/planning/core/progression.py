"""What a lift has earned, by replaying its sessions. Uncited numbers are our choices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from math import ceil

from vita_pipeline.measures.slips import DIGIT_FACTOR, is_reps_leap
from vita_pipeline.training.planning.core.earned import Earned, fitted, share_for
from vita_pipeline.training.planning.core.history import Done, Exposure
from vita_pipeline.training.planning.gym import Ladder
from vita_pipeline.training.planning.programme import Slot

REPLAYED = 40  # sessions; a stall is found in far fewer
STALL_SESSIONS = 3
RESET_SHARE = 0.9
BREAK_DAYS = 14  # a longer gap is a layoff
RAMP_SHARE, BACK_OFF_SHARE = 0.9, 0.65  # of the top load: the lightest work before and after it
_LEAST_RISE, _REGAIN_RISE, _MOST_RISE, _MOST_CLEAN_RISE = 0.015, 0.06, 0.10, 0.15
_BIG_JUMP, _BIG_JUMP_REPS = 0.12, 3  # so coarse a step is earned by this many more reps
_EASY_SHARE, _EASY_DAYS = 0.88, 5
_TOO_FAR = 0.2
_TRUST = 1.05
_REACH = 1.1  # of what the reps suggest: a step beyond that is a gap in the equipment
_MOST_REPS = 30
_SECONDS_STEP = 5


@dataclass(frozen=True, slots=True)
class Track:
    """One lift at one scheme of sets and reps."""

    slot: Slot
    ladder: Ladder
    sign: int  # -1 where the log holds help
    is_body: bool  # the body is part of the load
    step: float | None
    began: date  # the day of the first plan
    is_light: Callable[[date], bool]
    has_layoff: Callable[[date, date], bool]  # between two days
    needs_load: bool = False  # so that a set without one was not logged in full
    small_step: float = 2.5  # a rise that is never too much
    is_stack: bool = False  # a machine or a cable
    held_until: date = date.min  # up to here, and before `began`, no one asked for a gain

    def follow(self, exposures: Sequence[Exposure]) -> Earned | None:
        earned = None
        for n, exposure in enumerate(exposures):
            load, amounts = self.read(exposure)
            if n == 1 and earned and load > 0 and self._is_leap(load, earned.last_load):
                earned = None  # of two that cannot both be true, the lighter is the safer
            after = self._judge(earned, exposure, load, amounts)
            if after.move in ("rise", "convert") and self.is_too_far(after.load, load, amounts):
                top = max(_MOST_REPS, *amounts)
                done = fitted(amounts, self.slot.sets)
                after = replace(after, move="gap", load=load, amounts=self._more(done, top))
            if earned and self._is_passed_over(earned, after, amounts):
                after = replace(earned, passed_over=(*earned.passed_over, exposure))
            earned = after
        return earned

    def read(self, exposure: Exposure) -> tuple[float, list[int]]:
        """The working load, and the reps of the work sets."""
        work = self.work(exposure)
        return max(each.load for each in work), [each.amount for each in work]

    def work(self, exposure: Exposure) -> list[Done]:
        """Without the ramp up to the working load, and without heavier singles."""
        sets = [Done(self.sign * each.load, each.amount) for each in exposure.sets]
        least, back_off = ceil(self.slot.span.low * 0.6), self.slot.back_off
        if exposure.planned and self._was_asked(exposure):
            least = 1  # a set that failed early is a miss
        load = max(each.load for each in [e for e in sets if e.amount >= least] or sets)
        top = next(n for n, each in enumerate(sets) if each.load == load)
        if isinstance(back_off, str):
            before, after = RAMP_SHARE, BACK_OFF_SHARE
        else:
            before, after = 1, 0.92 - back_off / 100 if back_off else 1
        work = [
            each
            for n, each in enumerate(sets)
            if load - abs(load) * (1 - (before if n < top else after)) <= each.load <= load
            or (self.is_body and back_off and n > top and each.load <= load)
        ]
        while len(work) > self.slot.sets:
            work.pop(min(range(len(work)), key=lambda n: (work[n].load, work[n].amount, -n)))
        return work

    def loads(self, load: float, earned: Earned | None) -> list[float]:
        """Of each set, with `load` as the heaviest."""
        back_off, count = self.slot.back_off, self.slot.sets
        if not load or not back_off:
            return [load] * count
        if not isinstance(back_off, str):
            lighter = self.ladder.nearest(load - abs(load) * back_off / 100)
            return [load, *[min(lighter, load)] * (count - 1)]
        if not earned or not earned.last_load:
            return [load] * count
        logged = [each.load * load / earned.last_load for each in self.work(earned.last)]
        loads = [self.ladder.nearest(each) if each else 0 for each in logged]
        return fitted(loads, count)

    def is_complete(self, exposure: Exposure, amounts: Sequence[int]) -> bool:
        return len(amounts) >= min(len(exposure.planned) or self.slot.sets, self.slot.sets)

    def lighter(self, load: float, share: float) -> float:
        """A step at least, unless that is far too much. Help grows by the same share."""
        wanted = self.ladder.nearest(load - abs(load) * (1 - share))
        wanted = min(wanted, self.ladder.below(load), load) if load else 0
        return load if not self.is_body and wanted < load * (share - _TOO_FAR) else wanted

    def heavier(self, load: float) -> float:
        return max(self.ladder.above(load, self.step or abs(load) * _LEAST_RISE), load)

    def is_too_far(self, rise: float, load: float, amounts: Sequence[int]) -> bool:
        """The next load that can be built is more than these reps have prepared for."""
        if self.is_body or self.slot.seconds or load <= 0 or rise <= load * (1 + _TOO_FAR):
            return False
        ready = load / share_for(min(amounts)) * share_for(self.slot.span.low)
        return rise - load > max(self.small_step, self.step or 0) and rise > _REACH * ready

    def _was_asked(self, exposure: Exposure) -> bool:
        asked, span = exposure.planned[0].reps or exposure.planned[0].seconds or 0, self.slot.span
        return span.low <= asked <= span.high + _BIG_JUMP_REPS * (not self.slot.main)

    def is_slip(self, earned: Earned, exposure: Exposure) -> bool:
        """Too far from the last session to be believed, until it is done again."""
        (load, amounts), before = self.read(exposure), earned.last_load
        is_counted = load >= before and not exposure.is_timed
        if is_counted and is_reps_leap(max(amounts), max(self.read(earned.last)[1])):
            return True
        is_digit_lost = not self.is_body and 0 < load * DIGIT_FACTOR <= before
        return is_digit_lost or self._is_leap(before, load)

    def _is_leap(self, before: float, load: float) -> bool:
        if self.is_body:
            return before >= 0 and load > before + 20 * self.small_step
        return before > 0 and load > min(1.5 * before + 40, 2.5 * before + 10)

    def _is_passed_over(self, earned: Earned, after: Earned, amounts: Sequence[int]) -> bool:
        exposure, load, before = after.last, after.last_load, earned.last_load
        if self.is_light(exposure.date):
            return (
                load < max(earned.load, before) or after.move not in ("rise", "regain") or load <= 0
            )
        if self.is_slip(earned, exposure):
            again = (self.read(each) for each in earned.passed_over[-1:])
            return not any(abs(load - was) <= _TOO_FAR * abs(load) for was, _ in again)
        has_load = not self.is_body and before > 0
        if has_load and load <= 0:
            return True  # the load was not logged
        since = earned.passed_over[0].date if earned.passed_over else exposure.date
        is_recent = (exposure.date - earned.last.date).days <= BREAK_DAYS + _EASY_DAYS
        if exposure.concerns or not is_recent or (exposure.date - since).days >= _EASY_DAYS:
            return False
        is_less = (load, max(amounts)) < (before, max(self.read(earned.last)[1]))
        if exposure.is_light_day and is_less and not self.is_complete(exposure, amounts):
            return not self._is_back(earned, after)
        if not has_load:
            return False
        if self.is_stack and not exposure.is_light_day:
            return False  # more likely another machine, whose numbers mean other loads
        was_planned = exposure.is_clean and exposure.planned[0].weight_kg
        if was_planned or load >= 0.95 * min(earned.load, before) or self._is_back(earned, after):
            return False
        strength = before / share_for(max(self.read(earned.last)[1]))
        return load / share_for(max(amounts)) < _EASY_SHARE * strength

    def _is_back(self, earned: Earned, after: Earned) -> bool:
        return self.has_layoff(earned.last.date, after.last.date)

    def _judge(
        self, before: Earned | None, exposure: Exposure, load: float, amounts: list[int]
    ) -> Earned:
        slot, (low, high) = self.slot, self.slot.span
        is_complete = self.is_complete(exposure, amounts)
        done = fitted(amounts, slot.sets)
        is_by_reps = load == 0 and not self._takes_load
        if slot.rule == "double" or is_by_reps:
            again = tuple(done if is_by_reps else (min(each, high) for each in done))
        else:
            again = (low,) * slot.sets
        now = Earned("same", load, again, exposure, load, again, sum(done))
        if before:
            now = self._carried(before, now)
        if slot.rule == "none":
            return replace(now, amounts=tuple(max(each, low) for each in again))
        if is_by_reps or (load == 0 and max(amounts) < low):
            reps = self._more(done, max(_MOST_REPS, high) if slot.reps else 2 * high)
            reps = tuple(max(pair) for pair in zip(reps, done, strict=True))
            return replace(now, move="reps" if reps != tuple(done) else "topped", amounts=reps)
        if converted := self._convert(before, now, amounts):
            return converted
        has_dropped = not is_complete and self.sign * exposure.sets[-1].load < load
        is_strict = slot.rule == "linear" or bool(exposure.planned)
        is_under = min(amounts) < low if slot.rule == "linear" else max(amounts) < low
        if is_under or (has_dropped and is_strict):
            again = (low,) * slot.sets
            if exposure.is_clean:  # the plan had asked for fewer
                return replace(now, move="reps", amounts=again, last_amounts=again)
            return self._failed(replace(now, move="missed", amounts=again, last_amounts=again))
        if not is_complete:
            return replace(now, move="short", passes=0)
        if now.former and load < now.former and min(amounts) >= low:
            quick = max(self.heavier(load), self.ladder.down(load * (1 + _REGAIN_RISE)))
            if (more := min(quick, self.ladder.down(now.former))) > load:
                reps = self.reps_at(more, load, done)
                return replace(now, move="regain", load=more, amounts=reps, fails=0)
        rise = self.heavier(load)
        is_coarse = slot.rule == "double" and load > 0 and rise > load * (1 + _BIG_JUMP)
        top = high + _BIG_JUMP_REPS * (is_coarse and not self.is_body and not exposure.is_timed)
        needed = low if slot.rule == "linear" else top
        at_top = max(each.amount for each in self.work(exposure) if each.load == load)
        if sum(done) >= needed * slot.sets and min(done) >= low and at_top >= needed:
            return self._passed(now, rise, done)
        now = replace(now, move="reps", amounts=self._more(done, top), passes=0)
        has_gained = not before or before.last_load != load or sum(done) > before.best_total
        was_asked = self.held_until < exposure.date and self.began <= exposure.date
        is_as_due = before and load == before.load and sum(done) >= sum(before.amounts)
        if has_gained or exposure.is_clean or is_as_due or not was_asked:
            return replace(now, fails=0)
        return self._failed(now)

    @property
    def _takes_load(self) -> bool:
        """Someone who has only ever used their body gains reps, unless a step says otherwise."""
        return bool(self.step) or self.sign < 0 or (self.is_body and len(self.ladder.rungs) > 1)

    def _carried(self, before: Earned, now: Earned) -> Earned:
        former = before.former
        if now.last.date >= self.began and self._is_back(before, now):
            former = max(before.load if before.move == "convert" else before.last_load, former or 0)
        left_at = before.left_at if before.move == "convert" else (before.load, before.amounts)
        left_at = None if self._is_back(before, now) else left_at
        now = replace(now, resets=before.resets, former=former, left_at=left_at)
        if before.move == "reset" and now.load < before.last_load:
            return replace(now, resets=(*before.resets, before.last_load))
        if now.load != before.last_load or self._is_back(before, now):
            return now
        best = max(before.best_total, now.best_total)
        return replace(now, best_total=best, passes=before.passes, fails=before.fails)

    def _convert(self, before: Earned | None, now: Earned, amounts: list[int]) -> Earned | None:
        """The last session was at other reps, as in another block or programme."""
        (low, high), load, exposure = self.slot.span, now.load, now.last
        if self.is_body or load <= 0 or exposure.is_timed:
            return None
        # A session that met its plan had reps to spare; any other may have had none.
        is_met = exposure.is_clean or (self.slot.main and not exposure.planned)
        rounded = self.ladder.nearest if is_met else self.ladder.down
        spare = 0 if self.slot.main else _BIG_JUMP_REPS - (self.slot.rule == "linear")
        if max(amounts) < low:
            if exposure.planned:
                is_attempt = self._was_asked(exposure)
            else:
                is_attempt = before is not None and self._is_attempt(before, load, amounts)
            if is_attempt:
                return None
            wanted = min(rounded(load * share_for(low + 1) / share_for(max(amounts))), load)
        elif min(amounts) > high + spare:
            most = _MOST_CLEAN_RISE if is_met else _MOST_RISE
            reps = max(high, low + 1) if is_met else high + 1
            share = min(share_for(reps) / share_for(min(amounts)), 1 + most)
            wanted = max(rounded(load * share), self.heavier(load))
        else:
            return None
        lows = (low,) * self.slot.sets
        if self.slot.main and now.left_at and is_met and now.left_at[0] >= wanted:
            # A block begins where it last ended, unless the sessions since speak against that.
            most = self.ladder.down(_TRUST * load * share_for(low) / share_for(min(amounts)))
            wanted, lows = now.left_at if now.left_at[0] <= most else (max(most, wanted), lows)
        return replace(now, move="convert", load=wanted, amounts=lows, fails=0, passes=0)

    def _is_attempt(self, before: Earned, load: float, amounts: Sequence[int]) -> bool:
        """With no plan to say so: it was meant at this slot's reps, and fell short."""
        most = self.heavier(max(before.load, before.last_load))
        is_due = min(before.load, 0.95 * before.last_load) <= load <= most
        is_other_block = self.slot.main and len(amounts) > 1 and len(set(amounts)) == 1
        return before.move != "convert" and is_due and not is_other_block

    def _passed(self, now: Earned, rise: float, done: list[int]) -> Earned:
        now = replace(now, passes=now.passes + 1, fails=0)
        if now.passes < self.slot.repeats:
            return replace(now, move="confirm")
        if now.passes == 1 and now.last.top_rpe >= 10:
            return replace(now, move="hard")  # zourdos2016: no rep was left
        if rise <= now.load:
            return replace(now, move="topped", amounts=self._more(done, max(_MOST_REPS, *done)))
        return replace(now, move="rise", load=rise, amounts=self.reps_at(rise, now.load, done))

    def reps_at(self, rise: float, load: float, done: Sequence[int]) -> tuple[int, ...]:
        """A rep fewer for each 2.5% more, and two at least."""
        low, high = self.slot.span
        if self.slot.rule == "linear" or self.is_body or self.slot.seconds or load <= 0:
            return (low,) * self.slot.sets
        lost = max(ceil((rise / load - 1) / 0.025 - 1e-6), 2)
        return (max(min(min(done), high) - lost, low),) * self.slot.sets

    def _failed(self, now: Earned) -> Earned:
        # Before the first plan, fading over the later sets was their way of training.
        is_counted = now.last.date >= self.began or max(self.read(now.last)[1]) < self.slot.span.low
        now = replace(now, fails=now.fails + is_counted, passes=0, former=None)
        lighter = self.lighter(now.load, RESET_SHARE)
        if now.fails < STALL_SESSIONS or lighter == now.load:
            return now
        amounts = (max(min(now.last_amounts), self.slot.span.low),) * self.slot.sets
        return replace(now, move="reset", load=lighter, amounts=amounts)

    def _more(self, done: Sequence[int], top: int) -> tuple[int, ...]:
        """The weakest sets gain first."""
        step, least = _SECONDS_STEP if self.slot.seconds else 1, min(done)
        return tuple(min(each + step * (each == least), top) for each in done)

"""Which holds are in force. A hold ends by its condition, with no one having to end it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from vita_pipeline.measures.wording import counted
from vita_pipeline.training.planning.core.collapses import find_collapses
from vita_pipeline.training.planning.core.cycle import block_on
from vita_pipeline.training.planning.core.history import Exposure
from vita_pipeline.training.planning.core.progression import REPLAYED, RESET_SHARE, Track
from vita_pipeline.training.planning.core.situation import Situation
from vita_pipeline.training.planning.gym import converted
from vita_pipeline.training.planning.pauses import Correction, Hold, Pause

_DAY = timedelta(days=1)
_USUAL, _NEAR = 8, 0.85  # Our choices: the sessions, at this share of a load, that show its reps.
_ROUNDING = 0.05  # of a load that was logged in the other unit
_NOTES_BEFORE = timedelta(days=28)  # Our choice: older ones, from before the first plan, are past.


@dataclass(frozen=True, slots=True)
class Held:
    hold: Hold
    load: float | None  # the most; None if neither the hold nor a session gives one
    clean: tuple[date, ...]
    note: Exposure | None  # the session whose note of pain or form began it
    is_lowered: bool = False  # because that was not the first such note

    @property
    def is_met(self) -> bool:
        return self.hold.needed is not None and len(self.clean) >= self.hold.needed

    @property
    def last_day(self) -> date:
        ends = self.hold.until, self.hold.ended, self.clean[-1] if self.is_met else None
        return min(filter(None, ends), default=date.max)

    def is_on(self, day: date) -> bool:
        hold = self.hold
        is_over = (hold.until and hold.until < day) or (hold.ended and hold.ended <= day)
        return not self.is_met and not is_over and (hold.since <= day or self.note is not None)

    def condition(self) -> str:
        if isinstance(self.hold, Pause):
            return "until you mend or remove a line of the training log that VITA cannot read"
        needed, ends = self.hold.needed, []
        if needed:
            ends.append(f"{counted(needed, 'clean session')} ({len(self.clean)} so far)")
        if self.hold.until:
            ends.append(f"the end of {self.hold.until}")
        return f"until {' or '.join(ends)}"


def holds_on(situation: Situation, key: str, track: Track) -> list[Held]:
    """All of one lift, ended ones too: those written down, and those that a note begins."""
    exposures = situation.exposures.get(key, [])
    written = [each for each in situation.holds if situation.names.key(each.exercise) == key]
    oldest = min(situation.first_planned, exposures[-1].date if exposures else date.max)
    noted: list[Held] = []
    for note in (e for e in exposures if e.concerns and e.date >= oldest - _NOTES_BEFORE):
        since = note.date + _DAY
        new = Hold(exercise=note.exercise, since=since, reason="; ".join(note.concerns))
        same = (each for each in written if each.since == since and not isinstance(each, Pause))
        hold = next(same, None) or _as_corrected(new, situation, key)
        written = [each for each in written if each is not hold]
        former = noted.pop() if noted else None
        before = [each for each in exposures if each.date < note.date]
        is_again = bool(
            former
            and former.hold.since <= note.date
            and _check(situation, former.hold, before, track, former.note).is_on(note.date)
        )
        held = _check(situation, hold, exposures, track, note, is_lowered=is_again)
        # A note lets nothing rise, but the person may have written a higher load into its line.
        lifted = max((track.sign * each.load for each in note.sets), default=0)
        is_raised = isinstance(hold, Correction) and held.load and held.load > lifted
        if is_raised and note.sets:
            held = _check(situation, hold, exposures, track, None, is_lowered=is_again)
        noted.append(_as_lifted(held, exposures, track))
    return [*(_check(situation, each, exposures, track, None) for each in written), *noted]


def _as_lifted(held: Held, exposures: Sequence[Exposure], track: Track) -> Held:
    """Nothing rises after a note, so its hold comes down with the person's working load."""
    earned = track.follow([each for each in exposures if each.sets][-REPLAYED:])
    if held.note and held.load and earned and earned.last.date >= held.hold.since:
        return replace(held, load=min(held.load, earned.last_load or held.load))
    return held


def _as_corrected(noted: Hold, situation: Situation, key: str) -> Hold:
    """A line that the person added to the training log after a note takes its hold's place."""
    for each in situation.holds:
        is_later = isinstance(each, Correction) and each.replaces and each.since > noted.since
        if is_later and situation.names.key(each.exercise) == key:
            ended = min(each.since, situation.today)
            by = "replaced" if not each.ended or each.ended > ended else "ended"
            return Correction(**noted.written(), ended=ended, ended_by=by)
    return noted


def _check(
    situation: Situation,
    hold: Hold,
    exposures: Sequence[Exposure],
    track: Track,
    note: Exposure | None,
    *,
    is_lowered: bool = False,
) -> Held:
    lifted = [each for each in exposures if each.sets]
    load = None
    if hold.load:
        unit = situation.gym.unit
        load = track.sign * converted(hold.load, hold.unit or unit, unit)
    elif earned := track.follow([each for each in lifted if each.date < hold.since][-REPLAYED:]):
        load = earned.last_load
        if note and note.sets and track.is_light(note.date):  # which `earned` passes over
            load = min(load, track.read(note)[0] or load)
        load = track.lighter(load, RESET_SHARE) if is_lowered else load
    elif lifted:
        load = track.read(lifted[0])[0]
    load = None if track.needs_load and not load else load
    clean: list[date] = []
    for exposure in (each for each in exposures if each.date >= hold.since):
        then = _on_day(track, exposure.date, situation)
        if exposure.concerns:
            clean.clear()
        elif (
            exposure.sets
            and exposure.date not in clean
            and _is_clean(exposure, lifted, then, load, note is not None)
        ):
            clean.append(exposure.date)
        if len(clean) == hold.needed:
            break
    return Held(hold, load, tuple(clean), note, is_lowered)


def _on_day(track: Track, day: date, situation: Situation) -> Track:
    """A session is judged by the block that it was done in."""
    slot, found = track.slot, block_on(situation.programme, day)
    if not found or not slot.main or not slot.reps:
        return track
    changes = {"sets": found[0].sets or slot.sets, "reps": found[0].reps or slot.reps}
    return replace(track, slot=slot.model_copy(update=changes))


def _is_clean(
    exposure: Exposure, lifted: Sequence[Exposure], track: Track, held: float | None, is_noted: bool
) -> bool:
    """At the held load or above, and with the reps that were due."""
    before = [each for each in lifted if each.date < exposure.date][-REPLAYED:]
    load, due = track.read(exposure)[0], [] if held is None else [track.ladder.down(held), held]
    if is_noted or held is None:  # no plan would climb back to the held load
        due += [earned.last_load] if (earned := track.follow(before)) else []
        due += [load] if exposure.planned and not track.is_light(exposure.date) else []
    if load < min(due, default=load) - _ROUNDING:
        return False
    return exposure.is_clean if exposure.planned else _has_reps(exposure, before, track)


def _has_reps(exposure: Exposure, before: Sequence[Exposure], track: Track) -> bool:
    """Without an accepted plan, the programme's sets and reps are those due."""
    (load, amounts), (low, high) = track.read(exposure), track.slot.span
    is_any_reps = low == 1 < high  # as for a lift that the programme lacks
    if (is_any_reps or min(amounts) < low) and exposure in find_collapses([*before, exposure]):
        return False
    earned = track.follow(before)
    asked = [min(each, low) for each in earned.last_amounts] if earned else [low] * len(amounts)
    if earned and earned.move == "convert":
        asked = list(earned.amounts)
    near = (each for each in map(track.read, before) if each[0] >= _NEAR * load)
    usual = max([max(reps) for _, reps in near][-_USUAL:], default=low)
    if load > 0 and usual < low - 1:
        asked = [usual] * len(amounts)  # it was their heavy day, or an earlier programme
    has_reps = all(done >= wanted for done, wanted in zip(amounts, asked, strict=False))
    return has_reps and track.is_complete(exposure, amounts)

"""Which holds are in force. A hold ends by its condition, with no one having to end it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from vita_pipeline.measures.wording import counted
from vita_pipeline.training.planning.core.history import Exposure
from vita_pipeline.training.planning.core.progression import REPLAYED, RESET_SHARE, Track
from vita_pipeline.training.planning.core.situation import Situation
from vita_pipeline.training.planning.gym import converted
from vita_pipeline.training.planning.pauses import Correction, Hold, Pause

_DAY = timedelta(days=1)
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
        noted.append(replace(held, note=None) if is_raised and note.sets else held)
    return [*(_check(situation, each, exposures, track, None) for each in written), *noted]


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
        if exposure.concerns:
            clean.clear()
        elif (
            exposure.sets
            and exposure.date not in clean
            and _is_clean(exposure, lifted, track, load)
        ):
            clean.append(exposure.date)
        if len(clean) == hold.needed:
            break
    return Held(hold, load, tuple(clean), note, is_lowered)


def _is_clean(
    exposure: Exposure, lifted: Sequence[Exposure], track: Track, held: float | None
) -> bool:
    """Without an accepted plan, the programme's sets and reps at the load that was due are it."""
    if exposure.planned:
        return exposure.is_clean
    load, amounts = track.read(exposure)
    earned = track.follow([each for each in lifted if each.date < exposure.date][-REPLAYED:])
    low = track.slot.span.low
    asked = [min(each, low) for each in earned.last_amounts] if earned else [low] * len(amounts)
    if earned and earned.move == "convert":
        asked = list(earned.amounts)
    due = [track.ladder.down(held), held] if held is not None else []
    due += [earned.load, earned.last_load] if earned else []
    has_reps = all(done >= wanted for done, wanted in zip(amounts, asked, strict=False))
    return has_reps and track.is_complete(exposure, amounts) and load >= min(due, default=load)

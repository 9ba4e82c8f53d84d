"""A run or a ride of one day. Uncited numbers are our choices."""

from datetime import date

from adapter.protocol import Effort, Repeat, Target, Workout
from vita_pipeline.measures.sessions import Session as Activity
from vita_pipeline.measures.wording import duration
from vita_pipeline.measures.zones import Zone, Zones, describe_zones
from vita_pipeline.training.planning.core.cycle import Clock, find_layoff
from vita_pipeline.training.planning.core.explaining import explain_layoff
from vita_pipeline.training.planning.core.limits import describe_injury, injury_to_legs
from vita_pipeline.training.planning.core.situation import Draft, Situation, Why
from vita_pipeline.training.planning.programme import Session

_LIGHT_SHARE = 0.7
_GROWTH = 1.1
_RECENT_DAYS, _HABIT_DAYS = 14, 42
_AEROBIC = ("running", "cycling", "swimming", "rowing", "skiing")
_OTHER_SPORT_DAYS = 42  # for so long, another of these keeps a gap from being a layoff
_WARM_MINUTES = 10
_EASY_WIDTH_BPM, _OPEN_WIDTH_BPM = 20, 10
_TOO_HARD = (("reduced", "steady"), ("reduced", "hard"))
_EASY_NAMES = {"running": "Easy run", "cycling": "Easy ride"}
_FEEL = {
    "easy": "you can talk in whole sentences",
    "steady": "you can talk in short phrases",
    "hard": "you can say only a few words",
}


def zone_for(intensity: str, zones: Zones | None) -> Zone | None:
    """Of five zones or more the first is for recovery, and of fewer it is the easy one."""
    real = [zone for zone in zones.zones if not zone.is_filler] if zones else []
    real = real[1:] if len(real) >= 5 else real
    if len(real) < 2 or (len(real) == 2 and intensity == "steady"):
        return None
    return real[min(("easy", "steady", "hard").index(intensity), len(real) - 1)]


def _target(intensity: str, zones: Zones | None) -> Target | None:
    """A watch needs both ends, so an open zone is closed near the end that it has."""
    zone = zone_for(intensity, zones)
    if zone and zone.high:
        low = zone.low or zone.high - _EASY_WIDTH_BPM
        return Target(kind="heart_rate", low=low, high=zone.high) if 0 < low < zone.high else None
    if zone and zone.low:
        return Target(kind="heart_rate", low=zone.low, high=zone.low + _OPEN_WIDTH_BPM)
    return None


def draft_endurance(session: Session, day: date, situation: Situation, clock: Clock) -> Draft:
    why, grounds, today = Why(), dict[str, str](), situation.today
    done = [each for each in situation.activities if each.sport == session.sport]
    planned = session.intensity or ("hard" if session.intervals else "easy")
    easy_because, share = list[str](), 1.0
    if done:
        last = done[-1]
        length = f", {duration(last.duration_s)}" if last.duration_s else ""
        why.evidence.append(f"Last {session.sport}: {last.date}{length}.")
        # One outing does not undo a layoff: it counts until they are two weeks back.
        days = [each.date for each in done]
        since = max((e for e in days if (today - e).days >= _RECENT_DAYS), default=days[0])
        layoff = find_layoff(days, since, today)
        kept_fit = [each.date for each in situation.activities if each.sport in _AEROBIC]
        if layoff and (layoff.days > _OTHER_SPORT_DAYS or find_layoff(kept_fit, since, today)):
            why.reasons.append(explain_layoff(layoff, session.sport))
            share, grounds["layoff"] = layoff.share, str(layoff.share)
            easy_because.append("after a layoff")
    if deload := clock.deload_on(day):
        why.reasons.append(f"{deload}: shorter, and easy.")
        share, grounds["deload"] = min(share, _LIGHT_SHARE), "deload"
        easy_because.append("in a deload")
    if injury := injury_to_legs(situation.injuries):
        grounds["injuries"] = injury.text
        why.evidence.append(describe_injury(injury))
        easy_because.append("while your injury lasts")
    for match in [each for each in situation.done if each.sport == session.sport][-1:]:
        if match.concerns and (today - match.date).days <= _RECENT_DAYS:
            grounds["holds"] = str(match.date)
            why.evidence.append(f"Your note of {match.date}: “{'; '.join(match.concerns)}”")
            easy_because.append(f"after your note of {match.date}")
            share = min(share, _LIGHT_SHARE)
            why.reasons.append(
                f"It is shorter than usual after your note of {match.date}; stop if it hurts."
            )
    grown = _grown(session, done, today, Why() if easy_because else why, grounds)
    minutes = (session.minutes or 0) if easy_because else grown
    readiness = situation.readiness if day == today else None
    if readiness and (readiness.verdict == "low" or (readiness.verdict, planned) in _TOO_HARD):
        grounds["readiness"] = readiness.verdict
        why.evidence.append(readiness.sentence)
        why.citations += ["vesterinen2016"] * (readiness.is_hrv_low and planned != "easy")
        easy_because.append(f"since readiness is {readiness.verdict} today")
        if readiness.verdict == "low":
            share = min(share, _LIGHT_SHARE)
            why.reasons.append("It is shorter, since readiness is low today.")
    intensity = "easy" if easy_because else planned
    minutes = shortened(minutes, share) if share < 1 else minutes
    if intensity != planned:
        why.reasons.append(f"It is easy in place of {planned}, {easy_because[0]}.")
    if situation.zones and _target(intensity, situation.zones):
        why.evidence.append(describe_zones(situation.zones, today))
        why.reasons += _against_habit(intensity, situation.zones, done, today)
    else:
        why.reasons.append(
            f"No heart-rate zone is known for it, so go by feel: {_FEEL[intensity]}."
        )
    why.reasons.insert(0, f"{minutes} minutes, {intensity}.")
    name = session.name if intensity == planned else _EASY_NAMES[session.sport]
    steps = _steps(session, minutes, intensity, intensity == planned, situation.zones)
    workout = Workout(name=name, sport=session.sport, steps=steps)
    return Draft(day, session.name, workout, why, grounds)


def shortened(minutes: int, share: float = _LIGHT_SHARE) -> int:
    """In steps of five minutes, and to ten at the least."""
    return min(max(5 * round(minutes * share / 5), 10), minutes)


def easy_workout(workout: Workout, minutes: int, zones: Zones | None) -> Workout:
    """It keeps its name if it was easy already."""
    step = Effort(seconds=minutes * 60, target=_target("easy", zones))
    name = workout.name if len(workout.steps) == 1 else _EASY_NAMES[workout.sport]
    return Workout(name=name, sport=workout.sport, steps=(step,))


def _against_habit(intensity: str, zones: Zones, done: list[Activity], today: date) -> list[str]:
    rates = [e.avg_hr_bpm for e in done if e.avg_hr_bpm and (today - e.date).days <= _HABIT_DAYS]
    target = _target(intensity, zones)
    if intensity != "easy" or not target or len(rates) < 4 or min(rates) <= target.high + 10:
        return []
    return [
        f"The target is well below your easiest mean of late, {min(rates):.0f} bpm. If that felt "
        f"easy, your zones may be too low: go by feel ({_FEEL['easy']})."
    ]


def _grown(
    session: Session, done: list[Activity], today: date, why: Why, grounds: dict[str, str]
) -> int:
    """A tenth more than the longest of late, in steps of five minutes."""
    minutes = session.minutes or 0
    recent = [e for e in done if e.duration_s and (today - e.date).days <= _RECENT_DAYS]
    if not session.grow_to or not recent:
        return minutes
    longest = max(recent, key=lambda each: each.duration_s or 0)
    had = round((longest.duration_s or 0) / 300) * 5
    grown = min(max(5 * int(had * _GROWTH / 5), had + 5, minutes), session.grow_to)
    if grown > minutes:
        grounds["results"] = str(grown)
        why.evidence.append(
            f"Longest of late: {longest.date}, {duration(longest.duration_s or 0)}."
        )
        why.reasons.append(f"It will grow with what you do, to {session.grow_to} minutes at most.")
    return grown


def _steps(
    session: Session, minutes: int, intensity: str, is_as_planned: bool, zones: Zones | None
) -> tuple[Effort | Repeat, ...]:
    target, intervals = _target(intensity, zones), session.intervals if is_as_planned else None
    work: Effort | Repeat
    if intervals:
        work = Effort(seconds=round(intervals.minutes * 60), target=target)
        left = minutes * 60 - round(intervals.minutes * 60)
        if intervals.times > 1:
            rest = Effort(role="recovery", seconds=round(intervals.rest_minutes * 60))
            work = Repeat(times=intervals.times, steps=(work, rest))
            left = minutes * 60 - round(intervals.total_minutes * 60)
    elif intensity == "easy":
        return (Effort(seconds=minutes * 60, target=target),)
    else:
        left = 60 * min(2 * _WARM_MINUTES, minutes // 2)
        work = Effort(seconds=minutes * 60 - left, target=target)
    warm = min(left, max(60 * _WARM_MINUTES, left // 120 * 60)) if left > 600 else left * 2 // 3
    warm = warm // 60 * 60 or left
    cool = (Effort(role="cooldown", seconds=left - warm),) if left > warm else ()
    return (Effort(role="warmup", seconds=warm), work, *cool)

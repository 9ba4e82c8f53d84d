"""Put the split, its lifts and the runs and rides together as a programme."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import Any

from vita_pipeline.journal.days import WEEKDAYS
from vita_pipeline.journal.goal_model import Goal
from vita_pipeline.measures.sessions import Session as Activity
from vita_pipeline.measures.zones import Zones
from vita_pipeline.training.model import Match
from vita_pipeline.training.planning.core.collapses import find_collapses
from vita_pipeline.training.planning.core.history import Exposure, exposures_of
from vita_pipeline.training.planning.inference import split
from vita_pipeline.training.planning.inference.endurance import infer_endurance
from vita_pipeline.training.planning.inference.lifts import infer_slot
from vita_pipeline.training.planning.inference.split import Visit
from vita_pipeline.training.planning.names import Names
from vita_pipeline.training.planning.programme import Programme, Slot

# Our choices.
_WINDOW_DAYS = 56
_LEAST_VISITS, _MOST_VISITS = 8, 56
_GIVEN_UP_DAYS = 365  # of running or riding since the last lift
_TIMED = re.compile(r"plank|hold|hang$|dead hang|carry|walk\b|wall sit|\bl.?sit", re.IGNORECASE)
_REGIONS = {
    "Lower": "quads hamstrings glutes calves adductors abductors lower_back",
    "Push": "chest shoulders triceps",
    "Pull": "lats upper_back traps biceps forearms",
}


def infer_programme(
    history: Sequence[Match],
    activities: Sequence[Activity],
    names: Names,
    *,
    unit: str,
    today: date,
    zones: Zones | None = None,
    goals: Sequence[Goal] = (),
    lifts_until: date = date.max,
) -> Programme | None:
    """None if there is neither a logged lift nor a habit of running or riding."""
    wanted = {g.workouts: g.times for g in goals if g.workouts and g.times and g.per == "week"}
    sessions = infer_endurance(activities, zones, wanted, today)
    visits = _visits([m for m in history if m.date <= lifts_until], activities, names, unit)
    if visits and sessions and (activities[-1].date - visits[-1].date).days > _GIVEN_UP_DAYS:
        lifted_since = (e for e in activities if e.sport == "strength" and e.date > visits[-1].date)
        visits = visits if any(lifted_since) else []
    values: dict[str, Any] = {"name": "Inferred from your history", "session": sessions}
    if visits:
        values |= _lifting(visits, names, goals, wanted.get("strength", 0), sessions)
    return Programme.model_validate(values) if values["session"] else None


def _visits(
    history: Sequence[Match], activities: Sequence[Activity], names: Names, unit: str
) -> list[Visit]:
    titles, visits = {each.id: split.own_name(each.name) for each in activities}, list[Visit]()
    seen = Counter(lift.exercise_id for match in history for lift in match.lifts)
    for match in reversed(history):
        is_old = visits and (visits[0].date - match.date).days >= _WINDOW_DAYS
        is_before_layoff = visits and (visits[-1].date - match.date).days >= _WINDOW_DAYS
        least = _LEAST_VISITS // 2 if is_before_layoff else _LEAST_VISITS
        if len(visits) >= _MOST_VISITS or (is_old and len(visits) >= least):
            break
        lifts, muscles = dict[str, Exposure](), Counter[str]()
        for key, exposure in exposures_of(match, unit).items():
            found = names.find(exposure.exercise)
            is_lift = found.primary_muscles and not found.is_cardio if found else key != "unknown"
            # A time without reps may be a ball game, or a set that a watch failed to count.
            is_counted = not exposure.is_timed or _TIMED.search(exposure.exercise)
            if found and found.is_generic and seen[key] < 2:
                continue  # a watch's guess at a category, made only once
            if exposure.sets and is_lift and is_counted:
                lifts[key] = exposure
                muscles.update(found.primary_muscles if found else ())
        if lifts:
            visits.append(Visit(match.date, titles.get(match.activity_id or ""), lifts, muscles))
    return visits[::-1]


def _lifting(
    visits: list[Visit], names: Names, goals: Sequence[Goal], wanted: int, others: list[Any]
) -> dict[str, Any]:
    groups, days = split.group_visits(visits), [each.date for each in visits]
    usual = split.weekly_count(days)
    if len(visits) < 3:
        usual = max(usual, 2)  # too few to show a habit; acsm2026 has two a week at least
    weekdays = split.usual_weekdays(days, min(max(usual, wanted), usual + 1, 7))
    owned = split.own_weekdays(groups, weekdays)
    aims = {names.key(goal.lift) for goal in goals if goal.lift}
    chosen = [list(split.typical(group).lifts) for group in groups]
    for key in sorted(aims.difference(*chosen)):
        holders = [n for n, group in enumerate(groups) if any(key in e.lifts for e in group)]
        for n in holders[-1:]:
            chosen[n].insert(0, key)
    sessions: list[dict[str, Any]] = []
    for n, (group, keys) in enumerate(zip(groups, chosen, strict=True)):
        name = _name(group, [each["name"] for each in (*sessions, *others)])
        lifts = [_slot(key, group, visits, names) for key in keys]
        own_days = [WEEKDAYS[day] for day in owned[n]] if owned else []
        sessions.append({"name": name, "days": own_days, "lifts": lifts})
    if owned:
        sessions.sort(key=lambda each: WEEKDAYS.index(each["days"][0]))
    return {
        "about": f"From {len(visits)} workouts between {days[0]} and {days[-1]}.",
        "days": [] if owned else [WEEKDAYS[day] for day in weekdays],
        "session": [*sessions, *others],
    }


def _slot(key: str, group: Sequence[Visit], visits: Sequence[Visit], names: Names) -> Slot:
    """As in this session if it has the lift at reps of its own, and otherwise as in all."""
    own, every = ([e.lifts[key] for e in each if key in e.lifts] for each in (group, visits))
    collapses = find_collapses(every)
    own = [each for each in own if each not in collapses] or own
    exercise = names.find(own[-1].exercise)
    here, anywhere = infer_slot(own, exercise), infer_slot(every, exercise)
    rest = [each for each in every if each not in own and each not in collapses]
    one, other = sorted(sorted(max(e.sets).amount for e in each[-4:]) for each in (own, rest))
    is_apart = min(len(one), len(other)) > 1 and one[-1] + 2 < other[0]
    if is_apart and one[0] > 1:
        return here
    return anywhere.model_copy(update={"sets": here.sets})


def _name(group: Sequence[Visit], taken: Sequence[str]) -> str:
    titles = Counter(each.name for each in reversed(split.latest(group)) if each.name)
    if titles:
        name = titles.most_common(1)[0][0]
    else:
        muscles = split.typical(group).muscles
        counts = {r: sum(muscles[m] for m in own.split()) for r, own in _REGIONS.items()}
        used = [r for r, count in counts.items() if count > 0.2 * sum(counts.values())]
        name = used[0] if len(used) == 1 else "Upper" if used == ["Push", "Pull"] else "Full body"
    return next(e for e in (name, *(f"{name} ({n})" for n in range(2, 30))) if e not in taken)

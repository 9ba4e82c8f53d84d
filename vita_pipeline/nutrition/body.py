"""What the record knows of the body on a day: its mass, and the energy that it spends."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.journal.goals import load_goals
from vita_pipeline.journal.profile import load_profile
from vita_pipeline.journal.quantities import catalogue_of, marker_in
from vita_pipeline.measures import daily
from vita_pipeline.measures.daily import WEEK, Mean
from vita_pipeline.measures.load import recorded_days
from vita_pipeline.measures.sessions import load_sessions
from vita_pipeline.measures.weight import CURRENT_DAYS, load_weight
from vita_pipeline.measures.wording import first_of, source_name, source_names
from vita_pipeline.store import query
from vita_pipeline.store.generations import current_generation
from vita_pipeline.units import KG_PER_LB

_MASS_MARKERS = ("total_mass", "bia_total_mass")  # in lb
_EGFR_MARKERS = ("egfr", "egfr_african_american", "egfr_cystatin_c")
# Our choices.
ACTIVITY_DAYS = 28
_MIN_ACTIVITY_DAYS = 7
_METS = {"strength": 3.5, "walking": 3.5, "yoga": 2.5, "running": 9, "cycling": 7, "swimming": 7}
_OTHER_MET = 5
_UNTIMED_S = 3600


class Measured(NamedTuple):
    value: float
    day: date
    source: str
    comparator: str | None = None


class Training(NamedTuple):
    kcal: float  # beyond rest, as the mean of a day
    sessions: int
    days: int


class WeightGoal(NamedTuple):
    title: str
    kg: float
    sign: int  # -1 to lose
    due: date | None


@dataclass(frozen=True, slots=True)
class Body:
    day: date
    sex: str | None = None
    age: int | None = None
    height_cm: float | None = None
    mass: Measured | None = None  # kg
    is_mass_a_setting: bool = False  # and so of no known day
    rmr: Measured | None = None
    mass_at_rmr_kg: float | None = None
    egfr: Measured | None = None
    active: Mean | None = None
    training: Training | None = None
    goal: WeightGoal | None = None
    problems: tuple[str, ...] = ()


def load_body(home: Home, day: date) -> Body:
    """Nothing later than the day is used, so a past day keeps its targets."""
    profile = load_profile(home)
    person = (profile.sex, profile.age_on(day), profile.height_cm)
    goal, problems = _weight_goal(home, day)
    has_record = current_generation(home) is not None
    mass, own = _mass(home, day) if has_record else None, load_settings(home).food.body_mass_kg
    is_set = own is not None and (mass is None or (day - mass.day).days > CURRENT_DAYS)
    if own and is_set:
        mass = Measured(own, day, "your own, `food.body_mass_kg`")
    if not has_record:
        return Body(day, *person, mass, is_set, goal=goal, problems=problems)
    rmr = _result(home, ("rmr",), day)
    then = _mass(home, rmr.day) if rmr else None
    first, last = day - timedelta(days=ACTIVITY_DAYS), day - timedelta(days=1)
    active = daily.mean(home, "active_kcal", first, last)
    return Body(
        day,
        *person,
        mass=mass,
        is_mass_a_setting=is_set,
        rmr=rmr,
        mass_at_rmr_kg=then.value if then else None,
        egfr=_egfr(home, day),
        active=active if active and active.measured_days >= _MIN_ACTIVITY_DAYS else None,
        training=_training(home, last, mass.value) if mass else None,
        goal=goal,
        problems=problems,
    )


def _result(home: Home, markers: tuple[str, ...], day: date) -> Measured | None:
    rows = query(
        home,
        """SELECT value, date, source_file FROM results
           WHERE list_contains(?, marker_id) AND date <= ? AND comparator IS NULL
           ORDER BY date DESC, marker_id DESC, value LIMIT 1""",
        [list(markers), day],
    )
    return Measured(*rows[0].values()) if rows else None


def _egfr(home: Home, day: date) -> Measured | None:
    """Of several equations on one report, the lowest."""
    rows = query(
        home,
        """SELECT value, date, source_file, comparator FROM results
           WHERE list_contains(?, marker_id) AND date <= ? ORDER BY date DESC, value LIMIT 1""",
        [list(_EGFR_MARKERS), day],
    )
    return Measured(*rows[0].values()) if rows else None


def _mass(home: Home, day: date) -> Measured | None:
    """The scale's figure is that of the views. A report counts only if it is newer."""
    weight, reported = load_weight(home, day), _result(home, _MASS_MARKERS, day)
    is_weighed = weight and (weight.week or not reported or weight.latest.date >= reported.day)
    if weight is None or not is_weighed:
        return reported._replace(value=reported.value * KG_PER_LB) if reported else None
    latest, week = weight.latest, weight.week
    if week and week.measured_days > 1:
        source = f"the {WEEK}-day mean from {source_names(week.sources)}"
        return Measured(week.value, latest.date, source)
    return Measured(latest.value, latest.date, source_name(latest.source))


def _training(home: Home, last: date, kg: float) -> Training | None:
    first = first_of(ACTIVITY_DAYS, last)
    sessions = load_sessions(home, first, last)
    if not sessions:
        return None
    rows = query(home, "SELECT id, kcal FROM activities WHERE date BETWEEN ? AND ?", [first, last])
    stated, kcal = {row["id"]: row["kcal"] for row in rows}, 0.0
    for session in sessions:
        at_rest = kg * (session.duration_s or _UNTIMED_S) / 3600  # 1 MET is 1 kcal a kg and hour
        spent = stated.get(session.id) or at_rest * _METS.get(session.sport, _OTHER_MET)
        kcal += max(spent - at_rest, 0)
    days = max(len(recorded_days(home, first, last)), _MIN_ACTIVITY_DAYS)
    return Training(kcal / days, len(sessions), days)


def _weight_goal(home: Home, day: date) -> tuple[WeightGoal | None, tuple[str, ...]]:
    """The main goal if it is one, and else the one that began last."""
    active, closed = load_goals(home), load_goals(home, closed=True)
    standing = [*active.entries, *(g for g in closed.entries if g.closed and g.closed > day)]
    for goal in sorted(standing, key=lambda each: (each.main, each.start), reverse=True):
        if goal.is_habit or goal.start > day:
            continue
        kg = goal.limit * goal.factor if goal.metric == "weight_kg" else None
        if goal.marker:
            marker, convert = marker_in(catalogue_of(home), goal.marker, goal.unit, goal.limit)
            kg = convert(goal.limit) * KG_PER_LB if marker.id in _MASS_MARKERS else None
        if kg:
            return WeightGoal(goal.title, kg, goal.sign, goal.due), tuple(active.problems)
    return None, tuple(active.problems)

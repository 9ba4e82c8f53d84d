"""The last 7 days against the 7 before, like with like."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person
from vita_pipeline.journal.checkins import RATINGS, Checkin
from vita_pipeline.journal.quantities import METRICS
from vita_pipeline.measures import checkins as ratings
from vita_pipeline.measures import daily
from vita_pipeline.measures.daily import WEEK, Mean
from vita_pipeline.measures.load import MIN_RECORDED_DAYS, Load, Span, show_load
from vita_pipeline.measures.recovery import Recovery
from vita_pipeline.measures.sessions import describe_time, total, total_by_sport
from vita_pipeline.measures.weight import show_weight_change
from vita_pipeline.measures.wording import distance, duration, first_of, source_names

# Our choices: the days that each week needs for a change to be given.
_MIN_DAYS, _MIN_WEIGH_INS = 4, 2
_NO_DATA, _TOO_FEW = "no data", "too few days"


class Comparison(NamedTuple):
    """Plain text."""

    name: str
    now: str
    before: str
    change: str = ""


def compare_daily(home: Home, recovery: Recovery, person: Person) -> list[Comparison]:
    """The heart's figures are of the device that readiness goes by."""
    today = recovery.today
    heart = [each for each in (recovery.hrv, recovery.resting_hr) if each]
    wanted: list[tuple[str, str, date, str | None]] = [
        ("Sleep a night", "sleep_s", today, None),
        *((METRICS[each.metric].name, each.metric, today, each.latest.source) for each in heart),
        ("Steps a day, to yesterday", "steps", today - timedelta(days=1), None),
        ("Weight", "weight_kg", today, None),
    ]
    found = (_compare(home, *each, person) for each in wanted)
    return [each for each in found if each]


def _compare(
    home: Home, name: str, metric: str, last: date, source: str | None, person: Person
) -> Comparison | None:
    def mean(end: date, source: str | None) -> Mean | None:
        return daily.mean(home, metric, first_of(WEEK, end), end, source=source)

    now, earlier = mean(last, source), last - timedelta(days=WEEK)
    before = mean(earlier, None)
    if now and before and len(now.sources) == 1 and before.sources != now.sources:
        before = mean(earlier, now.sources[0]) or before
    if not now and not before:
        return None
    shown = [daily.describe_mean(each, person) if each else _NO_DATA for each in (now, before)]
    return Comparison(name, shown[0], shown[1], _change(now, before, person))


def _change(now: Mean | None, before: Mean | None, person: Person) -> str:
    """Between the two as they are shown, so that the reader's arithmetic agrees."""
    if not now or not before:
        return ""
    if not set(now.sources) & set(before.sources):
        return f"not comparable: {source_names(before.sources)}, then {source_names(now.sources)}"
    is_weight = now.metric == "weight_kg"
    if min(now.measured_days, before.measured_days) < (_MIN_WEIGH_INS if is_weight else _MIN_DAYS):
        return _TOO_FEW
    if is_weight:
        return show_weight_change(now.value, before.value, person)
    if now.metric.endswith("_s"):
        return _time_change(now.value, before.value)
    change = round(now.value) - round(before.value)
    return _signed(change, daily.show(now.metric, abs(change), person))


def compare_training(load: Load, person: Person) -> list[Comparison]:
    now, before = weeks = load.weeks[:2]
    if not any(week.recorded_days or week.sessions for week in weeks):
        return []
    is_covered = min(now.recorded_days, before.recorded_days) >= MIN_RECORDED_DAYS
    unless = "" if not now.recorded_days or not before.recorded_days else _TOO_FEW
    count = len(now.sessions) - len(before.sessions)
    change = _signed(count, str(abs(count))) if is_covered else unless
    rows = [Comparison("Workouts", _count(now), _count(before), change)]
    if any(week.sessions for week in weeks):
        new, old = (total(week.sessions) for week in weeks)
        change = _time_change(new.duration_s or 0, old.duration_s or 0) if is_covered else unless
        change = "" if new.untimed or old.untimed else change
        rows.append(Comparison("Training time", _time(now), _time(before), change))
    by_sport = [total_by_sport(week.sessions) for week in weeks]
    for sport in sorted(
        {s for each in by_sport for s, totals in each.items() if totals.distance_m}
    ):
        rows.append(_compare_distance(sport, now, before, person, None if is_covered else unless))
    if now.scores or before.scores:
        step = (now.load or 0) - (before.load or 0)
        is_whole = is_covered and not now.unscored and not before.unscored
        change = _signed(step, str(abs(step))) if is_whole else ""
        rows.append(Comparison("Load", _load(now), _load(before), change))
    return rows


def _compare_distance(
    sport: str, now: Span, before: Span, person: Person, unless: str | None
) -> Comparison:
    cells, figures = [], []
    for week in (now, before):
        own = [each for each in week.sessions if each.sport == sport]
        metres = total(own).distance_m
        is_whole = all(each.distance_m for each in own)
        shown = distance(metres, person) if metres else "unknown" if own else _nothing(week)
        cells.append(shown if is_whole or not metres else f"at least {shown}")
        figures += [float(shown.split()[0].replace(",", "")) if metres else 0] * is_whole
    change = round(figures[0] - figures[1], 2) if len(figures) == 2 else None
    shown = "" if change is None else _signed(change, f"{abs(change):g} {person.distance_unit}")
    return Comparison(sport.capitalize(), cells[0], cells[1], shown if unless is None else unless)


def compare_checkins(checkins: Sequence[Checkin], today: date) -> list[Comparison]:
    spans = [(first_of(WEEK, last), last) for last in (today, today - timedelta(days=WEEK))]
    if not ratings.within(checkins, spans[1][0], today):
        return []
    rows = [Comparison("Check-ins", *(ratings.count_days(checkins, *span) for span in spans))]
    for name in RATINGS:
        now, before = (ratings.mean_rating(checkins, name, *span) for span in spans)
        if now or before:
            shown = ratings.show_rating(now), ratings.show_rating(before)
            change = ratings.show_rating_change(now, before)
            rows.append(Comparison(f"{name.capitalize()}, 1 to 5", *shown, change))
    return rows


def _count(week: Span) -> str:
    gaps = f" ({week.recorded_days} of {WEEK} days on record)" * (week.recorded_days < WEEK)
    return f"{len(week.sessions) or 'none'}{gaps}" if week.recorded_days else _NO_DATA


def _time(week: Span) -> str:
    return describe_time(total(week.sessions)) if week.sessions else _nothing(week)


def _load(week: Span) -> str:
    return show_load(week.scores, week.unscored) if week.sessions else _nothing(week)


def _nothing(week: Span) -> str:
    return "none" if week.recorded_days else _NO_DATA


def _time_change(new_s: float, old_s: float) -> str:
    minutes = round(new_s / 60) - round(old_s / 60)
    return _signed(minutes, duration(abs(minutes) * 60))


def _signed(change: float, shown: str) -> str:
    return f"{'+' if change > 0 else '-'}{shown}" if change else "level"

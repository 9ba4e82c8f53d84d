"""Training load on one scale, whichever device saw the workout: Banister's TRIMP (morton1990)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person
from vita_pipeline.journal.profile import load_profile
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.measures.heart import Rate, highest_rate, resting_rate
from vita_pipeline.measures.sessions import Session, describe_sessions, last_session, load_sessions
from vita_pipeline.measures.wording import counted, dated, first_of
from vita_pipeline.store import query

_WEIGHTS = {"male": (0.64, 1.92), "female": (0.86, 1.67)}  # morton1990
# Our choices.
CHRONIC_WEEKS = 4  # before the last one
_MIN_CHRONIC_WEEKS = 3
MIN_RECORDED_DAYS = 5  # of a week
_MIN_SCORED_SHARE = 0.75  # of a week's sessions
_MIN_LIKE_SESSIONS, _LIKE_DAYS = 3, 365  # for an estimate
_LEVEL_SHARE = 0.05
_LONGEST_REST_DAYS = 21  # a longer gap in a log may as well be a missing export
_ASSUMED_REST, _ASSUMED_HIGHEST = Rate(60, "assumed"), Rate(190, "assumed")


class Score(NamedTuple):
    value: float
    is_estimated: bool


@dataclass(frozen=True, slots=True)
class Scale:
    rest: Rate
    highest: Rate
    sex: str | None
    usual_bpm: dict[str, float]  # by sport

    def score(self, session: Session) -> Score | None:
        """Always from the mean heart rate, which is the one figure that every device gives."""
        bpm = session.avg_hr_bpm or self.usual_bpm.get(session.sport)
        if bpm is None or session.duration_s is None:
            return None
        span = max(self.highest.bpm - self.rest.bpm, 1)
        reserve = min(max((bpm - self.rest.bpm) / span, 0), 1)
        factor, power = _WEIGHTS[self.sex or "male"]
        value = session.duration_s / 60 * reserve * factor * math.exp(power * reserve)
        return Score(value, session.avg_hr_bpm is None)


@dataclass(frozen=True, slots=True)
class Span:
    first: date
    last: date
    sessions: list[Session]
    scores: list[Score]  # of those sessions that have one
    recorded_days: int  # on which a workout would have been recorded

    @property
    def unscored(self) -> int:
        return len(self.sessions) - len(self.scores)

    @property
    def load(self) -> int | None:
        """0 only for a rest that was seen. The sum of the sessions' loads as they are shown."""
        is_rest = not self.sessions and self.recorded_days >= MIN_RECORDED_DAYS
        return sum(round(each.value) for each in self.scores) if self.scores or is_rest else None

    @property
    def is_comparable(self) -> bool:
        is_scored = len(self.scores) >= _MIN_SCORED_SHARE * len(self.sessions)
        return is_scored and self.recorded_days >= MIN_RECORDED_DAYS


@dataclass(frozen=True, slots=True)
class Load:
    scale: Scale
    weeks: list[Span]  # the last 7 days, then each week before
    last_day: date | None  # with a session, however long ago

    @property
    def acute(self) -> int | None:
        return self.weeks[0].load

    @property
    def earlier(self) -> list[Span]:
        return [week for week in self.weeks[1:] if week.is_comparable]

    @property
    def chronic(self) -> int | None:
        if len(self.earlier) < _MIN_CHRONIC_WEEKS:
            return None
        return round(fmean(week.load or 0 for week in self.earlier))

    @property
    def change(self) -> float | None:
        """A description, never a risk of injury (impellizzeri2020)."""
        if self.acute is None or not self.chronic or not self.weeks[0].is_comparable:
            return None
        return self.acute / self.chronic - 1


def load_scale(home: Home, today: date) -> Scale:
    usual = query(
        home,
        """SELECT sport, median(avg_hr_bpm) AS bpm FROM activities
           WHERE date BETWEEN ? AND ? AND avg_hr_bpm > 0 AND sport <> 'other'
           GROUP BY sport HAVING count(*) >= ?""",
        [first_of(_LIKE_DAYS, today), today, _MIN_LIKE_SESSIONS],
    )
    return Scale(
        resting_rate(home, today) or _ASSUMED_REST,
        highest_rate(home, today) or _ASSUMED_HIGHEST,
        load_profile(home).sex,
        {row["sport"]: row["bpm"] for row in usual},
    )


def load_training(home: Home, today: date) -> Load:
    scale, first = load_scale(home, today), first_of(WEEK * (CHRONIC_WEEKS + 1), today)
    sessions, recorded = load_sessions(home, first, today), recorded_days(home, first, today)
    weeks = []
    for back in range(CHRONIC_WEEKS + 1):
        last = today - timedelta(weeks=back)
        start = first_of(WEEK, last)
        own = [each for each in sessions if start <= each.date <= last]
        scores = [score for each in own if (score := scale.score(each))]
        weeks.append(Span(start, last, own, scores, sum(start <= day <= last for day in recorded)))
    last_one = sessions[-1] if sessions else last_session(home, today)
    return Load(scale, weeks, last_one.date if last_one else None)


def recorded_days(home: Home, first: date, last: date) -> set[date]:
    """The days on which no workout means rest.

    With a watch, those are the days on which it reported. Without one, or before it, they are
    the days between two workouts that are not far apart: an export does not say when it ends.
    """
    watched = query(
        home,
        """WITH worn AS (
               SELECT DISTINCT source, date FROM daily_by_source
               WHERE date <= $2 AND metric NOT IN ('weight_kg', 'body_fat_pct')
                 AND source IN (SELECT unnest(sources) FROM activities WHERE date <= $2)
                 -- A phone counts steps while the watch lies in a drawer.
                 AND (metric NOT IN ('steps', 'active_kcal') OR source NOT IN (
                     SELECT source FROM daily_by_source
                     WHERE metric = 'resting_hr_bpm' AND date <= $2)))
           SELECT list(date) FILTER (date >= $1) AS days, min(date) AS since FROM worn""",
        [first, last],
    )[0]
    rows = query(
        home,
        "SELECT DISTINCT date FROM activities WHERE date BETWEEN ? AND ? ORDER BY date",
        [first - timedelta(days=_LONGEST_REST_DAYS), last],
    )
    trained = [row["date"] for row in rows]
    between = {
        one + timedelta(days=n)
        for one, other in pairwise(trained)
        if (other - one).days <= _LONGEST_REST_DAYS
        for n in range((other - one).days)
    }
    if watched["days"]:
        between = {day for day in between if day < watched["since"]}
    return {day for day in (*trained, *between, *(watched["days"] or ())) if day >= first}


def describe_load(load: Load, person: Person) -> list[str]:
    if load.last_day is None:
        return []
    week = load.weeks[0]
    done = describe_sessions(week.sessions, person) if week.recorded_days else "no data"
    sentences = [f"Training in the last {WEEK} days: {done}."]
    if 0 < week.recorded_days < WEEK:
        sentences[0] += f" The record covers {week.recorded_days} of these days."
    if not week.sessions:
        sentences[0] += f" The last session was on {dated(load.last_day, week.last)}."
    if load.acute is not None:
        amount = f"Load in the last {WEEK} days: {load.acute}{_describe_change(load)}."
        sentences.append(" ".join([amount, *_describe_gaps(week)]))
    elif week.sessions:
        sentences.append("Load: unknown. It takes a session's time and heart rate.")
    return sentences


def _describe_change(load: Load) -> str:
    if load.chronic is None:
        return "; too few earlier weeks are on record for a comparison"
    count = len(load.earlier)
    weeks = f"the {count}" if count == CHRONIC_WEEKS else f"{count} of the {CHRONIC_WEEKS}"
    usual = f"the weekly mean of {load.chronic} in {weeks} weeks before"
    if not load.weeks[0].is_comparable:
        return f", too incomplete to compare with {usual}"
    if load.change is None:
        return f", against {usual}"
    if abs(load.change) < _LEVEL_SHARE:
        return f", about level with {usual}"
    return f", {abs(load.change):.0%} {'above' if load.change > 0 else 'below'} {usual}"


def _describe_gaps(week: Span) -> list[str]:
    estimated = [round(each.value) for each in week.scores if each.is_estimated]
    return [
        *[
            f"Of that, {sum(estimated)} is estimated for {counted(len(estimated), 'session')} "
            "without heart rate, from your usual in that sport."
        ]
        * bool(estimated),
        *[f"It leaves out {counted(week.unscored, 'session')} without heart rate or time."]
        * bool(week.unscored),
    ]


def show_load(scores: Sequence[Score], unscored: int = 0) -> str:
    """For a table. `about` marks an estimate in it, and `at least` sessions that it leaves out."""
    if not scores:
        return "unknown"
    hedge = "at least " if unscored else "about " * any(each.is_estimated for each in scores)
    return f"{hedge}{sum(round(each.value) for each in scores)}"


def describe_scale(scale: Scale) -> str:
    rest, highest = scale.rest, scale.highest
    sex = "" if scale.sex else " It uses the weighting for men until `vita profile --sex` is set."
    return (
        f"Load is TRIMP, from each session's time and mean heart rate, between a resting "
        f"{rest.bpm} bpm ({rest.basis}) and a highest {highest.bpm} bpm ({highest.basis}).{sex}"
    )

"""Ratings of energy, focus and mood over a span, and a check-in as it was written."""

from collections.abc import Sequence
from datetime import date
from statistics import fmean
from typing import NamedTuple

from vita_pipeline.journal.checkins import RATINGS, Checkin
from vita_pipeline.measures.wording import counted, with_weekday

_MIN_DAYS = 3  # Our choice: fewer in either span allow no comparison.
_HALF_UP = 1e-9  # so that 3.25 is 3.3, as a reader would round it


class Rated(NamedTuple):
    mean: float  # to one decimal
    days: int


def within(checkins: Sequence[Checkin], first: date, last: date) -> list[Checkin]:
    return [each for each in checkins if first <= each.date <= last]


def mean_rating(checkins: Sequence[Checkin], rating: str, first: date, last: date) -> Rated | None:
    """Each day counts once, with the mean of its ratings."""
    by_day: dict[date, list[int]] = {}
    for checkin in within(checkins, first, last):
        if value := getattr(checkin, rating):
            by_day.setdefault(checkin.date, []).append(value)
    if not by_day:
        return None
    return Rated(round(fmean(map(fmean, by_day.values())) + _HALF_UP, 1), len(by_day))


def show_rating(rated: Rated | None) -> str:
    return f"{rated.mean:.1f} ({counted(rated.days, 'day')})" if rated else "not rated"


def show_rating_change(now: Rated | None, before: Rated | None) -> str:
    if not now or not before:
        return ""
    if min(now.days, before.days) < _MIN_DAYS:
        return "too few days"
    return f"{now.mean - before.mean:+.1f}" if now.mean != before.mean else "level"


def show_day_ratings(checkins: Sequence[Checkin], day: date) -> list[str]:
    """One for each of `RATINGS`; empty where there is none."""
    means = (mean_rating(checkins, rating, day, day) for rating in RATINGS)
    return [f"{rated.mean:g}" if rated else "" for rated in means]


def count_days(checkins: Sequence[Checkin], first: date, last: date) -> str:
    days = {each.date for each in within(checkins, first, last)}
    return f"{len(days)} of {(last - first).days + 1} days"


def describe_checkin(checkin: Checkin, *, longest: int | None = None) -> str:
    """The person's words stand in quotes, and a question of VITA's outside them."""

    def quoted(text: str) -> str:
        if longest and len(text) > longest:
            return f"“{text[:longest].rstrip()}…” (cut short; `vita checkin --list` has it all)"
        return f"“{text.strip()}”"

    ratings = ", ".join(f"{name} {value}" for name in RATINGS if (value := getattr(checkin, name)))
    words = [quoted(checkin.text)] if checkin.text else []
    words += [f"Asked: {each.question} {quoted(each.text)}" for each in checkin.answer]
    head = with_weekday(checkin.date) + f" ({ratings})" * bool(ratings)
    return f"{head}: {' '.join(words)}" if words else head

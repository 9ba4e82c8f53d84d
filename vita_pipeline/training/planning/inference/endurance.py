"""The runs and rides that are a habit. All numbers are our choices."""

import re
from collections.abc import Sequence
from datetime import date
from statistics import median
from typing import Any

from vita_pipeline.journal.days import WEEKDAYS, monday_of
from vita_pipeline.measures.sessions import Session as Activity
from vita_pipeline.measures.zones import Zones
from vita_pipeline.training.planning.core.endurance import zone_for
from vita_pipeline.training.planning.inference.split import usual_weekdays, weekly_count

_WINDOW_DAYS = 56
_GIVEN_UP_DAYS = 28  # before the last workout of any kind
_LEAST_SESSIONS, _LEAST_S = 4, 600
_HARD_SHARE = 0.15  # of a session's time
_HARD_NAME = re.compile(r"interval|tempo|threshold|fartlek|vo2|repeats", re.IGNORECASE)
_MOST_HARD = 2
_LONG_MINUTES = 70
_NOUNS = {"running": "run", "cycling": "ride"}


def infer_endurance(
    activities: Sequence[Activity], zones: Zones | None, wanted: dict[str, int], today: date
) -> list[dict[str, Any]]:
    """As a file has them. `wanted` are the sessions a week that goals ask for, by sport."""
    sessions: list[dict[str, Any]] = []
    for sport, noun in _NOUNS.items():
        own = [e for e in activities if e.sport == sport and (e.duration_s or 0) >= _LEAST_S]
        if not own or (activities[-1].date - own[-1].date).days > _GIVEN_UP_DAYS:
            continue
        # Whole weeks, so that the programme does not shift with each session.
        past = [each for each in own if each.date < monday_of(today)]
        own = past if len(past) >= _LEAST_SESSIONS else own
        own = [each for each in own if (own[-1].date - each.date).days < _WINDOW_DAYS]
        if len(own) < _LEAST_SESSIONS:
            continue
        days = [each.date for each in own]
        usual, hard_days = weekly_count(days), 0
        count = min(max(usual, wanted.get(sport, 0)), usual + 1, 7)
        for weekday in usual_weekdays(days, count):
            same = [each for each in own if each.date.weekday() == weekday]
            minutes = min(5 * round(median(e.duration_s or 0 for e in same or own) / 300), 600)
            is_hard = sum(_is_hard(each, zones) for each in same) > len(same) / 2
            is_hard = is_hard and minutes >= 25 and hard_days < min(_MOST_HARD, count / 2)
            hard_days += is_hard
            kind = "Interval" if is_hard else "Long" if minutes >= _LONG_MINUTES else "Easy"
            alike = sum(each["name"].startswith(f"{kind} {noun}") for each in sessions)
            name = f"{kind} {noun}" + f" {alike + 1}" * bool(alike)
            keys = {"name": name, "sport": sport, "days": [WEEKDAYS[weekday]], "minutes": minutes}
            intervals = {"times": min((minutes - 11) // 7, 4), "minutes": 4, "rest_minutes": 3}
            sessions.append(keys | {"intervals": intervals} if is_hard else keys)
    return sessions


def _is_hard(activity: Activity, zones: Zones | None) -> bool:
    zone, beats = zone_for("hard", zones), activity.seconds_by_bpm or []
    if zone and zone.low and any(beats):
        return sum(filter(None, beats[zone.low :])) >= _HARD_SHARE * sum(filter(None, beats))
    return bool(_HARD_NAME.search(activity.name or ""))

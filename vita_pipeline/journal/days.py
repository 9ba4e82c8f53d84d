"""Days as a person types them, and the week that a day is in."""

from datetime import date, datetime, timedelta
from typing import Literal

Looking = Literal["back", "ahead", "any"]

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
MONTH_PATTERN = "|".join([*MONTHS, "sept", *(each[:3] for each in MONTHS)])
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # each one's first month
_NEAR = {"yesterday": -1, "today": 0, "tomorrow": 1}


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def month_named(word: str) -> int:
    """From 1, by its first three letters."""
    return [each[:3] for each in MONTHS].index(word[:3]) + 1


def written_day(written: object) -> date:
    """Any spelling that leaves no doubt about day and month."""
    if isinstance(written, datetime):
        return written.date()
    if isinstance(written, date):
        return written
    text = str(written).strip()
    try:
        return datetime.fromisoformat(text).date()
    except ValueError:
        from vita_pipeline.documents.language.dates import find_dates

    found = [printed.on(None) for _, _, printed in find_dates(text)]
    if len(found) != 1 or found[0] is None:
        raise ValueError(f"{text!r} does not settle a day; write year-month-day, like 2026-05-14")
    return found[0]


def typed_day(text: str, *, today: date, looking: Looking) -> date:
    """A weekday is the nearest such day ahead or else back, today included."""
    word = text.strip().lower()
    if word in _NEAR:
        return today + timedelta(days=_NEAR[word])
    for number, name in enumerate(WEEKDAYS):
        if len(word) >= 3 and name.startswith(word):
            sign = 1 if looking == "ahead" else -1
            return today + timedelta(days=sign * (sign * (number - today.weekday()) % 7))
    return written_day(text)

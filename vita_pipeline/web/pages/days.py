"""The day that an address or a form names."""

from contextlib import suppress
from datetime import date

from vita_pipeline.home import VitaError
from vita_pipeline.training.sessions.listing import read_day


def asked_day(text: str, today: date) -> date:
    day = read_day(text, today) if text.strip() else today
    if day is None:
        raise VitaError(f"“{text}” is no day. Write one like {today}.")
    return day


def day_or_none(text: str) -> date | None:
    """Of a day in an address, where one that cannot be read counts as not given."""
    with suppress(ValueError):
        return date.fromisoformat(text)
    return None

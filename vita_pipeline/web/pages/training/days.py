"""The day that an address or a form names."""

from datetime import date

from vita_pipeline.home import VitaError
from vita_pipeline.training.sessions.listing import read_day


def asked_day(text: str, today: date) -> date:
    day = read_day(text, today) if text.strip() else today
    if day is None:
        raise VitaError(f"“{text}” is no day. Write one like {today}.")
    return day

"""Append to the training log."""

from datetime import date

from vita_pipeline.home import Home


def remember(home: Home, today: date, said: list[str], flags: list[str]) -> list[str]:
    """Append the day's entry, once. Returns warnings."""
    return []

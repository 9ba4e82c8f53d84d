"""Read the time that begins at a place in a text."""

from datetime import date

from vita_pipeline.claims.language import dates, months, windows
from vita_pipeline.claims.language.times import When

_READERS = [*dates.READERS, *months.READERS, *windows.READERS]


def read_time(text: str, start: int, today: date) -> tuple[When, int] | None:
    matches = ((found, read) for pattern, read in _READERS if (found := pattern.match(text, start)))
    for found, read in sorted(matches, key=lambda each: -each[0].end()):
        try:
            when = read(found, today)
        except (ValueError, OverflowError):
            when = When("impossible", fault=f"There is no such day as “{found[0]}”.")
        if when:
            is_open = "(" in found[0] and text[found.end() : found.end() + 1] == ")"
            return when, found.end() + is_open
    return None

"""Dates in a copy, which is read on another day and may have to hide the calendar."""

import re
from dataclasses import replace
from datetime import date

from vita_pipeline.sharing.page import Page, as_markdown, reworded

_DAY = re.compile(r"(?:\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]* )?(\d{4}-\d\d-\d\d)")
_AGO = re.compile(
    r"(?<=\d{4}-\d\d-\d\d) \((?:today|yesterday|\d+ days ago|which is after today's date)\)"
)


def timeless(page: Page) -> Page:
    return reworded(page, lambda text: _AGO.sub("", text))


def counted_from_first(page: Page) -> Page:
    """The earliest day in it is day 1."""
    first = min(map(date.fromisoformat, _DAY.findall(as_markdown(page))), default=None)
    if first is None:
        return page

    def counted(found: re.Match[str]) -> str:
        word = "day" if found.start() else "Day"
        return f"{word} {(date.fromisoformat(found[1]) - first).days + 1}"

    return replace(reworded(page, lambda text: _DAY.sub(counted, text)), first_day=first)

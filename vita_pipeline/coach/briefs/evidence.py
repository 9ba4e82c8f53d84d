"""Gather what the next edition has to say: today's brief, or else an update of it."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from pydantic import BaseModel

from vita_pipeline.coach.briefs import archive
from vita_pipeline.coach.briefs.choosing import choose, fold, now_told
from vita_pipeline.coach.briefs.items import labs, recovery, training, upkeep
from vita_pipeline.coach.briefs.items.memory import memory_items
from vita_pipeline.coach.briefs.model import Item, Stated, Told
from vita_pipeline.coach.briefs.results import retraction_key, retractions
from vita_pipeline.coach.memory.recalling import recall
from vita_pipeline.coach.memory.remembered import Remembered
from vita_pipeline.home import Home
from vita_pipeline.home.errors import explain
from vita_pipeline.home.settings import Settings, load_settings
from vita_pipeline.store.generations import current_generation, kept_open
from vita_pipeline.trends.series import Series, as_of, load_series

_QUIET = "Nothing is new, and nothing needs you."
_CORRECTED_WITHIN = dt.timedelta(days=400)  # Our choice: past the next yearly draw.


class Evidence(BaseModel):
    date: dt.date
    number: int
    items: list[Item]  # those to say
    told: dict[str, Told]  # once they are said
    stated: list[Stated]  # by earlier editions, and not retracted
    remembered: Remembered
    decisions: list[str]


def gather(home: Home) -> Evidence | None:
    """None if today has its brief and nothing is worth an update."""
    settings = load_settings(home)
    today = settings.today()
    number, last = archive.next_number(home, today), archive.load_last(home, today)
    told, stated = (last.told, last.stated) if last else ({}, [])
    stated = [each for each in stated if today - each.on <= _CORRECTED_WITHIN]
    with kept_open():
        has_record = current_generation(home) is not None
        series = cache(lambda: as_of(load_series(home), today))
        remembered = recall(home, today)
        parts = _of_the_record(home, settings, series, stated) if has_record else {}
        parts |= _of_the_home(home, settings, remembered)
        items = [item for name, part in parts.items() for item in _safely(name, part)]
    said = choose(items, told, today, is_update=number > 0)
    retracted = {each.key: each for each in said if each.section == "retracted"}
    restated = {fact for item in retracted.values() for fact in item.rests_on}
    shown = [
        each for each in said if each.lines and not (each.name and each.rests_on[0] in restated)
    ]
    if number and not shown:
        return None
    shown = shown or [Item(key="quiet", section="changed", lines=[_QUIET])]
    return Evidence(
        date=today,
        number=number,
        items=fold(shown),
        told=now_told(told, items, said, today),
        stated=[each for each in stated if retraction_key(each) not in retracted],
        remembered=remembered,
        decisions=list(dict.fromkeys(name for each in said for name in each.decisions)),
    )


_Parts = dict[str, Callable[[], Iterable[Item]]]


def _of_the_record(
    home: Home, settings: Settings, series: Callable[[], list[Series]], stated: list[Stated]
) -> _Parts:
    person, today = settings.person, settings.today()
    return {
        "corrections": lambda: retractions(home, series(), stated),
        "critical results": lambda: labs.critical_items(home, series(), today),
        "recovery": lambda: recovery.recovery_items(home, person, today),
        "labs": lambda: labs.lab_items(series(), today),
        "imaging": lambda: labs.imaging_items(home, today),
        "scans": lambda: labs.scan_items(series(), person, today),
        "overdue labs": lambda: labs.overdue_items(home, series(), settings, today),
        "weight": lambda: recovery.weight_items(home, person, today),
        "the week": lambda: training.week_items(home, person, today),
        "reviews": lambda: upkeep.review_items(home),
        "the age of your data": lambda: upkeep.age_items(home, today),
    }


def _of_the_home(home: Home, settings: Settings, remembered: Remembered) -> _Parts:
    today = settings.today()
    return {
        "sessions": lambda: training.session_items(home, settings.person, today),
        "the training log": lambda: memory_items(home, remembered, today),
        "commitments": lambda: training.promise_items(home, today),
        "decisions": lambda: upkeep.decision_items(home, today),
        "unread files": lambda: upkeep.unread_items(home),
        "the nightly cycle": lambda: upkeep.night_items(home),
        "connections": lambda: upkeep.connection_items(home, today),
    }


def _safely(name: str, part: Callable[[], Iterable[Item]]) -> Iterator[Item]:
    """A part that fails costs the brief that part alone, and says so."""
    try:
        yield from part()
    except Exception as error:
        line = f"This brief is missing its part on {name}: “{' '.join(explain(error).split())}”"
        yield Item(key=f"missing:{name}", section="stale", lines=[line], is_medical=True)

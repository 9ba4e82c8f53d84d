"""All dated events: those listed, those stated in notes and check-ins, and injuries."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from vita_pipeline.home import Home
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.insights.stated import stated_changes
from vita_pipeline.journal.checkins import load_checkins
from vita_pipeline.journal.events import Event, drop_event, load_events
from vita_pipeline.journal.injuries import load_injuries
from vita_pipeline.journal.observations import load_observations
from vita_pipeline.journal.reading import choose
from vita_pipeline.training.sessions.capture import load_notes

Origin = Literal["listed", "note", "injury"]
_SAME_DAYS = 7  # Our choice: within these, the same words speak of one event.


@dataclass(frozen=True, slots=True)
class Dated:
    id: str
    date: dt.date
    text: str
    origin: Origin = "listed"
    source: str = "profile/events.toml"

    @property
    def topic(self) -> str:
        return f"Around “{self.text}” ({self.date})"


@dataclass(frozen=True, slots=True)
class Events:
    entries: list[Dated]  # newest first
    problems: list[str]


def all_events(home: Home, today: dt.date) -> Events:
    listed = load_events(home)
    problems = list(listed.problems)
    kept = [Dated(e.id, e.date, e.text) for e in listed.entries if not e.dropped]
    dropped = [Dated(e.id, e.date, e.text) for e in listed.entries if e.dropped]
    for each in sorted(_unlisted(home, today, problems), key=lambda each: each.date):
        if not any(_is_same(each, other) for other in (*kept, *dropped)):
            kept.append(each)
    past = (each for each in kept if each.date <= today)
    return Events(sorted(past, key=lambda each: each.date, reverse=True), problems)


def drop(home: Home, words: str, today: dt.date) -> Dated:
    """By its id or words. A note or an injury stays as it was written."""
    events = {each.id: each for each in all_events(home, today).entries}
    entries = [Event.model_construct(id=e.id, date=e.date, text=e.text) for e in events.values()]
    chosen = events[choose(entries, words, kind="event").id]
    drop_event(home, chosen.text, day=chosen.date)
    return chosen


def _unlisted(home: Home, today: dt.date, problems: list[str]) -> Iterator[Dated]:
    injuries, checkins = load_injuries(home), load_checkins(home)
    observations, notes = load_observations(home), load_notes(home, dt.date.min, today)
    for loaded in (injuries, checkins, observations, notes):
        problems += loaded.problems
    for injury in injuries.entries:
        if injury.since:
            yield _dated(injury.since, injury.text, "injury", "profile/injuries.toml")
    written = [
        (each.date, text, f"checkins/{each.id.partition('/')[0]}.toml")
        for each in checkins.entries
        for text in (each.text or "", *(answer.text for answer in each.answer))
    ]
    written += [(e.date, e.text, "profile/observations.toml") for e in observations.entries]
    written += [(e.date, e.text, e.where.partition("#")[0]) for e in notes.entries]
    for day, text, source in written:
        yield from (_dated(*each, "note", source) for each in stated_changes(text, day))


def _dated(day: dt.date, text: str, origin: Origin, source: str) -> Dated:
    return Dated(f"{origin[0]}{fingerprint(day, text)[:5]}", day, text, origin, source)


def _is_same(one: Dated, other: Dated) -> bool:
    if abs((one.date - other.date).days) > _SAME_DAYS:
        return False
    first, second = (
        set(re.findall(r"\w+", each.text.casefold())) - {"i", "taking", "today", "yesterday"}
        for each in (one, other)
    )
    return first <= second or second <= first

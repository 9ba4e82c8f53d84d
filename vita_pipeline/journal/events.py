"""`profile/events.toml`: days on which something changed, such as starting a supplement."""

from datetime import date
from pathlib import Path

from vita_pipeline.home import Home
from vita_pipeline.journal.fields import Entry, PastDay, Words, checked
from vita_pipeline.journal.reading import Loaded, load_entries
from vita_pipeline.journal.writing import append_entry, journal_lock, set_keys


class Event(Entry):
    date: PastDay
    text: Words
    dropped: bool = False  # it is kept, so that the same words in a note are passed over too


def load_events(home: Home) -> Loaded[Event]:
    return load_entries(home, _path(home), "event", Event)


def add_event(home: Home, text: str, *, day: date) -> Event:
    """Adding one again only takes back its dropping."""
    return _set(home, checked(Event, date=day, text=text))


def drop_event(home: Home, text: str, *, day: date) -> Event:
    """Also one that stands only in a note or among the injuries."""
    return _set(home, checked(Event, date=day, text=text, dropped=True))


def _set(home: Home, event: Event) -> Event:
    with journal_lock(home):
        same = [
            e for e in load_events(home).entries if (e.date, e.text) == (event.date, event.text)
        ]
        if not same:
            return append_entry(home, _path(home), "event", event)
        for each in (each for each in same if each.dropped != event.dropped):
            keys = {"dropped": event.dropped or None}
            set_keys(home, _path(home), keys, "event", int(each.id) - 1)
    return event.model_copy(update={"id": same[0].id})


def _path(home: Home) -> Path:
    return home.profile_file.with_name("events.toml")

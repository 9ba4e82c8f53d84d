"""`training/notes/`: what a person says of a session, kept to the letter and only added to."""

import datetime as dt
from dataclasses import dataclass, field

from vita_pipeline.home import Home, clock
from vita_pipeline.home.settings import load_settings
from vita_pipeline.journal.fields import Day, Entry, Words, checked
from vita_pipeline.journal.reading import Loaded, load_entries, name_of
from vita_pipeline.journal.writing import append_entry
from vita_pipeline.training.sessions.notes import Note
from vita_pipeline.training.sessions.page_files import notes_folder, page_files, read_page


class _Typed(Entry):
    date: Day  # of the session
    sport: str | None = None
    at: dt.datetime | None = None  # when it was written
    text: Words


@dataclass
class Notes:
    entries: list[Note] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # each with its file


def add_note(home: Home, day: dt.date, text: str, sport: str | None = None) -> Note:
    """By day and sport, since a plan can be superseded and an activity's id can change."""
    at = load_settings(home).local(clock.now()).isoformat(timespec="seconds")
    path = notes_folder(home) / f"{day:%Y-%m}.toml"
    entry = append_entry(
        home, path, "note", checked(_Typed, date=day, sport=sport, at=at, text=text)
    )
    return _note(entry, name_of(home, path))


def load_typed_notes(home: Home, first: dt.date, last: dt.date) -> Notes:
    found = Notes()
    for path in sorted(notes_folder(home).glob("[!.#]*.toml")):
        if not path.stem[:4].isdecimal() or first.year <= int(path.stem[:4]) <= last.year:
            loaded: Loaded[_Typed] = load_entries(home, path, "note", _Typed)
            own = [each for each in loaded.entries if first <= each.date <= last]
            found.entries += [_note(each, name_of(home, path)) for each in own]
            found.problems += loaded.problems
    return found


def load_notes(home: Home, first: dt.date, last: dt.date) -> Notes:
    """Those given to a command, and those written on a page. Oldest first."""
    found = load_typed_notes(home, first, last)
    for day, sport, path in page_files(home):
        if first <= day <= last:
            try:
                if text := read_page(path).written:
                    found.entries.append(Note(day, text, sport, name_of(home, path)))
            except OSError as error:
                found.problems.append(f"{name_of(home, path)} cannot be read: {error.strerror}.")
    found.entries.sort(key=lambda each: each.date)
    return found


def _note(entry: _Typed, file: str) -> Note:
    sport = entry.sport.strip().lower() if entry.sport else None
    return Note(entry.date, entry.text, sport, f"{file}#{entry.id}")

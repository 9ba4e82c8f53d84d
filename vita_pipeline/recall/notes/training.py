"""Passages of training and food: notes on sessions, notes typed in an app, and meals."""

import datetime as dt
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from vita_pipeline.home import Home
from vita_pipeline.home.files import printable
from vita_pipeline.imports.listing import load_imports
from vita_pipeline.journal.fields import Day, Entry, Words
from vita_pipeline.journal.reading import load_entries, name_of
from vita_pipeline.ledger.connection import open_ledger
from vita_pipeline.recall.notes.model import Passage, Passages
from vita_pipeline.store.generations import connect
from vita_pipeline.training.sessions.page_files import read_page

_TYPED_IN_APPS = """
    SELECT date, export_sha256, coalesce(name, sport) AS about, notes, start_local, -1 AS place
    FROM activities WHERE trim(notes) != ''
    UNION ALL
    SELECT a.date, a.export_sha256, s.exercise, s.notes, a.start_local, min(s.position)
    FROM sets AS s JOIN activities AS a ON a.id = s.workout_id WHERE trim(s.notes) != ''
    GROUP BY ALL
    ORDER BY start_local, place, about, notes"""
_MEALS = """SELECT day, words FROM meals WHERE seq NOT IN (SELECT meal FROM meal_voids)
            ORDER BY day, time, seq"""


class _Note(Entry):
    date: Day
    sport: str | None = None
    at: dt.datetime | None = None
    text: Words


def typed_notes(home: Home, path: Path) -> Passages:
    loaded, name = load_entries(home, path, "note", _Note), name_of(home, path)
    entries = [
        Passage(each.date, "session_note", name, each.text, about=(each.sport or "").capitalize())
        for each in loaded.entries
    ]
    return Passages(entries, loaded.problems)


def page_notes(home: Home, path: Path) -> Passages:
    with suppress(ValueError):  # its name begins with no day
        day = dt.date.fromisoformat(path.name[:10])
        if text := read_page(path).written.strip():
            return Passages([Passage(day, "session_note", name_of(home, path), text)])
    return Passages()


def workout_notes(home: Home) -> Passages:
    paths = {each.sha256: printable(path) for path, each in sorted(load_imports(home).items())}
    with connect(home) as connection:
        rows = connection.execute(_TYPED_IN_APPS).fetchall()
    return Passages(
        [
            Passage(day, "workout_note", paths.get(export, "data"), text.strip(), about=about or "")
            for day, export, about, text, *_ in rows
        ]
    )


def meals_state(home: Home) -> str:
    with open_ledger(home) as ledger:
        counts = "SELECT count(*), max(at), (SELECT count(*) FROM meal_voids) FROM meals"
        return str(tuple(ledger.execute(counts).fetchone()))


def meals(home: Home) -> Passages:
    """One passage for each day."""
    days = defaultdict(list)
    with open_ledger(home) as ledger:
        for day, words in ledger.execute(_MEALS):
            days[dt.date.fromisoformat(day)].append(words)
    name = home.relative(home.ledger_file)
    return Passages([Passage(day, "meal", name, "; ".join(words)) for day, words in days.items()])

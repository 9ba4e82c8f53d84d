"""A home's recordings, matched to its plans. `pairing.match` is the same without a home."""

import datetime as dt
from dataclasses import dataclass

from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.store.generations import current_generation, kept_open
from vita_pipeline.training.gate.calendar import planned_sessions
from vita_pipeline.training.gate.looking import look_up
from vita_pipeline.training.model import Match
from vita_pipeline.training.sessions.capture import load_notes
from vita_pipeline.training.sessions.notes import Note, notes_by_match
from vita_pipeline.training.sessions.pairing import EARLY_DAYS, LATE_DAYS, match
from vita_pipeline.training.sessions.recordings import Recording, heard_until, load_recordings
from vita_pipeline.wearables.exercises import load_exercises

# What lies just outside a span competes for the plans and recordings inside it.
_MARGIN = dt.timedelta(days=2 * (EARLY_DAYS + LATE_DAYS))
_FIRST_DAY, _LAST_DAY = dt.date(1900, 1, 1), dt.date(2200, 1, 1)


@dataclass(frozen=True, slots=True)
class Matched:
    """A match with the records behind it."""

    match: Match
    recordings: list[Recording]
    notes: list[Note]

    @property
    def id(self) -> str:
        return self.match.planned.id if self.match.planned else self.match.activity_id or ""

    @property
    def name(self) -> str:
        if self.match.planned:
            return self.match.planned.workout.name
        return self.recordings[0].name or self.match.sport.capitalize()


def match_sessions(home: Home, first: dt.date, last: dt.date) -> list[Match]:
    """What was done or planned in the span, oldest first; unplanned work too."""
    return [each.match for each in load_matched(home, first, last)]


def load_matched(home: Home, first: dt.date, last: dt.date) -> list[Matched]:
    today = load_settings(home).today()
    start, end = max(first, _FIRST_DAY) - _MARGIN, min(last, _LAST_DAY) + _MARGIN
    planned = planned_sessions(home, start, end)
    recordings, heard = list[Recording](), dict[str, dt.date]()
    if current_generation(home):
        with kept_open():
            recordings = load_recordings(home, start, min(end, today))
            heard = heard_until(home, today) if planned else {}
    notes = load_notes(home, start, end).entries
    decisions = look_up(home, {each.decision for each in planned}) if planned else []
    matches = match(
        planned,
        recordings,
        today=today,
        notes=notes,
        heard_until=heard,
        proposed_at={each.id: each.history[0].at for each in decisions},
        catalogue=load_exercises(home.exercises_file),
    )
    by_id = {each.id: each for each in recordings}
    return [
        Matched(each, [by_id[key] for key in each.activities], own)
        for each, own in zip(matches, notes_by_match(matches, recordings, notes), strict=True)
        if first <= each.date <= last or (each.planned and first <= each.planned.date <= last)
    ]

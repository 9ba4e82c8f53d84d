"""`checkins/YYYY-MM.toml`: how a person says they are. Only ever added to."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Self

from pydantic import model_validator

from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.journal.fields import Entry, PastDay, Rating, Table, Words, checked
from vita_pipeline.journal.reading import Loaded, files_in, load_entries
from vita_pipeline.journal.writing import append_entry

RATINGS = ("energy", "focus", "mood")


class Answer(Table):
    question: Words  # VITA's words
    text: Words  # the person's


class Checkin(Entry):
    date: PastDay  # the local day that it is about
    at: datetime | None = None  # when it was written
    energy: Rating | None = None
    focus: Rating | None = None
    mood: Rating | None = None
    text: Words | None = None
    answer: list[Answer] = []  # noqa: RUF012 (pydantic copies a default)

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.text or self.answer or self.energy or self.focus or self.mood):
            raise ValueError("a check-in needs text or a rating")
        return self


def load_checkins(home: Home) -> Loaded[Checkin]:
    """Oldest first; within a day, as they stand in the file."""
    paths, problems = files_in(home, home.checkins)
    checkins = []
    for path in paths:
        loaded = load_entries(home, path, "checkin", Checkin)
        checkins += [_named(checkin, path.stem) for checkin in loaded.entries]
        problems += loaded.problems
    return Loaded(sorted(checkins, key=lambda checkin: checkin.date), problems)


def add_checkin(
    home: Home,
    text: str | None,
    *,
    at: datetime,
    energy: int | None = None,
    focus: int | None = None,
    mood: int | None = None,
    answers: Sequence[tuple[str, str]] = (),
    day: date | None = None,
) -> Checkin:
    """An `at` without a zone is on the person's clock. `day` is that of `at` unless given."""
    settings = load_settings(home)
    local = settings.local(at if at.tzinfo else at.replace(tzinfo=settings.zone_on(at.date())))
    checkin = checked(
        Checkin,
        date=day or settings.day_at(local),
        at=local.isoformat(timespec="seconds"),
        energy=energy,
        focus=focus,
        mood=mood,
        text=text,
        answer=[{"question": question, "text": words} for question, words in answers],
    )
    path = home.checkins / f"{checkin.date:%Y-%m}.toml"
    return _named(append_entry(home, path, "checkin", checkin), path.stem)


def _named(checkin: Checkin, file: str) -> Checkin:
    return checkin.model_copy(update={"id": f"{file}/{checkin.id}"})

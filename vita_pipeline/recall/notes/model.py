"""A passage, and the source that it comes from."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

# `client`: an MCP client passed the words on, so they may not be the person's.
Voice = Literal["person", "client", "coach", "document"]

KINDS = {
    "checkin": "Check-in",
    "reply": "Reply",
    "session_note": "Session note",
    "workout_note": "Workout note",
    "observation": "Observation",
    "injury": "Injury",
    "event": "Event",
    "trip": "Trip",
    "goal": "Goal",
    "commitment": "Commitment",
    "objective": "Objective",
    "meal": "Meals",
    "brief": "Brief",
    "training_log": "Training log",
    "document": "Document",
}


@dataclass(frozen=True, slots=True)
class Passage:
    day: dt.date | None  # None where the person gave none, as for an old injury
    kind: str  # one of `KINDS`
    path: str  # relative to the home
    text: str
    voice: Voice = "person"
    about: str = ""  # not in their words: the question answered, the exercise, the goal


@dataclass(slots=True)
class Passages:
    entries: list[Passage] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # each names its file


@dataclass(frozen=True, slots=True)
class Source:
    """What is read in one go: mostly one file."""

    key: str
    state: str  # while it stays the same, so do the passages
    read: Callable[[], Passages]  # a fault of the file is a problem, and is not raised

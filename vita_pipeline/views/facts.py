"""What a builder gives the engine: a page, and how new the data behind it is."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

Kind = Literal["wearable", "cgm", "workouts", "weight", "labs", "scans", "checkins", "journal"]

# Days after its newest measurement at which a kind of source is overdue. 0: never.
EXPECTED_DAYS: dict[Kind, float] = {
    "wearable": 2,
    "cgm": 3,
    "workouts": 14,
    "weight": 30,
    "labs": 400,
    "scans": 400,
    "checkins": 7,
    "journal": 0,  # the profile, goals, objectives and commitments
}


def kind_of(metric: str) -> Kind:
    """Of a daily metric."""
    return "weight" if metric in ("weight_kg", "body_fat_pct") else "wearable"


class Newest(NamedTuple):
    kind: Kind
    source: str  # as a person would name it: "garmin", "DEXA", "check-ins"
    date: date


@dataclass(frozen=True, slots=True)
class Facts:
    text: str  # Markdown, from the title on
    newest: list[Newest] = field(default_factory=list)  # empty: the view has no data

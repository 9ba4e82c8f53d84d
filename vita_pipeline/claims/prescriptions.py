"""The loads that a draft tells the person to lift."""

from dataclasses import dataclass
from datetime import date

from vita_pipeline.home import Home


@dataclass(frozen=True, slots=True)
class Prescription:
    sentence: str
    exercise: str  # as the record names it
    load_kg: float
    day: date | None
    gives_reason: bool


def find_prescriptions(home: Home, text: str, today: date) -> list[Prescription]:
    return []

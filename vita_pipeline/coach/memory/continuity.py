"""Where a draft forgets or contradicts what the coach has committed to."""

from dataclasses import dataclass
from datetime import date

from vita_pipeline.coach.memory.remembered import Remembered
from vita_pipeline.home import Home


@dataclass(frozen=True, slots=True)
class Breach:
    sentence: str | None  # None: the draft leaves something out
    fault: str
    mend: str  # a true sentence, to stand in its place or be added


def find_breaches(home: Home, draft: str, remembered: Remembered, today: date) -> list[Breach]:
    return []

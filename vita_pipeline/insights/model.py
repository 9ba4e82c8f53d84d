"""What was looked at, and what came of it."""

import datetime as dt
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Kind = Literal["recovery", "performance", "glucose", "event", "retest", "blood_draw", "lean_mass"]
Outcome = Literal["found", "nothing", "lacks_data"]

NO_CAUSE = "A pattern shows what went together in your record, not why."


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Spot(_Part):
    x: float  # a day's ordinal, unless the picture names what runs across
    y: float
    label: str = ""
    low: float | None = None
    high: float | None = None
    is_marked: bool = False  # it is what the finding speaks of


class Picture(_Part):
    caption: str
    spots: list[Spot]
    across: str = ""  # the unit, if that is not time
    fit: list[Spot] = []
    since: float | None = None
    usual: tuple[float | None, float | None] | None = None


class Look(_Part):
    """One question. It is a finding if its outcome is `found`."""

    id: str
    kind: Kind
    outcome: Outcome
    statistical: bool = False  # a finding that passed a test; any other finding is context
    topic: str  # shared by the looks that belong together
    title: str
    text: str
    effect: float | None = None
    unit: str | None = None
    interval: tuple[float, float] | None = None  # 95%
    r: float | None = None
    r_interval: tuple[float, float] | None = None
    days: int = 0
    first: dt.date | None = None
    last: dt.date | None = None
    p_value: float | None = None
    p_adjusted: float | None = None  # for all the questions asked
    notes: list[str] = []
    citations: list[str] = []
    sources: list[str] = []
    picture: Picture | None = None

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"picture"})


class Report(_Part):
    day: dt.date
    looks: list[Look]
    problems: list[str] = []

    @property
    def findings(self) -> list[Look]:
        return [each for each in self.looks if each.outcome == "found"]

    @property
    def tested(self) -> int:
        return sum(each.p_value is not None for each in self.looks)

    def others(self) -> dict[str, list[Look]]:
        """The looks that found nothing or lack data, by topic."""
        grouped: dict[str, list[Look]] = {}
        for each in self.looks:
            if each.outcome != "found":
                grouped.setdefault(each.topic, []).append(each)
        return grouped

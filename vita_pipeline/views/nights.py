"""`memory/_meta/nights.json`: how each step of the last nightly cycles ended."""

import json
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel

from vita_pipeline.home import Home
from vita_pipeline.home.files import named_lock, read_cache, refuse_newer, write_atomically

VERSION = 1
_KEPT = 30

Name = Literal[
    "sync", "rebuild", "consolidate", "insights", "index", "sweep", "freshness", "snapshot"
]
Outcome = Literal["done", "skipped", "failed"]

TITLES: dict[Name, str] = {
    "sync": "sync with your providers",
    "rebuild": "rebuild the record and views",
    "consolidate": "consolidate the memory",
    "insights": "work out the insights",
    "index": "index for search",
    "sweep": "sweep for unproven actions",
    "freshness": "report freshness",
    "snapshot": "snapshot the home to git",
}


class Step(BaseModel):
    step: Name
    outcome: Outcome
    detail: str
    seconds: float = 0


class Night(BaseModel):
    id: str
    started_at: AwareDatetime
    steps: list[Step] = []

    @property
    def failed(self) -> list[Step]:
        return [each for each in self.steps if each.outcome == "failed"]

    @property
    def unfinished(self) -> list[Name]:
        """Because it is running still, or was stopped."""
        ended = {each.step for each in self.steps}
        return [name for name in TITLES if name not in ended]


def nights_file(home: Home) -> Path:
    return home.meta / "nights.json"


def load_nights(home: Home) -> list[Night]:
    """Oldest first. It is only a report, so a damaged one is begun anew."""
    stored = read_cache(nights_file(home))
    refuse_newer(nights_file(home), stored.get("version"), known=VERSION)
    try:
        return [Night.model_validate(each) for each in stored.get("nights", [])]
    except (ValueError, TypeError):
        return []


def save_night(home: Home, night: Night) -> None:
    with named_lock(home, "nights.lock"):
        nights = {each.id: each for each in (*load_nights(home), night)}
        kept = [each.model_dump(mode="json") for each in nights.values()][-_KEPT:]
        content = json.dumps({"version": VERSION, "nights": kept}, indent=1)
        write_atomically(nights_file(home), content + "\n")


def has_run_since(home: Home, moment: datetime, now: datetime) -> bool:
    """One of the future, from a clock that was wrong, does not count."""
    return any(
        moment <= each.started_at <= now and not each.unfinished for each in load_nights(home)
    )

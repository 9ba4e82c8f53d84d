"""What can be asked of the week. Edits are stored with their session, so fields only grow."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

Sport = Literal["strength", "running", "cycling"]


class _Request(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    cause: str = ""  # such as "ill" or "travel", by which `Restore` finds it again


class _OfDay(_Request):
    day: dt.date
    sport: Sport | None = None  # None: every session of the day


class Move(_OfDay):
    kind: Literal["move"] = "move"
    to: dt.date | None = None  # None: the nearest suitable free day, or else it is dropped
    avoid: tuple[dt.date, ...] = ()  # no session goes there, not even in exchange


class Swap(_OfDay):
    kind: Literal["swap"] = "swap"
    other: dt.date


class Rest(_OfDay):
    kind: Literal["rest"] = "rest"
    even_if_free: bool = False  # a day with no session is then kept free by a decision


class Refit(_OfDay):
    """Plan the day's sessions afresh, for a trip that has changed."""

    kind: Literal["refit"] = "refit"


class Restore(_Request):
    """Take back what was asked for these causes."""

    kind: Literal["restore"] = "restore"
    causes: tuple[str, ...]
    days: tuple[dt.date, ...] = ()  # none: any


class Shorten(_OfDay):
    kind: Literal["shorten"] = "shorten"
    minutes: int = Field(ge=5, le=600)


class Lighter(_OfDay):
    kind: Literal["lighter"] = "lighter"


class Spare(_OfDay):
    kind: Literal["spare"] = "spare"
    part: str  # of the body, in English
    is_pain: bool = False  # then what loads it is left out, and otherwise lighter


class OnlyEquipment(_OfDay):
    kind: Literal["equipment"] = "equipment"
    equipment: tuple[str, ...]  # none: the body alone


class SetLift(_OfDay):
    kind: Literal["lift"] = "lift"
    exercise: str
    load_kg: float | None = Field(default=None, gt=0, le=1000)
    sets: int | None = Field(default=None, ge=0, le=20)  # 0 leaves it out
    reps: int | None = Field(default=None, ge=1, le=100)


Edit = Shorten | Lighter | Spare | OnlyEquipment | SetLift
Change = Move | Swap | Rest | Refit | Restore | Edit
EDITS = TypeAdapter(list[Annotated[Edit, Field(discriminator="kind")]])

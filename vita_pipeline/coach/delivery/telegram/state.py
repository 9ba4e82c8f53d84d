"""What the listener must still know after a restart."""

from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from vita_pipeline.coach.delivery.channels import TELEGRAM, delivery_folder
from vita_pipeline.coach.delivery.parts import Part
from vita_pipeline.home import Home
from vita_pipeline.home.files import read_cache, refuse_newer, write_atomically

VERSION = 1


class Begun(BaseModel):
    update: int
    replies: int  # how many were stored before it, which shows whether it is


class State(BaseModel):
    version: int = VERSION
    offset: int | None = None  # every update before it is done with, and Telegram is yet to hear so
    offset_at: AwareDatetime | None = None
    begun: Begun | None = None
    outbox: list[Part] = []
    following: dict[str, str] = {}  # by id, the last state told of what was accepted here
    problem: str | None = None  # why the bot cannot listen, if time will not mend it


def load_state(home: Home) -> State:
    stored = read_cache(_file(home))
    refuse_newer(_file(home), stored.get("version"), known=VERSION)
    try:
        return State.model_validate(stored)
    except ValidationError:
        return State()


def save_state(home: Home, state: State) -> None:
    write_atomically(_file(home), state.model_dump_json(), private=True)


def _file(home: Home) -> Path:
    return delivery_folder(home) / f"{TELEGRAM}.state.json"

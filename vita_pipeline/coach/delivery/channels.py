"""The channels that the person has set up, one private file each under `secrets/delivery/`.

A channel's file has the time of change of an empty file beside it, which no copy or restore keeps.
So a copy, whose log may be behind, sends nothing until the person says so.
"""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import read_cache, refuse_newer, write_atomically

VERSION = 1
TELEGRAM = "telegram"  # the bot's name as a channel; there is at most one


class Channel(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    version: int = VERSION
    name: str
    kind: Literal["file", "folder", "apprise", "telegram"]
    shown: str  # where it goes, in words that hold no secret
    address: str = Field(repr=False)  # a path, an Apprise URL, or the Bot API's URL with the token
    owner: int = Field(default=0, repr=False)  # a Telegram user, whose private chat has the same id
    button_key: str = Field(default="", repr=False)
    most_bytes: int | None = None  # in one message
    most_lines: int | None = None
    after: str = ""  # nothing of this day or an earlier one is sent: the original may have
    made_here: int = 0

    @property
    def id(self) -> str:
        """By destination, so that one that is removed and added again gets nothing twice."""
        place = self.address.rpartition(":")[0] if self.kind == "telegram" else self.address
        return hashlib.sha256(f"{place} {self.owner}".encode(errors="replace")).hexdigest()[:12]

    @property
    def is_local(self) -> bool:
        return self.kind in ("file", "folder")


def delivery_folder(home: Home) -> Path:
    return home.secrets / "delivery"


def make_folder(home: Home) -> Path:
    for folder in (home.secrets, delivery_folder(home)):
        folder.mkdir(mode=0o700, exist_ok=True)
    return delivery_folder(home)


def channel_file(home: Home, name: str) -> Path:
    return delivery_folder(home) / f"{name}.channel.json"


def channel_names(home: Home) -> list[str]:
    files = delivery_folder(home).glob("*.channel.json")
    return sorted(path.name.removesuffix(".channel.json") for path in files)


def find_name(home: Home, given: str) -> str:
    names = channel_names(home)
    if (name := given.strip().lower()) in names:
        return name
    # What was given is not repeated, for it may be a URL with its secret.
    known = f"There are: {', '.join(names)}." if names else "`vita notify add` sets one up."
    raise VitaError(f"No channel has that name. {known}")


def load_channel(home: Home, name: str) -> Channel:
    path = channel_file(home, name)
    stored = read_cache(path)
    refuse_newer(path, stored.get("version"), known=VERSION)
    try:
        return Channel.model_validate(stored | {"name": name})
    except ValidationError:
        raise VitaError(
            f"{path} cannot be read. Run `vita notify remove {name}`, and add the channel again."
        ) from None


def readable_channels(home: Home) -> list[Channel]:
    channels = []
    for name in channel_names(home):
        with suppress(VitaError):
            channels.append(load_channel(home, name))
    return channels


def load_bot(home: Home) -> Channel | None:
    """The Telegram bot, if it is this home's to listen to."""
    if not channel_file(home, TELEGRAM).exists():
        return None
    bot = load_channel(home, TELEGRAM)
    return None if is_copied(home, bot) else bot


def is_copied(home: Home, channel: Channel) -> bool:
    try:
        return _witness(home, channel.name).stat().st_ctime_ns != channel.made_here
    except OSError:
        return True


def save_channel(home: Home, channel: Channel) -> Channel:
    make_folder(home)
    witness = _witness(home, channel.name)
    write_atomically(witness, "", private=True)
    saved = channel.model_copy(update={"made_here": witness.stat().st_ctime_ns})
    write_atomically(channel_file(home, channel.name), saved.model_dump_json(), private=True)
    return saved


def remove_channel(home: Home, name: str) -> None:
    for path in sorted(delivery_folder(home).glob(f"{name}.*")):
        path.unlink(missing_ok=True)


def _witness(home: Home, name: str) -> Path:
    return delivery_folder(home) / f"{name}.here"

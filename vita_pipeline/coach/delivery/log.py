"""The delivery log, one JSON object a line. It holds no text, address or token.

It lies beside the channels, so that nothing can bring back an older log without them.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import AwareDatetime, BaseModel, Field

from vita_pipeline.coach.delivery.channels import Channel, delivery_folder, make_folder
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.files import append_to_log, refuse_newer

VERSION = 1
TEST = "test"  # the key of every test message
Event = Literal["sending", "sent", "unknown", "failed", "skipped"]


class Entry(BaseModel):
    version: int = VERSION
    at: AwareDatetime = Field(default_factory=clock.now)
    key: str
    channel: str  # its id
    event: Event
    part: str | None = None  # None: the whole message, at the end of one round of tries
    problem: str | None = None
    retry_at: AwareDatetime | None = None  # None after a failure: VITA has given up

    def is_due(self, now: datetime) -> bool:
        return self.part is not None or (self.retry_at is not None and self.retry_at <= now)


def log_file(home: Home) -> Path:
    return delivery_folder(home) / "_log.jsonl"


def append(home: Home, entry: Entry) -> Entry:
    """On the disk when it returns."""
    line = entry.model_dump_json(exclude_none=True).encode()
    try:
        make_folder(home)
        append_to_log(log_file(home), line, private=True, is_durable=True)
    except OSError as error:
        raise VitaError(f"{log_file(home)} cannot be written: {error.strerror}.") from None
    return entry


def read_entries(home: Home, channel: Channel, day: str = "") -> list[Entry]:
    """Those whose key begins with `day`. A line that a crash cut short is passed over."""
    try:
        lines = log_file(home).read_bytes().splitlines()
    except FileNotFoundError:
        return []
    except OSError as error:
        raise VitaError(f"{log_file(home)} cannot be read: {error.strerror}.") from None
    entries, name, beginning = [], channel.id.encode(), f'"{day}'.encode()
    for line in lines:
        if line is lines[-1] or (name in line and beginning in line):
            with suppress(ValueError, AttributeError):
                fields = json.loads(line)
                refuse_newer(log_file(home), fields.get("version"), known=VERSION)
                entries.append(Entry.model_validate(fields))
    return [each for each in entries if each.channel == channel.id and each.key.startswith(day)]


@contextmanager
def sending_lock(home: Home, channel: Channel, seconds: float) -> Iterator[None]:
    """Its holder knows that a part still `sending` was left so by a process that died."""
    with FileLock(make_folder(home) / f"_{channel.id}.lock", timeout=seconds, mode=0o600):
        yield

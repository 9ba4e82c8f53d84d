"""`memory/replies.jsonl`: the person's words, as they came. Lines are only ever added."""

import datetime as dt
import json
from dataclasses import dataclass
from pathlib import Path

from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.files import append_to_log, decode_text, named_lock, refuse_newer
from vita_pipeline.home.settings import load_settings
from vita_pipeline.home.structured import load_json

VERSION = 1


@dataclass(frozen=True, slots=True)
class Reply:
    at: dt.datetime
    date: dt.date  # the person's
    via: str
    text: str


def replies_file(home: Home) -> Path:
    return home.root / "memory" / "replies.jsonl"


def store_reply(home: Home, text: str, via: str) -> None:
    try:
        day = load_settings(home).today()
    except VitaError:  # a mistake in the settings must not lose the words
        day = clock.now().date()
    entry = {"version": VERSION, "at": clock.stamp(), "date": str(day), "via": via, "text": text}
    line = json.dumps(entry, ensure_ascii=False).encode("utf-8", "backslashreplace")
    path = replies_file(home.required())
    try:
        with named_lock(home, "replies.lock"):
            append_to_log(path, line, is_durable=True)
    except OSError as error:
        raise VitaError(
            f"{path} cannot be written: {error.strerror}. Nothing was done; send the reply again."
        ) from error


def load_replies(home: Home, first: dt.date, last: dt.date) -> list[Reply]:
    """Oldest first. A line that a crash cut short stays in the file, and is passed over."""
    path, replies = replies_file(home), []
    for line in decode_text(path.read_bytes()).split("\n") if path.is_file() else ():
        try:
            entry = load_json(line)
            refuse_newer(path, entry["version"], known=VERSION)
            at, day = dt.datetime.fromisoformat(entry["at"]), dt.date.fromisoformat(entry["date"])
            replies.append(Reply(at, day, str(entry["via"]), str(entry["text"])))
        except (ValueError, KeyError, TypeError):
            continue
    return [each for each in replies if first <= each.date <= last]

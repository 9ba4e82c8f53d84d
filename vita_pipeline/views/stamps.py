"""A view's file: front matter that says when and from what it was built, then the page."""

import json
import re
from dataclasses import asdict, dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, NamedTuple

from vita_pipeline.home.files import decode_text
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.structured import load_json

VERSION = 1
_FRONT_MATTER = re.compile(r"---\n(.*?)\n---\n+", re.DOTALL)
_BARE = ("view", "built_at", "data_as_of", "day_ends")  # the rest is JSON, which is YAML too


class SourceAge(NamedTuple):
    kind: str
    source: str
    newest: date
    expected_days: float
    overdue_at: datetime | None


@dataclass(frozen=True, slots=True)
class Stamp:
    view: str
    built_at: datetime
    data_as_of: date | None
    refresh_contract: dict[str, Any]
    prompt_hash: str | None
    day_ends: datetime  # the person's next midnight
    sources: list[SourceAge]  # the newest of each kind
    inputs: dict[str, str]  # a digest for each dependency
    page: str  # a digest of the text
    summary: str  # "off", "written", "reused", "dropped", "failed" or "none"
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def page_digest(text: str) -> str:
    """Blind to spacing, which editors change on saving."""
    return fingerprint("".join(text.split()))


def with_stamp(stamp: Stamp, text: str) -> str:
    fields = {**asdict(stamp), "version": VERSION}
    fields["sources"] = [each._asdict() for each in stamp.sources]
    lines = [
        f"{key}: {_iso(value) if key in _BARE else json.dumps(value, default=_iso)}"
        for key, value in fields.items()
    ]
    return "\n".join(["---", *lines, "---", "", text])


def load_view(path: Path) -> tuple[Stamp | None, str]:
    """The stamp is None if the file is missing or the stamp cannot be read."""
    try:
        text = decode_text(path.read_bytes()).replace("\r\n", "\n")
    except OSError:
        return None, ""
    if not (found := _FRONT_MATTER.match(text)):
        return None, text
    try:
        return _parse(found[1]), text[found.end() :]
    except (ValueError, TypeError, KeyError):
        return None, text[found.end() :]


def _parse(front_matter: str) -> Stamp:
    pairs = (line.split(": ", 1) for line in front_matter.split("\n"))
    fields: dict[str, Any] = {key: text if key in _BARE else load_json(text) for key, text in pairs}
    if fields.pop("version") != VERSION:
        raise ValueError
    sources = [
        SourceAge(
            str(each["kind"]),
            str(each["source"]),
            date.fromisoformat(each["newest"]),
            float(each["expected_days"]),
            None if each["overdue_at"] is None else _moment(each["overdue_at"]),
        )
        for each in fields["sources"]
    ]
    as_of = fields["data_as_of"]
    fields.update(
        {
            "built_at": _moment(fields["built_at"]),
            "day_ends": _moment(fields["day_ends"]),
            "data_as_of": None if as_of == "null" else date.fromisoformat(as_of),
            "sources": sources,
            "refresh_contract": dict(fields["refresh_contract"]),
            "inputs": dict(fields["inputs"]),
            "warnings": list(fields["warnings"]),
            "errors": list(fields["errors"]),
        }
    )
    return Stamp(**fields)


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _iso(value: object) -> str:
    if isinstance(value, datetime):
        return value.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return "null" if value is None else str(value)

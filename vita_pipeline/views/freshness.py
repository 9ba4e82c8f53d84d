"""Whether each view can be trusted now: by its inputs, its own age and the age of its data."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal

from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.files import read_cache, write_atomically
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.views.inputs import Inputs
from vita_pipeline.views.logs import READS, append_line
from vita_pipeline.views.registry import Registered, Registry, load_registry
from vita_pipeline.views.stamps import SourceAge, Stamp, load_view, page_digest

VERSION = 1
State = Literal["ok", "STALE", "UNKNOWN"]
Trigger = Literal["missing", "changed", "aged", "new-day", "model", "forced"]
_OWN_TEXT = "its own text"
NOUNS = {
    "wearable": "wearable reading",
    "cgm": "glucose sensor reading",
    "workouts": "workout",
    "weight": "weigh-in",
    "labs": "lab result",
    "scans": "scan",
    "checkins": "check-in",
    "journal": "entry",
}
_CLOCK_SLACK = timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class View:
    view: str
    state: State
    built_at: datetime | None
    data_as_of: date | None
    reasons: list[str]  # why it is not `ok`
    text: str
    stamp: Stamp | None = None
    changed: list[str] = field(default_factory=list)  # dependencies, since it was built
    due: list[Trigger] = field(default_factory=list)  # why a rebuild would help
    inputs: str = ""  # a digest of them as they are now


def check_views(home: Home, registry: Registry | None = None) -> dict[str, View]:
    """In the order of building. What has changed is marked in `staleness.json`."""
    registry = registry or load_registry(home)
    inputs = Inputs(home, registry)
    views = look_at_views(home, registry, inputs)
    with suppress(VitaError):  # a home that cannot be written can still be read
        inputs.hashes.save()
        _mark(home, views)
    return views


def look_at_views(home: Home, registry: Registry, inputs: Inputs) -> dict[str, View]:
    """Writes nothing."""
    views: dict[str, View] = {}
    for view in registry.views.values():
        dirty = {name for name in views if views[name].changed}
        views[view.name] = check_view(home, view, inputs, dirty=dirty)
    return views


def read_view(home: Home, name: str, *, consumer: str = "python") -> View:
    """A view as it stands, checked first. It is not rebuilt."""
    registry = load_registry(home)
    view = check_views(home, registry)[registry.named(name).name]
    log_read(home, view, consumer=consumer)
    return view


def log_read(home: Home, view: View, *, consumer: str) -> None:
    append_line(home, READS, {"view": view.view, "state": view.state, "consumer": consumer})


def triggers_of(view: View, *, is_model_on: bool) -> list[Trigger]:
    """Why it should be built. Turning the model on is a reason, though nothing is stale."""
    lacks_summary = is_model_on and view.stamp is not None and view.stamp.summary == "off"
    return [*view.due, "model"] if lacks_summary else view.due


def check_view(home: Home, view: Registered, inputs: Inputs, *, dirty: set[str]) -> View:
    """`dirty` are views whose changes have yet to reach this one."""
    stamp, text = load_view(home.root / view.path)
    present, now = inputs.of(view), clock.now()
    if stamp is None:
        reason = "its stamp cannot be read" if text else "it has not been built"
        digest = fingerprint(present)
        return View(view.name, "UNKNOWN", None, None, [reason], text, None, [], ["missing"], digest)

    changed = [key for key in present if present[key] != stamp.inputs.get(key) or key in dirty]
    changed += [_OWN_TEXT] if page_digest(text) != stamp.page else []
    aged = _aged(view, now - stamp.built_at)
    due: dict[Trigger, object] = {
        "changed": changed,
        "aged": aged,
        "new-day": view.staleness_days <= 1 and now >= stamp.day_ends,
    }
    reasons = [
        *(["it has no data"] if stamp.data_as_of is None else []),
        *(describe_overdue(each) for each in stamp.sources if is_overdue(each, now)),
        *([f"changed since it was built: {', '.join(changed)}"] if changed else []),
        *aged,
    ]
    return View(
        view.name,
        "UNKNOWN" if stamp.data_as_of is None else "STALE" if reasons else "ok",
        stamp.built_at,
        stamp.data_as_of,
        reasons,
        text,
        stamp,
        changed,
        [trigger for trigger, holds in due.items() if holds],
        fingerprint(present),
    )


def is_overdue(age: SourceAge, now: datetime) -> bool:
    return age.overdue_at is not None and now >= age.overdue_at


def describe_overdue(age: SourceAge) -> str:
    return (
        f"the newest {NOUNS.get(age.kind, age.kind)} ({age.source}) is of {age.newest}, "
        f"and one is expected every {_span(age.expected_days)}"
    )


def _aged(view: Registered, age: timedelta) -> list[str]:
    if age < -_CLOCK_SLACK:
        return ["it was built after the present time, so a clock is wrong"]
    is_old = age > timedelta(days=view.staleness_days)
    return [f"it was built more than {_span(view.staleness_days)} ago"] if is_old else []


def _span(days: float) -> str:
    amount, unit = (days, "day") if days >= 1 else (days * 24, "hour")
    return f"{amount:g} {unit}{'' if amount == 1 else 's'}"


def _mark(home: Home, views: dict[str, View]) -> None:
    path = home.meta / "staleness.json"
    before = read_cache(path)
    marks = {}
    for name, view in views.items():
        try:
            since = before["views"][name]["dirty_since"]
        except (KeyError, TypeError):
            since = None
        is_dirty = bool(view.changed) or view.stamp is None
        marks[name] = {
            "dirty": is_dirty,
            "dirty_since": (since or clock.stamp()) if is_dirty else None,
            "changed": view.changed,
            "built_at": view.built_at and f"{view.built_at:%Y-%m-%dT%H:%M:%SZ}",
        }
    content = {"version": VERSION, "views": marks}
    if content != before:
        write_atomically(path, json.dumps(content, indent=2) + "\n")

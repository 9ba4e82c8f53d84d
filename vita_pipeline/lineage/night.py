"""The nightly cycle: when it is due, and its steps. One that fails does not stop the rest."""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from vita_pipeline.home import Home, VitaError, clock, snapshots
from vita_pipeline.home.errors import explain
from vita_pipeline.home.files import printable
from vita_pipeline.home.settings import load_settings
from vita_pipeline.lineage.memory import (
    ENTITIES,
    INSIGHTS,
    SEARCH_INDEX,
    take_outcome,
)
from vita_pipeline.lineage.morning import SYNC_SECONDS, Build, has_anything
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.lineage.syncing import sync_and_log
from vita_pipeline.measures.wording import counted
from vita_pipeline.provider.status import has_provider_to_sync
from vita_pipeline.views.freshness import check_views
from vita_pipeline.views.jobs import NIGHT, log_job
from vita_pipeline.views.nights import Name, Night, Outcome, Step, has_run_since, save_night

_Ended = tuple[Outcome, str]


def last_due(home: Home) -> datetime:
    settings = load_settings(home)
    today = settings.today()
    due = settings.due_at(today, settings.nightly.at)
    return due if due <= clock.now() else settings.due_at(today - timedelta(1), settings.nightly.at)


def is_night_due(home: Home, *, grace: timedelta = timedelta()) -> bool:
    """However many were missed, one makes up for them."""
    if not load_settings(home).nightly.enabled or not has_anything(home):
        return False
    due, now = last_due(home), clock.now()
    return now >= due + grace and not has_run_since(home, due, now)


def begin_night() -> Night:
    return Night(id=secrets.token_hex(4), started_at=clock.now().replace(microsecond=0))


def take_step(home: Home, night: Night, name: Name, build: Build) -> Night:
    """Each is written down as it ends, so that a night that was cut short shows how far it got."""
    started = time.monotonic()
    try:
        outcome, detail = _STEPS[name](home, build)
    except Exception as error:
        outcome, detail = "failed", explain(error)
    seconds = round(time.monotonic() - started, 1)
    step = Step(step=name, outcome=outcome, detail=printable(detail), seconds=seconds)
    night = night.model_copy(update={"steps": [*night.steps, step]})
    with suppress(VitaError, OSError):  # on a full disk the other steps still get their turn
        save_night(home, night)
    if not night.unfinished:
        log_job(home, NIGHT, has_failed=bool(night.failed))
    return night


def _sync(home: Home, _: Build) -> _Ended:
    if not has_provider_to_sync(home):
        return "skipped", "No provider is connected."
    report = sync_and_log(home, patience_seconds=SYNC_SECONDS)
    if report.has_failed:
        return "failed", " ".join(each.error for each in report.providers if each.error)
    if report.is_busy:
        return "skipped", "Another sync was running."
    return "done", f"Fetched {counted(len(report.files), 'file')}."


def _rebuild(home: Home, build: Build) -> _Ended:
    """A backfill takes several runs. It ends when one leaves the same assets and files to do."""
    pending, seen = pending_work(home), set[tuple[int, str]]()
    while pending.assets and (work := (pending.tasks, " ".join(pending.assets))) not in seen:
        seen.add(work)
        build(pending.assets)
        pending = pending_work(home)
    if pending.view_error:
        return "failed", pending.view_error
    stamps = {name: view.stamp for name, view in check_views(home).items() if view.stamp}
    if errors := [f"{name}: {error}" for name, stamp in stamps.items() for error in stamp.errors]:
        return "failed", " ".join(errors)
    if pending.assets:
        return "failed", f"Not built: {', '.join(pending.assets)}. `vita update-trends` says why."
    return "done", "The record and the views are built." if seen else "Nothing was out of date."


def _memory(asset: str, home: Home, build: Build) -> _Ended:
    take_outcome(home, asset)  # of an earlier run
    cause = "Its run failed, as the Dagster UI shows."
    try:
        build([asset])
    except Exception as error:
        cause = explain(error)
    if (built := take_outcome(home, asset)) is None:
        return "failed", cause
    return ("failed", " ".join(built.problems)) if built.problems else ("done", built.detail)


def _sweep(home: Home, _: Build) -> _Ended:
    from vita_pipeline.training.gate.drain import read_again
    from vita_pipeline.training.gate.standing import named

    results = read_again(home) if home.ledger_file.exists() else []
    if unproven := [named(each.decision) for each in results if each.is_trouble]:
        return "failed", f"Unproven: {', '.join(unproven)}. `vita sweep` shows the way out."
    return "done", "Nothing is unproven."


def _freshness(home: Home, _: Build) -> _Ended:
    views = check_views(home).values()
    said = [f"{sum(each.state == 'ok' for each in views)} of {len(views)} views are fresh."]
    for state in ("STALE", "UNKNOWN"):
        if names := [each.view for each in views if each.state == state]:
            said.append(f"{state}: {', '.join(names)}.")
    return "done", " ".join(said)


def _snapshot(home: Home, _: Build) -> _Ended:
    settings = load_settings(home)
    if not settings.snapshots.enabled:
        return "skipped", "Snapshots are turned off."
    if warning := snapshots.commit(home, snapshots.whole(home), f"Snapshot of {settings.today()}"):
        return "failed", warning
    if not snapshots.is_own(home):
        return "skipped", "The home is in a repository that VITA did not make."
    return "done", ""


_STEPS: dict[Name, Callable[[Home, Build], _Ended]] = {
    "sync": _sync,
    "rebuild": _rebuild,
    "consolidate": partial(_memory, ENTITIES),
    "insights": partial(_memory, INSIGHTS),
    "index": partial(_memory, SEARCH_INDEX),
    "sweep": _sweep,
    "freshness": _freshness,
    "snapshot": _snapshot,
}

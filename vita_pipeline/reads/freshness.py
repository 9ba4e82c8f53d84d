"""Whether an answer to another tool can be shown as current."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import cast

from vita_pipeline.claims.manifest import Read
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.imports.survey import survey_exports
from vita_pipeline.ingest.survey import survey
from vita_pipeline.ledger.connection import ledger_position
from vita_pipeline.measures.wording import counted
from vita_pipeline.reads import resting
from vita_pipeline.reads.brief_stamp import has_seen_the_record
from vita_pipeline.reads.context import Context
from vita_pipeline.review.waiting import what_waits
from vita_pipeline.store.build import is_record_current
from vita_pipeline.store.generations import current_generation
from vita_pipeline.training.planning.week import is_plan_due
from vita_pipeline.views.facts import EXPECTED_DAYS, Kind, Newest
from vita_pipeline.views.freshness import State, View, check_views, describe_overdue
from vita_pipeline.views.registry import load_registry
from vita_pipeline.views.stamps import SourceAge

_NO_DATA = "it has no data"
_BEHIND = "the home has changed since the record was built; `vita update-trends` catches up"
_BRIEF_BEHIND = "it has not been checked against the record as it now is; `vita brief` does that"
_PLAN_BEHIND = "the day, the record or a decision has changed since `vita plan` last ran"
_GOALS_BEHIND = "the goals or their data have changed since `vita update-trends` last ran"
_NOT_KNOWN = "VITA cannot tell how old these rows are; select their dates to see"


@dataclass(frozen=True, slots=True)
class Freshness:
    state: State = "UNKNOWN"
    built_at: datetime | None = None
    data_as_of: date | None = None
    reasons: list[str] = field(default_factory=list)  # why it is not `ok`

    def describe(self) -> str:
        as_of = f", data as of {self.data_as_of}" if self.data_as_of else ""
        built = f", built {self.built_at:%Y-%m-%d %H:%M} UTC" if self.built_at else ""
        why = f" Why: {'; '.join(self.reasons)}." if self.reasons else ""
        return f"Freshness: {self.state}{as_of}{built}.{why}"


def of_view(view: View) -> Freshness:
    return Freshness(view.state, view.built_at, view.data_as_of, view.reasons)


def of_views(views: Iterable[View]) -> Freshness:
    """No fresher than the least fresh of them."""
    every = list(views)
    states = {each.state for each in every}
    return Freshness(
        "STALE" if "STALE" in states else "ok" if states == {"ok"} else "UNKNOWN",
        min((each.built_at for each in every if each.built_at), default=None),
        min((each.data_as_of for each in every if each.data_as_of), default=None),
        [f"{each.view} is {each.state}" for each in every if each.state != "ok"],
    )


def of_files(context: Context) -> Freshness:
    """Of what is read afresh for each answer, as the ledger is."""
    return Freshness("ok", _now(), context.today)


def of_record(context: Context) -> Freshness:
    newest = resting.of_the_day(context, context.today)
    return _judged(context, newest, _built_at(context.home), _lag(context.home))


def of_brief(context: Context, day: date, written_at: datetime | None) -> Freshness:
    """It is never rewritten, so it speaks of its own day, and of the record as it last saw it."""
    if age := (context.today - day).days:
        old = [f"it is the brief of {day}, {counted(age, 'day')} ago"]
    else:
        old = _lag(context.home) + [_BRIEF_BEHIND] * (not has_seen_the_record(context.home))
    found = _judged(context, resting.of_the_day(context, day), written_at, old)
    return Freshness("STALE", written_at, found.data_as_of, found.reasons) if old else found


def of_read(context: Context, read: Read) -> Freshness:
    """Never raises: what cannot be worked out is UNKNOWN."""
    if read.error:
        return Freshness(reasons=["the read failed"])
    try:
        return _of_read(context, read)
    except (VitaError, OSError, ValueError):
        return Freshness(reasons=["the age of its data could not be worked out"])


def is_record_behind(home: Home) -> bool:
    if what_waits(home):
        return True
    files, exports = survey(home), survey_exports(home)
    if current_generation(home) is None:
        return bool(files.tasks or exports.tasks)
    return files.has_work or exports.has_work or not is_record_current(home, files.manifest)


def _of_read(context: Context, read: Read) -> Freshness:
    home = context.home
    if read.name == "view":
        registry = load_registry(home)
        return of_view(check_views(home, registry)[registry.named(read.arguments["name"]).name])
    if read.name == "brief":
        day = resting.day_named(read) if read.quoted else None
        return of_brief(context, day, None) if day else Freshness(reasons=[_NO_DATA])
    if read.name in ("goal", "goals"):
        return _of_goals(context)
    if rest := resting.OF_FILES.get(read.name):
        return _judged(context, rest(context, read), _now(), [])
    if rest := resting.OF_THE_RECORD.get(read.name):
        lag = _lag(home)
        if read.name == "plan" and ledger_position(home) and is_plan_due(home, context.today):
            lag.append(_PLAN_BEHIND)
        newest = rest(context, read) if context.has_record else []
        return _judged(context, newest, _built_at(home), lag)
    if read.name == "sql":
        return Freshness(built_at=_built_at(home), reasons=[_NOT_KNOWN, *_lag(home)])
    return Freshness(built_at=_now(), reasons=["it is as its source gave it, of an age not known"])


def _of_goals(context: Context) -> Freshness:
    """Their view has found out what measures them, unless they have changed since."""
    view = check_views(context.home).get("goal-progress")
    ages = view.stamp.sources if view and view.stamp else []
    newest = [Newest(cast("Kind", each.kind), each.source, each.newest) for each in ages]
    return _judged(context, newest, _now(), [_GOALS_BEHIND] * bool(view and view.changed))


def _judged(
    context: Context, newest: Sequence[Newest], built_at: datetime | None, lag: list[str]
) -> Freshness:
    if not newest:
        return Freshness("UNKNOWN", built_at, None, [_NO_DATA, *lag])
    reasons = []
    for kind, source, day in newest:
        days = context.settings.sources.expected_days.get(kind, EXPECTED_DAYS.get(kind, 0))
        if days and (context.today - day).days > int(days):
            reasons.append(describe_overdue(SourceAge(kind, source, day, days, None)))
    reasons += lag
    return Freshness("STALE" if reasons else "ok", built_at, max(e.date for e in newest), reasons)


def _lag(home: Home) -> list[str]:
    return [_BEHIND] * is_record_behind(home)


def _built_at(home: Home) -> datetime | None:
    if (generation := current_generation(home)) is None:
        return None
    return min(datetime.fromtimestamp(int(generation.path.stat().st_mtime), UTC), _now())


def _now() -> datetime:
    return clock.now().astimezone(UTC).replace(microsecond=0)

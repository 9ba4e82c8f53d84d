"""How VITA itself is doing: the age of its data, its providers and its logs."""

from typing import Literal

from vita_pipeline.home import clock
from vita_pipeline.home.starter_file import REGISTRY
from vita_pipeline.measures.wording import dated
from vita_pipeline.provider.status import TITLES, load_status, status_file
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.files import plain_file
from vita_pipeline.reads.model import Arguments, Entry, Limit, Result
from vita_pipeline.reads.wording import newest_of
from vita_pipeline.store import query
from vita_pipeline.views import logs
from vita_pipeline.views.freshness import check_views, describe_overdue, is_overdue

_LOGS = {"build": logs.BUILDS, "job": logs.JOBS, "usage": "model-usage.jsonl", "access": logs.READS}
_NEWEST = """SELECT
    (SELECT max(date) FROM daily WHERE date <= $1 AND metric = 'sleep_s') AS sleep,
    (SELECT max(date) FROM daily WHERE date <= $1 AND metric LIKE 'hrv%') AS "HRV",
    (SELECT max(date) FROM daily WHERE date <= $1 AND metric = 'weight_kg') AS "weigh-in",
    (SELECT max(date) FROM activities WHERE date <= $1) AS workout,
    (SELECT max(time)::DATE FROM glucose WHERE time::DATE <= $1) AS "glucose sensor",
    (SELECT max(document_date) FROM documents WHERE document_date <= $1) AS report"""


class Log(Arguments):
    name: Literal["build", "job", "usage", "access"]
    limit: Limit = 20


def _freshness(context: Context, _: Arguments) -> Result:
    plain_file(context.home, context.home.root / REGISTRY)
    views, now = check_views(context.home).values(), clock.now()
    ages = [age for view in views if view.stamp for age in view.stamp.sources]
    [newest] = query(context.home, _NEWEST, [context.today]) if context.has_record else [{}]
    parts = [f"{kind} {dated(day, context.today)}" for kind, day in newest.items() if day]
    said = [f"The newest data: {'; '.join(parts)}." if parts else "There is no data yet."]
    said += dict.fromkeys(describe_overdue(age) for age in ages if is_overdue(age, now))
    for state in ("STALE", "UNKNOWN"):
        if names := [view.view for view in views if view.state == state]:
            names = ["all"] if len(names) == len(views) else names
            said.append(f"Views that are {state} (`vita freshness` says why): {', '.join(names)}.")
    said += ["Every view is up to date."] * all(view.state == "ok" for view in views)
    plain_file(context.home, status_file(context.home))
    warnings = [each.warning(context.today) for each in load_status(context.home)]
    return Result([*said, *filter(None, warnings)])


def _providers(context: Context, _: Arguments) -> Result:
    plain_file(context.home, status_file(context.home))
    said = []
    for each in load_status(context.home):
        synced = (
            f" Its last sync was on {each.last_sync:%Y-%m-%d at %H:%M}." if each.last_sync else ""
        )
        title, state = TITLES.get(each.provider, each.provider), each.state.replace("_", " ")
        said += [f"The connection to {title}: {state}.{synced}", each.warning(context.today) or ""]
    return Result(said or ["No provider is connected. `vita connect` sets one up."])


def _log(context: Context, given: Log) -> Result:
    plain_file(context.home, context.home.meta / _LOGS[given.name])
    lines = logs.read_lines(context.home, _LOGS[given.name])[::-1]
    rows = [{key: value for key, value in line.items() if key != "version"} for line in lines]
    return newest_of(rows, given.limit, "recent lines", ["The log is empty."] * (not rows))


ENTRIES = (
    Entry(
        "freshness",
        "How old each kind of data is, which views are stale, and providers' warnings.",
        _freshness,
        keywords="fresh up date outdated missing synced current",
    ),
    Entry(
        "providers",
        "Each connected provider: its state, last sync and warning.",
        _providers,
        keywords="garmin hevy watch connection syncing key expired",
    ),
    Entry(
        "log",
        "VITA's own logs: views built, jobs run, model usage with tokens and cost, views read.",
        _log,
        Log,
        "error failed build spent price",
    ),
)

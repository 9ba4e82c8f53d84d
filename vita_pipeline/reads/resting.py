"""How new the data is that each read rests on: its own marker, lift or metric, not the record's."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from functools import partial

from vita_pipeline.claims.manifest import Read
from vita_pipeline.journal.checkins import load_checkins
from vita_pipeline.measures import daily
from vita_pipeline.measures.recovery import load_recovery
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.entries.labs import is_of_bone, is_of_fitness, is_of_panel
from vita_pipeline.reads.entries.pages import trend_named
from vita_pipeline.store import query
from vita_pipeline.trends.indices.computing import derive
from vita_pipeline.trends.indices.definitions import INDICES
from vita_pipeline.trends.series import BODY, Series
from vita_pipeline.views.builders import resting_on
from vita_pipeline.views.facts import Kind, Newest, kind_of

Rest = Callable[[Context, Read], list[Newest]]
_DAY = re.compile(r"\b\d{4}-\d\d-\d\d\b")


def of_the_day(context: Context, day: date) -> list[Newest]:
    """What a word on that day rests on. For one who has only reports, that is those."""
    if not context.has_record:
        return []
    home = context.home
    sources = [
        resting_on.wearable(load_recovery(home, day, context.person)),
        resting_on.workouts(home, day),
    ]
    reports = "SELECT max(document_date) AS day, 'reports' AS source FROM documents WHERE "
    return resting_on.resting_on(sources, day) or _queried(
        context, "labs", reports + "document_date <= ?", day
    )


def _until(context: Context, read: Read) -> date:
    asked = read.arguments.get("last") or read.arguments.get("date")
    return min(date.fromisoformat(asked), context.today) if asked else context.today


def _queried(context: Context, kind: Kind, sql: str, *values: object) -> list[Newest]:
    rows = query(context.home, sql, values)
    return [Newest(kind, row["source"], row["day"]) for row in rows if row["day"]]


def _newest(kind: Kind, source: str, days: Iterable[date]) -> list[Newest]:
    return [Newest(kind, source, day)] if (day := max(days, default=None)) else []


def _as_it_stands(context: Context, read: Read) -> list[Newest]:
    """Files and the ledger are read afresh, and nothing in them is a measurement."""
    return [Newest("journal", "the home", _until(context, read))]


def _recovery(context: Context, read: Read) -> list[Newest]:
    found = resting_on.wearable(load_recovery(context.home, _until(context, read), context.person))
    return [found.newest] if found else []


def _daily(metric: str, context: Context, read: Read) -> list[Newest]:
    home, day = context.home, _until(context, read)
    found = daily.latest(home, metric, day)
    if found is None and metric == "hrv_rmssd_ms":
        found = daily.latest(home, "hrv_sdnn_ms", day)
    return [Newest(kind_of(metric), found.source, found.date)] if found else []


def _metric(context: Context, read: Read) -> list[Newest]:
    return _daily(read.arguments["name"], context, read)


def _glucose(context: Context, read: Read) -> list[Newest]:
    sql = """SELECT max(time)::DATE AS day, arg_max(source, time) AS source
             FROM glucose WHERE time < ?::DATE + 1"""
    return _queried(context, "cgm", sql, _until(context, read))


def _workouts(table: str, context: Context, read: Read) -> list[Newest]:
    sport = [read.arguments["sport"].casefold()] if "sport" in read.arguments else []
    sql = f"SELECT max(date) AS day, arg_max(source, date) AS source FROM {table} WHERE date <= ?"
    sql += " AND sport = ?" * len(sport)
    return _queried(context, "workouts", sql, _until(context, read), *sport)


def _series(wanted: Callable[[Series, Read], object], context: Context, read: Read) -> list[Newest]:
    return _latest_of([e for e in context.series if wanted(e, read)], _until(context, read))


def _latest_of(found: list[Series], last: date) -> list[Newest]:
    kind: Kind = "labs" if any(each.is_lab for each in found) else "scans"
    return _newest(kind, kind, (p.date for each in found for p in each.points if p.date <= last))


def _is_of_the_panel(series: Series, read: Read) -> bool:
    return is_of_panel(series, read.arguments.get("group", ""))


def _body(context: Context, read: Read) -> list[Newest]:
    """Scale weight only stands beside a scan, and does not make an old one new."""
    scans = _series(lambda series, _: series.trend == BODY, context, read)
    return scans or _daily("weight_kg", context, read)


def _indices(context: Context, read: Read) -> list[Newest]:
    found = [each.series for each in derive(context.home, INDICES) if each.calculations]
    return _latest_of(found, _until(context, read))


def _trend_file(context: Context, read: Read) -> list[Newest]:
    name = trend_named(read.arguments["name"])
    if name == "imaging":
        return _queried(context, "scans", "SELECT max(date) AS day, 'scans' AS source FROM imaging")
    return _latest_of([each for each in context.series if each.trend == name], context.today)


def _checkins(context: Context, read: Read) -> list[Newest]:
    days, last = (each.date for each in load_checkins(context.home).entries), _until(context, read)
    return _newest("checkins", "check-ins", (day for day in days if day <= last))


def _of_rows(kind: Kind, _: Context, read: Read) -> list[Newest]:
    """The rows are newest first."""
    for row in read.rows:
        if day := row.get("date") or row.get("time") or row.get("document_date"):
            kind = kind_of(row["metric"]) if "metric" in row else kind
            source = row.get("marker") or row.get("source") or read.arguments.get("name", kind)
            return [Newest(kind, source, date.fromisoformat(day[:10]))]
    return []


def day_named(read: Read) -> date | None:
    """Of a read of one thing, which its first statement dates. A file's name may hold a day too."""
    days = _DAY.findall(read.statements[0]) if read.statements else []
    is_undated = not days or read.statements[0].endswith("without a date.")
    return None if is_undated else date.fromisoformat(days[-1 if read.quoted else 0])


def _of_one(kind: Kind, _: Context, read: Read) -> list[Newest]:
    return _newest(kind, kind, filter(None, [day_named(read)]))


_OF_THE_RECORD: dict[str, Rest] = {
    "recovery": _recovery,
    "sleep": partial(_daily, "sleep_s"),
    "weight": partial(_daily, "weight_kg"),
    "metric": _metric,
    "glucose": _glucose,
    "sessions, training_load, zones": partial(_workouts, "activities"),
    "muscle_sets, lifts, holds": partial(_workouts, "sets"),
    "session_card": partial(_of_one, "workouts"),
    "labs, lab_flags": partial(_series, _is_of_the_panel),
    "body_composition": _body,
    "bone_density": partial(_series, lambda series, _: is_of_bone(series)),
    "fitness_tests": partial(_series, lambda series, _: is_of_fitness(series)),
    "indices": _indices,
    "trend_file": _trend_file,
    "document": partial(_of_one, "labs"),
    "marker, documents, table_results, table_other_results, table_documents": partial(
        _of_rows, "labs"
    ),
    "imaging, table_imaging": partial(_of_rows, "scans"),
    "table_daily, table_daily_by_source": partial(_of_rows, "wearable"),
    "lift, table_activities, table_sets": partial(_of_rows, "workouts"),
    "table_glucose": partial(_of_rows, "cgm"),
    "review_items, table_review, table_exercises, schema, plan": _as_it_stands,
    "freshness, insights": lambda context, _: of_the_day(context, context.today),
}
_OF_FILES: dict[str, Rest] = {
    "checkins": _checkins,
    "search, entities, entity, episodes, events, nights": _as_it_stands,
    "session_notes, programme, board, decisions, decision, commitments, profile, observations, "
    "food, views, training_log, replies, providers, log, bibliography, citation": _as_it_stands,
}
OF_THE_RECORD = {name: rest for names, rest in _OF_THE_RECORD.items() for name in names.split(", ")}
OF_FILES = {name: rest for names, rest in _OF_FILES.items() for name in names.split(", ")}

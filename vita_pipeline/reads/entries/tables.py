"""The public tables, their schema, and SQL over them."""

from functools import partial
from typing import NamedTuple

from pydantic import Field

from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import MOST_ROWS, Arguments, Entry, Limit, Name, Result, Span
from vita_pipeline.reads.sql.sandbox import run_select
from vita_pipeline.reads.wording import left_out
from vita_pipeline.store import query
from vita_pipeline.store.summary import PUBLIC_TABLES


class _Table(NamedTuple):
    about: str
    named_by: tuple[str, ...]
    columns: str = "*"
    time: str | None = "date"


_RESULT = "date, marker, comparator, value, unit, {}, status, source_file, page"
_TABLES = {
    "results": _Table(
        "trusted numeric lab, scan and test results",
        ("marker", "marker_id"),
        _RESULT.format("ref_low, ref_high, critical, fasting"),
    ),
    "other_results": _Table(
        "results in words, and of markers outside the catalogue",
        ("marker",),
        _RESULT.format("text, reference_range"),
    ),
    "imaging": _Table("imaging studies", ("title", "modality")),
    "documents": _Table(
        "reports",
        ("source_file", "document_type"),
        "* EXCLUDE (sha256, extracted)",
        "document_date",
    ),
    "review": _Table("values that wait for review", ("marker", "source_file")),
    "daily": _Table("daily metrics from the preferred device", ("metric",)),
    "daily_by_source": _Table(
        "daily metrics of every device, to compare", ("metric", "source"), "* EXCLUDE export_sha256"
    ),
    "activities": _Table(
        "workouts",
        ("sport", "name"),
        "date, id, source, sport, name, duration_s, distance_m, "
        "avg_hr_bpm, max_hr_bpm, kcal, notes",
        "start_local",
    ),
    "sets": _Table(
        "lifting sets, in kg",
        ("exercise",),
        "date, exercise, position, kind, reps, weight_kg, rpe, duration_s, notes",
    ),
    "exercises": _Table("exercises with their muscles and equipment", ("exercise",), time=None),
    "glucose": _Table("each reading of the glucose sensor", ("source",), time="time"),
}


class Named(Arguments):
    name: Name | None = Field(default=None, description="Only rows whose name holds this text")
    limit: Limit = 50


class Filtered(Named, Span):
    pass


class Select(Arguments):
    query: str = Field(min_length=1, max_length=4000, description="One SELECT, in DuckDB's SQL")
    limit: Limit = MOST_ROWS // 2


def _rows(name: str, context: Context, given: Named) -> Result:
    table, values = _TABLES[name], list[object]()
    conditions = ["true"]
    if given.name:
        holds = (f"contains(lower({column}), ?)" for column in table.named_by)
        conditions.append(f"({' OR '.join(holds)})")
        values += [given.name.lower()] * len(table.named_by)
    if isinstance(given, Span):
        day = "date" if name == "activities" else f"CAST({table.time} AS DATE)"
        for sign, bound in ((">=", given.first), ("<=", given.last)):
            conditions += [f"{day} {sign} ?"] * bool(bound)
            values += [bound] * bool(bound)
    source = f"FROM {name} WHERE {' AND '.join(conditions)}"
    within = "workout_id, position" if name == "sets" else table.named_by[0]
    order = f"{table.time} DESC, {within}" if table.time else within
    [counted] = query(context.home, f"SELECT count(*) AS n {source}", values)
    select = f"SELECT {table.columns} {source} ORDER BY {order} LIMIT {given.limit}"
    cut = left_out(counted["n"], given.limit, "rows")
    said = [f"Rows of {name} that match: {counted['n']}."]
    return Result(said, query(context.home, select, values), cut=cut)


def _schema(context: Context, _: Arguments) -> Result:
    columns = query(
        context.home,
        """SELECT table_name, string_agg(column_name || ' ' || data_type, ', '
                                         ORDER BY ordinal_position) AS columns
           FROM information_schema.columns WHERE table_schema = 'main' GROUP BY 1""",
    )
    of = {row["table_name"]: row["columns"] for row in columns}
    said = [f"Table {name} ({_TABLES[name].about}): {of[name]}." for name in PUBLIC_TABLES]
    metrics = query(context.home, "SELECT DISTINCT metric FROM daily ORDER BY 1")
    return Result(
        [*said, f"Metrics in daily: {', '.join(r['metric'] for r in metrics) or 'none'}."]
    )


def _sql(context: Context, given: Select) -> Result:
    rows, has_more = run_select(context.home, given.query, given.limit)
    cut = f"Only the first {len(rows)} rows are given." if has_more else None
    return Result(["The query gave no rows."] * (not rows), rows, cut=cut)


ENTRIES = (
    *(
        Entry(
            f"table_{name}",
            f"Raw rows of the table {name}: {table.about}. By {' or '.join(table.named_by)}"
            f"{' and date' * bool(table.time)}.",
            partial(_rows, name),
            Filtered if table.time else Named,
            is_raw=True,
            needs_record=True,
        )
        for name, table in _TABLES.items()
    ),
    Entry("schema", "The tables and columns that SQL can use.", _schema, needs_record=True),
    Entry(
        "sql",
        "One read-only SELECT over the public tables, for what no other read computes.",
        _sql,
        Select,
        "query database count sum group correlation correlate join compare",
        needs_record=True,
    ),
)

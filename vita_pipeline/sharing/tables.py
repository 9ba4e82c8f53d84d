"""The public tables as data frames, and those as CSV and Parquet."""

import datetime as dt
import io
import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import polars as pl

from vita_pipeline.home import Home
from vita_pipeline.ledger.connection import open_ledger
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.meals import AMOUNTS, Meal, load_meals

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Tables = dict[str, pl.DataFrame]

_PUBLIC = "SELECT table_name FROM information_schema.tables WHERE table_schema = 'main' ORDER BY 1"
_FORMULA = r"^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])"
_NUMBER = r"^-[0-9]+(?:[.,][0-9]+)?$"
_TEXT, _LINES, _UTC = pl.String(), pl.List(pl.String), pl.Datetime("us", "UTC")
_DECISIONS = pl.Schema(
    dict.fromkeys(("id", "kind", "state"), _TEXT)
    | {"date": pl.Date(), "title": _TEXT, "reason": _TEXT}
    | dict.fromkeys(("before", "after", "evidence", "citations"), _LINES)
    | {"content": _TEXT, "content_hash": _TEXT}
)
_ENTRIES = pl.Schema({"decision": _TEXT, "state": _TEXT, "at": _UTC, "by": _TEXT, "detail": _TEXT})
_RECEIPTS = pl.Schema({"decision": _TEXT, "outcome": _TEXT, "at": _UTC, "detail": _TEXT})
_MEALS = pl.Schema(
    {"id": _TEXT, "date": pl.Date(), "time": pl.Time(), "words": _TEXT}
    | dict.fromkeys(AMOUNTS, pl.Float64())
    | {"kcal_from_macros": pl.Boolean()}
    | dict.fromkeys(("replaces", "replaced_by", "voided_at", "reason"), _TEXT)
)


def record_tables(connection: "DuckDBPyConnection") -> Tables:
    """One connection sees one generation, whatever is built meanwhile."""
    names = [name for (name,) in connection.execute(_PUBLIC).fetchall()]
    return {name: pl.DataFrame(connection.sql(f'FROM main."{name}"')) for name in names}


def ledger_tables(home: Home) -> Tables:
    decisions, meals = load_decisions(home), _all_meals(home)
    rows = [
        asdict(each.proposal)
        | {"id": each.id, "state": each.state, "content_hash": each.content_hash}
        | {"content": _json(each.proposal.content)}
        for each in decisions
    ]
    entries = [
        (each.id, step.state, step.at, step.by, _json(step.detail))
        for each in decisions
        for step in each.history
    ]
    receipts = [
        (each.id, receipt.outcome, receipt.at, _json(receipt.detail))
        for each in decisions
        for receipt in each.receipts
    ]
    eaten = _frame([[getattr(meal, key) for key in _MEALS] for meal in meals], _MEALS)
    is_void = pl.col("voided_at").is_not_null()
    return {
        "decisions": _frame([[row[key] for key in _DECISIONS] for row in rows], _DECISIONS),
        "entries": _frame(entries, _ENTRIES),
        "receipts": _frame(receipts, _RECEIPTS),
        "meals": eaten.filter(~is_void),  # so that a plain sum is right
        "voided_meals": eaten.filter(is_void),
    }


def as_parquet(table: pl.DataFrame) -> bytes:
    file = io.BytesIO()
    table.write_parquet(file)
    return file.getvalue()


def as_csv(table: pl.DataFrame) -> bytes:
    """A list is a JSON array. Text that a spreadsheet would compute gets an apostrophe."""
    columns = []
    for name, kind in table.schema.items():
        column = pl.col(name)
        if isinstance(kind, pl.List):
            lists = [each if each is None else _json(each) for each in table[name].to_list()]
            column = pl.lit(pl.Series(name, lists, pl.String))
        elif isinstance(kind, pl.Datetime):
            is_utc = bool(kind.time_zone) or name.endswith("_utc")
            column = column.dt.strftime("%Y-%m-%dT%H:%M:%S%.f" + "Z" * is_utc)
        elif kind == pl.String:
            is_formula = column.str.contains(_FORMULA) & ~column.str.contains(_NUMBER)
            column = pl.when(is_formula).then("'" + column).otherwise(column)
        columns.append(column.alias(name))
    return table.with_columns(columns).write_csv(time_format="%H:%M").encode()


def _all_meals(home: Home) -> list[Meal]:
    if not home.ledger_file.exists():
        return []
    with open_ledger(home) as ledger:
        first, last = ledger.execute("SELECT min(day), max(day) FROM meals").fetchone()
    return load_meals(home, *map(dt.date.fromisoformat, (first, last)))[0] if first else []


def _frame(rows: Sequence[Sequence[object]], schema: pl.Schema) -> pl.DataFrame:
    return pl.DataFrame(rows, schema, orient="row")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)

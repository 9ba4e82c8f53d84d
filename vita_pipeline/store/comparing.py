"""How the public tables of two generations differ."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from vita_pipeline.store.generations import OFFLINE

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


@dataclass(frozen=True, slots=True)
class Compared:
    """A changed row counts as one gone and one new."""

    table: str
    rows: int
    gone: int | None = None  # None: there was nothing to compare with
    new: int | None = None


def compare_generations(before: Path | None, after: Path) -> list[Compared]:
    """By the columns that both have. An earlier one that cannot be read is not compared."""
    import duckdb

    with duckdb.connect(config=OFFLINE) as connection:
        tables = _attach(connection, after, "later")
        rows = {name: _count(connection, f"FROM later.{_quoted(name)}") for name in tables}
        try:
            if before:
                return _compare(connection, _attach(connection, before, "earlier"), tables, rows)
        except duckdb.Error:
            pass
    return [Compared(name, count) for name, count in rows.items()]


def _compare(
    connection: "DuckDBPyConnection",
    earlier: dict[str, list[str]],
    later: dict[str, list[str]],
    rows: dict[str, int],
) -> list[Compared]:
    found = []
    for name in sorted({*earlier, *later}):
        had = _count(connection, f"FROM earlier.{_quoted(name)}") if name in earlier else 0
        has, kept = rows.get(name, 0), 0
        if shared := [each for each in later.get(name, ()) if each in earlier.get(name, ())]:
            select = f"SELECT {', '.join(map(_quoted, shared))} FROM"
            both = (f"{select} {side}.{_quoted(name)}" for side in ("earlier", "later"))
            kept = _count(connection, " INTERSECT ALL ".join(both))
        found.append(Compared(name, has, gone=had - kept, new=has - kept))
    return found


def _attach(connection: "DuckDBPyConnection", path: Path, name: str) -> dict[str, list[str]]:
    """Gives the columns of each public table."""
    quoted = str(path).replace("'", "''")
    connection.execute(f"ATTACH '{quoted}' AS {name} (READ_ONLY)")
    columns = connection.execute(
        "SELECT table_name, list(column_name) FROM duckdb_columns() "
        "WHERE database_name = ? AND schema_name = 'main' GROUP BY ALL ORDER BY 1",
        [name],
    )
    return dict(columns.fetchall())


def _count(connection: "DuckDBPyConnection", rows: str) -> int:
    return int(connection.execute(f"SELECT count(*) FROM ({rows})").fetchall()[0][0])


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'

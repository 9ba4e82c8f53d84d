"""Hand rows to DuckDB in bulk. Binding them one by one is hundreds of times slower."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from vita_pipeline.imports.cache import frame_of

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def offer(
    connection: "DuckDBPyConnection",
    rows: Sequence[Mapping[str, Any]],
    columns: Mapping[str, str],
) -> None:
    """The rows become the view `incoming`. Lists of numbers are text, which an INSERT casts."""
    values = {name: [row.get(name) for row in rows] for name in columns}
    lists = [name for name, kind in columns.items() if kind == "DOUBLE[]"]
    for name in lists:  # Polars would make a series of each
        values[name] = [each if each is None else str(list(each)) for each in values[name]]
    frame = frame_of(values, {**columns, **dict.fromkeys(lists, "VARCHAR")})
    connection.register("incoming", _Stream(frame))


def create(
    connection: "DuckDBPyConnection",
    table: str,
    columns: Mapping[str, str],
    rows: Sequence[Mapping[str, object]] = (),
) -> None:
    declared = ", ".join(f'"{name}" {kind}' for name, kind in columns.items())
    connection.execute(f"CREATE TABLE {table} ({declared})")
    if rows:
        offer(connection, rows, columns)
        connection.execute(f"INSERT INTO {table} SELECT * FROM incoming")


class _Stream:
    """DuckDB asks for pyarrow when it sees a Polars frame, but not for a bare Arrow stream."""

    def __init__(self, frame: object) -> None:
        self.__arrow_c_stream__ = frame.__arrow_c_stream__  # type: ignore[attr-defined]

"""The rows of each export as Parquet files, so that no export is parsed twice."""

import hashlib
import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from vita_pipeline.home import Home
from vita_pipeline.home.files import write_atomically
from vita_pipeline.imports.listing import Import
from vita_pipeline.wearables.records import Activity, Glucose, Records

if TYPE_CHECKING:
    import polars as pl

_BATCH = 50_000  # rows; converting a million at once would take as much memory again
_LONGEST_STEP = timedelta(minutes=20)  # between two readings of one unbroken glucose series
# Parquet has no checksum, so a file holds a digest of all its other bytes.
_SEAL, _BLANK = "vita-sha256:", "0" * 64

COLUMNS = {
    "daily": {"source": "VARCHAR", "date": "DATE", "metric": "VARCHAR", "value": "DOUBLE"},
    "activities": {
        "source": "VARCHAR",
        "key": "VARCHAR",
        "start_local": "TIMESTAMP",
        "start_utc": "TIMESTAMP",
        "sport": "VARCHAR",
        "duration_s": "DOUBLE",
        "elapsed_s": "DOUBLE",
        "distance_m": "DOUBLE",
        "name": "VARCHAR",
        "printed_sport": "VARCHAR",
        "avg_hr_bpm": "DOUBLE",
        "max_hr_bpm": "DOUBLE",
        "kcal": "DOUBLE",
        "vendor_load": "DOUBLE",
        "notes": "VARCHAR",
        "seconds_by_bpm": "DOUBLE[]",
        "seconds_by_zone": "DOUBLE[]",
        "is_local_assumed": "BOOLEAN",
        "is_implied": "BOOLEAN",
        "assumed_utc": "TIMESTAMP",
    },
    "sets": {
        "source": "VARCHAR",
        "key": "VARCHAR",
        "position": "INTEGER",
        "exercise": "VARCHAR",
        "kind": "VARCHAR",
        "reps": "INTEGER",
        "weight_kg": "DOUBLE",
        "rpe": "DOUBLE",
        "duration_s": "DOUBLE",
        "distance_m": "DOUBLE",
        "notes": "VARCHAR",
        "step": "INTEGER",
    },
    "glucose": {
        "source": "VARCHAR",
        "time": "TIMESTAMP",
        "mg_dl": "DOUBLE",
        "comparator": "VARCHAR",
    },
    "glucose_spans": {"source": "VARCHAR", "since": "TIMESTAMP", "until": "TIMESTAMP"},
    "deleted": {"source": "VARCHAR", "key": "VARCHAR"},
}


def cache_folder(home: Home) -> Path:
    return home.cache / "records"


def cache_name(reader: str, table: str) -> str:
    return f"{reader}.{table}.parquet"


def cached_names(home: Home) -> set[str]:
    folder = cache_folder(home)
    return {path.name for path in folder.iterdir()} if folder.is_dir() else set()


def write_rows(home: Home, reader: str, records: Records, zone: ZoneInfo) -> dict[str, int]:
    """Gives the number of rows in each table that has any."""
    width = len(COLUMNS["activities"]) - 1
    tables: dict[str, Sequence[Sequence[object]]] = {
        "daily": records.daily,
        "activities": [(*each[:width], _assumed_utc(each, zone)) for each in records.activities],
        "sets": records.sets,
        "glucose": records.glucose,
        "glucose_spans": _spans(records.glucose),
        "deleted": records.deleted,
    }
    for table, rows in tables.items():
        if rows:
            path = cache_folder(home) / cache_name(reader, table)
            write_atomically(path, _as_parquet(rows, COLUMNS[table]))
    return {table: len(rows) for table, rows in tables.items() if rows}


def read_sets(home: Home, listed: Import, *columns: str) -> list[tuple[Any, ...]]:
    import polars as pl

    content = _cached(home, listed, "sets")
    return pl.read_parquet(content, columns=list(columns)).rows() if content else []


def is_intact(home: Home, listed: Import) -> bool:
    return all(_cached(home, listed, table) for table in listed.rows)


def _cached(home: Home, listed: Import, table: str) -> bytes | None:
    try:
        content = (cache_folder(home) / cache_name(listed.reader, table)).read_bytes()
    except OSError:
        return None
    return content if _sealed(content) == content else None


def _sealed(content: bytes) -> bytes:
    head, seal, rest = content.rpartition(_SEAL.encode())
    tail = rest[len(_BLANK) :]
    return head + seal + hashlib.sha256(head + seal + tail).hexdigest().encode() + tail


def differing_workouts(home: Home, one: Import, other: Import) -> int:
    """Of those that both exports hold."""
    columns = "key", "position", "exercise", "reps", "weight_kg"
    a, b = (set(read_sets(home, each, *columns)) for each in (one, other))
    return len({row[0] for row in a ^ b} & {row[0] for row in a} & {row[0] for row in b})


def remove_cached(home: Home, listed: Import) -> None:
    for table in listed.rows:
        (cache_folder(home) / cache_name(listed.reader, table)).unlink(missing_ok=True)


def remove_unused(home: Home, imports: Iterable[Import]) -> None:
    used = {cache_name(each.reader, table) for each in imports for table in each.rows}
    for name in cached_names(home) - used:
        (cache_folder(home) / name).unlink(missing_ok=True)


def frame_of(columns: Mapping[str, Sequence[object]], kinds: Mapping[str, str]) -> "pl.DataFrame":
    """`kinds` are DuckDB's names for the types."""
    import polars as pl

    types: dict[str, pl.DataType] = {
        "VARCHAR": pl.String(),
        "INTEGER": pl.Int32(),
        "DOUBLE": pl.Float64(),
        "BOOLEAN": pl.Boolean(),
        "DATE": pl.Date(),
        "TIMESTAMP": pl.Datetime("us"),
        "DOUBLE[]": pl.List(pl.Float64),
        "VARCHAR[]": pl.List(pl.String),
    }
    schema = {name: types[kind] for name, kind in kinds.items()}
    return pl.DataFrame(dict(columns), schema=schema, strict=False)


def _as_parquet(rows: Sequence[Sequence[object]], kinds: Mapping[str, str]) -> bytes:
    import polars as pl

    batches = (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))
    frames = [
        frame_of({name: [row[n] for row in batch] for n, name in enumerate(kinds)}, kinds)
        for batch in batches
    ]
    content = io.BytesIO()
    pl.concat(frames).write_parquet(
        content, row_group_size=_BATCH, metadata={"seal": _SEAL + _BLANK}
    )
    return _sealed(content.getvalue())


def _assumed_utc(activity: Activity, zone: ZoneInfo) -> datetime:
    return activity.start_local.replace(tzinfo=zone).astimezone(UTC).replace(tzinfo=None)


def _spans(readings: Sequence[Glucose]) -> list[tuple[str, datetime, datetime]]:
    spans: list[tuple[str, datetime, datetime]] = []
    for source in sorted({each.source for each in readings}):
        times = sorted(each.time for each in readings if each.source == source)
        since = until = times[0]
        for time in times:
            if time - until > _LONGEST_STEP:
                spans.append((source, since, until))
                since = time
            until = time
        spans.append((source, since, until))
    return spans

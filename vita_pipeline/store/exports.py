"""Fill the tables that rest on exports: every row of every file, then each measurement once."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.imports.cache import COLUMNS, cache_folder, cache_name
from vita_pipeline.imports.importing import mend_cache
from vita_pipeline.imports.listing import Import
from vita_pipeline.store.loading import create
from vita_pipeline.store.workouts import Report, merge_workouts

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

USUAL_PRIORITY = (
    "garmin", "fit", "oura", "whoop", "dexcom", "libre", "apple_health", "hevy", "strong",
)  # fmt: skip
_OTHER_NAMES = {"apple": "apple_health", "libreview": "libre"}
# Without the name of a file, which often holds the person's.
_FILES = {"import": "VARCHAR", "file": "INTEGER", "export_sha256": "VARCHAR", "made_on": "VARCHAR"}
_MEMBERS = {
    "row": "INTEGER",
    "workout_id": "VARCHAR",
    "rank": "INTEGER",
    "sport": "VARCHAR",
    "gives_sets": "BOOLEAN",
}
_EXERCISES = {
    "exercise_id": "VARCHAR",
    "exercise": "VARCHAR",
    "primary_muscles": "VARCHAR[]",
    "secondary_muscles": "VARCHAR[]",
    "equipment": "VARCHAR",
    "is_bodyweight": "BOOLEAN",
    "is_assisted": "BOOLEAN",
    "is_cardio": "BOOLEAN",
    "is_generic": "BOOLEAN",
}
_REPORTS = """
SELECT a.rowid, file, source, key, start_local, start_utc, sport,
       greatest(elapsed_s, duration_s), is_implied, coalesce(sets, 0),
       start_local = min(start_local) OVER own AND start_local < max(start_local) OVER own
FROM internal.export_activities AS a
JOIN internal.exports USING (import)
LEFT JOIN (SELECT import, source, key, count(*) AS sets FROM internal.export_sets GROUP BY ALL)
USING (import, source, key)
WINDOW own AS (PARTITION BY import)
"""
_DELETED = """
SELECT source, key, min(file) FROM internal.export_deleted JOIN internal.exports USING (import)
GROUP BY ALL
"""


def source_priority(home: Home) -> list[str]:
    names = (n.replace("-", "_").replace(" ", "_") for n in load_settings(home).sources.priority)
    first = [_OTHER_NAMES.get(name, name) for name in names if name]
    if unknown := [name for name in first if name not in USUAL_PRIORITY]:
        raise VitaError(
            f"{home.settings_file}: sources.priority names {unknown[0]!r}. "
            f"The sources are {', '.join(sorted(USUAL_PRIORITY))}."
        )
    return list(dict.fromkeys([*first, *USUAL_PRIORITY]))


def fill_from_exports(
    connection: "DuckDBPyConnection", home: Home, imports: Sequence[Import], *, has_earlier: bool
) -> None:
    """`imports` has the latest first. An earlier generation, if any, is attached as `earlier`."""
    files = [
        {"import": each.reader, "file": n, "export_sha256": each.sha256, "made_on": each.made[:10]}
        for n, each in enumerate(imports)
    ]
    create(connection, "internal.exports", _FILES, files)
    _load_rows(connection, home, imports, has_earlier=has_earlier)

    seen = " UNION ".join(f"SELECT source FROM internal.export_{table}" for table in COLUMNS)
    others = sorted(source for (source,) in connection.execute(seen).fetchall())
    ranks = {name: n for n, name in enumerate(dict.fromkeys([*source_priority(home), *others]))}
    ranked = [{"source": source, "rank": rank} for source, rank in ranks.items()]
    create(connection, "internal.sources", {"source": "VARCHAR", "rank": "INTEGER"}, ranked)

    _merge_workouts(connection, ranks)
    _name_exercises(connection, home)
    connection.execute(Path(__file__).with_name("wearables.sql").read_text("utf-8"))


def _load_rows(
    connection: "DuckDBPyConnection", home: Home, imports: Sequence[Import], *, has_earlier: bool
) -> None:
    had = "SELECT import FROM earlier.internal.exports"
    carried = {key for (key,) in connection.execute(had).fetchall()} if has_earlier else set()
    mend_cache(home, (each for each in imports if each.reader not in carried))
    for table, columns in COLUMNS.items():
        target = f"internal.export_{table}"
        create(connection, target, {"import": "VARCHAR", **columns})
        if carried:
            connection.execute(
                f"INSERT INTO {target} FROM earlier.{target} SEMI JOIN internal.exports "
                "USING (import)"
            )
        new = [each for each in imports if table in each.rows and each.reader not in carried]
        if not new:
            continue
        paths = [str(cache_folder(home) / cache_name(each.reader, table)) for each in new]
        connection.execute(
            f"INSERT INTO {target} SELECT split_part(parse_filename(filename), '.', 1), "
            "* EXCLUDE (filename) FROM read_parquet(?, filename = true, hive_partitioning = false)",
            [[_literal(path) for path in paths]],
        )


def _literal(path: str) -> str:
    """DuckDB takes a path for a pattern."""
    return "".join(f"[{letter}]" if letter in "*?[" else letter for letter in path)


def _merge_workouts(connection: "DuckDBPyConnection", ranks: dict[str, int]) -> None:
    reports = [Report(*row) for row in connection.execute(_REPORTS).fetchall()]
    deleted = {(source, key): file for source, key, file in connection.execute(_DELETED).fetchall()}
    members = [
        {
            "row": report.row,
            "workout_id": f"{workout.reports[0].source}:{workout.reports[0].key}",
            "rank": rank,
            "sport": workout.sport,
            "gives_sets": report is workout.sets_from,
        }
        for workout in merge_workouts(reports, ranks, deleted)
        for rank, report in enumerate(workout.reports)
    ]
    create(connection, "internal.workout_members", _MEMBERS, members)


def _name_exercises(connection: "DuckDBPyConnection", home: Home) -> None:
    from vita_pipeline.wearables.exercises import load_exercises

    catalogue = load_exercises(home.exercises_file)
    printed = connection.execute("SELECT DISTINCT exercise FROM internal.export_sets").fetchall()
    names = [
        {"printed": name, "exercise_id": found.exercise_id}
        for (name,) in printed
        if (found := catalogue.identify(name))
    ]
    columns = {"printed": "VARCHAR", "exercise_id": "VARCHAR"}
    create(connection, "internal.exercise_names", columns, names)
    # Only now, as the catalogue makes a variant when it first meets its name.
    rows = [
        {
            **{name: getattr(each, name) for name in _EXERCISES if name != "exercise"},
            "exercise": each.name,
            "primary_muscles": list(each.primary_muscles),
            "secondary_muscles": list(each.secondary_muscles),
        }
        for each in catalogue.all()
    ]
    create(connection, "exercises", _EXERCISES, rows)

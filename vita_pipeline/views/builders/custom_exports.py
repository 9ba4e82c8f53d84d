"""What some exports hold, for a view that the person has added.

Nothing here may rest on the profile or a report, as such a view need not depend on those.
"""

from collections.abc import Collection
from datetime import date, timedelta

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person, load_settings
from vita_pipeline.imports.listing import load_imports
from vita_pipeline.measures import daily, glucose
from vita_pipeline.measures.goal_levels import GROWING
from vita_pipeline.measures.wording import distance, duration, first_of, lifted, source_name
from vita_pipeline.store import query
from vita_pipeline.trends.markdown import escape, table
from vita_pipeline.trends.rendering import section
from vita_pipeline.views.facts import Newest, kind_of

_DAYS, _WORKOUTS = 28, 10
_NAMES = {
    "resting_hr_bpm": "Resting heart rate",
    "hrv_rmssd_ms": "HRV (RMSSD)",
    "hrv_sdnn_ms": "HRV (SDNN)",
    "rem_sleep_s": "REM sleep",
    "weight_kg": "Weight",
    "body_fat_pct": "Body fat",
    "active_kcal": "Active energy",
    "respiration_per_min": "Breaths",
    "spo2_pct": "SpO2",
    "watch_vo2max": "The watch's VO2 max",
}

_Part = tuple[list[str], list[Newest]]


def describe_exports(home: Home, paths: Collection[str], today: date) -> _Part:
    listed = [each for path, each in load_imports(home).items() if path in paths]
    if not listed:
        return [], []
    person, has_glucose = load_settings(home).person, any("glucose" in e.rows for e in listed)
    parts = [
        _daily(home, [each.sha256 for each in listed], today, person),
        _workouts(home, [each.reader for each in listed], today, person),
        _glucose(home, today) if has_glucose else ([], []),
    ]
    return [block for own, _ in parts for block in own], [each for _, own in parts for each in own]


def _daily(home: Home, exports: list[str], today: date, person: Person) -> _Part:
    sql = """SELECT source, metric, max(date) AS date, arg_max(value, date) AS value
             FROM daily_by_source WHERE date <= ? AND list_contains(?, export_sha256)
             GROUP BY ALL ORDER BY metric, source"""
    rows, newest = [], []
    for row in query(home, sql, [today, exports]):
        metric, source, is_growing = row["metric"], row["source"], row["metric"] in GROWING
        last = today - timedelta(days=is_growing)
        mean = daily.mean(home, metric, first_of(_DAYS, last), last, source=source)
        rows.append(
            [
                _NAMES.get(metric, metric.removesuffix("_s").replace("_", " ").capitalize()),
                source_name(source),
                str(row["date"]),
                daily.show(metric, row["value"], person) + " so far" * (row["date"] > last),
                daily.describe_mean(mean, person) if mean else "",
            ]
        )
        newest.append(Newest(kind_of(metric), source, row["date"]))
    titles = ("Metric", "Source", "Latest", "Value", f"Mean of {_DAYS} days")
    worn = [each for each in newest if each.kind == "wearable"]
    return ["## Daily figures", table(titles, rows)] if rows else [], worn or newest


def _workouts(home: Home, imports: list[str], today: date, person: Person) -> _Part:
    sql = """SELECT id, date, source, sport, duration_s, distance_m FROM activities
             WHERE date <= ? AND list_has_any(sources, (
                 SELECT list(DISTINCT source) FROM internal.export_activities
                 WHERE list_contains(?, import)))
             ORDER BY start_local DESC LIMIT ?"""
    workouts = query(home, sql, [today, imports, _WORKOUTS])
    if not workouts:
        return [], []
    sql = """SELECT workout_id, exercise, max(weight_kg) AS kg,
                    arg_max(reps, (coalesce(weight_kg, 0), reps)) AS reps
             FROM sets WHERE kind != 'warmup' AND reps > 0 AND list_contains(?, workout_id)
             GROUP BY ALL ORDER BY min(position)"""
    lifts: dict[str, list[str]] = {}
    for row in query(home, sql, [[each["id"] for each in workouts]]):
        top = f"{lifted(row['kg'], person)} × {row['reps']}" if row["kg"] else f"× {row['reps']}"
        lifts.setdefault(row["workout_id"], []).append(f"{row['exercise']} {top}")
    rows = [
        [
            str(each["date"]),
            each["sport"],
            duration(each["duration_s"]) if each["duration_s"] else "",
            distance(each["distance_m"], person) if each["distance_m"] else "",
            escape("; ".join(lifts.get(each["id"], ()))),
        ]
        for each in workouts
    ]
    blocks = ["## Latest workouts", table(("Date", "Sport", "Time", "Distance", "Top sets"), rows)]
    return blocks, [Newest("workouts", workouts[0]["source"], workouts[0]["date"])]


def _glucose(home: Home, today: date) -> _Part:
    sql = "SELECT source, max(time)::DATE AS day FROM glucose WHERE time::DATE <= ? GROUP BY 1"
    newest = [Newest("cgm", row["source"], row["day"]) for row in query(home, sql, [today])]
    sentences = glucose.describe_glucose(glucose.load_glucose(home, today), today)
    return section("Glucose", sentences), newest

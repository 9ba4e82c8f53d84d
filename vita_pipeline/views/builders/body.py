"""Body composition trend: fat, lean mass and bone by scans, and apart from them the scale."""

from collections.abc import Sequence
from datetime import date

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person, load_settings
from vita_pipeline.journal.profile import load_profile
from vita_pipeline.measures import daily
from vita_pipeline.measures.weight import (
    Weight,
    describe_scale_fat,
    describe_weight,
    load_weight,
    show_weight_change,
    weight_by_period,
)
from vita_pipeline.measures.wording import ago
from vita_pipeline.store.generations import kept_open
from vita_pipeline.trends import body
from vita_pipeline.trends.changes import describe_trend
from vita_pipeline.trends.markdown import bullets, escape, table
from vita_pipeline.trends.rendering import section
from vita_pipeline.trends.reports import load_reports
from vita_pipeline.trends.series import BODY, Point, Series, load_series
from vita_pipeline.units import KG_PER_LB
from vita_pipeline.views.builders import resting_on
from vita_pipeline.views.facts import Facts

_TABLES = {
    "Fat and lean mass by DEXA": (
        "total_body_fat_pct", "tissue_fat_pct", "total_mass", "fat_tissue", "lean_tissue",
        "visceral_fat_mass",
    ),
    "Bone by DEXA": (
        "bone_mass", "total_bmd", "total_bmd_t_score", "total_bmd_z_score", "spine_bmd",
        "femoral_neck_bmd", "total_hip_bmd", "forearm_bmd", "spine_t_score",
        "femoral_neck_t_score", "total_hip_t_score", "forearm_t_score",
    ),
    "Bioimpedance": (
        "bia_total_body_fat_pct", "bia_total_mass", "bia_fat_tissue", "bia_skeletal_muscle_mass",
    ),
}  # fmt: skip
_CLOSING = (
    "Small changes between scans may be no more than the error of measuring. "
    "Every marker and its report are in `trends/body-composition.md`."
)


def build(home: Home, today: date) -> Facts:
    with kept_open():
        person, scanned = load_settings(home).person, load_series(home, trend=BODY)
        weight = load_weight(home, today)
        blocks = [
            "# Body composition trend",
            *_scans(home, scanned, today, person),
            *_scale(home, weight, today, person),
        ]
        days = (point.date for series in scanned for point in series.points)
        sources = [resting_on.scans(days), resting_on.scale(home, weight)]
    return Facts("\n\n".join(blocks) + "\n", resting_on.resting_on(sources, today))


def _scans(home: Home, scanned: Sequence[Series], today: date, person: Person) -> list[str]:
    if not scanned:
        return ["No body scans yet. Add a DEXA or bioimpedance report with `vita add`."]
    last = max(series.latest.date for series in scanned)
    blocks = [
        f"The last scan was on {last}, {ago(last, today)}.",
        *section("Latest", body.describe_dexa(scanned) + body.describe_bioimpedance(scanned)),
    ]
    by_id = {series.marker_id: series for series in scanned}
    for title, ids in _TABLES.items():
        if members := [by_id[key] for key in ids if key in by_id]:
            blocks += [f"## {title}", _history(members, person)]
            moved = [f"{each.name}: {describe_trend(each)}" for each in members if each.before]
            blocks += [bullets(moved)] * bool(moved)
    bands = body.describe_t_scores(scanned, load_profile(home), load_reports(home, "dexa"))
    return [*blocks, *section("T-scores", bands), _CLOSING]


def _history(members: Sequence[Series], person: Person) -> str:
    def cell(series: Series, point: Point) -> str:
        """Scans are kept in pounds, as in the trend file."""
        if series.unit == "lb" and person.weight_unit == "kg" and point.value is not None:
            kg = f"{point.comparator or ''}{point.value * KG_PER_LB:.{point.decimals or 1}f} kg"
            return escape(f"{series.amount(point)} ({kg})")
        return escape(series.amount(point))

    days = sorted({point.date for series in members for point in series.points})
    rows = (
        [str(day), *(", ".join(cell(s, p) for p in s.points if p.date == day) for s in members)]
        for day in days
    )
    return table(["Date", *(escape(series.name) for series in members)], rows)


def _scale(home: Home, weight: Weight | None, today: date, person: Person) -> list[str]:
    if weight is None:
        return ["No weigh-ins yet. They come with a Garmin or Apple Health export."]
    sentences = describe_weight(weight, person) + describe_scale_fat(home, today, person)
    rows, before = [], None
    for period, mean in weight_by_period(home, today).items():
        change = show_weight_change(mean.value, before, person) if before else ""
        shown = daily.show("weight_kg", mean.value, person)
        rows.append([period, shown, change, str(mean.measured_days)])
        before = mean.value
    history = table(("Period", "Mean weight", "Change", "Weigh-ins"), rows)
    return [*section("On the scale", sentences), *[history] * (len(rows) > 1)]

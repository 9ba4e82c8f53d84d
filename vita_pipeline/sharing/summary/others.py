"""What a summary has besides lab results."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person
from vita_pipeline.ingest.manifest import load_manifest
from vita_pipeline.measures import daily
from vita_pipeline.measures.glucose import describe_glucose, load_glucose
from vita_pipeline.measures.wording import counted, first_of, source_names
from vita_pipeline.sharing.page import Block, Heading, Paragraph, Table, trimmed
from vita_pipeline.sharing.shown import Shown
from vita_pipeline.sharing.summary.labs import is_flagged, latest_table
from vita_pipeline.sharing.summary.sources import Sources
from vita_pipeline.store import query
from vita_pipeline.trends.imaging import load_studies
from vita_pipeline.trends.markdown import listed
from vita_pipeline.trends.reports import OF_ANOTHER_PATIENT

_BODY = (
    "total_body_fat_pct", "tissue_fat_pct", "total_mass", "lean_tissue", "visceral_fat_mass",
    "total_bmd", "total_bmd_z_score", "spine_t_score", "femoral_neck_t_score", "total_hip_t_score",
    "forearm_t_score", "spine_z_score", "femoral_neck_z_score", "total_hip_z_score",
    "bia_total_body_fat_pct", "bia_skeletal_muscle_mass", "vo2_max", "rmr",
)  # fmt: skip
_VITALS = {
    "resting_hr_bpm": "Resting heart rate",
    "hrv_rmssd_ms": "HRV (RMSSD)",
    "hrv_sdnn_ms": "HRV (SDNN)",
    "sleep_s": "Sleep a night",
    "steps": "Steps a day",
    "weight_kg": "Weight",
}
_DAYS, _YEAR = 28, timedelta(weeks=52)
_STUDIES, _NAMED = 6, 8  # the most that are given
# A report that is held whole has its results in no table, and its reason in `review`.
_WAITING = f"""
    SELECT source_file, marker, page FROM internal.readings
    WHERE outcome IN ('doubt', 'held') AND NOT {OF_ANOTHER_PATIENT} ORDER BY source_file, position
"""
_TO_REVIEW = f"""
    SELECT source_file, source_file IN (
        SELECT source_file FROM internal.documents WHERE {OF_ANOTHER_PATIENT}) AS is_foreign
    FROM documents WHERE to_review > 0 ORDER BY document_date DESC NULLS FIRST, source_file
"""


def body(everything: Sequence[Shown], sources: Sources) -> list[Block]:
    chosen = [s for s in everything if not s.is_lab and (s.marker_id in _BODY or is_flagged(s))]
    if not chosen:
        return []
    table = latest_table(chosen, sources)
    titles = [each.replace("Lab's range", "Range") for each in table.titles]
    return [Heading("Body composition and fitness"), *trimmed(titles, table.rows, table.marked)]


def imaging(home: Home, sources: Sources) -> list[Block]:
    studies = sorted(load_studies(home), key=lambda each: each.date or date.min, reverse=True)
    blocks: list[Block] = [Heading("Imaging impressions")] if studies else []
    cited = [
        f"{each.date or 'Undated'}: {each.name} {sources.cite(each.source_file, each.study.page)}"
        for each in studies
    ]
    for each, title in zip(studies[:_STUDIES], cited, strict=False):
        impression = each.study.impression or "No impression was read. See the report."
        blocks += [Heading(title, is_minor=True), Paragraph(impression)]
    if rest := cited[_STUDIES:]:
        blocks.append(Paragraph(f"Other studies: {'; '.join(rest)}.", "small"))
    return blocks


def wearables(home: Home, today: date, person: Person) -> list[Block]:
    rows = []
    for metric, name in _VITALS.items():
        newest = daily.latest(home, metric, today - timedelta(days=metric == "steps"))
        now = newest and daily.mean(home, metric, first_of(_DAYS, newest.date), newest.date)
        if newest and now:
            end, source = newest.date - _YEAR, now.sources[0] if len(now.sources) == 1 else None
            then = daily.mean(home, metric, first_of(_DAYS, end), end, source=source)
            means = (daily.describe_mean(each, person) if each else "" for each in (now, then))
            rows.append(
                (name, next(means), str(newest.date), next(means), source_names(now.sources))
            )
    titles = ("Measure", f"{_DAYS}-day mean", "Up to", "A year before", "From")
    blocks: list[Block] = [Table(titles, rows, widths=(21, 25, 12, 25, 17))] if rows else []
    if sensed := describe_glucose(load_glucose(home, today), today):
        blocks.append(Paragraph(" ".join(sensed)))
    return [Heading("Wearables"), *blocks] if blocks else []


def caution(home: Home) -> list[Block]:
    """For the first page, where "nothing is out of range" must not pass for the whole truth."""
    reports = len(query(home, _TO_REVIEW))
    text = f"Not everything in {counted(reports, 'report')} is included: see “Waiting for review”."
    return [Paragraph(text)] if reports else []


def waiting(home: Home, sources: Sources) -> list[Block]:
    """The tests are named, and their doubtful values are not."""
    files, values = query(home, _TO_REVIEW), query(home, _WAITING)
    counts, rows = Counter(each["source_file"] for each in values), []
    for file in (each["source_file"] for each in files if not each["is_foreign"]):
        names = [*dict.fromkeys(each["marker"] for each in values if each["source_file"] == file)]
        what = f"{counted(counts[file], 'result')}: {listed(names, most=_NAMED)}"
        rows.append((sources.cite(file), what if names else "Its date, or some of its text."))
    blocks: list[Block] = [Table(("Source", "What waits"), rows, widths=(8, 92))] if rows else []
    blocks += [Paragraph("A result that waits is in no table or chart.", "small")] * bool(rows)
    if foreign := sum(each["is_foreign"] for each in files):
        blocks.append(Paragraph(f"{counted(foreign, 'report')} may be another person's."))
    if unread := (manifest := load_manifest(home)) and len(manifest.failures):
        blocks.append(Paragraph(f"{counted(unread, 'file')} could not be opened."))
    return [Heading("Waiting for review"), *blocks] if blocks else []

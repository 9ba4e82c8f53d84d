"""Series as the tables and sentences of a trend file."""

from collections.abc import Sequence

from vita_pipeline.evidence import cite
from vita_pipeline.trends.changes import describe_trend
from vita_pipeline.trends.markdown import bullets, escape, source_label, table
from vita_pipeline.trends.series import UNMAPPED_GROUP, Point, Series
from vita_pipeline.trends.variation import METHOD, judge_change

TITLES = ("Date", "Value", "Unit", "Reference", "Status", "Source")
_VARIATION = (
    "Expected variation is how far apart two results fall, 19 times in 20, from measurement "
    f"error and the body's own fluctuation alone ({cite(METHOD)}). It does not say whether a "
    "change is good or bad, and it is a lower bound for draws years or labs apart."
)


def render_series(all_series: Sequence[Series]) -> list[str]:
    groups: dict[str, list[Series]] = {}
    for series in all_series:
        groups.setdefault(series.group, []).append(series)
    blocks = []
    for group, members in groups.items():
        blocks.append(f"## {escape(group)}")
        if group == UNMAPPED_GROUP:
            blocks.append("These stand as printed. Add one to `markers.toml` to have it converted.")
        for series in members:
            titles, rows = tabulate(series)
            blocks += [
                f"### {escape(series.name)}",
                table(titles, map(_row, rows, series.points)),
                f"**Trend**: {escape(describe_trend(series))}",
            ]
    return blocks


def tabulate(series: Series) -> tuple[list[str], list[list[str]]]:
    """Titles, and a row of plain text for each point. Scans and fitness tests gain a change."""
    titles, rows = list(TITLES), [_cells(series, point) for point in series.points]
    if series.is_lab:
        return titles, rows
    columns = list(zip(titles, *rows, strict=True))
    columns.insert(3, ("Change", *map(series.change_at, series.points)))
    titles, *rows = map(list, zip(*(each for each in columns if any(each[1:])), strict=True))
    return titles, rows


def explain_variation(all_series: Sequence[Series]) -> list[str]:
    """What the term means and whose figures were used; nothing if no change was judged."""
    judged = (judgement for series in all_series if (judgement := judge_change(series)))
    keys = sorted({judgement.band.reference for judgement in judged})
    return [_VARIATION, f"Figures: {'; '.join(map(cite, keys))}."] if keys else []


def section(title: str, sentences: Sequence[str]) -> list[str]:
    return [f"## {title}", bullets(sentences)] if sentences else []


def _cells(series: Series, point: Point) -> list[str]:
    source = source_label(point.source_file, point.page)
    if point.previous:
        source += ", as an earlier result"
    if point.is_converted:
        source += f", printed {point.printed_text} {point.printed_unit or ''}".rstrip()
    unit = series.unit_of(point)
    return [str(point.date), point.shown, unit, point.shown_range, point.shown_status, source]


def _row(cells: Sequence[str], point: Point) -> list[str]:
    row = [*map(escape, cells)]
    if point.is_out_of_range:
        row[1] = f"**{row[1]}**"
    return row

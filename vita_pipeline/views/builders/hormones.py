"""Hormone history: how each hormone has moved over the years."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby

from vita_pipeline.home import Home
from vita_pipeline.measures.wording import ago, counted
from vita_pipeline.trends.changes import describe_trend, observations
from vita_pipeline.trends.critical import is_recent, load_critical
from vita_pipeline.trends.indices.computing import derive
from vita_pipeline.trends.indices.definitions import indices_of
from vita_pipeline.trends.markdown import bullets, escape, table
from vita_pipeline.trends.rendering import explain_variation, section
from vita_pipeline.trends.series import Point, Series, load_series
from vita_pipeline.views.builders import resting_on
from vita_pipeline.views.facts import Facts

_TITLE, _TREND = "# Hormone history", "hormones"


def build(home: Home, today: date) -> Facts:
    measured = load_series(home, trend=_TREND)
    if not measured:
        return Facts(f"{_TITLE}\n\nNo hormone results yet. Add a lab report with `vita add`.\n")
    critical = [c for c in load_critical(home) if c.trend == _TREND and is_recent(c.date, today)]
    days = sorted({point.date for series in measured for point in series.points})
    since = f" since {days[0]}" * (len(days) > 1)
    blocks = [
        _TITLE,
        *(f"**{escape(result.notice)}**" for result in critical),
        f"{counted(len(days), 'draw')}{since}. The last was on {days[-1]}, {ago(days[-1], today)}.",
        *section(
            "Observations",
            observations(measured) or ["No latest result is flagged or outside its range."],
        ),
    ]
    for group in dict.fromkeys(series.group for series in measured):
        blocks += _group(group, [series for series in measured if series.group == group])
    if derived := [each.series for each in derive(home, indices_of(_TREND)) if each.calculations]:
        blocks += _group("Computed by VITA", derived)
    blocks += explain_variation(measured)
    blocks.append("Each result's range and report are in `trends/hormones.md`.")
    newest = resting_on.resting_on([resting_on.labs(measured)], today)
    return Facts("\n\n".join(blocks) + "\n", newest)


def _group(title: str, members: Sequence[Series]) -> list[str]:
    columns = [
        {day: ", ".join(map(_cell, own)) for day, own in groupby(each.points, lambda p: p.date)}
        for each in members
    ]
    days = sorted({day for column in columns for day in column})
    titles = [escape(each.name + f" ({each.unit})" * bool(each.unit)) for each in members]
    rows = ([str(day), *(column.get(day, "") for column in columns)] for day in days)
    trends = (
        f"{each.name}, {each.amount(each.latest)} on {each.latest.date}: {describe_trend(each)}"
        for each in members
    )
    return [f"## {escape(title)}", table(["Date", *titles], rows), bullets(trends)]


def _cell(point: Point) -> str:
    shown = escape(point.shown)
    return f"**{shown}** {point.shown_status}" if point.is_out_of_range else shown

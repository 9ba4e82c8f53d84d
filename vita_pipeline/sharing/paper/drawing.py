"""Draw laid-out charts on the sheets. Shapes and words carry the meaning, so grey will do."""

import math
from dataclasses import dataclass
from datetime import date
from itertools import count, zip_longest

import pymupdf

from vita_pipeline.charts import Days, Drawing, Mark
from vita_pipeline.charts.results import axis_of, lay_out_series
from vita_pipeline.sharing.page import Charts
from vita_pipeline.sharing.paper.sheets import (
    ACCENT,
    ALERT,
    INK,
    INNER,
    MARGIN,
    MUTED,
    RULE,
    Colour,
    Sheets,
    Style,
    measure,
)
from vita_pipeline.sharing.shown import Shown

HEIGHT = 135
_PLOT_HEIGHT, _LEFT, _RIGHT, _GAP, _LABEL = 80, 26, 20, 12, 60
_BAND: Colour = (0.88, 0.94, 0.92)
_WHITE: Colour = (1, 1, 1)
_TICK = Style(6.5, colour=MUTED)
_CORNERS = {
    "square": ((-2, -2), (2, -2), (2, 2), (-2, 2)),
    "diamond": ((0, -3.3), (3.3, 0), (0, 3.3), (-3.3, 0)),
    "below": ((-3, -2), (3, -2), (0, 3.3)),
    "above": ((-3, 2), (3, 2), (0, -3.3)),
}
_KEY = {
    "range": "shaded: the lab's range",
    "diamond": "◆ out of range",
    "below": "▽ below a limit, as in <5",
    "above": "△ above a limit",
    "change": "thick line: a change beyond expected variation",
    "noise": "grey bar: how far variation alone reaches from the result before",
}


@dataclass(frozen=True, slots=True)
class _CountedDays(Days):
    day_one: int

    def ticks(self, most: int) -> list[tuple[float, str]]:
        first, last = (math.ceil(self.start), math.floor(self.end))
        steps = (each * 10**power for power in count() for each in (1, 2, 5))
        step = next(each for each in steps if (last - first) // each < most)
        days = (at - self.day_one + 1 for at in range(first, last + 1))
        chosen = (day for day in days if day == 1 or (day > step / 2 and day % step == 0))
        return [(day + self.day_one - 1, f"day {day}") for day in chosen]


def set_charts(sheets: Sheets, charts: Charts, first_day: date | None) -> None:
    """Two to a row; one alone takes the whole width."""
    across = min(len(charts.series), 2)
    width, kinds = (INNER + _GAP) / across - _GAP, set[str]()
    drawn = [
        (series, drawing, caption)
        for series, caption in zip_longest(charts.series, charts.captions)
        if not (drawing := _lay_out(series, width - _LEFT - _RIGHT, first_day)).is_empty
    ]
    is_named = bool(charts.captions)  # else it stands under a heading of its own
    for start in range(0, len(drawn), across):
        row = drawn[start : start + across]
        titles = [
            measure(_title(each, is_named), Style(8.5, is_named), width) for each, _, _ in row
        ]
        captions = [measure(caption or "", _TICK, width) for _, _, caption in row]
        top = max(each.height for each in titles) + 5
        bottom = top + _PLOT_HEIGHT + 13
        height = bottom + max(each.height for each in captions) + 7
        sheets.make_room(height + 20 * (start + across >= len(drawn)))
        for at, (_, drawing, _) in enumerate(row):
            x = MARGIN + at * (width + _GAP)
            sheets.put(titles[at], x, sheets.y)
            _draw(sheets, drawing, x + _LEFT, sheets.y + top)
            sheets.put(captions[at], x, sheets.y + bottom)
            kinds |= drawing.kinds
        sheets.y += height
    key = measure(" · ".join(text for kind, text in _KEY.items() if kind in kinds), _TICK, INNER)
    sheets.put(key, MARGIN, sheets.y)
    sheets.y += key.height + 4


def _title(series: Shown, is_named: bool) -> str:
    return series.name + f" ({series.unit})" * bool(series.unit) if is_named else series.unit


def _lay_out(series: Shown, width: float, first_day: date | None) -> Drawing:
    days = axis_of(series)
    axis = _CountedDays(days.start, days.end, first_day.toordinal()) if first_day else days
    return lay_out_series(series.recorded, (width, _PLOT_HEIGHT), shown=series, axis=axis)


def _draw(sheets: Sheets, drawing: Drawing, left: float, top: float) -> None:
    def label(text: str, style: Style, x: float, y: float) -> None:
        """`x` is its middle, or the end by which it is aligned."""
        start = x - _LABEL * {"left": 0, "center": 0.5, "right": 1}[style.align]
        sheets.put(measure(text, style, _LABEL), left + start, top + y)

    for tick in drawing.y_ticks:
        label(tick.label, _TICK._replace(align="right"), -3, tick.at - 4)
    for tick in drawing.x_ticks:
        label(tick.label, _TICK._replace(align="center"), tick.at, drawing.height + 2)
    taken: list[Mark] = []
    for mark in reversed(drawing.marks):  # where labels would collide, the later one stands
        if mark.text and all(abs(mark.x - e.x) > 24 or abs(mark.y - e.y) > 8 for e in taken):
            taken.append(mark)
            style = Style(7, True, ALERT if mark.role == "out" else INK)
            if mark.x == drawing.marks[-1].x:  # beside it, clear of the bar of variation
                label(mark.text, style, mark.x + 5, mark.y - 4)
            else:
                label(mark.text, style._replace(align="center"), mark.x, mark.y - 13)
    sheets.paint(lambda page: _paint(page, drawing, pymupdf.Point(left, top)))


def _paint(page: pymupdf.Page, drawing: Drawing, origin: pymupdf.Point) -> None:
    shape = page.new_shape()

    def through(*points: tuple[float, float]) -> None:
        shape.draw_polyline([origin + each for each in points])

    for box in drawing.bands:
        corner = origin + pymupdf.Point(box.x, box.y)
        shape.draw_rect(pymupdf.Rect(corner, corner.x + box.width, corner.y + box.height))
        shape.finish(color=None, fill=_BAND)
    for y in (*(tick.at for tick in drawing.y_ticks), drawing.height):
        through((0, y), (drawing.width, y))
        shape.finish(color=MUTED if y == drawing.height else RULE, width=0.3, closePath=False)
    for tick in drawing.x_ticks:
        through((tick.at, drawing.height), (tick.at, drawing.height + 2))
        shape.finish(color=MUTED, width=0.3, closePath=False)
    for line in drawing.lines:
        through(*line.points)
        shape.finish(
            color=(0.74, 0.76, 0.78) if line.role == "noise" else ACCENT,
            width={"noise": 4, "change": 2.4}.get(line.role, 0.9),
            dashes="[2 2] 0" if line.role == "unsure" else None,
            closePath=False,
        )
    for mark in drawing.marks:
        colour = ALERT if mark.role == "out" else ACCENT
        if mark.symbol == "dot":
            shape.draw_circle(origin + pymupdf.Point(mark.x, mark.y), 1.9)
        else:
            through(*((mark.x + x, mark.y + y) for x, y in _CORNERS[mark.symbol]))
        shape.finish(
            color=colour, fill=_WHITE if mark.symbol in ("below", "above") else colour, width=0.8
        )
    shape.commit()

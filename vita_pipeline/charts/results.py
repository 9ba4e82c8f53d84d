"""A marker's or an index's series as a chart.

    drawing = lay_out_series(series, size=(480, 160))
    drawing = lay_out_series(series, shown=in_units(series, "si", markers))
    small = spark_series(series)

Each result's own range is the band behind it. A result in words has no place on a chart, so a
drawing may be `is_empty`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from vita_pipeline.charts.axes import Days
from vita_pipeline.charts.layers import Datum, Layer, Span, Trace, Whisker
from vita_pipeline.charts.layout import SIZE, SPARK_SIZE, lay_out, without_axes
from vita_pipeline.charts.shapes import Drawing, Role, Symbol
from vita_pipeline.trends.series import Point, Series
from vita_pipeline.trends.variation import judge_change

_LEAST_SHARE, _LEAST_DIGITS = 0.025, 2  # on each side of the middle
_LIMITS: dict[str, Symbol] = {"<": "below", "≤": "below", ">": "above", "≥": "above"}


def lay_out_series(
    series: Series,
    size: tuple[float, float] = SIZE,
    *,
    shown: Series | None = None,
    axis: Days | None = None,
    labels: Sequence[str] = (),
    links: Sequence[str] = (),
) -> Drawing:
    """`shown` is the series in other units. `labels` and `links` hold one for each point."""
    shown = shown or series
    data = _data(shown, labels, links)
    if not data:
        return Drawing(*size)
    layers = [*_ranges(shown), *_noise(series, shown), *_steps(series, shown, data)]
    marks = Trace(list(data.values()), has_line=False)
    return lay_out(axis or Days.around(marks.data), [*layers, marks], size, holding=_least(shown))


def spark_series(series: Series) -> Drawing:
    data = [each._replace(text="") for each in _data(series).values()]
    if not data:
        return Drawing(*SPARK_SIZE)
    marked = [each for each in data[:-1] if each.symbol in _LIMITS.values()] + data[-1:]
    layers = [*_ranges(series), Trace(data, has_marks=False), Trace(marked, has_line=False)]
    return without_axes(lay_out(Days.around(data), layers, SPARK_SIZE, holding=_least(series)))


def axis_of(*all_series: Series) -> Days:
    return Days.around(Datum(point.date, 0) for series in all_series for point in series.points)


def until(series: Series, at: int) -> Series:
    """As it stood when that point was the latest."""
    return replace(series, points=series.points[: at + 1])


def _data(
    series: Series, labels: Sequence[str] = (), links: Sequence[str] = ()
) -> dict[int, Datum]:
    """By the place of each point that is a number."""
    data = {}
    for at, point in enumerate(series.points):
        if (number := point.number) is not None:
            plain: Symbol = "diamond" if point.is_out_of_range else "dot"
            limit = _LIMITS.get((point.comparator or " ")[0])
            data[at] = Datum(
                point.date,
                number,
                labels[at] if labels else "",
                links[at] if links else "",
                limit or plain,
                "out" if point.is_out_of_range else "main",
                point.shown if limit or point is series.latest else "",
            )
    return data


def _least(series: Series) -> list[float]:
    """What the scale must span, so that a step in the last digit does not fill the chart."""
    last = next(point for point in reversed(series.points) if point.number is not None)
    numbers = [point.number for point in series.points if point.number is not None]
    middle = (min(numbers) + max(numbers)) / 2
    digit = 0 if last.decimals is None else 10.0**-last.decimals
    reach = max(abs(middle) * _LEAST_SHARE, _LEAST_DIGITS * digit)
    return [middle - reach if min(numbers) < 0 else max(middle - reach, 0), middle + reach]


def _ranges(series: Series) -> Iterator[Layer]:
    """Each reaches halfway to the next result. Of one day's results, the last one's is drawn."""
    points = list({p.date: p for p in series.points if p.number is not None}.values())
    middles = [(a.date.toordinal() + b.date.toordinal()) / 2 for a, b in pairwise(points)]
    edges = [None, *middles, None]
    for (low, high), grouped in groupby(range(len(points)), key=lambda at: _bounds(points[at])):
        own = list(grouped)
        if low is not None or high is not None:
            label = points[own[-1]].shown_range
            yield Span(low, high, edges[own[0]], edges[own[-1] + 1], label=label)


def _bounds(point: Point) -> tuple[float | None, float | None]:
    """`0-99` has no lower limit worth the room that it would take."""
    return (None if point.ref_low == 0 and point.ref_high else point.ref_low), point.ref_high


def _steps(series: Series, shown: Series, data: dict[int, Datum]) -> Iterator[Layer]:
    last_of_day = {point.date: at for at, point in enumerate(shown.points) if at in data}
    for one, other in pairwise(last_of_day.values()):
        role: Role = "main"
        judged = until(series, other)
        if shown.points[one].comparator or shown.points[other].comparator:
            role = "unsure"
        elif judged.before is series.points[one] and (judgement := judge_change(judged)):
            role = "change" if judgement.verdict == "exceeds" else "main"
        yield Trace([data[one], data[other]], role, has_marks=False)


def _noise(series: Series, shown: Series) -> Iterator[Layer]:
    """Where the latest result could lie if nothing but variation had moved the one before."""
    judgement, before, then = judge_change(series), series.before, shown.before
    if not (judgement and before and then and before.value and then.value is not None):
        return
    # A conversion may have an offset, so a share of one unit is not that share of the other.
    slope = then.rounding / before.rounding if then.rounding and before.rounding else 1
    fall, rise = (before.value * slope * s for s in (judgement.band.fall, judgement.band.rise))
    yield Whisker(shown.latest.date, max(then.value + fall, 0), then.value + rise)

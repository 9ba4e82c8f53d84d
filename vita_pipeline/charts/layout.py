"""Place layers on their axes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import TypeVar

from vita_pipeline.charts.axes import Days, Hours, Values
from vita_pipeline.charts.layers import (
    Bars,
    Datum,
    Layer,
    Ribbon,
    Span,
    Trace,
    When,
    Whisker,
    place_of,
)
from vita_pipeline.charts.shapes import Area, Box, Drawing, Line, Mark, Role, Tick

SIZE, SPARK_SIZE = (720.0, 240.0), (120.0, 32.0)
_X_ROOM, _Y_ROOM = 85, 32  # for one label
_FEW_TICKS = 4  # which fit on a phone
_BAR_SHARE = 0.8

T = TypeVar("T", Datum, tuple[When, float, float])


def lay_out(
    axis: Days | Hours,
    layers: Sequence[Layer],
    size: tuple[float, float] = SIZE,
    *,
    holding: Sequence[float] = (),
) -> Drawing:
    """`size` is the plot's, without its labels. Data beyond the axis is left out.

    The scale also takes in the values of `holding`, so that several charts can share one.
    """
    width, height = size
    layers = [_within(axis, layer) for layer in layers]
    values = [*holding, *(value for layer in layers for value in _values(layer))]
    scale = Values.holding(values, max(4, round(height / _Y_ROOM)))
    plot = _Plot(axis, scale, Drawing(width, height))
    x_ticks = axis.ticks(max(3, int(width // _X_ROOM)))
    plot.drawing.x_ticks.extend(
        Tick(plot.x(at), label, len(x_ticks) > _FEW_TICKS and n % 2 == 1)
        for n, (at, label) in enumerate(x_ticks)
    )
    plot.drawing.y_ticks.extend(Tick(plot.y(at), label) for at, label in scale.ticks())
    for layer in layers:
        plot.add(layer)
    return plot.drawing


def sparkline(
    values: Sequence[tuple[When, float]],
    *,
    gap: float | None = None,
    between: tuple[date, date] | None = None,
) -> Drawing:
    """A line without axes that ends in a mark. `gap` is in days."""
    data = [Datum(when, value) for when, value in values]
    if not data:
        return Drawing(*SPARK_SIZE)
    layers = [Trace(data, has_marks=False, gap=gap), Trace(data[-1:])]
    return without_axes(
        lay_out(Days.between(*between) if between else Days.around(data), layers, SPARK_SIZE)
    )


def without_axes(drawing: Drawing) -> Drawing:
    return replace(drawing, x_ticks=[], y_ticks=[], marks=list(dict.fromkeys(drawing.marks)))


@dataclass(frozen=True, slots=True)
class _Plot:
    axis: Days | Hours
    scale: Values
    drawing: Drawing

    def x(self, when: When) -> float:
        share = (place_of(when) - self.axis.start) / (self.axis.end - self.axis.start)
        return round(min(max(share, 0), 1) * self.drawing.width, 2)

    def y(self, value: float) -> float:
        share = (self.scale.high - value) / (self.scale.high - self.scale.low)
        return round(min(max(share, 0), 1) * self.drawing.height, 2)

    def add(self, layer: Layer) -> None:
        drawing = self.drawing
        match layer:
            case Trace():
                self._trace(layer)
            case Bars(data, role, span):
                half = span * _BAR_SHARE / 2
                for each in data:
                    at, (low, high) = place_of(each.when), sorted((0, each.value))
                    bar = Span(low, high, at - half, at + half, each.role or role, each.label)
                    drawing.bars.append(self._box(bar))
            case Span():
                drawing.bands.extend(box for box in [self._box(layer)] if box.width)
            case Ribbon(steps, role, gap):
                for run in _runs(steps, gap):
                    top = [(self.x(when), self.y(high)) for when, _, high in run]
                    bottom = [(self.x(when), self.y(low)) for when, low, _ in reversed(run)]
                    drawing.areas.append(Area(top + bottom, role))
            case Whisker(when, low, high, role):
                drawing.lines.append(Line([(self.x(when), self.y(v)) for v in (low, high)], role))

    def _trace(self, trace: Trace) -> None:
        for run in _runs(trace.data, trace.gap):
            is_joined = trace.has_line and len(run) > 1
            if is_joined:
                points = [(self.x(each.when), self.y(each.value)) for each in run]
                self.drawing.lines.append(Line(points, trace.role))
            if trace.has_marks or not is_joined:
                self.drawing.marks.extend(self._mark(each, trace.role) for each in run)

    def _mark(self, datum: Datum, role: Role) -> Mark:
        x, y = self.x(datum.when), self.y(datum.value)
        return Mark(x, y, datum.symbol, datum.role or role, datum.label, datum.link, datum.text)

    def _box(self, span: Span) -> Box:
        left = 0 if span.start is None else self.x(span.start)
        right = self.drawing.width if span.end is None else self.x(span.end)
        top = 0 if span.high is None else self.y(span.high)
        bottom = self.drawing.height if span.low is None else self.y(span.low)
        width, height = round(right - left, 2), max(round(bottom - top, 2), 0)
        return Box(left, top, width, height, span.role, span.label)


def _within(axis: Days | Hours, layer: Layer) -> Layer:
    def is_in(when: When) -> bool:
        return axis.start <= place_of(when) <= axis.end

    if isinstance(layer, Ribbon):
        return layer._replace(data=[each for each in layer.data if is_in(each[0])])
    if isinstance(layer, Trace | Bars):
        return layer._replace(data=[each for each in layer.data if is_in(each.when)])
    return layer


def _values(layer: Layer) -> list[float]:
    if isinstance(layer, Span | Whisker):
        return [each for each in (layer.low, layer.high) if each is not None]
    if isinstance(layer, Ribbon):
        return [each for _, low, high in layer.data for each in (low, high)]
    return [each.value for each in layer.data] + [0.0] * isinstance(layer, Bars)


def _runs(data: Sequence[T], gap: float | None) -> Iterator[list[T]]:
    run: list[T] = []
    for each in data:
        if run and gap is not None and place_of(each[0]) - place_of(run[-1][0]) > gap:
            yield run
            run = []
        run.append(each)
    if run:
        yield run

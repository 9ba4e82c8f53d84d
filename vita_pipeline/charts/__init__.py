"""Charts as plain shapes, which the web app draws as SVG and a summary as PDF.

    from vita_pipeline.charts import Datum, Days, Trace, lay_out, sparkline
    from vita_pipeline.charts.results import lay_out_series

    weights = [Datum(date(2026, 1, 5), 81.2), Datum(date(2026, 1, 9), 80.7)]
    drawing = lay_out(Days.around(weights), [Trace(weights)], size=(480, 160))
    small = sparkline([(each.when, each.value) for each in weights])
    ldl = lay_out_series(series, size=(480, 160))

`shapes` says what a drawing holds, and `units` gives a series in SI units.
"""

from vita_pipeline.charts.axes import Days, Hours
from vita_pipeline.charts.layers import Bars, Datum, Layer, Ribbon, Span, Trace, Whisker
from vita_pipeline.charts.layout import lay_out, sparkline
from vita_pipeline.charts.shapes import Area, Box, Drawing, Line, Mark, Tick

__all__ = [
    "Area",
    "Bars",
    "Box",
    "Datum",
    "Days",
    "Drawing",
    "Hours",
    "Layer",
    "Line",
    "Mark",
    "Ribbon",
    "Span",
    "Tick",
    "Trace",
    "Whisker",
    "lay_out",
    "sparkline",
]

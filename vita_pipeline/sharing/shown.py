"""A series in the reader's units, which is still judged in the record's."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from vita_pipeline.charts.units import System, in_units
from vita_pipeline.markers import Marker
from vita_pipeline.trends.series import Series


@dataclass(frozen=True, slots=True, kw_only=True)
class Shown(Series):
    recorded: Series


def show(series: Series, units: System, markers: Mapping[str, Marker]) -> Shown:
    shown = in_units(series, units, markers)
    return Shown(
        **{each.name: getattr(shown, each.name) for each in fields(Series)}, recorded=series
    )

"""One marker or index: its chart, and a row for each result."""

from collections.abc import Sequence
from dataclasses import dataclass

from vita_pipeline.charts import Drawing
from vita_pipeline.charts.results import lay_out_series, until
from vita_pipeline.charts.units import describe_in_units
from vita_pipeline.corrections.log import TYPED_IN
from vita_pipeline.trends.indices.computing import Calculation
from vita_pipeline.trends.markdown import source_label
from vita_pipeline.trends.series import Point, Series
from vita_pipeline.trends.variation import judge_change
from vita_pipeline.web.pages.trends.figures import Figure, Key
from vita_pipeline.web.pages.trends.overview import Status, status_of
from vita_pipeline.web.pages.trends.results import Results
from vita_pipeline.web.rendering import day
from vita_pipeline.web.site import Visit

_VERDICTS = {"within": "within expected variation", "exceeds": "exceeds expected variation"}
_FASTING = {True: "Fasting", False: "Not fasting", None: ""}
_KEYS: dict[str, Key] = {
    "range": ("band", "range", "The report's own range"),
    "diamond": ("diamond", "out", "Out of range"),
    "below": ("below", "main", "Somewhere below this value"),
    "above": ("above", "main", "Somewhere above this value"),
    "change": ("line", "change", "Exceeds expected variation"),
    "noise": ("line", "noise", "Expected variation from the result before"),
}


@dataclass(frozen=True, slots=True)
class Entry:
    point: Point  # in the units shown
    amount: str
    status: Status | None
    change: str
    verdict: str
    fasting: str
    printed: str  # if not as shown
    source: str
    link: str
    inputs: Sequence[tuple[str, str]]  # of an index, each with its link

    @property
    def label(self) -> str:
        point = self.point
        limits = f"range {point.shown_range}" if point.shown_range else ""
        lines = [
            (self.amount, day(point.date)),
            (self.status and self.status.text, limits),
            (self.change, self.verdict),
            (point.lab_name, self.fasting.lower()),
        ]
        return "\n".join(filter(None, (" · ".join(filter(None, line)) for line in lines)))


def entries_of(visit: Visit, results: Results, key: str, series: Series) -> list[Entry]:
    shown, entries = results.shown(visit, series), []
    for at, (own, point) in enumerate(zip(series.points, shown.points, strict=True)):
        judgement, change = judge_change(until(series, at)), shown.change_at(point)
        inputs = []
        if series.is_derived:
            inputs = _inputs(visit, results, results.derived[key].calculations[at])
        printed = f"{point.printed_text} {point.printed_unit or ''}".strip()
        is_typed = point.source_file == TYPED_IN
        source = "Typed in" if is_typed else source_label(point.source_file, point.page)
        entries.append(
            Entry(
                point,
                shown.amount(point),
                status_of(point),
                change,
                _VERDICTS[judgement.verdict] if judgement and change else "",
                _FASTING[point.fasting],
                printed if point.is_converted and not series.is_derived else "",
                source + ", as an earlier result" * point.previous,
                inputs[0][1] if inputs else results.source(series, own),
                inputs,
            )
        )
    return entries


def figure_of(
    visit: Visit,
    results: Results,
    series: Series,
    entries: Sequence[Entry],
    size: tuple[float, float],
    address: str = "",
) -> Figure:
    shown = results.shown(visit, series)
    labels, links = [each.label for each in entries], [each.link for each in entries]
    drawing = lay_out_series(series, size, shown=shown, labels=labels, links=links)
    sentences = [describe_in_units(series, shown)]
    return Figure(series.name, shown.unit, drawing, _legend(drawing), sentences, address=address)


def _legend(drawing: Drawing) -> list[Key]:
    kinds = drawing.kinds
    return [key for kind, key in _KEYS.items() if kind in kinds]


def _inputs(visit: Visit, results: Results, calculation: Calculation) -> list[tuple[str, str]]:
    found = []
    for marker, point in calculation.inputs:
        own = Series(marker.id, marker.name, marker.group, marker.unit, [point], marker.trend)
        shown = results.shown(visit, own)
        link = results.source_of_input(marker.id, point)
        found.append((f"{marker.name} {shown.amount(shown.latest)}", link))
    facts = [f"age {v}" if k == "age_years" else str(v) for k, v in calculation.person.items()]
    return found + [(text, "") for text in (*facts, calculation.caveat) if text]

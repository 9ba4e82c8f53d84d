"""The record's series, with what the pages say beside them."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import quote

from vita_pipeline.charts.units import in_units
from vita_pipeline.documents.language.vocabulary import plain_words
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.markers import Marker
from vita_pipeline.store.generations import connect, current_generation
from vita_pipeline.trends.critical import Critical, recent_critical
from vita_pipeline.trends.indices.computing import Derived, derive
from vita_pipeline.trends.indices.definitions import INDICES
from vita_pipeline.trends.overdue import find_overdue, resolve_intervals
from vita_pipeline.trends.series import READINGS, Point, Series, load_series
from vita_pipeline.web.pages.trends.choices import system_of
from vita_pipeline.web.site import Visit

T = TypeVar("T")


@dataclass(slots=True)
class Results:
    series: dict[str, Series] = field(default_factory=dict)  # by the last part of the address
    derived: dict[str, Derived] = field(default_factory=dict)
    markers: Mapping[str, Marker] = field(default_factory=dict)
    overdue: dict[str, int] = field(default_factory=dict)  # with the interval in days
    critical: list[Critical] = field(default_factory=list)
    waiting: Counter[str | None] = field(default_factory=Counter)  # for review, by marker
    ids: dict[tuple[object, Point], str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def source(self, series: Series, point: Point) -> str:
        """The address of the page that shows the value outlined."""
        found = self.ids.get((series.marker_id or plain_words(series.name), point))
        return f"/documents/result/{quote(found, safe='')}" if found else ""

    def source_of_input(self, marker_id: str, point: Point) -> str:
        """An index may rest on a report's repeat of a value, which the series has only once."""
        series = self.series.get(marker_id)
        same = [each for each in series.points if each.date == point.date] if series else []
        nearest = sorted(same, key=lambda p: (p != point, abs((p.value or 0) - (point.value or 0))))
        return self.source(series, nearest[0]) if series and nearest else ""

    def shown(self, visit: Visit, series: Series) -> Series:
        return in_units(series, system_of(visit, series), self.markers)


def results_of(visit: Visit) -> Results:
    return visit.kept("trends", lambda: _load(visit))


def has_record(visit: Visit) -> bool:
    return current_generation(visit.home) is not None


def attempt(problems: list[str], work_out: Callable[[], list[T]]) -> list[T]:
    """A mistyped file costs the page only the part that rests on it."""
    try:
        return work_out()
    except VitaError as error:
        problems += [str(error)] * (str(error) not in problems)
        return []


def _load(visit: Visit) -> Results:
    home, found = visit.home, Results()
    found.markers = dict(attempt(found.problems, lambda: [*home_catalogue(home).markers.items()]))
    if found.problems or not has_record(visit):
        found.derived = {index.id: Derived(index) for index in INDICES}
        return found
    everything = load_series(home)
    found.series = {_key(each): each for each in everything}
    found.critical = recent_critical(home)
    found.overdue = dict(attempt(found.problems, lambda: _overdue(visit, found.series)))
    derived = attempt(found.problems, lambda: derive(home, INDICES))
    derived = derived or derive(home, [index for index in INDICES if not index.person])
    found.derived = {each.index.id: each for each in derived}
    _add_ids(home, found)
    return found


def _key(series: Series) -> str:
    unit = "".join(series.unit.lower().split())
    return series.marker_id or f"other-{fingerprint(series.name.casefold(), unit)[:10]}"


def _overdue(visit: Visit, all_series: Mapping[str, Series]) -> list[tuple[str, int]]:
    intervals = resolve_intervals(visit.home, visit.settings.labs)
    return [
        (key, entry.interval_days)
        for entry in find_overdue(list(all_series.values()), intervals, visit.today)
        for key, series in all_series.items()
        if series.group == entry.panel
        and (series.name in entry.markers if entry.markers else key not in intervals.markers)
    ]


def _add_ids(home: Home, found: Results) -> None:
    with connect(home) as connection:
        rows = connection.execute(
            f"""SELECT id, outcome, marker_id, marker, specimen, {", ".join(Point._fields)}
                FROM ({READINGS}) WHERE outcome IN ('result', 'text', 'unmapped', 'doubt')"""
        ).fetchall()
    for result_id, outcome, marker_id, name, specimen, *values in rows:
        if outcome == "doubt":
            found.waiting[marker_id] += 1
        elif marker_id in found.markers:
            found.ids[marker_id, Point._make(values)] = result_id
        else:
            whole = name if specimen in (None, "blood") else f"{name} ({specimen})"
            found.ids[plain_words(whole), Point._make(values)] = result_id

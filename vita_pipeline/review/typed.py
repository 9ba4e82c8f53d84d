"""Check what a person types for a result before it enters the record."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from vita_pipeline.corrections.amending import VOUCHED, amended, bounds_of, parse_value
from vita_pipeline.documents.extraction import Result
from vita_pipeline.documents.labs.ranges import read_range
from vita_pipeline.documents.language.dates import find_dates
from vita_pipeline.documents.measurement import measure
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.journal.profile import load_profile
from vita_pipeline.markers import Catalogue
from vita_pipeline.review.items import find_marker


@dataclass(frozen=True, slots=True)
class Typed:
    value: str | None = None
    unit: str | None = None
    marker: str | None = None
    day: date | None = None
    reference_range: str | None = None
    force: bool = False  # take a value outside the plausible limits

    @property
    def is_empty(self) -> bool:
        return self == Typed(force=self.force)


def parse_day(text: str, *, today: date, born: date | None = None) -> date:
    dates = [printed for _, _, printed in find_dates(text)]
    day = today if text.lower() == "today" else dates[0].on(None) if len(dates) == 1 else None
    if day is None:
        raise VitaError(f"{text!r} does not settle a day. Write it like 2026-05-14.")
    if day > today:
        raise VitaError(f"{day} is in the future.")
    if born and day < born:
        raise VitaError(f"{day} is before the birth date in the profile, {born}.")
    return day


def day_in(home: Home, text: str) -> date:
    """A day in the life of this home's person."""
    return parse_day(text, today=load_settings(home).today(), born=load_profile(home).birth_date)


def values_for(result: Result, typed: Typed, catalogue: Catalogue) -> dict[str, Any]:
    """The values of a correction that makes `result` what was typed, and can be trusted."""
    values = result.model_dump(include=set(VOUCHED))
    if typed.value is not None:
        values |= parse_value(typed.value)
    if typed.unit is not None:
        values["unit"] = typed.unit.strip() or None
    if typed.marker:
        named = find_marker(catalogue, typed.marker, values["unit"])
        values["marker_id"] = named.id
        if named.forms or not values["marker"]:
            values["marker"] = typed.marker  # for urea, the name says what a mass weighs
    elif values["marker_id"] is None:
        marker = catalogue.identify(values["marker"], unit=values["unit"], specimen=result.specimen)
        values["marker_id"] = marker.id if marker else None
    if typed.day:
        values["date"] = typed.day.isoformat()
    if typed.reference_range is not None:
        if typed.reference_range and not _is_range(typed.reference_range):
            raise VitaError(f"{typed.reference_range!r} is no range. Write it like 70-99 or <200.")
        values["reference_range"] = typed.reference_range or None
    _check(amended(result, values, catalogue), typed, catalogue)
    return values


def own_part(values: dict[str, Any], result: Result, typed: Typed) -> dict[str, Any]:
    """Without what an earlier correction has set, so that either can be taken back alone."""
    if not result.corrections:
        return values
    given = {"value": typed.value, "comparator": typed.value, "unit": typed.unit}
    return {k: v for k, v in values.items() if given.get(k) or v != getattr(result, k)}


def describe(values: dict[str, Any]) -> str:
    parts = (values["marker"], f"{values['comparator'] or ''}{values['value']}", values["unit"])
    return " ".join(part for part in parts if part)


def _is_range(text: str) -> bool:
    bounds = bounds_of(text)
    if bounds and bounds.low is not None and bounds.high is not None:
        return bounds.low <= bounds.high
    intervals = read_range([(None, text)]).intervals
    return bool(bounds) or len(intervals) > 1


def _check(result: Result, typed: Typed, catalogue: Catalogue) -> None:
    marker = catalogue.markers.get(result.marker_id or "")
    if marker is None:
        return
    if isinstance(result.value, str):
        if typed.value is not None and not marker.text and not typed.force:
            raise VitaError(f"{marker.name} takes a number, and {result.value!r} is none.")
        return
    measurement = measure(result, catalogue)
    if measurement is None:
        cause = f"cannot be in {result.unit}" if result.unit else "needs a unit"
        raise VitaError(f"{marker.name} {cause}. Give one with --unit, such as {marker.unit!r}.")
    if not measurement.is_plausible and not typed.force:
        raise VitaError(
            f"{result.value} {result.unit or ''} is not a plausible {marker.name}. "
            "Check the value and the unit; --force takes it all the same."
        )

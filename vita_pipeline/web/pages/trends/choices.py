"""What the address chooses: units, a period, and what lies beside a chart."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple
from urllib.parse import urlencode

from vita_pipeline.charts.units import System
from vita_pipeline.measures.wording import first_of
from vita_pipeline.trends.series import Series
from vita_pipeline.web.site import Visit

UNITS = {"us": "US units", "si": "SI units"}
_PERIODS = {"1m": ("1 month", 30), "3m": ("3 months", 91), "1y": ("1 year", 364)}
_PERIODS |= {"3y": ("3 years", 1092), "all": ("All", 0)}
_KEPT = ("units", "period", "beside", "q", "days", "until", "name")


class Option(NamedTuple):
    address: str
    name: str
    is_chosen: bool


@dataclass(frozen=True, slots=True)
class Switch:
    label: str
    chosen: str
    options: list[Option]


def asked(visit: Visit, name: str, among: Mapping[str, object]) -> str | None:
    """A value that is none of the choices counts as not given."""
    value = visit.request.query_params.get(name)
    return value if value in among else None


def system_of(visit: Visit, series: Series | None = None) -> System:
    """As the address says, else as the settings do: a scan's masses are in the scale's unit."""
    person = visit.settings.person
    if chosen := asked(visit, "units", UNITS):
        return "si" if chosen == "si" else "us"
    if series and not series.is_lab:
        return "si" if person.weight_unit == "kg" else "us"
    return person.lab_units


def switch(
    visit: Visit, name: str, label: str, names: Mapping[str, str], usual: str, **also: object
) -> Switch:
    chosen = asked(visit, name, names) or usual
    options = [
        Option(address(visit, **also, **{name: k}), v, k == chosen) for k, v in names.items()
    ]
    return Switch(label, chosen, options)


def address(visit: Visit, **changed: object) -> str:
    """Of this page, with its other choices as they are."""
    given = visit.request.query_params
    return "?" + urlencode({name: given[name] for name in _KEPT if given.get(name)} | changed)


def carried(visit: Visit) -> str:
    """For links to other trends, so that chosen units stay chosen."""
    units = asked(visit, "units", UNITS)
    return f"?units={units}" if units else ""


def period(visit: Visit, usual: str, newest: date | None) -> Switch:
    """Where the usual period has nothing, it opens on all that there is."""
    is_old = newest is not None and newest < first_day(usual, visit.today)
    names = {key: name for key, (name, _) in _PERIODS.items()}
    return switch(visit, "period", "Period", names, "all" if is_old else usual)


def first_day(chosen: str, today: date) -> date:
    days = _PERIODS[chosen][1]
    return first_of(days, today) if days else date.min

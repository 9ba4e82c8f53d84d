"""How fresh the views and the sources behind them are, for the badges."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from vita_pipeline.home import clock
from vita_pipeline.views.freshness import View, check_views, describe_overdue, is_overdue
from vita_pipeline.web.site import Visit

_KINDS = {
    "wearable": "Wearable",
    "workouts": "Workouts",
    "weight": "Weight",
    "cgm": "Glucose",
    "labs": "Labs",
    "scans": "Scans",
}


@dataclass(frozen=True, slots=True)
class Age:
    name: str
    newest: date
    overdue: str | None  # why, if it is


def views_of(visit: Visit) -> dict[str, View]:
    """Time alone makes a view stale, so they are checked again each minute."""
    version = visit.version, clock.now().replace(second=0, microsecond=0)
    return visit.site.keeper.kept(version, "views", lambda: check_views(visit.home))


def ages_of(views: Iterable[View]) -> list[Age]:
    sources = [age for view in views if view.stamp for age in view.stamp.sources]
    newest, now = {age.kind: age for age in sorted(sources, key=lambda e: e.newest)}, clock.now()
    return [
        Age(name, age.newest, describe_overdue(age) if is_overdue(age, now) else None)
        for kind, name in _KINDS.items()
        if (age := newest.get(kind))
    ]

"""Find what a person wants to share, and make its copy."""

from dataclasses import replace
from typing import Literal, NamedTuple

from vita_pipeline.charts.units import System
from vita_pipeline.documents.language.vocabulary import plain_words
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.markers import load_catalogue
from vita_pipeline.sharing.copies import days, results, training
from vita_pipeline.sharing.copies.views import VIEWS
from vita_pipeline.sharing.page import Block, Page, Paragraph, Table
from vita_pipeline.store import query
from vita_pipeline.store.generations import kept_open
from vita_pipeline.training.sessions import listing
from vita_pipeline.training.sessions.verdicts import has_card, load_cards
from vita_pipeline.trends.contents import IMAGING
from vita_pipeline.trends.files import TRENDS
from vita_pipeline.trends.indices.computing import derive
from vita_pipeline.trends.indices.definitions import INDICES, indices_of
from vita_pipeline.trends.lookup import find_series
from vita_pipeline.trends.series import Series, load_series
from vita_pipeline.views.registry import load_registry

Kind = Literal["trend", "view", "session"]

KINDS: dict[str, Kind] = {
    "trend": "trend",
    "view": "view",
    "session": "session",
    "review": "session",
}
REMOVED = (
    "names, birth date, age and sex; file names; labs, facilities, methods and clinicians; places; "
    "ids; notes, goals and the names of workouts; a report's own sentences"
)
_HAS = """SELECT EXISTS (FROM imaging) AS studies, EXISTS (FROM daily) AS days,
                 EXISTS (FROM activities) AS workouts"""
_MARKERS = "SELECT marker_id FROM results UNION SELECT marker_id FROM other_results"
_SHORT_NAMES = {"week": "week-summary", "training": "training-status", "now": "current-status"}


class NoCopyError(VitaError):
    """What was named exists, and has nothing that a copy could hold."""


class Copy(NamedTuple):
    page: Page
    file_stem: str  # of VITA's own words
    remains: str

    @property
    def has_units(self) -> bool:
        """Whether it has results that US and SI units may tell apart."""
        tables = (each for each in self.page.blocks if isinstance(each, Table))
        return any("Value" in each.titles for each in tables)


def offers(home: Home) -> dict[str, dict[str, str]]:
    """Titles by `kind/name`, in groups: what the record has data for."""
    [has] = query(home, _HAS)
    known = {row["marker_id"] for row in query(home, _MARKERS)}
    markers = [each for each in load_catalogue().markers.values() if each.id in known]
    trends = {each.trend for each in markers} | ({IMAGING} if has["studies"] else set())
    views = ["week-summary", "training-status"] * (has["days"] or has["workouts"])
    views += ["health-snapshot"] * bool(markers)
    groups = {
        "Reviews": {f"view/{name}": VIEWS[name][0] for name in views}
        | ({"session/": "The last workout"} if has["workouts"] else {}),
        "Groups of trends": {f"trend/{name}": TRENDS[name] for name in TRENDS if name in trends},
        "One marker": {
            f"trend/{m.id}": m.name for m in sorted(markers, key=lambda m: m.name.lower())
        },
    }
    return {title: group for title, group in groups.items() if group}


def guess_kind(home: Home, name: str) -> Kind:
    if _slug(name) in (*VIEWS, *_SHORT_NAMES, *load_registry(home).views):
        return "view"
    is_day = name[:1].isdigit() or name.lower() in ("today", "yesterday")
    is_day = is_day and bool(listing.read_day(name, load_settings(home).today()))
    return "session" if is_day or listing.find_by_id(home, name) else "trend"


def make_copy(
    home: Home,
    kind: Kind,
    name: str,
    *,
    has_relative_dates: bool = False,
    units: System | None = None,
) -> Copy:
    with kept_open():
        if kind == "session":
            title, blocks = _session(home, name)
        else:
            title, blocks = (_trend if kind == "trend" else _view)(
                home, name, units or load_settings(home).person.lab_units
            )
    if not blocks:
        raise NoCopyError(f"{title} has no data to share yet. Add a report or an export first.")
    page = days.timeless(Page(title, blocks))
    dates = "calendar dates"
    closing = "A copy from VITA, without names, sources or notes."
    if has_relative_dates:
        page, dates = days.counted_from_first(page), "the days between measurements"
        closing += " Days are counted from the first one in it."
    remains = (
        f"the health facts themselves: values, reference ranges, flags, catalogue names of tests "
        f"and exercises, makers of devices, and {dates}. Ranges and computed indices can hint at "
        "sex, age and lab, and someone who knows the figures can recognize them"
    )
    page = replace(page, blocks=[*page.blocks, Paragraph(closing, "small")])
    return Copy(page, "-".join(plain_words(title)), remains)


def _slug(name: str) -> str:
    return "-".join(plain_words(name.removeprefix("trends/").removesuffix(".md")))


def _trend(home: Home, name: str, units: System) -> tuple[str, list[Block]]:
    if (slug := _slug(name)) == IMAGING:
        return TRENDS[slug], results.studies(home)
    if slug in TRENDS:
        derived = [each.series for each in derive(home, indices_of(slug)) if each.calculations]
        return TRENDS[slug], results.histories([*load_series(home, trend=slug), *derived], units)
    series = results.scrub(_series(home, name), units)
    computed = [Paragraph("VITA computed these from other results.")] * series.is_derived
    return series.name, [*computed, *results.history(series)]


def _series(home: Home, name: str) -> Series:
    """A page links by id, and a person types a name."""
    by_id = load_series(home, key=name)
    by_id = by_id or [each.series for each in derive(home, [i for i in INDICES if i.id == name])]
    return by_id[0] if by_id and by_id[0].points else find_series(home, name)[0].series


def _view(home: Home, name: str, units: System) -> tuple[str, list[Block]]:
    slug = _SHORT_NAMES.get(_slug(name), _slug(name))
    if slug not in VIEWS:
        is_view = name in load_registry(home).views
        cause = "consists of your own words, and has no copy" if is_view else "is no view"
        error = NoCopyError if is_view else VitaError
        raise error(f"{name!r} {cause}. These can be shared: {', '.join(VIEWS)}.")
    settings, (title, build) = load_settings(home), VIEWS[slug]
    return title, build(home, settings.today(), settings.person, units)


def _session(home: Home, name: str) -> tuple[str, list[Block]]:
    found = listing.find_sessions(home, name or None, load_settings(home).today())
    done = [each for each in found if has_card(each.match)]
    if not done:
        raise NoCopyError("\n".join(map(listing.why_no_card, found)))
    cards = zip(done, load_cards(home, done), strict=True)
    return "Session review", [block for each in cards for block in training.card_blocks(*each)]

"""Put the summary together: who and when, what is pressing, then the rest."""

from datetime import date
from typing import NamedTuple

from vita_pipeline.charts.units import System
from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.journal.profile import load_profile
from vita_pipeline.sharing.copies.days import timeless
from vita_pipeline.sharing.page import Block, Page, Paragraph
from vita_pipeline.sharing.shown import show
from vita_pipeline.sharing.summary import labs, others
from vita_pipeline.sharing.summary.sources import Sources
from vita_pipeline.store.generations import kept_open
from vita_pipeline.trends.critical import recent_critical
from vita_pipeline.trends.series import load_series

_LONGEST_NAME = 120
_ABOUT = (
    "Software read these values from the patient's own reports: check the source before acting on "
    "one. [1] p. 2 is page 2 of report 1, as listed at the end; with * the report quotes it as an "
    "earlier result. Ranges are the labs' own, and results are converted to {} units. Medications, "
    "allergies and diagnoses are not part of this summary."
)


class Summary(NamedTuple):
    content: bytes
    pages: int
    file_stem: str


def make_summary(home: Home, *, name: str = "", units: System | None = None) -> Summary:
    from vita_pipeline.sharing.paper.setting import as_pdf

    today, name = load_settings(home).today(), name.strip()[:_LONGEST_NAME]
    with kept_open():
        page = summary_page(home, today, name=name, units=units)
    footer = " · ".join(filter(None, [name, f"Health summary as of {today}", "Made with VITA"]))
    return Summary(*as_pdf(page, footer=footer), f"health-summary-{today}")


def summary_page(home: Home, today: date, *, name: str = "", units: System | None = None) -> Page:
    units, markers, sources = (
        units or load_settings(home).person.lab_units,
        home_catalogue(home).markers,
        Sources(home),
    )
    everything = [show(each, units, markers) for each in load_series(home)]
    tests = [each for each in everything if each.is_lab]
    last_draw = max((each.latest.date for each in tests), default=None)
    blocks: list[Block] = [
        *_who(home, name, today, last_draw),
        *(Paragraph(each.notice, "alert") for each in recent_critical(home)),
        Paragraph(_ABOUT.format(units.upper()), "small"),
        *others.caution(home),
        *(labs.flagged(tests, today, sources) if tests else []),
        *labs.changes(tests, last_draw or today, sources),
        *labs.charts(tests, last_draw or today, sources),
        *others.imaging(home, sources),
        *others.body(everything, sources),
        *others.wearables(home, today, load_settings(home).person),
        *others.waiting(home, sources),
        *labs.panels(tests, sources),
    ]
    return timeless(Page("Health summary", [*blocks, *sources.listing()]))


def _who(home: Home, name: str, today: date, last: date | None) -> list[Block]:
    profile = load_profile(home)
    born = profile.birth_date and f"born {profile.birth_date} (age {profile.age_on(today)})"
    facts = [born, profile.sex, profile.height_cm and f"{profile.height_cm:g} cm"]
    who = ", ".join(each for each in facts if each).capitalize()
    drawn = f"The last lab test was on {last}." if last else "No lab results yet."
    return [
        Paragraph(name or "Name: " + "_" * 36, "name"),
        Paragraph(" ".join(filter(None, [who and f"{who}.", f"As of {today}.", drawn]))),
    ]

"""Results rebuilt from their numbers and VITA's own words. No printed text is carried over."""

import re
from collections.abc import Sequence
from dataclasses import replace

from vita_pipeline.charts.units import System, describe_in_units
from vita_pipeline.documents.imaging.words import words as imaging_words
from vita_pipeline.documents.language.vocabulary import phrases
from vita_pipeline.home import Home
from vita_pipeline.markers import load_catalogue
from vita_pipeline.markers.units import readings
from vita_pipeline.measures.wording import counted
from vita_pipeline.sharing.page import Block, Charts, Heading, Paragraph, section, trimmed
from vita_pipeline.sharing.shown import Shown, show
from vita_pipeline.trends.changes import observations
from vita_pipeline.trends.conditions import changed_conditions
from vita_pipeline.trends.imaging import load_studies
from vita_pipeline.trends.series import Point, Series

_FIGURES = re.compile(
    r"(?:[<>≤≥]=? ?)?(?:1 ?: ?\d{1,5}"
    r"|\d{1,3}(?:[.,]\d{1,3})?(?: ?[-–] ?\d{1,3}(?:[.,]\d{1,3})?)?\+?)"
    r"|\+{1,4}|\+/-"
)
_LEFT_OUT = "(words left out)"


def is_known(series: Series) -> bool:
    """The name of any other test is a report's text or the person's own."""
    return series.is_derived or series.marker_id in load_catalogue().markers


def scrub(series: Series, units: System) -> Shown:
    return show(_scrubbed(series), units, load_catalogue().markers)


def _scrubbed(series: Series) -> Series:
    points = [_point(each) for each in series.points]
    # That the lab or method changed bears on a change of value. Which they were does not.
    changed, before = changed_conditions(series), series.before
    at = max((n for n, each in enumerate(series.points) if each is before), default=-1)
    for place, word in ((at, "one"), (-1, "another")):
        lab, method = (word if each in changed else None for each in ("lab", "method"))
        points[place] = points[place]._replace(lab_name=lab, method=method)
    if is_known(series):
        return replace(series, points=points)
    name = "A test outside the catalogue"
    return Series(None, name, "", _unit(series.unit), points, series.trend)


def scrub_known(everything: Sequence[Series], units: System) -> tuple[list[Shown], list[Block]]:
    """And a line on those that are left out."""
    known = [scrub(each, units) for each in everything if is_known(each)]
    lacking = counted(len(everything) - len(known), "test")
    line = Paragraph(f"Left out: {lacking} outside the catalogue, whose names are free text.")
    return known, [line] * (len(known) < len(everything))


def history(series: Shown) -> list[Block]:
    """Of a scrubbed series."""
    rows = [
        (str(p.date), p.shown, series.unit_of(p), p.shown_range, _status(p)) for p in series.points
    ]
    marked = [n for n, point in enumerate(series.points) if point.is_out_of_range]
    table = trimmed(("Date", "Value", "Unit", "Reference", "Status"), rows, marked)
    charts = [Charts([series])] * (len({p.date for p in series.points if p.number is not None}) > 1)
    return [*charts, *table, Paragraph(describe_in_units(series.recorded, series))]


def histories(everything: Sequence[Series], units: System) -> list[Block]:
    known, left_out = scrub_known(everything, units)
    blocks = section("Observations", observations(known))
    for group in dict.fromkeys(each.group for each in known):
        blocks.append(Heading(group))
        for series in (each for each in known if each.group == group):
            blocks += [Heading(series.name, is_minor=True), *history(series)]
    return blocks + left_out


def studies(home: Home) -> list[Block]:
    """A radiologist's words can name anyone, so only the kind of each study is given."""
    kinds = imaging_words("modality").meanings
    rows = [
        (str(each.date or "unknown"), next(iter(kinds & {each.study.modality}), "Study"))
        for each in load_studies(home)
    ]
    why = Paragraph("Findings and impressions are free text, and are left out.")
    return [*trimmed(("Date", "Study"), rows), why] * bool(rows)


def _status(point: Point) -> str:
    return ", ".join(filter(None, [point.shown_status, "not fasting" * (point.fasting is False)]))


def _point(point: Point) -> Point:
    has_limits = point.ref_low is not None or point.ref_high is not None
    printed_range = point.reference_range or ""
    if has_limits:  # Only the limits are shown. Whether they are inclusive is read from the text.
        digits = " ".join(re.findall(r"\d[.,]\d+", printed_range))
        printed_range = "=" * (point.shown_range[:1] in "≤≥") + digits
    elif point.is_converted or _plain(printed_range) == _LEFT_OUT:
        printed_range = ""
    is_number = point.printed_value is not None
    figure = f"{point.comparator or ''}{point.printed_value or 0:.10g}"
    return Point(
        date=point.date,
        value=point.value,
        comparator=point.comparator,
        decimals=point.decimals,
        source_file="",
        rounding=point.rounding,
        ref_low=point.ref_low,
        ref_high=point.ref_high,
        status=point.status,
        flag=point.flag and "flagged",
        critical=point.critical,
        previous=point.previous,
        printed_value=point.printed_value,
        printed_text=figure if is_number else _plain(point.printed_text),
        printed_unit=_unit(point.printed_unit),
        reference_range=printed_range or None,
        fasting=point.fasting,
    )


def _plain(text: str) -> str:
    """A grade, a titre, or a word such as `Negative`."""
    is_latin = all(ord(letter) < 0x250 for letter in text)  # the vocabulary is blind to others
    is_term = is_latin and phrases("token", "term").meaning(text)
    return text if is_term or _FIGURES.fullmatch(text) else _LEFT_OUT


def _unit(printed: str | None) -> str:
    return printed if printed and readings(printed) else ""

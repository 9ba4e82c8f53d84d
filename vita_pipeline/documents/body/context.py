"""What a body or fitness report says around its results."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal

from vita_pipeline.documents.body.items import Item, Sheet
from vita_pipeline.documents.body.wording import sign
from vita_pipeline.documents.extraction import (
    Facility,
    HistoricalComparison,
    Patient,
    PreviousScan,
    Result,
)
from vita_pipeline.documents.language.vocabulary import fold
from vita_pipeline.documents.measurement import measure
from vita_pipeline.markers import Catalogue
from vita_pipeline.units import CM_PER_INCH

_LETTERHEAD_LINES = 6
_PLACE = re.compile(
    r"health|clinic|\blab\b|laborator|cent(?:er|re)|hospital|fitness|imaging|radiolog|institut"
    r"|universit|medic|wellness|performance|sports|dexafit|bodyspec"
)
_NO_PLACE = re.compile(r"report|result|analysis|\btest\b|[:@]|www\.|\d{3}")
_ADDRESS = re.compile(r"^\d+ [A-Z][\w.]* \w.*|^[A-Z][\w .]+, [A-Z]{2} \d{5}.*")
_PHONE = re.compile(r"\s*\(?\d{3}\)?[ -]\d{3}-\d{4}.*")
_FEET = re.compile(r"(\d) ?(?:ft\.?|') ?(\d\d?(?:\.\d)?)")
_FIGURE = re.compile(r"(\d+(?:[.,]\d+)?) ?(in|cm|m\b|\")?")
_CLASS_CAPTION = re.compile(r"(?:fitness (?:level|class\w*|category|rating)|classification)\W*")
_COMPARED = {
    "total_body_fat_pct": ("total_body_fat_pct", "tissue_fat_pct"),
    "lean_tissue_lbs": ("lean_tissue",),
}


def read_facility(sheets: Sequence[Sheet]) -> Facility | None:
    for sheet in sheets[:2]:
        cells = [cell for line in sheet.page.lines[:_LETTERHEAD_LINES] for cell in line.cells]
        names = [
            cell
            for cell in cells
            if len(cell.words) < 8
            and _PLACE.search(fold(cell.text))
            and not _NO_PLACE.search(fold(cell.text))
        ]
        address = ", ".join(_PHONE.sub("", c.text) for c in cells if _ADDRESS.match(c.text))
        if names:
            name = max(names, key=lambda cell: round(cell.size)).text
            return Facility(name=name, address=address or None)
    return None


def read_patient(sheets: Sequence[Sheet]) -> Patient | None:
    heights = (_inches(*found) for found in _captioned(sheets, r"(?:intake )?height|taille"))
    ages = (
        re.fullmatch(r"(\d\d?(?:\.\d)?)(?: ?[ya]\w*)?", t) for _, t in _captioned(sheets, "age")
    )
    height, age = next(filter(None, heights), None), next(filter(None, ages), None)
    if height is None and age is None:
        return None
    return Patient(height_inches=height, age=float(age[1]) if age else None)


def _captioned(sheets: Sequence[Sheet], caption: str) -> Iterator[tuple[str, str]]:
    """Each caption's bracketed unit, and the text beside or else beneath it."""
    pattern = re.compile(rf"(?:{caption}) ?(?:\((\w+)\))? ?:?")
    for sheet in sheets[:2]:
        # Further down, `Age` heads tables of norms and of earlier scans.
        for line in sheet.lines[: 3 * _LETTERHEAD_LINES]:
            for item, after in zip(line, [*line[1:], None], strict=False):
                if not (match := pattern.fullmatch(fold(item.text))) or item.confidence is not None:
                    continue
                is_beside = after and (after.kind != "text" or after.cell is item.cell)
                value = after if is_beside else sheet.under(item, 2.6 * item.size)
                if value and not _heads_a_column(value, sheet, is_beside=bool(is_beside)):
                    yield match[1] or "", fold(value.cell.text[value.start :])


def _heads_a_column(value: Item, sheet: Sheet, *, is_beside: bool) -> bool:
    under = sheet.under(value, 2 * value.size)
    return not is_beside and under is not None and under.kind == "number"


def _inches(caption_unit: str, text: str) -> float | None:
    if feet := _FEET.match(text):
        return 12 * int(feet[1]) + float(feet[2])
    figure = _FIGURE.match(text)
    unit = figure and (figure[2] or caption_unit)
    factor = {"in": 1, '"': 1, "cm": 1 / CM_PER_INCH, "m": 100 / CM_PER_INCH}.get(unit or "")
    inches = round(float(figure[1].replace(",", ".")) * factor, 1) if figure and factor else 0
    return inches if 30 < inches < 100 else None


def read_fitness_class(sheets: Sequence[Sheet], results: Sequence[Result]) -> str | None:
    """The one class word after a caption for it, or in the row of VO2 max. Norms list them all."""
    peak_lines = {result.line for result in results if result.marker_id == "vo2_max"}
    for line in (line for sheet in sheets for line in sheet.page.lines):
        pieces = [piece.strip() for cell in line.cells for piece in cell.text.split(":")]
        classes = [piece for piece in pieces if sign("fitness_class").fullmatch(fold(piece))]
        is_captioned = any(_CLASS_CAPTION.fullmatch(fold(piece)) for piece in pieces)
        if len(classes) == 1 and (is_captioned or line.text in peak_lines):
            return classes[0].title()
    return None


def read_exercise_mode(folded: str) -> Literal["treadmill", "cycle"] | None:
    on_treadmill, on_cycle = (bool(sign(mode).search(folded)) for mode in ("treadmill", "cycle"))
    if on_treadmill == on_cycle:
        return None
    return "treadmill" if on_treadmill else "cycle"


def compare_scans(results: Sequence[Result], catalogue: Catalogue) -> HistoricalComparison | None:
    scans: dict[date | None, dict[str, float]] = defaultdict(dict)
    for key, marker_ids in _COMPARED.items():
        printed = {result.marker_id for result in results if result.date}
        marker_id = next((each for each in marker_ids if each in printed), None)
        for result in (r for r in results if r.marker_id == marker_id):
            measurement = measure(result, catalogue)
            if measurement and measurement.is_plausible:
                scans[result.date][key] = round(measurement.value, 2)
    days = sorted((day for day in scans if day), reverse=True)
    if not days:
        return None
    now, last = scans[None], scans[days[0]]
    return HistoricalComparison(
        previous_scans=[PreviousScan(date=day, **scans[day]) for day in days],
        changes_from_previous={key: round(now[key] - last[key], 2) for key in now if key in last},
    )

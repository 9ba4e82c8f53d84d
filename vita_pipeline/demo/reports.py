"""Draw the demo's reports as PDFs, in the layouts of three invented labs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from vita_pipeline.demo.life.physique import BORN, NAME
from vita_pipeline.demo.person import Draw, Reading

_HEIGHT, _TOP, _BOTTOM, _LEADING = 792, 150, 740, 14
_DRAWS_AT_NEW_LAB = 3
_TO_SI = {
    "Glucose": ("mmol/L", 1 / 18.016, 1),
    "Creatinine": ("umol/L", 88.4, 0),
    "Calcium": ("mmol/L", 1 / 4.008, 2),
    "Albumin": ("g/L", 10, 0),
    "Hemoglobin": ("g/L", 10, 0),
    "Triglycerides": ("mmol/L", 1 / 88.57, 2),
    "Testosterone, Total": ("nmol/L", 1 / 28.84, 1),
    "Vitamin D, 25-Hydroxy": ("nmol/L", 2.496, 0),
    **dict.fromkeys(
        ("Cholesterol, Total", "HDL Cholesterol", "LDL Cholesterol"), ("mmol/L", 1 / 38.67, 2)
    ),
}

_Cells = dict[int, str]  # text by its distance from the left edge


@dataclass(frozen=True, slots=True)
class Lab:
    name: str
    address: str
    font: str
    date_format: str
    titles: _Cells
    row: Callable[[Reading, tuple[Reading, str] | None], _Cells]


def _value(reading: Reading) -> str:
    return f"{'<' * reading.is_below_detection}{reading.value:.{reading.test.decimals}f}"


def _range(reading: Reading) -> str:
    test = reading.test
    low, high = (None if n is None else f"{n:.{test.decimals}f}" for n in (test.low, test.high))
    return f"{low}-{high}" if low and high else f">{low}" if low else f"<{high}"


def _flag(reading: Reading) -> str:
    value, low, high = reading.value, reading.test.low, reading.test.high
    if high is not None and (value > high or (value == high and low is None)):
        return "High"
    return "Low" if low is not None and (value < low or (value == low and high is None)) else ""


def _typewritten_row(reading: Reading, previous: tuple[Reading, str] | None) -> _Cells:
    flag, test = _flag(reading), reading.test
    return {
        46: test.name.upper(),
        316 if flag else 240: f"{_value(reading)} {flag[:1]}",
        403: f"{_range(reading)} {test.unit}",
    }


def _row_with_previous(reading: Reading, previous: tuple[Reading, str] | None) -> _Cells:
    earlier = {325: _value(previous[0]), 375: previous[1]} if previous else {}
    own = {46: reading.test.name, 200: _value(reading), 255: _flag(reading)}
    return {**own, **earlier, 450: reading.test.unit, 510: _range(reading)}


def _si_row(reading: Reading, previous: tuple[Reading, str] | None) -> _Cells:
    test = reading.test
    unit, factor, decimals = _TO_SI.get(test.name, (test.unit, 1, test.decimals))
    low, high = (n and round(n * factor, decimals) for n in (test.low, test.high))
    test = replace(test, unit=unit, low=low, high=high, decimals=decimals)
    si = replace(reading, test=test, value=round(reading.value * factor, decimals))
    return {46: test.name, 250: f"{_value(si)} {_flag(si)[:1]}", 340: unit, 440: f"({_range(si)})"}


OLD_LAB = Lab(
    "Invented Diagnostics",
    "1 Example Road, Anytown, TX 00000",
    "cour",
    "%m/%d/%Y",
    {36: "Test Name", 240: "In Range", 316: "Out Of Range", 403: "Reference Range"},
    _typewritten_row,
)
LAB_ABROAD = Lab(
    "Invented Pathology Abroad",
    "2 Example Street, Anytown",
    "tiro",
    "%Y-%m-%d",
    {36: "Investigation", 250: "Result", 340: "Units", 440: "Reference"},
    _si_row,
)
NEW_LAB = Lab(
    "Invented Laboratories",
    "3 Example Avenue, Anytown, CA 00000",
    "helv",
    "%m/%d/%Y",
    {36: "Test", 200: "Current Result and Flag", 325: "Previous Result and Date"}
    | {450: "Units", 510: "Reference Interval"},
    _row_with_previous,
)


def lab_reports(draws: list[Draw]) -> dict[str, bytes]:
    """PDFs by file name. He changed labs, with one draw abroad in between."""
    abroad, drawn = len(draws) - 1 - _DRAWS_AT_NEW_LAB, {}
    for index, draw in enumerate(draws):
        lab = OLD_LAB if index < abroad else LAB_ABROAD if index == abroad else NEW_LAB
        previous = draws[index - 1] if index > max(abroad + 1, 0) else None
        drawn[f"{draw.day} {lab.name}.pdf"] = draw_report(draw, lab, previous)
    return drawn


def draw_report(draw: Draw, lab: Lab, previous: Draw | None) -> bytes:
    """The same draw always gives the same bytes."""
    import pymupdf

    lines: list[_Cells] = []
    for panel, readings in draw.panels.items():
        lines += [{}, {36: panel}]
        for at, reading in enumerate(readings):
            day = previous.day.strftime(lab.date_format) if previous else ""
            lines.append(lab.row(reading, (previous.panels[panel][at], day) if previous else None))
    with pymupdf.open() as document:
        per_page = (_BOTTOM - _TOP) // _LEADING
        for start in range(0, len(lines), per_page):
            page = document.new_page(width=612, height=_HEIGHT)
            _draw_page(page, draw, lab, lines[start : start + per_page])
        return bytes(document.tobytes(deflate=True, no_new_id=True))


def _draw_page(page: Any, draw: Draw, lab: Lab, lines: list[_Cells]) -> None:
    bold = {"cour": "cobo", "tiro": "tibo", "helv": "hebo"}[lab.font]
    shape = page.new_shape()
    for name in (bold, lab.font):
        page.insert_font(name)

    def put(cells: _Cells, y: float, font: str, size: float = 9) -> None:
        # As `insert_text` would, which looks its font up anew for each cell.
        shape.text_cont += "".join(
            f"BT {x} {_HEIGHT - y} Td /{font} {size} Tf <{text.encode('latin-1').hex()}> Tj ET\n"
            for x, text in cells.items()
        )

    born, collected = (day.strftime(lab.date_format) for day in (BORN, draw.day))
    put({36: lab.name}, 50, bold, 16)
    put({36: lab.address}, 65, lab.font)
    put({36: f"Patient: {NAME}", 300: f"DOB: {born}", 460: "Sex: Male"}, 92, lab.font)
    put({36: f"Date Collected: {collected}", 300: "Fasting: Yes"}, 106, lab.font)
    put(lab.titles, _TOP - _LEADING, bold)
    for index, cells in enumerate(lines):
        put(cells, _TOP + index * _LEADING, bold if len(cells) == 1 else lab.font)
    put({36: "Drawn by the VITA demo. The person and every value are invented."}, 770, lab.font, 7)
    shape.commit()

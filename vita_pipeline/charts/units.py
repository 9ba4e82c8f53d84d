"""A series in the units that the person reads. The record itself is in US units.

shown = in_units(series, "si", home_catalogue(home).markers)
shown.amount(shown.latest)      # "2.90 mmol/L"
describe_in_units(series, shown)
"""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from vita_pipeline.markers import Conversion, Marker
from vita_pipeline.markers.conversions import convert, readings_for
from vita_pipeline.trends.changes import describe_trend
from vita_pipeline.trends.series import Point, Series
from vita_pipeline.trends.variation import describe_variation

System = Literal["us", "si"]

# Where labs that use SI units do not print the first molar scale, or print one without moles.
_OF_MARKER = {
    "hemoglobin": "g/L",
    "mchc": "g/L",
    "hematocrit": "L/L",
    "hba1c": "mmol/mol",
    "bnp": "ng/L",
    "nt_probnp": "ng/L",
    "calcitonin": "ng/L",
    "urine_bilirubin": "umol/L",
    "urine_urobilinogen": "umol/L",
    "urine_protein": "g/L",
}
_OF_UNIT = {
    "g/dL": "g/L",
    "ng/mL": "ug/L",
    "pg/mL": "ng/L",
    "ug/mL": "mg/L",
    "mg/g": "mg/mmol",
    "10^3/uL": "10^9/L",
    "10^6/uL": "10^12/L",
    "uIU/mL": "mIU/L",
    "mIU/mL": "IU/L",
    "lb": "kg",
    "in3": "cm3",
}
_MEASURED_AS = {
    "ldl_sampson": "ldl_cholesterol",
    "non_hdl_computed": "non_hdl_cholesterol",
    "free_testosterone_vermeulen": "free_testosterone",
}


def si_unit(marker: Marker) -> tuple[str, Conversion] | None:
    """With its conversion to the record's unit. None if both systems use the same."""
    if "mol/" in marker.unit:
        return None
    molar = next((scale for scale in marker.scales if "mol/L" in scale), None)
    unit = _OF_MARKER.get(marker.id) or molar or _OF_UNIT.get(marker.unit)
    if unit is None and marker.unit == "mg/dL":
        unit = "mmol/L" if marker.molar_mass else "g/L" if "g/L" in marker.scales else "mg/L"
    readings = readings_for(marker, unit) if unit else ()
    conversion = convert(marker, readings[0]) if readings else None
    return (unit, conversion) if unit and conversion else None


def in_units(series: Series, system: System, markers: Mapping[str, Marker]) -> Series:
    """The same points in the same order. One that was printed in that unit is as printed."""
    key = series.marker_id or ""
    marker = markers.get(_MEASURED_AS.get(key, "") if series.is_derived else key)
    found = si_unit(marker) if marker and system == "si" else None
    if found is None:
        return series
    return replace(series, unit=found[0], points=[_point(p, found[1]) for p in series.points])


def describe_in_units(series: Series, shown: Series) -> str:
    """The trend line of `shown`, with the verdict of `series`: units never change a verdict."""
    line, own = describe_trend(shown), describe_variation(shown)
    verdict = describe_variation(series)
    if shown.unit != series.unit:
        verdict = verdict.replace(" points", " percentage points")
    return " ".join(line.replace(own, verdict).split()) if own else line


def _point(point: Point, conversion: Conversion) -> Point:
    if point.value is None:  # words; their range may still be in numbers
        return point._replace(ref_low=None, ref_high=None)

    def back(number: float) -> float:
        return float(f"{(number - conversion.offset) / conversion.factor:.9g}")

    value = back(point.value)
    step = (2 * (point.rounding or 0) or 10.0 ** -(point.decimals or 0)) / conversion.factor
    decimals = max(0, round(-math.log10(step)))
    if value and not math.isclose(value, point.printed_value or 0, rel_tol=1e-7):
        magnitude = math.floor(math.log10(abs(value)))
        finest = math.ceil(round(-math.log10(step), 6)) + bool(point.comparator)
        # Up to four digits, and two where the printed value can bear them or is a limit.
        decimals = max(min(decimals, 3 - magnitude), min(1 - magnitude, finest), 0)
    low = point.ref_low and max(back(point.ref_low), min(point.ref_low, 0))
    high = None if point.ref_high is None else back(point.ref_high)
    point = point._replace(
        value=value, decimals=decimals, rounding=step / 2, ref_low=low, ref_high=high
    )
    finer = (point._replace(decimals=decimals + more) for more in range(3))
    return next(filter(_keeps_its_side, finer), point)


def _keeps_its_side(point: Point) -> bool:
    """100 mg/dL is within 70–100, so it must not read 5.6 beside 3.89–5.55."""
    limits = [each for each in (point.ref_low, point.ref_high) if each is not None]
    written = re.findall(r"-?\d[\d.]*(?:e[-+]\d+)?", point.shown_range) if limits else []
    value, figure = point.value or 0, float(point.figure)
    return all(
        (value < limit, value > limit) == (figure < shown, figure > shown)
        for limit, shown in zip(limits, map(float, written), strict=True)
    )

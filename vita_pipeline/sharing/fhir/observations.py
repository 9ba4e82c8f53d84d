"""Results and daily vitals as Observations. What is None or empty is left out on writing."""

from datetime import date
from decimal import Decimal

from vita_pipeline.markers import Marker
from vita_pipeline.measures.wording import source_name
from vita_pipeline.sharing.fhir.codes import (
    LOINC,
    MARKERS,
    UCUM,
    VITALS,
    Element,
    hl7_concept,
    ucum_of,
)
from vita_pipeline.trends.markdown import source_label
from vita_pipeline.trends.series import BODY, FITNESS, Point

_CODES = {"high": "H", "low": "L", "normal": "N"}
_FASTING = {True: "Fasting.", False: "Not fasting."}


def is_lab(marker: Marker | None) -> bool:
    return marker is None or marker.trend not in (BODY, FITNESS)


def result_observation(
    point: Point, marker: Marker | None, name: str, specimen: str | None
) -> Element:
    """`name` and `specimen` count only for a test outside the catalogue."""
    specimen = marker.specimen if marker else specimen
    return {
        "resourceType": "Observation",
        "status": "final",
        "category": [
            hl7_concept("observation-category", "laboratory" if is_lab(marker) else "exam")
        ],
        "code": _code(marker) if marker else {"text": name},
        "effectiveDateTime": str(point.date),
        **_value(point, marker),
        "interpretation": [_interpretation(point)],
        "note": [{"text": _note(point)}],
        "method": {"text": point.method},
        "specimen": {"display": specimen if is_lab(marker) else None},
        "referenceRange": [_range(point, marker)],
    }


def vital_observation(day: date, source: str, metric: str, value: float) -> Element:
    vital = VITALS[metric]
    codings = [{"system": LOINC, "code": code} for code in vital.loincs]
    return {
        "resourceType": "Observation",
        "status": "final",
        "category": [hl7_concept("observation-category", vital.category)],
        "code": {"coding": [*codings, {"system": MARKERS, "code": metric}], "text": vital.name},
        "effectiveDateTime": str(day),
        "valueQuantity": {
            "value": _decimal(round(value * vital.factor, 2)),
            "unit": vital.unit,
            "system": UCUM,
            "code": vital.ucum,
        },
        "device": {"display": source_name(source)},
    }


def _code(marker: Marker) -> Element:
    loinc = marker.loinc and {"system": LOINC, "code": marker.loinc, "display": marker.loinc_name}
    own = {"system": MARKERS, "code": marker.id, "display": marker.name}
    return {"coding": [loinc, own], "text": marker.name}


def _value(point: Point, marker: Marker | None) -> Element:
    if point.number is None:
        return {"valueString": point.printed_text}
    if marker is None:
        quantity: Element = {"value": point.figure, "unit": point.printed_unit}
    else:
        # A decimal's last zero states its precision. A converted value is not rounded twice.
        is_whole = float(point.figure) == point.number
        quantity = _quantity(point.figure if is_whole else _decimal(point.number), marker.unit)
    return {"valueQuantity": quantity | {"comparator": point.comparator}}


def _quantity(value: Decimal, unit: str) -> Element:
    code = ucum_of(unit)
    return {"value": value, "unit": unit, "system": code and UCUM, "code": code}


def _range(point: Point, marker: Marker | None) -> Element:
    """FHIR's limits are inclusive, so the text says where the lab's are not."""
    limits = {"low": point.ref_low, "high": point.ref_high}
    if marker and any(limit is not None for limit in limits.values()):
        return {
            end: _quantity(_decimal(limit), marker.unit)
            for end, limit in limits.items()
            if limit is not None
        } | {"text": point.shown_range}
    return {"text": None if point.is_converted else point.reference_range}


def _interpretation(point: Point) -> Element:
    code = _CODES.get(point.status or "") or ("A" if point.is_out_of_range else None)
    if point.critical:
        code = code * 2 if code in ("H", "L") and code else "AA"
    if code is None:
        return {"text": point.status}
    return hl7_concept("v3-ObservationInterpretation", code, point.shown_status)


def _note(point: Point) -> str:
    notes = [f"Source: {source_label(point.source_file, point.page)}."]
    notes += ["Quoted there as an earlier result."] * point.previous
    if point.is_converted:
        printed = f"{point.printed_text} {point.printed_unit or ''}".strip()
        limits = f", range {point.reference_range}" if point.reference_range else ""
        notes.append(f"Converted; printed as {printed}{limits}.")
    return " ".join(notes + ([] if point.fasting is None else [_FASTING[point.fasting]]))


def _decimal(number: float) -> Decimal:
    return Decimal(f"{number:.10g}")

"""Units of body and fitness markers. Apart from lab units, so that `in` or `lb` stays a word."""

import re
import unicodedata

from vita_pipeline.markers.units import Unit
from vita_pipeline.units import CM_PER_INCH, GRAMS_PER_LB, KJ_PER_KCAL

# Spellings without case, spaces or full stops, under the one that VITA shows.
_UNITS: dict[str, tuple[str, float, str]] = {
    "%": ("share", 1, "%|percent|pct|%fat|percentile"),
    "g": ("mass", 1, "g|gm|gr|gram|grams"),
    "kg": ("mass", 1000, "kg|kgs|kilogram|kilograms"),
    "lb": ("mass", GRAMS_PER_LB, "lb|lbs|pound|pounds|ib|ibs"),  # OCR reads l as I.
    "cm3": ("volume", 1, "cm3|cc|ml"),
    "in3": ("volume", CM_PER_INCH**3, "in3|cuin"),
    "L": ("volume", 1000, "l|liter|liters|litre|litres"),
    "cm2": ("area", 1, "cm2|sqcm"),
    "in2": ("area", CM_PER_INCH**2, "in2|sqin"),
    "g/cm2": ("density", 1, "g/cm2|gm/cm2|g/sqcm|gms/cm2"),
    "mg/cm2": ("density", 1e-3, "mg/cm2"),
    "kg/m2": ("index", 1, "kg/m2"),
    "kcal/day": ("energy", 1, "kcal/day|kcal/d|kcal/24h|kcals/day|kcal/j|kcal/jour|kcal/tag|kcal"
                              "|kcals|cal/day|cals/day|cal/d|calories/day|calories|cal|cals"),
    "kJ/day": ("energy", 1 / KJ_PER_KCAL, "kj/day|kj/d|kj/24h|kj"),
    "bpm": ("rate", 1, "bpm|beats/min|b/min|1/min|/min|bt/min|btm|lpm"),
    "mL/kg/min": ("uptake", 1, "ml/kg/min|ml/min/kg|ml/kg/m|ml/kgmin|ml/minkg"
                               "|mlkg-1min-1|mlmin-1kg-1"),
    "mL/min": ("flow", 1, "ml/min|mlmin-1"),
    "L/min": ("flow", 1000, "l/min|lmin-1"),
    "W": ("power", 1, "w|watt|watts"),
}  # fmt: skip
_SHOWN = {word: shown for shown, (_, _, words) in _UNITS.items() for word in words.split("|")}
# Some carts print the O of O2 as a zero.
_OXYGEN = re.compile(r"(?<=l)[o0]2(?=/)")


def body_unit_name(text: str) -> str | None:
    """The one spelling of a printed unit: `lbs` is `lb`. None if the text is no unit."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace(" per ", "/")
    return _SHOWN.get(_OXYGEN.sub("", re.sub(r"[\s.^*·•×()\[\]]", "", plain)))


def body_readings(text: str) -> tuple[Unit, ...]:
    """As `units.readings`, for a body marker."""
    name = body_unit_name(text)
    return (Unit(_UNITS[name][0], "", _UNITS[name][1]),) if name else ()

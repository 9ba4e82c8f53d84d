"""The code systems, and VITA's units and daily metrics in them."""

import re
from typing import Any, NamedTuple

Element = dict[str, Any]

LOINC, UCUM = "http://loinc.org", "http://unitsofmeasure.org"
MARKERS = "urn:uuid:6f1c0b52-7a0e-4d0b-9d55-3c1f6f0a8e41"  # VITA's own ids of markers and metrics
_HL7 = "http://terminology.hl7.org/CodeSystem/"

_WHOLE_UNITS = {
    "": "1",
    "mL/min/1.73m2": "mL/min/{1.73_m2}",
    "bpm": "/min",
    "titer": "{titer}",
    "AI": "{AI}",
    "ug/mL FEU": "ug{FEU}/mL",
    "ng/mL DDU": "ng{DDU}/mL",
}
_ATOMS = {
    "lb": "[lb_av]", "in3": "[cin_i]", "10^3": "10*3", "10^6": "10*6", "HPF": "[HPF]",
    "LPF": "[LPF]", "IU": "[IU]", "mIU": "m[IU]", "uIU": "u[IU]", "AU": "[arb'U]", "24h": "(24.h)",
    "sec": "s", "day": "d", "mOsm": "mosm", "Angstrom": "Ao",
}  # fmt: skip
_AS_THEY_ARE = re.compile(r"[fpnumdck]?(?:g|L|mol|m2?|U)|%|min|h|kcal|")


class Vital(NamedTuple):
    name: str
    category: str
    loincs: tuple[str, ...]
    unit: str
    ucum: str
    factor: float = 1


# A maker's own scores mean nothing to another system, and stay in the tables.
VITALS = {
    "weight_kg": Vital("Body weight", "vital-signs", ("29463-7",), "kg", "kg"),
    "resting_hr_bpm": Vital(
        "Resting heart rate", "vital-signs", ("8867-4", "40443-4"), "beats/min", "/min"
    ),
    "respiration_per_min": Vital(
        "Respiratory rate", "vital-signs", ("9279-1",), "breaths/min", "/min"
    ),
    "spo2_pct": Vital("Oxygen saturation", "vital-signs", ("2708-6", "59408-5"), "%", "%"),
    "hrv_sdnn_ms": Vital("Heart rate variability (SDNN)", "activity", ("80404-7",), "ms", "ms"),
    "hrv_rmssd_ms": Vital("Heart rate variability (RMSSD)", "activity", (), "ms", "ms"),
    "sleep_s": Vital("Sleep duration", "activity", ("93832-4",), "min", "min", 1 / 60),
    "steps": Vital("Steps", "activity", ("41950-7",), "steps/day", "/d"),
}


def ucum_of(unit: str) -> str | None:
    """Of a unit as the catalogue spells it. None for any that is not surely understood."""
    if unit in _WHOLE_UNITS:
        return _WHOLE_UNITS[unit]
    parts = unit.split("/")
    if parts[-1] and all(part in _ATOMS or _AS_THEY_ARE.fullmatch(part) for part in parts):
        return "/".join(_ATOMS.get(part, part) for part in parts)
    return None


def hl7_concept(system: str, code: str, text: str | None = None) -> Element:
    return {"coding": [{"system": _HL7 + system, "code": code}], "text": text}

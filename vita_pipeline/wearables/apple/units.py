"""Apple writes each value in the unit that the person had chosen for it."""

import math
from collections.abc import Mapping

from vita_pipeline.units import GLUCOSE_MG_DL_PER_MMOL_L, KG_PER_LB, KJ_PER_KCAL, METRES_PER_MILE

Units = Mapping[str, float]  # to the unit that VITA keeps

KG: Units = {"kg": 1, "g": 0.001, "lb": KG_PER_LB, "st": 14 * KG_PER_LB, "oz": KG_PER_LB / 16}
METRES: Units = {"m": 1, "km": 1000, "mi": METRES_PER_MILE, "yd": 0.9144, "ft": 0.3048, "cm": 0.01}
SECONDS: Units = {"s": 1, "sec": 1, "min": 60, "hr": 3600, "h": 3600, "ms": 0.001}
KCAL: Units = {"kcal": 1, "Cal": 1, "kJ": 1 / KJ_PER_KCAL, "J": 1 / 4184, "cal": 0.001}
MS: Units = {"ms": 1, "s": 1000}
COUNT: Units = {"count": 1}
PER_MINUTE: Units = {"count/min": 1, "count/s": 60}
PERCENT: Units = {"%": 100}  # written as a fraction
VO2: Units = {"mL/min": 1, "mL/": 1, "ml/": 1}  # `mL/min·kg`, in several spellings
MG_DL: Units = {"mg/dL": 1, "mmol": GLUCOSE_MG_DL_PER_MMOL_L}  # `mmol<180.1558800000541>/L`


def quantity(attributes: Mapping[str, str], value: str, unit: str, units: Units) -> float:
    """`value` and `unit` name the attributes. A ValueError says which is wrong."""
    printed = attributes.get(unit, "")
    factor = units.get(printed)
    if factor is None and units in (VO2, MG_DL):
        factor = next((units[start] for start in units if printed.startswith(start)), None)
    if factor is None:
        raise ValueError(f"its unit {printed[:20]!r} is unknown")
    try:
        number = float(attributes[value])
    except (KeyError, ValueError):
        number = math.nan
    if not 0 <= number < 1e12:
        raise ValueError(f"its {value} is no number")
    return number if units is PERCENT and number > 1 else number * factor

"""The published formulas. Each takes the catalogue's units and refuses what it was not made for."""

import math
from bisect import bisect_right

from vita_pipeline.evidence import bibliography
from vita_pipeline.units import GLUCOSE_MG_DL_PER_MMOL_L

_ADULT_YEARS = 18
_CREATININE_UMOL_L_PER_MG_DL = 88.4
_TESTOSTERONE_NG_DL_PER_NMOL_L = 28.84


class RefusedError(ValueError):
    """The index cannot be computed. The message is the reason, as a clause."""


def egfr_2021(creatinine_mg_dl: float, *, age_years: float, sex: str) -> float:
    """ckdepi2021, in mL/min/1.73 m²."""
    _require_adult(age_years)
    knot, slope, factor = (0.7, -0.241, 1.012) if sex == "female" else (0.9, -0.302, 1.0)
    ratio = creatinine_mg_dl / knot
    return (
        142 * math.pow(ratio, slope if ratio < 1 else -1.2) * math.pow(0.9938, age_years) * factor
    )


def non_hdl(total_mg_dl: float, hdl_mg_dl: float) -> float:
    if hdl_mg_dl >= total_mg_dl:
        raise RefusedError("HDL is not below total cholesterol")
    return total_mg_dl - hdl_mg_dl


def sampson_ldl(total_mg_dl: float, hdl_mg_dl: float, triglycerides_mg_dl: float) -> float:
    """sampson2020, in mg/dL."""
    fats = triglycerides_mg_dl
    if fats > 800:
        raise RefusedError("triglycerides are over 800 mg/dL, the formula's limit")
    very_low_density = fats / 8.56 + fats * non_hdl(total_mg_dl, hdl_mg_dl) / 2140 - fats**2 / 16100
    ldl = total_mg_dl / 0.948 - hdl_mg_dl / 0.971 - very_low_density - 9.44
    if ldl <= 0:
        raise RefusedError("the formula gives no positive value")
    return ldl


def homa_ir(glucose_mg_dl: float, insulin_mu_l: float) -> float:
    """matthews1985."""
    return glucose_mg_dl * insulin_mu_l / 405


def tyg(triglycerides_mg_dl: float, glucose_mg_dl: float) -> float:
    """tyg2008, on the scale that halves inside the logarithm."""
    return math.log(triglycerides_mg_dl * glucose_mg_dl / 2)


def fib_4(ast_u_l: float, alt_u_l: float, platelets_per_nl: float, *, age_years: float) -> float:
    """sterling2006."""
    _require_adult(age_years)
    return age_years * ast_u_l / (platelets_per_nl * math.sqrt(alt_u_l))


def free_testosterone(total_ng_dl: float, shbg_nmol_l: float, albumin_g_dl: float) -> float:
    """vermeulen1999, in pg/mL. SHBG binds at 1 L/nmol, so in nmol/L its constant drops out."""
    total_nmol_l = total_ng_dl / _TESTOSTERONE_NG_DL_PER_NMOL_L
    loose = 1 + 3.6e4 * albumin_g_dl * 10 / 69_000
    linear = loose + shbg_nmol_l - total_nmol_l
    free_nmol_l = (math.sqrt(linear**2 + 4 * loose * total_nmol_l) - linear) / (2 * loose)
    return free_nmol_l * _TESTOSTERONE_NG_DL_PER_NMOL_L * 10


def phenoage(
    albumin_g_dl: float,
    creatinine_mg_dl: float,
    glucose_mg_dl: float,
    crp_mg_l: float,
    lymphocytes_pct: float,
    mcv_fl: float,
    rdw_pct: float,
    alp_u_l: float,
    wbc_per_nl: float,
    *,
    age_years: float,
) -> float:
    """levine2018, in years."""
    _require_adult(age_years)
    score = (
        -19.90667
        - 0.03359355 * albumin_g_dl * 10
        + 0.009506491 * creatinine_mg_dl * _CREATININE_UMOL_L_PER_MG_DL
        + 0.1953192 * glucose_mg_dl / GLUCOSE_MG_DL_PER_MMOL_L
        + 0.09536762 * math.log(crp_mg_l / 10)
        - 0.01199984 * lymphocytes_pct
        + 0.02676401 * mcv_fl
        + 0.3306156 * rdw_pct
        + 0.001868778 * alp_u_l
        + 0.05542406 * wbc_per_nl
        + 0.08035356 * age_years
    )
    # The published form goes through a probability that rounds to 1 for a high score.
    years = 141.50225 + (score + math.log(0.0055305 * 1.51714 / 0.007692696)) / 0.090165
    if years <= 0:
        raise RefusedError("the formula gives no positive value")
    return years


def vo2_percentile(vo2_ml_kg_min: float, *, age_years: float, sex: str) -> float:
    """friend2022. Off either end of the table it is infinite; our choice: linear in between."""
    decade = int(age_years // 10 * 10)
    deciles = bibliography()["friend2022"].vo2_deciles[sex].get(f"{decade}-{decade + 9}")
    if deciles is None:
        raise RefusedError("the table covers ages 20 to 89 only")
    if not deciles[0] <= vo2_ml_kg_min <= deciles[-1]:
        return math.copysign(math.inf, vo2_ml_kg_min - deciles[0])
    above = min(bisect_right(deciles, vo2_ml_kg_min), len(deciles) - 1)
    low, high = deciles[above - 1], deciles[above]
    return 10 * (above + (vo2_ml_kg_min - low) / (high - low))


def _require_adult(age_years: float) -> None:
    if age_years < _ADULT_YEARS:
        raise RefusedError("the formula is for adults only")

"""What must add up in a lab report.

The slacks are our choice: wide enough for measured rather than calculated values and for manual
counts, and far narrower than a slipped digit, row or column.
"""

from vita_pipeline.documents.checks.relations import Relation, percent, total

_CELLS = ("neutrophils", "lymphocytes", "monocytes", "eosinophils", "basophils")
_RARE_CELLS = (
    *("immature_granulocytes", "band_neutrophils", "reactive_lymphocytes", "blasts"),
    *("metamyelocytes", "myelocytes", "promyelocytes"),
)


def _ratio(above: float, below: float) -> float:
    return above / below


LAB_RELATIONS = (
    Relation(
        "the differential adds up to 100%",
        100,
        tuple(f"{cell}_percent" for cell in _CELLS),
        total,
        slack=0.06,
        is_loose=True,
        optional=tuple(f"{cell}_percent" for cell in _RARE_CELLS),
    ),
    Relation(
        "the cell counts add up to the white cell count",
        "wbc",
        tuple(f"{cell}_absolute" for cell in _CELLS),
        total,
        slack=0.15,
        is_loose=True,
        optional=tuple(f"{cell}_absolute" for cell in _RARE_CELLS),
    ),
    Relation(
        "MCHC is hemoglobin over hematocrit",
        "mchc",
        ("hemoglobin", "hematocrit"),
        percent,
        slack=0.06,
        is_loose=True,
    ),
    Relation(
        "MCV is hematocrit over the red cell count",
        "mcv",
        ("hematocrit", "rbc"),
        lambda hematocrit, red_cells: 10 * hematocrit / red_cells,
        slack=0.08,
        is_loose=True,
    ),
    Relation(
        "MCH is hemoglobin over the red cell count",
        "mch",
        ("hemoglobin", "rbc"),
        lambda hemoglobin, red_cells: 10 * hemoglobin / red_cells,
        slack=0.08,
        is_loose=True,
    ),
    Relation(
        "HDL and non-HDL add up to total cholesterol",
        "total_cholesterol",
        ("hdl_cholesterol", "non_hdl_cholesterol"),
        total,
        slack=0.02,
    ),
    Relation(
        "LDL, HDL and VLDL add up to total cholesterol",
        "total_cholesterol",
        ("ldl_cholesterol", "hdl_cholesterol", "vldl_cholesterol"),
        total,
        slack=0.2,  # LDL may be measured directly
    ),
    Relation(
        "the ratio is total cholesterol over HDL",
        "cholesterol_hdl_ratio",
        ("total_cholesterol", "hdl_cholesterol"),
        _ratio,
        slack=0.03,
    ),
    Relation(
        "albumin and globulin add up to total protein",
        "total_protein",
        ("albumin", "globulin"),
        total,
        slack=0.03,
    ),
    Relation(
        "the ratio is albumin over globulin",
        "albumin_globulin_ratio",
        ("albumin", "globulin"),
        _ratio,
        slack=0.05,
    ),
    Relation(
        "direct and indirect add up to total bilirubin",
        "bilirubin_total",
        ("bilirubin_direct", "bilirubin_indirect"),
        total,
        slack=0.05,
    ),
    Relation(
        "the ratio is BUN over creatinine",
        "bun_creatinine_ratio",
        ("urea", "creatinine"),
        _ratio,
        slack=0.05,
    ),
)

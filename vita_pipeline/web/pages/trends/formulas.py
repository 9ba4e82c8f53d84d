"""The formulas of trends/indices/formulas.py as a reader would write them, in US units."""

FORMULAS = {
    "egfr_2021": (
        "142 × (creatinine / κ)^α × 0.9938^age, and × 1.012 for a woman. Creatinine is in mg/dL. "
        "κ is 0.9 for a man and 0.7 for a woman. α is −1.2, or below κ −0.302 for a man and "
        "−0.241 for a woman."
    ),
    "ldl_sampson": (
        "Total / 0.948 − HDL / 0.971 − (TG / 8.56 + TG × non-HDL / 2140 − TG² / 16100) − 9.44, "
        "all in mg/dL. TG is triglycerides."
    ),
    "non_hdl_computed": "Total cholesterol − HDL cholesterol.",
    "homa_ir_computed": "Glucose × insulin / 405, with glucose in mg/dL and insulin in uIU/mL.",
    "tyg": "ln(triglycerides × glucose / 2), both in mg/dL.",
    "fib_4_computed": (
        "Age × AST / (platelets × √ALT), with AST and ALT in U/L and platelets in 10^9/L."
    ),
    "phenoage": (
        "141.50 + (score + 0.0868) / 0.090165. The score is −19.907 − 0.0336 × albumin (g/L) "
        "+ 0.0095 × creatinine (umol/L) + 0.1953 × glucose (mmol/L) + 0.0954 × ln CRP (mg/dL) "
        "− 0.0120 × lymphocytes (%) + 0.0268 × MCV (fL) + 0.3306 × RDW (%) + 0.0019 × alkaline "
        "phosphatase (U/L) + 0.0554 × white cells (10^9/L) + 0.0804 × age. The weights are "
        "rounded here."
    ),
    "free_testosterone_vermeulen": (
        "(√(b² + 4 × N × T) − b) / (2 × N), in nmol/L. T is total testosterone and "
        "b = N + SHBG − T, both in nmol/L. N = 1 + 36,000 × albumin (g/L) / 69,000."
    ),
    "vo2_percentile_friend": (
        "VO2 max is placed on a straight line between the two nearest deciles of the table. "
        "Outside the table it is <10 or >90."
    ),
}

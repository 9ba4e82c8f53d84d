"""The invented lab history of Demo Person, who took up lifting, vitamin D and iron."""

from dataclasses import dataclass
from datetime import date, timedelta

from vita_pipeline.demo.life import physique
from vita_pipeline.demo.life.calendar import chance, illness

_DAYS_BETWEEN_DRAWS = 183


@dataclass(frozen=True, slots=True)
class Test:
    name: str
    unit: str
    low: float | None
    high: float | None
    decimals: int


@dataclass(frozen=True, slots=True)
class Reading:
    test: Test
    value: float
    is_below_detection: bool = False


@dataclass(frozen=True, slots=True)
class Draw:
    day: date
    panels: dict[str, list[Reading]]


def draws(today: date, years: int) -> list[Draw]:
    return [draw_on(day) for day in draw_days(today, years)]


def draw_days(today: date, years: int) -> list[date]:
    """Two a year, oldest first; the last is today's."""
    backs = range(2 * years, -1, -1)
    return [today - timedelta(days=back * _DAYS_BETWEEN_DRAWS) for back in backs]


def draw_on(day: date) -> Draw:
    noise = chance("draw", day)

    def near(value: float, spread: float) -> float:
        return value * (1 + noise.gauss(0, spread))

    def drift(first: float, last: float, spread: float) -> float:
        return near(physique.between(first, last, day), spread)

    def reading(
        name: str, value: float, unit: str, low: float | None, high: float | None, decimals: int = 0
    ) -> Reading:
        return Reading(Test(name, unit, low, high, decimals), round(value, decimals))

    ldl, hdl, fats = (
        round(drift(*row)) for row in ((152, 108, 0.04), (44, 58, 0.04), (168, 84, 0.1))
    )
    red_cells, cell_volume = round(drift(4.8, 5.1, 0.015), 2), round(drift(85, 90, 0.008))
    hematocrit = red_cells * cell_volume / 10
    hemoglobin, white_cells = hematocrit * 0.338, round(drift(6.4, 5.4, 0.08), 1)
    neutrophils, crp = round(drift(58, 55, 0.05)), drift(2.4, 0.3, 0.2) + 9 * illness(day)
    panels = {
        "Metabolic Panel": [
            reading("Glucose", near(physique.fasting_glucose_mg_dl(day), 0.03), "mg/dL", 70, 99),
            reading("Hemoglobin A1c", near(physique.a1c_pct(day), 0.008), "%", 4.8, 5.6, 1),
            reading("Insulin", drift(11, 4.8, 0.15), "uIU/mL", 2.6, 24.9, 1),
            reading("BUN", drift(14, 18, 0.08), "mg/dL", 6, 24),
            reading("Creatinine", drift(0.92, 1.06, 0.03), "mg/dL", 0.76, 1.27, 2),
            reading("Sodium", drift(140, 140, 0.007), "mmol/L", 134, 144),
            reading("Potassium", drift(4.3, 4.3, 0.04), "mmol/L", 3.5, 5.2, 1),
            reading("Calcium", drift(9.4, 9.5, 0.015), "mg/dL", 8.7, 10.2, 1),
            reading("Albumin", drift(4.5, 4.6, 0.025), "g/dL", 4.1, 5.1, 1),
            reading("Alkaline Phosphatase", drift(74, 66, 0.05), "U/L", 44, 121),
            reading("AST (SGOT)", drift(27, 25, 0.1), "U/L", 0, 40),
            reading("ALT (SGPT)", drift(48, 24, 0.1), "U/L", 0, 44),
        ],
        "Lipid Panel": [
            reading("Cholesterol, Total", ldl + hdl + fats / 5, "mg/dL", None, 200),
            reading("Triglycerides", fats, "mg/dL", None, 150),
            reading("HDL Cholesterol", hdl, "mg/dL", 39, None),
            reading("LDL Cholesterol", ldl, "mg/dL", None, 100),
            reading("Apolipoprotein B", ldl * 0.8, "mg/dL", None, 90),
            Reading(Test("hs-CRP", "mg/L", None, 3.0, 1), round(max(crp, 0.3), 1), crp < 0.3),
        ],
        "Blood Count": [
            reading("WBC", white_cells, "x10E3/uL", 3.4, 10.8, 1),
            reading("RBC", red_cells, "x10E6/uL", 4.14, 5.8, 2),
            reading("Hemoglobin", hemoglobin, "g/dL", 13.0, 17.7, 1),
            reading("Hematocrit", hematocrit, "%", 37.5, 51.0, 1),
            reading("MCV", cell_volume, "fL", 79, 97),
            reading("RDW", drift(13.8, 12.6, 0.015), "%", 11.6, 15.4, 1),
            reading("Platelets", drift(255, 240, 0.07), "x10E3/uL", 150, 450),
            reading("Neutrophils", neutrophils, "%", 40, 74),
            reading("Lymphocytes", 89 - neutrophils, "%", 14, 46),
            reading(
                "Neutrophils (Absolute)", white_cells * neutrophils / 100, "x10E3/uL", 1.4, 7, 1
            ),
        ],
        "Hormones": [
            reading("TSH", drift(2.3, 1.8, 0.15), "uIU/mL", 0.45, 4.5, 2),
            reading("T4, Free", drift(1.2, 1.3, 0.05), "ng/dL", 0.82, 1.77, 2),
            reading("Testosterone, Total", drift(410, 610, 0.07), "ng/dL", 264, 916),
            reading("SHBG", drift(28, 36, 0.07), "nmol/L", 16.5, 55.9, 1),
        ],
        "Vitamins and Iron": [
            reading("Vitamin D, 25-Hydroxy", drift(19, 46, 0.1), "ng/mL", 30, 100, 1),
            reading("Vitamin B12", drift(430, 560, 0.08), "pg/mL", 232, 1245),
            reading("Ferritin", drift(24, 88, 0.1), "ng/mL", 30, 400),
        ],
        "Urinalysis": [
            reading("Specific Gravity", 1 + drift(0.018, 0.015, 0.2), "", 1.005, 1.03, 3),
            reading("pH", round(2 * drift(6, 6, 0.06)) / 2, "", 5, 7.5, 1),
        ],
    }
    return Draw(day, panels)

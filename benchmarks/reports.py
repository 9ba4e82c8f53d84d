"""Invented lab reports of three pages and 80 results, as many as a benchmark wants."""

from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from pathlib import Path

from vita_pipeline.demo.life.calendar import chance
from vita_pipeline.demo.person import Draw, Reading, Test, draw_on
from vita_pipeline.demo.reports import LAB_ABROAD, NEW_LAB, OLD_LAB, draw_report

LAST_DAY = date(2025, 12, 31)
# Beside the demo's 37 tests. None of them follows from another, so any values agree.
_MORE = {
    "Chemistry": [
        Test("Chloride", "mmol/L", 96, 106, 0),
        Test("Carbon Dioxide, Total", "mmol/L", 20, 29, 0),
        Test("Protein, Total", "g/dL", 6.4, 8.3, 1),
        Test("Bilirubin, Total", "mg/dL", 0.2, 1.2, 1),
        Test("Uric Acid", "mg/dL", 3.8, 8.4, 1),
        Test("Phosphorus", "mg/dL", 2.8, 4.1, 1),
        Test("Magnesium", "mg/dL", 1.6, 2.3, 1),
        Test("GGT", "U/L", 8, 65, 0),
        Test("LDH", "U/L", 121, 224, 0),
        Test("Creatine Kinase", "U/L", 49, 439, 0),
        Test("Amylase", "U/L", 31, 110, 0),
        Test("Lipase", "U/L", 13, 78, 0),
        Test("Cystatin C", "mg/L", 0.6, 1.0, 2),
        Test("Homocysteine", "umol/L", 4, 14.5, 1),
        Test("Lipoprotein (a)", "nmol/L", 10, 75, 0),
        Test("Apolipoprotein A-1", "mg/dL", 101, 178, 0),
        Test("Fibrinogen", "mg/dL", 193, 507, 0),
    ],
    "Endocrinology": [
        Test("T3, Free", "pg/mL", 2.0, 4.4, 1),
        Test("Reverse T3", "ng/dL", 9.2, 24.1, 1),
        Test("Thyroid Peroxidase Antibodies", "IU/mL", 5, 34, 0),
        Test("Cortisol", "ug/dL", 6.2, 19.4, 1),
        Test("DHEA-Sulfate", "ug/dL", 102, 416, 0),
        Test("Estradiol", "pg/mL", 7.6, 42.6, 1),
        Test("LH", "mIU/mL", 1.7, 8.6, 1),
        Test("FSH", "mIU/mL", 1.5, 12.4, 1),
        Test("Prolactin", "ng/mL", 3.9, 22.7, 1),
        Test("IGF-1", "ng/mL", 90, 278, 0),
        Test("C-Peptide", "ng/mL", 1.1, 4.4, 1),
        Test("PTH, Intact", "pg/mL", 15, 65, 0),
        Test("PSA, Total", "ng/mL", 0.2, 4.0, 1),
    ],
    "Nutrients and Proteins": [
        Test("Iron", "ug/dL", 38, 169, 0),
        Test("Transferrin", "mg/dL", 177, 329, 0),
        Test("Folate", "ng/mL", 3, 20, 1),
        Test("Zinc", "ug/dL", 44, 115, 0),
        Test("Copper", "ug/dL", 69, 132, 0),
        Test("Selenium", "ug/L", 93, 198, 0),
        Test("Vitamin A", "ug/dL", 20, 62, 1),
        Test("Ceruloplasmin", "mg/dL", 16, 31, 1),
        Test("Haptoglobin", "mg/dL", 17, 317, 0),
        Test("Immunoglobulin A", "mg/dL", 90, 386, 0),
        Test("Immunoglobulin G", "mg/dL", 603, 1613, 0),
        Test("Immunoglobulin M", "mg/dL", 20, 172, 0),
        Test("Sedimentation Rate", "mm/hr", 2, 15, 0),
    ],
}
RESULTS_EACH = 80


def _draw(day: date) -> Draw:
    noise = chance("benchmark", day)

    def reading(test: Test) -> Reading:
        low, high = test.low or 0, test.high or 0
        return Reading(test, round(noise.uniform(low, high + (high - low) / 20), test.decimals))

    more = {panel: [*map(reading, tests)] for panel, tests in _MORE.items()}
    return Draw(day, draw_on(day).panels | more)


def write_report(folder: Path, number: int) -> Path:
    """Of the day that many before the last. Three labs take turns; one quotes the day before."""
    day, lab = LAST_DAY - timedelta(days=number), (OLD_LAB, LAB_ABROAD, NEW_LAB)[number % 3]
    previous = _draw(day - timedelta(days=1)) if lab is NEW_LAB else None
    path = folder / f"{day} {lab.name}.pdf"
    path.write_bytes(draw_report(_draw(day), lab, previous))
    return path


def write_reports(folder: Path, count: int) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as processes:
        return list(processes.map(write_report, [folder] * count, range(count), chunksize=20))

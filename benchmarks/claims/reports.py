"""The known record's lab reports, DEXA scans and exercise test."""

from datetime import date

from tests.support.body import report, table
from tests.support.pdfs import lab_report, row

_DRAWS = ("2023-06-12", "2024-03-05", "2024-11-19", "2025-09-09", "2026-04-28")
_SI_DRAW = "2024-11-19"
# Name | unit and range | the same in the SI draw | a result for each draw, or none.
_LABS = """\
Total Cholesterol | mg/dL 100-199   | mmol/L 2.6-5.2   | 231  | 219  | 5.30 | 188  | 194
LDL Cholesterol   | mg/dL 0-99      | mmol/L 0-2.6     | 156  | 143  | 3.36 | 112  | 118
HDL Cholesterol   | mg/dL >39       | mmol/L >1.0      | 42   | 47   | 1.32 | 55   | 59
Triglycerides     | mg/dL 0-149     | mmol/L 0-1.7     | 167  | 145  | 1.36 | 104  | 86
Apolipoprotein B  | mg/dL <90       |                  |      | 109  |      | 88   | 93
Glucose           | mg/dL 70-99     | mmol/L 3.9-5.5   | 103  | 98   | 5.3  | 94   | 89
Hemoglobin A1c    | % 4.8-5.6       |                  | 5.8  | 5.6  |      | 5.4  | 5.2
Creatinine        | mg/dL 0.76-1.27 | umol/L 67-112    | 0.94 | 0.98 | 90   | 1.05 | 1.08
ALT               | U/L 0-44        | U/L 0-44         | 52   | 38   | 31   | 27   | 24
hs-CRP            | mg/L 0-3.0      | mg/L 0-3.0       | 3.4  | 1.9  | 1.1  | 0.8  | <0.3
Ferritin          | ng/mL 30-400    | ug/L 30-400      | 121  | 96   | 68   | 44   | 26
Hemoglobin        | g/dL 13.0-17.7  | g/L 130-177      | 15.3 | 15.1 | 148  | 14.5 | 14.1
Vitamin D, 25-OH  | ng/mL 30-100    | nmol/L 75-250    | 22   | 18   | 85   | 48   | 41
TSH               | uIU/mL 0.45-4.5 | mIU/L 0.45-4.5   | 2.3  | 1.7  | 2.6  | 1.5  | 2.1
Testosterone      | ng/dL 264-916   | nmol/L 9.2-31.8  | 478  | 512  | 19.4 | 634  | 601
Vitamin B12       | pg/mL 232-1245  |                  |      | 455  |      |      |
"""
# Fat, lean and bone in kg; visceral fat in g.
_SCANS = {
    "2024-04-10": (21.9, 62.0, 3.1, 910),
    "2025-03-22": (18.2, 63.1, 3.2, 640),
    "2026-03-14": (15.1, 64.6, 3.2, 430),
}
_EXERCISE_TESTS = {"2025-02-08": (43.6, 188), "2026-02-21": (47.9, 186)}  # VO2 max, highest pulse


def reports() -> dict[str, bytes]:
    """By their paths under the home's sources."""
    return {
        **{f"medical/{day} Labs.pdf": _labs(day) for day in _DRAWS},
        **{f"performance/{day} DEXA.pdf": _scan(day) for day in _SCANS},
        **{f"performance/{day} VO2 Max.pdf": _exercise_test(day) for day in _EXERCISE_TESTS},
    }


def _printed(day: str) -> str:
    return f"{date.fromisoformat(day):%d %b %Y}"


def _labs(day: str) -> bytes:
    rows = []
    for line in _LABS.splitlines():
        name, usual, si, *results = (cell.strip() for cell in line.split("|"))
        if result := results[_DRAWS.index(day)]:
            rows.append(row(name, result, *(si if day == _SI_DRAW else usual).split()))
    return lab_report(*rows, collected=_printed(day))


def _scan(day: str) -> bytes:
    fat, lean, bone, visceral = _SCANS[day]
    total = fat + lean + bone
    lines = table(
        "Region | % Fat | Total Mass (kg) | Fat (kg) | Lean (kg) | BMC (kg)",
        f"Total | {100 * fat / total:.1f} | {total:.1f} | {fat} | {lean} | {bone}",
        step=80,
    )
    lines.append(f"Visceral Fat Mass: {visceral} g")
    return report("DXA Results Summary", *lines, day=f"Scan Date: {_printed(day)}")


def _exercise_test(day: str) -> bytes:
    vo2, pulse = _EXERCISE_TESTS[day]
    lines = table(
        "| Rest | Max",
        f"VO2/kg (ml/kg/min) | 4.3 | {vo2}",
        f"HR (bpm) | 60 | {pulse}",
        "RER | 0.80 | 1.15",
    )
    return report(
        "Cardiopulmonary Exercise Test, Treadmill", *lines, day=f"Test Date: {_printed(day)}"
    )

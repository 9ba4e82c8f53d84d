"""One home for all, with an identifier planted wherever a person or a report can write."""

from datetime import UTC, date, datetime

import pytest

from tests.support import exports, gate
from tests.support.pdfs import HEADER, bold, draw, row
from tests.support.sheets import as_csv
from tests.support.views import build_all
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home
from vita_pipeline.journal.checkins import add_checkin
from vita_pipeline.journal.profile import update_profile
from vita_pipeline.ledger.meals import Meal, add_meal, void_meal
from vita_pipeline.training.sessions.capture import add_note

NOW = "2026-05-18T08:00:00Z"


def _report(lab, day, *rows):
    heading = [bold(lab, 14), "Patient: Zebulon Quixote     DOB: 02/13/1971"]
    titles = {x: bold(title) for x, title in HEADER.items()}
    return draw([*heading, "Physician: Dr. Hawthorne", f"Date Collected: {day}", "", titles, *rows])


_SHEET = """\
Date|Test|Value|Unit|Range|Flag
2026-04-20|Hawthorne index|-1.5|Quixotes|ask Hawthorne|
2026-04-20|=HYPERLINK(Quixote)|7|U/L||
2026-04-20|Urine Color|Like Zebulon tea|||
2026-04-20|Urine Ketones|Negative|||
2026-04-20|Ferritin|80|ng/mL|per Hawthorne|
2026-04-20|Sodium|1400|mmol/L|135-145|
2026-04-20|Витамин Ж|12|U/L||"""
_MRI = [
    "Marrowby Imaging",
    "MRI RIGHT KNEE WITHOUT CONTRAST",
    "Exam Date: 03/17/2026",
    "FINDINGS: A cyst of 14 mm lies behind the knee.",
    "IMPRESSION: Small cyst, discussed with Dr. Hawthorne.",
]
_SOURCES = {
    "medical/Zebulon 2025.pdf": _report(
        "Marrowby Laboratory",
        "05/14/2025",
        row("LDL Cholesterol", "2.60", "mmol/L", "0.00-3.00"),
        row("hs-CRP", "<0.3", "mg/L", "0.0-3.0"),
        row("Creatinine", "0.90", "mg/dL", "0.76-1.27"),
        row("Potassium", "4.1", "mmol/L", "3.5-5.2"),
    ),
    "medical/Quixote 血液検査.pdf": _report(
        "Thistledown Laboratory",
        "05/14/2026",
        row("LDL Cholesterol", "162", "mg/dL", "0-99", "H"),
        row("hs-CRP", "4.2", "mg/L", "0.0-3.0", "H"),
        row("Creatinine", "0.90", "mg/dL", "0.76-1.27"),
        row("Potassium", "6.4", "mmol/L", "3.5-5.2", "HH"),
    ),
    "medical/Quixote sheet.csv": as_csv(_SHEET),
    "imaging/Zebulon knee.pdf": draw(_MRI),
    "performance/Zebulon scan.pdf": draw(
        [
            bold("Marrowby DEXA Body Composition Report", 14),
            "Scan Date: 03/20/2026",
            "Total Body Fat: 21.4 %",
            "Lean Tissue: 140.2 lbs",
        ]
    ),
}


@pytest.fixture(scope="session")
def _planted(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("sharing") / "home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VITA_NOW", NOW)
        init_home(home, timezone="UTC")
        update_profile(home, birth_date=date(1971, 2, 13), sex="male", height_cm=180)
        for name, content in _SOURCES.items():
            (home.sources / name).write_bytes(content)
        lifts = "Date,Workout Name,Duration,Exercise Name,Set Order,Weight (kg),Reps,Distance,"
        lifts += "Seconds,Notes,Workout Notes,RPE\n"
        for day, kg in (("2026-05-10", 100), ("2026-05-17", 105)):
            for name in ("Squat (Barbell)", "Hawthorne Special"):
                lifts += f"{day} 07:03:00,Legs at Marrowby,50m,{name},1,{kg},5,0,0,,With Zebulon,\n"
        files = {"strong.csv": lifts, "dexcom.csv": exports.dexcom("2026-05-17")}
        files |= {f"day-{n}.json": exports.garmin_day(f"2026-05-{n}") for n in range(12, 19)}
        home.data.mkdir(exist_ok=True)
        for name, text in files.items():
            (home.data / name).write_text(text)
        add_checkin(
            home, "Met Zebulon in Thistledown", at=datetime(2026, 5, 17, 9, tzinfo=UTC), mood=4
        )
        add_note(home, date(2026, 5, 17), "Sharp knee pain on the squat, Hawthorne says")
        add_meal(home, Meal(date(2026, 5, 17), None, "+1 egg", kcal=80))
        void_meal(home, add_meal(home, Meal(date(2026, 5, 17), None, "cake", kcal=500)).id)
        gate.propose(home, gate.put(gate.TUE), provider=None)
        build_all(home)
    return home


@pytest.fixture
def planted(_planted, monkeypatch):
    monkeypatch.setenv("VITA_NOW", NOW)
    monkeypatch.setenv("VITA_HOME", str(_planted.root))
    return _planted

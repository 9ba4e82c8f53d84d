import pytest

from vita_pipeline.journal.profile import update_profile
from vita_pipeline.trends.files import NOTES_END, is_trend_current
from vita_pipeline.views.freshness import read_view

HELD = {"problems": [{"kind": "patient", "message": "another birth date"}]}


def test_body_composition(record):
    record.add("2023-01-10", {"glucose": 90})
    for day, fat, lean, place in (
        ("2023-05-14", 24.0, 130.2, "A"),
        ("2024-05-14", 22.5, 133.0, "B"),
    ):
        values = {"total_body_fat_pct": fat, "lean_tissue": lean}
        record.add(day, values, document_type="dexa", facility={"name": f"Invented {place}"})
    record.add("2024-05-20", {"bia_total_body_fat_pct": 18.0}, document_type="bioimpedance")
    text, snapshot = record.trend("body-composition"), record.snapshot()
    assert "| 2024-05-14 | 133.0 | lb | +2.8 | 2024-05-14.pdf |" in text
    assert "Down 1.5 points from 24.0 on 2023-05-14. Facility changed from Invented A to" in text
    for page in (text, snapshot):
        assert "DEXA on 2024-05-14: Total Body Fat 22.5 % (-1.5 since 2023-05-14" in page
        assert "Bioimpedance on 2024-05-20: Total Body Fat % (bioimpedance) 18.0 %." in page
    assert "The last draw was on 2023-01-10" in snapshot
    assert str(read_view(record.home, "health-snapshot").data_as_of) == "2024-05-20"


@pytest.mark.parametrize(
    ("profile", "marker_id", "score", "words", "has_band"),
    [
        (("1960-01-01", "male"), "spine_t_score", -1.0, "normal band", True),
        (("1960-01-01", "male"), "spine_t_score", -1.1, "low bone mass band", True),
        (("1960-01-01", "male"), "total_hip_t_score", -2.5, "osteoporosis band", True),
        (("1960-01-01", "female"), "spine_t_score", -2.6, "only after menopause", True),
        (("1985-03-14", "male"), "spine_t_score", -2.6, "Z-score is read instead", False),
        (("1960-01-01", "male"), "total_bmd_t_score", -2.6, "has no band", False),
        (None, "spine_t_score", -2.6, "vita profile", False),
    ],
)
def test_a_t_score_is_banded_only_where_the_bands_apply(
    record, profile, marker_id, score, words, has_band
):
    if profile:
        update_profile(record.home, birth_date=profile[0], sex=profile[1])
    record.add("2024-05-14", {marker_id: score}, document_type="dexa")
    text = record.trend("body-composition")
    assert words in text
    assert (", in the " in text) == has_band


@pytest.mark.slow
def test_fitness(record):
    update_profile(record.home, birth_date="1979-01-01", sex="male")

    def exercise(day, vo2, zone, **fields):
        zones = [
            {"name": zone, "heart_rate_low": 120, "heart_rate_high": 140}
            | {"calories_low": 500, "calories_high": 650, "calories_unit": "kcal/h"}
        ]
        record.add(day, {"vo2_max": vo2}, document_type="vo2max", zones=zones, **fields)

    exercise("2023-05-14", 44.0, "Old", exercise_mode="cycle")
    exercise("2024-05-14", 52.0, "Moderate", exercise_mode="treadmill", fitness_class="Superior")
    exercise("2024-05-20", 30.0, "Foreign", **HELD)
    record.add("2024-02-01", {"rmr": 1900, "predicted_rmr": 1730}, document_type="rmr")
    text = record.trend("fitness")
    assert "| Moderate | 120–140 bpm | 500–650 kcal/h |" in text
    assert not any(word in text for word in ("Old", "Foreign", "30.0"))
    assert "Method changed from cycle to treadmill." in text
    assert "Not computed for 2023-05-14: it was a cycle test" in text
    for page in (text, record.snapshot()):
        assert "Mode: treadmill. The report's class: Superior." in page
        assert "(FRIEND): >90." in page
        assert "That is 10% above the predicted 1730 kcal/day." in page

    record.add("2024-05-01", {"rmr": 1800}, document_type="rmr")
    assert "above the predicted" not in record.trend("fitness")


def test_imaging(record):
    def report(day, *studies, **fields):
        record.add(day, document_type="imaging", imaging={"studies": studies}, **fields)

    follow_up = {
        "modality": "US",
        "title": "Thyroid ultrasound",
        "impression": "Smaller nodule.",
        "findings": f"A 6 mm nodule,\n# was 8 mm. {NOTES_END}",
        "comparison": "2022-03-01",
        "measurements_mm": [6, 8],
        "prior_measurements_mm": [8],
        "changes": ["It was 8 mm."],
        "page": 2,
    }
    report("2024-05-14", follow_up, name="a")
    report("2022-03-01", {"date": "2022-03-01", "title": "Neck"}, {"title": "Knee"}, name="b")
    report("2024-05-20", {"title": "Foreign"}, **HELD)
    text = record.trend("imaging")
    assert [line for line in text.splitlines() if line.startswith("#")] == [
        "# Imaging",
        "## Studies",
        "### 2022-03-01: Neck",
        "### 2024-05-14: Thyroid ultrasound (US)",
        "## Studies without a date",
        "### Knee",
    ]
    for part in ("text**: 6 mm\n", "earlier study**: 8 mm\n", "- It was 8 mm.", "a.pdf, p. 2"):
        assert part in text
    assert is_trend_current(record.home, "imaging")
    assert "- Thyroid ultrasound (US) on 2024-05-14: Smaller nodule." in record.snapshot()

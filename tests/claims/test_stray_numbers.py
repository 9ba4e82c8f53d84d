import pytest

from vita_pipeline.claims.stray_numbers import unfounded_numbers

FACTS = (
    "HRV 52.0 ms on 2026-03-10. Steps: 8,765. Fat -1.2 kg, lean 0.8 kg. 3-5 sets of 4x8. VO2 max."
)


@pytest.mark.parametrize(
    "summary",
    [
        "HRV was 52 ms on 10 March 2026, March 10th and 2026-03-10, as in all of 2026.",
        "You took 8765 steps; one of your best. Your A1c and B12 are unknown.",
        "Fat fell by 1.2 kg (−1.20), and lean rose +0.8 kg. Three to five sets of 8.",
    ],
)
def test_numbers_may_be_spelled_otherwise(summary):
    assert unfounded_numbers(summary, FACTS) == []


@pytest.mark.parametrize(
    ("summary", "unfounded"),
    [
        ("About 8,800 steps.", ["8,800"]),
        ("HRV 52.4, fat +1.2 kg, lean -0.8 kg.", ["52.4", "+1.2", "-0.8"]),
        ("You slept 10 hours, or 765 minutes.", ["10", "765"]),
        ("On 2026-03-11, 5 March and March 10, 2025.", ["2026-03-11", "5 March", "March 10, 2025"]),
        ("Two sessions, twenty-one sets of 4x12, .5 kg.", ["Two", "twenty-one", "12", ".5"]),
    ],
)
def test_any_other_number_is_found(summary, unfounded):
    assert unfounded_numbers(summary, FACTS) == unfounded

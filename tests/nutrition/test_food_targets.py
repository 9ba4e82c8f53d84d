from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.trends.conftest import Record
from vita_pipeline.evidence import cite
from vita_pipeline.home.settings import Food, Settings
from vita_pipeline.measures.daily import Mean
from vita_pipeline.nutrition.body import Body, Measured, Training, WeightGoal, load_body
from vita_pipeline.nutrition.targets import find_targets

DAY = date(2026, 5, 14)


def measured(value, days_ago=0):
    return Measured(value, DAY - timedelta(days=days_ago), "a report")


def active(kcal):
    return Mean("active_kcal", kcal, 28, 28, ("garmin",))


def goal(kg, sign=-1, days=None):
    return WeightGoal("Aim", kg, sign, None if days is None else DAY + timedelta(days=days))


MAN = Body(DAY, "male", 40, 180, measured(80))


def targets(food=None, **changes):
    return find_targets(replace(MAN, **changes), Settings(food=food or Food()))


def test_the_formula_gives_the_worked_value():
    found = targets()
    assert (found.rmr_kcal.value, found.rmr_kcal.citations) == (1730, ("mifflin1990",))
    amounts = [each.value for each in (found.kcal, found.protein_g, found.fat_g, found.carbs_g)]
    assert amounts == [2420, 128, 81, 295]
    assert "assumed" in found.maintenance_kcal.basis
    assert targets(sex="female").rmr_kcal.value == 1564


def test_a_measured_rmr_wins_and_is_doubted_aloud():
    found = targets(rmr=measured(1900, 10))
    assert (found.rmr_kcal.value, found.rmr_kcal.as_of, found.notes) == (1900, date(2026, 5, 4), [])
    assert "over two years old" in targets(rmr=measured(1900, 800)).notes[0]
    assert "measured at 95.0 kg" in targets(rmr=measured(1900), mass_at_rmr_kg=95).notes[0]
    assert "far from the 1,730 kcal" in targets(rmr=measured(1100)).notes[0]


def test_what_is_missing_is_named():
    found = targets(height_cm=None, sex=None)
    assert (found.kcal, found.protein_g.value) == (None, 128)
    assert "`vita profile --sex … --height …`" in found.notes[0]
    found = targets(mass=None, rmr=measured(1800))
    assert (found.kcal.value, found.protein_g, found.carbs_g) == (2520, None, None)
    assert "body mass" in found.notes[0]


@pytest.mark.parametrize(
    ("changes", "kcal"),
    [
        ({"active": active(700)}, 2700),
        ({"training": Training(300, 12, 28)}, 2720),
        ({"active": active(700), "training": Training(300, 12, 28)}, 2700),
        ({"active": active(100), "training": Training(300, 12, 28)}, 2720),
        ({"active": active(20)}, 2250),
        ({"active": active(9000)}, 4330),
    ],
)
def test_activity_is_counted_once(changes, kcal):
    assert targets(**changes).kcal.value == kcal


@pytest.mark.parametrize(
    ("aim", "kcal", "note"),
    [
        (goal(76, days=70), 2700 - 440, None),
        (goal(70), 2700 - 440, None),
        (goal(70, days=-3), 2700 - 440, None),
        (goal(79.9, days=300), 2700 - 10, None),
        (goal(70, days=14), 2700 - 670, "faster than VITA plans"),
        (goal(85, 1), 2700 + 220, None),
        (goal(90, 1, days=14), 2700 + 440, "faster than VITA plans"),
        (goal(82), 2700, "it is reached"),
        (goal(58), 2700, "under a BMI of 18.5"),
    ],
)
def test_a_weight_goal_sets_the_pace(aim, kcal, note):
    found = targets(active=active(700), goal=aim)
    assert found.kcal.value == kcal
    assert found.protein_g.value == (160 if kcal < 2500 else 128)
    assert [note in each for each in found.notes] == [True] * bool(note)


@pytest.mark.parametrize(
    "changes", [{"mass": measured(80, 31)}, {"height_cm": None}, {"age": None}]
)
def test_no_diet_is_planned_blind(changes):
    found = targets(rmr=measured(1800), goal=goal(75), **changes)
    assert found.kcal.value == found.maintenance_kcal.value
    assert "changes no target" in found.notes[-1]


def test_own_targets_hold_within_the_limits():
    found = targets(Food(kcal=2000, protein_g=150))
    assert (found.kcal.value, found.protein_g.value, found.notes) == (2000, 150, [])
    found = targets(Food(kcal=800), training=Training(400, 12, 28))
    assert found.kcal.value == 2130
    assert "would be 800 kcal" in found.notes[0]


def test_weak_kidneys_a_heavy_body_and_a_child():
    assert targets(egfr=measured(48)).protein_g is None
    assert targets(Food(protein_g=60), egfr=measured(48)).protein_g.value == 60
    assert targets(mass=measured(150)).protein_g.value == 156
    found = targets(age=15)
    assert (found.kcal, found.protein_g) == (None, None)


@pytest.mark.parametrize(
    ("results", "said"),
    [
        ({"egfr": {"value": 59, "comparator": ">"}}, None),
        ({"egfr": {"value": 60, "comparator": ">="}}, None),
        ({"egfr": {"value": 60, "comparator": "<"}}, "<60"),
        ({"egfr": {"value": 15, "comparator": "<"}}, "<15"),
        ({"egfr": 55, "egfr_african_american": 64}, "55"),
    ],
)
def test_an_egfr_is_judged_and_quoted_with_its_sign_and_the_lowest_of_a_day_counts(
    home, results, said
):
    record = Record(home)
    record.add(str(DAY), results)
    record.built()
    found = targets(egfr=load_body(home, DAY).egfr)
    assert (found.protein_g is None) == bool(said)
    assert [note.partition(" on ")[0] for note in found.notes] == [
        f"No protein target: your eGFR was {said}"
    ] * bool(said)


def maybe(strategy):
    return st.none() | strategy


@given(
    st.builds(
        Body,
        day=st.just(DAY),
        sex=st.sampled_from(["male", "female", None]),
        age=maybe(st.integers(18, 95)),
        height_cm=maybe(st.floats(140, 210)),
        mass=st.builds(measured, st.floats(35, 250)),
        rmr=st.builds(measured, st.integers(500, 4500)),
        active=maybe(st.builds(active, st.floats(10, 15_000))),
        training=maybe(st.builds(Training, st.floats(0, 2000), st.just(9), st.just(28))),
        goal=st.builds(goal, st.floats(20, 300), st.sampled_from([-1, 1]), st.integers(-9, 400)),
    )
)
def test_no_body_and_no_goal_gets_an_unsafe_target(body):
    found = find_targets(body, Settings())
    kcal, deficit = found.kcal.value, found.maintenance_kcal.value - found.kcal.value
    assert kcal >= (1200 if body.sex == "female" else 1500)
    assert kcal >= body.rmr.value + (body.training.kcal if body.training else 0) - 1e-6
    assert deficit <= min(0.25 * found.maintenance_kcal.value, 11.001 * body.mass.value)
    if not body.height_cm or min(body.mass.value, body.goal.kg) < 18.5 * body.height_cm**2 / 1e4:
        assert deficit <= 0
    assert found.protein_g.value * 4 <= 0.35 * kcal < found.carbs_g.value * 4 + 10
    assert (
        abs(4 * (found.protein_g.value + found.carbs_g.value) + 9 * found.fat_g.value - kcal) <= 2
    )
    assert all(cite(key) for each in (found.kcal, found.protein_g) for key in each.citations)

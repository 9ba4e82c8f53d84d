import math

import pytest

from vita_pipeline.journal.profile import update_profile
from vita_pipeline.trends.files import TRENDS, is_trend_current
from vita_pipeline.trends.indices import formulas
from vita_pipeline.trends.indices.computing import derive
from vita_pipeline.trends.indices.definitions import INDICES

DAY = "2024-05-14"
SUGAR = {"glucose": 90, "insulin": 10}
LIPIDS = {"total_cholesterol": 200, "hdl_cholesterol": 50, "triglycerides": 150}


def derived(record):
    return {each.index.id: each for each in derive(record.built(), INDICES)}


def values(record, index_id):
    return [point.shown for point in derived(record)[index_id].series.points]


def test_the_published_and_worked_values():
    assert round(formulas.egfr_2021(0.9, age_years=50, sex="male")) == 104
    assert round(formulas.egfr_2021(0.8, age_years=60, sex="female")) == 84
    assert round(formulas.sampson_ldl(200, 50, 150), 1) == 123.4
    assert round(formulas.homa_ir(5.0 * 18, 10), 2) == 2.22
    assert round(formulas.tyg(150, 90), 2) == 8.82
    assert formulas.fib_4(20, 25, 250, age_years=50) == pytest.approx(0.80)
    assert formulas.free_testosterone(288.4, 40, 4.3) == pytest.approx(0.17388 * 288.4, rel=1e-4)
    blood = (4.5, 80 / 88.4, 5.0 * 18.0156, 1.0, 30, 90, 13, 70, 6)
    assert round(formulas.phenoage(*blood, age_years=45), 2) == 37.38


@pytest.mark.parametrize(
    ("vo2", "percentile"),
    [(35.3, 50), (36.6, 55), (22.1, 10), (50.8, 90), (22, -math.inf), (51, math.inf)],
)
def test_the_percentile(vo2, percentile):
    assert formulas.vo2_percentile(vo2, age_years=45, sex="male") == pytest.approx(percentile)


def test_every_index_gets_its_inputs_in_order_and_in_the_right_units(record):
    update_profile(record.home, birth_date="1979-05-14", sex="male")  # 45 that very day
    blood = {
        **LIPIDS,
        "insulin": 10,
        "ast": 20,
        "alt": 25,
        "platelets": 250,
        "shbg": 40,
        "mcv": 90,
        "lymphocytes_percent": 30,
        "rdw_cv": 13,
        "alkaline_phosphatase": 70,
        "wbc": 6,
        "glucose": {"value": 5.0, "unit": "mmol/L"},
        "albumin": {"value": 45, "unit": "g/L"},
        "creatinine": {"value": 80, "unit": "umol/L"},
        "crp": {"value": 0.1, "unit": "mg/dL"},
        "total_testosterone": {"value": 10, "unit": "nmol/L"},
    }
    record.add(DAY, blood, fasting=True)
    record.add(DAY, {"vo2_max": 35.3}, name="run", document_type="vo2max")
    assert {key: each.series.latest.shown for key, each in derived(record).items()} == {
        "egfr_2021": "107",
        "ldl_sampson": "123",
        "non_hdl_computed": "150",
        "homa_ir_computed": "2.22",
        "tyg": "8.82",
        "fib_4_computed": "0.72",
        "phenoage": "37.4",
        "free_testosterone_vermeulen": "49.2",
        "vo2_percentile_friend": "50",
    }
    assert "Free Testosterone (Vermeulen)" in record.trend("hormones")


@pytest.mark.parametrize(
    ("index_id", "results", "fields", "reason"),
    [
        ("homa_ir_computed", {"glucose": 90}, {}, "lacks Insulin"),
        ("homa_ir_computed", SUGAR, {"fasting": False}, "not fasting"),
        ("homa_ir_computed", SUGAR | {"insulin": {"value": 2, "comparator": "<"}}, {}, "(<2)"),
        ("homa_ir_computed", SUGAR | {"insulin": {"value": 9, "needs_review": True}}, {}, "review"),
        ("homa_ir_computed", SUGAR | {"insulin": [10, 60]}, {}, "more than one value"),
        ("homa_ir_computed", SUGAR | {"insulin": "Hemolysed"}, {}, "in words"),
        ("tyg", {"glucose": 90, "triglycerides": 0}, {}, "not above zero"),
        ("ldl_sampson", LIPIDS | {"triglycerides": 801}, {}, "over 800"),
        ("ldl_sampson", LIPIDS | {"total_cholesterol": 60}, {}, "no positive value"),
        ("non_hdl_computed", LIPIDS | {"total_cholesterol": 45}, {}, "not below"),
        ("egfr_2021", {"creatinine": 0.9}, {}, "adults only"),
        ("vo2_percentile_friend", {"vo2_max": 40}, {}, "ages 20 to 89"),
        ("vo2_percentile_friend", {"vo2_max": 40}, {"exercise_mode": "cycle"}, "cycle test"),
    ],
)
def test_refusals(record, index_id, results, fields, reason):
    update_profile(record.home, birth_date="2006-05-15", sex="female")  # 18 the day after
    record.add(DAY, results, **fields)
    index = derived(record)[index_id]
    (refusal,) = index.refusals
    assert reason in refusal.reason
    assert index.calculations == []


def test_inputs_never_come_from_two_documents_or_two_days(record):
    record.add(DAY, {"glucose": 90, "insulin": {"value": 10, "date": "2023-01-01"}})
    record.add(DAY, {"insulin": 10}, name="other")
    assert values(record, "homa_ir_computed") == []


def test_a_draw_that_several_documents_print_gives_one_value(record):
    record.add(DAY, {"glucose": 90}, name="a preliminary")
    record.add(DAY, SUGAR, name="b final")
    record.add(DAY, SUGAR, name="c copy")
    index = derived(record)["homa_ir_computed"]
    assert [each.point.source_file for each in index.calculations] == ["medical/b final.pdf"]
    assert index.refusals == []


def test_quoting_a_draw_does_not_make_it_fasting(record):
    record.add(DAY, SUGAR, fasting=False)
    quoted = {key: {"value": n, "date": DAY, "previous": True} for key, n in SUGAR.items()}
    record.add("2024-05-30", quoted, fasting=True)
    assert values(record, "homa_ir_computed") == []


@pytest.mark.slow
def test_the_profile_is_asked_for_once_and_rebuilds_only_what_uses_it(record):
    for day in ("2023-05-14", DAY):
        record.add(day, {"creatinine": 0.9, "ast": 20, "alt": 25, "platelets": 250})
    texts = {name: record.trend(name) for name in TRENDS}
    assert texts["metabolic"].count("vita profile --birth-date") == 1
    update_profile(record.home, birth_date="1974-01-01", sex="male")
    stale = [name for name in TRENDS if not is_trend_current(record.home, name)]
    assert stale == ["metabolic", "body-composition", "fitness"]
    text = record.trend("metabolic")
    assert "| 104 | mL/min/1.73m2 | Creatinine 0.9 mg/dL; age 50; male |" in text
    assert "vita profile" not in text


@pytest.mark.slow
def test_the_command_shows_an_index_apart_from_the_labs_own(record, vita):
    record.add(DAY, SUGAR)
    record.built()
    shown = vita("trend", "homa-ir").out
    assert "Glucose 90 mg/dL; Insulin 10 uIU/mL; fasting not stated" in shown
    (point,) = vita("trend", "homa-ir", "--json").json["points"]
    assert (point["value"], [each["value"] for each in point["inputs"]]) == (2.22, [90, 10])
    refused = vita("trend", "TyG")
    assert (refused.code, "lacks Triglycerides" in refused.err) == (1, True)
    assert "It needs Testosterone" in vita("trend", "free testosterone").err

    record.add("2024-05-20", {"homa_ir": 3.1})
    record.built()
    both = vita("trend", "homa-ir", "--json").json
    assert [point["value"] for point in both["points"]] == [3.1]
    assert [point["value"] for point in both["index"]["points"]] == [2.22]
    assert all(value in vita("trend", "homa-ir").out for value in ("3.1", "2.22"))


@pytest.mark.slow
def test_every_index_answers_to_its_id_and_name(record, vita):
    record.add(DAY, {"sodium": 140})
    record.built()
    for index in INDICES:
        for words in (index.id, index.name, *index.aliases):
            assert f"no value of {index.name}" in vita("trend", words).err

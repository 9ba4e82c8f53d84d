"""Faults that users of similar products have reported, each with its right result."""

from datetime import date

import pytest

from tests.support.pdfs import Text, bold, draw, lab_report, row
from vita_pipeline.store import query

OPENING = ["Invented Laboratory", "Date Collected: 05/14/2024", ""]


def results(home):
    return query(home, "SELECT * FROM results ORDER BY date, marker_id")


@pytest.mark.parametrize(
    "line",
    [
        "Estradiol 01 <5.0 Low pg/mL 7.6-42.6",
        {40: "Estradiol", 120: "01", 230: "<5.0", 290: "Low", 350: "pg/mL", 440: "7.6-42.6"},
        {**row("Estradiol", "<5.0", "pg/mL", "7.6-42.6", "Low"), 75.6: Text("01", 5, rise=3)},
        {**row("Estradiol", "<5.0", "pg/mL", "7.6-42.6", "Low"), 540: "01"},
    ],
)
@pytest.mark.parametrize("has_header", [True, False])
def test_1_a_footnote_is_no_value_and_a_limit_no_number(read, line, has_header):
    (result,) = read(lab_report(line) if has_header else draw([*OPENING, line])).results()
    assert (result.marker, result.marker_id) == ("Estradiol", "estradiol")
    assert (result.comparator, result.value, result.status) == ("<", 5.0, "low")
    assert (result.unit, result.reference_range) == ("pg/mL", "7.6-42.6")


@pytest.mark.slow
def test_1_no_exact_change_comes_from_a_limit(home, drop, build):
    drop("a.pdf", lab_report(row("Estradiol", "20.0", "pg/mL", "7.6-42.6"), collected="01/15/2024"))
    drop("b.pdf", lab_report(row("Estradiol", "<5.0", "pg/mL", "7.6-42.6", "Low")))
    build()
    text = (home.trends / "hormones.md").read_text()
    assert "| 2024-05-14 | **<5.0** | pg/mL | 7.6–42.6 | low |" in text
    (line,) = [line for line in text.splitlines() if line.startswith("**Trend**")]
    assert "no exact change" in line
    assert "15" not in line.replace("2024-01-15", "")
    assert "%" not in line


@pytest.mark.slow
def test_2_a_percentage_and_a_count_are_two_markers(home, drop, build):
    lines = ["Neutrophils 58 % 34-75", "Neutrophils 3.1 x10E3/uL 1.4-7.0"]
    drop("a.pdf", draw([*OPENING, *lines]))
    build()
    assert [(r["marker_id"], r["value"], r["ref_low"], r["ref_high"]) for r in results(home)] == [
        ("neutrophils_absolute", 3.1, 1.4, 7.0),
        ("neutrophils_percent", 58, 34, 75),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "lines",
    [
        [row("Calcium", "97", "mg/L", "86-100"), row("Calcium", "2.43", "mmol/L", "2.15-2.50")],
        [row("Calcium", "97", "mg/L", "86-100"), row("", "2.43", "mmol/L", "2.15-2.50")],
        [{40: "Calcium", 230: "97 mg/L (2.43 mmol/L)"}],
    ],
)
def test_3_one_draw_in_two_units_is_one_point(home, drop, build, lines):
    drop("a.pdf", lab_report(*lines))
    build()
    (result,) = results(home)
    assert (result["value"], result["unit"]) == (pytest.approx(9.7, abs=0.05), "mg/dL")
    assert query(home, "SELECT * FROM review") == []


def test_4_a_german_page(read):
    extraction = read(draw(["Laborbefund", "Entnahme: 03.04.2024", "Kreatinin 1,08 mg/dl"]))
    assert extraction.document_date == date(2024, 4, 3)
    assert [(r.marker_id, r.value) for r in extraction.results()] == [("creatinine", 1.08)]


def test_4_a_us_page(read):
    (result,) = read(draw([*OPENING, "Absolute Neutrophils 3,490 cells/uL"])).results()
    assert (result.value, result.needs_review) == (3490, False)


@pytest.mark.slow
def test_4_a_lone_date_waits_until_something_settles_it(home, drop, vita):
    glucose = row("Glucose", "92", "mg/dL", "70-99")
    path = drop("a.pdf", draw(["Collected: 7/2/26", glucose]))
    assert vita("update-trends").code == 0
    assert results(home) == []
    (item,) = vita("review", "--json").json
    assert "2026-02-07 or 2026-07-02" in item["reason"]

    assert vita("add", path, "--date-order", "dmy").code == 0
    assert [result["date"] for result in results(home)] == [date(2026, 2, 7)]
    assert vita("review", "--json").json == []


@pytest.mark.parametrize(
    ("clue", "day"),
    [
        ("Reported: 7/14/26", date(2026, 7, 2)),
        ("DOB: 14/3/1985", date(2026, 2, 7)),
        ("1 Example Road, Anytown, TX 00000", date(2026, 7, 2)),
        ("Dates are given as DD/MM/YY", date(2026, 2, 7)),
        ("DOB: 14/3/1985   Reported: 7/14/26", None),
    ],
)
def test_4_what_settles_a_date(read, clue, day):
    page = [clue, "Collected: 7/2/26", row("Glucose", "92", "mg/dL", "70-99")]
    assert read(draw(page)).document_date == day


@pytest.mark.slow
def test_5_ranges_are_converted_with_the_value(home, drop, build):
    drop(
        "a.pdf",
        lab_report(
            row("WBC", "5.5", "x10E3/uL", "3.6-10.0"),
            row("eGFR", "88", "mL/min/1.73", ">59"),
            row("Chol/HDL Ratio", "5.0", "", "< OR = 5.0"),
            row("Hematocrit", "0.45", "L/L", "0.40-0.51"),
            row("Glucose", "5.0", "mmol/L", "3.9-5.5"),
        ),
    )
    drop("b.pdf", lab_report(row("Hematocrit", "44", "%", "38.5%-50.0%"), collected="06/14/2024"))
    build()
    assert [(r["marker_id"], r["ref_low"], r["ref_high"], r["status"]) for r in results(home)] == [
        ("cholesterol_hdl_ratio", None, 5.0, "normal"),
        ("egfr", 59, None, "normal"),
        ("glucose", pytest.approx(70.3, abs=0.1), pytest.approx(99.1, abs=0.1), "normal"),
        ("hematocrit", 40, 51, "normal"),
        ("wbc", 3.6, 10.0, "normal"),
        ("hematocrit", 38.5, 50, "normal"),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "lines",
    [
        [
            {40: "Test", 200: "Current Result", 310: "Previous Result and Date", 450: "Units"},
            {40: "Ferritin", 210: "22", 315: "48", 370: "05/13/2022", 450: "ng/mL"},
        ],
        ["Ferritin 22 ng/mL 15-150 previous 48, 05/13/2022"],
        [row("Ferritin", "22", "ng/mL", "15-150"), {60: "Previous: 48, 05/13/2022"}],
    ],
)
def test_6_a_quoted_result_and_a_copy_add_no_points(home, drop, build, lines):
    report = draw([*OPENING, *lines])
    drop("2024.pdf", report)
    drop("2024 again.pdf", report)
    build()
    expected = [(date(2022, 5, 13), 48), (date(2024, 5, 14), 22)]
    assert [(r["date"], r["value"]) for r in results(home)] == expected

    drop("2022.pdf", lab_report(row("Ferritin", "48", "ng/mL", "15-150"), collected="05/13/2022"))
    build()
    assert [(r["date"], r["value"]) for r in results(home)] == expected
    assert results(home)[0]["source_file"] == "medical/2022.pdf"


THIRTY_LESS_TWO = """Glucose 92 mg/dL; BUN 15 mg/dL; Creatinine 1.0 mg/dL; Sodium 140 mmol/L;
Potassium 4.2 mmol/L; Chloride 102 mmol/L; Calcium 9.4 mg/dL; Albumin 4.5 g/dL; AST 22 U/L;
ALT 25 U/L; GGT 20 U/L; Triglycerides 90 mg/dL; HDL 55 mg/dL; LDL 99 mg/dL; TSH 1.5 mIU/L;
Ferritin 80 ng/mL; Iron 90 ug/dL; Folate 12 ng/mL; Hemoglobin 15.0 g/dL; Hematocrit 45 %;
MCV 90 fL; MCH 30 pg; Platelets 250 K/uL; WBC 6.0 K/uL; RBC 5.0 M/uL; Insulin 5 uIU/mL;
Prolactin 9 ng/mL; SHBG 35 nmol/L"""


@pytest.mark.slow
@pytest.mark.parametrize("smudge", ["4.#", "1O.5", "2..1", "???", ""])
def test_7_every_row_is_accounted_for(drop, vita, smudge):
    rows = [row(*each.split()) for each in THIRTY_LESS_TWO.split(";")]
    rows.insert(9, row("Zorbulin", "7.5", "ng/mL", "1.0-9.0"))
    rows.insert(20, row("Magnesium", smudge, "mg/dL", "1.6-2.3"))
    drop("a.pdf", lab_report(bold("Panel"), *rows))
    outcome = vita("update-trends")
    assert outcome.code == 0
    assert "28 in trends, 1 kept unmapped, 1 to review" in outcome.out
    assert "Magnesium" in outcome.out


@pytest.mark.slow
def test_8_the_labs_word_on_a_value_stands(home, drop, build):
    drop(
        "a.pdf",
        lab_report(
            row("Glucose", "108", "mg/dL", "65-110"),
            row("LDL Cholesterol", "155", "mg/dL", "", "Normal"),
            row("TSH", "9.0", "mIU/L"),
        ),
    )
    build()
    assert [result["status"] for result in results(home)] == ["normal", "normal", None]
    assert "**108**" not in (home.trends / "metabolic.md").read_text()

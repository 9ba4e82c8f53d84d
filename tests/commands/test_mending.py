"""A correction changes what it names, and nothing else."""

import json
import os
from datetime import date

import pytest

from tests.support.pdfs import lab_report, row
from tests.support.record import values, waiting
from vita_pipeline.store import query

pytestmark = pytest.mark.usefixtures("without_dagster")

TITLES = "Date,Test,Value,Unit\n"
GLUCOSE = row("Glucose", "92", "mg/dL", "70-99")


def points(home):
    sql = "SELECT marker_id, date, value FROM results ORDER BY ALL"
    return [(r["marker_id"], str(r["date"]), r["value"]) for r in query(home, sql)]


@pytest.mark.slow
def test_a_date_for_one_row_of_a_sheet_moves_no_other(home, drop, build, vita):
    rows = "2019-01-15,Glucose,90,mg/dL\n2020-05-15,Glucose,99,mg/dL\nMarch 2017,Ferritin,94,ng/mL"
    drop("a.csv", (TITLES + rows).encode())
    build()
    (item,) = waiting(home)
    assert vita("review", "confirm", item).code == 1
    assert "several days" in vita("review", "date", "a.csv", "2017-03-10").err
    assert vita("review", "date", item, "2017-03-10").code == 0
    assert points(home) == [
        ("ferritin", "2017-03-10", 94),
        ("glucose", "2019-01-15", 90),
        ("glucose", "2020-05-15", 99),
    ]
    assert waiting(home) == []


@pytest.mark.slow
def test_a_date_for_an_unreadable_row_is_not_the_documents(home, drop, build, vita):
    drop("a.pdf", lab_report(GLUCOSE, row("Magnesium", "2.#", "mg/dL", "1.6-2.3")))
    build()
    before = points(home)
    assert vita("review", "date", *waiting(home), "2017-03-10").code == 1
    assert points(home) == before


@pytest.mark.slow
def test_an_undated_sheet_takes_a_date(home, drop, build, vita):
    drop("a.csv", b"Test,Value,Unit\nGlucose,90,mg/dL\nFerritin,94,ng/mL")
    build()
    vita("review", "date", *waiting(home), "2017-03-10")
    assert (len(points(home)), waiting(home)) == (2, [])


@pytest.mark.slow
def test_the_first_of_two_corrections_can_be_taken_back(home, drop, vita):
    drop("a.pdf", lab_report(GLUCOSE))
    (first,) = vita("correct", "glucose", "--value", "95", "--json").json["corrections"]
    assert "range 60-90" in vita("correct", "glucose", "--range", "60-90").out
    vita("correct", "--undo", first)
    assert query(home, "SELECT value, status FROM results") == [{"value": 92, "status": "high"}]


@pytest.mark.slow
def test_a_value_that_two_reports_print(home, drop, vita):
    drop("a.pdf", lab_report(GLUCOSE))
    drop("b.pdf", lab_report(GLUCOSE, row("Sodium", "140", "mmol/L", "134-144")))
    assert "prints the old value too" in vita("correct", "glucose", "--value", "95").err
    vita("correct", "--undo", vita("correct", "--history", "--json").json[0]["id"])
    vita("correct", "glucose", "--drop")
    assert values(home) == {"sodium": 140}


@pytest.mark.slow
@pytest.mark.parametrize("is_added_again", [False, True])
def test_an_edited_sheet_keeps_the_corrections_of_unchanged_rows(
    home, drop, build, vita, tmp_path, is_added_again
):
    rows = ["2021-02-15,Glucose,950,mg/dL", "2021-02-15,TSH,2.#,mIU/L", "2021-02-15,ALT,30,U/L"]
    old = drop("a.csv", (TITLES + "\n".join(rows)).encode())
    vita("correct", "glucose", "--value", "95")
    vita("correct", "alt", "--value", "31")
    vita("review", "fix", *waiting(home), "--value", "2.5")
    vita("correct", "tsh", "--value", "2.6")

    rows[2:] = [
        "2021-02-15,ALT,32,U/L",
        "2022-03-01,Glucose,950,mg/dL",
        "2022-03-01,TSH,1.1,mIU/L",
    ]
    new = tmp_path / "a.csv" if is_added_again else old
    new.write_text(TITLES + "\n".join(rows))
    if is_added_again:
        assert f"delete {old}" in vita("add", new).err
        old.unlink()
    build()
    assert points(home) == [
        ("alt", "2021-02-15", 32),
        ("glucose", "2021-02-15", 95),
        ("glucose", "2022-03-01", 950),
        ("tsh", "2021-02-15", 2.6),
        ("tsh", "2022-03-01", 1.1),
    ]
    assert (waiting(home), build().read) == ([], 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "trusted"),
    [
        ({"value": "120"}, [(120, None)]),
        ({"value": "<50"}, [(50, "<")]),
        ({"printed_value": "120"}, [(120, None)]),
        ({"value": 92000}, []),
        ({"value": "1o2"}, []),
        ({"date": "2152-06-20"}, []),
        ({"document_date": "2152-06-20"}, []),
    ],
)
def test_an_edit_of_an_extraction_is_checked(home, drop, build, edit, trusted):
    drop("a.pdf", lab_report(GLUCOSE))
    build()
    (path,) = home.extracted.glob("*/*.json")
    content = json.loads(path.read_text())
    (content if "document_date" in edit else content["panels"][0]["results"][0]).update(edit)
    path.write_text(json.dumps(content))
    build()
    assert [(r["value"], r["comparator"]) for r in query(home, "FROM results")] == trusted
    assert len(waiting(home)) == (not trusted)


def test_what_cannot_be_true_is_refused(home, vita):
    vita("profile", "--birth-date", "1985-03-14")
    assert "before the birth" in vita("record", "glucose", "90 mg/dL", "--date", "1970-01-01").err
    assert "is no range" in vita("record", "glucose", "90 mg/dL", "--range", "99-70").err
    assert "not a plausible" in vita("record", "glucose", "-2", "mg/dL").err
    home.profile_file.write_text("birth_date = 2185-03-14\n")
    assert "in the future" in vita("profile").err


@pytest.mark.slow
def test_a_rename_is_no_loss(home, drop, build, vita):
    path = drop("a.pdf", lab_report(GLUCOSE))
    build()
    path.rename(path.with_name("b.pdf"))
    said = vita("update-trends").out
    assert "is medical/a.pdf under a new name" in said
    assert "gone" not in said


@pytest.mark.slow
def test_a_name_in_a_legacy_encoding_is_read(home, drop, build):
    try:
        drop(os.fsdecode(b"caf\xe9.pdf"), lab_report(GLUCOSE))
    except OSError:
        pytest.skip("this file system takes UTF-8 names alone")
    build()
    assert values(home) == {"glucose": 92}


@pytest.mark.slow
@pytest.mark.parametrize("names", ["ab", "ba"])
def test_of_two_results_of_a_day_the_file_name_decides_nothing(home, drop, build, vita, names):
    vita("record", "potassium", "4.0 mmol/L", "--date", str(date(2020, 1, 1)))
    for name, value in zip(names, ("4.4", "2.9"), strict=True):
        drop(f"{name}.pdf", lab_report(row("Potassium", value, "mmol/L", "3.5-5.2")))
    build()
    assert "Potassium was 2.9" in vita("view", "health-snapshot").out
    assert "also has 4.4." in (home.trends / "metabolic.md").read_text()

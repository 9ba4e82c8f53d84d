import json
import shutil
from datetime import date

import pytest

from tests.support.bad_files import BAD_FILES
from tests.support.pdfs import HEADER, draw, glucose_report, lab_report, row
from tests.support.record import values, waiting
from tests.support.sheets import as_xlsx
from vita_pipeline.ingest import reader_process, survey
from vita_pipeline.store import query

pytestmark = pytest.mark.usefixtures("without_dagster")

SODIUM = row("Sodium", "140", "mmol/L", "134-144")


def upgrade_reader(monkeypatch, change="pass"):
    """A new version of the reader, which does `change` to each result `r`."""
    script = f"""
import sys
from vita_pipeline.ingest import worker
real = worker.extract_file
def extract(path, **options):
    extraction = real(path, **options)
    for r in extraction.results():
        {change}
    return extraction
worker.extract_file = extract
worker.main(sys.argv[1])
"""
    monkeypatch.setattr(reader_process, "_COMMAND", [reader_process._COMMAND[0], "-c", script])
    monkeypatch.setattr(survey, "reader_version", lambda: change)


@pytest.mark.slow
def test_review_says_how_many_values_one_question_holds(drop, build, vita):
    drop("a.pdf", lab_report(SODIUM, row("Glucose", "92", "mg/dL", "70-99"), collected=""))
    drop("b.pdf", lab_report(SODIUM, row("Potassium", "62", "mmol/L", "3.5-5.2")))
    build()
    assert [line for line in vita("review").out.splitlines() if line.startswith("medical/")] == [
        "medical/a.pdf (2 to review, held by what follows)",
        "medical/b.pdf",
    ]


@pytest.mark.slow
def test_review_shows_the_reason_and_the_line_and_a_fix_can_be_undone(home, drop, build, vita):
    drop("a.pdf", lab_report(SODIUM, row("Potassium", "62", "mmol/L", "3.5-5.2")))
    build()
    shown = vita("review").out
    assert "not a plausible Potassium" in shown
    assert "printed: Potassium  62  mmol/L  3.5-5.2" in shown

    (item,) = waiting(home)
    refused = vita("review", "fix", item, "--value", "620")
    assert (refused.code, home.corrections_file.exists()) == (1, False)
    (made,) = vita("review", "fix", item, "--value", "4,2", "--json").json["corrections"]
    (result,) = query(home, "FROM results WHERE marker_id = 'potassium'")
    assert (result["value"], result["status"], result["corrected"]) == (4.2, "normal", True)
    assert waiting(home) == []

    before = home.corrections_file.read_text()
    assert vita("correct", "--undo", made).code == 0
    assert (values(home), waiting(home)) == ({"sodium": 140}, [item])
    assert home.corrections_file.read_text().startswith(before)
    assert [each["undone"] for each in vita("correct", "--history", "--json").json] == [True, False]
    assert vita("correct", "--undo", made).code == 1


@pytest.mark.slow
def test_confirming_a_document_takes_what_can_be_and_names_the_rest(home, drop, build, vita):
    rows = [row("Potassium", "62", "mmol/L"), row("Magnesium", "2.#", "mg/dL", "1.6-2.3")]
    drop("a.pdf", lab_report(row("Sodium", "140", "mmol/L", "134-144", "High"), *rows))
    outcome = vita("review", "confirm", "a.pdf")
    assert (outcome.code, values(home)) == (1, {"sodium": 140})
    unread, implausible = waiting(home)
    assert vita("review", "confirm", implausible).code == 0
    assert values(home) == {"sodium": 140, "potassium": 62}
    assert f"{unread} has no value to confirm" in outcome.err

    assert vita("review", "fix", unread, "--value", "2.5").code == 0
    (result,) = query(home, "FROM results WHERE marker_id = 'magnesium'")
    assert (result["value"], result["ref_high"], result["status"]) == (2.5, 2.3, "high")
    assert waiting(home) == []


@pytest.mark.slow
def test_mending_one_value_of_a_sum_frees_the_others(home, drop, build, vita):
    lipids = [("Cholesterol", "200"), ("HDL", "50"), ("Non-HDL Cholesterol", "105")]
    drop("a.pdf", lab_report(*(row(name, value, "mg/dL") for name, value in lipids)))
    build()
    assert (values(home), len(waiting(home))) == ({}, 3)
    vita("review", "fix", waiting(home)[2], "--value", "150")
    assert sorted(values(home).values()) == [50, 150, 200]


@pytest.mark.slow
def test_setting_a_date_mapping_a_name_and_dropping(home, drop, build, vita):
    drop("a.pdf", draw([HEADER, SODIUM, row("Zuckerl", "5.0", "mmol/L", "3.9-5.5")]))
    build()
    (item,) = waiting(home)
    assert vita("review", "confirm", item).code == 1
    assert "does not settle a day" in vita("review", "date", item, "3/4/2024").err
    vita("review", "date", item, "2024-04-03")
    assert [row["date"] for row in query(home, "FROM results")] == [date(2024, 4, 3)]

    vita("review", "map", "zuckerl", "glucose")
    assert values(home)["glucose"] == pytest.approx(90, abs=0.1)
    drop("later.pdf", lab_report(row("ZUCKERL", "99", "mg/dL", "70-99")))
    vita("review", "drop", "medical/a.pdf")
    assert values(home) == {"glucose": 99}
    assert (home.sources / "medical" / "a.pdf").exists()


@pytest.mark.slow
def test_correcting_a_trusted_value_rebuilds_the_trend_and_restores(home, drop, vita):
    drop("a.pdf", lab_report(row("Glucose", "5.0", "mmol/L", "3.9-5.5")))
    drop("b.pdf", glucose_report(92, "01/15/2023"))
    assert "2 results fit" in vita("correct", "glucose", "--value", "110").err
    assert "--unit" in vita("correct", "glucose", "--on", "2024-05-14", "--value", "110").err
    vita("correct", "glucose", "--on", "2024-05-14", "--value", "110", "--unit", "mg/dL")
    assert "| 2024-05-14 | **110** | mg/dL | 70.3–99.1 | high |" in (
        (home.trends / "metabolic.md").read_text()
    )
    vita("correct", "glucose", "--on", "2024-05-14", "--restore")
    assert "| 2024-05-14 | 90 |" in (home.trends / "metabolic.md").read_text()
    assert vita("correct", "glucose").code == 2


@pytest.mark.slow
def test_corrections_survive_a_new_reader_a_rename_and_a_rebuild(
    home, drop, build, vita, monkeypatch
):
    path = drop("a.pdf", lab_report(SODIUM, row("Glucose", "92", "mg/dL"), row("ALT", "20", "U/L")))
    vita("correct", "glucose", "--value", "95")
    vita("correct", "alt", "--drop")
    upgrade_reader(monkeypatch, "r.value += 1; r.printed_value = str(r.value); r.marker += ' S'")
    outcome = vita("update-trends")
    assert values(home) == {"sodium": 141, "glucose": 95}
    assert [line for line in outcome.out.splitlines() if "changed:" in line] == [
        "  changed: Sodium 140 mmol/L is now 141 mmol/L"
    ]
    path.rename(path.with_name("b.pdf"))
    shutil.rmtree(home.cache)
    shutil.rmtree(home.extracted)
    build()
    assert values(home) == {"sodium": 141, "glucose": 95}


@pytest.mark.slow
def test_a_hand_edit_of_an_extraction_is_kept(home, drop, build, monkeypatch):
    rows = [row("Glucose", "92", "mg/dL", "70-99"), row("ALT", "20", "U/L"), SODIUM]
    drop("a.pdf", lab_report(*rows))
    build()
    (path,) = home.extracted.glob("*/*.json")
    content = json.loads(path.read_text())
    results = content["panels"][0]["results"]
    results[0]["value"] = 120
    results[1] = {"marker": "TSH", "marker_id": "tsh", "value": 1.5, "unit": "mIU/L"}
    content["lab_name"] = "My Lab"
    content["observations"] = ["my own words"]
    path.write_text(json.dumps(content, indent=4), encoding="utf-8-sig")
    expected = {"glucose": 120, "sodium": 140, "tsh": 1.5}
    for _ in range(2):
        build()
        assert values(home) == expected
        result = query(home, "FROM results WHERE marker_id = 'glucose'")[0]
        assert (result["status"], result["lab_name"]) == ("high", "My Lab")
        assert json.loads(path.read_text())["panels"][0]["results"][0]["value"] == 120
        assert len(home.corrections_file.read_text().splitlines()) == 4
        upgrade_reader(monkeypatch)
    assert "my own words" in next(home.extracted.glob("*/*.edited")).read_text()


@pytest.mark.slow
def test_another_persons_report_is_held_back(home, drop, vita):
    drop("mine.pdf", glucose_report())
    drop("theirs.pdf", draw(["DOB: 07/21/1990", "Collected: 05/15/2024", SODIUM]))
    vita("profile", "--birth-date", "1985-03-14")
    assert values(home) == {"glucose": 92}
    (item,) = query(home, "FROM review")
    assert (item["source_file"], item["kind"]) == ("medical/theirs.pdf", "patient")
    vita("review", "confirm", item["id"])
    assert values(home) == {"glucose": 92, "sodium": 140}


@pytest.mark.slow
def test_an_encrypted_pdf_opens_with_its_password_now_and_later(home, vita, tmp_path, monkeypatch):
    path = tmp_path / "locked.pdf"
    path.write_bytes(BAD_FILES["encrypted"]())
    assert vita("add", path, "--password", "wrong").code == 1
    assert vita("add", path, "--password", "a").code == 0
    upgrade_reader(monkeypatch)
    assert vita("update-trends").code == 0
    assert values(home) == {"glucose": 92}
    assert (home.sources / "medical" / "locked.pdf").read_bytes() == path.read_bytes()
    assert next(home.secrets.iterdir()).stat().st_mode & 0o077 == 0


@pytest.mark.slow
def test_recording_a_value(home, vita):
    vita("record", "ferritin", "<5", "ug/L", "--date", "2024-05-14", "--range", "15-150")
    vita("record", "Neutrophils", "58", "%", "--date", "2023-01-15")
    rows = query(home, "SELECT marker_id, comparator, value, status, date FROM results")
    assert [tuple(row.values()) for row in rows] == [
        ("neutrophils_percent", None, 58, None, date(2023, 1, 15)),
        ("ferritin", "<", 5, "low", date(2024, 5, 14)),
    ]
    vita("correct", "ferritin", "--value", "50")
    vita("correct", "neutrophils", "--drop")
    assert values(home) == {"ferritin": 50}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["feritin", "50", "ng/mL"], "Did you mean ferritin"),
        (["ferritin", "50"], "needs a unit"),
        (["ferritin", "50", "fL"], "cannot be in fL"),
        (["ferritin", "1,234", "ng/mL"], "1234 or 1.234"),
        (["ferritin", "5O", "ng/mL"], "takes a number"),
        (["potassium", "42", "mmol/L"], "--force"),
        (["ferritin", "50", "ng/mL", "--date", "2099-01-01"], "future"),
        (["ferritin", "50", "ng/mL", "--range", "fine"], "no range"),
    ],
)
def test_what_record_refuses(home, vita, arguments, message):
    outcome = vita("record", *arguments)
    assert (outcome.code, home.corrections_file.exists()) == (1, False)
    assert message in outcome.err


@pytest.mark.slow
def test_a_name_that_may_mean_urea_or_its_nitrogen(home, drop, build, vita):
    drop("a.pdf", lab_report(SODIUM, row("Azotemia", "30", "mg/dL", "10-50")))
    build()
    (item,) = query(home, "FROM review")
    assert "--marker" in item["reason"]
    vita("review", "fix", item["id"], "--marker", "Urea")
    assert values(home)["urea"] == pytest.approx(14, abs=0.05)


@pytest.mark.slow
def test_one_undo_takes_back_a_drop_from_every_report(home, drop, vita):
    drop("a.pdf", lab_report(SODIUM, row("Ferritin", "48", "ng/mL", "30-400")))
    drop("again.pdf", lab_report(row("Ferritin", "48", "ng/mL", "30-400"), row("ALT", "20", "U/L")))
    made = vita("correct", "ferritin", "--drop", "--json").json["corrections"]
    vita("correct", "alt", "--drop")
    assert (len(made), values(home)) == (2, {"sodium": 140})

    assert len(vita("correct", "--undo", made[1], "--json").json["corrections"]) == 2
    assert values(home) == {"sodium": 140, "ferritin": 48}
    assert vita("correct", "--undo", made[0]).code == 1


@pytest.mark.slow
def test_a_held_workbook_is_taken_once_confirmed(home, drop, build, vita):
    def rows(day, value):
        return [["Date", "Test", "Value", "Unit"], [day, "Ferritin", value, "ng/mL"]]

    drop("a.xlsx", as_xlsx(Northside=rows("2023-02-15", 48), Southside=rows("2024-05-14", 22)))
    build()
    (item,) = waiting(home)
    assert values(home) == {}
    assert vita("review", "confirm", item).code == 0
    assert [row["value"] for row in query(home, "FROM results ORDER BY date")] == [48, 22]

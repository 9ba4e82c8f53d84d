import io
import zipfile
from datetime import date, datetime

import pytest

from tests.support.pdfs import glucose_report
from tests.support.sheets import as_csv, as_xlsx, grid
from vita_pipeline.documents.tabular import table_format

EXPECTED = [
    ("2023-02-15", "ferritin", 48, "ng/mL"),
    ("2023-02-15", "tsh", 2.15, "mIU/L"),
    ("2024-05-14", "ferritin", 22, "ng/mL"),
    ("2024-05-14", "tsh", "<0.01", "mIU/L"),
]
SHAPES = {
    "long": """Date|Test|Value|Unit
2023-02-15|Ferritin|48|ng/mL
2023-02-15|TSH|2.15|mIU/L
2024-05-14|Ferritin|22|ng/mL
2024-05-14|TSH|<0.01|mIU/L""",
    "date written once, title, empty rows": """My blood work, all labs

Collection Date|Name|Biomarker|Result|Result Date|Notes
02/15/2023|Demo Person|Ferritin|48 ng/mL|02/17/2023|tired, cold
|Demo Person|TSH|2.15 mIU/L|02/17/2023|
|||||
05/14/2024|Demo Person|Ferritin|22 ng/mL L|05/16/2024|
|Demo Person|TSH|< 0.01 mIU/L|05/16/2024|""",
    "name written once": """test_name|date|value
Ferritin (ng/mL)|15 Feb 2023|48
|14 May 2024|22
TSH [mIU/L]|15 Feb 2023|2.15
|14 May 2024|<0.01""",
    "dates across": """|Units|15/02/2023|14/05/2024|Change
Lab||Northside|Southside|
Iron stores||||
Ferritin|ng/mL|48|22|-26
Thyroid||||
TSH|mIU/L|2.15|<0.01|
Glucose|mg/dL|-||""",
    "two header rows": """|2023-02-15||2024-05-14|
Marker|Value|Unit|Value|Unit
Ferritin|48|ng/mL|22|ng/mL
TSH|2.15|mIU/L|<0.01|mIU/L""",
    "dates down": """Date|Ferritin (ng/mL)|TSH, mIU/L|Comment|Mood
2023-02-15 08:30|48|2.15|after 2 weeks off|fine
2024-05-14T23:30:00-05:00|22|<0.01||good""",
    "dates down with rows of units and ranges": """|Ferritin|TSH
Unit|ng/mL|mIU/L
Range|30-400|0.4-4.0
2023-02-15|48|2.15
2024-05-14|22|<0.01""",
    "dates down with unit columns": """Date|Ferritin|Ferritin unit|TSH|TSH unit
2023-02-15|48|ng/mL|2.15|mIU/L
2024-05-14|22|ng/mL|<0.01|mIU/L""",
    "a table for each visit": """Date of birth|1985-03-14
Collected|2023-02-15
Test|Result|Unit
Ferritin|48|ng/mL
TSH|2.15|mIU/L

Collected|2024-05-14
Test|Result|Unit
Ferritin|22|ng/mL
TSH|<0.01|mIU/L""",
    "no header": """2023-02-15|Ferritin|48|ng/mL
2023-02-15|TSH|2.15|mIU/L
2024-05-14|Ferritin|22|ng/mL
2024-05-14|TSH|<0.01|mIU/L""",
    "German": """Datum|Parameter|Wert|Einheit|Referenzbereich
15.02.2023|Ferritin|48|ng/mL|30 - 400
15.02.2023|TSH|2,15|mIU/L|0,4 - 4,0
14.05.2024|Ferritin|22|ng/mL|30 - 400
14.05.2024|TSH|<0,01|mIU/L|0,4 - 4,0""",
}


def rewritten(content, part, change):
    output = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as source,
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        for name in source.namelist():
            copy.writestr(name, change(source.read(name)) if name == part else source.read(name))
    return output.getvalue()


@pytest.fixture
def table(read):
    return lambda text, **options: read(as_csv(text), "labs.csv", **options)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("saved", [",", ";", "\t", "xlsx"])
def test_every_shape_gives_the_same_results(read, values, shape, saved):
    if saved == "xlsx":
        extraction = read(as_xlsx(Labs=grid(SHAPES[shape])), "labs.xlsx")
    else:
        extraction = read(as_csv(SHAPES[shape], saved), "labs.csv")
    assert sorted(values(extraction), key=str) == EXPECTED
    assert extraction.problems == []
    assert extraction.document_type == "comprehensive_lab_panel"
    assert extraction.document_date == date(2024, 5, 14)
    assert not any(result.previous or result.page for result in extraction.results())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    "titles",
    [
        "Date de prélèvement|Analyse|Résultat|Unité|Valeurs de référence",
        "Fecha|Prueba|Resultado|Unidades|Rango de referencia",
        "Data|Esame|Risultato|Unità di misura|Valori di riferimento",
        "Data da coleta|Exame|Valor|Unidade|Valor de referência",
    ],
)
def test_languages_and_encodings(read, titles, encoding):
    text = f"{titles}\n14/05/2024|Ferritin|22,5|µg/L|30-400"
    (result,) = read(as_csv(text, ";", encoding), "labs.csv").results()
    assert (result.value, result.unit, result.status) == (22.5, "µg/L", "low")


def test_ranges_and_flags(table):
    extraction = table("""Date|Test|Result|Units|Ref Low|Ref High|Flag
2024-05-14|Glucose|104|mg/dL|70|99|
2024-05-14|HDL Cholesterol|52|mg/dL|40||
2024-05-14|Potassium|6.9|mmol/L|3.5|5.2|HH
2024-05-14|Sodium|140|mmol/L|134|144|high""")
    glucose, hdl, potassium, sodium = extraction.results()
    assert (glucose.range_low, glucose.range_high, glucose.status) == (70, 99, "high")
    assert glucose.line == "row 2: 2024-05-14 | Glucose | 104 | mg/dL | 70 | 99"
    assert (hdl.range_low, hdl.range_high, hdl.status) == (40, None, "normal")
    assert (potassium.critical, potassium.status) == (True, "high")
    assert sodium.needs_review


def test_a_range_does_not_judge_a_cell_in_another_unit(table):
    extraction = table("Test|Unit|Range|2023-02-15|2024-05-14\nGlucose|mg/dL|70-99|92|5.1 mmol/L")
    assert [(r.unit, r.status) for r in extraction.results()] == [
        ("mg/dL", "normal"),
        ("mmol/L", None),
    ]


def test_a_section_names_the_specimen(table):
    extraction = table("""Test|2024-05-14
Blood
Glucose (mg/dL)|92
Urinalysis
Glucose|Negative""")
    assert [r.specimen for r in extraction.results()] == ["blood", "urine"]


def test_open_date_order_is_never_guessed(table, values):
    text = "Date|Test|Value|Unit\n03/04/2023|Ferritin|48|ng/mL\n05/06/2024|Ferritin|22|ng/mL"
    extraction = table(text)
    (problem,) = extraction.problems
    assert problem.kind == "date"
    assert all(part in problem.message for part in ("--date-order", "row 2", "2 values"))
    assert not list(extraction.results())
    assert [v[0] for v in values(table(text, date_order="dmy"))] == ["2023-04-03", "2024-06-05"]
    assert values(table(text.replace("Date", "Date (mm/dd/yyyy)")))[0][0] == "2023-03-04"
    assert values(table(text.replace("05/06", "25/06"), date_order="mdy"))[0][0] == "2023-04-03"


@pytest.mark.parametrize("day", ["", "May 2024", "2024-02-30", "2999-01-01"])
def test_a_row_without_a_day_takes_no_other_rows(table, values, day):
    extraction = table(f"Date|Test|Value|Unit\n2023-02-15|TSH|2.1|mIU/L\n{day}|TSH|1.4|mIU/L")
    assert values(extraction) == [("2023-02-15", "tsh", 2.1, "mIU/L")]
    assert [(p.kind, p.message[:5]) for p in extraction.problems] == [("date", "row 3")]


@pytest.mark.parametrize(("other", "value"), [("2.15", 1234), ("2,15", 1.234), ("2", None)])
def test_the_file_settles_a_thousand_or_it_waits(table, other, value):
    rows = f"2024-05-14|Ferritin|1,234|ng/mL\n2024-05-14|TSH|{other}|mIU/L"
    ferritin, _ = table(f"Date|Test|Value|Unit\n{rows}").results()
    assert ferritin.needs_review == (value is None)
    assert ferritin.value == value or "may be 1234 or 1.234" in ferritin.review_reasons[0]


@pytest.mark.parametrize("cell", ["9O", "92/95", "92 95", "about 90", "#DIV/0!", "?", "90-95"])
def test_an_unreadable_cell_names_its_row(table, cell):
    extraction = table(f"Date|Test|Value|Unit\n2024-05-14|Glucose|{cell}|mg/dL")
    assert not list(extraction.results())
    assert [(p.kind, p.message[:5]) for p in extraction.problems] == [("unreadable_row", "row 2")]


def test_an_unquoted_decimal_comma_is_not_cut_off(read, values):
    text = b"Date,Test,Unit,Value\n2024-05-14,TSH,mIU/L,2,15\n2024-05-14,Ferritin,ng/mL,22\n"
    extraction = read(text, "labs.csv")
    assert values(extraction) == [("2024-05-14", "ferritin", 22, "ng/mL")]
    assert "in quotes" in extraction.problems[0].message


def test_every_row_is_accounted_for(table):
    extraction = table("""Date|Test|Value|Unit
2024-05-14|Glucose|92|mg/dL
2024-05-14|Inventium|7|mg/dL
2024-05-14|TSH|pending|mIU/L
2024-05-14|Ferritin||ng/mL
2024-05-14||5|mg/dL
2024-05-14 Sodium 140""")
    assert [r.marker_id for r in extraction.results()] == ["glucose", None]
    assert [each.marker for each in extraction.not_reported] == ["TSH", "Ferritin"]
    assert [p.message[:5] for p in extraction.problems] == ["row 6", "row 7"]


def test_a_column_without_a_date_is_reported(table):
    extraction = table("Test|2024-05-14|summer\nTSH (mIU/L)|2.1|1.9")
    assert "column summer" in extraction.problems[0].message


def test_two_people_are_held_back(table):
    rows = "Demo Person|2024-05-14|TSH|2.1|mIU/L\nOther Demo Person|2024-05-14|TSH|3.3|mIU/L"
    assert [p.kind for p in table(f"Patient|Date|Test|Value|Unit\n{rows}").problems] == ["patient"]


def test_excel_cells(read, values):
    day = datetime.fromisoformat("2024-03-04T08:30")
    rows = [
        ["Date", "Test", "Value", "Unit", "Low", "High"],
        [day, "HbA1c", 0.054, None, 0.04, 0.056],
        [day, "TSH", 1.234, "mIU/L"],
        [day, "hs-CRP", 0.3, "mg/L"],
        [day, "Ferritin", "=11*2", "ng/mL"],
        [day, "Glucose", "=90+2", "mg/dL"],
        [day, "Potassium", date(2024, 4, 5), "mmol/L"],
    ]
    formats = {"C2": "0.0%", "E2": "0%", "F2": "0.0%", "C4": '"<"0.0'}
    content = as_xlsx(formats, Labs=rows, Runs=[["Date", "km"], [day, 5]])
    content = rewritten(
        content,
        "xl/worksheets/sheet1.xml",
        lambda xml: xml.replace(b"11*2</f><v />", b"11*2</f><v>22</v>").replace(
            b"11*2</f><v></v>", b"11*2</f><v>22</v>"
        ),
    )
    extraction = read(content, "labs.xlsx")
    assert [v[2:] for v in values(extraction)] == [
        (5.4, "%"), (1.234, "mIU/L"), ("<0.3", "mg/L"), (22, "ng/mL"),
    ]  # fmt: skip
    assert extraction.document_date == date(2024, 3, 4)
    assert next(extraction.results()).range_high == 5.6
    formula, made_date = (problem.message for problem in extraction.problems)
    assert formula.startswith("sheet Labs, row 6") and "no saved result" in formula
    assert "made a date" in made_date
    assert any("Sheet Runs" in note for note in extraction.observations)


def test_a_sheet_for_each_day(read, values):
    sheets = {
        day: [["Test", "Value", "Unit"], ["Ferritin", value, "ng/mL"]]
        for day, value in (("2023-02-15", 48), ("2024-05-14", 22))
    }
    assert values(read(as_xlsx(**sheets), "labs.xlsx")) == EXPECTED[::2]


@pytest.mark.parametrize(
    "text",
    [
        "Date|Exercise|Weight|Reps\n2024-05-14|Squat|100|5",
        "Date|Description|Value\n2024-05-14|Iron|25\n2024-05-15|Rent|900\n2024-05-16|Tea|4",
        "Date|Calories|Protein|Sodium|Cholesterol|Iron\n2024-05-14|2100|120|140|200|18",
        "Timestamp|Glucose (mg/dL)\n" + "\n".join(f"2024-05-14 08:{m}|95" for m in range(10, 40)),
    ],
)
def test_other_tables_stay_other(table, text):
    extraction = table(text)
    assert (extraction.document_type, extraction.panels) == ("other", [])
    assert [problem.kind for problem in extraction.problems] == ["document_type"]
    assert "2024-05-14" in extraction.raw_text


@pytest.mark.slow
def test_files_that_cannot_be_read(read):
    book, sheet = as_xlsx(Labs=grid(SHAPES["long"])), "xl/worksheets/sheet1.xml"
    entity = b'<!DOCTYPE worksheet [<!ENTITY a "b">]>'
    for content, name, cause in (
        (book[:900], "a.xlsx", "damaged"),
        (rewritten(book, sheet, lambda xml: xml[:-90]), "a.xlsx", "damaged"),
        (rewritten(book, sheet, lambda xml: entity + xml), "a.xlsx", "damaged"),
        (rewritten(book, sheet, lambda xml: xml + b" " * 51 * 2**20), "a.xlsx", "50 MB"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "a.xlsx", "password"),
        (b'Date,Test,Value\n2024-05-14,"TSH,2\n2024-05-14,ALT,20\n', "a.csv", "row 2"),
        (b"a,b\n" * 50_001, "a.csv", "50,000 rows"),
        (bytes(range(256)), "a.csv", "binary"),
    ):
        assert cause in read(content, name).failure


def test_which_files_are_tables():
    report = b"Collected: 05/14/2024\nTest\tResult\tUnit\nTSH\t2.1\tmIU/L\nALT\t20\tU/L\n"
    assert table_format(as_csv(SHAPES["long"], "\t"), ".txt") == ".csv"
    assert table_format(as_xlsx(Labs=[]), ".pdf") == ".xlsx"
    assert table_format(report, ".txt") is None
    assert table_format(b"EXAM: , CT chest.,FINDINGS: ,Clear.", ".txt") is None
    assert table_format(glucose_report(), ".csv") is None
    assert table_format(b'{"steps": 1}', ".json") is None


def test_date_may_title_the_column_of_names(table, values):
    extraction = table("Date|2023-02-15|2024-05-14\nFerritin (ng/mL)|48|２２")
    assert values(extraction) == EXPECTED[::2]


@pytest.mark.parametrize("caption", ["Printed", "Name|Demo Person|DOB"])
def test_another_day_above_a_column_does_not_date_it(table, caption):
    assert table(f"{caption}|2020-06-15\nFerritin|48|ng/mL|30\nTSH|2|mIU/L|1").document_date is None


def test_a_row_of_averages_is_no_draw(table, values):
    extraction = table("Date|Ferritin (ng/mL)\n2023-02-15|48\n2024-05-14|22\nAverage|35")
    assert (values(extraction), extraction.problems) == (EXPECTED[::2], [])


def test_a_row_without_a_number_is_no_new_header(table, values):
    extraction = table("""Date|Test|Value
2023-02-15|Ferritin (ng/mL)|48
|Potassium|hemolyzed
2024-05-14|Ferritin (ng/mL)|22""")
    assert values(extraction) == EXPECTED[::2]
    assert "hemolyzed is not a number" in extraction.problems[0].message


def test_a_second_table_beside_the_first_is_reported(table):
    extraction = table("Date|Test|Value||Test|Value\n2024-05-14|TSH|2.1||ALT|20")
    assert "a second column Value" in extraction.problems[0].message

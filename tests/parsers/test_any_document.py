import json
import re
from datetime import date
from zipfile import ZIP_DEFLATED, ZIP_STORED

import pytest

from tests.device_exports.making import zipped
from tests.imaging.test_docx import docx, paragraph, table
from tests.llm.transcripts import GLUCOSE, entry, transcript
from tests.parsers import inputs
from tests.parsers.harness import holds
from tests.support.pdfs import draw
from tests.support.sheets import as_csv, as_xlsx, grid
from tests.tabular.test_fhir import UNDATED, bundle, observation, report
from vita_pipeline.documents import extract_file
from vita_pipeline.documents.document import Document
from vita_pipeline.documents.labs.ranges import read_range
from vita_pipeline.documents.language.dates import find_dates
from vita_pipeline.documents.language.numbers import is_number, to_number
from vita_pipeline.documents.pages.errors import UnreadableFileError
from vita_pipeline.documents.pages.plain_text import read_plain_text
from vita_pipeline.documents.second_reader.merging import merge
from vita_pipeline.documents.second_reader.stored import Answer
from vita_pipeline.documents.second_reader.transcript import Transcript
from vita_pipeline.ingest.adding import _archived
from vita_pipeline.markers import load_catalogue
from vita_pipeline.markers.body_units import body_readings
from vita_pipeline.markers.units import readings

HEAD = "Patient: Demo Person    DOB: 03/14/1985    Sex: M    Age: 39\n"
LABS = f"""Invented Laboratory
{HEAD}Date Collected: 05/14/2024 08:10    Fasting: Yes

Test                  Result    Flag    Units       Reference Range    Previous 02/15/2023
Glucose               92                mg/dL       70-99              88
Cholesterol, Total    210       H       mg/dL       <200               190
HDL Cholesterol       50                mg/dL       >39
Triglycerides         100               mg/dL       0-149
LDL Cholesterol       140       H       mg/dL       0-99
WBC                   5.1               x10^3/uL    3.4-10.8
Neutrophils           60                %
Hemoglobin            14.2              g/dL        M: 13.0-17.7
Hematocrit            42.6              %           37.5-51.0
MCHC                  33.3              g/dL        31.5-35.7
TSH                   <0.005    LL      mIU/L       0.45-4.5
Ketones               Negative                      Negative
"""
LABS_BY_DAY = """Labor Erfunden
Entnahme: 14.05.2024

Analyse      14.05.2024    15.02.2023    Einheit    Referenzbereich
Ferritin     22,5          31            µg/l       30 - 400
Kreatinin    0,9           1,0           mg/dl      bis 1,2
"""
DEXA = f"""DXA Results Summary
{HEAD}Scan Date: 06/22/2024    Height: 70.0 in    Weight: 180.0 lb

Region    % Fat    Total Mass (lb)    Fat (lb)    Lean (lb)    BMC (lb)
Total     20.0     180.0              36.0        137.2        6.8

Region    Area (cm2)    BMC (g)    BMD (g/cm2)    T-score    Z-score
Total     2400          3084       1.285          0.8        0.7
"""
FITNESS = f"""VO2 Max Test Report    KORR CardioCoach
{HEAD}Test Date: 06/22/2024    Weight: 80 kg    Protocol: Treadmill
Your VO2 max is 48.5 ml/kg/min.
VO2 max: 3.88 L/min
Max Heart Rate: 186 bpm

Zone      Heart Rate (bpm)
Zone 1    110-130
Zone 2    131-150
"""
IMPEDANCE = f"""InBody Body Composition Analysis
{HEAD}Test Date: 06/22/2024
Weight (kg)                  80.0    (60.0-81.0)
Skeletal Muscle Mass (kg)    36.5
Body Fat Mass (kg)           16.0
Percent Body Fat (%)         20.0
"""
IMAGING = f"""{HEAD}Exam Date: 05/14/2024
EXAM: CT CHEST
COMPARISON: 02/15/2023
FINDINGS:
A cyst measures 1.2 x 0.8 x 3 cm (previously 8 x 5 mm). A node has increased from 6 to 9 mm.
Lesion     Size (cm)    Prior (cm)
Liver      1.2 x 0.8    1.5
IMPRESSION: 1. A 7-mm nodule.
"""
REPORTS = {
    "labs": [LABS, LABS_BY_DAY],
    "body": [DEXA, FITNESS, IMPEDANCE],
    "imaging": [IMAGING],
}
LONG = "Date|Test|Result|Unit|Range\n2024-05-14|Glucose|92|mg/dL|70-99\n2023-02-15|TSH|<0.5|mIU/L|"
WIDE = "Date|Glucose (mg/dL)|Ferritin (ng/mL)\n05/14/2024|92|22.5\n02/15/2023|88|31"
TALL = "Marker|Unit|14.05.2024|15.02.2023\nGlucose|mg/dL|92|88\nFerritin|ng/mL|22,5|31"


@pytest.fixture
def extract(tmp_path, monkeypatch):
    monkeypatch.setenv("VITA_DEBUG", "1")  # beneath the boundary that takes any exception

    def reader(name):
        def read(content):
            (tmp_path / name).write_bytes(content)
            extraction = extract_file(tmp_path / name)
            if extraction.failure:
                raise UnreadableFileError(extraction.failure)
            return extraction, extraction.model_dump_json()

        return read

    return reader


def words_of(kind):
    return inputs.text(f"documents/{kind}", "documents/language", longest=3000)


@pytest.mark.parametrize("kind", REPORTS)
def test_reports_as_text(extract, kind):
    read, samples = extract("report.txt"), [each.encode() for each in REPORTS[kind]]
    assert all(each.imaging or list(each.results()) for each, _ in map(read, samples))
    holds(read, samples, inputs.saved(words_of(kind)), refusal=UnreadableFileError)


@pytest.mark.parametrize("kind", REPORTS)
def test_reports_as_drawn_pdfs(extract, kind):
    def drawn(text):
        lines = text.encode("latin-1", "replace").decode("latin-1").split("\n")[:80]
        cells = (re.finditer(r"\S+(?: \S+)*", line[:130]) for line in lines)
        return draw([{30 + 5 * cell.start(): cell[0] for cell in line} for line in cells])

    read = extract("report.pdf")
    holds(
        lambda text: read(drawn(text)),
        REPORTS[kind],
        words_of(kind),
        refusal=UnreadableFileError,
        examples=8,
    )


def test_damaged_pdfs(extract, monkeypatch):
    scanner = "vita_pipeline.documents.pages.ocr.pages.Scanner"  # OCR takes seconds for a page
    monkeypatch.setattr(f"{scanner}.read", lambda _, page, draw: page)
    sample = draw(LABS_BY_DAY.splitlines(), decorate=lambda page: page.parent.subset_fonts())
    holds(extract("report.pdf"), [sample], inputs.damaged, refusal=UnreadableFileError, examples=10)


def test_docx(extract):
    samples = [
        docx(*map(paragraph, IMAGING.splitlines()), header1=paragraph("Page\t1")),
        docx(paragraph("Collected: 05/14/2024"), table(*grid(LONG))),
    ]
    vary = inputs.within_zip(inputs.xml("documents/pages/docx.py"))
    holds(extract("report.docx"), samples, vary, refusal=UnreadableFileError, examples=25)


@pytest.mark.slow
def test_lab_results_as_csv(extract):
    samples = [as_csv(LONG), as_csv(WIDE), as_csv(TALL, ";")]
    vary = inputs.saved(inputs.text("documents/tabular", longest=50_000))
    holds(extract("labs.csv"), samples, vary, refusal=UnreadableFileError, examples=60)


@pytest.mark.slow
def test_lab_results_as_xlsx(extract):
    rows = [["Date", "Glucose (mg/dL)", "HbA1c"], [date(2024, 5, 14), 92, 0.054]]
    samples = [as_xlsx({"C2": "0.0%"}, Labs=rows), as_xlsx(Labs=grid(LONG))]
    vary = inputs.within_zip(inputs.xml("documents/tabular"), "sheet1|Strings|styles")
    holds(extract("labs.xlsx"), samples, vary, refusal=UnreadableFileError, examples=20)


def test_fhir(extract):
    limits = [{"low": {"value": 30, "unit": "ng/mL"}, "high": {"value": 400}}]
    samples = [
        inputs.as_lines(observation(referenceRange=limits, interpretation=[{"text": "L"}])),
        inputs.as_lines(observation(valueQuantity=None, valueString="22 ng/mL"), observation()),
        inputs.as_lines(
            bundle(
                report("urn:uuid:1"),
                UNDATED,
                {"resourceType": "Patient", "birthDate": "1985-03-14"},
            )
        ),
    ]
    holds(
        extract("labs.json"), samples, inputs.json_lines, refusal=UnreadableFileError, examples=80
    )


def test_an_archive_of_reports(tmp_path):
    def read(content):
        (tmp_path / "reports.zip").write_bytes(content)
        return [(offer.name, str(offer.content)) for offer in _archived(tmp_path / "reports.zip")]

    files = {"2024/a.txt": "Glucose 92", "b.txt": "TSH 2.1"}
    samples = [zipped(files, method) for method in (ZIP_DEFLATED, ZIP_STORED)]
    holds(read, samples, inputs.damaged, refusal=UnreadableFileError, examples=80)


def test_a_models_transcript(extract):
    content = LABS.encode()
    local, _ = extract("report.txt")(content)
    document = Document(read_plain_text(content), load_catalogue(), None, date(2026, 5, 18))
    earlier = entry("Glucose", "88", "mg/dL", date="02/15/2023", is_earlier=True)
    study = {"title": "CT", "findings": "A 7 mm node.", "impression": "Node.", "comparison": ""}
    samples = [
        transcript(GLUCOSE, earlier, entry("TSH", "<0.005", "mIU/L", "0.45-4.5", "LL")),
        transcript(entry("Weight", "80", "kg", marker="Total mass"), kind="dexa"),
        transcript(kind="imaging", studies=[study]),
    ]

    def read(answer):
        try:
            given = Transcript.model_validate_json(json.dumps(answer))
        except ValueError:  # the client's refusal, which has a test of its own
            return None
        return merge(local, Answer(given, saw_picture=True), document)

    holds(read, samples, inputs.swapped)


def test_numbers():
    def read(digits):
        return [to_number(digits, mark) for mark in ".," if is_number(digits)]

    holds(read, ["1,234.5", "-0,5", "1 000", "12'345"], inputs.text(), examples=100)


def test_dates():
    def read(text):
        return [(each.on(None), each.on("dmy"), each.on("mdy")) for *_, each in find_dates(text)]

    samples = ["05/14/2024 08:10", "14. Mai 2024", "May 14th, 24", "2024-05-14T08:10", "14-MAY-24"]
    holds(read, samples, inputs.text("documents/language", longest=50_000), examples=100)


def test_ranges():
    def read(text):
        return read_range([(None, text)]).limits(".", "male")

    samples = ["70 - 99", "<=5.6", "M: 13.0-17.7 F: 11-15", "Optimal <100; High 160-189", "bis 1,2"]
    holds(read, samples, inputs.text("documents/language"), examples=100)


def test_units():
    samples = ["mg/dL", "x10^3/uL", "10*9/L", "mL/min/1.73m2", "mg/24 h", "ml/kg/min", "g/100 mL"]
    vary = inputs.text("markers/units.py", "markers/body_units.py")
    holds(lambda text: (readings(text), body_readings(text)), samples, vary, examples=100)


def test_names_of_markers():
    def read(name):
        return load_catalogue().identify(name, unit="mg/dL", specimen=None, panel=name)

    samples = ["Cholesterol, Total", "S-Ferritin", "Vitamin D, 25-OH (D2+D3)", "LDL/HDL Ratio"]
    holds(read, samples, inputs.text("markers/names.py"), examples=100)

"""The reports and exports that the fixture's person brings: a few days of each kind."""

import json
from datetime import date, timedelta
from zoneinfo import ZoneInfo

import pymupdf

from tests.support import body, exports, pdfs, sheets
from tests.support.pdfs import row
from vita_pipeline.demo import person
from vita_pipeline.demo.body import body_reports
from vita_pipeline.demo.exports import write_day
from vita_pipeline.demo.formats import apple, garmin_export, sensors
from vita_pipeline.demo.imaging import imaging_reports
from vita_pipeline.demo.life.training import session
from vita_pipeline.demo.reports import lab_reports

ZONE = "Europe/Berlin"
TODAY = date(2026, 5, 11)  # a Monday
PDF_PASSWORD = "invented"
SHEET = "Date,Test,Value,Unit,Range\n2025-01-15,Ferritin,61,ng/mL,30-400\n,TSH,1.9,mIU/L,0.4-4.0\n"


def write_papers(folder):
    zone, days = ZoneInfo(ZONE), [TODAY - timedelta(days=n) for n in range(40, 37, -1)]
    newest_of_each = {
        name[11:]: (name, pdf) for name, pdf in sorted(body_reports(TODAY, 1).items())
    }
    files = {
        **lab_reports(person.draws(TODAY, 1)[-1:]),
        **dict(newest_of_each.values()),
        **dict([max(imaging_reports(TODAY).items())]),
        "InBody.pdf": slim(
            body.report(
                "InBody770",
                *body.table("Weight (kg) | 84.0", "Body Fat Mass (kg) | 16.8", "PBF (%) | 20.0"),
                day="Test Date 2026.02.02",
            )
        ),
        "Doubts.pdf": lab_report(
            row("Potassium", "62", "mmol/L", "3.5-5.2"),
            row("Sodium", "14", "mmol/L", "135-145"),
            row("Triglycerides", "21000", "mg/dL", "0-149"),
            row("Chloride", "1030", "mmol/L", "96-106"),
            row("Glucose", "92", "mg/dL", "70-99"),
            row("Calcium", "9.4", "mg/dL", "8.6-10.2"),
            row("Albumin", "4.6", "g/dL", "3.5-5.0"),
            row("Invented Iron Store", "77", "ng/mL", "30-400"),
            row("Taurine", "80", "umol/L", "40-200"),
            row("Hepatitis B Surface Antigen", "Negative"),
            collected="06/17/2025",
        ),
        "Undated.pdf": lab_report(row("Ferritin", "58", "ng/mL", "30-400"), collected=""),
        "Second reading.pdf": lab_report(row("Glucose", "88", "mg/dL", "70-99")),
        "Letter.txt": "Dear Demo Person,\n\nThank you for coming in. We will write again.\n",
        "Own sheet.csv": SHEET.replace(",TSH", "Jan 2025,TSH"),
        "Own workbook.xlsx": sheets.as_xlsx(
            Labs=[["Date", "Test", "Value", "Unit"], ["2024-09-20", "Vitamin B12", 510, "pg/mL"]]
        ),
        "Portal.json": json.dumps(_OBSERVATION),
        "export.zip": apple.export_zip(days, zone),
        "Account export.zip": garmin_export.account_zip(days, zone),
        "LibreView.csv": sensors.libre_csv(days[:1], zone),
        "Strong.csv": exports.strong(("2026-01-05", 185), ("2026-01-12", 190)),
    }
    lately = (session(TODAY - timedelta(days=n)) for n in range(5, 30))
    write_day(folder, next(e.day for e in lately if e and e.sport == "strength"), zone=zone)
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def slim(pdf, **options):
    """Drawn again in a font that every viewer has, as its own is nearly all of its size."""
    with pymupdf.open(stream=pdf) as drawn, pymupdf.open() as document:
        page = document.new_page(width=612, height=792)
        lines = (line for block in drawn[0].get_text("dict")["blocks"] for line in block["lines"])
        for span in (span for line in lines for span in line["spans"]):
            font = "hebo" if "Bold" in span["font"] else "helv"
            page.insert_text(span["origin"], span["text"], fontname=font, fontsize=span["size"])
        return document.tobytes(deflate=True, no_new_id=True, **options)


def lab_report(*rows, collected="05/14/2024", **options):
    return slim(pdfs.lab_report(*rows, collected=collected), **options)


def either_order():
    return lab_report(row("Magnesium", "2.1", "mg/dL", "1.6-2.3"), collected="03/04/2024")


def locked(value):
    return lab_report(
        row("Uric Acid", value, "mg/dL", "3.8-8.4"),
        collected="08/19/2024",
        encryption=pymupdf.PDF_ENCRYPT_AES_256,
        user_pw=PDF_PASSWORD * (1 + (value != "5.5")),
    )


def uploaded():
    return lab_report(row("Creatinine", "1.02", "mg/dL", "0.76-1.27"), collected="10/21/2024")


_OBSERVATION = {
    "resourceType": "Observation",
    "status": "final",
    "category": [{"coding": [{"code": "laboratory"}]}],
    "code": {"coding": [{"system": "http://loinc.org", "code": "718-7"}], "text": "Hemoglobin"},
    "effectiveDateTime": "2024-11-18",
    "valueQuantity": {"value": 15.1, "unit": "g/dL"},
}

import unicodedata
from datetime import date

import pymupdf
import pytest

from tests.support.views import record
from vita_pipeline.sharing.page import Charts, Page, Paragraph, Table
from vita_pipeline.sharing.paper.setting import as_pdf
from vita_pipeline.sharing.paper.sheets import HEIGHT, WIDTH
from vita_pipeline.sharing.summary.making import make_summary, summary_page


def words(content):
    with pymupdf.open(stream=content) as document:
        text = " ".join(page.get_text() for page in document)
    return " ".join(unicodedata.normalize("NFKC", text).split())


def test_what_is_pressing_comes_first_with_its_range_and_source(planted):
    text = words(make_summary(planted).content)
    in_order = [
        "Born 1971-02-13 (age 55), male, 180 cm. As of 2026-05-18.",
        "The lab marked a result critical: Potassium, 6.4 mmol/L on 2026-05-14.",
        "Not everything in 1 report is included",
        "Potassium 6.4 mmol/L 3.5–5.2 high, critical 2026-05-14 [1] p. 1 4.1 on 2025-05-14 [2]",
        "LDL Cholesterol 162 mg/dL 0–99 high",
        "Changes beyond expected variation",
        "Lab changed from Marrowby Laboratory to Thistledown Laboratory.",
        "Small cyst, discussed with Dr. Hawthorne.",
        "Lean Tissue 140.2 lb",
        "Resting heart rate 52 bpm (7 of 28 days)",
        "1 result: Sodium",
        "Витамин Ж 12 U/L",
        "[1] medical/Quixote 血液検査.pdf 2026-05-14 Thistledown Laboratory",
    ]
    assert [each for each in in_order if each not in text] == []
    assert sorted(in_order, key=text.index) == in_order
    assert "1400" not in text  # it waits for review
    assert "Creatinine" not in text[: text.index("Over time")]


@pytest.mark.slow
def test_a_limit_is_drawn_as_one_in_front_of_its_range(planted):
    page = summary_page(planted, date(2026, 5, 18))
    [charts] = [each for each in page.blocks if isinstance(each, Charts)]
    assert charts.series[0].name == "Potassium"
    crp = [each for each in charts.series if each.marker_id == "hs_crp"]
    content = as_pdf(Page("", [Charts(crp)])).content
    drawn = pymupdf.open(stream=content)[0].get_drawings()
    [band] = [each["rect"] for each in drawn if each["type"] == "f"]
    [hollow] = [each for each in drawn if each["fill"] == (1, 1, 1)]
    assert len(hollow["items"]) == 3
    assert band.intersects(hollow["rect"])
    assert "<0.3" in words(content)


@pytest.mark.slow
def test_units_follow_the_setting_unless_given(planted, monkeypatch):
    monkeypatch.setenv("VITA_PERSON__LAB_UNITS", "si")
    in_si = words(make_summary(planted).content)
    assert "LDL Cholesterol 4.19 mmol/L 0–2.56 high 2026-05-14 [1] p. 1 2.60 on 2025-05-14" in in_si
    assert "162 mg/dL" in words(make_summary(planted, units="us").content)


@pytest.mark.slow
def test_the_command_prints_any_name_as_text_and_replaces_no_file(planted, vita, tmp_path):
    name = "Zoë 山田 Иванов <b>&amp;"
    written = vita("summary", tmp_path / "doctor", "--name", name, "--json").json
    assert written["path"] == str(tmp_path / "doctor.pdf")
    content = (tmp_path / "doctor.pdf").read_bytes()
    assert words(content).count(name) == 1 + written["pages"]
    assert vita("summary", tmp_path / "doctor.pdf").code == 1
    assert (tmp_path / "doctor.pdf").read_bytes() == content


@pytest.mark.slow
def test_an_empty_home_claims_nothing(home):
    record(home)
    text = words(make_summary(home).content)
    assert "No lab results yet." in text
    assert "Out of range" not in text


def test_long_texts_and_tables_stay_whole_and_on_the_paper():
    rows = [(f"row{n}", "x" * 200) for n in range(70)]
    text = " ".join(f"word{n}" for n in range(2500))
    made = as_pdf(Page("Long", [Paragraph(text), Table(("First", "Second"), rows)]))
    document = pymupdf.open(stream=made.content)
    placed = [word for page in document for word in page.get_text("words")]
    assert {*text.split(), *(name for name, _ in rows)} <= {word[4] for word in placed}
    assert max(word[2] for word in placed) < WIDTH - 40
    assert max(word[3] for word in placed) < HEIGHT - 20
    assert all("First" in page.get_text() for page in document if "row" in page.get_text())

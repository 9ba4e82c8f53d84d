import pytest
from markdown_it import MarkdownIt

from tests.support.pdfs import glucose_report, lab_report, row
from vita_pipeline.lineage.pending import pending_work
from vita_pipeline.trends.files import NOTES_END, NOTES_START
from vita_pipeline.views.freshness import read_view

pytestmark = pytest.mark.slow


@pytest.fixture
def metabolic(home, drop, build):
    drop("late.pdf", glucose_report(110))
    drop(
        "early.pdf", lab_report(row("Glucose", "5.0", "mmol/L", "3.9-5.5"), collected="01/15/2023")
    )
    build()
    return home.trends / "metabolic.md"


def test_a_trend_file(metabolic):
    text = metabolic.read_text()
    assert text[text.index("### Glucose") : text.index("## Derived")].strip().splitlines() == [
        "### Glucose",
        "",
        "| Date | Value | Unit | Reference | Status | Source |",
        "| --- | --- | --- | --- | --- | --- |",
        "| 2023-01-15 | 90 | mg/dL | 70.3–99.1 | normal | early.pdf, p. 1, printed 5.0 mmol/L |",
        "| 2024-05-14 | **110** | mg/dL | 70–99 | high | late.pdf, p. 1 |",
        "",
        "**Trend**: Up 20 mg/dL (+22%) from 90 on 2023-01-15. Exceeds expected variation (±15%).",
    ]
    assert "\n- Glucose was 110 mg/dL on 2024-05-14, above its range of 70–99.\n" in text
    assert "carobene2022, doi:10.1515/cclm-2021-0370" in text


def test_a_missing_file_is_made_again_and_nothing_else_is(home, metabolic, build):
    text = metabolic.read_text()
    metabolic.unlink()
    assert pending_work(home).data == ["metabolic_trends"]
    build()
    assert metabolic.read_text() == text


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_notes_survive_rebuilds(home, metabolic, drop, build, encoding, newline):
    notes = "Began café-free mornings \\1 here.\n\n| 2024-01-01 | mine |"
    text = metabolic.read_text().replace(NOTES_START, f"{NOTES_START}\n{notes}")
    metabolic.write_text(text, encoding=encoding, newline=newline)
    assert pending_work(home).data == []
    drop("new.pdf", glucose_report(88, "09/14/2024"))
    build()
    assert notes in metabolic.read_text()
    assert "Glucose was back in range on 2024-09-14" in metabolic.read_text()
    assert not (home.trends / "edited").exists()


@pytest.mark.parametrize("mark", [NOTES_START, NOTES_END])
def test_notes_stay_when_one_of_their_marks_is_deleted(metabolic, build, mark):
    metabolic.write_text(metabolic.read_text().replace(mark, "my words"))
    build()
    assert f"{NOTES_START}\nmy words\n{NOTES_END}" in metabolic.read_text()


def test_words_outside_the_notes_are_saved_before_a_rebuild(home, metabolic, build):
    text = metabolic.read_text()
    metabolic.write_text(text.replace("## Observations", "my words"))
    build()
    assert metabolic.read_text() == text
    (saved,) = (home.trends / "edited").iterdir()
    assert "my words" in saved.read_text()


def test_a_documents_words_stay_words(home, drop, build):
    name = "Zorb *a* <img src=x> [b](c)"
    drop("a|b `c`.pdf", lab_report(row(name, "7", "ng/mL", "1-9")))
    build()
    page = (
        MarkdownIt("commonmark").enable("table").render((home.trends / "other-labs.md").read_text())
    )
    assert "<h3>Zorb *a* &lt;img src=x&gt; [b](c)</h3>" in page
    assert "<td>a|b `c`.pdf, p. 1</td>" in page


def test_the_snapshot_knows_its_age(home, drop, build, monkeypatch):
    monkeypatch.setenv("VITA_NOW", "2024-05-20T08:00:00Z")
    build()
    assert read_view(home, "health-snapshot").state == "UNKNOWN"
    drop("a.pdf", lab_report(row("Potassium", "6.9", "mmol/L", "3.5-5.2", "HH")))
    build()
    view = read_view(home, "health-snapshot")
    assert (view.state, str(view.data_as_of)) == ("ok", "2024-05-14")
    assert "6 days ago" in view.text
    assert "critical: Potassium, 6.9 mmol/L on 2024-05-14. Contact a clinician." in view.text

    monkeypatch.setenv("VITA_NOW", "2026-05-20T08:00:00Z")
    assert read_view(home, "health-snapshot").state == "STALE"
    assert pending_work(home).data == ["metabolic_trends"]
    build()
    assert "over a year ago" in read_view(home, "health-snapshot").text
    assert "clinician" not in read_view(home, "health-snapshot").text

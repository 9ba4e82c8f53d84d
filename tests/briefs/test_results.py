"""What a brief says of labs, and when it says it again or takes it back."""

from datetime import date

import pytest

from tests.support.mornings import day, nights, text_of, write
from tests.support.pdfs import lab_report, row
from tests.support.wearables import fill
from vita_pipeline.coach.briefs.items.labs import scan_items
from vita_pipeline.home.settings import Person
from vita_pipeline.trends.series import Point, Series

pytestmark = pytest.mark.slow


@pytest.fixture
def draw(drop):
    def put(offset, *rows):
        return drop(f"{offset}.pdf", lab_report(*rows, collected=str(day(offset))))

    return put


def ldl(value):
    return row("LDL Cholesterol", str(value), "mg/dL", "0-99", "High" * (value > 99))


POTASSIUM = row("Potassium", "6.9", "mmol/L", "3.5-5.2", "Critical")


def test_a_recent_critical_result_leads_before_any_news(home, draw):
    draw(-2, ldl(160), POTASSIUM)
    title, first, second, *_ = text_of(home).split("\n\n")
    assert title == "Monday 18 May 2026"
    assert "Potassium, 6.9" in first
    assert first.endswith("Contact a clinician.")
    assert second.startswith("What changed\n- Your labs of 2026-05-16")


def test_a_critical_result_of_long_ago_does_not_lead_and_is_not_said_daily(home, draw, at):
    draw(-200, POTASSIUM)
    assert "Labs and body\n- The lab marked a result critical" in text_of(home)
    at(1)
    assert "Potassium" not in text_of(home)


def test_a_flag_is_news_once_and_then_comes_back_every_four_weeks(home, draw, at):
    draw(-300, ldl(130))
    draw(-1, ldl(160))
    news = "LDL Cholesterol was 160 mg/dL on 2026-05-17, above its range of 0–99. It was 130"
    assert news in text_of(home).partition("What changed")[2]
    said = []
    for offset in (1, 27, 28, 29):
        at(offset)
        said.append(text_of(home))
    assert ["LDL" in text for text in said] == [False, False, True, False]
    assert "What changed" not in said[2]


def test_a_backfill_is_no_news(home, draw, at):
    draw(-1, ldl(90))
    write(home)
    draw(-900, ldl(190), POTASSIUM)
    draw(-120, ldl(170), row("Ferritin", "12", "ng/mL", "30-400", "Low"))
    assert len(write(home)) == 1
    at(1)
    text = text_of(home)
    assert not any(word in text for word in ("What changed", "190", "170", "Potassium"))
    assert "Ferritin was 12 ng/mL on 2026-01-18, below its range" in text


def test_many_flags_are_named_and_not_each_given_a_line(home, draw):
    names = "Glucose", "Triglycerides", "Total Cholesterol", "LDL Cholesterol", "Apolipoprotein B"
    draw(-1, *(row(name, "210", "mg/dL", "70-99", "High") for name in names))
    text = text_of(home)
    assert text.count("above its range") == 3
    assert "5 results, 5 out of range" in text
    assert all(name.split()[-1] in text for name in names)


@pytest.mark.parametrize(
    ("change", "instead"),
    [
        (["--value", "60"], "LDL Cholesterol was 60 mg/dL on 2026-05-17, in range."),
        (["--drop"], "The record no longer holds that result."),
    ],
)
def test_a_correction_is_retracted_once_and_the_old_brief_stays(
    home, draw, vita, at, change, instead
):
    draw(-1, ldl(160), row("Glucose", "90", "mg/dL", "70-99"))
    write(home)
    stored = {path: path.read_bytes() for path in home.briefs.iterdir()}
    at(1)
    assert vita("correct", "ldl", "--on", day(-1), *change).code == 0
    text = text_of(home)
    assert (
        "Retracted from the brief of 2026-05-18, after a correction: “LDL Cholesterol was 160"
        in text
    )
    assert text.count(instead) == 1
    assert {path: path.read_bytes() for path in stored} == stored
    at(2)
    assert "Retracted" not in text_of(home)


def test_a_removed_report_takes_its_critical_result_back_the_same_day(home, draw, at):
    fill(home, nights(-3, 0))
    report = draw(-1, POTASSIUM)
    write(home)
    report.unlink()
    at(0, "13:30")
    assert text_of(home).startswith("Update at 13:30\n\nCorrection\n- Retracted")


def test_a_sentence_said_on_many_days_is_retracted_once_and_so_is_a_count(home, draw, at):
    draw(-1, POTASSIUM, ldl(90))
    for offset in range(3):
        at(offset)
        write(home)
    draw(-1, row("Potassium", "4.4", "mmol/L", "3.5-5.2"), ldl(90))
    text = text_of(home)
    assert (text.count("Retracted"), text.count("Potassium was 4.4")) == (2, 1)
    assert "2 results, 1 out of range.”" in text


def test_overdue_names_the_tests_where_others_of_the_panel_are_recent(home, draw):
    draw(-400, ldl(90), row("Apolipoprotein B", "80", "mg/dL", "0-90"))
    draw(-100, ldl(90))
    assert "not tested since 2025-04-13 (400 days ago): Apolipoprotein B." in text_of(home)


def test_the_last_draw_speaks_however_old_and_one_after_today_does_not(home, draw, at):
    draw(-600, ldl(160))
    draw(30, ldl(190))
    text = text_of(home)
    assert ("LDL Cholesterol was 160" in text, "190" in text) == (True, False)
    at(1)
    assert "Nothing is new" in text_of(home)


def test_a_later_result_retracts_nothing(home, draw, at):
    draw(-3, ldl(160), POTASSIUM)
    write(home)
    draw(0, ldl(95), row("Potassium", "4.4", "mmol/L", "3.5-5.2"))
    at(1)
    text = text_of(home)
    assert not any(word in text for word in ("Retracted", "critical"))
    assert "Potassium was 4.4" in text


def test_less_detail_sends_no_result(home, draw):
    fill(home, nights(-30, 0))
    draw(-1, ldl(160), POTASSIUM)
    texts = write(home)[0].texts
    for detail in ("training", "notice"):
        assert not any(word in texts[detail] for word in ("LDL", "Potassium", "160", "lab"))
        assert "should not wait" in texts[detail]
    assert ["HRV" in texts[detail] for detail in ("training", "notice")] == [True, False]


@pytest.mark.parametrize(
    ("before", "latest", "said"),
    [
        (132.2, 132.3, "60.0 kg on 2026-05-02, the same as 60.0 kg"),
        (132.37, 132.41, "60.1 kg on 2026-05-02, up from 60.0 kg"),
        (132.3, 130.0, "59.0 kg on 2026-05-02, down from 60.0 kg"),
    ],
)
def test_a_scan_moves_as_its_kilograms_show(before, latest, said):
    points = [Point(date(2026, 5, n), lb, None, 1, "") for n, lb in ((1, before), (2, latest))]
    series = Series("lean_tissue", "Lean Tissue", "", "lb", points, "body-composition")
    [item] = scan_items([series], Person(weight_unit="kg"), date(2026, 5, 3))
    assert said in item.lines[0]

"""What asks the person to act: critical results and overdue labs."""

import re

import pytest

from vita_pipeline.trends import critical_notices
from vita_pipeline.trends.files import TRENDS, is_trend_current
from vita_pipeline.views.building import build_view
from vita_pipeline.views.freshness import read_view

CRITICAL = {"value": 6.9, "critical": True, "status": "high"}


@pytest.mark.slow
def test_a_critical_result_is_on_every_screen_until_it_is_old(record, vita, monkeypatch):
    record.add("2024-05-14", {"potassium": CRITICAL, "tsh": 2})
    (notice,) = critical_notices(record.built())
    assert notice.endswith("Potassium, 6.9 mmol/L on 2024-05-14. Contact a clinician.")
    for text in (record.trend("metabolic"), record.snapshot(), vita("trend", "potassium").out):
        assert notice in text
    assert vita("trend", "potassium", "--json").json["notices"] == [notice]
    assert "clinician" not in record.trend("hormones") + vita("trend", "tsh").out

    monkeypatch.setenv("VITA_NOW", "2025-05-14T08:00:00Z")
    assert is_trend_current(record.home, "metabolic")
    monkeypatch.setenv("VITA_NOW", "2025-05-15T08:00:00Z")
    assert is_trend_current(record.home, "hormones")
    assert "clinician" not in record.trend("metabolic")
    assert critical_notices(record.home) == []


def test_only_a_later_trusted_result_ends_the_notice(record):
    record.add("2024-05-14", {"potassium": CRITICAL | {"needs_review": True}})
    record.add("2024-05-15", {"potassium": {"value": 4.1, "needs_review": True}})
    (notice,) = critical_notices(record.built())
    assert "waits for review" in notice
    assert "6.9" not in notice
    record.add("2024-05-16", {"potassium": 4.2})
    assert critical_notices(record.built()) == []


def test_an_undated_report_gives_a_notice_and_another_patients_none(record):
    record.add("2024-05-14", {"sodium": CRITICAL}, problems=[{"kind": "patient", "message": "?"}])
    record.add(None, {"potassium": CRITICAL})
    (notice,) = critical_notices(record.built())
    assert "Potassium, in a report without a settled date" in notice


def settings(record, text):
    record.home.settings_file.write_text(f'[person]\ntimezone = "UTC"\n[labs]\n{text}\n')


def overdue(record):
    section = record.snapshot().partition("## Overdue\n\n")[2].partition("\n\n")[0]
    return [line.removeprefix("- ") for line in section.splitlines()]


@pytest.fixture
def history(record):
    usual = {"ldl_cholesterol": 99, "hdl_cholesterol": 55, "urine_ph": 6, "urine_color": "Yellow"}
    record.add("2016-01-10", {"zinc": 90, "copper": 99})
    record.add("2017-01-10", {"copper": 99})
    record.add("2022-01-10", usual | {"tsh": 2})
    record.add("2023-01-10", usual | {"tsh": 2, "lipoprotein_a": 20, "ldl_hdl_ratio": 1.8})
    record.add("2024-05-14", {"tsh": 2})
    return record


def test_only_what_is_usually_repeated_is_overdue_by_panel(history):
    assert overdue(history) == [
        "Lipids (LDL Cholesterol and HDL Cholesterol): last on 2023-01-10, due every 365 days.",
        "Urinalysis: last on 2023-01-10, due every 365 days.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("overdue_days = 0", []),
        ("overdue_days = 508", []),
        ("overdue_days = 507", ["Lipids (LDL Cholesterol and HDL Cholesterol)", "Urinalysis"]),
        ("intervals = {lipids = 0, Urinalysis = 0, LDL = 90}", ["Lipids (LDL Cholesterol)"]),
        (
            "overdue_days = 0\nintervals = {Thyroid = 7, zinc = 900}",
            ["Minerals (Zinc)", "Thyroid (TSH)"],
        ),
    ],
)
def test_the_person_sets_the_intervals(history, text, expected):
    settings(history, text)
    assert [line.partition(":")[0] for line in overdue(history)] == expected


def test_a_lone_old_draw_is_overdue(record):
    record.add("2019-01-10", {"glucose": 90})
    assert len(overdue(record)) == 1


@pytest.mark.slow
def test_the_intervals_rebuild_no_trend_file_and_a_wrong_name_is_refused(history):
    for name in TRENDS:
        history.trend(name)
    history.snapshot()
    settings(history, "intervals = {tsh = 30}")
    assert "the settings" in read_view(history.home, "health-snapshot").changed
    assert all(is_trend_current(history.home, name) for name in TRENDS)
    settings(history, "intervals = {feritin = 30}")
    (error,) = build_view(history.home, "health-snapshot").errors
    assert re.search(r"vita\.toml: labs\.intervals: 'feritin'.*ferritin", error)

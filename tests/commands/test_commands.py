import json
import subprocess
import sys
import zipfile
from datetime import date
from pathlib import Path

import pytest

from tests.support.bad_files import BAD_FILES
from tests.support.pdfs import glucose_report
from vita_pipeline.demo.body import body_reports
from vita_pipeline.demo.imaging import imaging_reports
from vita_pipeline.home import find_home


@pytest.mark.slow
def test_add_takes_files_folders_and_archives_and_names_what_it_refuses(home, vita, tmp_path):
    given = tmp_path / "given"
    (given / "old").mkdir(parents=True)
    (given / "labs.pdf").write_bytes(glucose_report(90, "01/15/2022"))
    (given / "old" / "labs.pdf").write_bytes(glucose_report(91, "01/15/2023"))
    (given / "locked.pdf").write_bytes(BAD_FILES["encrypted"]())
    with zipfile.ZipFile(tmp_path / "portal.zip", "w") as archive:
        archive.writestr("../../outside.pdf", glucose_report(92))
        archive.writestr("again.pdf", glucose_report(90, "01/15/2022"))
        archive.writestr("__MACOSX/._again.pdf", b"\0")

    outcome = vita("add", given, tmp_path / "portal.zip", tmp_path / "none.pdf")
    assert outcome.code == 1
    assert "locked.pdf: the PDF is encrypted" in outcome.err
    assert "none.pdf: it cannot be opened" in outcome.err
    assert "again.pdf is in the home already, as medical/labs.pdf" in outcome.err
    assert "fed trends/metabolic.md (1 marker)" in outcome.out
    assert outcome.out.endswith(
        "3 files processed, 2 not read, 9 views rebuilt, 0 to review, 0 files remaining.\n"
    )
    names = sorted(path.name for path in (home.sources / "medical").iterdir())
    assert names == ["labs (2).pdf", "labs.pdf", "outside.pdf"]
    assert (given / "labs.pdf").exists()


@pytest.mark.slow
def test_add_files_each_document_by_its_kind(home, vita, tmp_path):
    today = date(2024, 5, 14)
    drawn = {"performance": body_reports(today, 1), "imaging": imaging_reports(today)}
    for folder, reports in drawn.items():
        (tmp_path / f"{folder}.pdf").write_bytes(next(iter(reports.values())))
    (tmp_path / "medical.csv").write_text("Date;Test;Value;Unit\n2024-05-14;Glucose;5,0;mmol/L\n")
    names = ["imaging.pdf", "medical.csv", "performance.pdf"]
    report = vita("add", *(tmp_path / name for name in names), "--json").json
    assert [file["source_file"] for file in report["files"]] == [
        f"{name.partition('.')[0]}/{name}" for name in names
    ]
    assert [path.name.partition("_")[0] for path in sorted(home.extracted.glob("*/*"))] == [
        *("imaging", "labs", "performance")
    ]
    assert vita("sql", "SELECT modality FROM imaging", "--json").json == [{"modality": "MRI"}]


@pytest.mark.slow
def test_a_bad_file_in_the_folder_fails_once_and_is_named_every_time(drop, vita):
    drop("empty.pdf", b"")
    drop("good.pdf", glucose_report())
    first, second = vita("update-trends", "--json"), vita("update-trends")
    assert (first.code, second.code) == (1, 0)
    assert [file["source_file"] for file in first.json["files"]] == ["medical/good.pdf"]
    assert "medical/empty.pdf: the file is empty" in first.err
    assert "medical/empty.pdf: the file is empty" in second.err


@pytest.mark.slow
def test_update_finishes_a_backfill_in_several_runs(drop, vita, monkeypatch):
    monkeypatch.setenv("VITA_PIPELINE__BATCH_SECONDS", "0")
    drop("a.pdf", glucose_report(90))
    drop("b.pdf", glucose_report(95))
    report = vita("update-trends", "--json").json
    assert (len(report["files"]), report["remaining"]) == (2, 0)


def test_extract_needs_no_home_and_gives_a_line_for_every_file(vita, tmp_path):
    (tmp_path / "a.pdf").write_bytes(glucose_report())
    (tmp_path / "b.pdf").write_bytes(b"")
    outcome = vita("extract", tmp_path / "b.pdf", tmp_path / "a.pdf", "--json")
    bad, good = map(json.loads, outcome.out.splitlines())
    assert outcome.code == 1
    assert (bad["source_file"], len(bad["problems"])) == (str(tmp_path / "b.pdf"), 1)
    assert good["panels"][0]["results"][0]["value"] == 92
    assert "Glucose" in vita("extract", tmp_path / "a.pdf").out
    assert not (tmp_path / "home").exists()


@pytest.mark.slow
def test_reading(home, drop, build, vita, monkeypatch):
    drop("a.pdf", glucose_report(90, "01/15/2023"))
    drop("[red]b.pdf", glucose_report(110))
    build()
    monkeypatch.delenv("VITA_HOME")
    statement = "SELECT date, value, 1.5 AS value, 'nan'::DOUBLE AS n FROM results LIMIT 1"
    expected = [{"date": "2023-01-15", "value": 90, "value_1": 1.5, "n": None}]
    assert vita("--home", home.root, "--json", "sql", statement).json == expected
    assert vita("sql", statement, "--json", f"--home={home.root}").json == expected

    monkeypatch.chdir(home.trends)
    shown = vita("trend", "Blutzucker").out
    assert all(part in shown for part in ("2024-05-14", "[red]b.pdf", "●", "Up 20 mg/dL"))
    assert [p["value"] for p in vita("trend", "glucose", "--json").json["points"]] == [90, 110]
    assert "Did you mean Glucose?" in vita("trend", "glucoze").err
    assert vita("view", "health-snapshot", "--json").json["data_as_of"] == "2024-05-14"


@pytest.mark.slow
def test_reading_and_an_update_with_nothing_new_never_import_dagster(drop, vita):
    drop("a.pdf", glucose_report())
    vita("update-trends")
    script = """
import contextlib, sys
from vita_pipeline.cli import main
for words in (["sql", "FROM results"], ["view", "health-snapshot"], ["trend", "glucose"],
              ["review"], ["now"], ["freshness"], ["view", "--all"], ["imports"],
              ["update-trends"]):
    try:
        main(words)
    except SystemExit as stopped:
        assert stopped.code == 0
sys.exit("dagster" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["sql", "FROM results"], 1, "is not a VITA home"),
        (["update-trends"], 1, "vita init"),
        (["init", "--timezone", "Mars/Olympus"], 1, "is no time zone"),
        (["add"], 2, "Missing argument"),
        (["add", "a.pdf", "--date-order", "ymd"], 2, "date-order"),
        (["sql", "--home"], 2, "--home"),
    ],
)
def test_refusals(vita, arguments, code, message):
    outcome = vita(*arguments)
    assert outcome.code == code
    assert message in outcome.err


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("vita.toml", "[person\n", "line 1"),
        ("vita.toml", "[pipeline]\nwurkers = 2", "pipeline.wurkers: there is no such setting"),
        ("markers.toml", "[glucose]\nen = Sugar\n", "line 2"),
        ("memory/corrections.jsonl", "\n{oops", "line 2"),
        ("memory/_meta/view-registry.json", "{}", 'needs "views"'),
    ],
)
def test_a_mistake_in_a_persons_file_is_named(home, drop, vita, file, content, message):
    drop("a.pdf", glucose_report())
    (home.root / file).write_text(content)
    outcome = vita("update-trends")
    assert outcome.code == 1
    assert Path(file).name in outcome.err
    assert message in outcome.err


def test_init_twice_changes_nothing(vita, tmp_path):
    assert vita("init", "--timezone", "Europe/Berlin", "--json").json["created"]
    settings = (tmp_path / "home" / "vita.toml").read_text()
    assert not vita("init", "--json").json["created"]
    assert (tmp_path / "home" / "vita.toml").read_text() == settings
    assert (tmp_path / "home").stat().st_mode & 0o077 == 0


def test_without_any_other_the_home_is_in_the_users_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("VITA_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert find_home().root == tmp_path / "vita"


@pytest.mark.slow
def test_the_demo_goes_through_the_pipeline_and_spares_real_data(vita, tmp_path, monkeypatch):
    folder = tmp_path / "demo"
    count = "SELECT count(DISTINCT date) AS days, max(date) AS last FROM results"
    count += " WHERE marker_id = 'glucose'"
    for now in ("2026-03-01", "2026-04-01"):
        monkeypatch.setenv("VITA_NOW", f"{now}T12:00:00Z")
        monkeypatch.setenv("VITA_PERSON__TIMEZONE", "UTC")
        report = vita("demo", folder, "--years", "2", "--no-serve", "--json").json
        assert report["to_review"] == 0
        kinds = {file["document_type"] for file in report["files"] if not file["unmapped"]}
        assert kinds == {"comprehensive_lab_panel", "dexa", "vo2max", "rmr", "imaging"}
        assert vita("sql", count, "--json", "--home", folder).json == [{"days": 5, "last": now}]

    mine = folder / "memory" / "sources" / "medical" / "mine.pdf"
    mine.write_bytes(glucose_report())
    outcome = vita("demo", folder, "--no-serve")
    assert (outcome.code, mine.exists()) == (1, True)
    assert "mine.pdf" in outcome.err

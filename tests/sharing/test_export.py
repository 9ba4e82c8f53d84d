import csv
import json
import shutil
import stat

import polars as pl
import pytest

from tests.support.views import record
from vita_pipeline.home import Home
from vita_pipeline.sharing import tables
from vita_pipeline.sharing.exporting import export_files
from vita_pipeline.store import query

PUBLIC = {
    *("results", "other_results", "imaging", "documents", "review", "daily", "daily_by_source"),
    *("activities", "sets", "exercises", "glucose", "decisions", "entries", "receipts", "meals"),
    "voided_meals",
}


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_every_table_is_written_whole_in_both_formats(planted, vita, tmp_path):
    listed = vita("export", tmp_path, "--json").json
    assert {each["path"] for each in listed} == {
        str(tmp_path / name)
        for name in ["fhir-bundle.json", *(f"{t}.{f}" for t in PUBLIC for f in ("csv", "parquet"))]
    }
    for table in ("results", "other_results", "daily", "activities", "sets", "glucose", "imaging"):
        stored = query(planted, f"FROM {table}")
        assert stored
        assert pl.read_parquet(tmp_path / f"{table}.parquet").to_dicts() == stored
        assert len(rows_of(tmp_path / f"{table}.csv")) == len(stored)
    assert [row["state"] for row in rows_of(tmp_path / "decisions.csv")] == ["proposed"]
    assert pl.read_parquet(tmp_path / "meals.parquet")["words"].to_list() == ["+1 egg"]
    assert [row["words"] for row in rows_of(tmp_path / "voided_meals.csv")] == ["cake"]
    assert rows_of(tmp_path / "activities.csv")[0]["start_utc"] == "2026-05-10T07:03:00Z"
    assert stat.S_IMODE((tmp_path / "results.csv").stat().st_mode) == 0o600


def test_text_stays_text_and_numbers_stay_numbers(planted, vita, tmp_path):
    vita("export", tmp_path, "--format", "csv")
    others = {row["marker"]: row for row in rows_of(tmp_path / "other_results.csv")}
    assert {"'=HYPERLINK(Quixote)", "Витамин Ж"} <= set(others)
    assert (others["Hawthorne index"]["value"], others["Hawthorne index"]["text"]) == ("-1.5",) * 2
    assert rows_of(tmp_path / "meals.csv")[0]["words"] == "'+1 egg"


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", " =1", "\r1", "-2\n=1", "＝1"]
)
def test_no_cell_begins_a_formula(text):
    written = tables.as_csv(pl.DataFrame({"words": [text]}))
    assert pl.read_csv(written)["words"].to_list() == [f"'{text}"]


@pytest.mark.parametrize(
    ("words", "suffixes"),
    [(["-f", "CSV,fhir"], {"csv", "json"}), (["-f", "parquet", "-f", "csv"], {"csv", "parquet"})],
)
def test_formats_are_chosen(planted, vita, tmp_path, words, suffixes):
    listed = vita("export", "--out", tmp_path, *words, "--json").json
    assert {each["path"].rpartition(".")[2] for each in listed} == suffixes
    assert vita("export", tmp_path, "--format", "xml").code == 2


def test_a_file_of_the_person_is_replaced_only_when_forced(planted, vita, tmp_path):
    (tmp_path / "sets.csv").write_text("mine")
    refused = vita("export", tmp_path, "-f", "csv")
    assert (refused.code, "sets.csv is there already" in refused.err) == (1, True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("sets.csv", "mine")]
    assert vita("export", tmp_path, "-f", "csv", "--force").code == 0
    assert len(rows_of(tmp_path / "sets.csv")) == 4
    assert "is a file" in vita("export", tmp_path / "sets.csv").err


@pytest.mark.parametrize("place", ["memory/sources/medical", "data/out", "secrets", "x/../data"])
def test_nothing_is_written_where_vita_reads(planted, vita, tmp_path, place):
    (tmp_path / "link").symlink_to(planted.root)
    for root in (planted.root, tmp_path / "link"):
        refused = vita("export", root / place, "-f", "fhir", "--force")
        assert (refused.code, "for itself" in refused.err) == (1, True)
    assert not list(planted.root.rglob("fhir-bundle.json"))


@pytest.mark.slow
def test_an_empty_home_gives_the_columns_in_a_new_folder_each_time(home, vita):
    record(home)
    first, second = (vita("export", "csv", "--json").json[0]["path"] for _ in range(2))
    assert first != second
    assert (home.root / "exports" / ".gitignore").read_text() == "*\n"
    headers = [path.read_text() for path in (home.root / "exports").glob("*/results.csv")]
    assert [each.startswith("date,marker_id,") and each.count("\n") for each in headers] == [1, 1]
    [bundle] = export_files(home, ["fhir"])
    assert [e["resource"]["resourceType"] for e in json.loads(bundle.content)["entry"]] == [
        "Patient"
    ]


@pytest.mark.slow
def test_a_build_during_an_export_mixes_nothing_in(planted, tmp_path, monkeypatch):
    home = Home(shutil.copytree(planted.root, tmp_path / "copy"))
    record(home)
    ledger_tables = tables.ledger_tables

    def after_a_build(home):
        (home.sources / "medical" / "Zebulon 2025.pdf").unlink()
        record(home)
        return ledger_tables(home)

    monkeypatch.setattr(tables, "ledger_tables", after_a_build)
    files = {each.name: each.content for each in export_files(home)}
    assert not query(home, "FROM results WHERE date = '2025-05-14'")
    assert b"2025-05-14" in files["results.csv"]
    assert b"2025-05-14" in files["fhir-bundle.json"]

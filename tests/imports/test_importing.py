"""From a file under `data/`, or given to `vita add`, to the record."""

import shutil
import zipfile
from datetime import date

import pytest

from tests.support.exports import dexcom, garmin_day, strong
from tests.support.pdfs import glucose_report
from tests.support.views import record
from vita_pipeline.cli import building
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home
from vita_pipeline.imports.importing import import_exports
from vita_pipeline.imports.listing import load_imports
from vita_pipeline.runner import materialize
from vita_pipeline.store import query
from vita_pipeline.store.generations import current_generation
from vita_pipeline.units import KG_PER_LB
from vita_pipeline.wearables import reading

MARCH = ("2026-03-02", 200), ("2026-03-09", 205)


@pytest.fixture
def add(home, vita, tmp_path, monkeypatch):
    """`vita add` of a file with this text; the assets' work is done without Dagster."""
    monkeypatch.setattr(materialize, "materialize", lambda *_, **__: record(home) or 0)
    run_update = building.run_update
    monkeypatch.setattr(building, "run_update", lambda *a, **k: run_update(*a, **k, only=()))

    def added(name, content, *flags):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return vita("add", tmp_path / name, *flags)

    return added


def pounds(home):
    rows = query(home, "SELECT weight_kg FROM sets ORDER BY date")
    return [round(row["weight_kg"] / KG_PER_LB) for row in rows]


@pytest.mark.slow
def test_an_open_unit_is_asked_for_and_the_answer_outlives_the_cache(home, add, vita):
    for _ in range(2):
        asked = add("strong.csv", strong(*MARCH))
        assert (asked.code, "strong.csv" in asked.err, "--weight-unit" in asked.err) == (1, 1, 1)
    assert (vita("update-trends").code, pounds(home)) == (1, [])
    assert add("cgm.csv", dexcom("2026-03-10")).code == 0
    assert add("strong.csv", strong(*MARCH), "--weight-unit", "LB").code == 0
    shutil.rmtree(home.cache)
    assert (vita("update-trends").code, pounds(home)) == (0, [200, 205])
    assert len(list((home.data / "lifting").iterdir())) == 1


@pytest.mark.slow
def test_sets_that_another_app_outranks_are_counted_once(home, add):
    hevy = (
        "title,start_time,end_time,exercise_title,set_index,set_type,weight_kg,reps\n"
        f"Legs,{MARCH[0][0]} 07:00:00,{MARCH[0][0]} 08:00:00,Leg Press,0,normal,150,10\n"
    )
    assert "Left out" not in add("strong.csv", strong(*MARCH), "--weight-unit", "kg").out
    assert "Left out: 1 set of workouts that two" in add("hevy.csv", hevy).out
    assert "Left out" not in add("cgm.csv", dexcom("2026-03-10")).out


@pytest.mark.slow
def test_a_wrong_answer_can_be_put_right(home, add):
    add("strong.csv", strong(*MARCH), "--weight-unit", "kg")
    add("strong.csv", strong(*MARCH), "--weight-unit", "lb")
    assert pounds(home) == [200, 205]


@pytest.mark.slow
@pytest.mark.parametrize("shared", [MARCH, ()])
def test_the_apps_next_export_takes_the_answer_and_says_so(home, add, shared):
    add("strong.csv", strong(*MARCH), "--weight-unit", "lb")
    outcome = add("later.csv", strong(*shared, ("2026-03-16", 210)))
    assert (outcome.code, "weights are in lb, as you said" in outcome.out) == (0, True)
    assert pounds(home) == [200, 205, 210]


@pytest.mark.slow
@pytest.mark.parametrize(
    "later",
    [
        strong(("2026-03-02", 90.7), ("2026-03-09", 93), ("2026-03-16", 95)),
        strong(("2026-03-16", 200), exercise="Leg Press"),
    ],
)
def test_it_asks_again_if_the_unit_was_changed_or_nothing_shows_it(home, add, later):
    add("strong.csv", strong(*MARCH), "--weight-unit", "lb")
    outcome = add("later.csv", later)
    assert (outcome.code, "--weight-unit" in outcome.err, pounds(home)) == (1, True, [200, 205])


@pytest.mark.slow
@pytest.mark.parametrize("typo", [500, 501, 502, 503])
def test_a_mended_export_that_ends_on_the_same_day_wins(home, add, typo):
    add("strong.csv", strong(("2026-03-02", typo), MARCH[1]), "--weight-unit", "lb")
    add("strong.csv", strong(*MARCH), "--weight-unit", "lb")
    shutil.rmtree(home.cache)
    record(home)
    assert pounds(home) == [200, 205]


@pytest.mark.slow
def test_a_mended_export_that_ends_earlier_says_that_it_loses(home, add):
    add("first.csv", strong(("2026-03-02", 500), MARCH[1]), "--weight-unit", "lb")
    outcome = add("mended.csv", strong(MARCH[0]), "--weight-unit", "lb")
    assert "data/lifting/first.csv ends later, so its sets stand" in outcome.out


@pytest.mark.slow
def test_files_are_known_by_content_and_no_name_enters_the_store(home, add):
    outcome = add("Zebulon Quixote.txt", dexcom("2026-03-10"))
    assert "The record gained 24 glucose readings." in outcome.out
    assert "is in the home already" in add("again.csv", dexcom("2026-03-10")).err
    assert "gained 6 glucose readings" in add("more.csv", dexcom("2026-03-10", 30)).out
    assert list(load_imports(home)) == ["data/cgm/Zebulon Quixote.txt", "data/cgm/more.csv"]
    tables = query(home, "SELECT schema_name, table_name FROM duckdb_tables()")
    stored = str([query(home, "FROM {schema_name}.{table_name}".format(**each)) for each in tables])
    assert "dexcom" in stored
    assert not any(word in stored for word in ("Zebulon", "Quixote", "1971"))


@pytest.mark.slow
def test_an_archive_of_reports_and_exports_gives_both(home, add, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("labs.pdf", glucose_report())
        archive.writestr("../../cgm.csv", dexcom("2026-03-10"))
        archive.writestr("day.json", garmin_day("2026-03-10"))
    assert add("all.zip", (tmp_path / "all.zip").read_bytes()).code == 0
    counts = [len(query(home, f"FROM {table}")) for table in ("results", "glucose", "daily")]
    assert counts == [1, 24, 2]
    assert not list(tmp_path.parent.glob("cgm.csv"))


@pytest.mark.slow
def test_a_file_is_parsed_once_however_it_is_copied_or_moved(home, monkeypatch):
    parsed, read = [], reading.read_export
    monkeypatch.setattr(reading, "read_export", lambda *given: parsed.append(1) or read(*given))
    (home.data / "a.csv").write_text(dexcom("2026-03-10"))
    record(home)
    generation = current_generation(home)
    shutil.copy(home.data / "a.csv", home.data / "b.csv")
    (home.data / "a.csv").rename(home.data / "c.csv")
    record(home)
    assert (len(parsed), current_generation(home)) == (1, generation)
    for path in home.data.iterdir():
        path.unlink()
    record(home)
    assert (query(home, "FROM glucose"), list((home.cache / "records").iterdir())) == ([], [])


def test_a_bad_file_is_named_once_and_stops_no_other(home, add, vita):
    (home.data / "letter.pdf").write_bytes(glucose_report())
    (home.data / "good.csv").write_text(dexcom("2026-03-10"))
    first, second = vita("update-trends"), vita("update-trends")
    assert (first.code, second.code, len(query(home, "FROM glucose"))) == (1, 0, 24)
    assert "data/letter.pdf: it is no export" in first.err
    assert "Still not read: data/letter.pdf" in second.err
    assert [each["format"] for each in vita("imports", "--json").json][1:] == [None]


def test_a_backfill_goes_on_where_it_stopped(home, monkeypatch):
    monkeypatch.setenv("VITA_PIPELINE__BATCH_SECONDS", "0")
    for day in ("2026-03-10", "2026-03-11", "2026-03-12"):
        (home.data / f"{day}.json").write_text(garmin_day(day))
    assert [import_exports(home).remaining for _ in range(3)] == [2, 1, 0]


@pytest.mark.slow
def test_moving_to_another_time_zone_shifts_nothing_that_was_read(home, add, monkeypatch):
    add("strong.csv", strong(*MARCH), "--weight-unit", "lb")
    before = query(home, "FROM activities")
    monkeypatch.setenv("VITA_PERSON__TIMEZONE", "Asia/Tokyo")
    shutil.rmtree(home.cache)
    record(home)
    assert query(home, "FROM activities") == before
    assert (before[0]["date"], before[0]["start_utc"].hour) == (date(2026, 3, 2), 7)


@pytest.mark.slow
def test_a_home_may_have_any_name(tmp_path):
    home = Home(tmp_path / "it's [mine]*" / "a=b")
    init_home(home, timezone="UTC")
    for day in ("2026-03-10", "2026-03-11"):
        (home.data / f"{day}.csv").write_text(dexcom(day))
        record(home)
    assert len(query(home, "FROM glucose")) == 48


def test_a_variant_outside_the_catalogue_still_has_its_muscles(home, add):
    added = strong(MARCH[0], exercise="Single Arm Lateral Raise (Cable)")
    add("strong.csv", added, "--weight-unit", "lb")
    (row,) = query(home, "SELECT primary_muscles FROM sets JOIN exercises USING (exercise_id)")
    assert row["primary_muscles"]

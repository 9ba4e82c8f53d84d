import hashlib
import json
import shutil
from datetime import timedelta

import pytest

from tests.support.exports import dexcom, garmin_day
from tests.support.pdfs import glucose_report
from tests.support.views import build_all, logged, record
from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.home.trips import trips_file
from vita_pipeline.provider import standing
from vita_pipeline.views.building import build_view
from vita_pipeline.views.freshness import check_views, read_view

pytestmark = pytest.mark.slow

NOW = "2026-03-10T08:00:00Z"


@pytest.fixture
def worn(home, monkeypatch):
    """A home whose watch has synced today."""
    monkeypatch.setenv("VITA_NOW", NOW)
    (home.data / "day.json").write_text(garmin_day("2026-03-10"))
    assert len(build_all(home)) == 9
    return home


def dirty(home):
    check_views(home)
    marks = json.loads((home.meta / "staleness.json").read_text())["views"]
    return {name for name, mark in marks.items() if mark["dirty"]}


def test_without_data_every_view_is_unknown(home):
    assert {view.state for view in check_views(home).values()} == {"UNKNOWN"}
    build_all(home)
    views = check_views(home).values()
    assert {(view.state, view.data_as_of, bool(view.text)) for view in views} == {
        ("UNKNOWN", None, True)
    }


def test_a_change_marks_just_its_dependents_and_only_they_are_built(worn):
    assert (dirty(worn), build_all(worn)) == (set(), [])
    (worn.data / "cgm").mkdir()
    (worn.data / "cgm" / "a.csv").write_text(dexcom("2026-03-10"))
    marked = {"health-snapshot", "goal-progress", "current-status", "ceo-scorecard"}
    assert dirty(worn) == marked
    assert read_view(worn, "health-snapshot").state == "STALE"
    assert read_view(worn, "training-status").state == "ok"
    assert (set(build_all(worn)), dirty(worn)) == (marked, set())

    (worn.root / "memory/prompts/build-training-status.md").write_text("Be brief. {{facts}}")
    assert dirty(worn) == {"training-status", "current-status"}
    assert build_all(worn) == ["training-status"]  # its page is the same, so the other's stands
    (worn.data / "cgm" / "a.csv").unlink()
    assert dirty(worn) == marked


def test_a_view_built_before_a_file_was_read_stays_dirty(worn, drop):
    drop("a.pdf", glucose_report())
    build_view(worn, "health-snapshot", force=True)
    assert read_view(worn, "health-snapshot").changed == ["memory/sources/**"]


def test_a_view_built_before_the_record_took_a_setting_stays_dirty(worn, monkeypatch):
    monkeypatch.setenv("VITA_SOURCES__PRIORITY", "oura")
    build_view(worn, "training-status")
    record(worn)
    assert read_view(worn, "training-status").state == "STALE"


def test_a_fresh_build_from_a_silent_watch_is_stale_and_names_it(worn, drop, monkeypatch):
    drop("a.pdf", glucose_report(92, "09/15/2025"))
    monkeypatch.setenv("VITA_NOW", "2026-03-17T08:00:00Z")
    build_all(worn)
    for name in ("health-snapshot", "training-status", "current-status"):
        view = read_view(worn, name)
        (reason,) = view.reasons
        assert (view.state, view.due) == ("STALE", [])
        assert "garmin" in reason.lower()
        assert "2026-03-10" in reason
    with worn.settings_file.open("a") as file:
        file.write("\n[sources]\nexpected_days = {wearable = 10}\n")
    build_all(worn)
    assert read_view(worn, "health-snapshot").state == "ok"


def test_each_view_ages_by_its_own_limit_and_a_new_day_calls_for_a_rebuild(worn, monkeypatch):
    def at(time):
        monkeypatch.setenv("VITA_NOW", time)
        views = check_views(worn)
        return [(views[n].state, views[n].due) for n in ("current-status", "training-status")]

    assert at("2026-03-10T19:59:00Z") == [("ok", []), ("ok", [])]
    assert at("2026-03-10T20:01:00Z") == [("STALE", ["aged"]), ("ok", [])]
    assert at("2026-03-11T00:01:00Z")[1] == ("ok", ["new-day"])
    assert at("2026-03-11T08:01:00Z")[1][0] == "STALE"
    assert at("2026-03-09T08:00:00Z")[1] == ("STALE", ["aged"])


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        (f"built_at: {NOW}", "built_at: lately", "UNKNOWN"),
        ("data_as_of: 2026-03-10\n", "", "UNKNOWN"),
        ('"overdue_at"', '"overdue"', "UNKNOWN"),
        ("---\n", "", "UNKNOWN"),
        ("52 bpm", "42 bpm", "STALE"),
        ("\n", "\r\n", "ok"),
    ],
)
def test_a_damaged_view_is_noticed_and_mended(worn, old, new, state):
    file = worn.root / "memory/views/training-status.md"
    text = file.read_text()
    assert old in text
    file.write_bytes(text.replace(old, new).encode())
    assert read_view(worn, "training-status").state == state
    build_view(worn, "training-status")
    assert file.read_text() == text


def test_a_view_carries_its_stamps_and_builds_and_reads_are_logged(worn):
    import yaml

    front = yaml.safe_load(
        (worn.root / "memory/views/current-status.md").read_text().split("---")[1]
    )
    prompt = (worn.root / "memory/prompts/build-current-status.md").read_bytes()
    assert front["prompt_hash"] == hashlib.sha256(prompt).hexdigest()[:16]
    contract = front["refresh_contract"]
    assert set(contract) == {"max_age_days", "owner", "rebuild_trigger", "input_sources"}
    assert (contract["max_age_days"], "goal-progress" in contract["input_sources"]) == (0.5, True)
    assert [line["outcome"] for line in logged(worn, "build-log.jsonl")] == ["built"] * 9

    (worn.meta / "view-access.jsonl").write_text('{"cut off')
    read_view(worn, "current-status")
    line = json.loads((worn.meta / "view-access.jsonl").read_text().splitlines()[1])
    assert (line["view"], line["state"], line["at"]) == ("current-status", "ok", NOW)


def test_a_copy_of_a_home_without_its_cache_is_as_fresh(worn, tmp_path):
    copy = Home(tmp_path / "copy")
    shutil.copytree(worn.root, copy.root, copy_function=shutil.copy)
    shutil.rmtree(copy.cache)
    assert dirty(copy) == set()


def test_an_expired_key_shows_in_the_views_that_rest_on_exports(worn):
    standing.change(worn, "garmin", state="expired")
    assert "hormone-history" not in dirty(worn)
    build_all(worn)
    assert "vita connect garmin" in read_view(worn, "current-status").text


def test_the_commands(worn, vita, monkeypatch):
    listed = vita("freshness", "--json").json
    assert {"view", "state", "built_at", "data_as_of"} <= listed[0].keys()
    assert (len(listed), vita("freshness", "--stale-only", "--json").json) == (9, [])
    assert [vita("view", *words).code for words in ([], ["x", "--all"], ["nope"])] == [2, 2, 1]

    monkeypatch.setenv("VITA_NOW", "2026-03-10T21:00:00Z")
    assert vita("now").out.startswith("STALE")
    stale = vita("freshness", "--stale-only", "--json").json
    assert [each["view"] for each in stale] == ["current-status"]
    assert vita("view", "current-status").out.startswith("ok: built 2026-03-10 21:00")
    assert vita("view", "Week Summary", "--force", "--json").json["built_at"][11:13] == "21"
    built = [(line["view"], line["triggers"]) for line in logged(worn, "build-log.jsonl")[9:]]
    assert built == [("current-status", ["aged"]), ("week-summary", ["forced"])]
    assert len(vita("view", "--all", "--json").json) == 9


def test_dagster_builds_in_the_order_of_the_registry_and_a_failure_stops_no_other(home, vita):
    (home.root / "memory/prompts/build-training-status.md").unlink()
    outcome = vita("update-trends")
    assert (outcome.code, "build-training-status.md is missing" in outcome.err) == (1, True)
    assert [line["view"] for line in logged(home, "build-log.jsonl")] == list(check_views(home))
    assert [vita("view", name).code for name in ("training-status", "week-summary")] == [1, 0]
    vita("init")
    assert vita("view", "training-status").code == 0


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Kiritimati"])
def test_a_view_s_day_ends_when_a_traveller_s_does(home, monkeypatch, zone):
    monkeypatch.setenv("VITA_PERSON__TIMEZONE", "Pacific/Honolulu" if "Kiri" in zone else "UTC")
    monkeypatch.setenv("VITA_NOW", "2026-03-10T10:30:00Z")
    trips_file(home).parent.mkdir(exist_ok=True)
    trips_file(home).write_text(
        f'[[trip]]\nfirst = 2026-03-11\nlast = 2026-03-15\ntimezone = "{zone}"\n'
    )
    build_view(home, "identity-snapshot")
    ends, settings = read_view(home, "identity-snapshot").stamp.day_ends, load_settings(home)
    assert [settings.day_at(ends - timedelta(seconds=n)).day for n in (1, 0)] == [10, 11]

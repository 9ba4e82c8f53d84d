"""From exports and reports to the command, the read and the page."""

import random
import shutil
import subprocess
import sys
from datetime import date, datetime, time, timedelta

import pytest

from tests.support.body import report, table
from tests.support.pdfs import lab_report, row
from tests.support.wearables import fill
from tests.support.web import HOSTILE, Client
from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person
from vita_pipeline.home.starter import init_home
from vita_pipeline.insights.draws import look_at_draws
from vita_pipeline.insights.storing import read_insights, write_insights
from vita_pipeline.journal.events import add_event
from vita_pipeline.ledger.meals import Meal, add_meal
from vita_pipeline.reads.reader import Reader
from vita_pipeline.trends.series import Point, Series
from vita_pipeline.wearables.records import Activity, Daily, Glucose, Records, Set
from vita_pipeline.web.site import Site

NOW, TODAY = "2026-05-18T08:00:00Z", date(2026, 5, 18)
STARTED = date(2026, 1, 10)


def _exports():
    """An hour of sleep adds 4 ms, 2% of strength and 0.3 km/h. Lifting is on Mon, Wed and Fri."""
    luck, made = random.Random(1), Records("Invented", "garmin")
    for day in (TODAY - timedelta(days=n) for n in range(1, 281)):
        more, start, key = luck.gauss(0, 0.8), datetime.combine(day, time(17)), str(day)
        made.daily += [
            Daily("garmin", day, "sleep_s", 3600 * (7 + more)),
            Daily("garmin", day, "hrv_rmssd_ms", 60 + 4 * more + luck.gauss(0, 5)),
            Daily("garmin", day, "weight_kg", 80 + 1.5 * (day > STARTED) + luck.gauss(0, 0.3)),
        ]
        minutes = luck.uniform(20, 90) * (day.weekday() < 5)
        if day.weekday() in (0, 2, 4):
            kg = 100 * (1 + 0.02 * more + luck.gauss(0, 0.02))
            made.activities.append(Activity("garmin", key, start, start, "strength", 60 * minutes))
            made.sets += [Set("garmin", key, n, "Squat (Barbell)", "work", 5, kg) for n in (1, 2)]
        elif minutes:
            metres = minutes / 60 * 1000 * (11 + 0.3 * more + luck.gauss(0, 0.2))
            run = Activity("garmin", key, start, start, "running", 60 * minutes, None, metres)
            made.activities.append(run)
        mean = 105 - minutes / 10 + luck.gauss(0, 3)
        made.glucose += [Glucose("dexcom", datetime.combine(day, time(h)), mean) for h in range(24)]
    return made


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("insights") / "home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VITA_NOW", NOW)
        init_home(home, timezone="UTC")
        for collected, ck, ast, creatinine in (
            ("06/02/2025", "410", "22", "0.90"),
            ("03/10/2026", "900", "62", "1.15"),  # a Tuesday
        ):
            rows = (
                row("Creatine Kinase", ck, "U/L", "30-200", "H"),
                row("AST", ast, "U/L", "0-40", "H" * (int(ast) > 40)),
                row("Creatinine", creatinine, "mg/dL", "0.7-1.3"),
            )
            pdf = lab_report(*rows, collected=collected)
            (home.sources / "medical" / f"{ck}.pdf").write_bytes(pdf)
        for day, lean in (("09/01/2025", 60.0), ("03/02/2026", 62.5)):
            rows = (f"Lean Mass | {lean} kg", "Fat Mass | 15.0 kg")
            pdf = report("DXA Body Composition", *table(*rows), day=f"Scan Date: {day}")
            (home.sources / "performance" / f"{lean}.pdf").write_bytes(pdf)
        for day, grams in ((3, 100), (3, 60), (4, 140), (5, 90), (5, None)):
            add_meal(home, Meal(date(2026, 2, day), None, "Food", protein_g=grams))
        add_event(home, "Started creatine", day=STARTED)
        fill(home, _exports())
        write_insights(home)
    return home


@pytest.fixture
def record(built, tmp_path, monkeypatch, _own_environment):
    monkeypatch.setenv("VITA_NOW", NOW)
    return Home(shutil.copytree(built.root, tmp_path / "home"))


@pytest.fixture
def findings(record, vita):
    return {each["id"]: each for each in vita("insights", "--json").json}


@pytest.mark.slow
def test_each_planted_effect_is_found_in_its_unit_and_no_other(findings):
    planted = {
        "sleep-hrv-0": (4, "ms for each hour more of sleep"),
        "sleep-lifting-0": (2, "% for each hour more of sleep"),
        "sleep-running-0": (0.3, "km/h for each hour more of sleep"),
        "training-glucose-0": (-3, "mg/dL for each 30 minutes more of training"),
        "event-1-weight": (1.5, "kg"),
    }
    assert {key for key, each in findings.items() if each["statistical"]} == planted.keys()
    for key, (effect, unit) in planted.items():
        assert findings[key]["effect"] == pytest.approx(effect, rel=0.25)
        assert findings[key]["unit"] == unit
    assert findings["sleep-hrv-0"]["days"] == 280


@pytest.mark.slow
def test_a_high_enzyme_after_lifting_is_context_and_stays_high(findings):
    drawn = {key: each for key, each in findings.items() if each["kind"] == "blood_draw"}
    assert drawn.keys() == {"draw-creatine_kinase-2026-03-10", "draw-ast-2026-03-10"}
    ck = drawn["draw-creatine_kinase-2026-03-10"]
    assert ck["title"] == "A high CK was drawn 1 day after lifting"
    assert "900 U/L on 2026-03-10, 4.5 times the limit of 200" in ck["text"]
    assert "on 2026-03-09 (2 work sets" in ck["text"]
    assert (ck["statistical"], ck["effect"]) == (False, 700)
    assert "410 U/L (high)" in ck["notes"][0]
    assert "still high" in ck["notes"][1]
    low, high = drawn["draw-ast-2026-03-10"]["interval"]
    assert 0 < low < 22 < high


def test_lean_mass_stands_beside_its_noise_the_lifting_and_whole_days_of_protein(findings):
    lean = findings["lean"]
    assert lean["title"] == "Lean mass was up 2.5 kg between scans, beyond their noise"
    assert lean["interval"] == pytest.approx([0.8, 4.2], abs=0.01)
    assert "78 lifting days, at 6 work sets" in lean["text"]
    assert "150 g of protein a day as logged on 2 of 182 days" in lean["text"]
    assert not lean["statistical"]


def test_an_event_that_names_a_test_gives_its_results_on_each_side(findings):
    retest = findings["retest-1-creatinine"]
    assert (retest["statistical"], retest["effect"]) == (False, 0.25)
    assert "0.90 mg/dL on 2025-06-02" in retest["text"]


def test_what_found_nothing_is_shown_apart(record, vita, findings):
    every = {each["id"]: each for each in vita("insights", "--all", "--json").json}
    assert {key for key, each in every.items() if each["outcome"] == "found"} == findings.keys()
    assert every["sleep-glucose-0"]["outcome"] == "nothing"
    assert every["steps-glucose-0"]["text"] == "The record has no series of steps."
    assert "No hard lifting is logged" in every["draw-creatine_kinase-2025-06-02"]["text"]
    shown = vita("insights").out
    assert "Nothing found\n  Against sleep: HRV a day later" in shown
    assert "Too little data\n" in shown
    assert "Context, not statistics: A high CK" in shown


def test_an_empty_home_has_no_findings(home, vita):
    outcome = vita("insights", "--json")
    assert (outcome.code, outcome.json) == (0, [])
    with Client(Site(home, is_tended=True)) as client:
        assert "Nothing to compare yet" in client.read("/insights")


@pytest.mark.slow
@pytest.mark.parametrize("change", ["event", "meal", "export", "day", "unit"])
def test_stored_insights_know_when_they_are_stale(record, monkeypatch, change):
    path = record.cache / "insights.json"
    before = path.stat().st_mtime_ns
    write_insights(record)
    assert path.stat().st_mtime_ns == before
    {
        "event": lambda: add_event(record, "Moved", day=TODAY),
        "meal": lambda: add_meal(record, Meal(STARTED, None, "Eggs", protein_g=20)),
        "export": lambda: fill(
            record, Records("X", "oura", daily=[Daily("oura", TODAY, "steps", 9)])
        ),
        "day": lambda: monkeypatch.setenv("VITA_NOW", "2026-05-19T08:00:00Z"),
        "unit": lambda: monkeypatch.setenv("VITA_PERSON__WEIGHT_UNIT", "lb"),
    }[change]()
    assert read_insights(record).is_stale
    write_insights(record)
    assert not read_insights(record).is_stale


@pytest.mark.slow
def test_a_damaged_store_is_worked_out_again_without_dagster(record):
    (record.cache / "insights.json").write_text('{"version": 1, "report": []}')
    command = [sys.executable, "-X", "importtime", "-m", "vita_pipeline", "insights"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Longer sleep went with higher HRV the next morning" in done.stdout
    assert "dagster" not in done.stderr


def test_the_reads_quote_the_persons_words_and_say_when_they_are_stale(record):
    add_event(record, "Moved", day=TODAY)
    with Reader(record, TODAY, Manifest()) as reader:
        read, events = reader.call("insights", {}), reader.call("events", {})
        nothing = reader.call("insights", {"words": "steps"})
    said = " ".join(read.statements)
    assert "has changed since" in said
    assert "Pattern: Longer sleep went with higher HRV" in said
    assert "Started creatine" in read.quoted
    assert "Started creatine" not in said
    assert "no series of steps" in " ".join(nothing.statements)
    assert events.quoted.startswith("2026-05-18, in profile/events.toml: Moved")


@pytest.mark.slow
def test_the_page_draws_each_finding_and_keeps_events(record, findings):
    with Client(Site(record, is_tended=True)) as client:
        assert client.get("/insights").text.count('<svg class="chart') == len(findings)
        added = client.press("/insights/events", text=HOSTILE, date=str(STARTED))
        assert "<img" not in added.text
        assert f"Weight was higher after “{HOSTILE}”" in client.read("/insights")
        assert client.press("/insights/events", text="Soon", date="2027-01-01").status_code == 409
        client.press("/insights/events/drop", event="2")
        assert HOSTILE not in client.read("/insights")
        add_event(record, "Moved", day=TODAY)
        assert "may leave out what is new" in client.read("/insights")
        client.press("/insights/renew")
        assert "may leave out what is new" not in client.read("/insights")


@pytest.mark.slow
def test_a_guest_sees_findings_before_any_are_stored_and_changes_nothing(record):
    (record.cache / "insights.json").unlink()
    with Client(Site(record, is_tended=True, is_guest=True)) as client:
        page = client.get("/insights").text
    assert "Longer sleep went with higher HRV" in page
    assert 'action="/insights' not in page
    assert read_insights(record) is None


def test_a_result_above_what_the_lab_can_measure_is_over_so_many_times_the_limit():
    point = Point(TODAY, 2000, ">", 0, "labs.pdf", ref_high=200, status="high")
    [look] = look_at_draws([Series("creatine_kinase", "CK", "", "U/L", [point], "")], {}, Person())
    assert ">2000 U/L on 2026-05-18, over 10.0 times the limit of 200" in look.text

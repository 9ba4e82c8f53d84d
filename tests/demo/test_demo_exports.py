"""The demo's files, read by the real readers, give one coherent person."""

from datetime import date, datetime, timedelta
from itertools import pairwise
from statistics import correlation, fmean
from zoneinfo import ZoneInfo

import pytest

from vita_pipeline.demo import person
from vita_pipeline.demo.body import body_reports
from vita_pipeline.demo.exports import exports, write_day
from vita_pipeline.demo.life import calendar
from vita_pipeline.units import KG_PER_LB
from vita_pipeline.wearables.reading import read_export
from vita_pipeline.wearables.records import Answers

ZONE = ZoneInfo("America/New_York")
NOW = datetime.fromisoformat("2026-05-18T19:30")
TODAY = NOW.date()
ANSWERS = Answers(ZONE, TODAY)


def records_of(path, answers=ANSWERS):
    records = read_export(path, answers)
    assert records.problems == []
    return records


def read_all(folder, years):
    read = {}
    for name, content in exports(NOW, years, ZONE).items():
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        read[name] = records_of(path)
    return read


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return read_all(tmp_path_factory.mktemp("exports"), 5)


def rows(files, table):
    return [row for records in files.values() for row in getattr(records, table)]


def series(files, metric):
    return {row.date: row.value for row in rows(files, "daily") if row.metric == metric}


@pytest.mark.slow
def test_every_format_is_read_without_a_question_and_filed_where_it_belongs(files):
    assert all(name.startswith(f"{records.folder}/") for name, records in files.items())
    sources = {
        table: {row.source for row in rows(files, table)} for table in ("daily", "sets", "glucose")
    }
    assert sources == {
        "daily": {"garmin", "apple_health"},
        "sets": {"strong", "hevy"},
        "glucose": {"libre", "dexcom"},
    }


@pytest.mark.slow
def test_it_ends_now(files):
    assert max(series(files, "hrv_rmssd_ms")) == max(series(files, "readiness")) == TODAY
    assert max(row.time for row in rows(files, "glucose")) == NOW
    ends = [a.start_local + timedelta(seconds=a.duration_s) for a in rows(files, "activities")]
    assert NOW - timedelta(days=3) < max(ends) <= NOW


@pytest.mark.slow
def test_a_date_has_the_same_data_however_far_back_the_demo_goes(files, tmp_path):
    shorter = read_all(tmp_path, 1)
    for table in ("daily", "glucose"):
        assert set(rows(shorter, table)) < set(rows(files, table))
    assert {row[2:] for row in rows(shorter, "sets")} < {row[2:] for row in rows(files, "sets")}
    assert person.draws(TODAY, 1) == person.draws(TODAY, 5)[-3:]


def test_overlapping_exports_agree(files):
    seen = {}
    garmin = [row for row in rows(files, "daily") if row.source == "garmin"]
    for row in garmin:
        assert seen.setdefault(row[:3], row.value) == row.value
    assert len(seen) < len(garmin)


def test_the_scale_agrees_with_each_scan_and_the_watch_with_the_exercise_test(files, read):
    weights = series(files, "weight_kg")
    reports = {name: read(content) for name, content in body_reports(TODAY, 5).items()}
    scans = [report for report in reports.values() if report.document_type == "dexa"]
    assert len(scans) == 6
    for scan in scans:
        mass = next(r for r in scan.results() if r.marker_id == "total_mass" and not r.date)
        near = [kg for day, kg in weights.items() if abs((day - scan.document_date).days) <= 7]
        assert fmean(near) == pytest.approx(mass.value * KG_PER_LB, abs=0.8)

    test = reports[max(name for name in reports if "VO2" in name)]
    rates = {result.marker: result.value for result in test.results()}
    recent = [a for a in rows(files, "activities") if (NOW - a.start_local).days < 60]
    hardest = max(activity.max_hr_bpm or 0 for activity in recent)
    assert rates["Anaerobic Threshold Heart Rate"] < hardest <= rates["Max Heart Rate"]
    easy = [activity.avg_hr_bpm for activity in recent if activity.name == "Easy Run"]
    assert max(easy) < rates["Aerobic Threshold Heart Rate"]


def test_the_sensor_agrees_with_each_a1c(files):
    glucose = rows(files, "glucose")
    for draw in person.draws(TODAY, 5):
        (a1c,) = (r.value for r in draw.panels["Metabolic Panel"] if "A1c" in r.test.name)
        before = [row.mg_dl for row in glucose if 0 < (draw.day - row.time.date()).days <= 14]
        assert (fmean(before) + 46.7) / 28.7 == pytest.approx(a1c, abs=0.2)


def test_hrv_answers_to_load_sleep_and_illness(files):
    hrv = {day: ms for day, ms in series(files, "hrv_rmssd_ms").items() if (TODAY - day).days < 365}
    sleep = series(files, "sleep_s")
    loads = {
        a.start_local.date(): a.vendor_load for a in rows(files, "activities") if a.vendor_load
    }
    well = [day for day in hrv if not calendar.illness(day)]
    values = [hrv[day] for day in well]
    assert correlation(values, [sleep[day] for day in well]) > 0.15
    assert correlation(values, [loads.get(day - timedelta(days=1), 0) for day in well]) < -0.15
    assert fmean(ms for day, ms in hrv.items() if calendar.illness(day) > 0.5) < 0.85 * fmean(
        values
    )
    assert 340 < len(hrv) < 365  # some nights were off the wrist


def test_watch_and_app_see_the_same_sessions_also_on_a_trip(files):
    activities = rows(files, "activities")
    watched = {
        a.start_local.date(): a for a in activities if a.source in ("garmin", "apple_health")
    }
    logged = [activity for activity in activities if activity.source in ("strong", "hevy")]
    for each in logged:
        seen = watched[each.start_local.date()]
        assert (seen.sport, each.start_local - seen.start_local) == ("strength", timedelta(0, 120))
    offsets = {(a.start_local - a.start_utc) / timedelta(hours=1) for a in watched.values()}
    assert offsets == {-5, -4, 1}


def test_the_bench_rises_through_a_block_drops_in_its_light_week_and_gains_over_years(files):
    days = {activity.key: activity.start_local.date() for activity in rows(files, "activities")}
    top = {
        days[row.key]: row.weight_kg
        for row in rows(files, "sets")
        if row.exercise == "Bench Press (Barbell)" and row.kind == "work"
    }
    weeks = [top[day] for day in sorted(top)]
    changes = [after / before for before, after in pairwise(weeks)]
    assert 0.15 < fmean(change < 0.85 for change in changes) < 0.25
    assert max(weeks[-10:]) > 1.2 * max(weeks[:10])


def test_one_more_day_is_the_day_that_a_later_demo_has(files, tmp_path):
    day = date(2026, 5, 13)
    written = {path.name: records_of(path) for path in write_day(tmp_path, day, zone=ZONE)}
    assert [name.rpartition(".")[2] for name in written] == ["json", "csv", "csv", "fit"]
    for table in ("daily", "glucose", "sets"):
        assert set() < set(rows(written, table)) < set(rows(files, table))


def test_no_reading_falls_in_the_hour_that_spring_skips(files):
    hours = {row.time.hour for row in rows(files, "glucose") if row.time.date() == date(2026, 3, 8)}
    assert hours >= {1, 3} and 2 not in hours

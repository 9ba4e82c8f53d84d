import gc
import re
import sys

import pytest

from tests.device_exports.making import at, health_xml, record, sleep, values, workout, zipped
from vita_pipeline.units import KG_PER_LB
from vita_pipeline.wearables.apple import elements
from vita_pipeline.wearables.reading import recognise_export
from vita_pipeline.wearables.records import ExportError

PHONE = "Jo’s iPhone"
DAY = "2026-05-10"


def steps(count, start, end, **more):
    return record("StepCount", count, "count", f"{DAY} {start}", f"{DAY} {end}", **more)


def pulses(minutes, bpm):
    one = record("HeartRate", bpm, "count/min", "MINUTE")
    return "".join(
        one.replace("MINUTE:00", f"{DAY} 07:{minute:02}:{second:02}")
        for minute in minutes
        for second in range(0, 60, 10)
    )


def glucose(times, value, source, unit="mg/dL"):
    return "".join(record("BloodGlucose", value, unit, f"{DAY} {t}", source=source) for t in times)


ORDINARY = health_xml(
    steps(1000, "08:00", "08:10"),
    record("BasalEnergyBurned", 20, "kcal", f"{DAY} 08:00"),
    pulses(range(11), 140),
    record("BodyMass", 170, "lb", f"{DAY} 06:30", source=PHONE),
    sleep("AsleepCore", "2026-05-09 23:00", f"{DAY} 06:00"),
    workout("Running", f"{DAY} 07:00", f"{DAY} 07:10"),
)


@pytest.mark.parametrize(
    ("counts", "total"),
    [
        ([steps(1000, "08:00", "08:10"), steps(1100, "08:01", "08:11", source=PHONE)], 1000),
        ([steps(1000, "08:00", "08:10"), steps(500, "08:10", "08:20", source=PHONE)], 1500),
        ([steps(100, "08:00", "08:05"), steps(3000, "08:00", "09:00", source=PHONE)], 3000),
        ([steps(9000, "00:00", "23:59", source="Ring"), steps(6000, "08:00", "10:00")], 9000),
        ([steps(700, "08:00", "08:00"), steps(650, "08:00", "08:00", source=PHONE)], 700),
        ([steps(1000, "08:00", "08:10")] * 2, 1000),
    ],
    ids=["both", "phone alone", "watch put down", "a day's total", "instants", "restored twice"],
)
def test_steps_are_counted_once(records_of, counts, total):
    for ordered in (counts, counts[::-1]):
        assert values(records_of(health_xml(*ordered)), "steps") == {DAY: total}


def test_sleep_is_the_merged_time_asleep_on_the_waking_day(records_of):
    records = records_of(
        health_xml(
            sleep("InBed", "2026-05-09 22:00", f"{DAY} 08:00", source=PHONE),
            sleep("AsleepCore", "2026-05-09 22:30", "2026-05-09 23:30"),
            sleep("AsleepDeep", "2026-05-09 23:30", f"{DAY} 01:00"),
            sleep("Awake", f"{DAY} 01:00", f"{DAY} 01:30"),
            sleep("AsleepREM", f"{DAY} 01:30", f"{DAY} 06:00"),
            sleep("AsleepUnspecified", f"{DAY} 02:00", f"{DAY} 06:30", source="Sleep app"),
            sleep("AsleepCore", f"{DAY} 14:00", f"{DAY} 14:40"),
        )
    )
    hours = {row.metric: row.value / 3600 for row in records.daily if str(row.date) == DAY}
    stages = {"light_sleep_s": 1, "deep_sleep_s": 1.5, "rem_sleep_s": 4.5, "awake_s": 0.5}
    assert hours == {"sleep_s": 7.5} | stages
    assert len(records.daily) == 5
    assert records.passed_over == {"times in bed": 1, "naps": 1}


def test_a_broken_night_and_a_sleep_by_day_count(records_of):
    nights = health_xml(
        sleep("Asleep", "2026-05-09 21:00", "2026-05-09 23:00"),
        sleep("Asleep", f"{DAY} 03:00", f"{DAY} 07:00"),
        sleep("Asleep", "2026-05-11 10:00", "2026-05-11 17:00"),
    )
    records = records_of(nights)
    assert values(records, "sleep_s") == {DAY: 6 * 3600, "2026-05-11": 7 * 3600}
    assert not values(records, "deep_sleep_s")


def test_the_summer_offset_of_a_winter_record_shifts_no_day(records_of):
    late = record("BodyMass", 80, "kg", "2026-01-11 00:30")
    assert values(records_of(health_xml(late)), "weight_kg") == {"2026-01-10": 80}


def test_a_trip_keeps_its_days_and_home_keeps_its_own(records_of):
    records = records_of(
        health_xml(
            record("StepCount", 1, "count", "2026-05-01 21:00"),
            sleep("AsleepCore", "2026-05-09 10:00", "2026-05-09 18:00", zone="Asia/Tokyo"),
            record("StepCount", 2, "count", "2026-05-09 21:00"),
            record("StepCount", 3, "count", "2026-05-11 21:00"),
            workout("Running", "2026-05-13 18:30", "2026-05-13 19:00", zone="Asia/Tokyo"),
            record("StepCount", 4, "count", "2026-05-20 21:00"),
        )
    )
    assert values(records, "sleep_s") == {DAY: 8 * 3600}
    assert values(records, "steps") == {"2026-05-01": 1, DAY: 2, "2026-05-12": 3, "2026-05-20": 4}
    [run] = records.activities
    assert (run.start_local, run.start_utc) == (at("2026-05-14 07:30"), at("2026-05-13 22:30"))
    assert not run.is_local_assumed


def test_an_export_made_abroad_shifts_no_day_at_home(records_of):
    evening = record("BodyMass", 80, "kg", "2026-01-11 10:00", offset="+0900")
    records = records_of(health_xml(evening, exported="2026-06-01 09:00:00 +0900"))
    assert values(records, "weight_kg") == {"2026-01-10": 80}
    assert records.as_of == at("2026-06-01 00:00Z")


def test_a_record_with_an_offset_of_its_own_keeps_its_day(records_of):
    abroad = record("BodyMass", 80, "kg", f"{DAY} 07:00", offset="+0900")
    assert values(records_of(health_xml(abroad)), "weight_kg") == {DAY: 80}


@pytest.mark.parametrize(
    ("kind", "value", "unit", "metric", "kept"),
    [
        ("BodyMass", 170, "lb", "weight_kg", 170 * KG_PER_LB),
        ("BodyMass", 12, "st", "weight_kg", 76.204),
        ("BodyMass", 77_100, "g", "weight_kg", 77.1),
        ("BodyFatPercentage", 0.185, "%", "body_fat_pct", 18.5),
        ("OxygenSaturation", 0.97, "%", "spo2_pct", 97),
        ("HeartRateVariabilitySDNN", 48.5, "ms", "hrv_sdnn_ms", 48.5),
        ("VO2Max", 47.2, "mL/min·kg", "watch_vo2max", 47.2),
        ("RestingHeartRate", 52, "count/min", "resting_hr_bpm", 52),
    ],
)
def test_each_record_has_its_own_unit(records_of, kind, value, unit, metric, kept):
    [row] = records_of(health_xml(record(kind, value, unit, f"{DAY} 07:00"))).daily
    assert (row.source, row.metric) == ("apple_health", metric)
    assert row.value == pytest.approx(kept, abs=0.001)


def test_a_workout_has_its_totals_and_heart_rate_without_its_pause(records_of):
    statistics = (
        '<WorkoutStatistics type="HKQuantityTypeIdentifierDistanceWalkingRunning" '
        f'startDate="{DAY} 07:00:00 -0400" startDate="{DAY} 07:20:00 -0400" sum="2" unit="mi"/>'
        '<WorkoutStatistics type="HKQuantityTypeIdentifierActiveEnergyBurned" sum="836.8" '
        'unit="kJ"/>'
    )
    events = "".join(
        f'<WorkoutEvent type="HKWorkoutEventType{kind}" date="{DAY} {time}:00 -0400"/>'
        for kind, time in (("Pause", "07:10"), ("Segment", "07:12"), ("Resume", "07:15"))
    )
    children = f"{events}<WorkoutActivity>{statistics}</WorkoutActivity>{statistics}"
    run = workout(
        "Running", f"{DAY} 07:00", f"{DAY} 07:20", 'duration="15" durationUnit="min"', children
    )
    beats = pulses(range(10), 140) + pulses(range(10, 15), 90) + pulses(range(15, 22), 160)
    [done] = records_of(health_xml(beats, run)).activities
    assert (done.sport, done.duration_s, done.elapsed_s) == ("running", 900, 1200)
    assert (done.distance_m, done.kcal) == (3218.688, 200)
    assert {bpm: s for bpm, s in enumerate(done.seconds_by_bpm) if s} == {140: 600, 160: 300}
    assert (done.avg_hr_bpm, done.max_hr_bpm) == (147, 160)


def test_a_few_heart_rates_do_not_stand_for_a_workout(records_of):
    totals = 'duration="3000" durationUnit="s" totalDistance="0" totalDistanceUnit="km"'
    lifting = workout("TraditionalStrengthTraining", f"{DAY} 07:00", f"{DAY} 07:50", totals)
    [done] = records_of(health_xml(pulses(range(3), 150), lifting, lifting)).activities
    assert (done.sport, done.duration_s) == ("strength", 3000)
    assert (done.distance_m, done.avg_hr_bpm, done.seconds_by_bpm) == (None, None, None)


def test_glucose_is_one_sensors_series(records_of):
    times = [f"{hour:02}:{minute:02}" for hour in (8, 9) for minute in range(0, 60, 5)]
    records = records_of(
        health_xml(
            glucose(times, 5.5, "Sensor", "mmol&lt;180.1558800000541&gt;/L"),
            glucose([time[:-1] + str(int(time[-1]) + 1) for time in times], 120, "Bridge"),
            glucose(["06:00", "12:00", "12:10", "18:00"], 200, "Meter"),
        )
    )
    assert [(f"{row.time:%H:%M}", row.mg_dl) for row in records.glucose] == [
        (time, 99.1) for time in times
    ]
    assert sorted(records.passed_over.values()) == [4, 24]


def test_a_bad_record_is_reported_with_its_line_and_costs_no_other(records_of):
    text = health_xml(
        pulses(range(2), 70),
        record("BasalEnergyBurned", 20, "kcal", f"{DAY} 08:00"),
        record("BodyMass", 80, "furlong", f"{DAY} 07:00"),
        record("StepCount", "many", "count", f"{DAY} 07:00"),
        record("HeartRate", 60, "count/min", "2026-13-01 07:00"),
        record("RestingHeartRate", 900, "count/min", f"{DAY} 07:00"),
        steps(10, "08:00", "08:01"),
    )
    records = records_of(text)
    assert [row.metric for row in records.daily] == ["steps"]
    line = text[: text.index("furlong")].count("\n") + 1
    assert records.problems[0] == f"line {line}, BodyMass: its unit 'furlong' is unknown"
    assert len(records.problems) == 4


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace('"', "'"),
        lambda text: text.replace("\n", ""),
        lambda text: text.replace('" ', '"\n    ').replace("/>", " />"),
        lambda text: re.sub(r'(<Record) (type="\w+") (sourceName="[^"]+")', r"\1 \3 \2", text),
        lambda text: text.replace("Jo’s", "Jo\x0b>s"),
        lambda text: text.replace(
            "<HealthData", "<!DOCTYPE HealthData [<!ATTLIST >>]>\n<HealthData"
        ),
    ],
    ids=["bom", "utf16", "ansi", "quotes", "one line", "wrapped", "order", "controls", "bad dtd"],
)
def test_other_spellings_read_alike(records_of, resave):
    clean = records_of(ORDINARY)
    assert len(clean.daily) == 3
    assert sum(clean.activities[0].seconds_by_bpm) == 600
    assert records_of(resave(ORDINARY)) == clean


@pytest.mark.parametrize("size", [211, 509, 1024])
def test_the_size_of_a_chunk_changes_nothing(records_of, monkeypatch, size):
    whole = records_of(ORDINARY)
    monkeypatch.setattr(elements, "_CHUNK_BYTES", size)
    assert records_of(ORDINARY) == whole


def test_the_archive_is_read_whatever_its_language(saved, records_of):
    cda = '<?xml version="1.0"?><ClinicalDocument><title>Gesundheitsdaten</title>'
    path = saved(
        zipped(
            {
                "apple_health_export/导出_cda.xml": cda,
                "apple_health_export/workout-routes/route_1.gpx": '<gpx version="1.1"/>',
                "apple_health_export/导出.xml": ORDINARY,
                "apple_health_export/clinical-records/O-1.json": '{"resourceType": "Observation"}',
                "__MACOSX/apple_health_export/._导出.xml": b"\0\5\x16\7",
            }
        )
    )
    assert recognise_export(path) == "apple-health"
    records = records_of(path)
    assert (records.daily, records.problems) == (records_of(ORDINARY).daily, [])
    assert any(kind.startswith("clinical records") for kind in records.passed_over)


def test_nothing_about_the_person_is_kept(records_of):
    broken = record("BodyMass", "heavy", "kg", f"{DAY} 07:00", source=PHONE)
    records = records_of(ORDINARY.replace("</HealthData>", broken + "</HealthData>"))
    assert records.problems
    assert not re.search("Jo|1984", repr(records))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ORDINARY[:-200], "cut off at line"),
        (ORDINARY.replace("</Workout>", "</Record>"), r"damaged at line \d+ \(mismatched tag"),
        (health_xml(doctype='<!DOCTYPE HealthData [<!ENTITY a "b">]>'), "declares entities"),
        (health_xml("<Me>&secret;</Me>"), "undefined entity"),
        (health_xml("<a>" * 40 + "</a>" * 40), "nested more than 32"),
        (health_xml('<Record type="' + "x" * 6 * 2**20 + '"/>'), "longer than 4 MB"),
        (zipped({"apple_health_export/export.xml": ORDINARY})[:-40], "damaged or cut off"),
        (zipped({"apple_health_export/export.xml": ORDINARY[:-200]}), "cut off at line"),
    ],
    ids=["cut", "damaged", "entity", "reference", "deep", "long", "cut zip", "cut in zip"],
)
def test_a_bad_export_is_recognised_and_names_its_cause(saved, records_of, content, cause):
    assert recognise_export(saved(content)) == "apple-health"
    with pytest.raises(ExportError, match=cause):
        records_of(content)


def test_nothing_of_the_reader_keeps_the_rows_alive(records_of):
    gc.disable()
    try:
        rows, alone = records_of(ORDINARY).glucose, []
        assert sys.getrefcount(rows) == sys.getrefcount(alone)
    finally:
        gc.enable()

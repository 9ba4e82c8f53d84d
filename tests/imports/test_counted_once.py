"""What several files or sources say of one measurement is one row."""

import shutil
from datetime import date, datetime, timedelta

import pytest

from tests.support.wearables import fill
from vita_pipeline.home import VitaError
from vita_pipeline.store import query
from vita_pipeline.store.build import build_record
from vita_pipeline.wearables.records import Activity, Daily, Glucose, Records, Set

DAY = date(2026, 3, 10)


def at(clock, day=DAY):
    return datetime.fromisoformat(f"{day}T{clock}")


def export(**fields):
    return Records("invented", "garmin", **fields)


def watch(key="1", start="07:00", minutes=60, sport="strength", source="garmin", **more):
    local = at(start)
    return Activity(source, key, local, local + timedelta(hours=5), sport, minutes * 60, **more)


def logged(key="a", start="07:03", minutes=55, source="strong", **more):
    return Activity(source, key, at(start), None, "strength", minutes * 60, **more)


def squat(source, key, weight):
    return Set(source, key, 1, "Squat (Barbell)", "work", 5, weight)


def series(source, start, count, step=5, value=100):
    return [Glucose(source, at(start) + timedelta(minutes=step * n), value) for n in range(count)]


def rows(home, sql):
    return [tuple(row.values()) for row in query(home, sql)]


def test_the_watch_and_the_lifting_app_give_one_workout_with_the_best_of_each(home):
    fill(
        home,
        export(activities=[watch(avg_hr_bpm=120, name="Strength")], sets=[squat("garmin", "1", 9)]),
        export(activities=[logged(name="Legs")], sets=[squat("strong", "a", 100)]),
    )
    assert rows(home, "SELECT source, name, avg_hr_bpm, duration_s, sources FROM activities") == [
        ("garmin", "Legs", 120, 3600, ["garmin", "strong"])
    ]
    joined = "SELECT s.source, weight_kg FROM sets s JOIN activities ON id = workout_id"
    assert rows(home, joined) == [("strong", 100)]


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        (watch(), logged(start="08:10", minutes=1), 1),  # typed in afterwards
        (watch(), logged(minutes=600), 1),  # left running
        (watch(sport="cardio"), logged(), 1),
        (watch(sport="running"), watch("x", "07:01", 58, "running", "apple_health"), 1),
        (watch(sport="cycling"), watch("2", "07:02", 57, "cycling"), 1),  # and a bike computer
        (watch(), logged(start="18:00"), 2),
        (watch(sport="running", minutes=24), watch("2", "07:08", 47, "running"), 2),
        (watch(sport="running", start="07:30", minutes=20), logged(), 2),
        (watch(sport="running", minutes=4), watch("2", "07:05", 40, "running"), 2),
    ],
)
def test_workouts_are_one_only_if_time_and_sport_agree(home, first, second, count):
    fill(home, export(activities=[first]), export(activities=[second]))
    assert len(rows(home, "FROM activities")) == count


def test_a_log_left_running_joins_only_one_of_two_recordings(home):
    watches = [watch(), watch("2", "12:00", 20)]
    fill(home, export(activities=watches), export(activities=[logged(minutes=600)]))
    assert rows(home, "SELECT sources FROM activities") == [(["garmin", "strong"],), (["garmin"],)]


def test_a_watch_that_died_early_does_not_shorten_the_run(home):
    whole = watch("w", "07:00", 60, "running", "whoop")
    fill(home, export(activities=[watch(sport="running", minutes=12)]), export(activities=[whole]))
    assert rows(home, "SELECT source, duration_s FROM activities") == [("whoop", 3600)]


def test_an_export_that_begins_within_a_workout_takes_no_sets_from_it(home):
    sets = [squat("strong", "a", 100)._replace(position=n) for n in (1, 2, 3)]
    next_week = Activity("strong", "b", at("07:00", date(2026, 3, 17)), None, "strength", 60)
    fill(home, export(activities=[logged()], sets=sets))
    fill(home, export(activities=[logged(), next_week], sets=sets[:1]))
    assert len(rows(home, "FROM sets")) == 3


def test_a_triathlon_counts_as_its_legs_and_not_also_as_a_whole(home):
    legs = ("07:00", 30, "swimming"), ("07:33", 70, "cycling"), ("08:45", 45, "running")
    recorded = [watch(f"leg {n}", *leg) for n, leg in enumerate(legs)]
    fill(home, export(activities=[watch("1", "07:00", 150, "other")]), export(activities=recorded))
    found = rows(home, "SELECT duration_s / 60, sport FROM activities")
    assert found == [leg[1:] for leg in legs]


def test_a_workout_abroad_keeps_the_day_of_the_source_that_knows_the_place(home):
    utc = at("22:00")
    assumed = Activity("garmin", "1", utc, utc, "running", 1800, is_local_assumed=True)
    known = Activity("whoop", "w", utc + timedelta(hours=9), utc, "running", 1800)
    fill(home, export(activities=[assumed]), export(activities=[known]))
    assert rows(home, "SELECT date, source FROM activities") == [(date(2026, 3, 11), "garmin")]


def test_the_later_export_replaces_the_sets_of_a_workout_whichever_is_added_first(home):
    next_week = Activity("strong", "b", at("07:00", date(2026, 3, 17)), None, "strength", 60)
    fill(home, export(activities=[logged(), next_week], sets=[squat("strong", "a", 105)]))
    fill(home, export(activities=[logged()], sets=[squat("strong", "a", 100)]))
    assert rows(home, "SELECT weight_kg FROM sets") == [(105,)]
    assert len(rows(home, "FROM activities")) == 2


def test_a_workout_deleted_in_the_app_leaves_also_where_its_csv_had_it(home):
    synced, exported = logged("id-1", source="hevy"), logged("csv", source="hevy")
    fill(home, export(activities=[synced], as_of=at("09:00")), export(activities=[exported]))
    assert len(rows(home, "FROM activities")) == 1
    fill(home, export(deleted=[("hevy", "id-1")], as_of=at("10:00")))
    assert rows(home, "FROM activities") == []


def test_priority_is_a_setting_and_other_sources_fill_the_gaps(home, monkeypatch):
    garmin = [Daily("garmin", DAY, "steps", 9000)]
    oura = [Daily("oura", DAY, "steps", 7000), Daily("oura", DAY, "sleep_s", 27000)]
    fill(home, export(daily=garmin), export(daily=oura))
    sql = "SELECT metric, source, value FROM daily"
    assert rows(home, sql) == [("sleep_s", "oura", 27000), ("steps", "garmin", 9000)]
    monkeypatch.setenv("VITA_SOURCES__PRIORITY", "Oura")
    assert build_record(home)
    assert rows(home, sql) == [("sleep_s", "oura", 27000), ("steps", "oura", 7000)]
    monkeypatch.setenv("VITA_SOURCES__PRIORITY", "ouch")
    with pytest.raises(VitaError, match=r"vita\.toml.*'ouch'"):
        build_record(home)


def test_a_whole_day_of_steps_beats_the_morning_of_that_day(home):
    morning = export(daily=[Daily("garmin", DAY, "steps", 900)], as_of=at("08:00"))
    fill(home, morning, export(daily=[Daily("garmin", DAY, "steps", 12000)]))
    assert rows(home, "SELECT value FROM daily") == [(12000,)]


def test_overlapping_glucose_exports_add_nothing_twice_though_one_lost_its_seconds(home):
    fill(home, export(glucose=series("dexcom", "23:00:41", 24)))
    fill(home, export(glucose=series("dexcom", "23:30:00", 30)))
    assert len(rows(home, "FROM glucose")) == 36


def test_two_sensors_at_once_count_once_and_the_second_fills_the_gap(home):
    dexcom = series("dexcom", "00:00", 13) + series("dexcom", "03:00", 13)
    fill(home, export(glucose=dexcom), export(glucose=series("libre", "00:05", 16, step=15)))
    counts = "SELECT source, count(*) FROM glucose GROUP BY 1 ORDER BY 1"
    assert rows(home, counts) == [("dexcom", 26), ("libre", 8)]


def test_both_passes_of_a_repeated_hour_are_kept(home):
    twice = series("dexcom", "01:00", 12) + series("dexcom", "01:00", 12, value=90)
    fill(home, export(glucose=twice), export(glucose=twice))
    assert len(rows(home, "FROM glucose")) == 24


@pytest.mark.slow
def test_a_record_built_in_steps_equals_one_built_at_once(home):
    fill(
        home,
        export(activities=[watch(seconds_by_bpm=[0, 1.5])], glucose=series("libre", "01:00", 9)),
    )
    fill(home, export(activities=[logged()], sets=[squat("strong", "a", 100)]))
    fill(home, export(daily=[Daily("oura", DAY, "steps", 1)], glucose=series("dexcom", "01:20", 9)))
    tables = ("daily", "activities", "sets", "glucose")
    stepwise = [rows(home, f"FROM {table}") for table in tables]
    shutil.rmtree(home.cache / "store")
    assert build_record(home)
    assert all(stepwise)
    assert [rows(home, f"FROM {table}") for table in tables] == stepwise

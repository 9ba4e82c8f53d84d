import gzip
import struct

import pytest

from tests.device_exports.making import (
    at,
    fit_file,
    fit_message,
    fit_pulses,
    fit_session,
    fit_time,
    values,
    zipped,
)
from vita_pipeline.units import KG_PER_LB
from vita_pipeline.wearables.reading import is_export_clutter, recognise_export
from vita_pipeline.wearables.records import ExportError
from vita_pipeline.wearables.sports import sport_of

START = fit_time("2026-05-09 22:30")
RUN = fit_file(
    fit_pulses(START, 600, 150),
    fit_session(START, 600, total_distance=2000.5),
    fit_message("activity", timestamp=START + 600, local_timestamp=START + 601 + 9 * 3600),
)


def spent(activity):
    return {bpm: seconds for bpm, seconds in enumerate(activity.seconds_by_bpm) if seconds}


def timer(time, action):
    return fit_message("event", timestamp=time, event="timer", event_type=action)


def test_a_run_abroad_has_the_local_time_of_the_watch(records_of):
    [run] = records_of(RUN).activities
    assert (run.start_local, run.start_utc) == (at("2026-05-10 07:30"), at("2026-05-09 22:30"))
    assert (run.source, run.sport, run.duration_s) == ("garmin", "running", 600)
    assert (run.distance_m, run.avg_hr_bpm, run.is_local_assumed) == (2000.5, 150, False)


def test_another_makers_file_without_local_time_uses_the_homes(records_of):
    ride = fit_session(START, 3000, "cycling", order=">")
    [done] = records_of(fit_file(ride, maker="wahoo_fitness")).activities
    assert (done.source, done.sport, done.duration_s) == ("fit", "cycling", 3000)
    assert (done.start_local, done.is_local_assumed) == (at("2026-05-09 18:30"), True)


def test_it_can_be_packed(saved, records_of):
    for packed in (gzip.compress(RUN), zipped({"a.fit.gz": gzip.compress(RUN), "b.fit": RUN})):
        assert recognise_export(saved(packed)) == "activities"
        assert records_of(packed).activities == records_of(RUN).activities
    assert records_of(zipped({"4711_ACTIVITY.fit": RUN})).activities[0].key == "4711"


def test_pauses_and_dropouts_have_no_heart_rate(records_of):
    content = fit_file(
        fit_pulses(START, 300, 150),
        timer(START + 300, "stop_all"),
        fit_pulses(START + 310, 80, 100),
        timer(START + 400, "start"),
        fit_pulses(START + 400, 100, 160),
        fit_pulses(START + 600, 100, 170),
        fit_session(START, 600, total_elapsed_time=700),
    )
    assert spent(records_of(content).activities[0]) == {150: 300, 160: 100, 170: 100}


def test_multisport_is_one_workout_a_leg(records_of):
    content = fit_file(
        fit_pulses(START, 590, 130),
        fit_pulses(START + 660, 300, 165),
        fit_session(START, 600, "cycling"),
        fit_session(START + 600, 60, "transition"),
        fit_session(START + 660, 300),
    )
    records = records_of(zipped({"4711_ACTIVITY.fit": content}))
    assert [(leg.sport, spent(leg)) for leg in records.activities] == [
        ("cycling", {130: 590}),
        ("running", {165: 300}),
    ]
    assert records.passed_over == {"transitions between sports": 1}


def test_sets_keep_their_names_and_pounds(records_of):
    def lifted(**fields):
        return fit_message("set", timestamp=START, set_type="active", **fields)

    content = fit_file(
        fit_message("workout_step", message_index=0, intensity="warmup"),
        lifted(category="squat", repetitions=10, weight=20, wkt_step_index=0),
        fit_message("set", timestamp=START, set_type="rest"),
        lifted(
            category=["bench_press", "row"],
            category_subtype=[1, 2],
            repetitions=8,
            weight=50 * KG_PER_LB,
            weight_display_unit="pound",
        ),
        lifted(category=["unknown", "curl"], repetitions=0, weight=0),
        fit_session(START, 3000, "training", sub_sport="strength_training"),
    )
    records = records_of(content)
    assert [(each.exercise, each.kind, each.reps, each.weight_kg) for each in records.sets] == [
        ("SQUAT", "warmup", 10, 20),
        ("BENCH_PRESS/BARBELL_BENCH_PRESS", "work", 8, 50 * KG_PER_LB),
        ("UNKNOWN", "work", 0, None),
    ]
    [done] = records.activities
    assert (done.sport, {each.key for each in records.sets}) == ("strength", {done.key})


def test_zones_start_at_the_first(records_of):
    zones = fit_message(
        "time_in_zone",
        reference_mesg="session",
        reference_index=0,
        time_in_hr_zone=[9, 10, 20, 30, 40, 50, 5],
    )
    [done] = records_of(fit_file(fit_session(START, 164), zones)).activities
    assert done.seconds_by_zone == [10, 20, 30, 40, 55]


def test_short_headers_and_developer_fields(records_of):
    definition = struct.pack("<BBBHB3BB3B", 0x61, 0, 0, 20, 1, 3, 1, 2, 1, 0, 2, 0)
    later = b"".join(bytes([0xA0 | (START + n) % 32, 120, 7, 7]) for n in range(20, 101, 20))
    content = fit_file(fit_pulses(START, 0, 110), definition, later, fit_session(START, 100))
    assert spent(records_of(content).activities[0]) == {110: 20, 120: 80}


def test_samples_without_a_summary_are_a_workout(records_of):
    last = fit_message("record", timestamp=START + 610, distance=1800)
    content = fit_file(fit_message("sport", sport="running"), fit_pulses(START, 600, 150), last)
    [done] = records_of(content).activities
    assert (done.sport, done.duration_s, done.distance_m) == ("running", 610, 1800)


def test_a_nights_hrv(records_of):
    night = fit_message("hrv_status_summary", timestamp=START + 12 * 3600, last_night_average=54)
    assert values(records_of(fit_file(night, kind=68)), "hrv_rmssd_ms") == {"2026-05-10": 54}


@pytest.mark.parametrize("kind", ["workout", "monitoring_b", "course"])
def test_other_kinds_of_file_are_clutter(saved, kind):
    path = saved(fit_file(kind=kind), "a.fit")
    assert (recognise_export(path), is_export_clutter(path)) == (None, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (RUN[:-30], "cut off"),
        (RUN[:14], "cut off"),
        (RUN[:200] + b"\x55" + RUN[201:], "checksum"),
        (b"", "no FIT header"),
        (gzip.compress(RUN)[:-30], "damaged or cut off"),
        (fit_file(fit_session(500, 60)), "clock was not set"),
        (fit_file(), "no recorded workout"),
    ],
    ids=["cut", "header", "flipped", "empty", "cut gzip", "no clock", "nothing"],
)
def test_a_bad_file_is_recognised_and_names_its_cause(saved, records_of, content, cause):
    path = saved(content, "run.fit")
    assert recognise_export(path) == "activities"
    with pytest.raises(ExportError, match=cause):
        records_of(path)


@pytest.mark.parametrize(
    ("sport", "names"),
    [
        ("running", "trail_running virtual_run running/treadmill obstacle_run"),
        ("cycling", "road_biking virtual_ride e_bike_fitness cyclocross cycling/spin"),
        ("strength", "training/strength_training functional_strength_training"),
        ("rowing", "rowing_v2 fitness_equipment/indoor_rowing"),
        ("paddling", "stand_up_paddleboarding_v2 kayaking_v2 paddle_sports"),
        ("skiing", "resort_skiing_snowboarding_ws cross_country_skiing"),
        ("cardio", "indoor_cardio hiit fitness_equipment/elliptical"),
        ("other", "motorcycling water_skiing paddelball multi_sport tennis disc_throwing"),
    ],
)
def test_sports(sport, names):
    assert {sport_of(name) for name in names.split()} == {sport}

import json
import re

import pytest

from tests.device_exports.making import at, values
from vita_pipeline.units import KG_PER_LB
from vita_pipeline.wearables.reading import recognise_export
from vita_pipeline.wearables.records import ExportError

DAY = "2026-05-10"
SUMMARY = {"calendarDate": DAY, "totalSteps": 9000, "restingHeartRate": 51}
RUN = {
    "activityId": 7,
    "ownerFullName": "Jo Example",
    "activityType": {"typeKey": "trail_running"},
    "startTimeLocal": "2026-05-10 07:30:00",
    "startTimeGMT": "2026-05-09 22:30:00",
    "duration": 3000.0,
    "distance": 8000.0,
}
SETS = {
    "activityId": 7,
    "exerciseSets": [
        {
            "setType": "ACTIVE",
            "startTime": "2026-05-09T22:31:00.0",
            "duration": 40,
            "repetitionCount": 8,
            "weight": 22_680,
            "exercises": [
                {"category": "ROW", "name": None, "probability": 10},
                {"category": "CURL", "name": "DUMBBELL_HAMMER_CURL", "probability": 90},
            ],
        },
        {"setType": "REST", "weight": -1},
        {"setType": "ACTIVE", "repetitionCount": 5, "weight": -1, "exercises": []},
    ],
}


def of_day(records):
    assert {str(row.date) for row in records.daily} <= {DAY}
    return {row.metric: row.value for row in records.daily}


def sync(*bodies, provider="garmin", version=1):
    return {
        "vita_sync": version,
        "provider": provider,
        "fetched_at": "2026-05-11T06:00:00Z",
        "responses": [{"call": "any", "arguments": {}, "body": body} for body in bodies],
    }


def lifting(key, kg, updated="2026-05-10T02:00:00Z"):
    sets = [
        {"type": "warmup", "weight_kg": 0, "reps": 10},
        {"type": "dropset", "weight_kg": kg, "reps": 8, "rpe": 9.5},
    ]
    return {
        "id": key,
        "title": "Push",
        "start_time": "2026-05-10T01:00:00+00:00",
        "end_time": "2026-05-10T01:50:00Z",
        "updated_at": updated,
        "exercises": [{"title": "Bench Press (Barbell)", "notes": "Slow", "sets": sets}],
    }


def dated(**fields):
    return {"calendarDate": DAY, **fields}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            dated(totalSteps=None, restingHeartRate=0, averageStressLevel=-1, activeKilocalories=9),
            {"active_kcal": 9},
        ),
        (dated(totalSteps=0, includesWellnessData=False), {}),
        (
            {
                "data": [
                    dated(
                        heartRate={"restingValue": 50},
                        stress={"avgLevel": 31},
                        movement={"steps": {"value": 7000}},
                        calories={"burnedActive": 400},
                    )
                ]
            },
            {"resting_hr_bpm": 50, "stress": 31, "steps": 7000, "active_kcal": 400},
        ),
        ([dated(values={"overallStressLevel": 22})], {"stress": 22}),
        ([dated(values={"totalSteps": 70_000, "averageSteps": 10_000})], {}),
        (
            [dated(sleepTimeSeconds=25_000, sleepScores={"overall": {"value": 80}})],
            {"sleep_s": 25_000, "sleep_score": 80},
        ),
        (
            {"individualStats": [dated(values={"totalSleepTimeInSeconds": 26_000})]},
            {"sleep_s": 26_000},
        ),
        ({"dailySleepDTO": dated(sleepTimeSeconds=None)}, {}),
        ([dated(sleepWindowConfirmationType="OFF_WRIST", deepSleepSeconds=0)], {}),
        (
            [dated(deepSleepSeconds=5, lightSleepSeconds=20), dated(deepSleepSeconds=1)],
            {"sleep_s": 25, "deep_sleep_s": 5, "light_sleep_s": 20},
        ),
        (
            [dated(restingHeartRate=60, currentDayRestingHeartRate=64)],
            {"resting_hr_bpm": 64},
        ),
        (
            [
                dated(
                    restingHeartRate=60,
                    allDayStress={"aggregatorList": [{"type": "TOTAL", "averageStressLevel": 30}]},
                )
            ],
            {"stress": 30},
        ),
        ({"hrvSummary": dated(lastNightAvg=None, weeklyAvg=50)}, {}),
        (
            [dated(lastNightAvg=55), dated(metrics=[{"type": "HRV", "value": 54}])],
            {"hrv_rmssd_ms": 55},
        ),
        (
            [
                dated(score=40, inputContext="AFTER_POST_EXERCISE_RESET"),
                dated(score=80, inputContext="AFTER_WAKEUP_RESET"),
                dated(score=60, inputContext="UPDATE_REALTIME_VARIABLES"),
            ],
            {"readiness": 80},
        ),
        ([dated(score=60, inputContext="UPDATE_REALTIME_VARIABLES")], {}),
        (
            [
                dated(score=70, recoveryTime=0, timestamp=f"{DAY}T11:00:00.0"),
                dated(score=30, recoveryTime=9, timestamp=f"{DAY}T19:00:00.0"),
            ],
            {"readiness": 70},
        ),
        ([{"calendarDate": 1_778_371_200_000, "dailyTrainingLoadAcute": 300}], {"acute_load": 300}),
        (
            [dated(vo2MaxValue=48, sport="RUNNING"), dated(vo2MaxValue=55, sport="CYCLING")],
            {"watch_vo2max": 48},
        ),
        ([{"generic": None, "cycling": dated(vo2MaxValue=55)}], {}),
        (
            [{"metaData": {"calendarDate": f"{DAY}T00:00:00.0"}, "weight": {"weight": 80_500}}],
            {"weight_kg": 80.5},
        ),
    ],
)
def test_garmins_daily_values(records_of, body, expected):
    records = records_of(body)
    assert (records.folder, of_day(records), records.problems) == ("garmin", expected, [])
    assert expected or records.passed_over


@pytest.mark.parametrize("zone", ["America/New_York", "Pacific/Auckland"])
def test_a_weigh_in_stamped_midnight_utc_keeps_its_day(records_of, zone):
    midnight = dated(weight=80_000, date=1_778_371_200_000, timestampGMT=1_778_371_200_000)
    body = {
        "dailyWeightSummaries": [{"summaryDate": DAY, "latestWeight": midnight}],
        "previousDateWeight": midnight | {"calendarDate": "2026-04-01"},
    }
    assert of_day(records_of(body, zone=zone)) == {"weight_kg": 80}


def test_the_days_last_weigh_in_stands(records_of):
    late, early = (
        dated(weight=g, timestampGMT=f"{DAY}T{h}:00") for g, h in ((81e3, 20), (8e4, 10))
    )
    assert of_day(records_of({"dateWeightList": [late, early]})) == {"weight_kg": 81}


def test_an_activity_is_the_same_from_connect_its_details_and_the_export(records_of):
    exported = {
        "activityId": 7,
        "activityType": "trail_running",
        "startTimeGmt": 1_778_365_800_000.0,
        "startTimeLocal": 1_778_398_200_000.0,
        "duration": 3_000_000,
        "distance": 800_000,
        "calories": 419.002,
        "hrTimeInZone_2": 60_000,
    }
    listed = RUN | {"activityId": 7.0, "calories": 100, "hrTimeInZone_2": 60}
    details = {"activityId": 7, "activityTypeDTO": RUN["activityType"], "summaryDTO": listed}
    [run] = records_of([listed]).activities
    assert (run.key, run.sport, run.start_local) == ("7", "running", at("2026-05-10 07:30"))
    assert (run.duration_s, run.distance_m, run.seconds_by_zone) == (3000, 8000, [0, 60, 0, 0, 0])
    assert records_of([{"summarizedActivitiesExport": [exported]}]).activities == [run]
    assert records_of(details).activities == [run]
    assert "Jo" not in repr(records_of([listed]))


def test_multisport_is_not_counted_beside_its_legs(records_of):
    legs = [RUN | {"activityId": number, "parentId": 7} for number in (8, 9)]
    assert [each.key for each in records_of([RUN, *legs]).activities] == ["8", "9"]


def test_sets_imply_their_activity_until_it_is_listed(records_of):
    alone = records_of(SETS)
    assert [(each.exercise, each.reps, each.weight_kg) for each in alone.sets] == [
        ("CURL/DUMBBELL_HAMMER_CURL", 8, pytest.approx(50 * KG_PER_LB, abs=0.001)),
        ("UNKNOWN", 5, None),
    ]
    assert [(each.key, each.is_implied) for each in alone.activities] == [("7", True)]
    for bodies in ([SETS, [RUN]], [[RUN], SETS]):
        both = records_of(sync(*bodies))
        assert (both.activities, both.sets) == (records_of([RUN]).activities, alone.sets)


def test_a_sync_has_its_time_and_may_be_empty(records_of):
    records = records_of(sync(None, [], {}, SUMMARY | {"wellnessEndTimeGmt": "2026-05-12T00:00"}))
    assert (records.format, records.as_of) == ("Garmin sync", at("2026-05-11 06:00Z"))
    assert records.passed_over == {"responses without a measurement": 3}
    assert records_of(sync(provider="hevy")).folder == "lifting"


def test_a_sync_can_delete_a_garmin_activity(records_of):
    records = records_of(sync([RUN], SETS, {"deletedActivityId": 7}))
    assert (records.deleted, records.activities, records.sets) == ([("garmin", "7")], [], [])


def test_a_hevy_workout(records_of):
    records = records_of({"page": 1, "page_count": 1, "workouts": [lifting("a", 50 * KG_PER_LB)]})
    [done] = records.activities
    assert (records.folder, done.source, done.key) == ("lifting", "hevy", "a")
    assert (done.start_local, done.duration_s) == (at("2026-05-09 21:00"), 3000)
    assert [(each.kind, each.weight_kg, each.rpe, each.notes) for each in records.sets] == [
        ("warmup", None, None, "Slow"),
        ("drop", 50 * KG_PER_LB, 9.5, None),
    ]


def test_hevys_events_edit_and_delete(records_of):
    events = [
        {"type": "deleted", "id": "b", "deleted_at": "2026-05-11T05:00:00Z"},
        {"type": "updated", "workout": lifting("a", 85, updated="2026-05-11T04:00:00Z")},
        {"type": "updated", "workout": lifting("a", 80)},
        {"type": "updated", "workout": lifting("b", 60)},
    ]
    body = {"body_measurements": [{"date": DAY, "weight_kg": 80.5}]}
    records = records_of(sync({"events": events}, body, provider="hevy"))
    assert [(each.key, each.weight_kg) for each in records.sets] == [("a", None), ("a", 85)]
    assert (records.deleted, len(records.activities)) == ([("hevy", "b")], 1)
    assert of_day(records) == {"weight_kg": 80.5}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(SUMMARY, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
        json.dumps(SUMMARY).encode("utf-16"),
        json.dumps(SUMMARY).encode("utf-16-le"),
        f"{json.dumps(SUMMARY)}\n{json.dumps(SUMMARY)}\n",
        {DAY: {"summary": SUMMARY}},
        [[SUMMARY], None],
        SUMMARY | {"totalSteps": "9000"},
        SUMMARY | {"calendarDate": 1_778_371_200},
    ],
)
def test_other_ways_to_save_a_response(records_of, content):
    assert of_day(records_of(content)) == {"steps": 9000, "resting_hr_bpm": 51}


def test_a_bad_entry_is_reported_without_its_text_and_costs_no_other(records_of):
    records = records_of(
        [
            SUMMARY | {"totalSteps": "Jo Example"},
            SUMMARY | {"calendarDate": "10/05/2026"},
            dated(weight=80, samplePk=1),
            RUN | {"duration": 1e30},
        ]
    )
    assert values(records, "resting_hr_bpm") == {DAY: 51}
    assert (len(records.daily), len(records.problems), records.activities) == (1, 4, [])
    assert records.problems[0] == f"{DAY}: totalSteps is no number"
    assert not re.search("Jo", repr(records))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps([SUMMARY] * 3)[:-20], "cut off at line 1"),
        (json.dumps([SUMMARY] * 3).replace("}, ", "} ", 1), "damaged at line 1"),
        (json.dumps(SUMMARY)[:-1] + ', "a": ' + "[" * 50_000, "nested"),
        (sync(version=2), "Update VITA"),
        ([SUMMARY | {"calendarDate": "soon"}], "entry 1: calendarDate is no date"),
    ],
    ids=["cut", "damaged", "deep", "newer", "no date"],
)
def test_bad_json_is_recognised_and_names_its_cause(saved, records_of, content, cause):
    assert recognise_export(saved(content)) == "garmin"
    with pytest.raises(ExportError, match=cause):
        records_of(content)

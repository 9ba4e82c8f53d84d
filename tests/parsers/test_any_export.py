import gzip
import struct
from datetime import date
from zoneinfo import ZoneInfo

import pytest
from fitdecode.utils import compute_crc

from tests.csv_exports.tables_made import ALL, STRONG, rows_of, typed, workbook
from tests.device_exports import making
from tests.device_exports.test_vendor_json import RUN, SETS, SUMMARY, dated, lifting, sync
from tests.parsers import inputs
from tests.parsers.harness import holds
from vita_pipeline.wearables.exercises import load_exercises
from vita_pipeline.wearables.reading import read_export, recognise_export
from vita_pipeline.wearables.records import Answers, ExportError

ANSWERS = Answers(ZoneInfo("America/New_York"), date(2026, 12, 1), "kg", "mdy")
APPLE = making.health_xml(
    making.record("StepCount", 900, "count", "2026-05-10 08:00", "2026-05-10 09:00"),
    making.record("BodyMass", 180.5, "lb", "2026-05-10 07:00"),
    making.record("HeartRate", 140, "count/min", "2026-05-10 18:10"),
    making.record("HeartRateVariabilitySDNN", 48.5, "ms", "2026-05-10 03:00"),
    making.sleep("AsleepCore", "2026-05-09 23:00", "2026-05-10 06:00", zone="Europe/Paris"),
    making.workout(
        "Running",
        "2026-05-10 18:00",
        "2026-05-10 18:40",
        'duration="40" durationUnit="min" totalDistance="7.5" totalDistanceUnit="km"',
        '<WorkoutStatistics type="HKQuantityTypeIdentifierHeartRate" average="150" '
        'maximum="170" unit="count/min"/>',
    ),
).encode()
START = making.fit_time("2026-05-10 07:00")
FIT = making.fit_file(
    making.fit_pulses(START, 20, 140),
    making.fit_message(
        "set",
        start_time=START,
        duration=30,
        repetitions=5,
        weight=80,
        set_type="active",
        category=28,
    ),
    making.fit_session(START, 1800, total_distance=5000, avg_heart_rate=140, total_calories=300),
    making.fit_message("activity", timestamp=START + 1800, local_timestamp=START + 5400),
)
NIGHT = dated(
    sleepTimeSeconds=25_000, deepSleepSeconds=5000, sleepScores={"overall": {"value": 80}}
)
IN_ACCOUNT = {
    "activityId": 8,
    "activityType": "running",
    "startTimeGmt": 1778400000000.0,
    "startTimeLocal": 1778407200000.0,
    "duration": 3e6,
    "distance": 8e5,
}
RESPONSES = [
    inputs.as_lines(each)
    for each in (
        sync(SUMMARY, {"dailySleepDTO": NIGHT}, {"hrvSummary": dated(lastNightAvg=55)}),
        sync([RUN], SETS),
        [{"summarizedActivitiesExport": [IN_ACCOUNT]}],
        sync({"workouts": [lifting("a", 80)]}, provider="hevy"),
    )
]


@pytest.fixture
def read(tmp_path):
    def records(content):
        (path := tmp_path / "export").write_bytes(content)
        return recognise_export(path), read_export(path, ANSWERS)

    return records


def with_checksum(chance, sample):
    """Damage that the checksum does not give away."""
    content = inputs.damaged(chance, sample[:-2])
    return content + struct.pack("<H", compute_crc(content))


@pytest.mark.parametrize("app", ALL)
def test_tables(read, app):
    edit = inputs.text("wearables/tables", longest=50_000)

    def vary(chance, sample):
        header, rows = sample.split("\n", 1)
        return edit(chance, sample) if chance.random() < 0.2 else f"{header}\n{edit(chance, rows)}"

    holds(read, [ALL[app].encode()], inputs.saved(vary), refusal=ExportError)


@pytest.mark.slow
def test_a_table_as_xlsx(read):
    sample = workbook([[*map(typed, row)] for row in rows_of(STRONG)])
    vary = inputs.within_zip(inputs.xml(), "sheet2|Strings|workbook.xml$")
    holds(read, [sample], vary, refusal=ExportError, examples=15)


def test_apple_health(read):
    holds(read, [APPLE], inputs.xml("wearables/apple"), refusal=ExportError, examples=80)


def test_fit(read):
    holds(read, [FIT], with_checksum, refusal=ExportError, examples=80)


def test_vendors_json(read):
    holds(read, RESPONSES, inputs.json_lines, refusal=ExportError, examples=120)


def test_archives(read):
    inner = making.zipped({"run.fit": FIT})
    samples = [
        making.zipped({"apple_health_export/export.xml": APPLE}),
        making.zipped({"DI_CONNECT/a.json": RESPONSES[2], "DI_CONNECT/files.zip": inner}, 0),
        making.zipped({"physiological_cycles.csv": ALL["whoop"]}),
        gzip.compress(FIT, mtime=0),
    ]
    holds(read, samples, inputs.damaged, refusal=ExportError, examples=60)


def test_names_of_exercises():
    samples = ["Bench Press (Barbell)", "DUMBBELL_HAMMER_CURL", "1-arm DB row 45°"]
    holds(load_exercises().identify, samples, inputs.text("wearables/exercises"))

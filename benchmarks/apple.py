"""Peak memory and time of `vita add` for an invented Apple Health export of ten years.

python -m benchmarks.apple [--megabytes 1024] [--zip] [--glucose]
"""

import argparse
import random
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from benchmarks.running import VITA, judge, run, say

_FIRST_DAY = date(2016, 1, 1)
_QUANTITY = "HKQuantityTypeIdentifier"
_DEVICE = (
    'sourceName="Demo’s {0}" sourceVersion="10.2" device="&lt;&lt;HKDevice: 0x3008d6850&gt;, '
    'name:{0}, manufacturer:Apple Inc., model:{1}, hardware:{1}6,7, software:10.2&gt;"'
)
_WATCH, _PHONE = _DEVICE.format("Apple Watch", "Watch"), _DEVICE.format("iPhone", "iPhone")
_MOTION = '  <MetadataEntry key="HKMetadataKeyHeartRateMotionContext" value="0"/>\n'
_ZONE = '  <MetadataEntry key="HKTimeZone" value="Asia/Tokyo"/>\n'
_BEATS = (
    "  <HeartRateVariabilityMetadataList>\n"
    + '   <InstantaneousBeatsPerMinute bpm="61" time="7:42:10.15 AM"/>\n' * 50
    + "  </HeartRateVariabilityMetadataList>\n"
)
_STEP_SAMPLES, _STEPS_EACH = 40, 210
# Kind, unit, source, samples a day, the range of values, and children. Apple lists kind by kind.
_KINDS = (
    ("HeartRate", "count/min", _WATCH, 130, (48, 110), _MOTION),
    ("StepCount", "count", _WATCH, _STEP_SAMPLES, (_STEPS_EACH, _STEPS_EACH), ""),
    ("StepCount", "count", _PHONE, _STEP_SAMPLES, (100, 250), ""),
    ("DistanceWalkingRunning", "m", _WATCH, 60, (20, 300), ""),
    ("BasalEnergyBurned", "kcal", _WATCH, 50, (10, 20), ""),
    ("ActiveEnergyBurned", "kcal", _WATCH, 130, (1, 9), ""),
    ("RespiratoryRate", "count/min", _WATCH, 20, (12, 17), ""),
    ("RestingHeartRate", "count/min", _WATCH, 1, (48, 58), ""),
    ("HeartRateVariabilitySDNN", "ms", _WATCH, 3, (30, 90), _BEATS),
    ("BodyMass", "lb", _PHONE, 1, (170, 175), ""),
)
_GLUCOSE = ("BloodGlucose", "mg/dL", 'sourceName="Dexcom G7"', 280, (80, 140), "")


def _times(day: date, start: int, seconds: int) -> str:
    first, last = (
        f"{day} {second // 3600:02}:{second // 60 % 60:02}:{second % 60:02} +0900"
        for second in (start, start + seconds)
    )
    return f'creationDate="{last}" startDate="{first}" endDate="{last}"'


def _record(kind: str, about: str, times: str, value: object, children: str) -> str:
    end = f">\n{children} </Record>" if children else "/>"
    return f' <Record type="{kind}" {about} {times} value="{value}"{end}\n'


def _lines(days: list[date], *, has_glucose: bool) -> Iterator[str]:
    chance = random.Random(1)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<HealthData locale="en_US">\n'
    yield f' <ExportDate value="{days[-1]} 23:59:00 +0900"/>\n'
    for kind, unit, source, count, values, children in (*_KINDS, *[_GLUCOSE] * has_glucose):
        about, seconds = f'{source} unit="{unit}"', 0 if children else 300
        for day in days:
            for start in range(600, 84_600, 84_000 // count)[:count]:
                times = _times(day, start + chance.randrange(60), seconds)
                yield _record(_QUANTITY + kind, about, times, chance.randint(*values), children)
            for start in range(25_200, 27_000, 10) if kind == "HeartRate" else ():
                if day.toordinal() % 2:
                    bpm = chance.randint(120, 170)
                    yield _record(_QUANTITY + kind, about, _times(day, start, 0), bpm, children)
    for day in days:
        for start in range(0, 24_000, 1500):
            stage = "HKCategoryValueSleepAnalysisAsleep" + chance.choice(("Core", "Deep", "REM"))
            times = _times(day, start, 1500)
            yield _record("HKCategoryTypeIdentifierSleepAnalysis", _WATCH, times, stage, _ZONE)
    for day in (day for day in days if day.toordinal() % 2):
        yield (
            ' <Workout workoutActivityType="HKWorkoutActivityTypeRunning" duration="30" '
            f'durationUnit="min" {_WATCH} {_times(day, 25_200, 1800)}>\n{_ZONE}'
            f'  <WorkoutStatistics type="{_QUANTITY}DistanceWalkingRunning" sum="5.5" unit="km"/>\n'
            " </Workout>\n"
        )
    yield "</HealthData>\n"


def write_export(path: Path, megabytes: int, *, has_glucose: bool) -> int:
    """The number of days, which is about ten years for 1 GB."""
    month = [_FIRST_DAY + timedelta(days=n) for n in range(30)]
    lines = _lines(month, has_glucose=has_glucose)
    per_day = sum(len(line.encode()) for line in lines) / len(month)
    days = [_FIRST_DAY + timedelta(days=n) for n in range(int(megabytes * 2**20 / per_day) + 1)]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(_lines(days, has_glucose=has_glucose))
    return len(days)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1024, help="the size of the XML")
    parser.add_argument("--zip", action="store_true", help="add it as export.zip")
    parser.add_argument("--glucose", action="store_true", help="with a sensor's readings all day")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        export = Path(folder, "export.xml")
        days = write_export(export, options.megabytes, has_glucose=options.glucose)
        size = export.stat().st_size / 2**20
        if options.zip:
            with zipfile.ZipFile(export.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
                archive.write(export, "apple_health_export/export.xml")
            export.unlink()
            export = export.with_suffix(".zip")
        home, at_home = Path(folder, "home"), {"VITA_PERSON__TIMEZONE": "Asia/Tokyo"}
        run([VITA, "--home", home, "init"], at_home)
        added = run([VITA, "--home", home, "add", export], at_home)
        query = "SELECT count(*) AS days, sum(value) AS steps FROM daily WHERE metric = 'steps'"
        found = run([VITA, "--home", home, "sql", query, "--json"]).json
    if found != [{"days": days, "steps": days * _STEP_SAMPLES * _STEPS_EACH}]:
        raise SystemExit(f"the steps of {days} days are wrong: {found}")
    say(f"{size:,.0f} MB, {days:,} days: {added.seconds:.1f} s")
    sys.exit(not judge("Peak memory", added.peak_mb, 500, "MB"))


if __name__ == "__main__":
    main()

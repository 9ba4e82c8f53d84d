"""A lifter with a watch, and what the morning job does, without the seconds that Dagster adds."""

from datetime import date, datetime, timedelta

from tests.support.wearables import fill
from vita_pipeline.coach.briefs import stages
from vita_pipeline.coach.briefs.publishing import publish
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ingest.sync import sync_extractions
from vita_pipeline.store.build import build_record
from vita_pipeline.training.planning.week import plan_week
from vita_pipeline.units import KG_PER_LB
from vita_pipeline.wearables.records import Activity, Daily, Records, Set

MONDAY = date(2026, 5, 18)
PROGRAMME = """\
version = 1
unit = "lb"
deload_after_weeks = 0

[[session]]
name = "Pull"
days = ["mon", "thu"]
lifts = [
  { exercise = "Deadlift (Barbell)", sets = 3, reps = 5 },
  { exercise = "Bench Press (Barbell)", sets = 3, reps = 5 },
]
"""


def day(offset):
    return MONDAY + timedelta(days=offset)


def nights(first, last, *, hrv=60, resting=52, hours=7.5):
    """Both offsets included."""
    values = {"hrv_rmssd_ms": hrv, "resting_hr_bpm": resting, "sleep_s": hours * 3600}
    rows = [
        Daily("garmin", day(n), *each) for n in range(first, last + 1) for each in values.items()
    ]
    return Records("Watch", "garmin", daily=rows)


def lifting(offset, *, deadlift=245, bench=175, reps=(5, 5, 5)):
    key, start = str(offset), datetime.combine(day(offset), datetime.min.time().replace(hour=17))
    lifts = {"Deadlift (Barbell)": deadlift, "Bench Press (Barbell)": bench}
    done = [(name, count, lb * KG_PER_LB) for name, lb in lifts.items() for count in reps]
    return Records(
        "Log",
        "lifting",
        activities=[Activity("strong", key, start, None, "strength", 3000, name="Pull")],
        sets=[Set("strong", key, n, name, "work", *e) for n, (name, *e) in enumerate(done, 1)],
    )


def start_lifter(home, *more):
    home.training.mkdir(exist_ok=True)
    (home.training / "programme.toml").write_text(PROGRAMME)
    home.settings_file.write_text(home.settings_file.read_text() + 'weight_unit = "lb"\n')
    fill(home, lifting(-7, deadlift=240, bench=170), lifting(-4), *more)


def materialize(home):
    stages.build_evidence(home)
    stages.build_draft(home)
    return stages.build_verified(home)


def write(home):
    """Today's editions, after one more go at the brief or an update."""
    sync_extractions(home)
    build_record(home)
    plan_week(home, load_settings(home).today())
    materialize(home)
    assert stages.check_verified(home) == 0
    published = publish(home)
    assert published.problems == []
    return published.editions


def text_of(home):
    edition = write(home)[-1]
    assert "is missing its part" not in edition.texts["full"]
    return edition.texts["full"]

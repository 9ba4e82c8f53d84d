import pytest

from tests.measures.athlete import TODAY, day
from vita_pipeline.journal.profile import update_profile
from vita_pipeline.measures.sessions import load_sessions
from vita_pipeline.measures.zones import (
    describe_zone_gaps,
    describe_zones,
    load_zones,
    time_in_zones,
)

THRESHOLDS = {"aerobic_threshold_heart_rate": 140, "anaerobic_threshold_heart_rate": 165}


def trace(seconds_at):
    return [seconds_at.get(bpm, 0) for bpm in range(max(seconds_at) + 1)]


def printed(*zones):
    keys = ("name", "heart_rate_low", "heart_rate_high")
    return {"document_type": "vo2max", "zones": [dict(zip(keys, z, strict=True)) for z in zones]}


@pytest.mark.slow
def test_each_second_is_in_one_of_the_labs_zones(athlete, reports):
    seconds = {0: 999, 99: 1, 100: 2, 129: 4, 130: 8, 150: 16, 155: 32, 180: 64, 181: 128}
    athlete.session(0, seconds_by_bpm=trace(seconds), seconds_by_zone=[500])
    athlete.session(1, "strength", seconds_by_bpm=trace({120: 600}))
    athlete.session(2, seconds_by_zone=[600, 1800])
    athlete.session(3, avg_hr_bpm=140)
    athlete.stored()
    listed = ("Peak", 160, 180), ("Low", 100, 130), ("Moderate", 130, 150)
    reports.add("2024-01-05", THRESHOLDS, **printed(*listed))
    zones = load_zones(reports.built(), TODAY)
    time = time_in_zones(load_sessions(athlete.home, day(6), TODAY), zones)
    assert [(z.name, z.limits, s) for z, s in zip(zones.zones, time.seconds, strict=True)] == [
        ("Below the zones", "up to 99 bpm", 1),
        ("Low", "100–129 bpm", 6),
        ("Moderate", "130–150 bpm", 24),
        ("Between the zones", "151–159 bpm", 32),
        ("Peak", "160–180 bpm", 64),
        ("Above the zones", "from 181 bpm", 128),
    ]
    by_device, unplaced = describe_zone_gaps(time, 7)
    assert by_device.endswith("zone 1: 10 min (25%); zone 2: 30 min (75%).")
    assert unplaced.startswith("In no zone: 1 session")


@pytest.mark.slow
def test_zones_fall_back_and_say_what_they_rest_on(athlete, reports):
    reports.add("2020-01-05", {"vo2_max": 50}, **printed(("Easy", None, 139), ("Hard", 140, None)))
    reports.add("2024-01-05", THRESHOLDS, document_type="vo2max")
    home = reports.built()
    assert [zone.limits for zone in load_zones(home, TODAY).zones] == [
        *("up to 139 bpm", "140–164 bpm", "from 165 bpm")
    ]
    older = load_zones(home, day(200))
    assert [zone.name for zone in older.zones] == ["Easy", "Hard"]
    assert describe_zones(older, day(200)).endswith("2020-01-05, which is over two years old.")
    assert load_zones(home, day(2000)) is None
    update_profile(home, birth_date="1998-01-01")
    by_age = load_zones(home, day(2000))
    assert [zone.low for zone in by_age.zones] == [None, 100, 120, 140, 160, 180]
    assert "220 less your age" in describe_zones(by_age, TODAY)

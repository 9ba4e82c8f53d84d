from datetime import date

import pytest

from tests.support.recorded import serve_recorded
from vita_pipeline.provider.sync import sync


@pytest.mark.slow
def test_recorded_responses_read_the_same_after_a_sync(home, garmin, connect, samples, fetched, at):
    daily, activities = serve_recorded(garmin, samples)
    connect("garmin")
    at("2026-11-01T12:00:00Z")
    assert not sync(home, since=date.fromisoformat(min(day for _, day in daily))).has_failed
    found = fetched()
    for metric in ("steps", "sleep_s", "deep_sleep_s", "sleep_score", "stress", "weight_kg"):
        wanted = {day: value for (name, day), value in daily.items() if name == metric}
        assert wanted
        assert found.daily[metric] == wanted
    for day, summary in garmin.summaries.items():
        assert found.daily["resting_hr_bpm"][day] == summary["restingHeartRate"]
    assert found.daily["hrv_rmssd_ms"] == {d: row["lastNightAvg"] for d, row in garmin.hrv.items()}
    assert set(found.activities) == activities
    stored = "".join(path.read_text() for path in home.data.glob("garmin/sync/*.json"))
    assert "sample-user" not in stored
    assert ":1000001," not in stored

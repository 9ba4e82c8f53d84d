from datetime import timedelta

import pytest

from resources.progress import Progress
from tests.support.mornings import MONDAY, nights, start_lifter
from vita_pipeline.coach.briefs.archive import load_day
from vita_pipeline.definitions import build_definitions
from vita_pipeline.home import clock


@pytest.mark.slow
@pytest.mark.usefixtures("adapter")
def test_12_after_a_429_the_brief_gives_the_datas_age_and_no_verdict(home, connect, garmin, at):
    start_lifter(home, nights(-40, -3))
    connect("garmin")
    garmin.requests.clear()
    garmin.fail(429, Retry_After=3600)
    job = build_definitions(home, Progress()).resolve_job_def("morning_brief")
    for _ in range(2):
        assert job.execute_in_process().success
        at((clock.now() + timedelta(minutes=10)).isoformat())
    assert len(garmin.requests) == 1
    [brief], _ = load_day(home, MONDAY)
    recovery = brief.texts["full"].partition("\nRecovery\n")[2].partition("\n\n")[0]
    assert recovery == (
        "- There is no readiness verdict today. Your last HRV, resting heart rate and sleep on "
        "record are of 2026-05-15 (3 days ago)."
    )
    assert "Garmin" in brief.texts["full"]

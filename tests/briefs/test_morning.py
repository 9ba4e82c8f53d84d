"""The job, its schedule and its sensor."""

import threading
from contextlib import contextmanager

import dagster as dg
import pytest

from resources.home import HomeResource
from resources.progress import Progress
from sensors import pacing
from sensors.morning import brief_due
from tests.support.mornings import day, nights, start_lifter, write
from tests.support.pdfs import glucose_report
from tests.support.views import record
from tests.support.wearables import fill
from vita_pipeline.coach.briefs import publishing
from vita_pipeline.coach.briefs.archive import edition_files, load_day
from vita_pipeline.definitions import build_definitions
from vita_pipeline.home import clock
from vita_pipeline.home.files import home_lock
from vita_pipeline.lineage import morning
from vita_pipeline.lineage.training import build_training, pending_training
from vita_pipeline.provider.status import status_file
from vita_pipeline.reads.brief_stamp import brief_inputs, mark_brief
from vita_pipeline.runner.instance import open_instance

CONNECTED = '{"version": 1, "providers": {"garmin": {"state": "connected"}}}'


@pytest.fixture
def phone(home, vita, tmp_path, at):
    """The files that a channel has got."""
    folder = tmp_path / "phone"
    folder.mkdir()
    at(-1)
    assert vita("notify", "add", "file", folder).code == 0
    at(0)
    known = set(folder.iterdir())
    return lambda: sorted(set(folder.iterdir()) - known)


@pytest.fixture
def run(home):
    def job(name, **options):
        definition = build_definitions(home, Progress()).resolve_job_def(name)
        with open_instance(home) as instance:
            assert definition.execute_in_process(instance=instance, **options).success

    return job


@pytest.fixture
def is_started(home, at, monkeypatch):
    """Whether the sensor starts the job at that time."""
    definitions, cursor = build_definitions(home, Progress()), None
    monkeypatch.setattr(pacing, "_clock", lambda: clock.now().timestamp())

    def tick(*when):
        nonlocal cursor
        at(*when)
        resources = {"home": HomeResource(path=str(home.root))}
        with (
            dg.DagsterInstance.ephemeral() as instance,
            dg.build_sensor_context(
                instance, cursor, definitions=definitions, resources=resources
            ) as context,
        ):
            result = brief_due.evaluate_tick(context)
        cursor = result.cursor
        return bool(result.run_requests)

    return tick


def test_the_brief_is_downstream_of_the_views_with_a_blocking_check(home, monkeypatch):
    monkeypatch.setenv("VITA_PERSON__TIMEZONE", "Europe/Berlin")
    definitions = build_definitions(home, Progress())
    graph = definitions.resolve_asset_graph()
    evidence, draft, verified = (graph.get(dg.AssetKey(name)) for name in morning.BRIEF_ASSETS)
    assert dg.AssetKey(["views", "current_status"]) in evidence.parent_keys
    assert (draft.parent_keys, verified.parent_keys) == ({evidence.key}, {draft.key})
    assert verified.freshness_policy is not None
    assert [graph.get_check_spec(key).blocking for key in verified.check_keys] == [True]
    schedule = definitions.resolve_schedule_def("morning_schedule")
    assert (schedule.cron_schedule, schedule.execution_timezone) == ("0 7 * * *", "Europe/Berlin")
    monkeypatch.setenv("VITA_COACH__BRIEF_AT", "05:30")
    later = build_definitions(home, Progress()).resolve_schedule_def("morning_schedule")
    assert later.cron_schedule == "30 5 * * *"


@pytest.mark.slow
def test_materializing_everything_sends_nothing_and_the_job_sends_once(home, phone, run):
    start_lifter(home, nights(-40, 0, hrv=77))
    run("update_trends")
    assert (phone(), home.briefs.exists(), home.training_log.exists()) == ([], False, False)
    run("morning_brief")
    [sent] = phone()
    assert "HRV was 77 ms" in sent.read_text()
    sent.unlink()
    run("morning_brief")
    assert (phone(), len(edition_files(home, day(0)))) == ([], 1)
    assert home.training_log.read_text().count(f"## {day(0)}") == 1
    with open_instance(home) as instance:
        events = [e for each in instance.get_runs() for e in instance.all_logs(each.run_id)]
    logged = "".join(map(dg.serialize_value, events))
    assert "claims_hold" in logged
    assert not any(word in logged for word in ("77 ms", "Deadlift"))


@pytest.mark.slow
def test_the_sensor_makes_up_a_missed_brief_and_asks_for_updates(home, is_started):
    assert not is_started(0, "08:00")  # an empty home
    start_lifter(home, nights(-40, -1))
    assert [is_started(0, time) for time in ("06:59", "07:01", "11:20", "11:21", "11:31")] == [
        *(False, False),  # the schedule's turn
        *(True, False, True),
    ]
    write(home)
    mark_brief(home, brief_inputs(home))
    assert not is_started(0, "12:00")
    fill(home, nights(0, 0))
    assert [is_started(0, time) for time in ("12:01", "12:05")] == [False, False]
    record(home)  # the update waits for what it rests on
    for name in pending_training(home):
        build_training(home, name)
    assert [is_started(0, time) for time in ("12:06", "12:07")] == [False, True]
    assert [is_started(1, time) for time in ("06:00", "07:03")] == [False, True]


@pytest.mark.slow
def test_it_waits_a_bounded_time_for_a_night_that_can_still_come(home, at):
    start_lifter(home, nights(-40, -1))
    assert not morning.is_waiting_for_sleep(home)
    status_file(home).write_text(CONNECTED)
    waits = []
    for when in ((0, "07:00"), (0, "07:44"), (0, "07:45"), (5, "07:00")):
        at(*when)
        waits.append(morning.is_waiting_for_sleep(home))
    assert waits == [True, True, False, False]
    at(0)
    fill(home, nights(0, 0))
    assert not morning.is_waiting_for_sleep(home)


@contextmanager
def another_writer(home):
    is_held, is_done = threading.Event(), threading.Event()

    def hold():
        with home_lock(home):
            is_held.set()
            is_done.wait(60)

    thread = threading.Thread(target=hold)
    thread.start()
    is_held.wait()
    yield
    was_held = thread.is_alive()
    is_done.set()
    assert was_held


@pytest.mark.slow
def test_no_backfill_holds_it_up(home, drop, run, monkeypatch):
    start_lifter(home, nights(-40, 0))
    drop("unread.pdf", glucose_report())
    monkeypatch.setattr(morning, "LOCK_SECONDS", 0.01)
    with another_writer(home):
        run("morning_brief")
    [brief], _ = load_day(home, day(0))
    assert "Readiness is normal today." in brief.texts["full"]
    assert "Not read yet, and so not in this brief: 1 file." in brief.texts["training"]


@pytest.mark.slow
def test_an_update_that_is_owed_at_midnight_goes_and_brings_no_brief_forward(
    home, phone, run, at, monkeypatch
):
    start_lifter(home, nights(-40, -1))
    write(home)
    fill(home, nights(0, 0))
    at(0, "23:50")
    with monkeypatch.context() as offline:
        offline.setattr(publishing, "deliver", lambda home, message: [])
        write(home)
    assert len(phone()) == 1
    at(1, "00:05")
    run("morning_brief", tags={"dagster/sensor_name": brief_due.name})
    assert "".join(path.read_text() for path in phone()).count("Update at 23:50") == 1
    assert not morning.has_brief(home)

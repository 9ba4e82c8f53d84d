import json
from datetime import date, timedelta

import dagster as dg
import pytest

from resources.home import HomeResource
from resources.progress import Progress
from sensors import sources, views
from sensors.syncing import sync_schedule
from tests.support.exports import dexcom
from tests.support.pdfs import glucose_report
from tests.support.views import register
from vita_pipeline.definitions import build_definitions
from vita_pipeline.imports.importing import import_exports
from vita_pipeline.provider.connecting import connect_simulator
from vita_pipeline.provider.status import status_file
from vita_pipeline.runner import update
from vita_pipeline.runner.instance import open_instance
from vita_pipeline.store.build import build_record
from vita_pipeline.views.jobs import describe_jobs

HOUR = timedelta(hours=1)


@pytest.fixture
def definitions(home):
    return build_definitions(home, Progress())


def test_the_lineage(definitions):
    graph = definitions.resolve_asset_graph()
    parents = {n.key.path[-1]: {p.path[-1] for p in n.parent_keys} for n in graph.asset_nodes}
    trends = {name for name, above in parents.items() if above == {"record"} and "_trends" in name}
    assert {"metabolic_trends", "hormones_trends", "blood_counts_trends"} < trends
    assert (parents["extractions"], parents["record"]) == ({"sources"}, {"extractions", "imports"})
    assert parents["health_snapshot"] == {"record", *trends}
    assert {"training_status", "goal_progress"} < parents["current_status"]
    assert all(
        n.description and n.code_version and n.group_name != "default" for n in graph.asset_nodes
    )
    assert sources.new_sources.default_status == dg.DefaultSensorStatus.RUNNING


@pytest.mark.slow
def test_a_command_runs_on_the_homes_instance(home, drop):
    drop("Secret clinic.pdf", glucose_report(187.25))
    drop("Secret empty.pdf", b"")
    (home.data / "Secret name.csv").write_text(dexcom("2024-05-14"))
    update(home)
    (home.trends / "hormones.md").unlink()
    again = update(home)
    assert (again.rebuilt[0], again.views) == ("hormones_trends", [])
    assert update(home).rebuilt == []
    with open_instance(home) as instance:
        runs = instance.get_runs()
        events = [event for run in runs for event in instance.all_logs(run.run_id)]
        assert not instance.telemetry_enabled
    assert [run.is_success for run in runs] == [True, True]
    checks = [
        event.dagster_event.event_specific_data
        for event in events
        if event.dagster_event_type == dg.DagsterEventType.ASSET_CHECK_EVALUATION
    ]
    failed = {check.check_name for check in checks if not check.passed}
    assert failed == {"every_file_is_readable", "is_ok"}


@pytest.mark.slow
def test_the_sensor_asks_once_and_then_backs_off(drop, build, tick):
    def requests(seconds_later=0):
        return int(bool(tick(sources.new_sources, seconds_later)))

    build()
    assert requests() == 0
    drop("a.pdf", glucose_report())
    assert [requests(), requests(5), requests(10), requests(30), requests(60)] == [1, 0, 1, 0, 1]
    drop("b.pdf", b"<html>")
    assert requests() == 1
    build()
    assert requests(10_000) == 0


@pytest.mark.slow
def test_an_export_is_read_at_once_and_its_views_follow_when_the_changes_pause(home, tick):
    update(home)
    assert tick(sources.new_exports) == tick(views.dirty_views) == []
    (home.data / "one.csv").write_text(dexcom("2026-03-10"))
    assert tick(sources.new_sources) == tick(views.dirty_views) == []
    assert tick(sources.new_exports) == ["exports", "imports", "record"]

    for day in ("2026-03-11", "2026-03-12"):
        (home.data / f"{day}.csv").write_text(dexcom(day))
        import_exports(home)
        build_record(home)
        assert tick(views.dirty_views, 5) == []
    rebuilt = tick(views.dirty_views, 5)
    assert {"health_snapshot", "current_status"} < set(rebuilt)
    assert not {"hormone_history", "training_status", "identity_snapshot"} & set(rebuilt)


@pytest.mark.slow
def test_changes_that_never_pause_do_not_put_the_rebuild_off_for_ever(home, tick):
    update(home)
    asked = []
    for number in range(4):
        (home.root / "memory/prompts/build-week-summary.md").write_text(f"Draft {number}")
        asked.append(tick(views.dirty_views, 50))
    assert asked == [[], [], [], ["week_summary"]]


@pytest.mark.slow
def test_an_aged_view_is_left_to_its_policy_and_rebuilt_if_that_fails(home, tick, monkeypatch):
    monkeypatch.setenv("VITA_NOW", "2026-03-10T01:00:00Z")
    update(home)
    monkeypatch.setenv("VITA_NOW", "2026-03-10T13:01:00Z")
    assert tick(views.dirty_views) + tick(views.dirty_views, 5) == []
    monkeypatch.setenv("VITA_NOW", "2026-03-10T13:30:00Z")
    assert tick(views.dirty_views) + tick(views.dirty_views, 5) == ["current_status"]


def test_assets_and_freshness_policies_come_from_the_registry(home):
    register(home, "record", dependencies=["week-summary", "trends/hormones.md"])
    graph = build_definitions(home, Progress()).resolve_asset_graph()
    own, now = (graph.get(dg.AssetKey(["views", name])) for name in ("record", "current_status"))
    parents = {key.to_user_string() for key in own.parent_keys}
    assert parents == {"record", "hormones_trends", "views/week_summary"}
    hours = [node.freshness_policy.fail_window.to_timedelta() / HOUR for node in (own, now)]
    assert hours == [7 * 24, 12]
    assert own.automation_condition is not None


@pytest.mark.slow
def test_the_schedule_syncs_when_a_provider_is_connected_and_it_is_time(home, monkeypatch):
    definitions = build_definitions(home, Progress())

    def is_requested(now):
        monkeypatch.setenv("VITA_NOW", now)
        with open_instance(home) as instance:
            resources = {"home": HomeResource(path=str(home.root))}
            with dg.build_schedule_context(instance, resources=resources) as context:
                return bool(sync_schedule.evaluate_tick(context).run_requests)

    assert not is_requested("2026-03-10T08:00:00Z")
    write_only = {"version": 1, "providers": {"fit": {"state": "connected"}}}
    status_file(home).write_text(json.dumps(write_only))
    assert not is_requested("2026-03-10T08:00:00Z")
    assert "nothing to run" in describe_jobs(home, date(2026, 3, 10))[0]
    status_file(home).unlink()
    connect_simulator(home, date(2026, 3, 8), 52, 60, 80)
    assert is_requested("2026-03-10T08:00:00Z")
    assert definitions.resolve_job_def("sync_providers").execute_in_process().success
    assert any(home.data.rglob("*.json"))
    assert [is_requested(f"2026-03-10T{time}:00Z") for time in ("08:15", "09:00")] == [False, True]
    assert "ran on 1 of the 3 days" in describe_jobs(home, date(2026, 3, 13))[0]

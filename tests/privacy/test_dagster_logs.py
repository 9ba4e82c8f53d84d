"""Dagster gets counts and ids: no value, marker, file name or note, whatever goes wrong."""

import dagster as dg
import pytest

from assets.jobs import QUIET_LOG
from assets.masking import errors_file
from resources.home import HomeResource
from resources.progress import Progress
from tests.privacy.planted import FAULT, HEALTH, fill
from tests.privacy.searching import contents, found_in
from vita_pipeline.definitions import build_definitions
from vita_pipeline.home import Home, VitaError
from vita_pipeline.runner import update
from vita_pipeline.runner.history import instance_folder
from vita_pipeline.runner.instance import open_instance

pytestmark = pytest.mark.slow

MISTAKES = {
    "vita.toml": f'[person]\ntimezone = "{FAULT}"\n',
    "markers.toml": f'["{FAULT}"]\nunit = 187.62513\n',
    "exercises.toml": f'"{FAULT}" = 187.62513\n',
    "memory/_meta/view-registry.json": f'{{"views": {{"{FAULT}": 187.62513}}}}',
    "memory/corrections.jsonl": f'{{"{FAULT}": 187.62513}}\n',
    "goals/active/quillfeather.toml": f'title = "{FAULT}"\ntarget = "{FAULT}"\n',
    "training/programme.toml": f'name = "{FAULT}"\n"{FAULT}" = 1\n',
}


@pytest.fixture(autouse=True)
def _a_record(home, monkeypatch):
    monkeypatch.setenv("VITA_NOW", "2026-07-20T13:00:00Z")
    fill(home)


def in_the_logs(home):
    places = contents(instance_folder(home))
    assert any(b"STEP_" in content for content in places.values())
    errors = errors_file(home)
    return found_in(places | {errors.name: errors.read_bytes() if errors.exists() else b""}, HEALTH)


def run_every_job(home):
    """Gives those that succeeded. Building everything is left to the jobs that do it in steps."""
    jobs = build_definitions(home, Progress()).resolve_all_job_defs()
    with open_instance(home) as instance:
        options = {"instance": instance, "run_config": QUIET_LOG, "raise_on_error": False}
        own = (job for job in jobs if not job.name.startswith("__"))
        return {job.name: job.execute_in_process(**options).success for job in own}


def what_the_ticks_say(home):
    definitions, said = build_definitions(home, Progress()), {}
    options = {"resources": {"home": HomeResource(path=str(home.root))}}
    with open_instance(home) as instance:
        for each in (*definitions.sensors, *definitions.schedules):
            if isinstance(each, dg.AutomationConditionSensorDefinition):
                continue  # it runs no code of VITA's
            if isinstance(each, dg.SensorDefinition):
                context = dg.build_sensor_context(instance, definitions=definitions, **options)
            else:
                context = dg.build_schedule_context(instance, **options)
            with context:
                try:
                    said[each.name] = repr(each.evaluate_tick(context)).encode()
                except dg.DagsterUserCodeExecutionError as error:
                    said[each.name] = repr(error).encode()
    return said


def test_every_job_sensor_and_schedule_at_work(home, vita):
    assert vita("checkin", FAULT).code == 0
    assert vita("goal", "add", FAULT, "--marker", "ferritin", "--at-most", "150").code == 0
    ticks = what_the_ticks_say(home)
    assert b"RunRequest(" in ticks["new_sources"]
    assert vita("add", home.data / "Quillfeather lifts.csv", "--weight-unit", "kg").code == 1
    outcomes = run_every_job(home)
    assert outcomes["update_trends"] and outcomes["morning_brief"]
    assert found_in(contents(home.root / "memory"), HEALTH)
    assert found_in(ticks, HEALTH) + found_in(what_the_ticks_say(home), HEALTH) == []
    assert in_the_logs(home) == []


@pytest.mark.parametrize("name", MISTAKES)
def test_no_tick_quotes_a_mistake(home, name):
    home.manifest_file.write_text('{"version": 1, "sources": {}}')
    (home.root / name).parent.mkdir(parents=True, exist_ok=True)
    (home.root / name).write_text(MISTAKES[name])
    assert found_in(what_the_ticks_say(home), HEALTH) == []


def test_no_job_quotes_a_mistake(home):
    for name in MISTAKES.keys() - {"vita.toml", "markers.toml"}:  # which stop it at once
        (home.root / name).parent.mkdir(parents=True, exist_ok=True)
        (home.root / name).write_text(MISTAKES[name])
    assert not all(run_every_job(home).values())
    (home.root / "vita.toml").write_text(MISTAKES["vita.toml"])
    assert not run_every_job(home)["update_trends"]
    assert in_the_logs(home) == []


def test_an_unforeseen_error_leaves_its_type_and_place(home, monkeypatch):
    class Poisoned(Home):
        def __getattribute__(self, name):
            if name in ("settings_file", "sources", "data", "meta"):
                raise ValueError(FAULT) from KeyError(FAULT)
            return super().__getattribute__(name)

    monkeypatch.setattr(HomeResource, "create_resource", lambda *_: Poisoned(home.root))
    assert not run_every_job(home)["update_trends"]
    assert in_the_logs(home) == []
    assert "ValueError\n" in errors_file(home).read_text()
    assert f"{__file__}:" in errors_file(home).read_text()


@pytest.mark.parametrize("kind", [ValueError, VitaError])
def test_a_command_hears_the_error_that_its_run_does_not_keep(home, monkeypatch, kind):
    def fail(*_, **__):
        raise kind(FAULT)

    monkeypatch.setattr("assets.documents.sync_extractions", fail)
    with pytest.raises(kind, match=FAULT):
        update(home)
    assert in_the_logs(home) == []

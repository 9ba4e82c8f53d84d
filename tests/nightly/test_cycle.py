import shutil
from datetime import timedelta

import dagster as dg
import pytest
from dulwich.object_store import iter_tree_contents
from dulwich.repo import Repo

from resources.home import HomeResource
from resources.progress import Progress
from sensors import pacing
from sensors.night import night_missed
from tests.support.pdfs import glucose_report
from vita_pipeline.definitions import build_definitions
from vita_pipeline.home import VitaError, clock, snapshots
from vita_pipeline.home.files import write_atomically
from vita_pipeline.lineage import night as cycle
from vita_pipeline.provider.connecting import connect_any_simulator
from vita_pipeline.recall.entities import consolidating
from vita_pipeline.runner.instance import open_instance
from vita_pipeline.views.nights import TITLES, Step, load_nights, nights_file, save_night


@pytest.fixture(autouse=True)
def at(_own_environment, monkeypatch):
    monkeypatch.setenv("VITA_NOW", "2026-05-18T03:00:00Z")
    return lambda moment: monkeypatch.setenv("VITA_NOW", f"2026-05-{moment}:00Z")


def committed(home):
    with Repo(str(home.root)) as repo:
        tree = repo[repo.head()].tree
        return {each.path.decode() for each in iter_tree_contents(repo.object_store, tree)}


def outcomes(told):
    return {each["step"]: each["outcome"] for each in told["steps"]}


@pytest.mark.slow
def test_a_night_takes_in_all_that_is_new_and_snapshots_the_record_alone(home, drop, vita):
    connect_any_simulator(home)
    report = drop("Annual Stokenchurch.pdf", glucose_report())
    vita("checkin", "Saw Dr. Invented about my sore left knee.")
    for name in ("stray.pdf", "vault/a", "secrets/a", "memory/.env", "profile/token.txt"):
        write_atomically(home.root / name, "private")
    outcome = vita("sleep", "--json")
    assert (outcome.code, outcomes(outcome.json)) == (0, dict.fromkeys(TITLES, "done"))
    assert vita("sql", "FROM daily LIMIT 1", "--json").json
    assert "entity_file" in {hit["source_type"] for hit in vita("search", "knee", "--json").json}
    files = committed(home)
    assert {"memory/sources/medical/Annual Stokenchurch.pdf", "trends/metabolic.md"} < files
    assert {"memory/views/current-status.md", "checkins/2026-05.toml", "vita.toml"} < files
    assert any(name.startswith("memory/entities/people/") for name in files)
    kept_out = ("stray", "vault", "secrets", ".env", "token.txt", "data/", ".vita/", "ledger")
    assert not [name for name in files if any(word in name for word in kept_out)]

    report.unlink()
    assert vita("sleep").code == 0
    assert not [name for name in committed(home) if "Annual" in name]
    assert vita("sleep", "--last", "--json").json["steps"][-1]["step"] == "snapshot"


def test_a_snapshot_of_nothing_new_is_no_commit_and_leaves_other_paths_alone(home):
    for name in ("goals/a.toml", "profile/b.toml"):
        write_atomically(home.root / name, "")
    snapshots.commit(home, snapshots.whole(home), "First")
    head = Repo(str(home.root)).head()
    shutil.rmtree(home.root / "goals")
    assert snapshots.commit(home, [home.root / "profile"], "Second") is None
    assert Repo(str(home.root)).head() == head
    snapshots.commit(home, snapshots.whole(home), "Third")
    assert "profile/b.toml" in committed(home) and "goals/a.toml" not in committed(home)


@pytest.fixture
def broken(home, drop, monkeypatch):
    def fail(home):
        raise VitaError("memory/entities/topics/Secret.md cannot be read.")

    drop("Annual.pdf", glucose_report())
    monkeypatch.setattr(consolidating, "consolidate", fail)
    (home.root / ".git" / "index").write_text("damaged")
    return {**dict.fromkeys(TITLES, "done"), "sync": "skipped"} | dict.fromkeys(
        ("consolidate", "snapshot"), "failed"
    )


@pytest.mark.slow
def test_failing_steps_stop_no_other_and_the_next_brief_names_them_once(vita, at, broken):
    outcome = vita("sleep", "--json")
    assert (outcome.code, outcomes(outcome.json)) == (1, broken)
    assert "Secret.md cannot be read" in outcome.err
    at("18T07:00")
    said = "The nightly cycle failed to consolidate the memory and snapshot the home to git."
    assert said in vita("brief").out
    at("19T07:00")
    assert "nightly" not in vita("brief").out


@pytest.mark.slow
def test_the_job_does_the_same_and_logs_no_file_name(home, broken):
    job = build_definitions(home, Progress()).resolve_job_def("nightly_cycle")
    with open_instance(home) as instance:
        assert not job.execute_in_process(instance=instance, raise_on_error=False).success
        events = [e for run in instance.get_runs() for e in instance.all_logs(run.run_id)]
    [night] = load_nights(home)
    assert outcomes(night.model_dump()) == broken and "Secret.md" in night.failed[0].detail
    assert "Secret" not in "".join(map(dg.serialize_value, events))


@pytest.mark.slow
def test_a_night_that_was_cut_short_is_told_and_still_due(home, drop, build, vita, at):
    drop("Annual.pdf", glucose_report())
    build()
    cycle.take_step(home, cycle.begin_night(), "sync", print)
    at("18T07:00")
    assert "cut short before it could rebuild the record" in vita("brief").out
    assert cycle.is_night_due(home)


def finish_a_night(home):
    steps = [Step(step=name, outcome="done", detail="") for name in TITLES]
    save_night(home, cycle.begin_night().model_copy(update={"steps": steps}))


@pytest.mark.slow
def test_missed_nights_are_made_up_once(home, drop, build, at, monkeypatch):
    definitions, cursor = build_definitions(home, Progress()), None
    schedule = definitions.resolve_schedule_def("nightly_schedule")
    resources = {"home": HomeResource(path=str(home.root))}
    monkeypatch.setattr(pacing, "_clock", lambda: clock.now().timestamp())

    def starts(moment):
        nonlocal cursor
        at(moment)
        with open_instance(home) as instance:
            given = {"definitions": definitions, "resources": resources}
            with dg.build_sensor_context(instance, cursor, **given) as context:
                result = night_missed.evaluate_tick(context)
            repository = definitions.get_repository_def()
            with dg.build_schedule_context(instance, None, resources, repository) as context:
                on_time = schedule.evaluate_tick(context)
        cursor = result.cursor
        return "schedule" * len(on_time.run_requests) + "sensor" * len(result.run_requests)

    assert starts("18T03:00") == ""  # an empty home
    drop("Annual.pdf", glucose_report())
    build()
    assert (schedule.cron_schedule, starts("18T03:00")) == ("0 3 * * *", "schedule")
    finish_a_night(home)
    assert starts("18T03:10") == starts("19T02:59") == ""
    assert [starts("22T09:00"), starts("22T09:02"), starts("22T09:03")] == ["", "sensor", ""]
    finish_a_night(home)
    assert starts("22T09:30") == starts("23T01:00") == ""
    monkeypatch.setenv("VITA_NIGHTLY__ENABLED", "false")
    assert starts("23T03:00") == ""


def test_the_report_is_bounded_and_a_damaged_one_begun_anew(home, monkeypatch):
    nights_file(home).write_text('{"version": 1, "nights": [3]}')
    first = clock.now()
    for days in range(35):
        monkeypatch.setenv("VITA_NOW", str(first + timedelta(days)))
        finish_a_night(home)
    assert [each.started_at for each in load_nights(home)[::29]] == [
        first + timedelta(5),
        first + timedelta(34),
    ]

"""A home from a newer release is refused, and stays as it is to the byte."""

import io
import json
import sys

import pytest
import typer

from tests.formats.trees import tree
from vita_pipeline.cli.app import app
from vita_pipeline.home import VitaError, stamp

NEWER = "written by a newer VITA"


def make_newer(home):
    (home.root / stamp.FILE).write_text(json.dumps({"version": stamp.VERSION + 1}))


@pytest.fixture
def untouched(home, tmp_path):
    """Makes the home newer, and afterwards checks it and all that lies beside it."""
    before = []

    def from_now_on():
        make_newer(home)
        before.append(tree(tmp_path))

    yield from_now_on
    assert [tree(tmp_path)] == before


def every_command(command, words=()):
    """With something for each argument that it must have."""
    needed = [each for each in command.params if each.required]
    given = [word for e in needed for word in [*e.opts[:1] * e.opts[0].startswith("-"), "1"]]
    if words:
        yield [*words, *given]
    for name, each in getattr(command, "commands", {}).items():
        yield from every_command(each, (*words, name))


@pytest.mark.slow
def test_every_command_refuses_it(home, vita, untouched, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    untouched()
    commands = list(every_command(typer.main.get_command(app)))
    assert {"init", "demo", "restore", "mcp", "serve", "up"} < {words[0] for words in commands}
    assert ["vault", "list"] in commands
    for words in commands:
        outcome = vita("--home", home.root, "--json", *words)
        assert outcome.code == 1, words
        assert NEWER in outcome.json["error"], words
        assert str(home.root) in outcome.err


def test_demo_and_restore_refuse_it_as_their_folder(home, vita, untouched, tmp_path, monkeypatch):
    assert vita("backup", tmp_path / "b.tar.gz").code == 0
    monkeypatch.setenv("VITA_HOME", str(tmp_path / "elsewhere"))
    untouched()
    for words in (["demo", home.root, "--no-serve"], ["restore", tmp_path / "b.tar.gz", home.root]):
        outcome = vita(*words)
        assert (outcome.code, NEWER in outcome.err) == (1, True)


def test_help_and_an_earlier_backup_are_still_to_be_had(home, vita, untouched, tmp_path):
    assert vita("backup", tmp_path / "b.tar.gz").code == 0
    untouched()
    assert vita("now", "--help").code == 0
    assert vita("restore", tmp_path / "b.tar.gz", "--check").code == 0


def test_a_backup_of_a_newer_home_is_refused(home, vita, tmp_path, monkeypatch):
    make_newer(home)
    with monkeypatch.context() as patch:
        patch.setattr(stamp, "VERSION", stamp.VERSION + 1)
        assert vita("backup", tmp_path / "b.tar.gz").code == 0
    before = tree(tmp_path)
    for more in ([tmp_path / "new" / "home"], ["--check"]):
        outcome = vita("restore", tmp_path / "b.tar.gz", *more)
        assert (outcome.code, f"b.tar.gz was {NEWER}" in outcome.err) == (1, True)
    assert tree(tmp_path) == before


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{}", '{"version": "2"}', '{"version": true}', '{"version": 0}', "<<<<<<< HEAD"],
)
def test_a_damaged_stamp_is_not_taken_for_an_old_one(home, vita, tmp_path, text):
    (home.root / stamp.FILE).write_text(text)
    before = tree(tmp_path)
    outcome = vita("checkin", "Fine")
    assert (outcome.code, "home.json is damaged" in outcome.err) == (1, True)
    assert tree(tmp_path) == before


@pytest.mark.slow
def test_a_running_web_app_refuses_every_route(home, untouched):
    from tests.support.web import Client, routes
    from vita_pipeline.web.site import Site

    client = Client(Site(home))
    assert client.get("/board").status_code == 200
    untouched()
    answers = [client.get(path) for path in (*routes("GET"), "/api/openapi.json")]
    answers += [client.press(path) for path in routes("POST")]
    assert {(each.status_code, NEWER in each.text) for each in answers} == {(409, True)}


def test_a_running_mcp_server_refuses_every_tool(home, untouched):
    from vita_pipeline.mcp.calling import call
    from vita_pipeline.mcp.session import Session
    from vita_pipeline.mcp.tools import OFFERS

    session = Session(home)
    untouched()
    for name, offer in OFFERS.items():
        needed = [key for key, field in offer.arguments.model_fields.items() if field.is_required()]
        result = call(session, name, dict.fromkeys(needed, "words"))
        assert (result.is_error, NEWER in result.content[0].text) == (True, True), name


@pytest.mark.slow
def test_dagster_refuses_it(home, untouched):
    import dagster as dg

    from resources.home import HomeResource
    from resources.progress import Progress
    from vita_pipeline.definitions import build_definitions

    untouched()
    definitions = build_definitions(home, Progress())
    for each in (*definitions.sensors, *definitions.schedules):
        only_asks_for_runs = isinstance(each, dg.AutomationConditionSensorDefinition)
        assert only_asks_for_runs or "home" in each.required_resource_keys, each.name
    with pytest.raises(VitaError, match=NEWER):
        HomeResource(path=str(home.root)).create_resource(dg.build_init_resource_context())
    for job in definitions.resolve_all_job_defs():
        assert "home" in job.required_resource_keys, job.name
    result = definitions.resolve_job_def("update_trends").execute_in_process(raise_on_error=False)
    events = {event.event_type_value for event in result.all_events}
    assert "RESOURCE_INIT_FAILURE" in events
    assert "STEP_START" not in events

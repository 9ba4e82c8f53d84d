import json

import pytest

from tests.support.anthropic_server import KEY, answer, call, error
from tests.support.checkup import free_ports


def line(day, role="orchestrator", model="main", **more):
    entry = {
        "version": 1,
        "at": f"2026-05-{day}T08:00:00Z",
        "role": role,
        "model": model,
        "host": "api.anthropic.com",
        "outcome": "answered",
        "input_tokens": 1000,
        "output_tokens": 200,
        "cache_creation_input_tokens": 10,
        "cache_read_input_tokens": 500,
        "cost_usd": 0.1,
    }
    return json.dumps(entry | more)


@pytest.fixture
def log(home, monkeypatch):
    monkeypatch.setenv("VITA_NOW", "2026-05-18T09:00:00Z")
    return home.meta / "model-usage.jsonl"


def test_usage_adds_up_by_role_and_model_around_torn_lines(log, vita):
    lines = [line(11), line(12), line(18)[:40], line(18, outcome="timeout"), "", "[]"]
    log.write_text("\ufeff" + "\r\n".join([*lines, line(18, "reports", "cheap")]), "utf-8")
    shown = vita("usage", "--days", 7, "--json")
    assert shown.json[0] == {
        "role": "orchestrator",
        "model": "main",
        "calls": 2,
        "failed": 1,
        "input_tokens": 3020,
        "cached_tokens": 1000,
        "output_tokens": 400,
        "cost_usd": 0.2,
    }
    assert (shown.code, shown.json[1]["role"]) == (0, "reports")
    assert "lines 3 and 6 are damaged" in shown.err
    total = next(each for each in vita("usage").out.splitlines() if each.startswith("All"))
    assert total.split() == ["All", "4", "1", "6,040", "2,000", "800", "0.4000"]


def test_usage_without_a_log_and_with_a_newer_one(log, vita):
    assert "No model was called since 2026-04-19" in vita("usage").out
    assert vita("usage", "--json").json == []
    log.write_text('{"version": 2}\n')
    assert "newer VITA" in vita("usage").err


def test_plain_doctor_calls_nothing(server, home, vita, monkeypatch):
    shown = vita("doctor", *free_ports())
    assert (shown.code, "Nothing was sent" in shown.out, KEY in shown.out) == (0, True, False)
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert vita("doctor", *free_ports()).code == 0
    assert "Set ANTHROPIC_API_KEY" in vita("doctor", "--model").err
    monkeypatch.setenv("VITA_MODEL__ENABLED", "true")
    shown = vita("doctor", "--json", *free_ports())
    assert (shown.code, shown.json["model"]["key"], server.connections) == (1, "missing", 0)


def test_the_check_is_one_call_that_is_the_same_for_everyone(server, home, vita, usage, tmp_path):
    server.replies = [call("publish", text="ready")]
    settings = home.settings_file.read_text()
    shown = vita("doctor", "--model")
    assert (shown.code, "It works" in shown.out, "stays off" in shown.err) == (0, True, True)
    assert vita("doctor", "--model", "--json", "--home", tmp_path / "none").json["ok"]
    mine, nobodys = server.requests
    assert mine.body == nobodys.body
    assert mine.tools == ["search_reads", "read", "delegate", "publish"]
    assert [each["role"] for each in usage()] == ["doctor"]
    assert (home.settings_file.read_text(), (tmp_path / "none").exists()) == (settings, False)


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (error(401), "Check ANTHROPIC_API_KEY"),
        (error(402), "no credit"),
        (error(404), "Check name and base_url"),
        (error(529), "Try again later"),
        (answer("Hm", "pause_turn"), "Try again"),
        (answer("ready"), 'mode = "pipeline"'),
    ],
)
def test_a_failed_check_names_the_next_step_and_is_not_repeated(server, home, vita, reply, advice):
    server.replies = [reply]
    shown = vita("doctor", "--model")
    assert (shown.code, advice in shown.err, len(server.requests)) == (1, True, 1)

"""The whole loop over HTTP: a text comes out whatever the API does."""

import json
import threading

import pytest

from tests.agents.scripting import MON, TEXT, TUE
from tests.support import anthropic_server as fake
from tests.support.adapter import running_adapter
from tests.support.anthropic_server import answer, by_role, call, calls, delegate, error, publish
from tests.support.gate import connect
from vita_pipeline.coach.agents import falling_back, orchestrator
from vita_pipeline.reads.entries import providers
from vita_pipeline.reads.reader import Reader

STEPS = {"name": "metric", "arguments": {"name": "steps"}}


def test_it_searches_reads_and_publishes(coach, server, usage):
    script = call("search_reads", words="steps"), call("read", **STEPS), publish(TEXT)
    attempted = coach.write(*script)
    assert (attempted.text, attempted.mode, attempted.fell_back) == (TEXT, "agent", [])
    opening, found, read = server.requests
    assert all(each in opening.blocks[0]["text"] for each in ("slept 8 h", "A note", "Hold: squat"))
    assert "metric" in found.results[0]["content"]
    assert "9456" in read.results[0]["content"]
    assert [(e.name, e.by) for e in coach.manifest.reads][1:] == [("metric", "chosen")]
    assert [(e["role"], e["model"]) for e in usage()] == [("orchestrator", "claude-sonnet-5-6")] * 3
    assert attempted.budget.tokens_left == 400_000 - 3 * 1200


@pytest.mark.parametrize("mode", ["agent", "pipeline"])
@pytest.mark.parametrize("hand_in", [publish, answer])
def test_faults_go_back_twice_and_then_the_draft_is_returned(
    coach, server, monkeypatch, mode, hand_in
):
    monkeypatch.setenv("VITA_COACH__MODE", mode)
    drafts = map(hand_in, ["First.", "Second.", "Third.", "Fourth."])
    attempted = coach.write(*drafts, review=lambda text: [f"{text} is false"])
    assert (attempted.text, attempted.mode) == ("Third.", mode)
    assert "Second. is false" in json.dumps(server.requests[2].body["messages"][-1])
    assert bool(server.requests[0].tools) == (mode == "agent")


def test_a_draft_is_cut_to_length_and_carries_no_link(coach):
    attempted = coach.write(publish("word " * 400), publish("See https://x.test/?ldl=112."))
    assert attempted.text == "See [link removed]."


@pytest.mark.parametrize(
    ("misbehaviour", "reason"),
    [
        (answer("No.", "refusal"), "declined"),
        (answer("Half", "max_tokens"), "cut off"),
        (answer("Half", then=fake.end_early), "broke off"),
        (calls(("publish", '{"text": "Half'), then=fake.hang_up), "broke off"),
        (answer("Half", then=fake.stream_error(400)), "refused the request"),
        (error(500), "server failed"),
        (fake.raw("{}"), "did not answer as"),
        (answer(" "), "empty"),
        (calls(), "stopped before"),
        (answer("word " * 2000), "too long"),
        (call("publish", text=""), "after 3 turns"),
        (call("accept", id="all"), "after 3 turns"),
        (calls(("publish", '{"text": "Half')), "after 3 turns"),
        (call("read", **STEPS), "after 3 turns"),
    ],
)
def test_a_failed_agent_gives_way_to_the_pipeline(coach, server, monkeypatch, misbehaviour, reason):
    brief = orchestrator.load_definition("orchestrator").model_copy(update={"most_turns": 3})
    monkeypatch.setattr(orchestrator, "load_definition", lambda role: brief)
    attempted = coach.write(by_role(agent=misbehaviour, pipeline=answer(TEXT)))
    assert (attempted.text, attempted.mode) == (TEXT, "pipeline")
    assert [reason in each for each in attempted.fell_back] == [True]
    assert "metric" not in server.requests[-1].blocks[0]["text"]  # the curated reads alone


@pytest.mark.parametrize(
    "stall",
    [
        fake.hang,
        fake.drip_headers,
        answer("Half", then=fake.hang),
        answer("Half", then=fake.ping_for_ever),
        answer("Half", then=fake.drip_for_ever),
    ],
)
def test_a_stall_ends_with_the_agents_share_of_the_time(coach, monkeypatch, stall):
    monkeypatch.setitem(falling_back._SHARES, "agent", 0.001)
    monkeypatch.setenv("VITA_COACH__TOKEN_BUDGET", "100000000")
    attempted = coach.write(by_role(agent=stall, pipeline=answer(TEXT)))
    assert attempted.fell_back == ["The agent mode stopped: the model did not finish in time."]
    assert (attempted.text, attempted.mode) == (TEXT, "pipeline")


def test_with_both_modes_stalled_the_rules_write(coach, monkeypatch):
    monkeypatch.setenv("VITA_COACH__DEADLINE_SECONDS", "0.3")
    attempted = coach.write(fake.hang)
    assert (attempted.text, attempted.mode, len(attempted.fell_back)) == (None, "rules", 2)


def test_an_endless_loop_leaves_tokens_for_the_pipeline_and_the_second_pass(coach, monkeypatch):
    monkeypatch.setenv("VITA_COACH__TOKEN_BUDGET", "20000")
    endless = calls(("accept", {}), usage=False)
    attempted = coach.write(by_role(agent=endless, pipeline=answer(TEXT)))
    assert attempted.fell_back == ["The agent mode stopped: the token budget did not suffice."]
    assert attempted.mode == "pipeline"
    assert attempted.budget.tokens_left >= 0.4 * 20_000 - 1200


@pytest.mark.parametrize(
    ("reply", "requests", "reason"),
    [
        (error(429), 3, "rate limit"),
        (error(429, retry_after=3600), 1, "rate limit"),
        (error(529), 3, "overloaded"),
        (answer("Half", then=fake.stream_error(529)), 3, "overloaded"),
        (error(401), 1, "key was refused. Check ANTHROPIC_API_KEY"),
    ],
)
def test_an_error_for_every_call_goes_straight_to_the_rules(coach, server, reply, requests, reason):
    attempted = coach.write(reply)
    assert (attempted.text, attempted.mode, len(server.requests)) == (None, "rules", requests)
    assert [reason in each for each in attempted.fell_back] == [True]
    assert not attempted.budget.seconds_left


@pytest.mark.parametrize(
    ("name", "value"),
    [("VITA_MODEL__ENABLED", "false"), ("VITA_COACH__MODE", "rules"), ("VITA_COACH__MODE", "x")],
)
def test_without_consent_nothing_connects(coach, server, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert (coach.write(answer(TEXT)).mode, server.connections) == ("rules", 0)


def test_no_draft_passes_a_review_that_breaks(coach):
    attempted = coach.write(publish(TEXT), review=lambda text: {}["LDL 4321"])
    assert attempted.text is None
    assert ["could not be checked" in each for each in attempted.fell_back] == [True, True]


def test_a_read_that_hangs_is_given_up_and_never_lands(coach, server, monkeypatch):
    freed = threading.Event()
    monkeypatch.setattr(Reader, "call", lambda *_: freed.wait())
    monkeypatch.setattr("vita_pipeline.coach.agents.reading._SHARE", 0.0005)
    attempted = coach.write(call("read", **STEPS), publish(TEXT))
    freed.set()
    assert (attempted.mode, len(coach.manifest.reads)) == ("agent", 1)
    assert "too long" in server.requests[1].results[0]["content"]


def test_a_proposal_outlives_the_mode_that_made_it(coach, server):
    changes = [{"kind": "move", "day": MON, "to": TUE}]
    move = delegate("device_plans", "propose_change", changes=changes, reason="It spares the back.")
    attempted = coach.write(by_role(agent=[move, answer("No", "refusal")], pipeline=answer(TEXT)))
    (decision,) = attempted.proposed
    assert attempted.mode == "pipeline"
    assert f"{decision} is proposed" in server.requests[-1].blocks[0]["text"]


def test_the_limit_on_provider_calls_holds_across_tool_calls(coach, home, simulator, monkeypatch):
    connect(home)
    monkeypatch.setattr(providers, "MOST_CALLS", 1)
    read = ("read", {"name": "simulator_sleep"})
    with running_adapter(home):
        coach.write(calls(read, read), publish(TEXT))
    told = [each["content"] for each in coach.server.requests[-1].results]
    assert ["which is the most" in each for each in told] == [False, True]

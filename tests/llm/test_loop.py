"""The tool loop on the real SDK over HTTP, and the server that holds it to the API's rules."""

import copy
import json
import time

import pytest
from pydantic import BaseModel

from tests.support import anthropic_server as fake
from tests.support.anthropic_server import answer, call, calls, error
from vita_pipeline.home.settings import Model
from vita_pipeline.llm import Budget, Client, ModelError, endpoint, transport
from vita_pipeline.llm.loop import MOST_CALLS_IN_A_TURN, Refusal, Tool, converse
from vita_pipeline.llm.tiers import pin


class Load(BaseModel):
    kg: float


@pytest.fixture
def lifted():
    return []


@pytest.fixture
def talk(server, home, lifted):
    def lift(asked):
        if asked.kg == 13:
            raise OSError("/home/alex/secrets/key holds sk-4321")
        if asked.kg > 500:
            raise Refusal("Too heavy.")
        lifted.append(asked.kg)
        return f"Lifted {asked.kg:g}."

    def talking(budget=None, most_turns=5, **settings):
        return converse(
            Client(Model(enabled=True, **settings), home=home),
            role="orchestrator",
            system="Coach.",
            opening="Go \udcff.",
            tools=[Tool("lift", "Lift a load.", Load, lift)],
            budget=budget or Budget(30, 100_000),
            most_turns=most_turns,
        )

    yield talking
    assert server.refusals == []


def outcome_of(talk, *arguments, **options):
    with pytest.raises(ModelError) as raised:
        talk(*arguments, **options)
    return raised.value.outcome


def test_each_turn_only_appends_and_asks_for_caching(server, talk, usage):
    both = calls(("lift", {"kg": 60}), ("lift", {"kg": 70}))
    server.replies = [call("lift", kg=50), both, answer("Done.")]
    assert talk() == "Done."
    first, second, third = (each.body for each in server.requests)
    assert third["messages"][:3] == second["messages"]
    assert [block["type"] for block in third["messages"][1]["content"]] == ["thinking", "tool_use"]
    assert [each["content"] for each in server.requests[2].results] == ["Lifted 60.", "Lifted 70."]
    assert first["cache_control"] == third["cache_control"] == {"type": "ephemeral"}
    assert "tool_choice" not in third
    assert [(e["role"], e["outcome"]) for e in usage()] == [("orchestrator", "answered")] * 3


def test_a_bad_call_goes_back_as_an_error_that_leaks_nothing(server, talk, lifted):
    bad = {
        "no such tool": ("accept", {}),
        "kg: Input should be a valid number": ("lift", {"kg": "heavy"}),
        "Too heavy.": ("lift", {"kg": 900}),
        "The tool failed.": ("lift", {"kg": 13}),
        "one whole JSON object": ("lift", '{"kg": 12'),  # of 125
        "not one whole JSON": ("lift", "[1]"),
        "were not one whole": ("lift", '{"kg": NaN}'),
    }
    server.replies = [calls(*bad.values()), answer("Done.")]
    assert talk() == "Done."
    for words, result in zip(bad, server.requests[1].results, strict=True):
        assert result["is_error"]
        assert words in result["content"]
    assert "4321" not in json.dumps(server.requests[1].body)
    assert lifted == []


def test_calls_beyond_a_turns_limit_are_answered_and_not_run(server, talk, lifted):
    server.replies = [calls(*[("lift", {"kg": 50})] * 30), answer("Done.")]
    talk()
    assert len(lifted) == MOST_CALLS_IN_A_TURN
    assert len(server.requests[1].results) == 30


@pytest.mark.parametrize(
    ("reason", "outcome"),
    [
        ("max_tokens", "max_tokens"),
        ("refusal", "refusal"),
        ("model_context_window_exceeded", "model_context_window_exceeded"),
        ("schema_enforcement_failed", "schema_enforcement_failed"),
        ("pause_turn", "pause_turn"),
        ("end_turn", "unexpected_stop"),
        ("a_reason_of_the_future", "unexpected_stop"),
        (None, "cut_off"),
    ],
)
def test_a_tool_runs_only_on_tool_use(server, talk, lifted, reason, outcome):
    server.replies = [calls(("lift", {"kg": 50}), stop_reason=reason)]
    assert (outcome_of(talk), lifted) == (outcome, [])


def test_a_pause_and_an_overload_are_sent_again_with_no_tool_run_twice(server, talk, lifted):
    server.replies = [call("lift", kg=50), answer("Hm", "pause_turn"), error(529), answer("Done.")]
    assert (talk(), lifted) == ("Done.", [50])


def test_an_endless_loop_is_warned_and_ended(server, talk):
    server.replies = [call("lift", kg=50)]
    assert outcome_of(talk, most_turns=3) == "too_many_turns"
    assert ["last turn" in json.dumps(e.body) for e in server.requests] == [False, False, True]


@pytest.mark.parametrize("reported", [None, False, {"input_tokens": 0}])
def test_the_token_budget_holds_whatever_the_server_reports(server, talk, reported):
    server.replies = [calls(("lift", {"kg": 50}), usage=reported)]
    assert outcome_of(talk, Budget(30, 3000), most_turns=100) == "token_budget"
    assert 1 < len(server.requests) < 10
    assert server.requests[0].body["max_tokens"] < 3000


def test_a_server_that_ignores_max_tokens_is_cut_off(server, talk):
    server.replies = [answer("word " * 10_000, then=fake.hang)]
    budget = Budget(30, 2000)
    assert (outcome_of(talk, budget), budget.tokens_left) == ("token_budget", 0)


def test_a_wait_that_would_outlast_the_deadline_is_not_begun(server, talk):
    server.replies = [error(429, retry_after=40), answer("Done.")]
    budget = Budget(30, 100_000)
    assert (outcome_of(talk, budget), len(server.requests)) == ("http_429", 1)
    assert budget.seconds_left
    assert budget.tokens_left == 100_000


def test_a_share_is_spent_from_the_whole(monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 0)
    whole = Budget(100, 1000)
    part = whole.share(0.6)
    part.spend(100)
    monkeypatch.setattr(time, "monotonic", lambda: 70)
    assert (part.seconds_left, part.tokens_left) == (0, 500)
    assert (whole.seconds_left, whole.tokens_left) == (30, 900)


def test_the_cheap_tier_has_its_own_prices_unless_the_server_has_one_model():
    cheap = pin(Model(), "cheap")
    assert (cheap.name, cheap.output_usd_per_million) == ("claude-haiku-5-5", 0.5)
    local = {"base_url": "http://127.0.0.1:8080", "name": "mine"}
    assert pin(Model(**local), "cheap").name == "mine"
    assert pin(Model(**local, cheap_name="small"), "cheap").name == "small"


@pytest.mark.slow
def test_the_server_refuses_what_the_service_would(server, talk):
    server.replies = [call("lift", kg=50), answer("Done.")]
    talk()
    good = server.requests[1].body
    spoilers = [
        ("edited history", lambda b: b["messages"][0]["content"][0].update(text="Other.")),
        ("edited history", lambda b: b["messages"][1]["content"].pop(0)),
        ("edited history", lambda b: b["messages"][1]["content"][0].update(thinking="")),
        ("changed system or tools", lambda b: b.update(system="Other.")),
        ("changed system or tools", lambda b: b["tools"][0].update(description="Other.")),
        ("unmatched", lambda b: b["messages"][2]["content"][0].update(tool_use_id="x")),
        ("unmatched", lambda b: b["messages"][2].update(content="No result.")),
        ("prefill", lambda b: b["messages"].pop()),
        ("forced", lambda b: b.update(tool_choice={"type": "any"})),
        ("thinking", lambda b: b.update(thinking={"type": "disabled"})),
        ("unknown field", lambda b: b.update(extra_body={"temperature": 0})),
    ]
    for fault, spoil in spoilers:
        body = copy.deepcopy({name: value for name, value in good.items() if name != "stream"})
        spoil(body)
        assert transport.exchange(endpoint.find_endpoint(Model()), Model(), body).error
        assert fault in server.refusals.pop()[1]

"""One call that shows whether the live service does what the coach needs."""

import time
from dataclasses import dataclass

from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.coach.agents.orchestrator import orchestrator_tools
from vita_pipeline.coach.agents.run import Run
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Settings
from vita_pipeline.llm import Budget, Client, ModelError
from vita_pipeline.llm.loop import Done, fixed_part

_MOST_TOKENS = 5000
_SYSTEM = "This is a test of the connection. Do just what you are asked."
_ASKED = "Call the tool publish with the text: ready"
_NO_CALL = (
    "the model answers, but did not call a tool as it was asked, so it cannot look things up or "
    'propose. Set mode = "pipeline" under [coach], or try a more capable model.'
)


@dataclass(frozen=True, slots=True)
class Probed:
    outcome: str  # `ok`, `no_tool_call`, or as in the usage log
    problem: str | None = None
    seconds: float | None = None  # this and the rest are known only of an answer
    tokens: int | None = None
    cost_usd: float | None = None


def probe(home: Home, settings: Settings) -> Probed:
    """Even with the model off. It offers the coach's real tools, runs none, and reads no record."""
    import vita_pipeline.llm.transport  # noqa: F401  # its seconds are not the service's

    model = settings.model.model_copy(update={"enabled": True})
    client = Client(model, home=home if home.exists() else None, retries=False)
    budget, began = Budget(2 * model.timeout_seconds, _MOST_TOKENS), time.monotonic()
    run = Run(home, settings.today(), Manifest(), budget)
    tools = orchestrator_tools(run, lambda draft: Done(draft.text))
    request = {**fixed_part(_SYSTEM, tools), "messages": [{"role": "user", "content": _ASKED}]}
    try:
        message = client.turn(request, role="doctor", budget=budget)
    except ModelError as error:
        if error.outcome == "token_budget":
            return Probed("no_tool_call", _NO_CALL)
        return Probed(error.outcome, str(error))
    tokens = message.tokens
    has_called = any(
        each.name == "publish" and isinstance(each.arguments, dict) and each.arguments.get("text")
        for each in message.calls
    )
    return Probed(
        "ok" if has_called else "no_tool_call",
        None if has_called else _NO_CALL,
        round(time.monotonic() - began, 1),
        tokens.read + tokens.output_tokens,
        tokens.cost_usd(model),
    )

"""Fit a request to what is left of a budget, and charge the budget for it."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from vita_pipeline.home.settings import Model
from vita_pipeline.llm.budget import Budget
from vita_pipeline.llm.endpoint import Endpoint
from vita_pipeline.llm.errors import out_of_time, out_of_tokens

if TYPE_CHECKING:
    from vita_pipeline.llm.transport import Exchange

# Our choices. Tables of numbers take more tokens than prose, which has about four characters each.
_CHARACTERS_A_TOKEN = 3
_SHORTEST_ANSWER_TOKENS = 256


def send(
    endpoint: Endpoint, settings: Model, request: Mapping[str, Any], budget: Budget | None
) -> "Exchange":
    """Raises ModelError, with nothing sent, if the budget has no room for the request."""
    from vita_pipeline.llm.transport import exchange

    whole = {"model": settings.name, "max_tokens": settings.max_tokens, **request}
    if budget is None:
        return exchange(endpoint, settings, whole)
    budget.check_time()
    asked = len(json.dumps(whole)) // _CHARACTERS_A_TOKEN
    room = budget.tokens_left - asked
    if room < min(_SHORTEST_ANSWER_TOKENS, settings.max_tokens):
        raise out_of_tokens()
    seconds = min(settings.timeout_seconds, budget.seconds_left)
    reply = exchange(
        endpoint,
        settings.model_copy(update={"timeout_seconds": seconds}),
        {**whole, "max_tokens": min(settings.max_tokens, room)},
    )
    budget.spend(_used(reply, asked))
    outcome = reply.error.outcome if reply.error else reply.message.stop_reason
    if outcome == "timeout" and seconds < settings.timeout_seconds:
        return replace(reply, error=out_of_time())
    if outcome == "max_tokens" and room < settings.max_tokens:
        return replace(reply, error=out_of_tokens())
    return reply


def _used(reply: "Exchange", asked: int) -> int:
    """What the server does not report is estimated, or a silent one could spend without end."""
    message, tokens = reply.message, reply.message.tokens
    if reply.error and reply.error.outcome != "timeout" and not message.has_begun:
        return 0
    written = message.characters // _CHARACTERS_A_TOKEN
    is_counted = message.stop_reason and tokens.output_tokens
    return (tokens.read or asked) + (tokens.output_tokens if is_counted else written)

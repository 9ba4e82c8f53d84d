"""A conversation in which the model calls tools, until it is done or a limit is met.

Thinking is tied to all that came before it, so the history is only appended to, and `system` and
`tools` stay the same.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from vita_pipeline.home.files import printable
from vita_pipeline.llm.budget import Budget
from vita_pipeline.llm.client import Block, Client, without_thoughts
from vita_pipeline.llm.errors import ModelError
from vita_pipeline.llm.message import Call
from vita_pipeline.llm.schemas import lean

# Our choices.
MOST_CALLS_IN_A_TURN = 8
_MOST_RESULT_CHARACTERS = 24_000
# A long `maxLength` breaks llama.cpp's grammar. The arguments are validated here all the same.
_NOT_OFFERED = ("default", "minLength", "maxLength")
_LAST_TURN = "This is your last turn. Finish now, with what you have."


class Refusal(Exception):
    """A tool's no, in words written for the model. No other exception's text reaches it."""


@dataclass(frozen=True, slots=True)
class Done:
    """Ends the conversation."""

    text: str


@dataclass(frozen=True, slots=True)
class Tool:
    """The service caches a schema, so neither it nor the description holds anything personal."""

    name: str
    description: str
    arguments: type[BaseModel]
    run: Callable[[Any], str | Done]

    def offer(self) -> dict[str, Any]:
        schema = lean(self.arguments.model_json_schema(), _NOT_OFFERED)
        return {"name": self.name, "description": self.description, "input_schema": schema}

    def call(self, arguments: object) -> str | Done:
        if not isinstance(arguments, Mapping):
            raise Refusal("The arguments were not one whole JSON object. Nothing was done.")
        try:
            valid = self.arguments.model_validate(arguments)
        except ValidationError as invalid:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in invalid.errors()[:5])
            raise Refusal(f"Wrong arguments for {self.name}. {'; '.join(faults)}") from None
        return self.run(valid)


def converse(
    client: Client,
    *,
    role: str,
    system: str,
    opening: str,
    tools: Sequence[Tool],
    budget: Budget,
    most_turns: int,
    on_text: Callable[[str], str | Done] = Done,
) -> str:
    """The text of the first `Done`. Raises ModelError if none comes.

    `on_text` gets a turn that ends without a call, and is done or gives the next message.
    """
    by_name = {tool.name: tool for tool in tools}
    fixed = fixed_part(system, tools)
    messages: list[Block] = []
    content = [_text(opening)]
    for turns_left in reversed(range(most_turns)):
        if messages and not turns_left:
            content.append(_text(_LAST_TURN))
        messages.append({"role": "user", "content": content})
        message = client.turn({**fixed, "messages": messages}, role=role, budget=budget)
        messages.append({"role": "assistant", "content": message.content})
        if message.calls:
            answer = _run_calls(message.calls, by_name, budget)
        else:
            said = on_text(without_thoughts(message.text).strip())
            answer = said if isinstance(said, Done) else [_text(said)]
        if isinstance(answer, Done):
            return answer.text
        content = answer
    cause = f"the model had not finished after {most_turns} turns. Try a more capable model."
    raise ModelError("too_many_turns", cause)


def fixed_part(system: str, tools: Sequence[Tool]) -> dict[str, Any]:
    """The mark has the service cache the history, so that a later turn pays a tenth for it."""
    offered = {"tools": [tool.offer() for tool in tools]} if tools else {}
    return {"system": system, "cache_control": {"type": "ephemeral"}, **offered}


def _run_calls(
    calls: Sequence[Call], tools: Mapping[str, Tool], budget: Budget
) -> list[Block] | Done:
    results: list[Block] = []
    for count, call in enumerate(calls, 1):
        budget.check_time()
        is_error = True
        try:
            if count > MOST_CALLS_IN_A_TURN:
                raise Refusal(f"Not run: a turn has at most {MOST_CALLS_IN_A_TURN} calls.")
            if call.name not in tools:
                raise Refusal(f"You have no such tool. Yours are: {', '.join(tools)}.")
            result, is_error = tools[call.name].call(call.arguments), False
        except Refusal as refusal:
            result = str(refusal)
        except ModelError:
            raise
        except Exception:  # its text may hold a path, a key or a health value
            result = "The tool failed. Go on without it."
        if isinstance(result, Done):
            return result
        if len(result) > _MOST_RESULT_CHARACTERS:
            result = f"{result[:_MOST_RESULT_CHARACTERS]}\n[Cut here: the rest was too long.]"
        told = {"content": printable(result).strip() or "Nothing.", "is_error": is_error}
        results.append({"type": "tool_result", "tool_use_id": call.id, **told})
    return results


def _text(text: str) -> Block:
    return {"type": "text", "text": printable(text)}

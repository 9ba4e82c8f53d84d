"""Run a tool, and fence its answer. Each part of it begins with its freshness."""

from collections.abc import Callable
from typing import Any

from mcp import types
from pydantic import TypeAdapter, ValidationError

from vita_pipeline.mcp import checking_in, proposing, reading, updating
from vita_pipeline.mcp.session import Answer, Session, said
from vita_pipeline.mcp.tools import OFFERS
from vita_pipeline.reads.freshness import Freshness
from vita_pipeline.reads.model import Result
from vita_pipeline.reads.reader import Reader, describe_invalid
from vita_pipeline.reads.rendering import render
from vita_pipeline.reads.serving import open_reader, tell

FRESHNESS = "vita/freshness"
_MOST_CHARS = 40_000
_AS_JSON = TypeAdapter(list[Freshness])
_TOOLS: dict[str, Callable[[Session, Reader, Any], Answer]] = {
    "overview": reading.overview,
    "search_reads": reading.search_reads,
    "read": reading.read,
    "verify": reading.verify,
    "board": proposing.board,
    "propose_week": proposing.propose_week,
    "reply": proposing.reply,
    "checkin_questions": checking_in.questions,
    "checkin": checking_in.checkin,
    "update_trends": updating.update_trends,
}


def call(session: Session, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
    """No structured content: a client that prefers it would show a model unfenced text."""
    answer = _answer(session, name, arguments)
    reads = [
        read.model_copy(update={"id": f"r{n}", "statements": [age.describe(), *read.statements]})
        for n, (read, _, age) in enumerate(answer, 1)
    ]
    return types.CallToolResult(
        content=[types.TextContent(text=render(reads, _MOST_CHARS))],
        is_error=all(each.fault for each in answer),
        _meta={FRESHNESS: _AS_JSON.dump_python([e.freshness for e in answer], mode="json")},
    )


def _answer(session: Session, name: str, arguments: dict[str, Any]) -> Answer:
    home, shape = session.home, OFFERS[name].arguments
    try:
        given = shape.model_validate({k: v for k, v in arguments.items() if v is not None})
    except ValidationError as invalid:
        problem = describe_invalid(invalid, name, shape)
    else:
        try:
            with open_reader(home, session.provider_calls) as reader:
                return _TOOLS[name](session, reader, given)
        except Exception as error:  # the client goes on without this call
            problem = tell(home, error)
    return [said(home, name, Result(), Freshness(reasons=["the call failed"]), error=problem)]

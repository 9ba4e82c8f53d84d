"""Two fixed tools for the whole catalogue of reads, so that `tools` never changes."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from pydantic import Field

from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.coach.agents.run import Arguments, Run
from vita_pipeline.llm.loop import Refusal, Tool
from vita_pipeline.reads.reader import Reader
from vita_pipeline.reads.rendering import render

_MOST_CHARACTERS = 12_000
_SHARE = 0.5  # of the time that is left
_Result = TypeVar("_Result")


class _Search(Arguments):
    words: str = Field(min_length=1, max_length=300, description="What you want to know")


class _Call(Arguments):
    name: str = Field(max_length=100, description="As search_reads gives it")
    arguments: dict[str, Any] = Field(default={})


def reading_tools(run: Run) -> list[Tool]:
    return [
        Tool(
            "search_reads",
            "Find reads of the record: labs, wearables, training, documents, views, the ledger, "
            "the bibliography, SQL. Gives their names and arguments.",
            _Search,
            partial(_search, run),
        ),
        Tool("read", "Call one read by its name.", _Call, partial(_read, run)),
    ]


def _search(run: Run, asked: _Search) -> str:
    found = _aside(run, lambda reader: reader.search(asked.words))
    lines = (f"{e.name}: {e.description} Arguments: {json.dumps(e.arguments)}" for e in found)
    return "\n".join(lines) or "No read matches. Try other words."


def _read(run: Run, asked: _Call) -> str:
    read = run.manifest.add(_aside(run, lambda reader: reader.call(asked.name, asked.arguments)))
    text = render([read], _MOST_CHARACTERS)
    if read.error:
        raise Refusal(text)
    return text


def _aside(run: Run, use: Callable[[Reader], _Result]) -> _Result:
    """With a manifest of its own: a read that was given up must not land on the run's later."""

    def work() -> _Result:
        with Reader(run.home, run.today, Manifest(), provider_calls=run.provider_calls) as reader:
            return use(reader)

    return run.wait_for(work, _SHARE)

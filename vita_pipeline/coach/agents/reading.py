"""Two fixed tools for the whole catalogue of reads, so that `tools` never changes."""

import json
from functools import partial
from typing import Any

from pydantic import Field

from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.coach.agents.run import Arguments, Run
from vita_pipeline.llm.loop import Refusal, Tool
from vita_pipeline.reads.reader import Reader
from vita_pipeline.reads.rendering import render

_MOST_CHARACTERS = 12_000
_SHARE = 0.5  # of the time that is left


class _Search(Arguments):
    words: str = Field(min_length=1, max_length=300, description="What you want to know")


class _Call(Arguments):
    name: str = Field(max_length=100, description="As search_reads gives it")
    arguments: dict[str, Any] = {}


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
    with Reader(run.home, run.today, Manifest()) as reader:
        found = reader.search(asked.words)
    lines = (f"{e.name}: {e.description} Arguments: {json.dumps(e.arguments)}" for e in found)
    return "\n".join(lines) or "No read matches. Try other words."


def _read(run: Run, asked: _Call) -> str:
    def aside() -> Read:
        """With a manifest of its own: a read that is given up must not land on the run's later."""
        with Reader(run.home, run.today, Manifest()) as reader:
            return reader.call(asked.name, asked.arguments)

    read = run.manifest.add(run.wait_for(aside, _SHARE))
    text = render([read], _MOST_CHARACTERS)
    if read.error:
        raise Refusal(text)
    return text

"""The open flags and commitments of the training log. Holds are out of its reach."""

import datetime as dt
from functools import partial
from typing import Literal

from pydantic import Field

from vita_pipeline.coach.agents.executors.prose import Reason, checked_line
from vita_pipeline.coach.agents.run import Arguments, Run, fenced
from vita_pipeline.coach.memory.appending import add_commitment, add_flag, close_item
from vita_pipeline.journal.training_log.index import Known
from vita_pipeline.journal.training_log.lines import defused
from vita_pipeline.llm.loop import Refusal, Tool
from vita_pipeline.training.planning.logged.lifts import Lifts
from vita_pipeline.training.planning.logged.looking import look
from vita_pipeline.training.planning.logged.understanding import items_called, open_items


class _Opened(Arguments):
    kind: Literal["flag", "commitment"]
    words: Reason
    by: dt.date | None = Field(default=None, description="A commitment's last day")


class _Closed(Arguments):
    words: str = Field(min_length=1, max_length=400, description="Of the open item")
    reason: Reason


def tracker_tools(run: Run) -> list[Tool]:
    return [
        Tool("show_open_items", "The open flags and commitments.", Arguments, partial(_show, run)),
        Tool("open_item", "Keep it in mind until it is closed.", _Opened, partial(_open, run)),
        Tool("close_item", "It is done, or has passed.", _Closed, partial(_close, run, False)),
        Tool("record_reversal", "You take it back.", _Closed, partial(_close, run, True)),
    ]


def _known(run: Run) -> list[Known]:
    with run.telling():
        return look(run.home, run.today, Lifts(run.home, run.today)).index.known


def _show(run: Run, _: Arguments) -> str:
    return fenced("log", "\n".join(each.text for each in open_items(_known(run))))


def _open(run: Run, asked: _Opened) -> str:
    if asked.kind == "flag" and asked.by:
        raise Refusal("A flag has no last day.")
    words = checked_line(run, asked.words)
    run.count("log line")
    with run.telling():
        if asked.kind == "flag":
            add_flag(run.home, run.today, words)
        else:
            add_commitment(run.home, run.today, words, asked.by)
    return run.did(f"The training log has the open {asked.kind}: {defused(words)}")


def _close(run: Run, is_reversal: bool, asked: _Closed) -> str:
    if any(not each.is_own for each in items_called(defused(asked.words), _known(run))):
        raise Refusal("The person wrote that line, so only they end it.")
    reason = checked_line(run, asked.reason)
    run.count("log line")
    with run.telling():
        close_item(run.home, run.today, asked.words, reason, is_reversal=is_reversal)
    ended = "reversed" if is_reversal else "ended"
    return run.did(f"The training log has it as {ended}: {defused(asked.words)}")

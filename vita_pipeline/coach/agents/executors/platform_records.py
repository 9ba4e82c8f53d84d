"""File the person's own words, and fetch from their providers."""

import datetime as dt
import re
from contextlib import suppress
from functools import partial

from pydantic import Field

from vita_pipeline.claims.sentences import split_sentences
from vita_pipeline.coach.agents.run import Arguments, Run
from vita_pipeline.home import VitaError, clock
from vita_pipeline.journal.checkins import add_checkin, load_checkins
from vita_pipeline.llm.loop import Refusal, Tool
from vita_pipeline.measures.wording import counted
from vita_pipeline.training.sessions.capture import add_note, load_notes
from vita_pipeline.training.sessions.listing import day_of_a_note
from vita_pipeline.training.sessions.pages import write_pages

_MOST_DAYS_BACK = 7
_SYNC_SHARE = 0.5


class _Words(Arguments):
    words: str = Field(min_length=1, description="Whole sentences of the person's, to the letter")
    date: dt.date | None = Field(default=None, description="The day that they are about")


def record_tools(run: Run) -> list[Tool]:
    return [
        Tool("file_session_note", "File words about a session.", _Words, partial(_note, run)),
        Tool("file_checkin", "File words about how they are.", _Words, partial(_check_in, run)),
        Tool("sync", "Fetch what is new, for the next update.", Arguments, partial(_sync, run)),
    ]


def _note(run: Run, asked: _Words) -> str:
    words = _verbatim(run, asked.words)
    day = _recent(run, asked.date or day_of_a_note(run.home, run.today))
    if all(each.text.strip() != words for each in load_notes(run.home, day, day).entries):
        run.count("filing")
        add_note(run.home, day, words)
        with suppress(VitaError, OSError):  # the note is saved, and the next update shows it
            write_pages(run.home)
    return run.did(f"The words are a session note for {day}.")


def _check_in(run: Run, asked: _Words) -> str:
    words, day = _verbatim(run, asked.words), _recent(run, asked.date or run.today)
    if all((each.date, each.text) != (day, words) for each in load_checkins(run.home).entries):
        run.count("filing")
        add_checkin(run.home, words, at=clock.now(), day=day)
    return run.did(f"The words are a check-in for {day}.")


def _verbatim(run: Run, words: str) -> str:
    """Whole sentences, since “pain in the knee” is also a part of “no pain in the knee”."""
    spans = split_sentences(run.words)
    starts = {start for start, _ in spans} | {len(run.words) - len(run.words.lstrip())}
    ends = {end for _, end in spans} | {len(run.words.rstrip())}
    for found in re.finditer(re.escape(words), run.words):
        if found.start() in starts and found.end() in ends:
            return words
    raise Refusal("Only whole sentences that the person has just written are filed, unchanged.")


def _recent(run: Run, day: dt.date) -> dt.date:
    if not 0 <= (run.today - day).days <= _MOST_DAYS_BACK:
        raise Refusal(f"Give today, or one of the {_MOST_DAYS_BACK} days before it.")
    return day


def _sync(run: Run, _: Arguments) -> str:
    from vita_pipeline.provider.sync import sync

    run.count("sync")
    fetched = run.wait_for(lambda: sync(run.home), _SYNC_SHARE)
    if fetched.is_busy:
        raise Refusal("Another sync is running.")
    if not fetched.providers:
        raise Refusal("No provider is connected.")
    told = (
        f"{each.provider} {'failed after' if each.error else 'gave'} "
        f"{counted(len(each.files), 'new file')}."
        for each in fetched.providers
    )
    return run.did(f"{' '.join(told)} The record has them only after its next update.")

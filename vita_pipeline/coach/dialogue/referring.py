"""Hand a reply that the rules cannot read to the model. It can propose, and write no trip."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

from vita_pipeline.claims.amending import amend
from vita_pipeline.claims.checking import check_prose
from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.coach.agents.falling_back import write_or_fall_back
from vita_pipeline.coach.agents.orchestrator import Task
from vita_pipeline.coach.agents.second_pass import second_pass
from vita_pipeline.coach.memory.recalling import recall
from vita_pipeline.home import Home, VitaError
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import Decision
from vita_pipeline.reads.reader import Reader

_NOTES = (
    "The rules could not read this reply, and nothing has been changed. You cannot set a trip, a "
    "time zone or equipment: for that, ask for words like “in Tokyo Mon to Fri, dumbbells only”."
)


class Referred(NamedTuple):
    text: str  # checked and amended; empty if the rules have to answer
    fell_back: list[str]
    decisions: list[Decision]


def refer(home: Home, today: date, words: str) -> Referred:
    manifest, log = Manifest(), ""
    with suppress(VitaError, OSError):
        log = recall(home, today).text
    with Reader(home, today, manifest) as reader:
        reader.load_defaults()

    def review(draft: str) -> list[str]:
        checked = check_prose(home, draft, today, manifest)
        return [f"“{e.text}” {e.reason}" for e in checked if e.verdict == "contradicted"]

    task = Task(kind="reply", notes=_NOTES, log=log, words=words)
    tried = write_or_fall_back(home, today, task, manifest=manifest, review=review)
    text = ""
    if tried.text:
        checked = check_prose(home, tried.text, today, manifest)
        text = amend(tried.text, second_pass(home, checked, manifest, log, tried.budget)).strip()
    waiting = load_decisions(home, today, states=["proposed"])
    return Referred(text, tried.fell_back, [e for e in waiting if e.id in tried.proposed])

"""Hand a reply that the rules cannot read to the model. It can propose, and write no trip."""

from datetime import date
from functools import partial
from typing import NamedTuple

from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.coach.agents.falling_back import write_or_fall_back
from vita_pipeline.coach.agents.orchestrator import Task
from vita_pipeline.coach.prose.checking import faults, load_grounds
from vita_pipeline.coach.prose.settling import settle
from vita_pipeline.home import Home
from vita_pipeline.reads.reader import Reader

_NOTES = (
    "The rules could not read this reply, and nothing has been changed. You cannot set a trip, a "
    "time zone or equipment: for that, ask for words like “in Tokyo Mon to Fri, dumbbells only”."
)


class Referred(NamedTuple):
    text: str  # checked and amended; empty if the rules have to answer
    fell_back: list[str]
    proposed: list[str]


def refer(home: Home, today: date, words: str) -> Referred:
    manifest = Manifest()
    with Reader(home, today, manifest) as reader:
        reader.load_defaults()
    grounds = load_grounds(home, today, manifest, f"{words}\n{_NOTES}")  # it may quote the example
    task = Task(kind="reply", notes=_NOTES, log=grounds.remembered.text, words=words)
    review = partial(faults, grounds)
    tried = write_or_fall_back(home, today, task, manifest=manifest, review=review)
    text = settle(grounds, tried.text, tried.budget).text if tried.text else ""
    return Referred(text, tried.fell_back, tried.proposed)

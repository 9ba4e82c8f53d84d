"""Put a change to the planner's week on the board. Only the person can accept it."""

import datetime as dt
from functools import partial
from typing import Annotated, Literal, Self

from pydantic import Field, TypeAdapter, model_validator

from vita_pipeline.claims.manifest import Read
from vita_pipeline.coach.agents.executors.plan_limits import check_days, check_session
from vita_pipeline.coach.agents.executors.prose import Reason, checked_line
from vita_pipeline.coach.agents.run import PROPOSAL, Arguments, Run
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import Decision
from vita_pipeline.llm.loop import Refusal, Tool
from vita_pipeline.training.gate.wording import lines_of
from vita_pipeline.training.planning.gym import to_kg
from vita_pipeline.training.planning.loading import load_situation
from vita_pipeline.training.planning.reshaping import requests
from vita_pipeline.training.planning.reshaping.applying import Reshaper
from vita_pipeline.training.planning.reshaping.diary import load_diary
from vita_pipeline.training.planning.reshaping.reshape import reshape

COACH = "coach"
_REQUEST = TypeAdapter[requests.Change](Annotated[requests.Change, Field(discriminator="kind")])
# By kind: what it needs, and what else it may have.
_FIELDS: dict[str, tuple[set[str], set[str]]] = {
    "move": ({"to"}, set()),
    "swap": ({"to"}, set()),
    "rest": (set(), set()),
    "shorten": ({"minutes"}, set()),
    "lighter": (set(), set()),
    "lift": ({"exercise"}, {"load", "unit", "sets"}),
}


class _Change(Arguments):
    kind: Literal["move", "swap", "rest", "shorten", "lighter", "lift"]
    day: dt.date
    sport: requests.Sport | None = Field(default=None, description="Else all of that day")
    to: dt.date | None = Field(default=None, description="For move and swap")
    minutes: int | None = Field(default=None, ge=5, le=600, description="For shorten")
    exercise: str | None = Field(default=None, min_length=1, description="For lift, like the rest")
    load: float | None = Field(default=None, gt=0, le=1000)
    unit: Literal["kg", "lb"] | None = None
    sets: int | None = Field(default=None, ge=0, le=20, description="0 leaves it out")

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        needed, optional = _FIELDS[self.kind]
        given = {*self.model_dump(exclude_none=True, exclude={"kind", "day", "sport"})}
        if wrong := (given - optional) ^ needed:
            raise ValueError(f"for {self.kind}, add or leave out: {', '.join(sorted(wrong))}")
        if (self.load is None) != (self.unit is None):
            raise ValueError("a load goes with its unit")
        return self

    def request(self) -> requests.Change:
        given = self.model_dump(exclude_none=True, exclude={"to", "load", "unit"})
        if self.to:
            given["other" if self.kind == "swap" else "to"] = self.to
        if self.load and self.unit:
            given["load_kg"] = to_kg(self.load, self.unit)
        return _REQUEST.validate_python(given)


class _Proposal(Arguments):
    changes: list[_Change] = Field(min_length=1, max_length=7)
    reason: Reason


def plan_tools(run: Run) -> list[Tool]:
    return [
        Tool("show_week", "The coming week's sessions.", Arguments, partial(_show_week, run)),
        Tool(
            "propose_change",
            "Put changes on the board as one decision. No load may exceed the planner's.",
            _Proposal,
            partial(_propose, run),
        ),
    ]


def _show_week(run: Run, _: Arguments) -> str:
    with run.telling():
        loaded = load_situation(run.home, run.today)
    if loaded is None:
        raise Refusal("There is no programme, and no history to infer one from.")
    lines = []
    for each in (each for each in load_diary(loaded).booked if each.day >= run.today):
        heading, *steps = lines_of(each.workout, loaded.person, each.day)
        lines += [f"{heading} ({'accepted' if each.is_standing else 'proposed'})", *steps]
    return "\n".join(lines) or "Nothing is planned."


def _propose(run: Run, asked: _Proposal) -> str:
    reason, drops = checked_line(run, asked.reason), list[str]()

    def within_limits(week: Reshaper) -> None:
        for change in asked.changes:
            check_days(week, change.day, change.to)
            week.apply(change.request())
        for session in (each for each in week.booked if each not in week.diary.booked):
            drops.extend(own := check_session(week, session))
            session.why.evidence += own
        if (week.booked, week.gaps) == (week.diary.booked, week.diary.gaps):
            raise Refusal("That changes nothing in the week. Look at it with show_week.")
        run.count("proposal")

    with run.telling():
        made = reshape(run.home, run.today, within_limits, by=COACH, reason=f"The coach: {reason}")
    # A later proposal for the same days takes in an earlier one.
    waiting = {each.id for each in load_decisions(run.home, run.today, states=["proposed"])}
    ids = dict.fromkeys([*run.proposed, *(each.id for each in made.decisions)])
    run.proposed[:] = [each for each in ids if each in waiting]
    told = [line for each in made.decisions for line in _on_manifest(run, each, drops).statements]
    return run.did("\n".join([*told, *made.remarks]))


def _on_manifest(run: Run, decision: Decision, drops: list[str]) -> Read:
    proposal = decision.proposal
    waits = f"{decision.id} is proposed, and changes nothing until accepted: {proposal.title}."
    statements = [waits, *proposal.after, *dict.fromkeys(drops)]
    read = Read(name=PROPOSAL, arguments={"id": decision.id}, by="chosen", statements=statements)
    return run.manifest.add(read)

"""What a client is offered. Nothing here accepts."""

from typing import Annotated, Any, NamedTuple

from mcp import types
from pydantic import BaseModel, ConfigDict, Field

from vita_pipeline.llm.schemas import lean

Rating = Annotated[int, Field(ge=1, le=5, strict=True)]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Search(Arguments):
    words: str = Field(default="", max_length=2000, description="Without any, all are listed")


class Call(Arguments):
    name: str = Field(min_length=1, max_length=80, description="The read's name")
    arguments: dict[str, Any] | None = Field(default=None, description="As its schema has them")


class Text(Arguments):
    text: str = Field(min_length=1, max_length=20_000, description="Plain text or Markdown")


class Words(Arguments):
    text: str = Field(min_length=1, max_length=2000, description="The person's words, unchanged")


class Checkin(Arguments):
    text: str | None = Field(default=None, max_length=4000, description="Their words, unchanged")
    energy: Rating | None = None
    focus: Rating | None = None
    mood: Rating | None = None
    date: str = Field(default="today", max_length=40, description="Or a day of the last week")


class Offer(NamedTuple):
    title: str
    description: str
    arguments: type[Arguments] = Arguments
    writes: bool = False
    may_call_out: bool = False


OFFERS = {
    "overview": Offer(
        "Overview",
        "Start here. Today's lab flags, recovery, plan, recent sessions, holds, board, body "
        "composition, goals, profile and check-ins, each with its freshness.",
    ),
    "search_reads": Offer(
        "Find a read",
        "Find the read that answers a question, with the schema of its arguments. There are reads "
        "of markers, panels, reports, sleep, glucose, workouts, lifts, food, goals, views, briefs, "
        "studies, raw tables and connected providers.",
        Search,
    ),
    "read": Offer(
        "Read the record",
        'Call one read. For instance marker {"name": "LDL"}, labs {"group": "lipids"}, lift '
        '{"name": "squat"}, metric {"name": "hrv", "first": "2026-01-01"}, view {"name": '
        '"current-status"}, brief {"date": "today"}, decision {"id": "…"}, or schema and then sql '
        '{"query": "SELECT …"}. A day is an ISO date, today, yesterday or a weekday. A read named '
        "after a provider asks that vendor live.",
        Call,
        may_call_out=True,
    ),
    "verify": Offer(
        "Check a text",
        "Recompute each sentence of a text from the record: supported, contradicted, unchecked or "
        "no-claim. Use it on your draft before you give the person any figure.",
        Text,
    ),
    "board": Offer(
        "Show the board",
        "The decisions that wait for the person, each with what it changes and why, and writes "
        "that are not proven. Only the person can accept or reject one, in VITA itself.",
    ),
    "checkin_questions": Offer(
        "Questions for a check-in", "What VITA would ask the person today, given their record."
    ),
    "propose_week": Offer(
        "Propose the week",
        "Have VITA's planner put the coming seven days on the board. Nothing is accepted or sent.",
        writes=True,
    ),
    "reply": Offer(
        "Reshape the week",
        "Pass on what has changed, in short plain English: 'travel day, swap Thursday', 'only 30 "
        "minutes today', 'legs are sore', 'ill', 'skip tomorrow', 'move Friday to Sunday'. The "
        "changed days go on the board as a proposal from this client. Nothing is accepted or sent. "
        "Only the person can set a trip, or take a change back ('feeling better').",
        Words,
        writes=True,
    ),
    "checkin": Offer(
        "File a check-in",
        "Add how the person says they are, marked as passed on by this client. Give a rating from "
        "1 to 5 only if they gave it. It cannot be taken back from here.",
        Checkin,
        writes=True,
    ),
    "update_trends": Offer(
        "Update the record",
        "Read the reports and exports that are new in the home, and rebuild what is out of date. "
        "If the person has turned VITA's own model on, this may call it.",
        writes=True,
        may_call_out=True,
    ),
}


def offered(*, read_only: bool) -> dict[str, Offer]:
    return {name: each for name, each in OFFERS.items() if not (read_only and each.writes)}


def as_tool(name: str, offer: Offer) -> types.Tool:
    return types.Tool(
        name=name,
        title=offer.title,
        description=offer.description,
        input_schema=lean(offer.arguments.model_json_schema()),
        annotations=types.ToolAnnotations(
            title=offer.title,
            read_only_hint=not offer.writes,
            destructive_hint=False,
            idempotent_hint=True,
            open_world_hint=offer.may_call_out,
        ),
    )

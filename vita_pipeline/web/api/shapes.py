"""What the API takes and gives. Programs are written against these, so fields are only added."""

import datetime as dt
from dataclasses import asdict
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from vita_pipeline.claims.verdicts import Verdict
from vita_pipeline.home import clock
from vita_pipeline.home.settings import Mode
from vita_pipeline.ledger import model as ledger
from vita_pipeline.reads.freshness import Freshness
from vita_pipeline.views.freshness import State

MOST_TEXT = 20_000


class _Shape(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class Aged(_Shape):
    state: State = Field(description="Show it as current only if this is ok")
    built_at: dt.datetime | None
    data_as_of: dt.date | None = Field(description="The day of the newest data that it rests on")
    reasons: list[str] = Field(description="Why it is not ok")


class Answer(Aged):
    checked_at: dt.datetime = Field(description="When `state` held. A kept answer ages unseen")


def stamped(freshness: Freshness) -> dict[str, Any]:
    return {**asdict(freshness), "checked_at": clock.stamp()}


class Failure(Answer):
    error: str


class ViewState(Aged):
    view: str
    description: str


class Views(Answer):
    """At the top, the worst state and the oldest dates of them all."""

    views: list[ViewState]


class View(Answer):
    view: str
    description: str
    text: str = Field(description="Markdown, which may quote a document: show it as text")
    warnings: list[str]
    errors: list[str]


class Claim(_Shape):
    text: str
    verdict: Verdict
    reason: str


class Update(_Shape):
    at: dt.datetime
    text: str


class Brief(Answer):
    """Today's, or else the last that there is."""

    date: dt.date | None = None
    is_todays: bool = False
    age_days: int | None = None
    mode: Mode | None = None
    text: str = Field(default="", description="Plain text, with the updates at its end")
    claims: list[Claim] = []
    updates: list[Update] = []
    warnings: list[str] = []


class Step(_Shape):
    state: ledger.State
    at: dt.datetime
    by: str
    reason: str | None


class Receipt(_Shape):
    at: dt.datetime
    outcome: str
    summary: str | None
    differences: list[Any]


class Decision(_Shape):
    id: str
    kind: str
    state: ledger.State
    date: dt.date
    title: str
    standing: str
    provider: str | None
    before: list[str]
    after: list[str]
    reason: str
    evidence: list[str]
    citations: list[str]
    findings: list[str]
    changed_by: list[str]
    steps: list[dict[str, Any]]
    content_hash: str
    history: list[Step]
    receipts: list[Receipt]


class Board(Answer):
    decisions: list[Decision]


class Offered(_Shape):
    name: str
    description: str
    arguments: dict[str, Any] = Field(description="A JSON schema of the query's parameters")


class Reads(Answer):
    reads: list[Offered]


class Read(Answer):
    name: str
    arguments: dict[str, Any]
    statements: list[str] = Field(description="Sentences that code computed")
    rows: list[dict[str, Any]]
    quoted: str = Field(description="The words of a document, a page or a person")
    cut: str | None = Field(description="What was left out, and how to get it")


class Text(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(max_length=MOST_TEXT)


class Sentence(Claim):
    start: int
    end: int
    correction: str | None


class Verdicts(Answer):
    sentences: list[Sentence]

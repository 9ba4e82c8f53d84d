"""What a brief is made of, and what is stored of it."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel

from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.home.settings import Detail, Mode

VERSION = 1

Section = Literal[
    "critical", "alerts", "retracted", "changed", "coach", "today", "recovery", "training",
    "memory", "labs", "waiting", "stale", "footer",
]  # fmt: skip


class Item(BaseModel):
    """One thing that a brief could say."""

    key: str  # the same thing has the same key on every day
    section: Section
    lines: list[str]  # plain text
    state: str = ""  # it is news when this changes
    every_days: int | None = 1  # when it is said again though unchanged; None: never
    weight: int = 0  # as news, the weightiest leads; 0 stays in its section
    is_worth_an_update: bool = False
    is_medical: bool = False  # it leaves the machine at full detail only
    cues: list[str] = []  # a model's text that has these words takes its place,
    note: str = ""  # as does one that keeps to this note of the log
    decisions: list[str] = []  # ids that wait for the person
    name: str = ""  # a marker's, for when there are too many to give each a line
    rests_on: list[str] = []  # see `results.py`


class Told(BaseModel):
    state: str
    on: dt.date


class Stated(BaseModel):
    """A sentence that a correction could make false."""

    text: str
    on: dt.date  # the last day on which it was said
    rests_on: list[str]


class Edition(BaseModel):
    """A day's brief, or one update of it. Once stored, it never changes."""

    version: int = VERSION
    date: dt.date
    number: int  # 0 is the brief
    written_at: dt.datetime
    mode: Mode
    fell_back: list[str] = []  # why no earlier mode wrote it
    texts: dict[Detail, str]
    markdown: str
    claims: list[Checked]  # of the text at full detail
    withheld: list[Checked] = []
    decisions: list[str] = []  # ids that wait for the person
    advice: list[str] = []  # for the training log, as are the flags
    flags: list[str] = []
    told: dict[str, Told] = {}  # by key, over all briefs so far, as is `stated`
    stated: list[Stated] = []
    manifest: Manifest

    @property
    def key(self) -> str:
        return f"{self.date}+{self.number}" if self.number else str(self.date)

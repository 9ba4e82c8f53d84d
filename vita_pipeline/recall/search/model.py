"""What goes into the index, and what comes out of a search."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

TYPES = {
    "note": "Notes",
    "document": "Documents",
    "extraction": "Results",
    "trend": "Trends",
    "entity_file": "People and topics",
    "episode": "Days",
    "brief": "Briefs",
    "training_log": "Training log",
}


class Item(NamedTuple):
    source_type: str  # one of `TYPES`
    path: str  # relative to the home
    title: str
    text: str
    day: dt.date | None = None
    subject: str = ""  # what it is about: these words count as its own
    names: str = ""  # what else people call it or its kind: these count for less
    link: str = ""  # its page in the web app
    page: int | None = None
    is_private: bool = False  # kept from a model
    is_retold: bool = False  # it repeats what is recorded elsewhere


@dataclass(slots=True)
class Items:
    entries: list[Item] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # each names its file


class Shelf(NamedTuple):
    """What is indexed in one go: mostly one file."""

    key: str
    state: str  # while it stays the same, so do the items
    read: Callable[[], Items]


@dataclass(frozen=True, slots=True)
class Filters:
    since: dt.date | None = None
    until: dt.date | None = None
    types: tuple[str, ...] = ()
    for_a_model: bool = False


@dataclass(frozen=True, slots=True)
class Hit:
    source_type: str
    path: str
    snippet: str
    title: str
    date: dt.date | None
    page: int | None
    link: str
    marks: tuple[tuple[int, int], ...]  # the spans of the snippet that matched

    def parts(self) -> list[tuple[str, bool]]:
        """The snippet in stretches, each with whether it matched."""
        edges = pairwise((0, *(edge for mark in self.marks for edge in mark), len(self.snippet)))
        return [(self.snippet[a:b], at % 2 == 1) for at, (a, b) in enumerate(edges) if a < b]


@dataclass(frozen=True, slots=True)
class Found:
    hits: list[Hit]
    messages: list[str]  # what could not be searched, and why

"""All that entities and episodes are made of."""

import datetime as dt
from dataclasses import dataclass, field

from vita_pipeline.home import Home
from vita_pipeline.recall.notes import Passage, Source
from vita_pipeline.recall.notes.documents import Report, read_reports
from vita_pipeline.store.generations import current_generation


@dataclass(slots=True)
class Material:
    passages: list[Passage] = field(default_factory=list)  # oldest first
    reports: list[Report] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    held: tuple[str, ...] = ()  # where the paths begin that cannot be read whole just now


def read_material(home: Home, sources: list[Source]) -> Material:
    material = Material(reports=read_reports(home))
    if current_generation(home) is None:
        material.held = ("memory/sources/", "data")
    for source in sources:
        found = source.read()
        material.passages += found.entries
        material.problems += found.problems
        material.held += (source.key,) * bool(found.problems)
    material.passages.sort(key=lambda each: each.day or dt.date.min)
    return material


def is_note(passage: Passage) -> bool:
    """Whether it is in the person's own words. Meals would drown the rest."""
    return passage.voice == "person" and passage.kind != "meal"

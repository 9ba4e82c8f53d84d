"""All that entities and episodes are made of."""

import datetime as dt
from dataclasses import dataclass, field

from vita_pipeline.home import Home
from vita_pipeline.home.files import read_cache
from vita_pipeline.recall.entities.finding.people import patients
from vita_pipeline.recall.notes import Passage, Source
from vita_pipeline.recall.notes.documents import Report, read_reports
from vita_pipeline.recall.notes.sources import is_private
from vita_pipeline.store.generations import current_generation


@dataclass(slots=True)
class Material:
    passages: list[Passage] = field(default_factory=list)  # oldest first
    reports: list[Report] = field(default_factory=list)
    patients: set[frozenset[str]] = field(default_factory=set)  # who the documents are about
    problems: list[str] = field(default_factory=list)
    held: tuple[str, ...] = ()  # where the paths begin that cannot be read whole just now


def read_material(home: Home, sources: list[Source]) -> Material:
    material = Material(reports=read_reports(home))
    printed = [each.printed for each in material.reports]
    if current_generation(home) is None:
        material.held = ("memory/sources/", "data")
        paths = (path for path in home.extracted.glob("*/*.json") if not is_private(home, path))
        printed = [str(read_cache(path).get("raw_text") or "") for path in paths]
    material.patients = patients(printed)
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

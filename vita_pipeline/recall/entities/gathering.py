"""From passages and documents to the things that they speak of."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from vita_pipeline.measures.wording import capital
from vita_pipeline.recall.entities.finding import people
from vita_pipeline.recall.entities.finding.asking import Answers
from vita_pipeline.recall.entities.finding.model import Finding, Kind
from vita_pipeline.recall.entities.finding.races import find_races
from vita_pipeline.recall.entities.finding.topics import Topics
from vita_pipeline.recall.entities.material import Material, is_note
from vita_pipeline.recall.entities.names import key_of
from vita_pipeline.recall.notes import Passage
from vita_pipeline.recall.notes.documents import Report

_OF_BRIEFS = ("Your coach", "Holds and commitments")  # the rest is figures, told each day
_MOST_CHARS = 10_000  # of one note, in which the rules look for new names
_MOST_WORDS = 5  # of an injury that is its own name
_OF_THE_LOG = ("Hold:", "Ended:", "Flag:", "Commit:")


@dataclass(slots=True)
class Spot:
    """A text that can become one mention, and what was found in it."""

    passage: Passage
    findings: list[Finding]
    printed: str = ""  # of a document, where the names that the person gave are looked for too


@dataclass(slots=True)
class Thing:
    kind: Kind
    name: str
    keys: set[str] = field(default_factory=set)  # of each name that it was found under
    proper: set[str] = field(default_factory=set)  # names that are looked for in every text
    roles: dict[str, dt.date] = field(default_factory=dict)  # and since when
    is_due: bool = False  # it has been said enough to get a file
    sources: set[str] = field(default_factory=set)  # the kinds of passage that made it so


def find_spots(material: Material, topics: Topics, answers: Answers) -> list[Spot]:
    """Oldest first; on one day, a brief is last."""
    spots, seen = list[Spot](), set[object]()
    for passage in _texts(material):
        # An app repeats an exercise's note in every workout, and a brief repeats a hold.
        words = re.sub(r"[\d.,]+", "", passage.text) if passage.kind == "brief" else passage.text
        is_repeated = passage.kind == "workout_note" or passage.voice == "coach"
        if not is_repeated or (passage.about, words) not in seen:
            seen.add((passage.about, words))
            spots.append(Spot(passage, _in_passage(passage, topics, answers)))
    spots += [spot for report in material.reports for spot in _of_report(report, topics)]
    patients = material.patients
    for spot in spots:
        spot.findings = [e for e in spot.findings if not _is_patient(e, spot.passage, patients)]
    return sorted(spots, key=lambda e: (e.passage.day or dt.date.min, e.passage.kind == "brief"))


def find_things(spots: list[Spot]) -> list[Thing]:
    things: dict[str, Thing] = {}
    days: dict[str, set[dt.date | None]] = defaultdict(set)
    for spot in spots:
        for found in spot.findings:
            key = key_of(found.name)
            thing = things.setdefault(key, Thing(found.kind, found.name, {key}))
            if found.days_needed:
                days[key].add(spot.passage.day)
                thing.is_due |= len(days[key]) >= found.days_needed
                thing.sources.add(spot.passage.kind)
                thing.proper |= {found.name} if found.is_proper else set()
                if found.role:
                    thing.roles.setdefault(found.role, spot.passage.day or dt.date.min)
    things.pop("", None)
    return _joined(list(things.values()))


def _joined(things: list[Thing]) -> list[Thing]:
    """`Dr. Roe` and `Jo` are `Dr. Jo Roe`, unless they could as well be someone else."""
    named = [(e, people.bare(e.name)) for e in things if e.kind == "people" and e.is_due]
    named.sort(key=lambda each: (-len(each[1]), not people.has_title(each[0].name)))
    kept: list[tuple[Thing, list[str]]] = []
    for thing, words in named:
        fitting = [
            other for other, own in kept if words and _is_short_for(thing, words, other, own)
        ]
        if len(fitting) == 1:
            fitting[0].keys |= thing.keys
            fitting[0].proper |= thing.proper
            fitting[0].sources |= thing.sources
            fitting[0].roles = thing.roles | fitting[0].roles
        else:
            kept.append((thing, words))
    for thing, words in kept:
        parts = thing.name.split()
        short = f"{parts[0]} {parts[-1]}" if people.has_title(thing.name) else parts[0]
        at = -1 if people.has_title(thing.name) else 0
        if len(words) > 1 and sum(own[at:][:1] == [words[at]] for _, own in kept) == 1:
            thing.proper |= {short, *([" ".join(parts[1:])] if at else [])}
    others = [each for each in things if each.kind != "people" or not each.is_due]
    taken = {key for thing, _ in kept for key in thing.keys}
    return [*(thing for thing, _ in kept), *(e for e in others if not e.keys & taken)]


def _is_short_for(thing: Thing, words: list[str], other: Thing, own: list[str]) -> bool:
    if len(words) > 1:
        return (words[0], words[-1]) == (own[0], own[-1])
    if thing.roles and other.roles and not thing.roles.keys() & other.roles.keys():
        return False
    if people.has_title(thing.name):
        initials = [key_of(each.name).split()[1][0] for each in (thing, other) if " " in each.name]
        is_other = len(key_of(thing.name).split()) > 2 and len({*initials}) > 1
        return words == own[-1:] and people.has_title(other.name) and not is_other
    return words == own[:1] and len(own) > 1 and bool(other.roles)


def _texts(material: Material) -> Iterator[Passage]:
    for passage in material.passages:
        if passage.kind == "training_log" or (
            passage.kind == "brief" and passage.about in _OF_BRIEFS
        ):
            for line in passage.text.split("\n"):
                if passage.kind == "brief" or is_note(passage) or line.startswith(_OF_THE_LOG):
                    yield replace(passage, text=line, about="")
        elif passage.kind not in ("brief", "meal"):
            yield passage


def _in_passage(passage: Passage, topics: Topics, answers: Answers) -> list[Finding]:
    text, found = passage.text[:_MOST_CHARS], list[Finding]()
    for each in (*find_races(text), *people.in_note(text), *topics.find(text)):
        if not any(map(each.overlaps, found)):
            found.append(each)
    if not is_note(passage):
        return [replace(each, days_needed=None) for each in found]
    for each in answers.findings(passage.text):
        # Where both found something, the rules' name stands, so that there is one file.
        if same := [other for other in found if other.overlaps(each)]:
            found += [replace(other, days_needed=1) for other in same]
        else:
            found.append(each)
    if passage.kind == "injury":
        found = [replace(e, days_needed=e.days_needed or 1) for e in found]
        if all(each.kind != "topics" for each in found) and len(text.split()) <= _MOST_WORDS:
            name = " ".join(text.split()).rstrip(".")
            found.append(Finding("topics", capital(name), "", is_proper=True))
    elif passage.kind == "goal":
        found.append(Finding("projects", " ".join((passage.about or text).split()), ""))
    elif passage.kind == "workout_note" and (lift := topics.lift_named(passage.about)):
        found.append(Finding("topics", lift, "", days_needed=None))
    elif passage.kind == "checkin" and passage.about:
        found += [
            replace(e, said="", start=0, days_needed=None) for e in topics.find(passage.about)
        ]
    return found


def _of_report(report: Report, topics: Topics) -> Iterator[Spot]:
    """No marker gets a file for being in a report."""
    named = people.in_document(report.printed, is_letter=report.is_letter)
    found = [replace(each, said=each.name, start=0) for each in named]
    yield Spot(replace(report.passage, text=f"Named in: {report.title}."), found, report.printed)
    for title, impression in report.studies:
        passage = replace(report.passage, text=f"{title}: {impression}".strip(": "))
        yield Spot(passage, [replace(each, said="") for each in topics.in_title(title)])
    for marker, side in report.flagged:
        passage = replace(report.passage, text=f"{marker} was {side} its range.")
        yield Spot(passage, [Finding("topics", topics.of_marker(marker), "", days_needed=None)])


def _is_patient(found: Finding, passage: Passage, patients: set[frozenset[str]]) -> bool:
    words = {*people.bare(found.name)} if found.kind == "people" else set()
    least = 1 if passage.voice == "document" else 2  # in a note, a surname may be a relative's
    return len(words) >= least and any(words <= e or (len(e) > 1 and e <= words) for e in patients)

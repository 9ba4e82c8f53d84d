"""Bring the entity files up to date with what was found."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import count

from vita_pipeline.home import Home
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.recall.entities.files import entities_folder, load_entities, new_entity
from vita_pipeline.recall.entities.finding.asking import Answers
from vita_pipeline.recall.entities.finding.topics import Topics
from vita_pipeline.recall.entities.following import (
    WRITTEN,
    Record,
    Records,
    follow,
    load_state,
    own_names,
    save_state,
)
from vita_pipeline.recall.entities.gathering import Thing, find_spots, find_things
from vita_pipeline.recall.entities.material import Material
from vita_pipeline.recall.entities.mentioning import Subject, add_mentions
from vita_pipeline.recall.entities.names import key_of, slug_of
from vita_pipeline.recall.entities.sheets import merge
from vita_pipeline.wearables.exercises import load_exercises


@dataclass(slots=True)
class Outcome:
    changed: int = 0  # files written or removed
    names: dict[dt.date | None, set[str]] = field(default_factory=lambda: defaultdict(set))
    problems: list[str] = field(default_factory=list)


def write_entities(
    home: Home, material: Material, answers: Answers, *, only_new_from: Collection[str] = ()
) -> Outcome:
    """With `only_new_from`, it only adds the files that those kinds of passage give."""
    topics = Topics(home_catalogue(home), load_exercises(home.exercises_file))
    spots = find_spots(material, topics, answers)
    folder = entities_folder(home)
    records = load_state(home, folder / WRITTEN, Records)
    entities, unread = load_entities(home)
    follow(records, entities, unread)
    subjects = [Subject(each, records.files[each.key]) for each in entities]
    barred = {key for e in unread if e in records.files for key in records.files[e].keys}
    for thing in find_things(spots):
        if thing.keys & barred:
            continue
        if subject := _file_of(thing, subjects[: len(entities)], records):
            subject.things.append(thing)
        elif thing.is_due and not thing.keys & {*records.deleted}:
            subjects.append(_new(thing, {*unread, *(each.entity.key for each in subjects)}))
    add_mentions(spots, subjects)
    outcome = Outcome(problems=list(unread.values()))
    for at, subject in enumerate(subjects):
        is_seed = at >= len(entities) and subject.things[0].sources & {*only_new_from}
        if is_seed or not only_new_from:
            _write(home, subject, records, material.held, outcome)
    save_state(folder / WRITTEN, records)
    return outcome


def _file_of(thing: Thing, subjects: list[Subject], records: Records) -> Subject | None:
    """The one that it went into before; else one with its name, or with its mark."""
    key = key_of(thing.name)
    for keys in ({key}, thing.keys):
        if found := next((each for each in subjects if keys & {*each.record.keys}), None):
            return found
    for subject in subjects:
        if thing.keys & {*map(key_of, own_names(subject.entity, subject.record))}:
            records.deleted = sorted({*records.deleted} - thing.keys)
            return subject
    return next((each for each in subjects if _mark(thing) in each.entity.marks), None)


def _mark(thing: Thing) -> str:
    return fingerprint(key_of(thing.name))[:8]


def _new(thing: Thing, taken: set[str]) -> Subject:
    slug, folded = slug_of(thing.name), {each.casefold() for each in taken}
    slugs = (f"{slug}-{n}" if n > 1 else slug for n in count(1))
    free = next(each for each in slugs if f"{thing.kind}/{each}".casefold() not in folded)
    entity = new_entity(thing.kind, free, thing.name, _mark(thing))
    return Subject(entity, Record(title=entity.name, mark=_mark(thing)), [thing])


def _write(
    home: Home, subject: Subject, records: Records, held: tuple[str, ...], outcome: Outcome
) -> None:
    entity, record = subject.entity, subject.record
    path, given = home.root / entity.path, own_names(entity, record)
    record.keys = sorted({*record.keys, *(key for each in subject.things for key in each.keys)})
    record.mark = record.mark or "".join(entity.marks[:1])
    merge(entity.sheet, record, list(reversed(subject.lines.values())), held)
    is_touched = given or entity.prose or record.dropped or record.barred or record.is_moved
    is_untouched = not is_touched and record.title == entity.name
    if is_untouched and not record.lines and not entity.mentions:
        outcome.changed += path.exists()
        path.unlink(missing_ok=True)
        records.files.pop(entity.key, None)
        return
    if not record.lines.keys() - subject.lines.keys():  # else some are held, with their aliases
        _set_aliases(subject)
    outcome.changed += entity.sheet.save(path)
    records.files[entity.key] = record
    for id_ in record.lines.keys() & subject.days.keys():
        outcome.names[subject.days[id_]].add(entity.name)


def _set_aliases(subject: Subject) -> None:
    entity, record = subject.entity, subject.record
    said = {key: e for key, e in subject.said.items() if key != key_of(entity.name)}
    kept = [e for e in entity.aliases if key_of(e) in said or key_of(e) not in record.aliases]
    new = {key: each for key, each in said.items() if key not in map(key_of, kept)}
    record.aliases = sorted({*record.aliases} & said.keys() | new.keys())
    if entity.kind == "topics":  # without the capital that began a sentence
        new = {key: e.lower() if e == e.capitalize() else e for key, e in new.items()}
    if [*kept, *new.values()] != entity.aliases:
        entity.set_aliases([*kept, *new.values()])

"""The long-term memory: entities and episodes."""

from typing import Literal

from pydantic import Field

from vita_pipeline.home import VitaError
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.files import part_of
from vita_pipeline.reads.model import MOST_ROWS, Arguments, Entry, Name, Paged, Result, Span
from vita_pipeline.recall.entities.files import Entity, load_entities
from vita_pipeline.recall.entities.names import key_of
from vita_pipeline.recall.entities.sheets import MARK
from vita_pipeline.recall.episodes.files import episode_days, load_episode

_NONE_YET = "`vita memory consolidate` and the nightly cycle write them."
_AS_OF = "Notes since the last consolidation are not in it."
_USUAL_DAYS = 7
_MOST_DAYS = 92


class Entities(Arguments):
    kind: Literal["people", "projects", "topics"] | None = None


class OneEntity(Paged):
    name: Name = Field(description="Its name or an alias, such as knee")


class Episodes(Span, Paged):
    pass


def _entities(context: Context, given: Entities) -> Result:
    entities, problems = load_entities(context.home)
    rows = [
        {
            "name": each.name,
            "kind": each.kind,
            "aliases": ", ".join(each.aliases),
            "mentions": len(days := each.dated),
            "last_mentioned": "".join(days[:1]) or None,
        }
        for each in entities
        if given.kind in (None, each.kind)
    ]
    rows.sort(key=lambda row: str(row["last_mentioned"] or ""), reverse=True)
    lacking = [f"There is no such entity file. {_NONE_YET}"] * (not rows)
    cut = f"These are the {MOST_ROWS} last mentioned, of {len(rows)}." if rows[MOST_ROWS:] else None
    return Result([*lacking, *problems.values()], rows[:MOST_ROWS], cut=cut)


def _entity(context: Context, given: OneEntity) -> Result:
    entities, problems = load_entities(context.home)
    found = _named(entities, key_of(given.name))
    if not found:
        lack = "No entity has that name. `entities` lists them, and `search` finds any words."
        return Result([lack, *problems.values()])
    if found[1:]:
        rows = [{"name": each.name, "file": each.key} for each in found[:MOST_ROWS]]
        return Result(["Several entities fit. Give one's name or file."], rows)
    text = "\n".join(line for line in found[0].sheet.lines if not MARK.fullmatch(line))
    return part_of(text, given.part, f"Each mention speaks of its own day. {_AS_OF}")


def _named(entities: list[Entity], key: str) -> list[Entity]:
    names = [(each, [*map(key_of, (each.name, *each.aliases))]) for each in entities]
    return (
        [each for each in entities if key_of(each.key) == key]
        or [each for each, own in names if key == own[0]]
        or [each for each, own in names if key in own]
        or [e for e, own in names if any(f" {key} " in f" {name} " for name in own)]
        or [e for e, own in names if any(f" {name} " in f" {key} " for name in own)]
    )


def _episodes(context: Context, given: Episodes) -> Result:
    first, last = given.days(context.today, _USUAL_DAYS)
    every = episode_days(context.home)
    if not (days := [day for day in every if first <= day <= last]):
        earlier = [f"The last before that is of {day}." for day in every if day < first][-1:]
        none = f"There is no episode from {first} to {last}."
        return Result([none, *earlier, *[_NONE_YET] * (not every)])
    statements = [f"These are the episodes from {first} to {last}, the newest first. {_AS_OF}"]
    if days[_MOST_DAYS:]:
        statements.append(f"Those before {days[-_MOST_DAYS]} are left out: give fewer days.")
    texts = []
    for day in reversed(days[-_MOST_DAYS:]):
        try:
            texts.append(load_episode(context.home, day).text)
        except VitaError as error:
            statements.append(str(error))
    return part_of("\n\n".join(texts), given.part, *statements)


ENTRIES = (
    Entry(
        "entities",
        "The people, projects and topics that the person's notes and documents speak of.",
        _entities,
        Entities,
        "who clinician doctor physio race supplement names",
    ),
    Entry(
        "entity",
        "One person, project or topic with its dated mentions, the newest first: a clinician, a "
        "race, a sore joint, a supplement.",
        _entity,
        OneEntity,
        "mentioned doctor physio knee",
    ),
    Entry(
        "episodes",
        "A digest of each day that has the person's words or a document. Usually of 7 days.",
        _episodes,
        Episodes,
        "diary happened",
    ),
)

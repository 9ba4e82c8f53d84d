"""What VITA wrote in each entity file, and following a file that is renamed, merged or deleted."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, Field

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import decode_text, refuse_newer, write_atomically
from vita_pipeline.home.structured import load_json
from vita_pipeline.recall.entities.files import Entity
from vita_pipeline.recall.entities.names import key_of
from vita_pipeline.recall.entities.sheets import VERSION, Written, digest, refuse_links

WRITTEN = "_written.json"  # inside the folder, so that deleting the folder starts afresh
_State = TypeVar("_State", bound=BaseModel)


class Record(Written):
    title: str = ""  # as VITA wrote it
    is_moved: bool = False  # the person renamed the file, or merged another into it
    mark: str = ""
    keys: list[str] = Field(default=[])  # of the names that go into this file
    aliases: list[str] = Field(default=[])  # keys of those that VITA wrote
    barred: list[str] = Field(default=[])  # keys of those that the person took out


class Records(BaseModel):
    files: dict[str, Record] = {}
    deleted: list[str] = []  # keys of the names that get no file again


def load_state(home: Home, path: Path, shape: type[_State]) -> _State:
    refuse_links(home, path)
    try:
        content = load_json(decode_text(path.read_bytes()))
        refuse_newer(path, content["version"], known=VERSION)
        return shape.model_validate(content)
    except FileNotFoundError:
        return shape()
    except (ValueError, KeyError, TypeError):
        raise VitaError(
            f"{home.relative(path)} is damaged. Restore it from the home's git, or delete it: "
            "your own lines then stay, and what you deleted comes back."
        ) from None


def save_state(path: Path, state: BaseModel) -> None:
    content = {"version": VERSION} | state.model_dump(exclude_defaults=True)
    text = json.dumps(content, indent=1, sort_keys=True) + "\n"
    if not path.exists() or path.read_bytes() != text.encode():
        write_atomically(path, text)


def follow(records: Records, entities: Sequence[Entity], unread: Collection[str]) -> None:
    """Afterwards each file has a record, and each record a file."""
    present = {each.key for each in entities} | {*unread}
    for key in sorted(records.files.keys() - present):
        old = records.files.pop(key)
        heir = _heir(old, records, entities)
        if heir is None:
            records.deleted = sorted({*records.deleted, *old.keys})
        elif heir.key not in records.files and old.mark in heir.marks[:1]:
            records.files[heir.key] = old.model_copy(update={"is_moved": True})
        else:
            _join(records.files.setdefault(heir.key, Record()), old, heir)
    for entity in entities:
        record = records.files.setdefault(entity.key, Record())
        listed = {key_of(each) for each in entity.aliases}
        record.barred = sorted({*record.barred, *record.aliases} - listed)
        record.aliases = [each for each in record.aliases if each in listed]


def own_names(entity: Entity, record: Record) -> list[str]:
    """Those that the person gave it."""
    is_vitas = key_of(entity.name) == key_of(record.title)
    aliases = [each for each in entity.aliases if key_of(each) not in record.aliases]
    return [*[entity.name] * (not is_vitas), *aliases]


def _heir(old: Record, records: Records, entities: Sequence[Entity]) -> Entity | None:
    """The file that has its mark, its name, or most of its lines."""
    for entity in entities:
        if old.mark in entity.marks:
            return entity
    for entity in entities:
        names = own_names(entity, records.files.get(entity.key, Record()))
        if any(key_of(name) in old.keys for name in names):
            return entity
    for entity in entities:
        own = records.files.get(entity.key, Record()).lines.values()
        lines = {*old.lines.values()} - {*own}
        if len(lines & {*map(digest, entity.sheet.lines)}) * 2 > len(lines):
            return entity
    return None


def _join(record: Record, old: Record, heir: Entity) -> None:
    """Mentions that were not carried over are written again, unless they were deleted before."""
    present, listed = {*map(digest, heir.sheet.lines)}, {*map(key_of, heir.aliases)}
    record.lines = {id_: e for id_, e in old.lines.items() if e in present} | record.lines
    record.dropped = sorted({*record.dropped, *old.dropped})
    record.keys = sorted({*record.keys, *old.keys})
    record.aliases = sorted({*record.aliases, *(listed & {*old.aliases})})
    record.barred = sorted({*record.barred, *old.barred})
    record.is_moved = True

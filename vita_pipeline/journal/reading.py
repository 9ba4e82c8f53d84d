"""Read a journal file so that a mistake costs only the entry that it is in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import printable
from vita_pipeline.home.structured import load_toml
from vita_pipeline.home.toml_files import Parsed, parse, read_text
from vita_pipeline.journal.fields import VERSION, Entry

Item = TypeVar("Item", bound=Entry)


@dataclass(frozen=True)
class Loaded(Generic[Item]):
    entries: list[Item] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # each with its file and line
    origins: dict[str, tuple[Parsed, str, int]] = field(default_factory=dict, compare=False)

    def place(self, entry: Item, key: str) -> str:
        part, table, index = self.origins[entry.id]
        return part.place(table, index, key)


def load_entries(home: Home, path: Path, table: str, shape: type[Item]) -> Loaded[Item]:
    """Of a file that holds its version and a list of `[[table]]`."""
    head, loaded = load_file(home, path, table, shape)
    strays = [
        f"{head.place(key)}: {key}: there is no such key here; each entry begins with [[{table}]]."
        for key in (head.values if head else ())
        if head and key not in ("version", table)
    ]
    return Loaded(loaded.entries, strays + loaded.problems)


def load_file(
    home: Home, path: Path, table: str, shape: type[Item]
) -> tuple[Parsed | None, Loaded[Item]]:
    """What stands above the first `[[table]]`, if that is readable, and the entries."""
    name = name_of(home, path)
    try:
        return read_entries(read_text(path), name, table, shape)
    except OSError as error:
        return None, Loaded(problems=[f"{name} cannot be read: {error.strerror}."])
    except VitaError as error:
        return None, Loaded(problems=[str(error)])


def read_entries(
    text: str, name: str, table: str, shape: type[Item]
) -> tuple[Parsed | None, Loaded[Item]]:
    parts = list(_parts(text, name, table))
    head = parts[0] if isinstance(parts[0], Parsed) else None
    if head:
        head.refuse_newer(known=VERSION)
    loaded: Loaded[Item] = Loaded()
    number = 0
    for position, part in enumerate(parts):
        if isinstance(part, str):
            loaded.problems.append(part)
            number += position > 0
            continue
        listed = part.values.get(table, [])
        if not isinstance(listed, list):
            loaded.problems.append(f"{part.place(table)}: each entry begins with [[{table}]].")
            continue
        for index, values in enumerate(listed):
            number += 1
            try:
                entry = shape.model_validate(values)
                loaded.entries.append(entry.model_copy(update={"id": str(number)}))
                loaded.origins[str(number)] = part, table, index
            except ValidationError as invalid:
                loaded.problems.extend(part.mistakes(invalid, table, index))
        if position:
            loaded.problems.extend(
                f"{part.place(key)}: {key}: each entry begins with [[{table}]]."
                for key in part.values
                if key != table
            )
    return head, loaded


def files_in(home: Home, folder: Path) -> tuple[list[Path], list[str]]:
    """The TOML files, and a problem for each other file that a person may think is read."""
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if not any(part.startswith((".", "#")) for part in path.relative_to(folder).parts)
        and not path.name.lower().endswith(("~", ".bak", ".swp", "thumbs.db", "desktop.ini"))
        and not path.is_dir()
    ]
    return [path for path in paths if path.suffix.lower() == ".toml"], [
        f"{name_of(home, path)} is not read, because its name does not end in .toml."
        for path in paths
        if path.suffix.lower() != ".toml"
    ]


def name_of(home: Home, path: Path) -> str:
    return printable(home.relative(path))


def choose(
    entries: Sequence[Item],
    words: str,
    *,
    kind: str,
    key: str = "text",
    first: Sequence[Sequence[Item]] = (),
) -> Item:
    """The entry with that id, or the only one whose text has those words.

    `first` holds the groups, likeliest first, that words are looked for in instead of all.
    """
    wanted, groups = words.strip().casefold(), first or [entries]
    found = [entry for entry in entries if entry.id.casefold() == wanted]
    if not found and wanted and not wanted.isdecimal():  # a wrong id must not match a text
        found = next(filter(None, (_with_words(group, key, wanted) for group in groups)), [])
    if len(found) == 1:
        return found[0]
    options = "; ".join(f"{each.id} ({getattr(each, key)})" for each in (found or groups[0])[-8:])
    if found:
        raise VitaError(f"{words!r} fits more than one {kind}. Name one by its id: {options}.")
    raise VitaError(f"No {kind} fits {words!r}." + f" There are: {options}." * bool(options))


def _with_words(entries: Sequence[Item], key: str, wanted: str) -> list[Item]:
    texts = [(entry, f"{getattr(entry, key)}".casefold()) for entry in entries]
    starts = [re.compile(rf"(?<!\w){re.escape(word)}") for word in wanted.split()]
    return [entry for entry, text in texts if text == wanted] or [
        entry for entry, text in texts if all(start.search(text) for start in starts)
    ]


def _parts(text: str, name: str, table: str) -> Iterator[Parsed | str]:
    """The whole file; or, if its syntax is wrong, each entry or that entry's mistake."""
    try:
        yield Parsed(name, text, load_toml(text))
        return
    except ValueError:
        line = 1
    for block in re.split(rf"(?m)^(?=[^\S\n]*\[\[? *{table} *(?:\]|$))", text):
        try:
            yield parse(block, name, first_line=line)
        except VitaError as error:
            yield str(error)
        line += block.count("\n")

"""The Markdown pages: trend files, entity files and episodes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import quote

from vita_pipeline.home import Home
from vita_pipeline.recall.search.lexicon import load_lexicon
from vita_pipeline.recall.search.model import Item, Items, Shelf
from vita_pipeline.recall.search.shelves.files import files_under, read_text
from vita_pipeline.recall.search.shelves.naming import names_of

_DAY = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_UNSEEN = re.compile(r"<!--.*?-->|\A---\n.*?\n---\n", re.DOTALL)
_LINK = re.compile(r"(?<!\\)\[([^\]]{0,300})\]\((?:<[^>]{0,300}>|[^)]{0,300})\)")
_MARKS = re.compile(r"\\([^\w\s]|_)|\*\*|`|^\s*[-*>] ")
_NO_CONTENT = ("VITA rebuilds this file", "Reading the trends")
_AREAS = {"body-composition": "/body", "fitness": "/fitness", "imaging": "/imaging"}


def shelves(home: Home) -> Iterator[Shelf]:
    for folder, read in (
        ("trends", _trend),
        ("memory/entities", _entity),
        ("memory/episodes", _episode),
    ):
        for name, state in files_under(home, folder, ".md"):
            yield Shelf(name, state, partial(read, home, name))


def _sections(home: Home, name: str) -> Iterator[tuple[str, list[str]]]:
    """Each heading with its lines, as plain text."""
    heading, lines = "", list[str]()
    for raw in _UNSEEN.sub("", read_text(home, name).replace("\r\n", "\n")).split("\n"):
        line = _plain(raw)
        if re.match("#+ ", raw):
            yield heading, lines
            heading, lines = line.lstrip("# "), []
        elif line and not line.startswith(_NO_CONTENT):
            lines.append(line)
    yield heading, lines


def _plain(line: str) -> str:
    return _MARKS.sub(lambda mark: mark[1] or "", _LINK.sub(r"\1", line)).strip()


def _day_in(text: str) -> date | None:
    with suppress(ValueError):
        if found := _DAY.search(text):
            return date.fromisoformat(found[0])
    return None


def _trend(home: Home, name: str) -> Items:
    from vita_pipeline.ingest.catalogue import home_catalogue
    from vita_pipeline.trends.indices.definitions import INDICES

    markers = home_catalogue(home).markers
    known = {each.name: (each.id, *names_of(each)) for each in markers.values()}
    for index in INDICES:
        own = (index.name, *index.aliases, load_lexicon().called.get(index.id, ""))
        printed = markers.get(index.printed_as or "")
        known[index.name] = (index.id, ", ".join(own), names_of(printed)[1] if printed else "")
    area, found = "/trends" + _AREAS.get(PurePosixPath(name).stem, ""), Items()
    for heading, lines in _sections(home, name):
        rows = [line.strip("| ").split(" | ") for line in lines if line[0] == "|"]
        prose = [line for line in lines if line[0] != "|"]
        item = Item("trend", name, heading, "", _day_in(heading), heading, "trend", area)
        if dated := [row for row in rows if _DAY.fullmatch(row[0])]:
            key, subject, wider = known.get(heading, ("", heading, ""))
            said = [line.removeprefix("Trend: ") for line in prose if line.startswith("Trend: ")]
            day, amount = dated[-1][0], " ".join(dated[-1][1:3]).strip()
            text = " ".join((f"{heading}: {amount} on {day}.", *said))
            names, link = f"trend, history, {wider}", f"/trends/{key}" if key else area
            found.entries.append(
                Item("trend", name, heading, text, _day_in(day), subject, names, link)
            )
        elif heading not in _NO_CONTENT:
            prose = [line for line in prose if not line.startswith(("Source:", "Sizes "))]
            table = [f"{', '.join(row)}." for row in rows[2:]]
            texts = [" ".join((*prose, *table))] if item.day or table else prose
            found.entries += [item._replace(text=e, day=item.day or _day_in(e)) for e in texts]
    return found


def _entity(home: Home, name: str) -> Items:
    from vita_pipeline.recall.entities.lines import read_line

    text, path = _UNSEEN.sub("", read_text(home, name)), PurePosixPath(name)
    lines = [line for line in text.splitlines() if line.strip()]
    title = next((_plain(line[2:]) for line in lines if line.startswith("# ")), path.stem)
    aliases = next((line for line in lines if _plain(line).lower().startswith("aliases:")), "")
    listed = _plain(aliases).partition(":")[2].strip()
    about = title + f", also {listed}" * bool(listed)
    link = quote(f"/memory/entities/{path.parent.name}/{path.stem}", errors="replace")
    item = Item("entity_file", name, title, "", names=about, link=link)
    own = [_of_line(item, line) for line in lines if line != aliases and line[0] != "#"]
    days = [said.day for line in lines if (said := read_line(line)) and said.day]
    first, last = min(days, default=None), max(days, default=None)
    span = f" Mentioned from {first} to {last}." if first != last else f" Mentioned on {last}."
    head = item._replace(text=f"{about}.{span * bool(days)}", subject=about, day=last)
    return Items([head, *own])


def _episode(home: Home, name: str) -> Items:
    day = _day_in(name)
    item = Item("episode", name, "Episode", "", day, link=f"/memory/episodes/{day}" * bool(day))
    lines = _UNSEEN.sub("", read_text(home, name)).splitlines()
    return Items([_of_line(item, line) for line in lines if not line.startswith(("#", "About: "))])


def _of_line(page: Item, line: str) -> Item:
    """A line that names its source only retells it, and one without is the person's own."""
    from vita_pipeline.recall.entities.lines import read_line

    said = read_line(line)
    if said is None or not said.path:
        return page._replace(text=_plain(line), day=page.day or (said.day if said else None))
    return page._replace(
        title=f"{page.title}: {said.label}" if page.source_type == "entity_file" else said.label,
        text=said.text,
        day=said.day or page.day,
        names=f"{page.names} {said.label}",
        is_private=said.path.startswith("memory/sources/"),
        is_retold=True,
    )

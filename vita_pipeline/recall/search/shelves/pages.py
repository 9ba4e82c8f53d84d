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
        line = _MARKS.sub(lambda mark: mark[1] or "", _LINK.sub(r"\1", raw)).strip()
        if re.match("#+ ", raw):
            yield heading, lines
            heading, lines = line.lstrip("# "), []
        elif line and not line.startswith(_NO_CONTENT):
            lines.append(line)
    yield heading, lines


def _day_in(text: str) -> date | None:
    with suppress(ValueError):
        if found := _DAY.search(text):
            return date.fromisoformat(found[0])
    return None


def _trend(home: Home, name: str) -> Items:
    from vita_pipeline.ingest.catalogue import home_catalogue
    from vita_pipeline.trends.indices.definitions import INDICES

    known = {m.name: (m.id, *names_of(m)) for m in home_catalogue(home).markers.values()}
    for index in INDICES:
        own = (index.name, *index.aliases, load_lexicon().called.get(index.id, ""))
        known[index.name] = (index.id, ", ".join(own), "")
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
            table = ["\n".join(", ".join(row) for row in rows[2:])] if rows else []
            found.entries += [
                item._replace(text=text, day=item.day or _day_in(text))
                for text in (*prose, *table)
                if not text.startswith(("Source:", "Sizes in the text:", "Compared with:"))
            ]
    return found


def _entity(home: Home, name: str) -> Items:
    sections, path = list(_sections(home, name)), PurePosixPath(name)
    title = next((heading for heading, _ in sections if heading), path.stem)
    lines = [line for _, own in sections for line in own]
    aliases = next((line for line in lines if line.startswith("Aliases:")), "")
    listed = aliases.removeprefix("Aliases:").strip()
    link = f"/memory/entities/{quote(path.parent.name, errors='replace')}/"
    item = Item("entity_file", name, title, "", link=link + quote(path.stem, errors="replace"))
    days = [day for line in lines if (day := _day_in(line[:40]))]
    about = title + f", also {listed}" * bool(listed)
    return Items(
        [
            item._replace(text=about, subject=about, day=max(days, default=None)),
            *(
                item._replace(text=line, day=_day_in(line[:40]), names=about)
                for line in lines
                if line != aliases
            ),
        ]
    )


def _episode(home: Home, name: str) -> Items:
    day = _day_in(name)
    link = f"/memory/episodes/{day}" if day else ""
    return Items(
        [
            Item("episode", name, heading or "Episode", line, day, link=link)
            for heading, lines in _sections(home, name)
            for line in lines
        ]
    )

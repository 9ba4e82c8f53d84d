"""What the person wrote, the briefs and the training log."""

from collections.abc import Iterator
from functools import partial

from vita_pipeline.home import Home
from vita_pipeline.recall.notes import KINDS, Passage, Source, list_sources
from vita_pipeline.recall.search.model import Item, Items, Shelf
from vita_pipeline.recall.search.shelves.files import is_plain, link_refusal

_BY_LINE = ("brief", "training_log")  # each is a `source_type` too


def shelves(home: Home) -> Iterator[Shelf]:
    for source in list_sources(home):
        yield Shelf(source.key, source.state, partial(_read, home, source))


def _read(home: Home, source: Source) -> Items:
    if not is_plain(home, source.key):
        return Items(problems=[link_refusal(source.key)])
    passages = source.read()
    refused = {name for name in {e.path for e in passages.entries} if not is_plain(home, name)}
    return Items(
        [item for each in passages.entries if each.path not in refused for item in _items(each)],
        [*passages.problems, *map(link_refusal, sorted(refused))],
    )


def _items(passage: Passage) -> list[Item]:
    kind, day = passage.kind, passage.day
    title = ": ".join(filter(None, (KINDS[kind], passage.about)))
    title += " (passed on by an MCP client)" * (passage.voice == "client")
    link = f"/memory/episodes/{day}" if day else ""
    if kind in _BY_LINE:
        link = "/training/log" if kind == "training_log" else link
        item = Item(kind, passage.path, title, "", day, names=KINDS[kind], link=link)
        return [
            item._replace(text=line, is_retold=passage.voice == "coach")
            for line in passage.text.split("\n")
        ]
    # A question that was put to the person is not something that they said.
    subject = "" if kind == "checkin" else passage.about
    names = f"{KINDS[kind]} {passage.about}"
    return [Item("note", passage.path, title, passage.text, day, subject, names, link)]

"""Notes in a home, and what the memory makes of them."""

import datetime as dt
import shutil

from vita_pipeline.journal.checkins import add_checkin
from vita_pipeline.recall.entities.consolidating import consolidate
from vita_pipeline.recall.entities.files import load_entities

FIRST = dt.date(2024, 3, 1)


def note(home, *texts, day=0):
    """One a day, from that day on."""
    for at, text in enumerate(texts, day):
        add_checkin(home, text, at=dt.datetime.combine(FIRST + dt.timedelta(at), dt.time(9)))


def files(home):
    folders = (home.root / "memory" / name for name in ("entities", "episodes"))
    return {e: e.read_bytes() for folder in folders for e in folder.rglob("*") if e.is_file()}


def remember(home):
    """Each entity's mentions, once a second run from nothing has changed no byte."""
    consolidate(home)
    before = files(home)
    shutil.rmtree(home.cache / "built")
    again = consolidate(home)
    assert files(home) == before
    assert (again.entities_changed, again.episodes_changed) == (0, 0)
    return {e.name: [each.text for each in e.mentions] for e in load_entities(home)[0]}


def entity(home, key):
    return home.root / "memory" / "entities" / f"{key}.md"


def episode(home, day=0):
    return home.root / "memory" / "episodes" / f"{FIRST + dt.timedelta(day)}.md"


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def delete_line(path, words):
    lines = path.read_text("utf-8").splitlines(keepends=True)
    assert any(words in line for line in lines)
    path.write_text("".join(line for line in lines if words not in line), "utf-8")

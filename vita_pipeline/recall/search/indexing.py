"""Bring the index up to the home: read only what is new or changed, and forget what has gone."""

import hashlib
import json
import re
import sqlite3
from dataclasses import dataclass

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.errors import explain
from vita_pipeline.home.files import printable
from vita_pipeline.home.settings import load_settings
from vita_pipeline.recall.search import meaning
from vita_pipeline.recall.search.database import with_index, writing
from vita_pipeline.recall.search.model import Item, Items, Shelf
from vita_pipeline.recall.search.shelves import list_shelves
from vita_pipeline.recall.search.shelves.files import pieces
from vita_pipeline.recall.search.shelves.stamp import stamp_of
from vita_pipeline.recall.search.words import said_and_denied, without_figures, words_of

_UNFIT = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff]")
_COLUMNS = "source_type, day, is_private, is_retold, path, page, link, title, subject, text"


@dataclass(frozen=True, slots=True)
class Indexed:
    read: int  # files that were new or changed
    removed: int
    passages: int  # in the whole index
    embedded: int
    problems: list[str]


def update_index(home: Home) -> Indexed:
    """With embeddings on, it embeds all that waits."""
    model, lack = meaning.model_for(load_settings(home))

    def work(index: sqlite3.Connection) -> Indexed:
        read, removed = take_in(home, index)
        embedded = meaning.embed_waiting(home, index, model) if model else 0
        (passages,) = index.execute("SELECT count(*) FROM items").fetchone()
        return Indexed(read, removed, passages, embedded, [*problems_in(index), *lack])

    return with_index(home, work)


def take_in(home: Home, index: sqlite3.Connection) -> tuple[int, int]:
    """How many shelves were read, and how many have gone."""
    stamp = stamp_of(home)
    if index.execute("SELECT stamp FROM stamp").fetchall() == [(stamp,)]:
        return 0, 0
    shelves = {printable(key): shelf for key, shelf in list_shelves(home).items()}
    with writing(home, index):
        # What another process did meanwhile may undo this listing; the next search mends that.
        changed, gone = _differences(index, shelves)
        dropped: set[int] = set()
        for key in gone:
            dropped |= _store(index, key, [])
            index.execute("DELETE FROM shelves WHERE key = ?", [key])
        for key in changed:
            items, state = _read(shelves[key])
            stamp = stamp if state else ""
            dropped |= _store(index, key, items.entries)
            problems = json.dumps(items.problems) if items.problems else None
            index.execute("REPLACE INTO shelves VALUES (?, ?, ?)", (key, state, problems))
        index.executemany(
            """DELETE FROM shapes WHERE shape = ?
               AND NOT EXISTS (SELECT 1 FROM items WHERE items.shape = shapes.shape)""",
            [(shape,) for shape in dropped],
        )
        index.execute("UPDATE stamp SET stamp = ?", [stamp])
        if gone:  # or the words of a file that was put out of sight would linger
            index.execute("INSERT INTO words (words) VALUES ('optimize')")
    return len(changed), len(gone)


def problems_in(index: sqlite3.Connection) -> list[str]:
    rows = index.execute("SELECT problems FROM shelves WHERE problems NOT NULL ORDER BY key")
    return list(dict.fromkeys(printable(each) for (own,) in rows for each in json.loads(own)))


def _differences(
    index: sqlite3.Connection, shelves: dict[str, Shelf]
) -> tuple[list[str], list[str]]:
    known = dict(index.execute("SELECT key, state FROM shelves"))
    changed = [key for key, shelf in shelves.items() if known.get(key) != printable(shelf.state)]
    return changed, [key for key in known if key not in shelves]


def _read(shelf: Shelf) -> tuple[Items, str]:
    """One that fails gets no state, so that it is tried again."""
    try:
        return shelf.read(), printable(shelf.state)
    except (VitaError, OSError) as error:
        return Items(problems=[explain(error)]), ""


def _store(index: sqlite3.Connection, key: str, items: list[Item]) -> set[int]:
    """Only what differs is written. It gives the shapes of what was taken out."""
    held = index.execute(f"SELECT id, shape, {_COLUMNS} FROM items WHERE shelf = ?", [key])
    old = {tuple(row[2:]): (row[0], row[1]) for row in held}
    new = {
        _row(item, text): item
        for item in items
        for piece in pieces(item.text)
        if (text := _fit(piece).strip())
    }
    gone = [old[row] for row in old.keys() - new.keys()]
    for table in ("items", "words"):
        index.executemany(f"DELETE FROM {table} WHERE rowid = ?", [(each,) for each, _ in gone])
    for row, item in new.items():
        if row not in old:
            _insert(index, key, row, item)
    return {shape for _, shape in gone}


def _row(item: Item, text: str) -> tuple[object, ...]:
    day = item.day.toordinal() if item.day else None
    place = printable(item.path), item.page, item.link
    about = _fit(item.title), _fit(f"{item.subject}\n{item.names}")
    return item.source_type, day, item.is_private, item.is_retold, *place, *about, text


def _insert(index: sqlite3.Connection, key: str, row: tuple[object, ...], item: Item) -> None:
    text = str(row[-1])
    gist = _gist(item, text)
    digest = hashlib.blake2b(gist.encode(), digest_size=7).digest()
    shape = int.from_bytes(digest)
    sql = f"INSERT INTO items (shelf, shape, {_COLUMNS}) VALUES ({', '.join('?' * (len(row) + 2))})"
    made = index.execute(sql, (key, shape, *row)).lastrowid
    about = (" ".join(words_of(each)) for each in (item.subject, item.names))
    index.execute(
        "INSERT INTO words (rowid, said, denied, subject, names) VALUES (?, ?, ?, ?, ?)",
        (made, *said_and_denied(text), *about),
    )
    index.execute("INSERT OR IGNORE INTO shapes VALUES (?, ?, NULL)", (shape, gist))


def _gist(item: Item, text: str) -> str:
    """What is embedded, and what repeats share. All results of one marker have the same."""
    if item.source_type == "extraction":
        return _fit(", ".join(item.subject.split(", ")[:3]))
    has_title = item.source_type in ("document", "trend")
    return without_figures(f"{_fit(item.title)}. {text}" if has_title else text)


def _fit(text: str) -> str:
    return _UNFIT.sub(" ", text)

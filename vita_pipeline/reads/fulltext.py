"""BM25 over a few short texts, by SQLite's FTS5."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from vita_pipeline.documents.language.vocabulary import plain_words

_MOST_WORDS = 60
FILLERS = frozenset(
    """a about after again all am an and any anything are as at be been before being but by can
    could did do does doing don for from get getting give got had has have having he how i if im in
    into is it its just know let like ll look looking looks m many me more most much my myself no
    not now of on one or our out over please re really s say see she should show so some still t
    tell than that the their them then there these they thing things this those to too us ve very
    want was we were what whats when where which who will with would yet you your""".split()  # noqa: SIM905
)


class Text(NamedTuple):
    name: str
    keywords: str
    body: str


def search_words(text: str) -> list[str]:
    return [word for word in plain_words(text[:4000]) if word not in FILLERS][:_MOST_WORDS]


def rank_texts(texts: Sequence[Text], words: str) -> list[tuple[int, float]]:
    """The places of those that hold any of the words, with their scores, the best first."""
    wanted = " OR ".join(f'"{w}"' for w in dict.fromkeys(search_words(words)) if w.isalnum())
    if not wanted:
        return []
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE t USING fts5(name, keywords, body, tokenize = porter)")
        index.executemany("INSERT INTO t VALUES (?, ?, ?)", texts)
        found = "SELECT rowid - 1, -bm25(t, 6, 3, 1) FROM t WHERE t MATCH ? ORDER BY 2 DESC, 1"
        return index.execute(found, [wanted]).fetchall()

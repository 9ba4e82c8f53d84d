"""Which items hold what a question asks for, and how much each of its terms tells."""

import math
import sqlite3
from dataclasses import dataclass, replace
from difflib import get_close_matches

from vita_pipeline.recall.search.lexicon import ALIKE, RELATED, Phrase
from vita_pipeline.recall.search.question import Term
from vita_pipeline.recall.search.words import stems_of

_IN_NAMES, _DENIED, _COMPLAINT_DENIED = 0.75, 0.8, 0.15
_SHORTEST_GUESS, _NEAR_SPELLING = 4, 0.82
_MOST_COMPLETIONS = 8
_UNKNOWN = 0.5  # the share of its weight that a term keeps if nothing holds it
_FLATTER = 0.7  # a rare word must not outweigh all the others of a question


@dataclass(frozen=True, slots=True)
class Matched:
    term: Term
    weight: float  # those of one question add up to 1
    worth: dict[int, float]  # by item


def match_terms(index: sqlite3.Connection, terms: list[Term], seen: str) -> list[Matched]:
    """`seen` is the condition on the items that the searcher may know of."""
    (total,) = index.execute("SELECT count(*) FROM shapes").fetchone()
    found = []
    for asked in terms:
        term, worth = asked, _worth(index, asked)
        if not worth and (guesses := _guesses(index, asked)):
            term = replace(asked, wordings=asked.wordings | guesses)
            worth = _worth(index, term)
        # What is said every morning counts once, or no word of a brief would tell anything.
        (holding,) = index.execute(
            f"""SELECT count(DISTINCT shape) FROM items
                WHERE id IN (SELECT value FROM json_each(?)) AND {seen}""",
            [str(list(worth))],
        ).fetchone()
        rarity = math.log(1 + (total + 50) / (holding + 3)) ** _FLATTER
        found.append(Matched(term, term.weight * rarity * (1 if holding else _UNKNOWN), worth))
    whole = sum(each.weight for each in found)
    return [replace(each, weight=each.weight / whole) for each in found]


def _worth(index: sqlite3.Connection, term: Term) -> dict[int, float]:
    mismatch = _COMPLAINT_DENIED if term.is_complaint else _DENIED
    said, denied = (max(mismatch, 0.4), 1.0) if term.is_denied else (1.0, mismatch)
    columns = {"said": said, "denied": denied, "subject": 1.0, "names": _IN_NAMES}
    if term.is_complaint:  # that a page is about pain does not say that each line tells of it
        columns["names"] = mismatch
    searches: dict[float, list[str]] = {}
    for level in set(term.wordings.values()):
        phrases = [each for each, worth in term.wordings.items() if worth == level]
        wanted = " OR ".join('"{}"'.format(" ".join(each).replace('"', " ")) for each in phrases)
        for column, share in columns.items():
            searches.setdefault(level * share, []).append(f"{column}: ({wanted})")
    worth: dict[int, float] = {}
    for level in sorted(searches):
        rows = index.execute("SELECT rowid FROM words(?)", [" OR ".join(searches[level])])
        worth |= {row[0]: level for row in rows}
    return worth


def _guesses(index: sqlite3.Connection, term: Term) -> dict[Phrase, float]:
    """For a word that nothing holds: what it begins, or is a slip for."""
    word = term.words[0]
    if (
        term.words[1:]
        or len(word) < _SHORTEST_GUESS
        or not word.isalpha()
        or term.wordings.keys() - {term.words}
    ):
        return {}
    stem = stems_of([word])[word]
    sql = "SELECT term FROM vocabulary WHERE term >= ? AND term < ?"
    known = [row[0] for row in index.execute(sql, (word[0], f"{word[0]}\U0010ffff"))]
    if begun := [each for each in known if each.startswith(word)]:
        return {(each,): ALIKE for each in begun[:_MOST_COMPLETIONS]}
    is_long = len(word) > _SHORTEST_GUESS
    return {
        (each,): RELATED for each in get_close_matches(stem, known * is_long, 2, _NEAR_SPELLING)
    }

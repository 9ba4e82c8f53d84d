"""Text as the words that the index holds, and which of them a sentence denies."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache

TOKENIZER = "porter ascii tokenchars '.'"
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # each character is a word
_PICTURES = "\u2600-\u27bf\U0001f300-\U0001faff"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963])"
# The `mcL` of `K/mcL` is a microlitre, and must not be found as the knee's ligament.
_PER_MICROLITRE = r"(?i:(?:(?<=\b[km])|(?<=[\d\s])|(?<=cells)|(?<=thou|mill))/mcl\b)"
WORD = re.compile(
    rf"[{_UNSPACED}{_PICTURES}]|\d+\.\d+|{_LETTER}+(?:['\u2019](?i:t|s|ve|ll|re|d|m)\b)?"
    rf"|{_PER_MICROLITRE}"
)
UNSPACED = re.compile(f"[{_UNSPACED}]")
_CLAUSE = re.compile(
    r"(?i)(?<!\bdr)[.!?;,](?=\s|$)|[\n()\u2014\u3002]| - "
    r"|\b(?:but|though|although|however|except|while|whereas)\b"
)
_DENIALS = frozenset(
    """no not never without nor neither zero none nothing cannot dont doesnt didnt isnt wasnt
    arent werent hasnt havent hadnt wont cant couldnt wouldnt denies""".split()  # noqa: SIM905
)
_ENDS_A_DENIAL = frozenset(
    "and so because since as after when until then from due with stop shake only just".split()  # noqa: SIM905
)
_GONE = frozenset(("gone", "resolved", "cleared", "disappeared"))
_MOST_DENIED = 6
_LONGEST_WORD = 60


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """Blind to case and accents. `didn't` is `didnt`, and `knee's` is `knee`."""
    if word == "mcL" or word.startswith("/"):
        return "ul"
    word = re.sub("['\u2019](?:(t)|.*)", r"\1", word[:_LONGEST_WORD].casefold())
    if word.isascii() or UNSPACED.match(word):
        return word
    return re.sub("[\x00-/\u0300-\u036f]", "", unicodedata.normalize("NFKD", word)).lower()


def words_of(text: str) -> list[str]:
    return [folded for word in WORD.findall(text) if (folded := fold(word))]


def clauses_of(text: str) -> list[list[str]]:
    return [words for part in _CLAUSE.split(text) if (words := words_of(part))]


def with_denials(clause: list[str]) -> Iterator[tuple[str, bool]]:
    """Each word, and whether it is denied: `no knee pain`, `pain-free`, `the ache is gone`."""
    left = 0
    for at, word in enumerate(clause):
        after = clause[at + 1 : at + 3]
        left = 0 if word in _ENDS_A_DENIAL else left
        is_over = word not in _ENDS_A_DENIAL and not _GONE.isdisjoint(after) and "and" not in after
        yield word, left > 0 or after[:1] == ["free"] or is_over
        is_denial = word in _DENIALS or (word == "free" and after[:1] == ["of"])
        left = _MOST_DENIED if is_denial else left - 1


def said_and_denied(text: str) -> tuple[str, str]:
    parts: tuple[list[str], list[str]] = ([], [])
    for clause in clauses_of(text):
        for word, is_denied in with_denials(clause):
            parts[is_denied].append(word)
    return " ".join(parts[False]), " ".join(parts[True])


def stems_of(words: Iterable[str]) -> dict[str, str]:
    """By the index's own stemmer, so that the two cannot disagree."""
    listed = list(set(words))
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute(f'CREATE VIRTUAL TABLE t USING fts5(word, tokenize = "{TOKENIZER}")')
        scratch.execute("CREATE VIRTUAL TABLE v USING fts5vocab(t, instance)")
        scratch.executemany("INSERT INTO t (rowid, word) VALUES (?, ?)", enumerate(listed))
        stems = dict(scratch.execute("SELECT doc, term FROM v"))
    return {word: stems.get(at, word) for at, word in enumerate(listed)}


def without_figures(text: str) -> str:
    """Sentences that differ only in their figures are one sentence, said again."""
    return " ".join(re.sub(r"(?<![^\W\d])[-+]?\d[\d.,:/-]*(?!\w)", " ", text).split()) or text

"""Read `words.toml` and `subjects.toml`, and find their phrases in a text."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")
Phrase = tuple[str, ...]
WORD = re.compile(r"[^\W_]+(?:'(?!s\b)[a-z]+)?|[<>]=|[%~≈≥≤→×@&/]")
_POSSESSIVE = re.compile(r"'s\b|(?<=s)'(?!\w)")
_CONTRACTED = ("it", "that", "there", "here", "what", "let")
_GAP = re.compile(r"[ -]*")
_GAP_IN_A_NAME = re.compile(r"[ ,.:()_-]*")


class Unit(NamedTuple):
    dimension: str
    size: float


class Phrases(Generic[T]):
    """The longest phrase that begins at a place."""

    def __init__(self, *, are_names: bool = False) -> None:
        self.meanings: dict[Phrase, T] = {}
        self._openings: set[Phrase] = set()
        self._gap = _GAP_IN_A_NAME if are_names else _GAP

    def add(self, text: str, meaning: T) -> None:
        words = words_of(text)
        self.meanings[words] = meaning
        self._openings.update(words[:n] for n in range(1, len(words)))

    def copy(self) -> "Phrases[T]":
        twin = copy(self)
        twin.meanings, twin._openings = dict(self.meanings), set(self._openings)
        return twin

    def match(self, text: str, start: int) -> tuple[T, int] | None:
        found, at = None, start
        words: Phrase = ()
        while word := word_at(text, at):
            words, end = (*words, word[0]), word[1]
            if words in self.meanings:
                opened = text.count("(", start, end) - text.count(")", start, end)
                if not opened or text[end : end + 1] == ")":
                    found = self.meanings[words], end + opened
            gap = self._gap.match(text, end)
            if words not in self._openings or gap is None:
                break
            at = gap.end()
        return found


def word_at(text: str, at: int) -> tuple[str, int] | None:
    word = WORD.match(text, at)
    if word is None:
        return None
    owned = _POSSESSIVE.match(text, word.end())
    if owned and word[0] in _CONTRACTED:
        return word[0] + owned[0], owned.end()
    return word[0], owned.end() if owned else word.end()


def words_of(text: str) -> Phrase:
    text, words, at = text.lower(), [], 0
    while (found := WORD.search(text, at)) and (word := word_at(text, found.start())):
        words.append(word[0])
        at = word[1]
    return tuple(words)


def entries(text: str) -> list[str]:
    return [each.strip() for each in text.split("|") if each.strip()]


@cache
def content(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


@cache
def tagged_phrases() -> Phrases[frozenset[str]]:
    tags: dict[str, set[str]] = {}
    for tag, text in content("words")["tags"].items():
        for phrase in entries(text):
            tags.setdefault(" ".join(words_of(phrase)), set()).add(tag)
    for tag, text in content("words")["verbs"].items():
        for verb in entries(text):
            for form, tense in _forms(verb):
                tags.setdefault(form, set()).update({tag, "verb", tense})
    phrases: Phrases[frozenset[str]] = Phrases()
    for phrase, own in tags.items():
        phrases.add(phrase, frozenset(own))
    return phrases


def _forms(verb: str) -> Iterator[tuple[str, str]]:
    """Spellings that no one writes, such as `droped`, do no harm."""
    stem = verb.removesuffix("e")
    yield verb, "verb"
    yield from ((form, "third") for form in (f"{verb}s", f"{verb}es", f"{verb[:-1]}ies"))
    yield from ((f"{each}ing", "verb") for each in (stem, verb, verb + verb[-1]))
    irregular = entries(content("words")["irregular"].get(verb, ""))
    regular = f"{stem}ed", f"{verb}{verb[-1]}ed", f"{verb[:-1]}ied"
    yield from ((form, "past") for form in irregular or regular)


@cache
def units() -> Mapping[str, Unit]:
    return {name: Unit(*entry[:2]) for name, entry in content("words")["units"].items()}


@cache
def unit_phrases() -> Phrases[str]:
    phrases: Phrases[str] = Phrases()
    for name, entry in content("words")["units"].items():
        for spelling in entries(entry[2]):
            phrases.add(spelling, name)
    return phrases


@cache
def better_way(key: str) -> int:
    """1 if more is better, -1 if less is, and 0 if that depends."""
    higher, lower = (entries(content("subjects")["better"][way]) for way in ("higher", "lower"))
    return (key in higher) - (key in lower)

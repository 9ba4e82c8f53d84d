"""Names: when two are the same, where one stands in a text, and the file that it gets."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Generic, TypeVar

_Value = TypeVar("_Value")

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # each character counts as a word
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963])+")
_ACCENT = re.compile("[\u0300-\u036f]")
_BREAK = re.compile(r"[,;:!?\n]|\.\s")
_SHORTENED = ("dr", "dra", "prof", "mr", "mrs", "ms", "st", "vit", "med")
_END = re.compile(
    "".join(rf"(?<!\b{each})" for each in _SHORTENED) + r"(?<!\b[^\W\ddk])[.!?]+\s+|\n+|[。！？]",
    re.IGNORECASE,
)
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # no file may have these names on Windows
_MOST_BYTES = 80


@lru_cache(maxsize=1 << 16)
def _folded(word: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word.casefold()))


def key_of(name: str) -> str:
    """The same whatever the case, the accents and the punctuation."""
    return " ".join(map(_folded, _WORD.findall(name)))


def slug_of(name: str) -> str:
    """Letters and digits of any script, and hyphens."""
    plain = re.sub(
        "(?<=[a-z])[\u0300-\u036f]+|['’]", "", unicodedata.normalize("NFKD", name).lower()
    )
    kept = "".join(e if unicodedata.category(e)[0] in "LMN" else " " for e in plain)
    slug = unicodedata.normalize("NFC", "-".join(kept.split()))
    slug = slug.encode()[:_MOST_BYTES].decode(errors="ignore").strip("-") or "unnamed"
    return f"{slug}-1" if _DEVICES.fullmatch(slug) else slug


def sentence_at(text: str, place: int) -> tuple[int, int]:
    bounds = _bounds(text)
    at = min(bisect_right(bounds, place), len(bounds) - 1)
    return bounds[at - 1], bounds[at]


@lru_cache(maxsize=8)
def _bounds(text: str) -> list[int]:
    return [0, *(each.end() for each in _END.finditer(text)), len(text)]


@lru_cache(maxsize=8)
def _words(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    found = list(_WORD.finditer(text))
    return [_folded(each[0]) for each in found], [each.span() for each in found]


class Phrases(Generic[_Value]):
    """Finds any number of names in one pass over a text."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, ...], list[_Value]] = {}
        self._longest: dict[str, int] = {}

    def add(self, phrase: str, value: _Value) -> None:
        if words := tuple(key_of(phrase).split()):
            self._values.setdefault(words, []).append(value)
            self._longest[words[0]] = max(self._longest.get(words[0], 0), len(words))

    def find(self, text: str) -> Iterator[tuple[int, int, list[_Value]]]:
        """Where phrases overlap, the first and longest."""
        (words, spans), free = _words(text), 0
        for first, word in enumerate(words):
            if first < free or word not in self._longest:
                continue
            for last in range(min(first + self._longest[word], len(words)), first, -1):
                values = self._values.get(tuple(words[first:last]))
                if values and not any(
                    _BREAK.search(text, spans[at][1], spans[at + 1][0])
                    and len(words[at]) > 1
                    and words[at] not in _SHORTENED
                    for at in range(first, last - 1)
                ):
                    yield spans[first][0], spans[last - 1][1], values
                    free = last
                    break

"""A closer look at the likeliest items: where in each the terms stand, and what it says there."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from vita_pipeline.recall.search.lexicon import Phrase, load_lexicon
from vita_pipeline.recall.search.matching import Matched
from vita_pipeline.recall.search.words import (
    WORD,
    clauses_of,
    fold,
    stems_of,
    with_denials,
    words_of,
)

_SNIPPET_CHARS = 240
_APART, _NO_ANSWER, _SIDE_BY_SIDE = 0.1, 0.4, 0.06

Marks = tuple[tuple[int, int], ...]
_Place = tuple[int, int, int, float]  # where a wording starts and ends, its term and its worth


class Look(NamedTuple):
    sense: float  # below 1 if it holds the words but says something else
    closeness: float
    clauses: frozenset[Phrase]  # those that match, less their figures


class Reader:
    def __init__(self, matched: Sequence[Matched], texts: Iterable[str]) -> None:
        self._matched = matched
        wordings = [(at, each) for at, m in enumerate(matched) for each in m.term.wordings.items()]
        words = {word for text in texts for word in words_of(text)}
        self._stem = stems_of(words | {word for _, (phrase, _) in wordings for word in phrase})
        self._begun_by: dict[str, list[tuple[Phrase, int, float]]] = {}
        for at, (phrase, worth) in wordings:
            key = self._stems(phrase)
            self._begun_by.setdefault(key[0], []).append((key, at, worth))
        terms, parts = list(enumerate(each.term for each in matched)), load_lexicon().parts
        self._complaints = {at for at, term in terms if term.is_complaint and not term.is_denied}
        self._parts = {at for at, term in terms if self._stems(term.words)[-1] in parts}
        self._parts -= self._complaints

    def _stems(self, words: Iterable[str]) -> Phrase:
        return tuple(self._stem.get(word, word) for word in words)

    def _places(self, stems: Phrase) -> list[_Place]:
        return [
            (start, start + len(key), term, worth)
            for start, stem in enumerate(stems)
            for key, term, worth in self._begun_by.get(stem, ())
            if stems[start : start + len(key)] == key
        ]

    def look(self, text: str) -> Look:
        written = clauses_of(text)
        clauses = [self._stems(clause) for clause in written]
        places = [self._places(clause) for clause in clauses]
        held = [{term for _, _, term, _ in own} for own in places]
        if not (everywhere := set[int]().union(*held)):
            return Look(1, 1, frozenset())
        together = max(map(self._weight, held)) / self._weight(everywhere)
        pairs = {
            one[2]
            for own in places
            for one, other in pairwise(own)
            if other[0] == one[1] and other[2] == one[2] + 1
        }
        return Look(
            _NO_ANSWER if self._says_otherwise(written, clauses, places) else 1,
            1 - _APART * (1 - together) + _SIDE_BY_SIDE * min(len(pairs), 2),
            frozenset(
                tuple(stem for stem in clause if not stem[0].isdigit())
                for clause, own in zip(clauses, held, strict=True)
                if own
            ),
        )

    def _weight(self, terms: set[int]) -> float:
        return sum(self._matched[at].weight for at in terms)

    def _says_otherwise(
        self, written: list[list[str]], clauses: list[Phrase], places: list[list[_Place]]
    ) -> bool:
        """Neither `no knee pain` nor `knee fine, shoulder hurt` says that the knee hurt."""
        if not self._complaints:
            return False
        lexicon, of_part, ailing, denying = load_lexicon(), [], [], []
        for words, clause, own in zip(written, clauses, places, strict=True):
            denied = [is_denied for _, is_denied in with_denials(words)]
            named = {denied[end - 1] for _, end, term, _ in own if term in self._complaints}
            of_part += [clause] * any(term in self._parts for _, _, term, _ in own)
            ailing += [clause] * (False in named)
            denying += [clause] * (True in named)
        if shared := [clause for clause in of_part if clause in ailing]:
            return all(map(self._is_parted, shared))
        if of_part and all(e in denying or lexicon.well.intersection(e) for e in of_part):
            return True
        if ailing and self._parts:
            return all(lexicon.parts.intersection(clause) for clause in ailing)
        return bool(denying) and not ailing

    def _is_parted(self, clause: Phrase) -> bool:
        """`The knee was fine and my back hurt`: a word of relief stands between the two."""
        places = self._places(clause)
        return all(
            load_lexicon().well.intersection(clause[part[1] : ailment[0]])
            for part in places
            for ailment in places
            if part[2] in self._parts and ailment[2] in self._complaints
        )

    def snippet(self, text: str) -> tuple[str, Marks]:
        """The stretch that holds most of the question, and where the matches are in it."""
        text = " ".join(text.replace("\n", " \u00b7 " if "  " in text else " ").split())
        found = list(WORD.finditer(text))
        spots = [
            (found[start].start(), found[end - 1].end(), term, worth)
            for start, end, term, worth in self._places(self._stems(fold(w[0]) for w in found))
        ]

        def telling(start: int, length: int) -> float:
            within = [s for s in spots if start <= s[0] and s[1] <= start + length]
            return sum(
                self._matched[term].weight * max(s[3] for s in within if s[2] == term)
                for term in {s[2] for s in within}
            )

        starts = [_start_before(text, spot[0]) for spot in spots]
        start = max(
            starts if len(text) > _SNIPPET_CHARS else (),
            key=lambda at: (round(telling(at, _SNIPPET_CHARS), 6), round(telling(at, 40), 6)),
            default=0,
        )
        end = start + _SNIPPET_CHARS
        if end < len(text):
            end = max(text.rfind(" ", end - 40, end), 0) or end
        lead = "\u2026" * bool(start)
        strong = {spot[2] for spot in spots if self._matched[spot[2]].term.weight == 1}
        marks: list[tuple[int, int]] = []
        for first, last, term, _ in spots:
            shifted = first - start + len(lead), last - start + len(lead)
            if (term in strong or not strong) and start <= first and last <= end:
                if marks and shifted[0] <= marks[-1][1]:
                    shifted = marks[-1][0], max(marks.pop()[1], shifted[1])
                marks.append(shifted)
        return lead + text[start:end] + "\u2026" * (end < len(text)), tuple(marks)


def _start_before(text: str, at: int) -> int:
    """The start of its sentence or line, if that is near."""
    earliest = max(at - _SNIPPET_CHARS // 2, 0)
    ends = (text.rfind(mark, earliest, at) for mark in (". ", "\u00b7 ", "? ", "! "))
    if (end := max(ends)) >= 0:
        return end + 2
    return earliest and (text.find(" ", earliest, at) + 1 or earliest)

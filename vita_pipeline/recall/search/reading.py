"""A closer look at the likeliest items: where in each the terms stand, and what it says there."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from vita_pipeline.recall.search.lexicon import ALIKE, Phrase, load_lexicon
from vita_pipeline.recall.search.matching import Matched
from vita_pipeline.recall.search.words import WORD, clauses_of, fold, stems_of, words_of

_SNIPPET_CHARS = 240
_APART, _OF_ANOTHER_PART, _SIDE_BY_SIDE = 0.1, 0.55, 0.06

Marks = tuple[tuple[int, int], ...]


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

    def _stems(self, words: Iterable[str]) -> Phrase:
        return tuple(self._stem.get(word, word) for word in words)

    def _places(self, stems: Phrase) -> list[tuple[int, int, int, float]]:
        """Each wording found: where it starts and ends, its term and its worth."""
        return [
            (start, start + len(key), term, worth)
            for start, stem in enumerate(stems)
            for key, term, worth in self._begun_by.get(stem, ())
            if stems[start : start + len(key)] == key
        ]

    def coherence(self, text: str) -> tuple[float, float]:
        """Two factors: whether the terms are said of each other, and how closely they stand."""
        clauses = [self._stems(clause) for clause in clauses_of(text)]
        places = [self._places(clause) for clause in clauses]
        held = [{term for _, _, term, _ in own} for own in places]
        if not (everywhere := set[int]().union(*held)):
            return 1, 1
        together = max(map(self._weight, held)) / self._weight(everywhere)
        pairs = {
            one[2]
            for own in places
            for one, other in pairwise(own)
            if other[0] == one[1] and other[2] == one[2] + 1
        }
        closeness = 1 - _APART * (1 - together) + _SIDE_BY_SIDE * min(len(pairs), 2)
        return _OF_ANOTHER_PART if self._is_of_another(clauses, held) else 1, closeness

    def _weight(self, terms: set[int]) -> float:
        return sum(self._matched[at].weight for at in terms)

    def _is_of_another(self, clauses: list[Phrase], held: list[set[int]]) -> bool:
        """`Knee fine, shoulder hurt` does not say that the knee hurt."""
        lexicon, terms = load_lexicon(), dict(enumerate(each.term for each in self._matched))
        complaints = {at for at, term in terms.items() if term.is_complaint and not term.is_denied}
        parts = {at for at, term in terms.items() if self._stems(term.words)[-1] in lexicon.parts}
        of_part = [clause for clause, own in zip(clauses, held, strict=True) if own & parts]
        ailing = [clause for clause, own in zip(clauses, held, strict=True) if own & complaints]
        if not of_part or not ailing:
            return False
        if shared := [clause for clause in of_part if clause in ailing]:
            return all(self._is_parted(clause, parts, complaints) for clause in shared)
        return all(lexicon.parts.intersection(clause) for clause in ailing) or all(
            lexicon.well.intersection(clause) or "no" in clause for clause in of_part
        )

    def _is_parted(self, clause: Phrase, parts: set[int], complaints: set[int]) -> bool:
        """`The knee was fine and my back hurt`: a word of relief stands between the two."""
        places = self._places(clause)
        return all(
            load_lexicon().well.intersection(clause[part[1] : ailment[0]])
            for part in places
            for ailment in places
            if part[2] in parts and ailment[2] in complaints
        )

    def snippet(self, text: str) -> tuple[str, Marks]:
        """The stretch that holds most of the question, and where the matches are in it."""
        text = " ".join(text.replace("\n", " \u00b7 " if "  " in text else " ").split())
        found = list(WORD.finditer(text))
        spots = [
            (found[start].start(), found[end - 1].end(), term, worth)
            for start, end, term, worth in self._places(self._stems(fold(w[0]) for w in found))
        ]

        def telling(start: int) -> float:
            within = [s for s in spots if start <= s[0] and s[1] <= start + _SNIPPET_CHARS]
            return sum(
                self._matched[term].weight * max(s[3] for s in within if s[2] == term)
                for term in {s[2] for s in within}
            )

        starts = [_start_before(text, spot[0]) for spot in spots]
        start = max(starts, key=telling, default=0) if len(text) > _SNIPPET_CHARS else 0
        end = start + _SNIPPET_CHARS
        if end < len(text):
            end = max(text.rfind(" ", end - 40, end), 0) or end
        lead = "\u2026" * bool(start)
        marks: list[tuple[int, int]] = []
        for first, last, term, worth in spots:
            is_plain = worth >= ALIKE or self._matched[term].term.weight == 1
            shifted = first - start + len(lead), last - start + len(lead)
            if is_plain and start <= first and last <= end:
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

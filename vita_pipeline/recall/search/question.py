"""Any text, as the things that it asks for. No part of it is ever read as query syntax."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from vita_pipeline.recall.search.lexicon import Phrase, load_lexicon
from vita_pipeline.recall.search.times import Span, calendar_words, days_named
from vita_pipeline.recall.search.words import (
    UNSPACED,
    clauses_of,
    stems_of,
    with_denials,
    words_of,
)

_MOST_CHARS, _MOST_TERMS, _LONGEST_PHRASE = 1000, 24, 3
_WEAK = 0.35
_ORDERS = {
    "newest": r"\b(?:last(?! (?:set|rep)s?\b)|latest|newest|(?:most )?recent(?:ly)?|lately"
    r"|current(?:ly)?)\b(?: time)?",
    "oldest": r"\b(?:first(?! (?:set|rep)s?\b)|earliest|oldest)\b(?: time)?",
}
_ONSET = re.compile(r"\bwhen\b.*\b(?:start|begin|began)")
_CONTROL = re.compile("[\x00-\x1f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Term:
    words: Phrase
    wordings: dict[Phrase, float]  # with their worth; `words` are among them
    weight: float = 1
    is_complaint: bool = False
    is_denied: bool = False


@dataclass(frozen=True, slots=True)
class Question:
    text: str  # without its times
    terms: list[Term]
    spans: list[Span]
    order: Literal["newest", "oldest"] | None
    time_words: list[str]  # an item that holds them all speaks of that time, whatever its day


def read_question(given: str, today: date) -> Question:
    text = " ".join(_CONTROL.sub(" ", given.strip()[:_MOST_CHARS]).lower().split())
    spans, rest = days_named(text.replace("\u2019", "'"), today)
    left = set(words_of(rest))
    timing = [word for word in words_of(text) if word not in left]
    is_plain = {"last", "this", "since", "before", "after", "until", "between"}.isdisjoint(timing)
    time_words = calendar_words(timing) if is_plain else []
    order: Literal["newest", "oldest"] | None = "oldest" if _ONSET.search(rest) else None
    for name in ("oldest", "newest"):
        rest, count = re.subn(_ORDERS[name], " ", rest)
        order = name if count else order
    terms = _terms(rest)
    if not terms and not spans:  # nothing but small words, so those are what is sought
        terms = [Term((word,), {(word,): 1}) for word in dict.fromkeys(words_of(text))]
    rest = " ".join(rest.split()) or text
    return Question(rest, terms[:_MOST_TERMS], spans, order, time_words)


def _terms(text: str) -> list[Term]:
    lexicon, stem = load_lexicon(), stems_of(words_of(text))
    terms: dict[Phrase, Term] = {}
    for clause in clauses_of(text):
        denied, at = [is_denied for _, is_denied in with_denials(clause)], 0
        stems = tuple(stem.get(word, word) for word in clause)
        while at < len(clause):
            ends = range(min(at + _LONGEST_PHRASE, len(clause)), at + 1, -1)
            end = next((end for end in ends if stems[at:end] in lexicon.wordings), at + 1)
            words, key = tuple(clause[at:end]), stems[at:end]
            is_letter = len(words[0]) == 1 and clause[at - 1 : at] == ["vitamin"]
            if words[1:] or words[0] not in lexicon.fillers or is_letter:
                wordings = lexicon.wordings.get(key, {}) | {words: 1.0}
                pair = tuple(clause[at : at + 2])
                if all(map(UNSPACED.match, pair)):  # two such characters make a word
                    wordings = {words: 0.5, pair: 1.0}
                weight = _WEAK if not words[1:] and key[0] in lexicon.weak else 1
                is_complaint = key in lexicon.complaints
                terms.setdefault(key, Term(words, wordings, weight, is_complaint, denied[at]))
                # A phrase may stand apart in the text: `ran out of blood before the test`.
                for word in words if words[1:] else ():
                    if word not in lexicon.fillers:
                        terms.setdefault((stem[word],), Term((word,), {(word,): 1}, _WEAK / 2))
            at = end
    return list(terms.values())

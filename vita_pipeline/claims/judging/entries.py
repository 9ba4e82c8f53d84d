"""Judge what is said of a work by its entry in the bibliography."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from vita_pipeline.claims.judging.truth import FALSE, TRUE, Finding, Truth, unsettled
from vita_pipeline.claims.language.numbers import Number, count_of, read_number
from vita_pipeline.claims.language.vocabulary import tagged_phrases, unit_phrases, words_of
from vita_pipeline.evidence import Reference, bibliography
from vita_pipeline.journal.days import MONTHS

_CITING = re.compile(
    r"\b(?:according to|see|sources?|cf|citations?|references?|per|based on|following|follows"
    r"|comes? from|from|in|by|as|showed|shows?|found|reported|described|recommends?|cited?|cites"
    r"|published|appeared|dates|review|formula|equation|uses?|taken|his|her|their"
    r"|advises?|suggests?|says?|saw|concluded?s?|reports?|states?|argued?s?"
    r"|defines?|defined|advised|recommended|observed|surveyed|studied|notes?|noted|guidance|guidelines?"
    r"|bibliography|listed|VITA(?:'s|’s)?|colleagues|authors?|researchers?|analysis|estimated|known"
    r"|paper|study|rests on|supported by|supports)\b",
    re.I,
)
_STEM = 4
_LIGHT = {
    "filler", "article", "of", "on", "for", "to", "at", "joint", "present", "pronoun", "personal",
    "plain", "past", "perfect", "advice",
}  # fmt: skip
_TURNING = {"not", "up", "down", "more", "less", "above", "below", "better", "worse", "at_most"}
_JOURNAL = re.compile(r"\b(?:published|appeared) in (?:[Tt]he )?([A-Z][a-z]+(?: [A-Z][a-z]+)*)")
_SHARES = {"half": 0.5, "single": 1}
_SYNONYMS = {
    "extra": "further", "additional": "further", "added": "greater", "adds": "greater",
    "higher": "greater", "weekly": "week", "daily": "day", "nightly": "night", "per": "a",
    "weight": "mass", "bodyweight": "mass", "workouts": "sessions", "roughly": "about",
    "around": "about", "approximately": "about", "hypertrophy": "growth", "kilogram": "kg",
    "kilo": "kg", "grams": "g", "percent": "%", "below": "less", "under": "less",
    "above": "over", "athletes": "competitors", "lifters": "competitors", "enough": "sufficient",
}  # fmt: skip
_FRACTION = re.compile(r"\b(one|two|three|four|nine) in (three|four|five|ten)\b")
_SHORT = 3  # words of substance


def judge_content(text: str, works: Sequence[Reference]) -> Finding:
    """Nearly every word, and every number, must be in the entry."""
    works = list({each.key: each for each in works}.values())
    if not works:
        return unsettled("")
    said = _substance(_CITING.sub(" ", text))
    if len(works) == 2 and (order := re.search(r"(?i)\b(?:supersed|replac)(?:es|ed)( by)?", text)):
        old, new = works if order[1] else works[::-1]
        return Finding(Truth.of(old.superseded_by == new.key).unless("not" in said))
    if "current" in words_of(text) and (stale := [each for each in works if each.superseded_by]):
        return Finding(FALSE, note=f"{stale[0].key} is superseded by {stale[0].superseded_by}.")
    journal = _JOURNAL.search(text)
    if journal and len(works) == 1 and _is_elsewhere(journal[1], works[0].journal):
        return Finding(FALSE, note=f"{works[0].key} appeared in {works[0].journal}.")
    if "%" in text or "percent" in text:
        works = [replace(e, note=_in_percent(e.note)) for e in works]
    entries = " ".join(map(_entry, works))
    strange = _lacking(said, entries)
    note = " ".join(f"The entry for {each.key} says: {each.note}" for each in works[:2])
    tags = tagged_phrases().meanings
    is_turned = any(_TURNING & tags.get((each,), frozenset()) for each in strange)
    is_turned |= not _denials(text) <= _denials(entries)
    denied = {_root(word) for _, word in _denials(" ".join(each.note for each in works))}
    is_turned |= not _denials(text) and any(_root(each) in denied for each in words_of(text))
    numbers, held = list(_numbers(text)), list(_numbers(entries))
    wrong = [each for each in numbers if not _is_among(each[0], held)]
    right = [each for each in numbers if each not in wrong]
    is_rival = (_counted(wrong) - _counted(right)) & _counted(held)
    if is_rival and len(strange) <= len(said) / 2:
        return Finding(FALSE, note=note)
    if said and strange == said and not _denials(text) and _is_of_another(said):
        return Finding(FALSE, note=note)
    # With its numbers right, a sentence may word the rest more freely.
    allowed = len(said) * (0.5 if numbers else 0.25)
    if wrong or is_turned or len(strange) > allowed or _is_crossed(text, works):
        return unsettled(note)
    return Finding(TRUE)


def is_on_topic(text: str, works: Sequence[Reference]) -> bool:
    """Also if the text gives no topic."""
    said = _substance(_CITING.sub(" ", text))
    return len(_lacking(said, " ".join(map(_entry, works)))) < max(len(said), 1)


def _in_percent(note: str) -> str:
    """`four in five` is 80%."""
    return _FRACTION.sub(lambda e: f"{100 * count_of(e[1]) / count_of(e[2]):.0f}%", note)


def _entry(work: Reference) -> str:
    return f"{work.title}. {work.first_author}. {work.note} {work.journal}. {work.caveat or ''}"


def _lacking(said: Sequence[str], entry: str) -> list[str]:
    known = set(map(_root, words_of(entry)))
    return [each for each in said if _root(each) not in known]


def _root(word: str) -> str:
    return re.sub(r"(?<=...)(?:ing|ed|es|e|(?<!s)s)$", "", _SYNONYMS.get(word, word))[:_STEM]


def _is_elsewhere(said: str, journal: str) -> bool:
    words = words_of(said)
    return set(MONTHS).isdisjoint(words) and len(_lacking(words, journal)) == len(words)


def _is_of_another(said: Sequence[str]) -> bool:
    """The entry of the work that is cited has none of it, and another's has most."""
    is_distinct = len(said) > 1 or len(said[0]) < _STEM  # one word counts if it is an acronym
    lacking = (len(_lacking(said, _entry(each))) for each in bibliography().values())
    return is_distinct and min(lacking) <= len(said) / 3


def _is_crossed(text: str, works: Sequence[Reference]) -> bool:
    """Of `four in five are easy, and one in five is hard`, it gives one's number to the other."""
    numbers = list(_numbers(text))
    parts = [part for each in works for part in re.split(r"[,;.](?: and)? ", each.note)]
    for part in parts:
        rest = " ".join(each for each in parts if each is not part)
        own = _lacking([e for e in words_of(part) if len(e) > 3 and not read_number(e, 0)], rest)
        is_named = bool(own) and not _lacking(own if len(own) <= _SHORT else own[-1:], text)
        is_named &= len(own) <= _SHORT or any(_is_held(e, numbers) for e, _ in _numbers(part))
        if numbers and is_named and not all(_is_held(e, numbers) for e, _ in _numbers(part)):
            return True
    return False


def _substance(text: str) -> list[str]:
    tags = tagged_phrases().meanings
    words = (each for each in words_of(text) if not read_number(each, 0) and each != "doi")
    return [
        each
        for each in words
        if not _LIGHT & tags.get((each,), frozenset()) or "not" in tags[each,]
    ]


def _denials(text: str) -> set[tuple[str, str]]:
    tags = tagged_phrases().meanings
    return {pair for pair in pairwise((*words_of(text), "")) if "not" in tags.get(pair[:1], ())}


def _numbers(text: str) -> Iterator[tuple[Number, set[str]]]:
    """Each with the stems of the words that follow it closely."""
    text = text.lower()
    for word in re.finditer(r"(?<![\w.,])\w+", text):
        number = read_number(text, word.start())
        if word[0] in _SHARES:
            number = Number(_SHARES[word[0]], 0.01, word.end())
        if number:
            after = words_of(text[number.end : number.end + 60])[:3]
            units = [each for each in after[:1] if (each,) in unit_phrases().meanings]
            units += [e for e in after if "event" in tagged_phrases().meanings.get((e,), ())]
            yield number, {e[:_STEM] for e in units + _substance(" ".join(after))} - {"in", "time"}


def _is_among(said: Number, held: Sequence[tuple[Number, set[str]]]) -> bool:
    """1.62 may be given as 1.6."""
    slack = min(said.step / 2, 0.07 * said.value)
    return any(abs(each.value - said.value) <= slack for each, _ in held)


def _is_held(number: Number, said: Sequence[tuple[Number, set[str]]]) -> bool:
    return any(_is_among(each, [(number, words)]) for each, words in said)


def _counted(numbers: Sequence[tuple[Number, set[str]]]) -> set[str]:
    return {word for _, words in numbers for word in words}

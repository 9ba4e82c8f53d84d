"""Judge citations against the bibliography."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from vita_pipeline.claims.judging.truth import FALSE, TRUE, Finding, Truth, unsettled
from vita_pipeline.claims.language.numbers import read_number
from vita_pipeline.claims.language.vocabulary import tagged_phrases, words_of
from vita_pipeline.evidence import Reference, bibliography

_NAME = r"[A-Z][^\W\d_]+(?:-[^\W\d_]+)?"
_YEAR = r"(?:19|20)\d\d"
_DOI = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|doi:? ?)?(10\.\d{4,9}/\S*[^\s.,;)\]>*`])", re.I)
_KEY = re.compile(rf"(?<![\w/.-])@?([a-z][a-z_-]{{1,24}}{_YEAR}[a-z]?)\b")
_WORK = re.compile(
    rf"(?P<author>{_NAME})(?P<others> et al\.?| and colleagues| (?:and|&) {_NAME})?(?:'s|’s)?"
    rf"(?P<link>,? \(?|,? in )(?P<year>{_YEAR})\b(?(others)\)?|\)?)"
)
_CITING = re.compile(
    r"\b(?:according to|see|sources?|cf|citations?|references?|per|based on|following|follows"
    r"|comes? from|from|in|by|as|showed|shows?|found|reported|described|recommends?|cited?|cites"
    r"|published|paper|study|rests on|supported by|supports)\b",
    re.I,
)
_STEM = 4
_LIGHT = {
    "filler", "article", "of", "on", "for", "to", "at", "joint", "present", "pronoun", "personal",
    "plain", "past", "perfect", "advice",
}  # fmt: skip
_TURNING = {"not", "up", "down", "more", "less", "above", "below", "better", "worse", "at_most"}


class Citation(NamedTuple):
    said: str
    work: Reference | None


def take_citations(text: str) -> tuple[str, list[Citation]]:
    """The text without them."""
    works, found = bibliography(), list[Citation]()

    def by_doi(match: re.Match[str]) -> str:
        own = (each for each in works.values() if each.doi.lower() == match[1].lower())
        found.append(Citation(match[1], next(own, None)))
        return " "

    def by_key(match: re.Match[str]) -> str:
        found.append(Citation(match[1], works.get(match[1])))
        return " "

    def by_name(match: re.Match[str]) -> str:
        name = match["author"].lower()
        own = [
            e
            for e in works.values()
            if name == e.first_author.lower() or re.match(rf"{re.escape(name)}\d", e.key)
        ]
        is_marked = (match["others"] and not match["others"].startswith((" and", " &"))) or match[
            "others"
        ] == " and colleagues"
        if not own and not is_marked:
            return match[0]
        work = next((each for each in own if each.year == int(match["year"])), None)
        found.append(Citation(f"{match['author']} {match['year']}", work))
        return " " if "(" in match["link"] or not match[0].endswith(")") else ")"

    return _WORK.sub(by_name, _KEY.sub(by_key, _DOI.sub(by_doi, text))), found


def judge_citations(citations: Sequence[Citation]) -> Finding:
    if missing := [each.said for each in citations if each.work is None]:
        return Finding(FALSE, note=f"The bibliography has no {' or '.join(missing)}.")
    works = {each.work.key: each.work for each in citations if each.work}
    dois = [each for each in citations if each.said.startswith("10.")]
    named = {each.work.key for each in citations if each.work and each not in dois}
    if (
        named
        and any(each.work and each.work.key not in named for each in dois)
        and len(dois) >= len(named)
    ):
        return Finding(FALSE, note="The DOI is that of another work.")
    rows = [{"key": e.key, "title": e.title, "doi": e.doi} for e in works.values()]
    return Finding(
        TRUE, note=f"The bibliography has {', '.join(works)}.", subject="bibliography", rows=rows
    )


def judge_content(text: str, citations: Sequence[Citation]) -> Finding:
    """What is said of a work, by its entry: nearly every word, and every number, must be there."""
    works = list({each.work.key: each.work for each in citations if each.work}.values())
    said = _substance(_CITING.sub(" ", text))
    if len(works) == 2 and (order := re.search(r"(?i)\b(?:supersed|replac)(?:es|ed)( by)?", text)):
        old, new = works if order[1] else works[::-1]
        return Finding(Truth.of(old.superseded_by == new.key).unless("not" in said))
    if "current" in words_of(text) and (stale := [each for each in works if each.superseded_by]):
        return Finding(FALSE, note=f"{stale[0].key} is superseded by {stale[0].superseded_by}.")
    entries = " ".join(f"{e.title} {e.note} {e.journal} {e.caveat or ''}" for e in works)
    known = {each[:_STEM] for each in words_of(entries)}
    strange = [each for each in said if each[:_STEM] not in known]
    tags = tagged_phrases().meanings
    is_turned = any(_TURNING & tags.get((each,), frozenset()) for each in strange)
    is_turned |= not _denials(text) <= _denials(entries)
    numbers, held = _numbers(text), _numbers(entries)
    note = " ".join(f"Of {each.key} it says: {each.note}" for each in works[:2])
    is_rival = _counted_things(text, numbers - held) & _counted_things(entries, held)
    if is_rival and len(strange) <= len(said) / 2:
        return Finding(FALSE, note=note)
    # With its numbers right, a sentence may word the rest more freely.
    allowed = len(said) * (0.4 if numbers else 0.2)
    return (
        unsettled(note) if numbers - held or is_turned or len(strange) > allowed else Finding(TRUE)
    )


def _substance(text: str) -> list[str]:
    tags = tagged_phrases().meanings
    words = (each for each in words_of(text) if not read_number(each, 0) and each != "doi")
    return [
        each
        for each in words
        if not _LIGHT & tags.get((each,), frozenset()) or "not" in tags[each,]
    ]


def _counted_things(text: str, numbers: set[float]) -> set[str]:
    """The units that follow these numbers closely."""
    text, found = text.lower(), set[str]()
    for start in re.finditer(r"(?<![\w.,])\w", text):
        if (number := read_number(text, start.start())) and number.value in numbers:
            found.update(_substance(" ".join(words_of(text[number.end :])[:3])))
    return found - {"in", "times"}


def _denials(text: str) -> set[tuple[str, str]]:
    tags = tagged_phrases().meanings
    return {pair for pair in pairwise((*words_of(text), "")) if "not" in tags.get(pair[:1], ())}


def _numbers(text: str) -> set[float]:
    text = text.lower()
    found = (read_number(text, each.start()) for each in re.finditer(r"(?<![\w.,])\w", text))
    return {each.value for each in found if each}

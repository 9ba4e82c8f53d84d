"""Judge citations against the bibliography."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vita_pipeline.claims.judging.entries import is_on_topic
from vita_pipeline.claims.judging.truth import FALSE, TRUE, Finding, unsettled
from vita_pipeline.evidence import Reference, bibliography

_NAME = r"[A-Z][^\W\d_]+(?:-[^\W\d_]+)?"
_YEAR = r"(?:19|20)\d\d"
_DOI = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|doi:? ?)?(10\.\d{4,9}/\S*[^\s.,;)\]>*`])", re.I)
_KEY = re.compile(rf"(?<![\w/.-])@?([a-z][a-z_-]{{1,24}}{_YEAR}[a-z]?)\b")
_WORK = re.compile(
    rf"(?P<author>{_NAME})(?P<others> et al\.?| and colleagues| (?:and|&) {_NAME})?(?:'s|’s)?"
    rf"(?P<link>,? \(?|,? in )(?P<year>{_YEAR})\b(?(others)\)?|\)?)"
)
_REPORTING = re.compile(
    r"\b(?:published|paper|study|review|showed|found|reported|meta-analysis|guidelines?|formula"
    r"|equation)\b",
    re.I,
)
_OURS = re.compile(r"(?i)\b(?:bibliography|reference list|VITA(?:'s|’s| cites))")


class Citation(NamedTuple):
    said: str
    work: Reference | None
    is_key: bool = False
    by_its_author: tuple[Reference, ...] = ()  # in the bibliography


def take_citations(text: str) -> tuple[str, list[Citation]]:
    """The text without them."""
    works, found = bibliography(), list[Citation]()

    def by_doi(match: re.Match[str]) -> str:
        own = (each for each in works.values() if each.doi.lower() == match[1].lower())
        found.append(Citation(match[1], next(own, None)))
        return " "

    def by_key(match: re.Match[str]) -> str:
        found.append(Citation(match[1], works.get(match[1]), is_key=True))
        return " "

    def by_name(match: re.Match[str]) -> str:
        own = _works_by(match["author"])
        is_marked = (match["others"] and not match["others"].startswith((" and", " &"))) or match[
            "others"
        ] == " and colleagues"
        is_marked = is_marked or bool(
            match["others"] and _REPORTING.search(text) and "(" in match["link"]
        )
        if not own and not is_marked:
            return match[0]
        work = next((each for each in own if each.year == int(match["year"])), None)
        found.append(Citation(f"{match['author']} {match['year']}", work, False, own))
        return " " if "(" in match["link"] or not match[0].endswith(")") else ")"

    rest = _WORK.sub(by_name, _KEY.sub(by_key, _DOI.sub(by_doi, text)))
    return (rest, found) if found else _named_apart(text)


def _works_by(author: str) -> tuple[Reference, ...]:
    name = author.lower()
    return tuple(
        each
        for each in bibliography().values()
        if name == each.first_author.lower() or re.match(rf"{re.escape(name)}\d", each.key)
    )


def _named_apart(text: str) -> tuple[str, list[Citation]]:
    """`Seiler's review was published in 2010`"""
    years = re.findall(rf"\b{_YEAR}\b(?!-)", text)
    if len(years) != 1 or not _REPORTING.search(text) or re.search(r"(?i)\byour?\b", text):
        return text, []
    for name in re.finditer(rf"\b({_NAME})(?: et al\.?)?(?:'s|’s)?", text):
        if own := _works_by(name[1]):
            work = next((each for each in own if each.year == int(years[0])), None)
            rest = text.replace(name[0], " ").replace(years[0], " ")
            return rest, [Citation(f"{name[1]} {years[0]}", work, False, own)]
    return text, []


def _is_misstated(text: str, citation: Citation, citations: Sequence[Citation]) -> bool:
    """A work that the bibliography lacks may be real, unless it is given as one of its own."""
    if citation.is_key or _OURS.search(text):
        return True
    if citation.said.startswith("10."):
        named = [each for each in citations if not each.said.startswith("10.")]
        return len(named) == 1 == len(citations) - 1 and named[0].work is not None
    return bool(citation.by_its_author) and is_on_topic(text, citation.by_its_author)


def judge_citations(text: str, citations: Sequence[Citation]) -> Finding:
    """`text` is the sentence without them."""
    if missing := [each for each in citations if each.work is None]:
        note = f"The bibliography has no {' or '.join(each.said for each in missing)}."
        if nearest := [work.key for each in missing for work in each.by_its_author]:
            note += f" It has {', '.join(nearest)}."
        is_wrong = any(_is_misstated(text, each, citations) for each in missing)
        return Finding(FALSE, note=note) if is_wrong else unsettled(note)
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

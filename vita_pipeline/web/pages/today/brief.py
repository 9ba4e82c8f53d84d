"""A delivered brief, cut into lines that each know their claims and what those rest on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from vita_pipeline.claims.manifest import Read
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.coach.briefs.drafting import RULES_READ
from vita_pipeline.coach.briefs.layout import TITLES
from vita_pipeline.coach.briefs.model import Edition, Section
from vita_pipeline.web.pages.today.links import Link, Links
from vita_pipeline.web.pages.wording import for_a_page, lettered

_SECTIONS = {title: section for section, title in TITLES.items() if title}
_MOST_ROWS, _MOST_STATEMENTS = 12, 12
_NAMES_A_READ = re.compile(r"Read r\d+ says so\.")
_BY_THE_RULES = "Code worked this out from your record. The checker did not compute it again."


class Seen(NamedTuple):
    """A read, as much of it as fits a panel."""

    title: str
    statements: list[str]
    rows: list[dict[str, Any]]
    more: int


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    verdict: str
    reason: str
    is_recomputed: bool
    reads: list[Seen]
    links: list[Link]


@dataclass(frozen=True, slots=True)
class Line:
    id: str
    text: str
    claims: list[Claim]


@dataclass(frozen=True, slots=True)
class Block:
    section: Section
    title: str
    lines: list[Line]


@dataclass(frozen=True, slots=True)
class Shown:
    title: str
    blocks: list[Block]
    withheld: list[Checked]


def show_edition(edition: Edition, links: Links) -> Shown:
    """From the very text that was delivered."""
    title, *paragraphs = edition.texts["full"].split("\n\n")
    reads = {each.id: each for each in edition.manifest.reads}
    blocks: list[Block] = []
    for paragraph in paragraphs:
        first, *rest = paragraph.split("\n")
        if rest and first in _SECTIONS:
            blocks.append(Block(_SECTIONS[first], first, []))
        elif not blocks:  # only a critical result stands above the first title
            blocks.append(Block("critical" if first in edition.flags else "footer", "", []))
        elif blocks[-1].section not in ("critical", "coach") or _is_footer(first):
            blocks.append(Block("footer", "", []))
        for text in rest or [first]:
            text, section = text.removeprefix("- "), blocks[-1].section
            own = [each for each in edition.claims if each.text in text]
            claims = {each.text: _claim(each, reads, links, section) for each in own}
            name = f"line-{edition.number}-{len(blocks)}-{len(blocks[-1].lines)}"
            blocks[-1].lines.append(
                Line(name, for_a_page(links.without_ids(text)), list(claims.values()))
            )
    return Shown(title, blocks, edition.withheld)


def _is_footer(text: str) -> bool:
    return text.startswith(("Written by ", "Corrected or withheld: "))


def _claim(checked: Checked, reads: Mapping[str, Read], links: Links, section: Section) -> Claim:
    own = [reads[name] for name in checked.reads if name in reads]
    behind = [each for each in own if each.name != RULES_READ]
    is_quoted = bool(_NAMES_A_READ.fullmatch(checked.reason))
    reason = checked.reason
    if is_quoted:
        reason = "A read of your record says so." if behind else _BY_THE_RULES
    return Claim(
        for_a_page(links.without_ids(checked.text.replace(" [unchecked]", ""))),
        checked.verdict,
        lettered(reason),
        not is_quoted,
        _seen(behind),
        links.of(behind, section),
    )


def _seen(reads: Sequence[Read]) -> list[Seen]:
    """The checker looks a subject up once for each part of a claim, so its rows are joined."""
    by_title: dict[str, tuple[dict[str, None], dict[str, dict[str, Any]]]] = {}
    for read in reads:
        is_checkers = read.by == "checker"
        title = str(read.arguments.get("subject")) if is_checkers else read.name.replace("_", " ")
        statements, rows = by_title.setdefault(title, ({}, {}))
        statements |= dict.fromkeys([] if is_checkers else read.statements)
        rows |= {repr(row): row for row in read.rows}
    return [
        Seen(
            title,
            [for_a_page(each) for each in list(statements)[:_MOST_STATEMENTS]],
            list(rows.values())[-_MOST_ROWS:],
            max(len(rows) - _MOST_ROWS, 0) + max(len(statements) - _MOST_STATEMENTS, 0),
        )
        for title, (statements, rows) in by_title.items()
        if statements or rows
    ]

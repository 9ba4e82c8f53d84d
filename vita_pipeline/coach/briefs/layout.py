"""The order of a brief, as plain text and as Markdown."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from vita_pipeline.coach.briefs.model import Item, Section
from vita_pipeline.trends.markdown import escape

_COMMAND = re.compile(r"\\`(vita [a-z -]+)\\`")  # once it has been escaped
TITLES: dict[Section, str] = {
    "critical": "",
    "retracted": "Correction",
    "alerts": "Needs you",
    "changed": "What changed",
    "coach": "Your coach",
    "today": "Today",
    "recovery": "Recovery",
    "training": "Training",
    "memory": "Holds and commitments",
    "labs": "Labs and body",
    "waiting": "Waiting for you",
    "stale": "Old or missing",
    "footer": "",
}


def is_left_to_model(item: Item) -> bool:
    """Results, prescriptions and whatever needs the person are always in code's words."""
    return bool(item.cues or item.note) and not item.is_medical


def in_order(items: Sequence[Item]) -> list[Item]:
    places = list(TITLES)
    return sorted((e for e in items if e.lines), key=lambda each: places.index(each.section))


def as_text(title: str, items: Sequence[Item]) -> str:
    return _render(title, items, lambda text, level: text)


def as_markdown(title: str, items: Sequence[Item]) -> str:
    def write(text: str, level: int) -> str:
        return ("#" * level + " " + _COMMAND.sub(r"`\1`", escape(text))).lstrip()

    return _render(title, items, write)


def _render(title: str, items: Sequence[Item], write: Callable[[str, int], str]) -> str:
    blocks = [write(title, 1)]
    for section, own in groupby(in_order(items), key=lambda each: each.section):
        heading, lines = (
            TITLES[section],
            [write(" ".join(e.split()), 0) for item in own for e in item.lines],
        )
        if heading and section != "coach":
            lines = [f"- {line}" for line in lines]
        blocks.append("\n".join([write(heading, 2), *lines]) if heading else "\n\n".join(lines))
    return "\n\n".join(blocks)

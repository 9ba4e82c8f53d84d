"""What is left of a draft once its claims have been checked."""

import re
from collections.abc import Sequence

from vita_pipeline.claims.verdicts import Checked

MARK = "[unchecked]"
_EMPTY_ITEM = re.compile(r"[\s>]*(?:#+|[-*+•]|\d+[.)])?\s*")


def amend(text: str, checked: Sequence[Checked]) -> str:
    """A contradicted sentence is corrected or withheld, and an unchecked one is marked."""
    for each in sorted(checked, key=lambda each: -each.start):
        said = text[each.start : each.end]
        if said != each.text:
            continue
        before, after = text[: each.start], text[each.end :]
        is_row = said.startswith("|")
        if each.verdict == "unchecked" and MARK not in said:
            text = before + _marked(said, is_row) + after
        elif each.verdict == "contradicted":
            stand_in = "" if is_row else each.correction or ""
            # The sentence may open or close bold type that goes on beyond it.
            stand_in += "**" * (said.count("**") % 2)
            text = before + stand_in + after if stand_in else _without(before, after)
    return text


def _marked(said: str, is_row: bool) -> str:
    if is_row:
        return f"{said.removesuffix('|').rstrip()} {MARK} |"
    body = re.sub(r"[.!:]$", "", said)
    return f"{body} {MARK}{said[len(body) :]}"


def _without(before: str, after: str) -> str:
    earlier, _, opening = before.rpartition("\n")
    closing, newline, later = after.partition("\n")
    if closing.strip():
        return before + after.lstrip(" ")
    if not _EMPTY_ITEM.fullmatch(opening):
        return before.rstrip(" ") + newline + later
    if not earlier or earlier.endswith("\n"):
        later = later.lstrip("\r\n")
    return f"{earlier}\n{later}" if earlier else later

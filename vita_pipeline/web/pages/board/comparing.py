"""Mark the words in which a decision's before and after differ."""

import re
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

_ALIKE = 0.5  # lines that share less are different lines, not one line changed
_STEP = re.compile(r" ++(.+?: )(warm-up [^;]*; )?")


class Part(NamedTuple):
    text: str
    differs: bool
    role: str  # "name" of a lift, "warm-up", or empty


class Line(NamedTuple):
    parts: list[Part]
    is_step: bool


def compare(before: Sequence[str], after: Sequence[str]) -> tuple[list[Line], list[Line]]:
    """With nothing before, nothing is marked."""
    old, new = ([_words(line) for line in side] for side in (before, after))
    gone = [set(range(len(words))) for words in old]
    come = [set(range(len(words) if old else 0)) for words in new]
    start = 0
    for at, words in enumerate(new):
        matches = {n: SequenceMatcher(None, old[n], words) for n in range(start, len(old))}
        likeness = {n: _likeness(before[n], after[at], each) for n, each in matches.items()}
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is None or likeness[best] < _ALIKE:
            continue
        for left, right, size in matches[best].get_matching_blocks():
            gone[best] -= set(range(left, left + size))
            come[at] -= set(range(right, right + size))
        start = best + 1
    return list(map(_line, before, gone)), list(map(_line, after, come))


def _likeness(one: str, other: str, match: SequenceMatcher[str]) -> float:
    """What stands before a colon names the lift or the day, and so decides."""
    (name, has_name, _), (other_name, has_other, _) = one.partition(": "), other.partition(": ")
    if has_name and has_other:
        return 1 + match.ratio() if name == other_name else 0
    shared = sum(size for _, _, size in match.get_matching_blocks())
    return shared / max(min(len(_words(one)), len(_words(other))), 1)


def _words(line: str) -> list[str]:
    return re.findall(r"\S+", line)


def _line(text: str, differing: Collection[int]) -> Line:
    step = _STEP.match(text)
    name, warm_up = (len(_words(each)) for each in step.groups("")) if step else (0, 0)
    roles = dict(enumerate(["name"] * name + ["warm-up"] * warm_up))
    runs = groupby(enumerate(_words(text)), key=lambda e: (e[0] in differing, roles.get(e[0], "")))
    parts = [Part(" ".join(word for _, word in run), *kind) for kind, run in runs]
    return Line(parts, is_step=text.startswith(" "))

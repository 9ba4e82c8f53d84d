"""Put two edits of the same lines together."""

from difflib import SequenceMatcher
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    stop: int
    gone: list[str]
    come: list[str]


def edits(base: list[str], changed: list[str]) -> list[Edit]:
    steps = SequenceMatcher(None, base, changed, autojunk=False).get_opcodes()
    return [Edit(a, b, base[a:b], changed[c:d]) for tag, a, b, c, d in steps if tag != "equal"]


def merge(base: list[str], mine: list[str], theirs: list[str]) -> tuple[list[str], bool]:
    """And whether both changed one line. Both versions of it are then kept, mine first."""
    own = edits(base, mine)
    others = [each for each in edits(base, theirs) if each not in own]
    clashes = any(
        max(one.start, other.start) < min(one.stop, other.stop) for one in own for other in others
    )
    merged, done = list[str](), 0
    # Of two additions at one place, mine stays under the heading that it was typed under.
    for each in sorted([*own, *others], key=lambda each: (each.start, bool(each.gone))):
        merged += [*base[done : each.start], *each.come]
        done = max(done, each.stop)
    return merged + base[done:], clashes

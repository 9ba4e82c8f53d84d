"""Word what the record has: as a reason, and as a sentence to stand in for a false one."""

import re
from collections.abc import Sequence

from vita_pipeline.claims.judging.truth import Finding
from vita_pipeline.measures.wording import capital

_OPENING = re.compile(r"(?P<name>.+?) (?:was|were|averaged|totalled) ")
_MOST_FACTS = 2
_LONGEST = 200  # characters


def as_sentence(findings: Sequence[Finding]) -> str:
    return _finished("; ".join(_facts(findings)))


def correction(wrong: Sequence[Finding]) -> str | None:
    """Only one plain sentence about one thing, since it is printed in the writer's place."""
    facts = _facts(wrong)
    is_of_one = len({each.facts for each in wrong}) == 1 and bool(facts)
    if not is_of_one or len(facts) > _MOST_FACTS or facts[0].startswith("its "):
        return None
    if len(facts) > 1:
        facts[1] = _without_repeats(*facts)
    sentence = _finished(", and ".join(facts))
    return sentence if len(sentence) <= _LONGEST else None


def _without_repeats(first: str, second: str) -> str:
    """The second fact, less the subject and the verb that it shares with the first."""
    one, other = _OPENING.match(first), _OPENING.match(second)
    if not one or not other or one["name"] != other["name"]:
        return second
    return second[other.end() if one[0] == other[0] else other.end("name") + 1 :]


def _facts(findings: Sequence[Finding]) -> list[str]:
    every = dict.fromkeys(fact for each in findings for fact in each.facts)
    return [e for e in every if not any(other.startswith(f"{e},") for other in every)]


def _finished(text: str) -> str:
    """`hs-CRP` keeps its case."""
    first = text.partition(" ")[0]
    return f"{capital(text) if first.islower() else text}." if text else ""

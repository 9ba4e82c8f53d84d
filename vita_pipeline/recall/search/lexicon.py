"""What search knows of everyday English, from `lexicon.toml` and the entities' words."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from vita_pipeline.recall.entities.finding.model import GROUPS, catalogue
from vita_pipeline.recall.search.words import stems_of, words_of

Phrase = tuple[str, ...]
ALIKE, RELATED = 0.9, 0.6  # what another wording is worth, against the word itself
_HINTED = 0.45  # `temperature` only hints at the fever that finds it


@dataclass(frozen=True, slots=True)
class Lexicon:
    fillers: frozenset[str]
    weak: frozenset[str]  # this and the next three hold stems
    well: frozenset[str]
    parts: frozenset[str]
    complaints: frozenset[Phrase]
    wordings: dict[Phrase, dict[Phrase, float]]  # by stems: other words for it, with their worth
    called: dict[str, str]


@cache
def load_lexicon() -> Lexicon:
    text = Path(__file__).with_name("lexicon.toml").read_text(encoding="utf-8")
    given = tomllib.loads(text)
    aches = {part: f"{part}ache" for part in given["aching"].split()}
    topics = " ".join(" ".join(each) for group in GROUPS for each in catalogue()[group].items())
    stem = stems_of([*words_of(text), *words_of(topics), *aches.values()])
    wordings: dict[Phrase, dict[Phrase, float]] = defaultdict(dict)
    complaints = set()
    for kind in ("alike", "complaints"):
        for line in given[kind]:
            alike, related = (_phrases(part) for part in line.partition(">")[::2])
            for key in (tuple(stem[word] for word in phrase) for phrase in alike):
                known = dict.fromkeys(related, RELATED) | wordings[key]
                wordings[key] = known | dict.fromkeys(alike, ALIKE)
                complaints |= {key} if kind == "complaints" else set()
            for sign in related if kind == "complaints" else ():
                key = tuple(stem[word] for word in sign)
                wordings[key] = {alike[0]: _HINTED} | wordings[key]
    _add_topics(wordings, stem)
    for part, ache in aches.items():
        wordings[(stem[part],)][(ache,)] = ALIKE
        wordings[(stem[ache],)] |= {(part, "ache"): ALIKE, (part, "pain"): ALIKE, (part,): RELATED}
        complaints.add((stem[ache],))
    for key in [key for key in complaints if ("ache",) in wordings[key]]:
        wordings[key] |= {(ache,): ALIKE for ache in aches.values()}
    weak, well, parts = (
        frozenset(stem[word] for word in given[name].split()) for name in ("weak", "well", "parts")
    )
    fillers = frozenset(given["fillers"].split())
    return Lexicon(
        fillers, weak, well, parts, frozenset(complaints), dict(wordings), given["called"]
    )


def _add_topics(wordings: dict[Phrase, dict[Phrase, float]], stem: dict[str, str]) -> None:
    """What finds a topic finds its kinds and brands, and each of those that is taken finds it."""

    def key_of(phrase: Phrase) -> Phrase:
        return tuple(stem.get(word, word) for word in phrase)

    topics = [
        (group, tuple(words_of(name)), _phrases(listed))
        for group in GROUPS
        for name, listed in catalogue()[group].items()
    ]
    kinds = {key_of(name): dict.fromkeys(own, RELATED) for _, name, own in topics}
    for key in dict.fromkeys([*wordings, *kinds]):
        for phrase in [each for each, worth in wordings[key].items() if worth >= RELATED]:
            wordings[key] = kinds.get(key_of(phrase), {}) | wordings[key]
        wordings[key] = kinds.get(key, {}) | wordings[key]
    for group, name, own in topics:
        for key in map(key_of, own if group == "intake" else ()):
            wordings[key] = {name: RELATED} | wordings[key]


def _phrases(listed: str) -> list[Phrase]:
    return [words for each in listed.split(",") if (words := tuple(words_of(each)))]

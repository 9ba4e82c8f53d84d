"""What search knows of everyday English, from `lexicon.toml`."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from vita_pipeline.recall.search.words import stems_of, words_of

Phrase = tuple[str, ...]
ALIKE, RELATED = 0.9, 0.6  # what another wording is worth, against the word itself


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
    stem = stems_of([*words_of(text), *aches.values()])
    wordings: dict[Phrase, dict[Phrase, float]] = defaultdict(dict)
    complaints = set()
    for kind in ("alike", "complaints"):
        for line in given[kind]:
            alike, related = (_phrases(part) for part in line.partition(">")[::2])
            for key in (tuple(stem[word] for word in phrase) for phrase in alike):
                known = dict.fromkeys(related, RELATED) | wordings[key]
                wordings[key] = known | dict.fromkeys(alike, ALIKE)
                complaints |= {key} if kind == "complaints" else set()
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


def _phrases(listed: str) -> list[Phrase]:
    return [words for each in listed.split(",") if (words := tuple(words_of(each)))]

"""From words to reads."""

import json
from collections.abc import Sequence

from vita_pipeline.reads.fulltext import Text, rank_texts, search_words
from vita_pipeline.reads.model import Entry
from vita_pipeline.reads.subjects import Subjects

_NAMED = 6.0  # as much as one rare word of a read's name
_RAW = 0.6  # rows and a vendor's answers rank below the read that words the same thing
_MOST_HINTED = 4


def rank(entries: Sequence[Entry], words: str, subjects: Subjects) -> list[tuple[Entry, str]]:
    """The best first, each with a hint at the arguments that the words name."""
    texts = [Text(e.name.replace("_", " "), e.keywords, e.description) for e in entries]
    scores = {
        entries[place].name: score * (_RAW if entries[place].is_raw else 1)
        for place, score in rank_texts(texts, words)
    }
    hints = {}
    for name, key, values in (
        ("marker", "name", subjects.markers),
        ("labs", "group", subjects.panels),
        ("lift", "name", subjects.lifts),
        ("metric", "name", subjects.metrics),
        ("sessions", "sport", subjects.sports),
    ):
        if values:
            scores[name] = scores.get(name, 0) + _NAMED
            each = (json.dumps({key: value}) for value in values[:_MOST_HINTED])
            hints[name] = f"For these words: {' or '.join(each)}."
    for name in set(subjects.reads) | {"_".join(search_words(words))}:
        scores[name] = scores.get(name, 0) + 2 * _NAMED
    found = sorted((e for e in entries if e.name in scores), key=lambda e: -scores[e.name])
    return [(entry, hints.get(entry.name, "")) for entry in found]

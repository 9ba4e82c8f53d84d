"""The questions, and the place at which search puts each one's right item.

The labels are model-labelled. A hit is right if its snippet shows one of the texts under `holds`
and, where `days_ago` is given, it is of that day. `{month:N}` and `{year:N}` are of N days ago.
"""

import csv
import re
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from vita_pipeline.home import Home
from vita_pipeline.home.settings import load_settings
from vita_pipeline.recall.search.finding import search
from vita_pipeline.recall.search.model import Hit

SETS = sorted(Path(__file__).parent.glob("*.tsv"))
TOP = 5
_FORMATS = {"month": "%B", "year": "%Y"}


class Question(NamedTuple):
    text: str
    day: date | None
    holds: list[str]

    def is_answered_by(self, hit: Hit) -> bool:
        is_shown = any(each.casefold() in hit.snippet.casefold() for each in self.holds)
        return is_shown and self.day in (None, hit.date)


def load_questions(path: Path, today: date) -> list[Question]:
    def filled(found: re.Match[str]) -> str:
        return (today - timedelta(days=int(found[2]))).strftime(_FORMATS[found[1]])

    with path.open(encoding="utf-8", newline="") as file:
        return [
            Question(
                re.sub(r"\{(\w+):(\d+)\}", filled, row["question"]),
                today - timedelta(days=int(row["days_ago"])) if row["days_ago"] else None,
                row["holds"].split(" | "),
            )
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def places(home: Home, path: Path) -> dict[str, int | None]:
    """From 1; None where the right item is not among the top five."""
    found = {}
    for question in load_questions(path, load_settings(home).today()):
        hits = enumerate(search(home, question.text, limit=TOP).hits, 1)
        found[question.text] = next((at for at, hit in hits if question.is_answered_by(hit)), None)
    return found

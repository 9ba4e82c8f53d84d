"""A name that was found in a text, and the catalogue of words."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import tomli

Kind = Literal["people", "projects", "topics"]
KINDS: tuple[Kind, ...] = ("people", "projects", "topics")
GROUPS = ("body", "symptoms", "intake")


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    name: str
    said: str  # as it stands in the text
    start: int = 0
    days_needed: int | None = 1  # on how many it must be said to get a file; None: it never does
    is_proper: bool = False  # a name of its own, which is then looked for in every text
    role: str = ""  # of a person

    @property
    def end(self) -> int:
        return self.start + len(self.said)

    def overlaps(self, other: "Finding") -> bool:
        return self.start < other.end and other.start < self.end


@cache
def catalogue() -> dict[str, Any]:
    return tomli.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(catalogue()["words"][name].split())


@cache
def catalogue_names() -> frozenset[str]:
    return frozenset(name.casefold() for group in GROUPS for name in catalogue()[group])


def split(names: str) -> list[str]:
    return [each.strip() for each in names.split(",") if each.strip()]

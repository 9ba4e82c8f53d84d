"""What an answer rests on."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from vita_pipeline.claims.manifest import Read
from vita_pipeline.reads.catalogue import ENTRIES
from vita_pipeline.trends.markdown import listed, source_label

_MOST_FILES_NAMED = 3
_OF_THE_BIBLIOGRAPHY = ("citation", "bibliography")


@dataclass(frozen=True, slots=True)
class Place:
    source_file: str
    page: int | None


@dataclass(frozen=True, slots=True)
class Source:
    read: str
    arguments: dict[str, Any]
    files: list[Place]

    @property
    def label(self) -> str:
        files = [source_label(each.source_file, each.page) for each in self.files]
        if files:
            return listed(files, most=_MOST_FILES_NAMED)
        pairs = (f"{key}={shlex.quote(str(value))}" for key, value in self.arguments.items())
        command = " ".join(["vita read", self.read, *pairs])
        return f"`{command}`" if self.read in ENTRIES else self.arguments.get("subject", self.read)


@dataclass(frozen=True, slots=True)
class Citation:
    key: str
    title: str
    doi: str


def sources_of(reads: Sequence[Read], text: str) -> list[Source]:
    """Of a read's dated rows, those whose day the text gives; if it gives none, all."""
    sources = []
    for read in {e.id: e for e in reads if e.name not in _OF_THE_BIBLIOGRAPHY}.values():
        rows = [row for row in read.rows if isinstance(row.get("source_file"), str)]
        rows = [row for row in rows if str(row.get("date", "")) in text] or rows
        places = dict.fromkeys(Place(row["source_file"], _page(row)) for row in rows)
        source = Source(read.name, read.arguments, [*places])
        sources += [source] * (source not in sources)
    return sources


def _page(row: dict[str, Any]) -> int | None:
    return page if isinstance(page := row.get("page"), int) else None

"""`memory/briefs/`: a JSON file for each edition, and a page for each day."""

import json
import re
from datetime import date
from pathlib import Path

from vita_pipeline.coach.briefs.model import VERSION, Edition
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import refuse_newer, write_atomically

_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(?:\+(\d+))?\.json")


class DamagedEditionError(VitaError):
    pass


def edition_files(home: Home, day: date) -> list[Path]:
    return [path for (own, _), path in _files(home, f"{day}*.json") if own == str(day)]


def next_number(home: Home, day: date) -> int:
    """A damaged edition keeps its number, because it may have been sent."""
    return max((number + 1 for (_, number), _ in _files(home, f"{day}*.json")), default=0)


def load_day(home: Home, day: date) -> tuple[list[Edition], list[str]]:
    """Those that can be read, and what is wrong with any other."""
    editions, problems = [], []
    for path in edition_files(home, day):
        try:
            editions.append(load_edition(path))
        except DamagedEditionError as error:
            problems.append(str(error))
    return editions, problems


def load_last(home: Home, day: date) -> Edition | None:
    """The newest that can be read, of that day or before."""
    for (own, _), path in reversed(_files(home, "*.json")):
        if own <= str(day):
            try:
                return load_edition(path)
            except DamagedEditionError:
                continue
    return None


def store(home: Home, edition: Edition) -> None:
    write_atomically(home.briefs / f"{edition.key}.json", edition.model_dump_json(indent=1) + "\n")


def write_page(home: Home, editions: list[Edition]) -> None:
    """Only ever by adding to it, so that a note which the person wrote there stays."""
    path = home.briefs / f"{editions[0].date}.md"
    page = path.read_text("utf-8", "surrogateescape") if path.exists() else ""
    marked = ((f"<!-- vita:brief {each.key} -->", each.markdown) for each in editions)
    if missing := [f"{mark}\n{text}\n" for mark, text in marked if mark not in page]:
        write_atomically(path, "\n".join(filter(None, [page, *missing])))


def _files(home: Home, pattern: str) -> list[tuple[tuple[str, int], Path]]:
    named = ((_NAME.fullmatch(path.name), path) for path in home.briefs.glob(pattern))
    return sorted(((name[1], int(name[2] or 0)), path) for name, path in named if name)


def load_edition(path: Path) -> Edition:
    try:
        stored = json.loads(path.read_bytes())
        refuse_newer(path, stored["version"], known=VERSION)
        return Edition.model_validate(stored)
    except (ValueError, KeyError, TypeError):
        raise DamagedEditionError(
            f"{path} is damaged. Its text is in the day's .md file beside it. Restore it from "
            "the home's git."
        ) from None

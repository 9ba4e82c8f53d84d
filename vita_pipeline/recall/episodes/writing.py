"""Write each day's digest, and keep what the person did to it."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pydantic import BaseModel

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.settings import Person
from vita_pipeline.recall.entities.following import WRITTEN, load_state, save_state
from vita_pipeline.recall.entities.lines import Line, line_of
from vita_pipeline.recall.entities.material import Material
from vita_pipeline.recall.entities.sheets import (
    VERSION,
    Sheet,
    Written,
    drop_empty,
    load_sheet,
    merge,
)
from vita_pipeline.recall.episodes.files import ABOUT, episode_path, episodes_folder
from vita_pipeline.recall.episodes.workouts import read_workouts
from vita_pipeline.recall.notes import Passage
from vita_pipeline.trends.markdown import escape

_HEADINGS = _WORDS, _PASSED_ON, _DOCUMENTS, _DAY, _COACH = (
    "## In your words",
    "## Passed on",
    "## Documents",
    "## Training and food",
    "## From the coach",
)
_OF_BRIEFS = ("Today", "Your coach")  # its figures may be corrected later, so they stay there
_OF_THE_LOG = ("Hold:", "Why:", "Ended:", "Flag:", "Commit:", "Deload:")
_MOST_CHARS = 1500


class _Record(Written):
    made_of: str = ""  # while this holds, the file is not opened


class _Records(BaseModel):
    days: dict[str, _Record] = {}
    deleted: list[str] = []


def write_episodes(
    home: Home, material: Material, names: Mapping[dt.date | None, set[str]], person: Person
) -> tuple[int, list[str]]:
    """How many files changed, and what is wrong with any that could not."""
    records = load_state(home, episodes_folder(home) / WRITTEN, _Records)
    wanted = _by_day(material, read_workouts(home, person))
    changed, problems = 0, []
    for key in sorted({*wanted, *records.days} - {*records.deleted}):
        day, lines = dt.date.fromisoformat(key), wanted.get(key, [])
        if lines and (own := sorted(names.get(day, ()))):
            lines.insert(0, Line("about", "", ABOUT + escape(" · ".join(own))))
        try:
            changed += _write(home, day, lines, records, material.held)
        except VitaError as error:
            problems.append(str(error))
    save_state(episodes_folder(home) / WRITTEN, records)
    return changed, problems


def _write(
    home: Home, day: dt.date, lines: list[Line], records: _Records, held: tuple[str, ...]
) -> bool:
    path, key = episode_path(home, day), str(day)
    is_there = path.exists() or path.is_symlink()
    if key in records.days and not is_there:
        del records.days[key]
        records.deleted = sorted({*records.deleted, key})
        return False
    record, made_of = records.days.get(key, _Record()), fingerprint([each.text for each in lines])
    if record.made_of == made_of:
        return False
    head = [f"# {day:%A} {day.day} {day:%B %Y}", "", f"<!-- vita:episode {VERSION} -->"]
    sheet = load_sheet(home, path) if is_there else Sheet([*head])
    merge(sheet, record, lines, held)
    if sheet.lines != sheet.as_read:
        drop_empty(sheet, _HEADINGS)
        while sheet.lines[1:3] == ["", ""]:  # left by the line of names
            del sheet.lines[1]
    if not record.dropped and [e for e in sheet.lines if e.strip()] == [head[0], head[2]]:
        path.unlink(missing_ok=True)
        records.days.pop(key, None)
        return is_there
    is_changed = sheet.save(path)
    record.made_of = "" if record.lines.keys() - {each.id for each in lines} else made_of
    records.days[key] = record
    return is_changed


def _by_day(material: Material, workouts: list[Passage]) -> dict[str, list[Line]]:
    days: dict[str, dict[str, Line]] = defaultdict(dict)
    passages = [*workouts, *material.passages, *(each.passage for each in material.reports)]
    spoken = {e.day for e in _once(passages) if _heading(e) in (_WORDS, _PASSED_ON, _DOCUMENTS)}
    for passage in _once(passages):
        if passage.day and passage.day in spoken:
            for text in _texts(passage):
                cut = text[:_MOST_CHARS].rpartition(" ")[0] or text[:_MOST_CHARS]
                shown = text if len(text) <= _MOST_CHARS else f"{cut} …"
                own = replace(passage, about="") if passage.kind == "brief" else passage
                line = line_of(own, shown, _heading(passage), is_dated=False)
                days[str(passage.day)].setdefault(line.id, line)
    return {
        day: sorted(lines.values(), key=lambda each: _HEADINGS.index(each.heading))
        for day, lines in days.items()
    }


def _once(passages: list[Passage]) -> Iterator[Passage]:
    """An app repeats an exercise's note in every workout."""
    seen = set()
    for each in passages:
        if each.kind != "workout_note" or (each.about, each.text) not in seen:
            seen.add((each.about, each.text))
            yield each


def _heading(passage: Passage) -> str:
    if passage.kind in ("meal", "Workout"):
        return _DAY
    others = {"client": _PASSED_ON, "document": _DOCUMENTS, "coach": _COACH}
    return others.get(passage.voice, _WORDS)


def _texts(passage: Passage) -> list[str]:
    if passage.kind == "brief":
        return [passage.text] * (passage.about in _OF_BRIEFS)
    if passage.kind == "training_log":
        lines = passage.text.split("\n")
        return [e for e in lines if passage.voice == "person" or e.startswith(_OF_THE_LOG)]
    return [passage.text]

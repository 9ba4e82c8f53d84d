"""Compare the log with what was known of it, to learn what the person added, changed or deleted."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher

from vita_pipeline.home import Home, VitaError
from vita_pipeline.journal.training_log.forms import labelled
from vita_pipeline.journal.training_log.index import Index, Known, load_index, log_lock, save_index
from vita_pipeline.journal.training_log.lines import Line, Log, digest, read_log
from vita_pipeline.training.planning.logged.lifts import Lifts
from vita_pipeline.training.planning.logged.understanding import (
    CHANGED_PROSE,
    Reading,
    is_same_hold,
)

_ALIKE = 0.6  # Our choice: so much of a line is left after an edit.
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


@dataclass(frozen=True, slots=True)
class Looked:
    log: Log
    index: Index  # as the log now stands
    unparsed: list[tuple[Line, Known]]


def look(home: Home, today: date, lifts: Lifts) -> Looked:
    """Notes when each new line was first seen, so that it means the same on every later day."""
    before = load_index(home)
    looked = compare_log(home, today, lifts, before)
    is_past = today < max(before.entries, default=today)
    # An editor may have emptied the file for a moment, as it saves.
    is_empty = not looked.log.lines and not looked.log.has_header
    if looked.index != before and not is_past and not is_empty:
        with suppress(OSError), log_lock(home):
            looked = compare_log(home, today, lifts, load_index(home))
            with suppress(VitaError):  # a home that cannot be written can still be planned from
                save_index(home, looked.index)
    return looked


def compare_log(home: Home, today: date, lifts: Lifts, before: Index) -> Looked:
    """Writes nothing."""
    log, index = read_log(home), Index.model_validate(before.model_dump())
    reading = Reading(home, today, lifts, before, index.known)
    new, gone = _match(log, index)
    pinned = {digest(each.text): each for each in index.known if each.role == "unparsed"}
    trimmed = {id(each) for each in gone if each.is_own and each.day not in log.days}
    gone = [each for each in gone if id(each) not in trimmed]
    index.known[:] = [e for e in index.known if e.role != "unparsed" and id(e) not in trimmed]
    unread, changed = list[tuple[Line, str]](), set[str]()
    for line in new:
        try:
            known, old = reading.understand(line, gone)
        except ValueError as error:
            unread.append((line, str(error)))
            continue
        if old and known:
            changed |= {*_NUMBER.findall(known.text)} - {*_NUMBER.findall(old.text)}
            for each in (gone, index.known):
                each[:] = [other for other in each if other is not old]
        index.known += [known] if known else []
    unparsed = []
    for line, problem in unread:
        is_prose = problem == CHANGED_PROSE and line.day in index.entries
        if is_prose and line.day and changed & {*_NUMBER.findall(line.text)}:
            index.entries[line.day].prose.append(digest(line.text))  # the same correction again
            continue
        known = reading.unparsed(line, problem, pinned.get(digest(line.text)))
        # The hold that it stood for stays as it was, until the line is mended.
        for old in [each for each in gone if _became(each, known)]:
            known.lifts = known.lifts or old.lifts
            gone[:] = [each for each in gone if each is not old]
        unparsed.append((line, known))
    for old in gone:
        _drop(old, index, log, reading, gone)
    index.known += [known for _, known in unparsed]
    return Looked(log, index, unparsed)


def _match(log: Log, index: Index) -> tuple[list[Line], list[Known]]:
    """The lines that are not known, and what is known and has no line."""
    waiting: dict[str, list[Known]] = defaultdict(list)
    for known in (each for each in index.known if each.role not in ("deleted", "unparsed")):
        waiting[digest(known.text)].append(known)
    prose = {each for entry in index.entries.values() for each in entry.prose}
    lines = [(line, mark) for line in log.lines if (mark := digest(line.text)) not in prose]
    for is_moved in (False, True):
        left = []
        for line, mark in lines:
            at = next((n for n, e in enumerate(waiting[mark]) if is_moved or e.day == line.day), -1)
            if at < 0:
                left.append((line, mark))
            else:
                waiting[mark].pop(at).day = line.day
        lines = left
    return [line for line, _ in lines], [each for own in waiting.values() for each in own]


def _became(old: Known, unparsed: Known) -> bool:
    if old.role not in ("hold", "progress") or old.day != unparsed.day:
        return False
    if unparsed.lifts:
        return old.lifts[0] in unparsed.lifts
    is_labelled = labelled(unparsed.text)[0] in ("hold", "progress")
    return is_labelled or SequenceMatcher(None, old.text, unparsed.text).ratio() >= _ALIKE


def _drop(old: Known, index: Index, log: Log, reading: Reading, gone: list[Known]) -> None:
    """A hold ends with its line, or with VITA's latest word on it.

    A whole entry that is gone was trimmed, or lost to an editor that had the file open. That
    must not end a hold that the person never meant to end.
    """
    same = [each for each in index.known if each is not old and is_same_hold(each, old)]
    if not any(each is old for each in index.known):
        return
    index.known[:] = [each for each in index.known if each is not old]
    if old.role not in ("hold", "progress"):
        return
    stays = [each for each in same if not any(each is other for other in gone)]
    begun = [each for each in stays if each.role == "hold"]
    if old.role == "hold" and old.is_added:
        for each in same if not begun else ():
            each.role, each.is_own = "told", True
        return
    later = [e for e in stays if (e.day or date.min) > (old.day or date.min)]
    is_last = not any(old.role == "progress" or each.role == "hold" for each in later)
    is_ended = any(each.role == "deleted" and each.seen == reading.today for each in same)
    if is_last and not is_ended and (old.day is None or old.day in log.days):
        changes = {"role": "deleted", "is_own": False, "seen": reading.today}
        overrules = sorted({*old.overrules, *reading.entries_on(old.lifts[0])})
        index.known.append(old.model_copy(update=changes | {"overrules": overrules}))

"""Append to the training log: the day's entry, and single flags and commitments."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from vita_pipeline.coach.memory.noting import Item, at_load, ends_of, items_of, quoted
from vita_pipeline.coach.memory.standing import Standing, load_standing
from vita_pipeline.home import Home, VitaError, snapshots
from vita_pipeline.home.files import read_cache, write_atomically
from vita_pipeline.home.settings import load_settings
from vita_pipeline.journal.training_log.forms import labelled
from vita_pipeline.journal.training_log.index import (
    Known,
    Role,
    Written,
    index_file,
    load_index,
    log_lock,
    save_staged_index,
    stage_index,
)
from vita_pipeline.journal.training_log.lines import HEADER, append_lines, defused, digest, read_log
from vita_pipeline.training.planning.core.holds import Held
from vita_pipeline.training.planning.logged.lifts import Lifts
from vita_pipeline.training.planning.logged.looking import Looked, look
from vita_pipeline.training.planning.logged.understanding import (
    is_same_hold,
    items_called,
    open_items,
)
from vita_pipeline.training.planning.pauses import Correction

_MOST_SAID = 12
_KEPT_NOTES = 3  # briefs; the next one is compared with the last alone


def remember(home: Home, today: date, said: list[str], flags: list[str]) -> list[str]:
    """Append the day's entry unless it has one, and commit. Gives warnings, and never raises.

    `flags` are those of the brief, which finds them anew each day. They stay on no list here.
    """
    try:
        with log_lock(home):
            save_staged_index(home)
            if not _is_briefed(home, today):
                _append_entry(home, load_standing(home, today), said, flags)
    except (VitaError, OSError) as error:
        return [f"The training log has no entry for {today}. {error}"]
    return _commit(home, today)


def add_commitment(home: Home, today: date, words: str, by: date | None = None) -> list[str]:
    """Raises `VitaError` for a refusal and gives warnings, as do the next two.

    None of them can begin or end a hold: that is the person's to decide.
    """
    if by and by < today:
        raise VitaError(f"Nothing was logged: {by} has passed.")
    return _add(home, today, "commit", words, by)


def add_flag(home: Home, today: date, words: str) -> list[str]:
    return _add(home, today, "flag", words, None)


def close_item(
    home: Home, today: date, words: str, reason: str, *, is_reversal: bool = False
) -> list[str]:
    """End the one open flag or commitment that has these words."""
    if not (why := defused(reason).rstrip(".")):
        raise VitaError("Nothing was logged: give the reason.")
    with log_lock(home):
        looked = look(home, today, Lifts(home, today))
        if len(found := items_called(defused(words), looked.index.known)) != 1:
            raise VitaError(
                f"Nothing was logged: {'more than one' if found else 'no'} open flag or commitment "
                f"has the words {quoted(defused(words))}. Only you end a hold, in the log or with "
                "`vita plan hold LIFT --end`."
            )
        text = f"{'Reversed' if is_reversal else 'Ended'}: {found[0].words}, because {why}"
        line = _own("closed", text, today)
        line.words, line.reason = found[0].words, why
        _append(home, today, looked, [line])
    return _commit(home, today)


def _add(home: Home, today: date, role: Role, words: str, by: date | None) -> list[str]:
    if not (words := defused(words).rstrip(" .!")):
        raise VitaError("Nothing was logged: there are no words.")
    line = _own(role, f"{role.capitalize()}: {words}{f' by {by}' * bool(by)}", today)
    line.words, line.since, line.until = words, today, by
    with log_lock(home):
        looked = look(home, today, Lifts(home, today))
        if all(digest(e.text) != digest(line.text) for e in open_items(looked.index.known)):
            _append(home, today, looked, [line])
    return _commit(home, today)


def _own(role: Role, text: str, today: date) -> Known:
    return Known(role=role, text=text, day=today, seen=today, is_own=True)


def _is_briefed(home: Home, today: date) -> bool:
    """The log itself tells, if a kill came between it and its index."""
    if (entry := load_index(home).entries.get(today)) and entry.is_briefed:
        return True
    return any(e.day == today and labelled(e.text)[0] == "prose" for e in read_log(home).lines)


def _append_entry(home: Home, standing: Standing, said: list[str], flags: list[str]) -> None:
    today, index, items = standing.today, standing.looked.index, items_of(standing)
    noted = {digest(each.note.sentence) for each in items}
    lines: list[Known | str] = []
    for label, sentences in (("Said", said), ("Flagged", flags)):
        own = [defused(each) for each in sentences if digest(each) not in noted]
        lines += [f"{label}: {each}" for each in [*filter(None, dict.fromkeys(own))][:_MOST_SAID]]
    lines += [line for each in items for line in _lines_of(each, standing)]
    entry, last = index.entries.setdefault(today, Written()), index.briefed_before(today)
    # What a mistake in a file hides today is still to be compared with tomorrow.
    hidden = index.entries[last].notes if last and standing.problems else {}
    entry.is_briefed, entry.notes = True, hidden | {each.note.key: each.noted for each in items}
    done = standing.coach.situation.exposures.values() if standing.coach else ()
    lifted = (own[-1].exercise for own in done if own[-1].date == today)
    entry.lifted = [standing.names.shown(each) for each in lifted]
    for day in sorted(day for day, each in index.entries.items() if each.notes)[:-_KEPT_NOTES]:
        index.entries[day].notes = {}
    _append(home, today, standing.looked, lines or ["Said: nothing new."])


def _lines_of(item: Item, standing: Standing) -> Iterator[Known | str]:
    note = item.note
    if item.held:
        yield from _hold_lines(item.held, standing)
    elif note.kind == "ended":
        text = f"Ended: {defused(note.about)}, because {defused(item.why)}"
        yield _own("told", text, standing.today)
    elif note.kind in ("flag", "commitment"):
        yield f"Still open: {defused(note.words)}{' (overdue)' * item.is_overdue}"
    elif note.kind == "deload":
        yield f"Deload clock: {note.sentence}"
    elif note.lifts:
        yield f"Flagged: a line that cannot be read pauses {defused(', '.join(note.lifts))}."


def _hold_lines(held: Held, standing: Standing) -> Iterator[Known | str]:
    """A hold's line is written once, and again only if a file or a note gave it new terms."""
    hold, today, name = held.hold, standing.today, standing.name_of(held)
    line = _own("hold", f"{defused(name)}{at_load(standing, held)} {ends_of(held)}", today)
    line.lifts, line.since, line.until = [name], hold.since, hold.until
    line.load, line.unit = abs(held.load) if held.load else None, standing.unit
    line.clean_sessions, line.reason = hold.needed, hold.reason
    same = [each for each in standing.looked.index.known if is_same_hold(each, line)]
    terms = {"load", "clean_sessions", "until"}
    begun = [each for each in same if each.role == "hold"]
    is_told = begun and begun[-1].model_dump(include=terms) == line.model_dump(include=terms)
    if begun and (isinstance(hold, Correction) or (is_told and same[-1].role != "deleted")):
        line.role, line.is_added = "progress", begun[-1].is_added
        line.overrules = begun[-1].overrules
        is_counted = hold.needed and standing.coach
        line.text = f"Still held: {line.text}{f' ({len(held.clean)} so far)' * bool(is_counted)}"
        yield line
        return
    line.text = f"Hold: {line.text}{f', from {hold.since}' * (hold.since != today)}"
    yield line
    if hold.reason:
        yield f"Why: {'your note ' * bool(held.note)}{quoted(defused(hold.reason))}"


def _append(home: Home, today: date, looked: Looked, lines: Sequence[Known | str]) -> None:
    """The log first: an index that ran ahead of it would take its lines for deleted."""
    log, index = read_log(home), load_index(home)  # These refuse a newer format.
    is_open = bool(log.lines) and log.lines[-1].day == today and today in index.entries
    head = [*HEADER, ""] * (not log.has_header)
    head += [f"## {today}", ""] * (not is_open or bool(head))
    texts = [f"- {each if isinstance(each, str) else each.text}" for each in lines]

    def stage(written: list[str], content: bytes) -> None:
        entry = looked.index.entries.setdefault(today, Written())
        for line, text in zip(lines, written[len(head) :], strict=True):
            if isinstance(line, str):
                entry.prose.append(digest(text))
            else:
                looked.index.known.append(line.model_copy(update={"text": text}))
        looked.index.known.sort(key=lambda each: each.role == "unparsed")
        stage_index(home, looked.index, content)

    append_lines(home, [*head, *texts], stage)
    save_staged_index(home)


def _commit(home: Home, today: date) -> list[str]:
    paths = [home.training_log, index_file(home), *sorted(home.briefs.glob(f"**/{today}*"))]
    mark, state = home.cache / "committed.json", [_state_of(each) for each in paths]
    if read_cache(mark).get("files") == state and snapshots.is_own(home):
        return []
    if warning := snapshots.commit(home, paths, f"Add the coach's entry of {today}"):
        return [warning]
    with suppress(VitaError):  # without the mark, the next call compares with the repository
        if load_settings(home).snapshots.enabled:
            write_atomically(mark, json.dumps({"files": state}))
    return []


def _state_of(path: Path) -> str:
    with suppress(OSError):
        status = path.stat()
        return f"{path.name} {status.st_size} {status.st_mtime_ns}"
    return ""

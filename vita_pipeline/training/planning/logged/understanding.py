"""What a line that VITA has not seen before means."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.journal.training_log import forms
from vita_pipeline.journal.training_log.index import Index, Known
from vita_pipeline.journal.training_log.lines import Line, digest
from vita_pipeline.store.generations import current_generation
from vita_pipeline.training.planning.logged.holds import OF_HOLDS, entry_digest
from vita_pipeline.training.planning.logged.lifts import Lifts
from vita_pipeline.training.planning.pauses import load_holds, load_written_deloads

_DAY = timedelta(days=1)
CHANGED_PROSE = "it only tells what VITA said, so changing it corrects nothing"
_NO_FORM = "it is in none of the forms that the log's header lists"


def is_same_hold(one: Known, other: Known) -> bool:
    is_hold = one.role in OF_HOLDS and other.role in OF_HOLDS
    return is_hold and (one.lifts, one.since) == (other.lifts, other.since)


def open_items(known: Sequence[Known]) -> list[Known]:
    """The flags and commitments that no later line has closed."""
    items: dict[str, Known] = {}
    for each in known:
        if each.role in ("flag", "commit"):
            items[digest(each.words)] = each
        elif each.role == "closed":
            items.pop(digest(each.words), None)
    return list(items.values())


def items_called(words: str, known: Sequence[Known]) -> list[Known]:
    items = open_items(known)
    words = re.sub(r"(?i)^(?:the )?(?:flag|commitment|commit)\b,?", "", words)
    wanted = set(re.findall(r"\w+", words.casefold())) - {"the", "my", "flag"}
    exact = [each for each in items if digest(each.words) == digest(words)]
    return exact or [
        e for e in items if wanted and wanted <= {*re.findall(r"\w+", e.text.casefold())}
    ]


@dataclass(frozen=True)
class Reading:
    home: Home
    today: date
    lifts: Lifts
    before: Index  # as it was at the last look
    known: list[Known]  # so far

    def understand(self, line: Line, gone: Sequence[Known]) -> tuple[Known | None, Known | None]:
        """With the line that it is an edit of. Raises `ValueError` with what is wrong."""
        label, words = forms.labelled(line.text)
        entry = self.before.entries.get(line.day or date.min)
        is_unrecorded = label == "prose" and not (entry and entry.is_briefed)
        is_title = label is None and line.is_title and not re.search(r"\d", line.text)
        if label == "aside" or is_unrecorded or (is_title and not self.lifts.named_in(words)):
            return None, None
        was_told = label == "ended" and any((e.role, e.day) == ("told", line.day) for e in gone)
        if label == "prose" or (was_told and words.startswith("the ")):
            raise ValueError(CHANGED_PROSE)
        if label is None or not words:
            raise ValueError(_NO_FORM)
        new = Known(role="flag", text=line.text, day=line.day, seen=self.today)
        written_on = self._written_on(line)
        if label in ("hold", "progress"):
            new.role = "hold" if label == "hold" else "progress"
            return self._hold(new, line, forms.read_hold(words, written_on), gone)
        if label == "ended":
            return self._ending(new, line, words), None
        if label == "deload":
            new.role = "deload"
            new.since, new.until, new.reason = forms.read_deload(words, written_on)
            with suppress(VitaError):
                new.overrules = [entry_digest(each) for each in load_written_deloads(self.home)]
        elif label == "commit":
            new.role, new.since = "commit", written_on
            new.words, new.until = forms.read_commitment(words, written_on)
        else:
            new.words, new.since = words, written_on
        return new, None

    def _hold(
        self, new: Known, line: Line, form: forms.HoldForm, gone: Sequence[Known]
    ) -> tuple[Known, Known | None]:
        name = self.lifts.meant(form.lift)
        new.lifts, new.load, new.unit, new.reason = [name], form.load, form.unit, form.reason
        new.clean_sessions, new.until = form.clean_sessions, form.until
        old = self._edited(new, form, gone)
        is_adopted = new.role == "progress" and self._is_newly_dated(line)
        earlier = [e for e in self.known if e.role in ("hold", "progress") and e.lifts == [name]]
        if source := old or (earlier[-1] if is_adopted and earlier else None):
            new.since, new.is_added = source.since, source.is_added
            new.overrules, new.reason = list(source.overrules), new.reason or source.reason
        else:
            new.role, new.is_added = "hold", True
            new.since = form.since or self._first_day(line, name)
        if old and forms.so_far(line.text) not in (None, forms.so_far(old.text)):
            terms = {"load", "clean_sessions", "until"}
            if new.model_dump(include=terms) == old.model_dump(include=terms):
                raise ValueError(
                    "clean sessions are counted from the record; change how many end it"
                )
        if new.until and new.since and new.until < new.since:
            if source or form.since or new.until < self._written_on(line):
                raise ValueError(f"it would end on {new.until}, before it begins")
            new.since = new.until
        last = new.since if source or self._is_newly_dated(line) else None
        new.overrules = sorted({*new.overrules, *self.entries_on(name, last)})
        return new, old

    def _edited(self, new: Known, form: forms.HoldForm, gone: Sequence[Known]) -> Known | None:
        """A line of the same entry and lift that has gone, or was deleted only just now."""
        deleted = [
            each
            for each in self.known
            if each.role == "deleted"
            and (each.seen == self.today or digest(each.text) == digest(new.text))
        ]
        options = [
            each
            for each in (*gone, *deleted)
            if each.role in ("hold", "progress", "deleted")
            and (each.day, each.lifts) == (new.day, new.lifts)
            and form.since in (None, each.since)
        ]
        return min(options, key=lambda each: each.role != new.role, default=None)

    def _ending(self, new: Known, line: Line, words: str) -> Known:
        subject, new.reason = forms.split_reason(words)
        is_of_hold = re.search(r"(?i)\bhold\b", subject)
        items = items_called(subject, self.known)
        exact = [each for each in items if digest(each.words) in (digest(subject), digest(words))]
        problem = "no open flag or commitment has these words"
        if not exact:
            try:
                name = self.lifts.meant(re.sub(r"(?i) at \d.*", "", subject))
            except ValueError as error:
                problem = str(error) if is_of_hold else f"{error}, and {problem}"
            else:
                new.role, new.lifts, new.is_added = "ended", [name], True
                new.since = self._first_day(line, name)
                last = new.since if self._is_newly_dated(line) else None
                new.overrules = self.entries_on(name, last)
                return new
        if len(items) == 1:
            new.role, new.words = "closed", items[0].words
        elif line.day not in self.before.entries and words.startswith(("the flag", "the commit")):
            new.role, new.is_own = "told", True
        else:
            raise ValueError("several open lines have these words" if items else problem)
        return new

    def unparsed(self, line: Line, problem: str, pinned: Known | None) -> Known:
        lifts = self.lifts.named_in(line.text)
        is_done = any(self.lifts.last_done(name) == self.today for name in lifts)
        return Known(
            role="unparsed",
            text=line.text,
            day=line.day,
            seen=pinned.seen if pinned else self.today,
            since=pinned.since if pinned else self.today + _DAY * is_done,
            lifts=lifts,
            reason=problem,
        )

    def entries_on(self, name: str, last: date | None = None) -> list[str]:
        """Digests of the lift's entries in `holds.toml`, less those begun well after `last`."""
        key, digests = self.lifts.names.key, []
        with suppress(VitaError):
            own = (each for each in load_holds(self.home) if key(each.exercise) == key(name))
            digests = [entry_digest(e) for e in own if last is None or e.since <= last + _DAY]
        return digests

    def _is_newly_dated(self, line: Line) -> bool:
        """It came with its heading, which therefore tells when it was meant."""
        days = {*self.before.entries, *(each.day for each in self.before.known)}
        return line.day is not None and line.day not in days

    def _written_on(self, line: Line) -> date:
        """A line put under an old entry was written after VITA's last, whatever its heading."""
        if line.day and self._is_newly_dated(line):
            return line.day
        least = max(self.before.entries, default=None)
        saved = least or self.today
        if "VITA_NOW" not in os.environ:  # a pinned clock says nothing of a file's time
            moment = datetime.fromtimestamp(self.home.training_log.stat().st_mtime, UTC)
            saved = load_settings(self.home).day_at(moment)
        return min(max(saved, least or saved), self.today)

    def _first_day(self, line: Line, name: str) -> date:
        """Sessions that were on record before the line was written do not count towards it."""
        day = self._written_on(line)
        if self._is_newly_dated(line) or not (done := self.lifts.last_done(name)):
            return day
        entry, record = self.before.entries.get(day), current_generation(self.home)
        if record and record.path.stat().st_mtime <= self.home.training_log.stat().st_mtime:
            return max(day, done + _DAY)
        return day + _DAY * (name in entry.lifted if entry else done == day == self.today)

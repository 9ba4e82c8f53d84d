"""Which passages go into which file."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from vita_pipeline.recall.entities.files import MENTIONS, Entity
from vita_pipeline.recall.entities.finding import people
from vita_pipeline.recall.entities.finding.model import catalogue_names, word_list
from vita_pipeline.recall.entities.following import Record, own_names
from vita_pipeline.recall.entities.gathering import Spot, Thing
from vita_pipeline.recall.entities.lines import Line, line_of
from vita_pipeline.recall.entities.names import Phrases, key_of, sentence_at
from vita_pipeline.recall.notes import Passage

# Our choices.
_WHOLE_CHARS = 300  # of a longer note, only the sentences with the name are quoted
_QUIET_DAYS = 28  # after a word of the coach's, a brief adds no mention for so long
_ACTS = re.compile(r"['’]s\b| (?:said|says|thinks|wants|told|and I|is|was|has|had|\w+ed)\b")


@dataclass(slots=True, eq=False)
class Subject:
    """A file, and what belongs in it."""

    entity: Entity
    record: Record
    things: list[Thing] = field(default_factory=list)
    lines: dict[str, Line] = field(default_factory=dict)  # by id, oldest first
    days: dict[str, dt.date | None] = field(default_factory=dict)  # of each line
    said: dict[str, str] = field(default_factory=dict)  # what it was called, by key
    coached: dt.date = dt.date.min


class _Names:
    def __init__(self, subjects: Sequence[Subject]) -> None:
        self.by_key = {key: e for e in subjects for thing in e.things for key in thing.keys}
        self.given, self.proper = Phrases[tuple[Subject, str]](), Phrases[tuple[Subject, str]]()
        self.roles: dict[str, list[tuple[Subject, dt.date]]] = defaultdict(list)
        for subject in subjects:
            for name in own_names(subject.entity, subject.record):
                # The rules know when `back` is a back.
                if name != subject.entity.name or name.casefold() not in catalogue_names():
                    self.given.add(name, (subject, name))
            for thing in subject.things:
                for name in sorted(thing.proper):
                    self.proper.add(name, (subject, name))
                for role, since in thing.roles.items():
                    self.roles[role].append((subject, since))


def add_mentions(spots: Sequence[Spot], subjects: Sequence[Subject]) -> None:
    names = _Names(subjects)
    for spot in spots:
        places: dict[Subject, list[int]] = defaultdict(list)
        for subject, start, said in _hits(spot, names):
            if (key := key_of(said)) not in subject.record.barred:
                places[subject].append(start)
                if key and (spot.passage.voice == "person" or subject.entity.kind == "people"):
                    subject.said.setdefault(key, " ".join(said.replace(",", " ").split()))
        for subject, starts in places.items():
            _add(subject, spot, starts)


def _add(subject: Subject, spot: Spot, starts: list[int]) -> None:
    passage = spot.passage
    if passage.voice == "coach" and passage.day:
        if passage.kind == "brief" and (passage.day - subject.coached).days < _QUIET_DAYS:
            return
        subject.coached = passage.day
    line = line_of(passage, _quoted(passage, starts), MENTIONS, is_dated=True)
    subject.lines.setdefault(line.id, line)
    subject.days[line.id] = passage.day


def _hits(spot: Spot, names: _Names) -> Iterator[tuple[Subject, int, str]]:
    text, is_document = spot.passage.text, spot.passage.voice == "document"
    for found in spot.findings:
        if subject := names.by_key.get(key_of(found.name)):
            yield subject, found.start, found.said
    for start, end, named in names.given.find(spot.printed or text):
        for subject, name in named:
            if spot.printed:  # one word would be found in each report's small print
                if len(key_of(name).split()) > 1 and subject.entity.kind != "topics":
                    yield subject, 0, ""
            elif _is_meant(subject, name, text, start, end):
                yield subject, start, ""
    if is_document:
        return
    proper = [each for each in spot.findings if each.is_proper]
    for start, end, named in names.proper.find(text):
        is_taken = any(each.start < end and start < each.end for each in proper)
        subject, name = named[0]
        is_one = all(other is subject for other, _ in named)
        if is_one and not is_taken and _is_meant(subject, name, text, start, end):
            yield subject, start, text[start:end]
    if names.roles and not any(each.kind == "people" for each in proper):
        yield from _by_role(spot.passage, names)


def _by_role(passage: Passage, names: _Names) -> Iterator[tuple[Subject, int, str]]:
    """`My physio` is the one physio who has been named by then."""
    for start, end, (role, *_) in people.roles().find(passage.text):
        known = {e for e, since in names.roles.get(role, ()) if since <= (passage.day or since)}
        is_mine = passage.text[:start].lower().endswith("my ")
        is_one = role not in ("companion", "specialist") and passage.voice == "person"
        if len(known) == 1 and is_mine and is_one:
            yield known.pop(), start, passage.text[start - 3 : end].lower()


def _is_meant(subject: Subject, name: str, text: str, start: int, end: int) -> bool:
    """`Will` is no name in `Will try again`, nor `IT` in `it hurt`."""
    said = text[start:end]
    if name.isupper() and len(name) <= 3:
        return said.isupper()
    if subject.entity.kind != "people" or " " in name:
        return True
    if key_of(name) in word_list("also_words"):
        is_first = sentence_at(text, start)[0] == start
        return said[0].isupper() and (not is_first or bool(_ACTS.match(text, end)))
    following = re.match(r" ([^\W\d_]{2,})", text[end:])  # another surname is another person
    is_longer = following and following[1].istitle()
    return not (following and is_longer) or following[1].lower() in word_list("not_names")


def _quoted(passage: Passage, starts: list[int]) -> str:
    text = passage.text
    if len(text) <= _WHOLE_CHARS or (passage.voice == "document" and len(text) < 1000):
        return text
    parts = {}
    for start in sorted(starts):
        first, last = sentence = sentence_at(text, start)
        if sentence not in parts:
            # Cut at spaces, so that no number is left in part.
            begin = max(first, text.rfind(" ", 0, max(start - _WHOLE_CHARS // 2, 0)))
            space = text.find(" ", start + _WHOLE_CHARS, start + 2 * _WHOLE_CHARS)
            end = min(last, space if space > 0 else start + 2 * _WHOLE_CHARS)
            begin = max(begin, start - _WHOLE_CHARS)
            parts[sentence] = "… " * (begin > first) + text[begin:end].strip() + " …" * (end < last)
    return " … ".join(list(parts.values())[:3])

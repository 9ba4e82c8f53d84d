"""Which session a person's words are about, and which of its lifts their concerns bear on."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vita_pipeline.training.model import Match
from vita_pipeline.training.sessions.concerns import Concern, read_concerns
from vita_pipeline.training.sessions.mentions import bears_on, lifts_named, names_a_lift
from vita_pipeline.training.sessions.recordings import Recording
from vita_pipeline.wearables.exercises import Exercises

AFTERMATH_DAYS = 2  # Our choice: a note on a day without a session is about the one before.


@dataclass(frozen=True, slots=True)
class Note:
    """A person's words as they were given. What they mean is worked out anew each time."""

    date: dt.date
    text: str
    sport: str | None = None  # None: whatever was done that day
    where: str = ""  # the file and entry, or the activity
    exercise: str | None = None  # beside which it was typed in an app


def notes_by_match(
    matches: Sequence[Match], recordings: Sequence[Recording], notes: Sequence[Note]
) -> list[list[Note]]:
    """For each match, the notes of its recordings and then those written in the home."""
    by_id = {each.id: each for each in recordings}
    found = [[note for key in e.activities for note in _typed(by_id[key])] for e in matches]
    done, planned = defaultdict(list), defaultdict(list)
    for place, each in enumerate(matches):
        if each.activity_id:
            done[each.date].append(place)
        if each.planned:
            planned[each.planned.date].append(place)
    for note in notes:
        before = (done[note.date - dt.timedelta(days=n + 1)] for n in range(AFTERMATH_DAYS))
        is_of_lifting = names_a_lift(note.text)
        own_day = done[note.date], planned[note.date]
        for places in (*own_day, *before):
            fitting = [n for n in places if note.sport in (None, matches[n].sport)]
            for place in fitting:
                found[place].append(note)
            # Neither a walk nor, if it names a lift, a run keeps a note from the lifting before.
            if any(matches[n].lifts or (matches[n].planned and not is_of_lifting) for n in fitting):
                break
    for place, own in enumerate([*map(list, found)]):
        days = (matches[place].date - dt.timedelta(days=n + 1) for n in range(AFTERMATH_DAYS))
        earlier = [n for day in days for n in done[day]] if own and matches[place].lifts else []
        for other, note in _of_earlier(matches, place, earlier, own):
            found[other] += [note] * (note not in found[other])
    return found


def _of_earlier(
    matches: Sequence[Match], place: int, earlier: Sequence[int], notes: Sequence[Note]
) -> Iterator[tuple[int, Note]]:
    """A concern about a lift that its own session lacks goes to the one before that had it."""
    for note in notes if earlier else ():
        for concern in read_concerns(note.text):
            places = (
                n for n in (place, *earlier) if lifts_named(concern.about, _names(matches[n]))
            )
            if (first := next(places, place)) != place:
                yield first, replace(note, text=concern.words, exercise=None)


def _names(match: Match) -> list[list[str]]:
    return [
        [
            lift.exercise,
            *((lift.planned.exercise, *lift.planned.also_named) if lift.planned else ()),
        ]
        for lift in match.lifts
    ]


def _typed(recording: Recording) -> list[Note]:
    words = [(None, recording.notes), *((each.exercise, each.notes) for each in recording.sets)]
    return [
        Note(recording.date, text, recording.sport, recording.id, exercise)
        for exercise, text in dict.fromkeys(words)
        if text and text.strip()
    ]


def concerns_of(
    match: Match, notes: Sequence[Note], catalogue: Exercises
) -> list[tuple[Note, Concern, list[int]]]:
    """Each with the places, among the match's lifts, of those that it bears on."""
    names = _names(match)
    return [
        (note, concern, bears_on(concern, names, note.exercise, catalogue))
        for note in notes
        for concern in read_concerns(note.text)
    ]


def with_concerns(match: Match, notes: Sequence[Note], catalogue: Exercises) -> Match:
    if not (found := concerns_of(match, notes, catalogue)):
        return match
    lifts = [
        replace(lift, concerns=[*dict.fromkeys(c.words for _, c, on in found if place in on)])
        for place, lift in enumerate(match.lifts)
    ]
    return replace(match, lifts=lifts, concerns=[*dict.fromkeys(c.words for _, c, _ in found)])

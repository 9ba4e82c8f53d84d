"""The sentences for the brief: what is open, what has ended, and what could not be read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from vita_pipeline.coach.memory.remembered import Kind, Note
from vita_pipeline.coach.memory.standing import Standing
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.journal.training_log.index import Known, Noted
from vita_pipeline.journal.training_log.lines import digest
from vita_pipeline.measures.wording import capital, counted
from vita_pipeline.training.planning.core.holds import Held
from vita_pipeline.training.planning.gym import to_kg
from vita_pipeline.training.planning.logged.understanding import open_items
from vita_pipeline.training.planning.pauses import Correction, Pause
from vita_pipeline.trends.markdown import listed

RECENT = timedelta(weeks=3)
_DAY = timedelta(days=1)
_MOST_QUOTED, _MOST_CHARS = 5, 200
_DONE_IN_THE_LOG = {
    "deleted": "you deleted its line in the training log",
    "ended": "you ended it in the training log",
}


@dataclass(frozen=True, slots=True)
class Item:
    note: Note
    held: Held | None = None  # an open one
    why: str = ""  # it has ended
    is_overdue: bool = False

    @property
    def noted(self) -> Noted:
        state = fingerprint(self.note.words or self.note.sentence, self.note.lifts)
        state = fingerprint(state, "overdue") if self.is_overdue else state
        return Noted(kind=self.note.kind, state=state, about=self.note.about)


def items_of(standing: Standing) -> list[Item]:
    """Today's own entry plays no part, so they are the same before and after it."""
    index = standing.looked.index
    last = index.briefed_before(standing.today)
    before = index.entries[last].notes if last else {}
    items = [*_unparsed(standing), *_open_holds(standing), *_open_items(standing)]
    ended = [*_ended_holds(standing, before, last), *_ended_items(standing, before)]
    if not standing.problems:  # or else a hold may only be out of sight
        ended += _vanished(before, [*items, *ended])
    every = {each.note.key: each for each in (*ended, *items, *_deload(standing))}
    return [
        replace(each, note=replace(each.note, is_news=before.get(key) != each.noted))
        for key, each in every.items()
    ]


def quoted(words: str) -> str:
    """No quotation mark inside can end the quotation."""
    short = words if len(words) <= _MOST_CHARS else f"{words[:_MOST_CHARS].rstrip()}..."
    return f"“{short.translate(str.maketrans('“”', '‘’'))}”"


def at_load(standing: Standing, held: Held) -> str:
    if not held.load:
        return ""
    return f" at {abs(held.load):g} {standing.unit}{' of help' * (held.load < 0)}"


def ends_of(held: Held) -> str:
    needed, until = held.hold.needed, held.hold.until
    ends = [counted(needed, "clean session")] if needed else []
    return f"until {' or '.join([*ends, *[str(until)] * bool(until)])}"


def _key(standing: Standing, held: Held) -> str:
    return f"hold:{standing.names.key(held.hold.exercise)}:{held.hold.since}"


def _open_holds(standing: Standing) -> Iterator[Item]:
    for held in filter(standing.is_open, standing.holds):
        hold, name = held.hold, standing.name_of(held)
        if isinstance(hold, Pause):
            continue
        clean = (len(held.clean), hold.needed) if hold.needed and standing.coach else None
        sentence = f"{name} is on hold{at_load(standing, held)} {ends_of(held)}"
        sentence += f" ({clean[0]} so far)" if clean else ""
        sentence += f", from {hold.since}" if hold.since > standing.today + _DAY else ""
        if held.note:
            sentence += f", after your note {quoted('; '.join(held.note.concerns).rstrip('.'))}"
        elif hold.reason:
            sentence += f"; reason: {quoted(hold.reason.rstrip('.'))}"
        kg = {name: to_kg(held.load, standing.unit)} if held.load is not None else {}
        note = Note(_key(standing, held), f"{sentence}.", "hold", True, f"the hold on {name}")
        is_below = _is_below(standing, held)
        yield Item(replace(note, lifts=(name,), most_kg=kg, may_rise=is_below, clean=clean), held)


def _is_below(standing: Standing, held: Held) -> bool:
    if not standing.coach or held.note or not held.load:
        return False
    key = standing.names.key
    own = (
        e for slot, e in standing.coach.standings() if key(slot.exercise) == key(held.hold.exercise)
    )
    return any(each.last_load < held.load for each in own)


def _ended(key: str, about: str, why: str, lifts: tuple[str, ...] = (), more: str = "") -> Item:
    sentence = f"{capital(about)} has ended: {why}{more}."
    return Item(Note(key, sentence, "ended", True, about, lifts), why=why)


def _ended_holds(standing: Standing, before: dict[str, Noted], last: date | None) -> Iterator[Item]:
    still = {standing.name_of(each) for each in standing.holds if standing.is_open(each)}
    for held in (each for each in standing.holds if not standing.is_open(each)):
        hold, key, name = held.hold, _key(standing, held), standing.name_of(held)
        logged = hold if isinstance(hold, Correction) else None
        # One may begin and end between two entries, or be written down with an earlier date.
        is_new = bool(logged and logged.seen and logged.seen > (last or date.min))
        is_recent = held.last_day >= (last or standing.today - RECENT)
        is_unseen = key not in before and not hold.ended and (is_new or is_recent)
        if not is_unseen and (key not in before or before[key].kind != "hold"):
            continue
        if held.is_met and (not hold.ended or held.clean[-1] <= hold.ended):
            days = listed([str(day) for day in held.clean], most=4)
            why = f"you had {counted(len(held.clean), 'clean session')}, on {days}"
        elif logged and logged.ended_by == "replaced":
            continue
        elif logged and logged.ended_by:
            why = _DONE_IN_THE_LOG[logged.ended_by]
        else:
            why = "you ended it" if hold.ended else f"its last day was {hold.until}"
        is_free = name not in still
        about, more = f"the hold on {name}", ", so the lift may progress again" * is_free
        yield _ended(key, about, why, (name,) * is_free, more)


def _vanished(before: dict[str, Noted], now: list[Item]) -> Iterator[Item]:
    """Those of which not even an ending is left. One that was replaced needs no word."""
    keys, abouts = {e.note.key for e in now}, {e.note.about for e in now}
    for key, noted in before.items():
        if key in keys or noted.about in abouts or not noted.about:
            continue
        if noted.kind == "hold":
            lifts = (noted.about.removeprefix("the hold on "),)
            is_free = not any(lifts[0] in each.note.lifts for each in now)
            why = "what it rested on was removed"
            yield _ended(key, noted.about, why, lifts * is_free)
        elif noted.kind in ("flag", "commitment"):
            yield _ended(key, noted.about, "you changed or deleted its line in the training log")


def _item_note(known: Known) -> Note:
    kind: Kind = "flag" if known.role == "flag" else "commitment"
    words, by = quoted(known.words), f", by {known.until}" * bool(known.until)
    sentence = f"Open {kind} in the training log: {words}{by}."
    about = f"the {kind} {words}"
    return Note(f"item:{digest(known.words)}", sentence, kind, True, about, words=known.words + by)


def _open_items(standing: Standing) -> Iterator[Item]:
    for known in open_items(standing.looked.index.known):
        if not known.until or known.until >= standing.today:
            yield Item(_item_note(known))
        else:
            sentence = (
                f"Overdue commitment in the training log: {quoted(known.words)}, by {known.until}. "
                "It stays until you end it there, or change its date."
            )
            yield Item(replace(_item_note(known), sentence=sentence), is_overdue=True)


def _ended_items(standing: Standing, before: dict[str, Noted]) -> Iterator[Item]:
    known = standing.looked.index.known
    waiting = {digest(each.words): each for each in open_items(known)}
    closings = {digest(each.words): each for each in known if each.role == "closed"}
    for key, noted in before.items():
        mark = key.removeprefix("item:")
        if noted.kind not in ("flag", "commitment"):
            continue
        if mark not in waiting and (closing := closings.get(mark)):
            done = "it was reversed" if closing.text.startswith("Reversed") else "it was closed"
            why = f"; reason: {quoted(closing.reason)}" if closing.reason else ""
            yield _ended(key, noted.about, done + why)


def _unparsed(standing: Standing) -> Iterator[Item]:
    """The newest, and those that pause a lift, come first. The rest are counted."""
    lines = {digest(line.text): (line, known) for line, known in standing.looked.unparsed}
    ranked = sorted(
        lines.values(), key=lambda e: (e[1].seen, bool(e[1].lifts), e[0].number), reverse=True
    )
    for line, known in ranked[:_MOST_QUOTED]:
        sentence = f"VITA cannot read line {line.number} of the training log, {quoted(line.text)}"
        sentence += f": {known.reason}. {_pausing(known.lifts)}"
        key, lifts = f"unparsed:{digest(line.text)}", tuple(known.lifts)
        kg = _paused_at(standing, known.lifts)
        yield Item(Note(key, sentence, "unparsed", True, "", lifts, kg, words=line.text))
    if rest := ranked[_MOST_QUOTED:]:
        paused = list(dict.fromkeys(name for _, known in rest for name in known.lifts))
        sentence = f"VITA cannot read {counted(len(rest), 'more line')} of the training log"
        sentence += ", which `vita log` lists." + f" {_pausing(paused)}" * bool(paused)
        kg = _paused_at(standing, paused)
        yield Item(Note("unparsed:more", sentence, "unparsed", True, "", tuple(paused), kg))


def _paused_at(standing: Standing, lifts: list[str]) -> dict[str, float]:
    pauses = ((standing.name_of(e), e.load) for e in standing.holds if isinstance(e.hold, Pause))
    return {name: to_kg(load, standing.unit) for name, load in pauses if load and name in lifts}


def _pausing(lifts: list[str]) -> str:
    if not lifts:
        return "It names no lift of yours, so nothing is paused."
    return f"Progression of {listed(lifts)} is paused until you mend or remove that."


def _deload(standing: Standing) -> Iterator[Item]:
    if not standing.coach or not (first := standing.coach.clock.next_deload()):
        return
    last = first
    while standing.coach.clock.deload_on(last + _DAY) and (last - first).days < 365:
        last += _DAY
    sentence = f"The next deload is from {first} to {last}."
    if first == standing.today:
        sentence = f"You are in a deload until {last}."
    yield Item(Note("deload", sentence, "deload", True))

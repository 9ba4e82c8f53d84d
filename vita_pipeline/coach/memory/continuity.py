"""Where a draft forgets or contradicts what the coach has committed to."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from math import inf

from vita_pipeline.claims.prescriptions import Prescription, find_prescriptions
from vita_pipeline.claims.sentences import split_sentences
from vita_pipeline.coach.memory import phrases
from vita_pipeline.coach.memory.drops import NEAR_KG, unexplained_drop
from vita_pipeline.coach.memory.remembered import Note, Remembered
from vita_pipeline.coach.memory.standing import load_standing
from vita_pipeline.home import Home
from vita_pipeline.journal.training_log.forms import count_of
from vita_pipeline.journal.training_log.lines import digest
from vita_pipeline.training.planning.logged.lifts import Lifts

_PLATE_KG = 2.5  # by which a plan may fall short of a hold's load
_LEFT_OUT = "It leaves out what the training log has:"


@dataclass(frozen=True, slots=True)
class Breach:
    sentence: str | None  # None: the draft leaves something out
    fault: str
    mend: str  # a true sentence, to stand in its place or be added
    key: str = ""  # of the note that is left out


@dataclass(frozen=True, slots=True)
class _Clause:
    sentence: str
    text: str  # without quotations
    lifts: list[str]  # that it names, or that were last named on its line
    names_a_lift: bool  # its sentence does


def find_breaches(home: Home, draft: str, remembered: Remembered, today: date) -> list[Breach]:
    """One for each faulty sentence, then one for each thing left out. No reason lifts a hold."""
    notes, lifts = remembered.notes, Lifts(home, today)
    held = [name for each in notes for name in each.lifts]
    told = {digest(e.sentence[a:b]) for e in notes for a, b in split_sentences(e.sentence)}
    clauses = list(_clauses(draft, lifts, held))
    found = [_contradiction(each, notes) for each in clauses]
    found += _of_loads(home, find_prescriptions(home, draft, today), notes, lifts, today)
    faulty: dict[str, Breach] = {}
    for breach in filter(None, found):
        if breach.sentence and digest(breach.sentence) not in told:
            faulty.setdefault(breach.sentence, breach)
    kept = [each for each in clauses if each.sentence not in faulty]
    mends = {each.mend for each in faulty.values()}
    dropped = [
        Breach(None, f"{_LEFT_OUT} {note.sentence}", note.sentence, note.key)
        for note in notes
        if note.sentence not in mends and note.sentence not in draft and _is_dropped(note, kept)
    ]
    return [*faulty.values(), *dropped]


def _clauses(draft: str, lifts: Lifts, held: list[str]) -> Iterator[_Clause]:
    named, at = list[str](), 0
    for start, end in split_sentences(draft):
        named, at, sentence = named * ("\n" not in draft[at:start]), end, draft[start:end]
        texts = phrases.CLAUSE.split(phrases.QUOTATION.sub("", sentence).replace("*", ""))
        owns = [lifts.named_in(text, also=held) for text in texts]
        named = next(filter(None, owns), named)
        for text, own in zip(texts, owns, strict=True):
            named = own or named * (not phrases.OTHER_SUBJECT.search(text))
            yield _Clause(sentence, text, named, any(owns))


def _holding(name: str, notes: list[Note]) -> list[Note]:
    """The lightest first."""
    own = (each for each in notes if each.kind in ("hold", "unparsed") and name in each.lifts)
    return sorted(own, key=lambda each: (each.most_kg.get(name, inf), each.kind))


def _contradiction(clause: _Clause, notes: list[Note]) -> Breach | None:
    sentence, text = clause.sentence, clause.text
    for name in clause.lifts:
        if holding := _holding(name, notes):
            if fault := _against_hold(clause, holding) or _against_load(clause, name, holding[0]):
                return Breach(
                    sentence, f"It {fault}, but: {holding[0].sentence}", holding[0].sentence
                )
        elif phrases.asserts(phrases.IS_HELD, text, sentence, may_wait=True) and not any(
            _holding(other, notes) for other in clause.lifts
        ):
            ended = (each.sentence for each in notes if each.kind == "ended" and name in each.lifts)
            mend = next(ended, f"{name} is not on hold.")
            return Breach(sentence, f"It says that {name} is on hold, but: {mend}", mend)
    if (hold := next((e for e in notes if e.kind == "hold"), None)) and _waives(clause, notes):
        return Breach(sentence, f"It sets a hold aside, but: {hold.sentence}", hold.sentence)
    for note in (each for each in notes if each.kind in ("commitment", "flag")):
        is_undone = phrases.asserts(phrases.UNDOES, text, sentence)
        is_meant = phrases.speaks_of(note.words, text) and not phrases.UNDOES.search(note.words)
        if is_undone and is_meant and not phrases.REASON.search(sentence):
            return Breach(sentence, f"It drops {note.about} with no reason.", note.sentence)
    return None


def _waives(clause: _Clause, notes: list[Note]) -> bool:
    """A hold without its lift, which the reader takes for any that is in force."""
    text, sentence = clause.text, clause.sentence
    if phrases.asserts(phrases.SETS_ASIDE, text, sentence):
        return not clause.names_a_lift or any(_holding(name, notes) for name in clause.lifts)
    may_mean_another = clause.lifts or any(each.kind == "ended" and each.lifts for each in notes)
    is_over = phrases.THE_HOLD.search(text) and phrases.asserts(phrases.IS_OVER, text, sentence)
    return bool(is_over) and not may_mean_another


def _against_hold(clause: _Clause, holding: list[Note]) -> str | None:
    if phrases.asserts(phrases.IS_OVER, clause.text, clause.sentence):
        return "says that a hold is over"
    may_rise = all(each.may_rise for each in holding)
    if not may_rise and phrases.asserts(phrases.ADDS_WEIGHT, clause.text, clause.sentence):
        return "says to add weight"
    needed = {each.clean[1] for each in holding if each.clean}
    stated = phrases.UNTIL_CLEAN.search(clause.text)
    if stated and needed and len(clause.lifts) == 1 and count_of(stated[1]):
        left = {each.clean[1] - each.clean[0] for each in holding if each.clean}
        if count_of(stated[1]) not in (left if stated[2] else needed):
            return "gives the hold another end"
    return None


def _against_load(clause: _Clause, name: str, note: Note) -> str | None:
    """What is no prescription: a load offered on a condition, and one given as the hold's own."""
    most, sentence = note.most_kg.get(name, 0), clause.sentence
    if most <= 0 or len(clause.lifts) > 1:
        return None
    if any(abs(kg - most) > _PLATE_KG for kg in phrases.loads_after(phrases.HELD_AT, clause.text)):
        return "gives the hold another load"
    above = (kg for kg in phrases.loads_after(phrases.OFFERED, clause.text) if kg > most + NEAR_KG)
    is_offered = "if" in sentence.lower().split()
    if is_offered and any(not phrases.is_after_the_hold(sentence, kg) for kg in above):
        return "offers more than the hold allows"
    return None


def _of_loads(
    home: Home, prescribed: list[Prescription], notes: list[Note], lifts: Lifts, today: date
) -> Iterator[Breach]:
    standing = None
    for each in prescribed:
        name = lifts.names.shown(each.exercise)
        for note in _holding(name, notes)[:1]:
            most = note.most_kg.get(name, inf)
            load = -each.load_kg if most < 0 else each.load_kg
            is_later = phrases.is_after_the_hold(each.sentence, each.load_kg)
            if load > most + NEAR_KG and not is_later:
                fault = f"It prescribes too much, and no reason lifts a hold: {note.sentence}"
                yield Breach(each.sentence, fault, note.sentence)
        if not each.gives_reason and not phrases.LIGHT_SET.search(each.sentence):
            standing = standing or load_standing(home, today)
            if truth := unexplained_drop(standing, name, each.load_kg):
                fault = f"It prescribes far less than last time, with no reason. {truth}"
                yield Breach(each.sentence, fault, truth)


def _is_dropped(note: Note, clauses: list[_Clause]) -> bool:
    """An old flag, or an old line that pauses nothing, need not be said every day."""
    sentences = list(dict.fromkeys(each.sentence for each in clauses))
    if note.kind == "hold" or (note.kind == "ended" and note.lifts):
        own = (each.sentence for each in clauses if note.lifts[0] in each.lifts)
        return not any(phrases.OF_A_HOLD.search(each) for each in own)
    if note.kind == "unparsed":
        is_quoted = note.words and phrases.quotes(note.words, " ".join(sentences))
        return (note.is_news or bool(note.lifts)) and not is_quoted
    if note.kind == "commitment" or (note.kind == "flag" and note.is_news):
        return not any(phrases.speaks_of(note.words, each) for each in sentences)
    return False

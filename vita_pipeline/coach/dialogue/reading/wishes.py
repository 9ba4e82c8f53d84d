"""What one clause of a reply asks for. Where it could mean something else, it asks for nothing."""

import re
from dataclasses import dataclass
from typing import Literal

from vita_pipeline.coach.dialogue.reading import pauses, words
from vita_pipeline.coach.dialogue.reading.days import MARK
from vita_pipeline.coach.dialogue.reading.equipment import find_equipment
from vita_pipeline.coach.dialogue.reading.places import Place, find_place
from vita_pipeline.training.planning.core.limits import muscles_in
from vita_pipeline.training.sessions.concerns import read_concerns

Kind = Literal[
    "usual", "better", "home", "called_off", "swap", "move", "rest",
    "travel", "equipment", "alarm", "ill", "sore", "tired", "short",
    "hold", "end_hold", "deload", "end_deload",
]  # fmt: skip
_OTHER_NAMES = {
    r"hamm(y|ies)|hams?": "hamstrings",
    r"heels?|arch|toes?|fascia": "foot",
    r"traps?": "upper back",
    r"tailbone": "lower back",
}


@dataclass(frozen=True, slots=True)
class Wish:
    kind: Kind
    clause: str  # with marks for its days
    what: str = ""  # the words that may name sessions or lifts; of `better`, what has passed
    parts: tuple[str, ...] = ()
    is_pain: bool = False
    minutes: int | None = None
    place: Place | None = None
    equipment: tuple[str, ...] | None = None
    terms: pauses.Terms | None = None  # of a hold


def is_said(pattern: re.Pattern[str], clause: str) -> bool:
    return any(not words.NOT.search(clause, 0, e.start()) for e in pattern.finditer(clause))


def parts_in(clause: str) -> tuple[str, ...]:
    found = [each[0] for each in words.PART.finditer(clause)]
    for old, new in _OTHER_NAMES.items():
        found = [new if re.fullmatch(old, each) else each for each in found]
    return tuple(each for each in dict.fromkeys(found) if muscles_in(each))


def leftover(clause: str) -> str:
    return " ".join(re.findall(r"[\w+]+", words.FILLER.sub(" ", MARK.sub(" ", clause))))


def read_clause(clause: str) -> list[Wish]:
    is_own = not words.OF_OTHERS.search(
        re.sub(r"\b(?:with|from|visit\w*|see) (?:\w+ )?\w+", "", clause)
    )
    is_now = not words.IS_PAST.search(clause) or bool(words.GOES_ON.search(clause))
    states = (
        [*_of_travel(clause), *_of_body(clause), *_of_time(clause)] if is_own and is_now else []
    )
    if (paused := _of_pauses(clause)) is not None:
        felt = [each for each in states if each.kind in ("ill", "sore")]
        return felt + paused * (is_own and is_now)
    if is_said(words.USUAL, clause):
        return [Wish("usual", clause)]
    if any(each.kind == "called_off" for each in states):
        return states
    return states + _of_sessions(clause, is_explained=bool(states))


def _of_pauses(clause: str) -> list[Wish] | None:
    """None if it is of neither: “skip the deload” is no rest day, whatever is made of it."""
    if pauses.speaks_of_deload(clause):
        is_wanted = pauses.read_deload(clause)
        return [] if is_wanted is None else [Wish("deload" if is_wanted else "end_deload", clause)]
    if terms := pauses.read_end_of_hold(clause):
        return [Wish("end_hold", clause, terms=terms)]
    terms = pauses.read_hold(clause)
    return [Wish("hold", clause, terms=terms)] if terms else None


def _of_travel(clause: str) -> list[Wish]:
    place, equipment = find_place(clause), find_equipment(clause)
    is_denied = words.TRAVEL.search(clause) and not is_said(words.TRAVEL, clause)
    is_denied = bool(is_denied or (place and re.search(r"\bnot (?:\w+ ){0,2}(?:in|to)\b", clause)))
    if words.CALLED_OFF.search(clause) or (is_denied and equipment is None):
        is_kept = re.search(r"\bnot (?:been )?(?:cancel|off|postponed|remove|delete)", clause)
        return [] if is_kept else [Wish("called_off", clause, place=place)]
    if is_said(words.HOME, clause):
        return [Wish("home", clause)]
    is_going = place and (
        MARK.search(clause) or re.search(r"\b(?:am|be|off|going|heading) ", clause)
    )
    is_flying = is_said(words.TRAVEL, clause) and not re.search(
        r"\b(?:from|after) (?:\w+ ){0,2}(?:trav|trip|fl)", clause
    )
    found = [Wish("travel", clause, place=place)] * bool(
        is_going or is_flying or (place and equipment is not None)
    )
    return found + [Wish("equipment", clause, equipment=equipment)] * (equipment is not None)


def _of_body(clause: str) -> list[Wish]:
    plain, parts = " ".join(MARK.sub("", clause).split()), parts_in(clause)
    is_pain = any(each.kind == "pain" for each in read_concerns(plain))
    topics = {"ill": words.ILL, "tired": words.TIRED, "sore": words.SORE, "pain": words.PAIN}
    named = [name for name, pattern in topics.items() if pattern.search(plain)]
    said = [name for name in named if is_said(topics[name], plain)]
    is_better = is_said(words.BETTER, plain) and not re.search(
        r"\b(?:still|bit|little|slightly)\b", plain
    )
    if is_better or (named and not said and not is_pain):
        about = "sore" if parts or {"sore", "pain"} & {*named} else ""
        about = "ill" if "ill" in named else about or "".join(named)
        return [Wish("better", clause, what=about, parts=parts)]
    if "ill" in said:
        return [Wish("ill", clause)]
    found = [Wish("tired", clause)] * ("tired" in said or is_said(words.LIGHTER, clause))
    is_felt = is_pain or "sore" in said or "pain" in said
    is_vague = not parts and (
        found or words.SHORT.search(plain) or not ({"sore", "pain"} & {*said})
    )
    is_vague = is_vague or (
        not parts and not is_pain and not re.search("sore|doms|ach|stiff", plain)
    )
    if is_felt and not is_vague and not is_said(words.ALARMING, plain):
        found.append(Wish("sore", clause, parts=parts, is_pain=is_pain or "pain" in said))
    return found


def _of_time(clause: str) -> list[Wish]:
    is_short = is_said(words.SHORT, clause)
    for found in words.MINUTES.finditer(clause):
        minutes = round(float(found[1][:6]) * (1 if found[2] else 60))
        rest = leftover(words.SHORT.sub("", words.AT_MOST.sub("", clause.replace(found[0], ""))))
        rest = re.sub(
            r"\b(?:about|roughly|available|free|left|gym|lunch|in|before|long)\b", "", rest
        )
        is_limit = words.AT_MOST.search(clause) and not re.search(
            r"sle[ep]|flight|drive|ran\b|walk|rode|done|finished|rest|late\b|not have \d", clause
        )
        is_limit = is_limit and not re.search(
            rf"\ban? {re.escape(found[0])} (?!window|slot)", clause
        )
        if (is_short or is_limit or not rest.strip()) and 5 <= minutes <= 240:
            return [Wish("short", clause, minutes=minutes)]
    return [Wish("short", clause)] * is_short


def _of_sessions(clause: str, *, is_explained: bool) -> list[Wish]:
    verbs: dict[Kind, re.Pattern[str]] = {
        "swap": words.SWAP,
        "move": words.MOVE,
        "rest": words.REST,
    }
    for kind, pattern in verbs.items():
        if not (found := pattern.search(clause)):
            continue
        if words.NOT.search(clause, 0, found.start()) or words.IS_PAST.search(clause):
            return []
        if found[0].endswith("time") and words.MINUTES.search(clause):
            return []
        if kind == "rest" and re.search(r"\b(?:them|those)\b", clause) and not MARK.search(clause):
            return []  # of something that was not made out
        before, after = clause[: found.start()], pattern.sub(" ", clause[found.end() :])
        after = re.sub(r"\bto the gym\b", "", after)
        if not is_explained:
            return [Wish(kind, clause, what=leftover(f"{before} {after}"))]
        # As in "too tired to train" or "sick skip today": the other words give the reason.
        is_plain = not leftover(after) or len(after.split()) <= 4
        is_verb = kind == "rest" or MARK.search(after)
        told = leftover(words.ILL.sub("", words.TIRED.sub("", words.TRAVEL.sub("", after))))
        return [Wish(kind, clause, what=told)] * bool(is_plain and is_verb)
    return [Wish("rest", clause)] * bool(
        is_explained and re.search(r"\btoo \w+ to (?:train|lift|run|work ?out)", clause)
    )

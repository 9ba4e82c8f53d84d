"""A clause that asks for a hold or a deload, or for its end."""

import re
from dataclasses import dataclass

from vita_pipeline.coach.dialogue.reading import words
from vita_pipeline.coach.dialogue.reading.days import MARK
from vita_pipeline.training.sessions.mentions import names_a_lift

_LOAD = re.compile(r"(?<![\w.@])(\d+(?:\.\d{1,2})?) ?(?:(kg|kilo|lb|pound)s?)?(?![\w.@])")
_COUNT = re.compile(
    r"\b(?:until|for) (?:i (?:get|have|hit|do) )?(?:the next |another )?(\d+|an?|another) "
    r"(?:more )?(?:clean |good )?(?:session|workout|one|time)s?\b"
)
_HOLD = re.compile(
    r"\b(?:hold(?:ing)?(?! off)|freeze|cap|same (?:weights?|loads?)"
    r"|(?:not|no|stop) (?:increas\w+|rais(?:e|ing)|progress\w*|go(?:ing)? up"
    r"|(?:add(?:ing)?(?: any)?(?: more)?|more) (?:weight|load)))\b"
)
_KEEP = re.compile(r"\b(?:keep|stay|stick|leave|repeat)\b")  # a hold only with a load
_AS_IT_IS = re.compile(
    r"\b(?:where (?:it is|they are)|as (?:it )?is|(?:same|current)(?: weights?| loads?)?|steady)\b"
)
_ENDS = r"end|stop|release|remove|lift|cancel|drop|skip|scrap|clear|no(?: more)?|not (?:need|want)"
_UNHOLD = re.compile(
    rf"\b(?:{_ENDS})\b(?=.*\bhold\b)|\bunhold\b|\boff (?:the )?hold\b|\bthe hold off\b"
)
_DELOAD = re.compile(
    r"\bde-? ?load(?:ing)?\b|\b(?:light(?:er)?|eas(?:y|ier)|recovery|down|back.off) week\b"
)
_BESIDE = re.compile(
    r"\b(?:put|give|schedule|start|starting|begin|add|use|feel|should|probably|early|good|week|"
    r"weights?|loads?|until|hold|up|going|next)\b"
)


@dataclass(frozen=True, slots=True)
class Terms:
    lift: str
    load: float | None = None
    unit: str | None = None
    clean_sessions: int | None = None


def _left(clause: str) -> str:
    rest = words.FILLER.sub(" ", _BESIDE.sub(" ", MARK.sub(" ", clause)))
    return " ".join(re.findall(r"[\w.]+", rest))


def speaks_of_deload(clause: str) -> bool:
    return _DELOAD.search(clause) is not None


def read_deload(clause: str) -> bool | None:
    """True to have one and False to have none. None if it says anything else about one."""
    if not (found := _DELOAD.search(clause)):
        return None
    before, after = clause[: found.start()], clause[found.end() :]
    ending = re.search(rf"\b(?:{_ENDS})\b", before)
    if re.match(r" (?:it|them|that|those)\b", after):  # of one lift
        return None
    rest = f"{before.replace(ending[0], ' ', 1) if ending else before} {after}"
    is_other = r"\b(?:not|no|off|over|later|back|forward|still|instead)\b|\bam (?:on|in)\b|\bis on"
    if _left(words.TIRED.sub(" ", rest)) or re.search(is_other, rest):
        return None
    return ending is None


def read_end_of_hold(clause: str) -> Terms | None:
    """Its lift may be empty."""
    found = _UNHOLD.search(clause)
    if not found or words.NOT.search(clause, 0, found.start()) or MARK.search(clause):
        return None
    lift = _left(clause.replace(found[0], " ", 1))
    return Terms(lift) if not lift or names_a_lift(lift) else None


def read_hold(clause: str) -> Terms | None:
    strong = _HOLD.search(clause)
    if not (verb := strong or _KEEP.search(clause)) or words.NOT.search(clause, 0, verb.start()):
        return None
    rest = _KEEP.sub(" ", _HOLD.sub(" ", clause))
    count = _COUNT.search(rest)
    rest = _COUNT.sub(" ", rest)
    loads = _LOAD.findall(rest)
    lift = _left(_AS_IT_IS.sub(" ", _LOAD.sub(" ", rest)))
    if len(loads) > 1 or re.search(r"\d|\b(?:reps?|sets?|minutes?|mins?|rpe|percent)\b", lift):
        return None
    if "%" in clause or not (strong or loads or _AS_IT_IS.search(rest)):
        return None
    if not (names_a_lift(lift) or (strong and loads and lift)):
        return None
    amount, unit = loads[0] if loads else ("", "")
    return Terms(
        lift,
        float(amount) if amount else None,
        {"kilo": "kg", "pound": "lb"}.get(unit, unit) or None,
        (int(count[1][:6]) if count[1].isdigit() else 1) if count else None,
    )

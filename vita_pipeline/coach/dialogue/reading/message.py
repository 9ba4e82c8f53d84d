"""Read a whole reply: cut it into clauses, and put together what belongs together."""

import re
from dataclasses import dataclass, field, replace
from datetime import date

from vita_pipeline.coach.dialogue.reading import pauses, words
from vita_pipeline.coach.dialogue.reading.alarms import alarm
from vita_pipeline.coach.dialogue.reading.days import (
    DAY,
    MARK,
    Span,
    UnclearDay,
    days_in,
    mark_days,
)
from vita_pipeline.coach.dialogue.reading.linking import is_of_training, link
from vita_pipeline.coach.dialogue.reading.places import leading_place
from vita_pipeline.coach.dialogue.reading.spelling import tidy
from vita_pipeline.coach.dialogue.reading.wishes import (
    Kind,
    Wish,
    is_said,
    leftover,
    parts_in,
    read_clause,
)
from vita_pipeline.coach.dialogue.wording import CRISIS
from vita_pipeline.training.sessions.mentions import names_a_lift

_REQUESTS = ("swap", "move", "rest", "short", "hold", "end_hold", "deload", "end_deload")
_LONGEST = 2000  # letters; a longer text is a pasted one, and no reply
_TWO_DAYS = re.compile(r"(?<=@) and (?=@\d+@ (?:for|at|all|over)\b)")  # of one clause
_SENTENCE = re.compile(r"(?:[^.!?\n]|\.(?=\d))+[.!?]*")


@dataclass(slots=True)
class Reading:
    today: date
    wishes: list[Wish] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    loose: list[str] = field(default_factory=list)  # marks of days, in clauses that ask nothing
    has_more: bool = False  # some of its words asked for nothing
    is_question: bool = False
    decides: bool = False  # it tries to accept or reject
    alarm: str | None = None  # the warning that it calls for
    doubt: str | None = None  # why nothing is made of it

    def of(self, *kinds: Kind) -> list[Wish]:
        return [each for each in self.wishes if each.kind in kinds]

    def spans_of(self, wish: Wish) -> list[Span]:
        clause = wish.clause
        if wish.kind in ("sore", "tired"):  # "sore from Monday" names the cause
            clause = re.sub(r"\b(?:from|after) @\d+@", "", clause)
        return [self.spans[int(each)] for each in MARK.findall(clause)]

    def days_of(self, wish: Wish) -> list[date]:
        """Those that have not passed."""
        return [day for day in days_in(self.spans_of(wish), self.today) if day >= self.today]


def read_reply(text: str, today: date) -> Reading:
    plain, reading = tidy(text[: 10 * _LONGEST]), Reading(today)
    reading.alarm = alarm(text)
    if len(text) > _LONGEST or reading.alarm == CRISIS:
        return reading
    try:
        marked, reading.spans = mark_days(re.sub(r"\b(?:10|[0-9])/10\b", "", plain), today)
        marked = _TWO_DAYS.sub(" or ", marked)
        for sentence in _SENTENCE.findall(marked):
            _read_sentence(sentence.strip(), reading)
        reading.wishes = [_with_loose_days(each, reading) for each in reading.wishes]
        reading.wishes = [each for each in reading.wishes if not _has_passed(each, reading)]
        if reading.of("deload"):  # being tired is its reason, and no second request
            reading.wishes = [each for each in reading.wishes if each.kind != "tired"]
    except UnclearDay as unclear:
        reading.wishes, reading.doubt = [], f"I am not sure of the day: {unclear}."
    if reading.alarm and not reading.is_question and _is_of_now(plain):
        reading.wishes = [Wish("alarm", ""), *reading.of("travel", "equipment", "home")]
    return reading


def _is_of_now(plain: str) -> bool:
    return not words.OF_OTHERS.search(plain) and not re.search(r"\b(?:years?|months?) ago", plain)


def _read_sentence(sentence: str, reading: Reading) -> None:
    clauses = [
        c for each in words.CLAUSE.split(sentence.rstrip(".!?")) if (c := " ".join(each.split()))
    ]
    reading.decides |= any(words.DECIDES.match(each) for each in clauses)
    clauses = [each for each in clauses if not words.DECIDES.match(each)]
    clauses = link(clauses, sentence, {each.kind for each in reading.wishes})
    is_asking = any(words.QUESTION.match(e) and not words.POLITE.match(e) for e in clauses)
    wishes, has_more = _read_clauses(clauses, sentence, reading)
    is_request = any(
        each.kind in _REQUESTS or is_said(words.LIGHTER, each.clause) for each in wishes
    )
    is_polite = is_request and any(map(words.POLITE.match, clauses))
    if is_asking and (sentence.endswith("?") or not wishes or words.QUESTION.match(clauses[0])):
        reading.is_question = True
        asking = next((n for n, each in enumerate(clauses) if words.QUESTION.match(each)), 0)
        reading.wishes += _read_clauses(clauses[:asking], sentence, reading)[0]
    elif sentence.endswith("?") and not is_request and words.ASKS_A_CHANGE.search(sentence):
        reading.doubt = "I cannot make that change by rules."
    elif sentence.endswith("?") and not is_request:
        reading.is_question = True
    elif wishes and words.IS_UNSURE.search(sentence) and not (is_polite and "maybe" in sentence):
        reading.doubt = "It sounds uncertain, or tied to a condition, so I did not act on it."
    else:
        reading.wishes += wishes
        reading.has_more |= has_more


def _read_clauses(clauses: list[str], sentence: str, reading: Reading) -> tuple[list[Wish], bool]:
    """A clause of days or parts of the body alone goes with the one before, or else the next."""
    joined, waiting = list[str](), ""
    for clause in clauses:
        last = read_clause(joined[-1]) if joined else []
        kinds = {each.kind for each in last}
        if "hold" in kinds and not read_clause(clause) and pauses.read_hold(f"hold {clause}"):
            joined.append(f"hold {clause}")
        elif words.RETURN.fullmatch(clause) and (joined or reading.wishes):
            _end_before(clause, joined, reading)
        elif "travel" in kinds and (other := leading_place(clause)) and last[0].place:
            is_same = other.timezone == last[0].place.timezone
            is_wider = other.timezone is None and other.name not in ("Texas", "Georgia", "Florida")
            joined[-1] += f" {clause}" if is_same or is_wider else f" in {clause}"
        elif read_clause(clause) or not _is_bare(
            clause, kinds if f"and {clause}" in sentence else set()
        ):
            joined.append(f"{waiting} {clause}".strip())
            waiting = ""
        elif last and (not parts_in(clause) or kinds & {"sore", "better", "swap"}):
            joined[-1] += f" and {clause}"
        else:
            waiting += f" {clause} and"
    read = [(each, read_clause(each)) for each in joined]
    idle = (each for each, own in read if not own and not is_of_training(each))
    reading.loose += [mark[0] for each in idle for mark in MARK.finditer(each)]
    has_more = any(leftover(each) for each, own in [*read, (waiting, [])] if not own)
    return [wish for _, own in read for wish in own], has_more


def _is_bare(clause: str, before: set[Kind]) -> bool:
    """`before` is what the clause asks for that it is joined to by `and`."""
    rest = leftover(
        re.sub(r"\b(?:left|right|both|starting|leaving|only)\b", "", words.PART.sub("", clause))
    )
    if words.NOT.search(MARK.sub("", clause).strip()):
        return False
    if is_of_training(clause) and "swap" not in before:
        return "rest" in before and clause in ("run", "ride")
    is_second = "swap" in before and len(rest.split()) <= 2 and clause.split()[0] != "i"
    is_session = bool(before & {"rest"}) and (
        bool(re.fullmatch("run|ride|intervals", rest))
        or (
            len(rest.split()) <= 2
            and names_a_lift(rest)
            and not re.search(r"\b(?:i|is|are|just|do)\b", clause)
        )
    )
    return is_second or is_session or (not rest and bool(MARK.search(clause) or parts_in(clause)))


def _end_before(clause: str, joined: list[str], reading: Reading) -> None:
    """`back on Monday`: what was said before lasts to the eve of that day."""
    (number,) = map(int, MARK.findall(clause))
    span = reading.spans[number]
    if span.kind not in ("day", "week"):
        return
    eve = f"{span.first - DAY:%A}".lower() if span.words.isalpha() else str(span.first - DAY)
    eve = eve if span.words.endswith("day") and span.words != "today" else str(span.first - DAY)
    reading.spans.append(Span("until", reading.today, max(span.first - DAY, reading.today), eve))
    mark = f" @{len(reading.spans) - 1}@"
    lasting = [
        n for n, e in enumerate(joined) if any(w.kind != "equipment" for w in read_clause(e))
    ]
    if lasting or joined:
        joined[(lasting or [0])[0]] += mark
    else:
        reading.wishes[0] = replace(reading.wishes[0], clause=reading.wishes[0].clause + mark)


def _with_loose_days(wish: Wish, reading: Reading) -> Wish:
    """In `wedding on Saturday, skip it`, the day is in the half that asks for nothing."""
    if wish.kind in ("move", "swap"):
        marks = reading.loose[-1:] if re.search(r"\b(?:it|that)\b", wish.clause) else []
    elif wish.kind in ("rest", "short", "equipment") and not MARK.search(wish.clause):
        marks = [e for e in reading.loose if reading.spans[int(e.strip("@"))].last >= reading.today]
    else:
        marks = []
    return replace(wish, clause=" ".join([*marks, wish.clause]))


def _has_passed(wish: Wish, reading: Reading) -> bool:
    """`sore from yesterday` goes on, and `ill last week` does not."""
    if wish.kind in ("move", "swap"):
        return False
    spans = reading.spans_of(wish)
    is_over = bool(spans) and not reading.days_of(wish)
    return is_over and not re.search(r"\b(?:since|from|after|still)\b|sle[ep]", wish.clause)

"""Judge `13 of 15 work sets met the plan`, by the plan that the session was matched with."""

import re
from collections.abc import Callable

from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, best, unsettled
from vita_pipeline.claims.language.tokens import Token, plain
from vita_pipeline.claims.record import plans
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.training.sessions.verdicts import assess

_REST = r"(\d+) (missed|left out|substituted|unknown)"
_TALLY = re.compile(
    r"(?P<met>\d+) of (?P<whole>\d+) work(?:ing)? sets? met (?:the plan|their targets?)"
    rf"(?P<rest>(?:(?:[;,]|,? and) {_REST})*)"
)
_IDLE = ("when", "on", "in", "colon", "comma", "dash", "stop", "personal")


def judge_reviewed(record: Record, text: str, read: Callable[[str], list[Token]]) -> Finding | None:
    """Only a sentence that gives a day, perhaps the session's name, and the tally."""
    text = plain(text).rstrip(".! ")
    said = _TALLY.search(text)
    if said is None:
        return None
    around = f"{text[: said.start()]} {text[said.end() :]}"
    names = sorted(map(plain, plans.workout_names(record)), key=len, reverse=True)
    name = next((e for e in names if re.search(rf"(?<!\w){re.escape(e)}(?!\w)", around)), "")
    tokens = read(around.replace(name, "", 1).strip())
    whens = [each.when for each in tokens if each.when]
    if len(whens) != 1 or whens[0].kind != "day" or not all(e.has(*_IDLE) for e in tokens):
        return unsettled("It is not clear which session's sets it counts.")
    day, findings = whens[0].span.first, []
    for session in plans.done_on(record, day):
        known = _TALLY.search(assess(session, record.person).summary)
        if known and name in ("", plain(session.name)):
            fact = f"in “{session.name}” on {day}, {known[0]}"
            truth = TRUE if _numbers(said) <= _numbers(known) else FALSE
            if truth is FALSE and said.group("met", "whole") == known.group("met", "whole"):
                truth = FALSE if _others(said) != _others(known) else OPEN  # in other words
            row = {"date": str(day), "session": session.name, "sets": known[0]}
            findings.append(Finding(truth, (fact,), day=day, subject="sessions", rows=[row]))
    return best(findings) or unsettled(f"The record has no such session with a plan on {day}.")


def _numbers(tally: re.Match[str]) -> set[tuple[str, str]]:
    return {(tally["met"], "met"), (tally["whole"], "whole"), *re.findall(_REST, tally["rest"])}


def _others(tally: re.Match[str]) -> int:
    return sum(int(number) for number, _ in re.findall(_REST, tally["rest"]))

"""Words that call for a person's help, in a reply or a question."""

import re

from vita_pipeline.coach.dialogue import wording
from vita_pipeline.coach.dialogue.reading import words
from vita_pipeline.coach.dialogue.reading.spelling import tidy
from vita_pipeline.coach.dialogue.reading.wishes import is_said

_MOST_CHARS = 20_000
_DENIES_NOTHING = re.compile(r"\bnot (?:i )?(?:stop|shake|get rid of|sure|know)\b")


def alarm(text: str) -> str | None:
    """The set warning for them, which nothing may hold back."""
    plain = tidy(text[:_MOST_CHARS])
    if words.CRISIS.search(plain):
        return wording.CRISIS
    clauses = re.split(rf"[.!?\n]|{words.CLAUSE.pattern}", _DENIES_NOTHING.sub("", plain))
    return wording.ALARM if any(is_said(words.ALARMING, e.strip()) for e in clauses) else None

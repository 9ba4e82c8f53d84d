"""A question's words, the things that it names and the days that it means."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from vita_pipeline.claims.language.time_phrases import read_time
from vita_pipeline.claims.language.times import Span, When
from vita_pipeline.reads.reader import Reader
from vita_pipeline.reads.subjects import Subjects

_AHEAD = (
    r"should|will|shall|can i(?! (?:see|get|have|view))|ok(?:ay)? to|do i have to|plan(?:ned)?|"
    r"next|upcoming|coming|scheduled?|what'?s on|what is on|(?:what am i|are we) doing|"
    r"what do i (?:do|have)"
)
_PAST = r"did|was|were|went|been|had|last|ago|since"
_EARLIEST = date(1900, 1, 1)
_THE_PRESENT = re.compile(r"now|right now|currently|at the moment|so far|ever")


@dataclass(frozen=True, slots=True)
class Question:
    text: str  # in small letters
    timeless: str  # without the words that name days
    today: date
    subjects: Subjects
    span: Span | None
    is_ahead: bool
    apart: tuple[Span, ...] = ()  # the spans that it sets against each other

    def has(self, pattern: str) -> bool:
        return _has(self.text, pattern)

    def found(self, pattern: str) -> str | None:
        match = re.search(rf"\b({pattern})s?\b", self.text)
        return match and match[1]

    @property
    def is_of_now(self) -> bool:
        return self.span is None or self.span.first >= self.today

    def past_days(self) -> dict[str, object]:
        return {} if self.is_of_now else self.days()

    def days(self, usual: int = 0) -> dict[str, object]:
        """As the arguments of a read of the past."""
        if self.span and self.span.first <= self.today:
            return {"first": self.span.first, "last": min(self.span.last, self.today)}
        return {"first": self.today - timedelta(days=usual - 1)} if usual else {}


def read_question(reader: Reader, asked: str, today: date) -> Question:
    text = " ".join(asked.casefold().replace("\u2019", "'").split())
    is_ahead = _has(text, _AHEAD) and not _has(text, _PAST)
    times, timeless = _times(re.sub(r"\bmay (?=(?:i|we|be|have)\b)", "", text), today)
    spans = [span for when in times if (span := _span(when, today, is_ahead))]
    span = Span(min(e.first for e in spans), max(e.last for e in spans)) if spans else None
    is_ahead = is_ahead or bool(span and span.first > today)
    past = sorted({each for each in spans if each.first <= today}, key=lambda each: each.first)
    is_apart = len(past) > 1 and all(a.last < b.first for a, b in pairwise(past))
    is_range = _has(text, r"(?:from|between)\b.*\b(?:to|until|through|and)") and not _has(
        text, r"compar\w+"
    )
    apart = tuple(past) if is_apart and not is_range and not is_ahead else ()
    return Question(text, timeless, today, reader.subjects(asked), span, is_ahead, apart)


def _has(text: str, pattern: str) -> bool:
    return re.search(rf"\b(?:{pattern})\b", text) is not None


def _times(text: str, today: date) -> tuple[list[When], str]:
    found, rest, end = [], [], 0
    for word in re.finditer(r"\w+", text):
        if word.start() >= end and (read := read_time(text, word.start(), today)):
            when, end = read
            if _THE_PRESENT.fullmatch(text[word.start() : end]) or not when.spans:
                continue
            found.append(_bounded(when, text[: word.start()], today))
        elif word.start() >= end:
            rest.append(word[0])
    return found, " ".join(rest)


def _bounded(when: When, before: str, today: date) -> When:
    """`since`, `after` and `before` make a time one end of a span."""
    first, last = when.span.first, when.span.last
    if before.endswith("since "):
        return When("since", (Span(first, max(today, first)),))
    if before.endswith("after ") and last < today and first < last:
        return When("since", (Span(last + timedelta(days=1), today),))
    if before.endswith(("before ", "prior to ")) and _EARLIEST < first < today:
        return When("since", (Span(_EARLIEST, first - timedelta(days=1)),))
    return when


def _span(when: When, today: date, is_ahead: bool) -> Span | None:
    span = when.span.shifted(1) if when.is_night and not is_ahead else when.span
    span = when.ahead if is_ahead and when.ahead else span
    return span if span.first.year >= 1900 and span.last.year < 2200 else None

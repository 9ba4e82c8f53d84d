"""Judge a model's text by the record, by the training log, and by what no model may say."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from vita_pipeline.claims.checking import check_prose
from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.claims.sentences import split_sentences
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.coach.memory.continuity import Breach, find_breaches
from vita_pipeline.coach.memory.recalling import recall
from vita_pipeline.coach.memory.remembered import Remembered
from vita_pipeline.home import Home, VitaError
from vita_pipeline.llm.overstepping import overstep
from vita_pipeline.llm.quotations import Quotable

_WORST_FIRST = ("contradicted", "unchecked", "supported", "no-claim")


@dataclass(frozen=True, slots=True)
class Grounds:
    """All that the writer had."""

    home: Home
    today: date
    manifest: Manifest
    remembered: Remembered
    words: str = ""  # the person's


def load_grounds(home: Home, today: date, manifest: Manifest, words: str = "") -> Grounds:
    remembered = Remembered()
    with suppress(VitaError, OSError):  # a question can be answered without the log
        remembered = recall(home, today)
    return Grounds(home, today, manifest, remembered, words)


def faults(grounds: Grounds, text: str, *, must_cover_log: bool = False) -> list[str]:
    """For the writer to mend."""
    wrong = (each for each in check(grounds, text) if each.verdict == "contradicted")
    missing = left_out(grounds, text) if must_cover_log else []
    return [*(f"“{each.text}” {each.reason}" for each in wrong), *(e.fault for e in missing)]


def left_out(grounds: Grounds, text: str) -> list[Breach]:
    found = find_breaches(grounds.home, text, grounds.remembered, grounds.today)
    return [each for each in found if each.sentence is None]


def check(grounds: Grounds, text: str) -> list[Checked]:
    """One for each sentence, in order."""
    home, today, quotable = grounds.home, grounds.today, Quotable(_sources(grounds))
    exposed, own = quotable.exposed(text), quotable.own_words(text)
    breaches = {e.sentence: e for e in find_breaches(home, exposed, grounds.remembered, today)}
    parts = []
    for each in check_prose(home, exposed, today, grounds.manifest):
        if why := overstep(own[each.start : each.end]):
            parts.append(refused(each, why))
        elif breach := breaches.get(each.text):
            parts.append(refused(each, breach.fault, breach.mend))
        else:
            parts.append(each)
    return [_as_written(text, *span, parts) for span in split_sentences(text)]


def refused(checked: Checked, reason: str, correction: str | None = None) -> Checked:
    changed = {"verdict": "contradicted", "reason": reason, "correction": correction}
    return checked.model_copy(update=changed)


def of_the_rules(checked: Checked) -> Checked:
    """Code computed it, so where the checker disagrees, the checker may have misread it.

    That must hide no warning, hold or prescription: so it is only marked.
    """
    if checked.verdict != "contradicted":
        return checked
    return checked.model_copy(update={"verdict": "unchecked", "correction": None})


def _as_written(text: str, start: int, end: int, parts: list[Checked]) -> Checked:
    """A quotation may hold several sentences, and the worst of them speaks for it."""
    own = [each for each in parts if each.start < end and start < each.end]
    blank = Checked(text="", verdict="no-claim")
    worst = min(own, key=lambda each: _WORST_FIRST.index(each.verdict), default=blank)
    return worst.model_copy(update={"text": text[start:end], "start": start, "end": end})


def _sources(grounds: Grounds) -> Iterator[str]:
    yield from (grounds.words, grounds.remembered.text)
    yield from (each.sentence for each in grounds.remembered.notes)
    for read in grounds.manifest.reads:
        typed = str(read.arguments.get("query", ""))  # by the writer itself
        cells = (cell for row in read.rows for cell in row.values() if isinstance(cell, str))
        yield from (read.quoted, *read.statements, *(e for e in cells if e not in typed))

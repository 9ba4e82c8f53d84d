"""The loads that a draft tells the person to lift."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from textwrap import wrap

from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.reading import Reader
from vita_pipeline.claims.language.times import When
from vita_pipeline.claims.language.tokens import plain
from vita_pipeline.claims.language.vocabulary import units
from vita_pipeline.claims.record.names import load_names, load_session_names
from vita_pipeline.claims.record.opening import Record, open_record
from vita_pipeline.claims.sentences import LONGEST, read_sentences
from vita_pipeline.home import Home

_REASON = re.compile(
    r"\b(?:because|since (?:you|your|the|it)|as (?:you|your|the|it)|given|due to|owing to"
    r"|after|so that"
    r"|deload|reset|held|hold|lighter (?:day|week)|light day|for sets of|in place of"
    r"|to (?:protect|recover|rebuild|spare|let|ease)|sore|pain|injur\w+|ill|missed"
    r"|readiness)\b|, so\b"
)
_LEAST_BARE_LOAD = 13  # a smaller number without a unit is of sets or reps


@dataclass(frozen=True, slots=True)
class Prescription:
    sentence: str
    exercise: str  # as the record names it
    load_kg: float
    day: date | None
    gives_reason: bool  # there, or in the next sentence of its paragraph


def find_prescriptions(home: Home, text: str, today: date) -> list[Prescription]:
    """The heaviest load of each lift in a sentence. What was lifted, or a goal, is none."""
    sentences, found = read_sentences(text), []
    with open_record(home, today) as record:
        reader = Reader(load_names(record), load_session_names(record), today)
        for sentence, after in zip(sentences, [*sentences[1:], None], strict=False):
            said = text[sentence.start : sentence.end]
            titles = (*sentence.headings[-1:], sentence.lead)
            setting = reader.setting(*(plain(each[:LONGEST]) for each in titles))
            words = said.replace("|", " ")
            pieces = wrap(words, LONGEST) if len(words) > LONGEST else [words]
            clauses = [e for piece in pieces for e in reader.clauses(reader.plain(piece), setting)]
            if sentence.is_code or setting.is_unsettled or any(e.has("if") for e in clauses):
                continue
            near = (
                text[sentence.start : after.end]
                if after and after.block == sentence.block
                else said
            )
            gives_reason = bool(_REASON.search(plain(near)))
            loads = {e[0]: e for e in sorted(_loads(record, clauses), key=lambda each: each[1])}
            found += [Prescription(said, *each, gives_reason) for each in loads.values()]
    return found


def _loads(record: Record, clauses: list[Clause]) -> Iterator[tuple[str, float, date | None]]:
    for clause in clauses:
        subject = clause.main.subject
        when = clause.main.when or next(
            (e for e, is_sure in clause.borrowed if e and is_sure), None
        )
        if (
            subject is None
            or subject.family != "lift"
            or not _is_to_come(clause, when, record.today)
        ):
            continue
        for amount in clause.main.amounts:
            if amount.dimension == "mass" or (
                amount.unit is None and amount.value >= _LEAST_BARE_LOAD
            ):
                kg = amount.value * units()[amount.unit or record.person.weight_unit].size
                day = when.ahead.first if when and when.ahead and when.kind == "day" else None
                yield subject.keys[0].partition(":")[2], kg, day


def _is_to_come(clause: Clause, when: When | None, today: date) -> bool:
    if clause.has("goal", "estimate", "warm_up", "volume") or clause.extreme:
        return False
    if clause.mood != "claim" or clause.has("planned", "proposed"):
        return clause.tense != "past" or clause.mood != "claim"
    is_ahead = when is None or (when.ahead is not None and when.ahead.last >= today)
    is_told = clause.tense in ("past", "perfect") or clause.main.order in ("latest", "previous")
    return is_ahead and not is_told and (when is not None or not clause.has("present"))

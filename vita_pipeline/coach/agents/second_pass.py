"""A model's look at what code could not check. Code bounds what it may change."""

import json
import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from vita_pipeline.claims.manifest import Manifest, Read
from vita_pipeline.claims.stray_numbers import unfounded_numbers
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.coach.agents.definitions import VERIFIER, load_definition
from vita_pipeline.coach.agents.run import fenced
from vita_pipeline.home import Home
from vita_pipeline.journal.days import MONTHS, WEEKDAYS
from vita_pipeline.llm import Budget
from vita_pipeline.reads.fulltext import FILLERS
from vita_pipeline.reads.rendering import render

_OPEN = ("unchecked", "no-claim")
_MOST_EVIDENCE_CHARACTERS = 80_000
_MOST_REASON_CHARACTERS = 300
# Every other word of a sentence has to be in the read that is to support it.
_OF_ANY_SUBJECT = """
    you your it its the an of on in at to by for from with and as that this there is are was were
    has have had been did took got made came went stood reached logged recorded measured showed
    about around today yesterday last latest night morning day week month year st nd rd th
"""


class _Judgement(BaseModel):
    sentence: int = Field(description="Its number")
    verdict: Annotated[
        Literal["supported", "contradicted", "unchecked"],
        BeforeValidator(lambda given: str(given).lower()),  # the service may vary its case
    ]
    reason: str = Field(default="", description="If contradicted, what the evidence has instead")
    read: str = Field(default="", description="The id of the read that shows it, such as r3")


class _Judgements(BaseModel):
    judgements: list[_Judgement]


def second_pass(
    home: Home, checked: list[Checked], manifest: Manifest, log: str, budget: Budget
) -> list[Checked]:
    """Never raises: on any failure, and with the model off, the verdicts stay as they were."""
    if not any(each.verdict in _OPEN for each in checked) or not budget.seconds_left:
        return checked
    try:
        definition = load_definition(VERIFIER)
        answer = definition.client(home).ask(
            _Judgements,
            role=definition.role,
            system=definition.instructions,
            content=[{"type": "text", "text": _question(checked, manifest, log)}],
            budget=budget,
        )
        reads = {each.id: each for each in manifest.reads}
        return [
            _judged(each, [own for own in answer.judgements if own.sentence == number], reads)
            for number, each in enumerate(checked, 1)
        ]
    except Exception:
        return checked


def _question(checked: list[Checked], manifest: Manifest, log: str) -> str:
    sentences = (f"{n}. [{e.verdict}] {' '.join(e.text.split())}" for n, e in enumerate(checked, 1))
    asked = [str(n) for n, each in enumerate(checked, 1) if each.verdict in _OPEN]
    cuts = [f"{each.id} ({each.name}): {each.cut}" for each in manifest.reads if each.cut]
    return "\n\n".join(
        [
            f"The evidence:\n{render(manifest.reads, _MOST_EVIDENCE_CHARACTERS)}",
            "Reads that were cut, besides any marked above:\n" + fenced("cut", "\n".join(cuts)),
            f"The training log:\n{fenced('log', log)}",
            "The sentences, with code's verdicts:\n" + fenced("text", "\n".join(sentences)),
            f"Judge the sentences numbered {', '.join(asked)}.",
        ]
    )


def _judged(sentence: Checked, judgements: list[_Judgement], reads: dict[str, Read]) -> Checked:
    if sentence.verdict not in _OPEN or len({each.verdict for each in judgements}) != 1:
        return sentence
    judgement = judgements[0]
    read = reads.get(judgement.read.strip().lower())
    reason = " ".join(judgement.reason.split())[:_MOST_REASON_CHARACTERS]
    if judgement.verdict == "contradicted" and reason:
        reason = f"The second pass, by a model, says: {reason}"
    elif judgement.verdict == "supported" and read and _can_support(read, sentence):
        reason = f"The second pass, by a model, found it in the read {read.name}."
    else:
        return sentence
    ids = [read.id] if read else []
    changed = {"verdict": judgement.verdict, "reason": reason, "reads": ids, "correction": None}
    return sentence.model_copy(update=changed)


def _can_support(read: Read, sentence: Checked) -> bool:
    """Quoted words prove nothing, so they are no part of what a read holds."""
    if sentence.verdict != "unchecked" or read.error or not (read.statements or read.rows):
        return False
    values = [json.dumps(value, ensure_ascii=False) for row in read.rows for value in row.values()]
    if read.name == "sql":  # a number that the writer typed into the query is no finding
        query = json.dumps(read.arguments)
        values = [each for each in values if unfounded_numbers(each, query)]
    held = "\n".join([*read.statements, *values])
    labels = " ".join([read.name, *(key for row in read.rows for key in row)])
    subject = _stems(sentence.text) - _stems(
        " ".join([*FILLERS, *MONTHS, *WEEKDAYS, _OF_ANY_SUBJECT])
    )
    is_of_it = bool(subject) and subject <= _stems(f"{held} {labels}")
    return is_of_it and not unfounded_numbers(sentence.text, held)


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_][^\W_]+", text.casefold())
    return {re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word) for word in words}

"""What is left of a model's text once it has been checked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from vita_pipeline.claims.amending import amend
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.coach.prose.checking import Grounds, check, refused
from vita_pipeline.llm import Budget

_LEANS = "It rests on a sentence that was corrected or withheld."
_REFERS_BACK = re.compile(
    r"(?i)^\W*(?:that|this(?! (?:week|morning|evening|month|year))|these|those|so|otherwise)\b"
    r"|\b(?:it(?! easy)|its|they|them|their)\b"
)


@dataclass(frozen=True, slots=True)
class Settled:
    text: str  # with corrections and marks
    claims: list[Checked]  # the sentences that stand, corrections among them, without marks
    withheld: list[Checked]  # as the model wrote them, whether corrected or not

    def count(self, verdict: str) -> int:
        return sum(each.verdict == verdict for each in self.claims)


def settle(grounds: Grounds, text: str, budget: Budget | None = None) -> Settled:
    """With a budget, a model takes a second look at what code left open.

    To take a sentence out can change what the next one says. So what is left is checked afresh,
    until each sentence means there what it meant in the draft.
    """
    by_code = checked = check(grounds, text)
    if budget:
        from vita_pipeline.coach.agents.second_pass import second_pass

        checked = second_pass(
            grounds.home, checked, grounds.manifest, grounds.remembered.text, budget
        )
    while wrong := [each for each in checked if each.verdict == "contradicted"]:
        before, checked = checked, _without_leftovers(text, checked)
        if checked != before:
            continue
        afresh = list(_afresh(grounds, amend(text, wrong), checked))
        checked = [_rejudged(*each) for each in zip(checked, by_code, afresh, strict=True)]
        if checked == before:
            claims = [e for each in zip(checked, afresh, strict=True) for e in _standing(*each)]
            return Settled(amend(text, checked).strip(), claims, wrong)
    return Settled(amend(text, checked).strip(), checked, [])


def _is_gone(checked: Checked) -> bool:
    return checked.verdict == "contradicted" and not checked.correction


def _without_leftovers(text: str, checked: list[Checked]) -> list[Checked]:
    """No correction twice or in a table, and no open sentence that points to one that is gone."""
    kept: list[Checked] = []
    said = {each.text for each in checked if each.verdict != "contradicted"}
    for each in checked:
        is_after_gap = kept and _is_gone(kept[-1]) and "\n\n" not in text[kept[-1].end : each.start]
        if each.correction and (each.correction in said or each.text.startswith("|")):
            kept.append(refused(each, each.reason))
        elif is_after_gap and each.verdict in ("unchecked", "no-claim"):
            kept.append(refused(each, _LEANS) if _REFERS_BACK.search(each.text) else each)
        else:
            kept.append(each)
        said.add(each.correction or "")
    return kept


def _afresh(grounds: Grounds, amended: str, checked: list[Checked]) -> Iterator[list[Checked]]:
    """For each sentence of the draft, the verdicts on what stands in its place."""
    again, end = check(grounds, amended), 0
    for each in checked:
        said = (each.correction or "") if each.verdict == "contradicted" else each.text
        start = amended.find(said, end) if said else -1
        end = end if start < 0 else start + len(said)
        yield [] if start < 0 else [e for e in again if e.start < end and start < e.end]


def _rejudged(checked: Checked, by_code: Checked, afresh: list[Checked]) -> Checked:
    if checked.verdict == "contradicted":
        is_false = any(each.verdict == "contradicted" for each in afresh)
        return refused(checked, checked.reason) if is_false else checked
    is_same = all((e.verdict, e.reads) == (by_code.verdict, by_code.reads) for e in afresh)
    return checked if is_same else refused(checked, _LEANS)


def _standing(checked: Checked, afresh: list[Checked]) -> list[Checked]:
    """Code wrote a correction, so it gets no mark where the checker cannot read it."""
    if checked.verdict != "contradicted":
        return [checked]
    return [
        each if each.verdict == "supported" else each.model_copy(update={"verdict": "no-claim"})
        for each in afresh
    ]

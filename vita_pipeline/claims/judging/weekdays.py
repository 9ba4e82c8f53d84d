"""Judge the weekday on which something is said to have fallen."""

from dataclasses import replace

from vita_pipeline.claims.judging.truth import OPEN, TRUE, Finding, Truth
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.times import When, both


def on_its_weekday(clause: Clause, found: Finding) -> Finding:
    if clause.weekday is None or found.truth is not TRUE:
        return found
    if found.day is None or clause.is_negated:
        return replace(found, truth=OPEN)
    truth = Truth.of(found.day.weekday() == clause.weekday)
    return replace(found, truth=truth, facts=(f"{found.day} was a {found.day:%A}",))


def judge_same_day(one: When, other: When, clause: Clause) -> Finding | None:
    """`18 May was a Monday`"""
    if one.kind != "day" or other.kind != "day":
        return None
    bare = [
        each
        for each in clause.tokens
        if each.when and each.text.endswith("day") and not each.text.startswith(("to", "yes"))
    ]
    day = (other if bare and bare[0].when is one else one).span.first
    agree = f"{day:%A}".lower() == bare[0].text if len(bare) == 1 else not both(one, other).fault
    return Finding(Truth.of(agree).unless(clause.is_negated), (f"{day} is a {day:%A}",))

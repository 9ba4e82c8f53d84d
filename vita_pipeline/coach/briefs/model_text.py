"""What is left of a model's text after code's check, the log's and the second pass."""

import re
from dataclasses import dataclass

from vita_pipeline.claims.amending import amend
from vita_pipeline.claims.checking import check_prose
from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.coach.briefs.drafting import Draft
from vita_pipeline.coach.briefs.evidence import Evidence
from vita_pipeline.coach.briefs.model import Stated
from vita_pipeline.coach.briefs.results import stated_in
from vita_pipeline.coach.memory.continuity import find_breaches
from vita_pipeline.home import Home

_MARKUP = re.compile(r"\*\*|^\s*#+\s+", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Body:
    lines: list[str]
    claims: list[Checked]
    withheld: list[Checked]
    stated: list[Stated]
    is_usable: bool
    dropped: list[str]  # the keys of the log's notes that the lines do not mention


def settle_body(home: Home, evidence: Evidence, draft: Draft, manifest: Manifest) -> Body:
    from vita_pipeline.coach.agents.second_pass import second_pass
    from vita_pipeline.llm import Budget

    today, remembered = evidence.date, evidence.remembered
    lines = (" ".join(line.split()) for line in _MARKUP.sub("", draft.body or "").splitlines())
    text = "\n".join(filter(None, lines))
    breaches = {each.sentence: each for each in find_breaches(home, text, remembered, today)}
    checked = [
        each.model_copy(
            update={"verdict": "contradicted", "reason": breach.fault, "correction": breach.mend}
        )
        if (breach := breaches.get(each.text))
        else each
        for each in check_prose(home, text, today, manifest)
    ]
    budget = Budget(draft.seconds_left, draft.tokens_left)
    checked = second_pass(home, checked, manifest, remembered.text, budget)
    withheld = [each for each in checked if each.verdict == "contradicted"]
    text = amend(text, checked)
    # Asked last, since a withheld sentence may have been the only one on a commitment.
    dropped = [e.key for e in find_breaches(home, text, remembered, today) if e.sentence is None]
    mends = [*filter(None, (each.correction for each in withheld))]
    claims = [each for each in checked if each.verdict != "contradicted"]
    claims += [
        each if each.verdict == "supported" else each.model_copy(update={"verdict": "no-claim"})
        for each in check_prose(home, "\n\n".join(mends), today, manifest)
    ]
    return Body(
        text.splitlines(),
        claims,
        withheld,
        stated_in(home, claims, manifest, today),
        is_usable=any(each.verdict == "supported" for each in claims),
        dropped=dropped,
    )

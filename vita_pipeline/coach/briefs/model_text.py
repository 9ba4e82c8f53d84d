"""What is left of a model's text after code's check, the log's and the second pass."""

import re
from dataclasses import dataclass

from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.coach.briefs.drafting import Draft
from vita_pipeline.coach.briefs.evidence import Evidence
from vita_pipeline.coach.briefs.model import Stated
from vita_pipeline.coach.briefs.results import stated_in
from vita_pipeline.coach.prose.checking import Grounds, left_out
from vita_pipeline.coach.prose.settling import settle
from vita_pipeline.home import Home
from vita_pipeline.llm import Budget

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
    grounds = Grounds(home, evidence.date, manifest, evidence.remembered)
    lines = (" ".join(line.split()) for line in _MARKUP.sub("", draft.body or "").splitlines())
    budget = Budget(draft.seconds_left, draft.tokens_left)
    settled = settle(grounds, "\n".join(filter(None, lines)), budget)
    return Body(
        settled.text.splitlines(),
        settled.claims,
        settled.withheld,
        stated_in(home, settled.claims, manifest, evidence.date),
        is_usable=settled.count("supported") > 0,
        dropped=[each.key for each in left_out(grounds, settled.text)],
    )

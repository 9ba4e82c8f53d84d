"""Hold a finding back where the reading of its clause left a doubt."""

from dataclasses import replace

from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, unsettled
from vita_pipeline.claims.language.borrowing import Setting
from vita_pipeline.claims.language.clauses import Clause


def heeded(setting: Setting, clause: Clause, found: Finding, known: set[str]) -> Finding:
    """`known` words were read by the judge itself."""
    unread = [each for each in clause.unread if each not in known]
    strange = [e.text for e in clause.tokens if e.has("unknown") and e.text not in known]
    if unread:
        return unsettled(f"It is not clear what “{unread[0]}” means here.")
    is_unsure = clause.is_unsure and (bool(strange) or not clause.has("unknown"))
    is_unsure |= setting.is_unsettled and not (clause.has("personal") and clause.has_own_subject)
    if (found.truth is FALSE and is_unsure) or (
        found.truth is TRUE and clause.is_partial and (strange or not clause.has("unknown"))
    ):
        return replace(found, truth=OPEN, note="It may mean something else.")
    return found

"""Judge when the next deload is said to begin, by the planner's own clock."""

from vita_pipeline.claims.judging.truth import Finding, Truth
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.record import plans
from vita_pipeline.claims.record.opening import Record

_WORDS = {"next", "deload", "week", "is", "due", "starts", "begins", "planned", "scheduled", "the"}


def judge_deload(record: Record, clause: Clause) -> Finding | None:
    whens = [each.when for each in clause.tokens if each.when]
    words = {e.text for e in clause.tokens if not e.has("when", "personal", "on", "for", "in")}
    if not {"next", "deload"} <= words <= _WORDS or len(whens) != 1 or not whens[0].spans:
        return None
    coach, when = plans.coach(record), whens[0]
    day = coach.clock.next_deload() if coach else None
    if day is None or when.ahead is None:
        return None
    is_near = 0 < (when.ahead.first - day).days < 7 and not words & {"starts", "begins"}
    fact = f"the next deload starts on {day}"
    return Finding(Truth.of(when.ahead.holds(day), is_near), (fact,), subject="deload")

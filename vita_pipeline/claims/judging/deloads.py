"""Judge when the next deload is said to be, by the planner's own clock."""

from datetime import date

from vita_pipeline.claims.judging.truth import Finding, Truth, unsettled
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.times import DAY, When
from vita_pipeline.claims.record import plans
from vita_pipeline.claims.record.opening import Record

_WORDS = {
    "next", "deload", "week", "day", "is", "due", "starts", "begins", "planned", "scheduled", "the",
}  # fmt: skip
_LINKS = ("when", "personal", "on", "for", "in", "from", "break")
_LONGEST_DAYS = 365


def judge_deload(record: Record, clause: Clause) -> Finding | None:
    whens = [each.when for each in clause.tokens if each.when]
    words = {e.text for e in clause.tokens if not e.has(*_LINKS)}
    if not {"next", "deload"} <= words <= _WORDS or len(whens) != 1 or not whens[0].spans:
        return None
    coach, when = plans.coach(record), whens[0]
    day = coach.clock.next_deload() if coach else None
    if coach is None or day is None:
        return unsettled("No deload is planned.")
    if when.kind == "between":
        days = (day + n * DAY for n in range(_LONGEST_DAYS))
        last = next((each for each in days if not coach.clock.deload_on(each + DAY)), day)
        holds = _is_on(when.ends[0], day) and _is_on(when.ends[1], last)
        fact = f"the next deload is from {day} to {last}"
        return Finding(Truth.of(holds), (fact,), subject="deload")
    if when.ahead is None:
        return None
    is_near = 0 < (when.ahead.first - day).days < 7 and not words & {"starts", "begins"}
    fact = f"the next deload starts on {day}"
    return Finding(Truth.of(when.ahead.holds(day), is_near), (fact,), subject="deload")


def _is_on(when: When, day: date) -> bool:
    return any(each.holds(day) for each in (when.ahead, *when.spans) if each)

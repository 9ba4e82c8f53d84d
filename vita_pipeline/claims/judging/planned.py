"""Judge what is said to be planned against the sessions that stand or are proposed."""

from datetime import date
from itertools import pairwise

from adapter.protocol import Effort, Lift, Repeat
from vita_pipeline.claims.judging.decided import days_of, names_in, whens_of
from vita_pipeline.claims.judging.fitting import ends_of, fits_number
from vita_pipeline.claims.judging.sets import are_said, describe_sets
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, Truth, best, unsettled
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.quantities import Quantity
from vita_pipeline.claims.language.times import DAY
from vita_pipeline.claims.language.vocabulary import units
from vita_pipeline.claims.record import plans
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.claims.record.workouts import WorkSet, work_sets
from vita_pipeline.training.model import Planned


def judge_planned(record: Record, clause: Clause) -> Finding:
    every, whens = plans.sessions(record), whens_of(clause)
    if not every:
        return unsettled("No session is planned.")
    if clause.tense == "past" and not whens and clause.main.amounts:
        return unsettled("It does not say which day's plan.")
    own = [each for each in every if each.date >= record.today]
    if whens:
        when = whens[0]
        is_ahead = when.kind == "day" and when.ahead and clause.tense != "past"
        days = {when.ahead.first} if is_ahead and when.ahead else days_of(when, record.today)
        own = [each for each in every if each.date in days]
        if when.kind == "day" and clause.tense == "past" and clause.main.amounts:
            own = _followed(record, clause, when.span.first) or own
    named = names_in(clause, plans.workout_names(record))
    subject = clause.main.subject
    key = subject.keys[0] if subject else "sport:"
    if key == "rest:":
        return Finding(
            Truth.of(not own).unless(clause.is_negated).capped(bool(whens)), _titles(own)
        )
    if (
        not key.startswith(("sport", "lift"))
        or clause.extreme
        or (clause.count and not clause.main.amounts)
    ):
        return unsettled("No rule settles this of a plan.")
    fitting = [each for each in own if not named or each.workout.name in named]
    judge = _of_lift if key.startswith("lift") else _of_sport
    name = key.partition(":")[2]
    if any(each.text == "next" for each in clause.tokens) and clause.has_own_subject:
        is_of_any = any(
            a.text == "next" and b.subject and b.subject.keys == ("sport:",)
            for a, b in pairwise(clause.tokens)
        )
        days = {e.date for e in every if is_of_any or judge(record, clause, e, name)}
        nearest = {
            min((e for e in days if e >= record.today + n * DAY), default=None) for n in (0, 1)
        }
        if not named and (later := [e for e in fitting if e.date not in nearest]):
            fitting = [each for each in fitting if each not in later]
            own = [each for each in every if each.date in nearest]
    found = best(filter(None, (judge(record, clause, each, name) for each in fitting)))
    if found is None:
        note = "The plan has nothing of the kind" + " for that day" * bool(whens) + "."
        is_before = (
            bool(whens) and not own and all(e.date > max(days, default=e.date) for e in every)
        )
        if is_before and clause.tense == "past":
            return unsettled("The ledger has no plan for that time.")
        is_absent = whens or (named and not fitting) or (fitting and not key.startswith("lift"))
        found = Finding(FALSE if is_absent else OPEN, _titles(own) if whens else (), note)
    return Finding(
        found.truth.unless(clause.is_negated),
        found.facts,
        found.note,
        subject="plan",
        rows=[{"planned": e} for e in found.facts],
    )


def _followed(record: Record, clause: Clause, day: date) -> list[Planned]:
    """`where the plan had` is of the session that was done, even if that was a day early."""
    if clause.has_own_subject:
        return []
    return [e.match.planned for e in plans.done_on(record, day) if e.match.planned]


def _titles(sessions: list[Planned]) -> tuple[str, ...]:
    return tuple(f"“{e.workout.name}” is {_state(e)} for {e.date}" for e in sessions[:2])


def _state(planned: Planned) -> str:
    return "planned" if planned.is_accepted else "proposed"


def _of_lift(record: Record, clause: Clause, planned: Planned, exercise: str) -> Finding | None:
    lifts = (e for e in planned.workout.steps if isinstance(e, Lift))
    lift = next((e for e in lifts if exercise in (e.exercise, e.exercise.partition(" (")[0])), None)
    if lift is None:
        return None
    person, amounts = record.person, clause.main.amounts
    work, warm_ups = (
        [WorkSet(e.weight_kg or 0, e.reps or e.seconds or 0) for e in lift.sets if e.kind == kind]
        for kind in ("work", "warmup")
    )
    if amounts and all(each.dimension == "time" for each in amounts):
        truth = Truth.of(min(_is_amount(each, lift.rest_s or 0) for each in amounts) is TRUE, True)
    else:
        is_warm_up = clause.has("warm_up") or not clause.has_own_subject
        truth = max(are_said(amounts, own, person) for own in (work, *[warm_ups] * is_warm_up))
    if clause.relation or clause.other.amounts or clause.delta:
        truth = min(truth, _is_step(record, clause, exercise, max(work).kg if work else 0))
    fact = f"{exercise} is {_state(planned)} as {describe_sets(work, person)} on {planned.date}"
    return Finding(truth, (fact,))


def _is_step(record: Record, clause: Clause, exercise: str, kg: float) -> Truth:
    """`up from 230 lb to 235 lb`, from one of the last sessions."""
    way = {"up": 1, "down": -1}.get(clause.relation or "")
    done = list(work_sets(record, exercise).values())[-3:]
    if way and done and all((kg - max(sets).kg) * way < 0 for sets in done):
        return FALSE
    for sets in done:
        before = max(sets)
        moved = [WorkSet(abs(kg - before.kg), 0)]
        is_from = are_said(clause.other.amounts, [before], record.person) is TRUE
        is_by = not clause.delta or are_said([clause.delta], moved, record.person) is TRUE
        if way and (kg - before.kg) * way > 0 and is_from and is_by:
            return TRUE
    return OPEN


def _is_amount(amount: Quantity, number: float) -> Truth:
    unit = units().get("km" if amount.unit == "k" else amount.unit or "")
    return fits_number(amount, number / unit.size) if unit else OPEN


def _of_sport(record: Record, clause: Clause, planned: Planned, sport: str) -> Finding | None:
    if sport not in ("", planned.workout.sport):
        return None
    steps = planned.workout.steps
    efforts = [each for each in steps if isinstance(each, Effort)]
    efforts += [e for r in steps if isinstance(r, Repeat) for e in r.steps * r.times]
    seconds, metres = ([getattr(e, name) or 0 for e in efforts] for name in ("seconds", "metres"))

    def is_said(amount: Quantity) -> Truth:
        if amount.dimension == "pulse" and amount.high:
            targets = (e.target for e in efforts if e.target and e.target.kind == "heart_rate")
            low, high = ends_of(amount)
            return max(
                (min(fits_number(low, e.low), fits_number(high, e.high)) for e in targets),
                default=OPEN,
            )
        parts = {"time": seconds, "length": metres, "k": metres}.get(amount.dimension or "", [])
        if not parts or not all(parts):
            return OPEN
        return max(_is_amount(amount, each) for each in (sum(parts), *parts))

    truth = min(map(is_said, clause.main.amounts), default=TRUE)
    return Finding(truth.capped(clause.relation is None), _titles([planned]))

"""Judge what is said of a hold and of clean sessions, by the planner's own count."""

import re

from vita_pipeline.claims.judging.fitting import fits_number
from vita_pipeline.claims.judging.sets import is_load
from vita_pipeline.claims.judging.truth import FALSE, OPEN, Finding, Truth, unsettled
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.quantities import Quantity
from vita_pipeline.claims.language.vocabulary import units
from vita_pipeline.claims.record import plans
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.claims.record.workouts import work_sets
from vita_pipeline.measures.wording import counted, lifted
from vita_pipeline.training.planning.core.holds import Held
from vita_pipeline.training.planning.core.schedule import Coach

_NEEDED = re.compile(
    r"\b(?:until|till|needs?|need to|requires?|takes|calls for|ends|after|required|needed)\b"
)
_LEFT = re.compile(r"\b(?:more|left|remaining|remains?|to go|away|another|short)\b")
_BEGUN = re.compile(r"\b(?:began|started|placed|put)\b")
_ENDED = re.compile(
    r"\b(?:over|ended|lifted|released|cleared|met|done|finished|complete|off|gone|behind)\b"
)


def is_about_holds(clause: Clause, before: Clause | None) -> bool:
    subject = clause.main.subject
    if subject and subject.family not in ("lift", "sport"):
        return False
    if clause.has("clean"):
        return True
    if clause.has("hold"):
        return subject.family == "lift" if subject else not clause.has("past")
    is_bare = all(e.unit in (None, "times") for e in clause.amounts) and not clause.has_own_subject
    return bool(clause.amounts) and is_bare and before is not None and before.has("clean", "hold")


def judge_held(record: Record, clause: Clause, exercise: str | None) -> Finding:
    coach = plans.coach(record)
    if coach is None:
        return unsettled("The record has no lifting to check it against.")
    if exercise is None:
        held = {coach.situation.names.shown(each.hold.exercise) for each in coach.holds()}
        if len(held) != 1:
            return unsettled("It does not say which lift.")
        exercise = held.pop()
    holds = plans.holds_of(coach, exercise)
    if holds:
        return _of_hold(record, coach, clause, exercise, holds[-1])
    if clause.has("hold") and _ENDED.search(_words(clause)):  # it may have been struck out
        return unsettled(f"The record has no hold on {exercise}.")
    if clause.has("hold") and clause.tense != "past":
        truth = (
            OPEN if clause.amounts and clause.tense == "none" else FALSE.unless(clause.is_negated)
        )
        return Finding(truth, (f"{exercise} is not on hold",), subject=exercise)
    return _without_hold(record, coach, clause, exercise)


def _words(clause: Clause) -> str:
    return " ".join(
        each.text for each in clause.tokens if not each.subject or each.subject.family != "lift"
    )


def _of_hold(record: Record, coach: Coach, clause: Clause, exercise: str, held: Held) -> Finding:
    words, done, needed = _words(clause), len(held.clean), held.hold.needed
    kg = abs(held.load) * units()[coach.situation.gym.unit].size if held.load else None
    is_on = held.is_on(max(record.today, held.hold.since))
    truths = []
    for amount in clause.amounts:
        if _is_a_load(amount):
            truths.append(is_load(amount, kg, record.person) if kg else OPEN)
        elif amount.unit not in (None, "times"):
            truths.append(OPEN)
        else:
            left = needed - done if needed else None
            is_needed = _NEEDED.search(words) and not amount.out_of and "so far" not in words
            meant = left if _LEFT.search(words) else needed if is_needed else done
            truth = OPEN if meant is None else fits_number(amount, meant)
            may_be_left = bool(is_needed) and amount.value == left and "until" not in words
            truths += [
                max(truth, Truth.of(False, may_be_left)),
                Truth.of(amount.out_of in (None, needed)),
            ]
    is_counted = any(not _is_a_load(each) for each in clause.amounts)
    if (clause.has("hold") and clause.tense != "past") or (
        _ENDED.search(words) and clause.has("hold")
    ):
        truths.append(Truth.of(is_on).unless(bool(_ENDED.search(words)) and not is_counted))
    elif clause.has("clean") and not is_counted:
        truths.append(_was_clean(coach, clause, exercise, held))
    if clause.has("both", "every") and clause.has("clean") and not is_counted:
        truths.append(Truth.of(done == needed))
    if (
        clause.extreme
        or clause.status
        or (clause.delta and not _LEFT.search(words))
        or clause.factor
    ):
        truths.append(OPEN)
    when = clause.main.when or clause.during
    if when and when.spans and (is_counted or clause.has("hold")):
        days = [held.hold.since, held.hold.until, *held.clean[-1:], record.today]
        days = days[:1] if _BEGUN.search(words) else days
        span = when.ends[0].span if when.ends else when.span
        truths.append(Truth.of(any(day and span.holds(day) for day in days), len(days) > 1))
    load = f" at {lifted(kg, record.person)}" if kg else ""
    fact = f"{exercise} has had {counted(done, 'clean session')}{load}"
    if is_on and clause.has("hold"):
        fact = f"{exercise} is held{load} {held.condition()}"
    row = {
        "load": load.removeprefix(" at "),
        "clean_on": list(map(str, held.clean)),
        "needed": needed,
        "in_force": is_on,
    }
    truth = min(truths, default=OPEN).unless(clause.is_negated)
    return Finding(truth, (fact,), subject=f"hold on {exercise}", rows=[row])


def _is_a_load(amount: Quantity) -> bool:
    return amount.dimension == "mass" or (amount.unit is None and amount.value > 12)


def _was_clean(coach: Coach, clause: Clause, exercise: str, held: Held | None) -> Truth:
    exposures = coach.situation.exposures.get(coach.situation.names.key(exercise), [])
    when = clause.main.when
    if held and when is None and clause.main.order is None:
        return Truth.of(bool(held.clean))
    own = (
        [e for e in exposures if when.spans and when.span.holds(e.date)] if when else exposures[-1:]
    )
    if held and own and own[-1].date >= held.hold.since and own[-1].date <= held.last_day:
        return Truth.of(any(each.date in held.clean for each in own))
    return Truth.of(own[-1].is_clean) if own and own[-1].planned else OPEN


def _without_hold(record: Record, coach: Coach, clause: Clause, exercise: str) -> Finding:
    """Only a plan says what clean is. Without one, there are at most as many as were done."""
    days = list(work_sets(record, exercise).values())
    exposures = coach.situation.exposures.get(coach.situation.names.key(exercise), [])
    if not days or not clause.has("clean"):
        return unsettled(f"The record has no hold on {exercise}.")
    kg = max(days[-1]).kg
    at_load = next((n for n, sets in enumerate(reversed(days)) if max(sets).kg != kg), len(days))
    run = exposures[-at_load:]
    least = next((n for n, each in enumerate(reversed(run)) if not each.is_clean), len(run))
    most = sum(each.is_clean or not (each.planned or each.concerns) for each in run)
    truths = []
    for amount in clause.amounts:
        if _is_a_load(amount):
            is_earlier = any(is_load(amount, max(sets).kg, record.person) for sets in days[-12:])
            truths.append(max(is_load(amount, kg, record.person), Truth.of(False, is_earlier)))
        elif (
            amount.unit in (None, "times")
            and not _LEFT.search(_words(clause))
            and not _NEEDED.search(_words(clause))
        ):
            is_of_load = any(
                _is_a_load(e) and is_load(e, kg, record.person) for e in clause.amounts
            )
            reach = most if is_of_load else sum(e.is_clean or not e.planned for e in exposures)
            truths.append(Truth.of(amount.value == least == most, amount.value <= reach))
        else:
            truths.append(OPEN)
    truth = (
        min(truths) if clause.count else min([*truths, _was_clean(coach, clause, exercise, None)])
    )
    known = counted(least, "clean session") if least == most else counted(at_load, "session")
    fact = f"{exercise} has had {known} at {lifted(kg, record.person)}"
    truth = truth if truth is FALSE or not (clause.count and clause.main.when) else OPEN
    return Finding(
        truth.unless(clause.is_negated), (fact,), subject=exercise, rows=[{"found": fact}]
    )

"""Judge `was accepted`, `was moved` and `is on your watch` against the ledger."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from adapter.protocol import Lift
from vita_pipeline.claims.judging.fitting import fits_number
from vita_pipeline.claims.judging.truth import FALSE, OPEN, TRUE, Finding, Truth, unsettled
from vita_pipeline.claims.language.clauses import Clause
from vita_pipeline.claims.language.segments import STATES
from vita_pipeline.claims.language.times import DAY, When
from vita_pipeline.claims.language.vocabulary import words_of
from vita_pipeline.claims.record import plans
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.ledger.model import UNPROVEN, WORKOUT, Decision
from vita_pipeline.training.gate.calendar import (
    is_in_force,
    is_overdue,
    provider_of,
    puts_of,
    removes_of,
)

_RECENT = 14 * DAY
_KINDS = {"hold": "hold", "deload": "deload", "programme": "programme", "program": "programme"}
_SHOWN = {
    "proposed": "is only proposed, and waits for you",
    "accepted": "is accepted, and has not been sent yet",
    "verified": "is accepted and verified",
    "applied": "is applied",
}


def is_about_decisions(clause: Clause) -> bool:
    subject = clause.main.subject
    if not clause.has(*STATES) or (subject and subject.family not in ("sport", "lift", "rest")):
        return False
    is_of_a_hold = clause.has("hold") and not clause.has(*(e for e in STATES if e != "applied"))
    if clause.has("data", "event") and not clause.has("decision", "proposed", "moved", "subject"):
        return False
    if is_of_a_hold and any(each.text in ("in place", "in effect") for each in clause.tokens):
        return False
    is_only_moving = not clause.has(*(each for each in STATES if each != "moved"))
    if is_only_moving and subject and subject.family == "lift":
        return bool(clause.main.when) and not clause.main.amounts and clause.has("to")
    return not (is_only_moving and any(each.unit != "times" for each in clause.amounts))


def whens_of(clause: Clause) -> list[When]:
    said = [each.when for each in clause.tokens if each.when]
    lent = [when for when, _ in clause.borrowed or [(clause.main.when, True)] if when]
    whens = said or lent
    return [end for each in whens for end in (each.ends if each.kind == "between" else (each,))]


def days_of(when: When, today: date) -> set[date]:
    """A weekday may be the last or the next."""
    spans = [e for e in (when.ahead, *when.spans[:1]) if e and e.days <= 62]
    days = {each.first + n * DAY for each in spans for n in range(each.days)}
    return {each for each in days if each >= today - _RECENT} or days


def names_in(clause: Clause, names: list[str]) -> list[str]:
    said = " ".join(words_of(" ".join(each.text for each in clause.tokens)))
    return [e for e in names if words_of(e) and re.search(rf"\b{' '.join(words_of(e))}\b", said)]


def judge_decided(record: Record, clause: Clause, ids: list[str]) -> Finding:
    if not record.exists and not plans.decisions(record):
        return unsettled("There is no record to check it against.")
    if any(each.kind not in ("day", "period") for each in whens_of(clause)):
        return unsettled("No rule settles this of a decision.")
    states = [each for each in STATES if clause.has(each)]
    is_move = "moved" in states or any(
        e.text in ("swap", "move", "the move", "moving") for e in clause.tokens
    )
    is_move |= clause.has("goes", "change") and (clause.has("to") or len(whens_of(clause)) > 1)
    states = [each for each in states if each != "moved"] or ["moved"]
    is_label = "proposed" in states and len(states) > 1  # `rejected the proposed run`
    states = [each for each in states if not (is_label and each == "proposed")]
    own, is_named = _meant(record, clause, ids)
    moves = [each for each in own if _is_move(each)]
    is_move |= bool(moves) and any(e.text in ("change", "the change") for e in clause.tokens)
    own = moves if is_move else own
    truths = [min(_is_in(record, each, state, clause) for state in states) for each in own]
    facts = tuple(_fact(record, each) for each in _ranked(own, truths)[:1])
    rows = [
        {"id": e.id, "title": e.proposal.title, "date": str(e.proposal.date), "state": e.state}
        for e in own[:8]
    ]
    if clause.count:
        number = sum(each is TRUE for each in truths)
        truth = fits_number(clause.count, number)
        workouts = sum(
            t is TRUE and e.proposal.kind == WORKOUT for e, t in zip(own, truths, strict=True)
        )
        truth = max(
            truth, fits_number(clause.count, workouts).capped(clause.main.subject is not None)
        )
        is_beyond = (
            clause.count.value > sum(each is not FALSE for each in truths)
            and not clause.count.hedge
        )
        is_sure = states == ["proposed"] or (is_beyond and (is_label or clause.tense == "present"))
        truth = truth if is_sure else max(truth, OPEN)
        facts = (f"{number} decision{' is' if number == 1 else 's are'} {states[0]}",)
    elif clause.has("both", "every") or (
        not is_named and not clause.is_negated and states != ["proposed"]
    ):
        live = [
            t for e, t in zip(own, truths, strict=True) if e.state not in ("superseded", "expired")
        ]
        truth = Truth.of(
            bool(live) and min(live) is TRUE, any(live) and not clause.has("both", "every")
        )
    else:
        truth = max(truths, default=FALSE)
    is_noun = not any(e.has("proposed") and not e.has("decision") for e in clause.tokens)
    if (
        states == ["proposed"]
        and is_noun
        and any(e.has("verb") and e.has("past") for e in clause.tokens)
    ):
        truth = OPEN  # it says what became of the proposal, in other words
    if not own and (
        (states == ["moved"] and clause.tokens[0].text.startswith("you"))
        or (not is_named and not clause.has("decision", "planned", "not"))
    ):
        truth = OPEN
    if (
        is_move
        and truth is TRUE
        and not _goes_as_said(record, clause, own[truths.index(max(truths))] if own else None)
    ):
        truth = FALSE
    note = "" if own else "The ledger has no such decision."
    if own and not is_named and not clause.count:  # it may not be the one that is meant
        facts, note = (), f"{''.join(facts)}."
    return Finding(truth.unless(clause.is_negated), facts, note, subject="decisions", rows=rows)


def _ranked(own: list[Decision], truths: list[Truth]) -> list[Decision]:
    order = sorted(range(len(own)), key=lambda n: (truths[n], own[n].state == "proposed", n))
    return [own[n] for n in reversed(order)]


def _meant(record: Record, clause: Clause, ids: list[str]) -> tuple[list[Decision], bool]:
    """And whether the clause singles them out."""
    every = plans.decisions(record)
    if ids and not clause.count:
        return [each for each in every if each.id in ids], True
    own = [each for each in every if each.proposal.date >= record.today - _RECENT]
    whens, is_named = whens_of(clause), False
    if whens and not _is_waiting_now(record, clause, whens):
        days = days_of(whens[0], record.today)
        is_when_decided = whens[0].kind != "day" or whens[0].span.last <= record.today
        day_at = record.settings.day_at
        decided = (e for e in every if is_when_decided and day_at(e.history[-1].at) in days)
        own = [each for each in every if days & _days(each)] or list(decided) * (
            not clause.has("sent", "moved")
            and not any(c.text.endswith("'s") for c in clause.tokens if c.when)
        )
        is_named = True
    for word, kind in _KINDS.items():
        if any(each.text == word for each in clause.tokens):
            return [e for e in own if e.proposal.kind == kind and _has_subject(e, clause)], True
    if not clause.count and (named := names_in(clause, plans.workout_names(record))):
        return [
            e for e in own if any(n in e.proposal.title or n in _workouts(e) for n in named)
        ], True
    subject = clause.main.subject
    if subject and subject.keys != ("sport:",) and clause.has_own_subject:
        return [each for each in own if _has_subject(each, clause)], True
    return own, is_named


def _is_waiting_now(record: Record, clause: Clause, whens: list[When]) -> bool:
    """In `nothing is waiting this morning`, the time is not that of a session."""
    is_today = all(each.kind == "day" and each.span.first == record.today for each in whens)
    is_of_the_day = any(
        b.when and (a.has("for", "of") or b.text.endswith("'s")) for a, b in pairwise(clause.tokens)
    )
    is_of_the_day |= clause.tokens[0].when is not None and clause.tokens[0].text.endswith("'s")
    is_waiting = [each for each in STATES if clause.has(each)] == ["proposed"]
    is_waiting &= not any(each.text.startswith(("proposed", "sugg")) for each in clause.tokens)
    return is_today and is_waiting and not is_of_the_day and not clause.has("subject")


def _workouts(decision: Decision) -> list[str]:
    return [put.workout.name for put in puts_of(decision)]


def _has_subject(decision: Decision, clause: Clause) -> bool:
    subject = clause.main.subject
    if subject is None or subject.family == "rest":
        return True
    name, puts = subject.keys[0].partition(":")[2], puts_of(decision)
    if subject.family == "sport":
        return (
            not name
            or (not puts and _is_move(decision))
            or any(e.workout.sport == name for e in puts)
        )
    lifts = [e.exercise for put in puts for e in put.workout.steps if isinstance(e, Lift)]
    return name in " ".join([decision.proposal.title, *decision.proposal.after, *lifts])


def _days(decision: Decision) -> set[date]:
    if decision.proposal.kind not in (WORKOUT, "rest"):
        return set()
    changed = {e.date for e in puts_of(decision)} | {e.date for e in removes_of(decision)}
    changed |= set(
        map(date.fromisoformat, re.findall(r"\d{4}-\d\d-\d\d", decision.proposal.subject))
    )
    near = (decision.proposal.date + n * DAY for n in range(-6, 7))
    named = {day for day in near if f"{day:%A}" in decision.proposal.title}
    return changed | {
        day for day in named if day.weekday() not in {e.weekday() for e in changed}
    } or {decision.proposal.date}


def _is_move(decision: Decision) -> bool:
    proposal = decision.proposal
    is_of_one_day = proposal.subject.startswith("day:") and not removes_of(decision)
    is_titled = proposal.title.startswith(("Move", "Swap", "Remove"))
    return proposal.kind in (WORKOUT, "rest") and (is_titled or not is_of_one_day)


def _goes_as_said(record: Record, clause: Clause, decision: Decision | None) -> bool:
    whens = whens_of(clause)
    if decision is None or not whens:
        return True
    is_aim = any(
        a.has("to") and b.when and not b.text.endswith("'s") for a, b in pairwise(clause.tokens)
    )
    if len(whens) < 2 and not is_aim:
        return True
    return bool(days_of(whens[-1], record.today) & {each.date for each in puts_of(decision)})


def _is_in(record: Record, decision: Decision, state: str, clause: Clause) -> Truth:
    now = "expired" if is_overdue(decision, record.today) else decision.state
    is_in_doubt = now in (*UNPROVEN, "resolved")
    match state:
        case "proposed":
            was = any(each.text in ("proposed", "suggested") for each in clause.tokens)
            was = clause.tense == "past" or (was and clause.tense != "present")
            return Truth.of(now == "proposed", was)
        case "accepted":
            was = any(each.state == "accepted" for each in decision.history)
            return Truth.of(is_in_force(decision, record.today), was)
        case "sent":
            standing = {each.decision for each in plans.sessions(record)}
            is_there = now == "verified" and provider_of(decision) is not None
            return Truth.of(
                is_there and decision.id in standing,
                is_in_doubt or (is_there and clause.tense != "present"),
            )
        case "applied" | "moved":
            return Truth.of(
                now in ("verified", "applied"),
                is_in_doubt or (now == "accepted" and state == "moved"),
            )
    return Truth.of(now == state)


def _fact(record: Record, decision: Decision) -> str:
    state = "expired" if is_overdue(decision, record.today) else decision.state
    day = decision.proposal.date
    when = f" for {day:%A}" * (decision.proposal.kind == WORKOUT and not _is_move(decision))
    return f"“{decision.proposal.title}”{when} ({decision.id}) {_SHOWN.get(state, f'is {state}')}"


def known_ids(record: Record, text: str) -> Iterator[str]:
    words = set(re.findall(r"\b[a-z0-9]{5}\b", text))
    return (each.id for each in plans.decisions(record) if each.id in words)

"""The plan and the decisions, as the ledger has them. Nothing here expires or moves one."""

import re
from datetime import date, timedelta

from pydantic import Field

from vita_pipeline.home import VitaError
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import UNPROVEN, Decision, State
from vita_pipeline.measures.wording import counted, with_weekday
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import Arguments, Entry, Limit, Name, Result, Span
from vita_pipeline.reads.wording import describe_span, left_out
from vita_pipeline.training.gate import standing
from vita_pipeline.training.gate.calendar import OPEN, is_overdue
from vita_pipeline.training.gate.wording import describe_workout
from vita_pipeline.training.sessions import listing
from vita_pipeline.training.sessions.matching import Matched
from vita_pipeline.training.sessions.obstacle import load_obstacle
from vita_pipeline.training.sessions.verdicts import assess

_AHEAD = timedelta(days=6)
_WARM_UP_OR_REST = re.compile(r"(?<=: )warm-up [^;]*; |; rest [^;]*$")


class History(Span):
    state: State | None = None
    kind: Name | None = Field(default=None, description="workout, hold, deload, …")
    limit: Limit = 30


class Plan(Span):
    lift: Name | None = Field(default=None, description="Only this lift, by a part of its name")
    sport: Name | None = Field(default=None, description="running, cycling or strength")
    limit: Limit = 30


class OneDecision(Arguments):
    id: Name


def _plan(context: Context, given: Plan) -> Result:
    home, today = context.home, context.today
    first = given.first or min(today, given.last or today)
    last = given.last or first + _AHEAD
    sport = (given.sport or "").casefold()
    listed = listing.load_listed(home, first, last)
    every = [each for each in listed if each.match.planned and sport in ("", each.match.sport)]
    planned, what = every[: given.limit], f"{sport} session".strip()
    decisions = {each.id: each for each in load_decisions(home, first - 4 * _AHEAD)}
    if given.lift:
        said = [line for e in planned for line in _of_lift(context, e, decisions, given.lift)]
        return Result(said or [f"{given.lift} is not planned {describe_span(first, last)}."])
    obstacle = load_obstacle(home)
    said = [f"No session was proposed. {obstacle}"] if obstacle else []
    if not planned:
        said.append(f"No {what} is planned {describe_span(first, last)}.")
    elif first == today and all(each.match.date != today for each in planned):
        said.append(f"No {what} is planned for today, {today}.")
    for each in planned:
        said += _session(
            context, each, decisions, is_first=each.match.date == planned[0].match.date
        )
    more = len(every) - len(planned)
    return Result(said, cut=f"{more} later sessions are left out." if more else None)


def _of_lift(
    context: Context, session: Matched, decisions: dict[str, Decision], lift: str
) -> list[str]:
    plan, day = session.match.planned, session.match.date
    if not plan or not (decision := decisions.get(plan.decision)):
        return []
    steps = describe_workout(plan.workout, context.person.distance_unit)
    named = [each for each in steps if lift.casefold() in each.partition(":")[0].casefold()]
    if lift.endswith(")"):  # a whole name: `Deadlift (Barbell)` is no Romanian one
        named = [each for each in named if each.casefold().startswith(lift.casefold())]
    names = tuple(each.partition(":")[0] for each in named)
    state = listing.state_of(session.match)
    reasons = [each for each in decision.proposal.reason.splitlines() if each.startswith(names)]
    return [
        *(f"In {session.name} on {with_weekday(day)} ({state}): {each}." for each in named),
        *(f"Why: {each}" for each in reasons),
    ]


def _session(
    context: Context, session: Matched, decisions: dict[str, Decision], *, is_first: bool
) -> list[str]:
    """Only the first day's comes with its warm-ups and rests, which keeps a week short."""
    plan, day = session.match.planned, session.match.date
    name = f"{session.name} on {with_weekday(day)}{' (today)' * (day == context.today)}"
    if session.recordings:
        return [f"{name} was done. {assess(session, context.person).summary}"]
    if not plan or not (decision := decisions.get(plan.decision)) or day < context.today:
        return [f"{name} is {listing.state_of(session.match)}."]
    steps = describe_workout(plan.workout, context.person.distance_unit)
    head = f"{name} is {standing.describe_standing(decision)} ({decision.id})."
    reasons = decision.proposal.reason.splitlines()
    if is_first:
        return [
            head,
            *(f"{step}." for step in steps),
            f"Why: {' '.join(reasons)}" * bool(reasons),
        ]
    work = " / ".join(_WARM_UP_OR_REST.sub("", step) for step in steps)
    return [head, f"Planned for {day}: {work}.", f"Why: {' '.join(reasons)}" * bool(reasons)]


def _standing(decision: Decision, today: date) -> str:
    state = "expired" if is_overdue(decision, today) else standing.describe_standing(decision)
    return f"Decision {standing.named(decision)} is {state}."


def _board(context: Context, _: Arguments) -> Result:
    today = context.today
    live = load_decisions(context.home, states=(*OPEN, *UNPROVEN))
    live = sorted((e for e in live if not is_overdue(e, today)), key=lambda e: e.proposal.date)
    waiting = [standing.named(each) for each in live if each.state == "proposed"]
    said = [
        f"{counted(len(waiting), 'decision')} to accept or reject (`vita board`): "
        f"{'; '.join(waiting)}."
        if waiting
        else "No decision waits."
    ]
    for each in (each for each in live if each.state != "proposed"):
        said += [f"{_standing(each, today)} {standing.next_step(each)}", *standing.findings(each)]
    return Result(said)


def _history(context: Context, given: History) -> Result:
    first, last = given.days(context.today, 28)[0], given.last or date.max
    found = [
        each
        for each in reversed(load_decisions(context.home, first))
        if each.proposal.date <= last
        and given.state in (None, "expired" if is_overdue(each, context.today) else each.state)
        and given.kind in (None, each.proposal.kind)
    ]
    said = [_standing(each, context.today) for each in found[: given.limit]]
    cut = left_out(len(found), given.limit, "decisions")
    return Result(said or ["The ledger has no such decision."], cut=cut)


def _decision(context: Context, given: OneDecision) -> Result:
    every = {each.id: each for each in load_decisions(context.home)}
    if (decision := every.get(given.id.lower().partition("-")[0])) is None:
        raise VitaError(f"No decision has the id {given.id!r}. The read `decisions` lists them.")
    proposal = decision.proposal
    said = [
        _standing(decision, context.today),
        *(f"Before {decision.id}: {each}" for each in proposal.before),
        *(
            f"In {decision.id}: {e}"
            for e in standing.describe_content(decision, every, context.person)
        ),
        *standing.findings(decision),
    ]
    rows = [{"state": each.state, "at": each.at, "by": each.by} for each in decision.history]
    # A model or the person may have written the reason.
    cited = [f"Cites {key}" for key in proposal.citations]
    return Result(said, rows, "\n".join([proposal.reason, *proposal.evidence, *cited]))


ENTRIES = (
    Entry(
        "plan",
        "Today's session and the coming week's: lifts, loads, the reasons, and whether accepted.",
        _plan,
        Plan,
        "planned workout tomorrow next upcoming schedule should do train prescribed why",
        folders=("training", ".vita/plan-obstacle"),
    ),
    Entry(
        "board",
        "Decisions that wait to be accepted or rejected, and writes that are not proven.",
        _board,
        keywords="pending waiting proposal approve open unverified",
    ),
    Entry(
        "decisions",
        "The history of decisions: what was accepted, rejected, verified, applied or expired.",
        _history,
        History,
        "ledger past undo reversal moved changed watch",
    ),
    Entry(
        "decision",
        "One decision by its id: its content, reason, evidence, each step and the read-back.",
        _decision,
        OneDecision,
        "why receipt",
    ),
)

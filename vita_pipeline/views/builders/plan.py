"""The plan's part of the status views: today's session, what waits, and what is unproven."""

from collections.abc import Sequence
from datetime import date, timedelta

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import Person
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import UNPROVEN, Decision
from vita_pipeline.measures.wording import counted, with_weekday
from vita_pipeline.training.gate.calendar import OPEN, is_overdue
from vita_pipeline.training.gate.standing import describe_standing, named
from vita_pipeline.training.gate.wording import describe_workout
from vita_pipeline.training.planning.week import NO_PROGRAMME
from vita_pipeline.training.sessions import listing
from vita_pipeline.training.sessions.matching import Matched
from vita_pipeline.training.sessions.obstacle import load_obstacle
from vita_pipeline.training.sessions.verdicts import assess
from vita_pipeline.trends.markdown import bullets, escape, listed, table
from vita_pipeline.trends.rendering import section

_WEEK = timedelta(days=7)
_NAMED = 7  # decisions, at most


def plan_blocks(home: Home, today: date, person: Person, *, with_week: bool) -> list[str]:
    """A ledger that cannot be read costs this part alone."""
    obstacle = load_obstacle(home)
    is_shown = obstacle and (with_week or obstacle != NO_PROGRAMME)  # not everyone wants one
    stopped = [f"**No session was proposed.** {escape(obstacle or '')}"] if is_shown else []
    if not home.ledger_file.exists():
        return stopped
    try:
        recent = load_decisions(home, today - 2 * _WEEK)
        live = load_decisions(home, states=(*OPEN, *UNPROVEN))
        sessions = listing.load_listed(home, today - _WEEK if with_week else today, today + _WEEK)
    except VitaError as error:
        return [f"**The plan cannot be shown.** {escape(str(error))}"]
    unproven = [
        f"**Unproven: {escape(f'{named(each)} is {describe_standing(each)}')}.** Nothing is "
        "planned until that is settled: `vita sweep` shows the way out."
        for each in live
        if each.state in UNPROVEN
    ]
    blocks = unproven or stopped
    if planned := [each for each in sessions if each.match.planned]:
        blocks += _today(sessions, {each.id: each for each in recent}, today, person)
    if waiting := _waiting([each for each in live if not is_overdue(each, today)]):
        blocks += ["## Decisions waiting", "\n".join(waiting)]
    if with_week and planned:
        rows = ([*map(escape, listing.cells(each, person))] for each in planned)
        blocks += ["## Planned sessions", table(listing.TITLES, rows)]
    return blocks


def _today(
    sessions: Sequence[Matched], decisions: dict[str, Decision], today: date, person: Person
) -> list[str]:
    blocks = []
    for each in sessions:
        match, plan = each.match, each.match.planned
        if today not in (match.date, plan and plan.date) or match.sport == "walking":
            continue
        if each.recordings:
            when = "" if match.date == today else f" on {match.date}"
            blocks.append(escape(f"{each.name} was done{when}. {assess(each, person).summary}"))
        elif plan and (decision := decisions.get(plan.decision)):
            blocks.append(escape(f"{each.name} ({plan.id}) is {describe_standing(decision)}."))
            blocks.append(bullets(describe_workout(plan.workout, person.distance_unit)))
    if blocks:
        return ["## Today's session", *blocks]
    later = [
        f"Next: {each.name} on {with_weekday(each.match.date)}, {listing.state_of(each.match)}."
        for each in sessions
        if each.match.date > today
    ]
    return section("Today's session", ["None is planned.", *later[:1]])


def _waiting(decisions: Sequence[Decision]) -> list[str]:
    lines = []
    for state, said in (
        ("proposed", "to accept or reject (`vita board`)"),
        ("accepted", "accepted and not yet carried out (`vita drain`)"),
    ):
        own = sorted((e for e in decisions if e.state == state), key=lambda e: e.proposal.date)
        if own:
            names = escape(listed([*map(named, own)], most=_NAMED))
            lines.append(f"- {counted(len(own), 'decision')} {said}: {names}.")
    return lines

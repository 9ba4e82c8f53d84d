"""What to do today and why, how the last sessions went, and the week."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta

from vita_pipeline.coach.briefs.model import Item
from vita_pipeline.coach.memory.noting import quoted
from vita_pipeline.home import Home
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.settings import Person
from vita_pipeline.journal.commitments import load_commitments
from vita_pipeline.journal.days import monday_of
from vita_pipeline.journal.goals import load_goals
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import Decision
from vita_pipeline.measures import goals
from vita_pipeline.measures.sessions import describe_sessions, load_sessions
from vita_pipeline.measures.wording import ago
from vita_pipeline.training.gate.standing import describe_standing
from vita_pipeline.training.gate.wording import describe_workout
from vita_pipeline.training.model import Planned
from vita_pipeline.training.planning.taken import PLANNER
from vita_pipeline.training.planning.week import NO_PROGRAMME
from vita_pipeline.training.sessions.card import Card
from vita_pipeline.training.sessions.listing import load_listed
from vita_pipeline.training.sessions.matching import Matched
from vita_pipeline.training.sessions.obstacle import load_obstacle
from vita_pipeline.training.sessions.verdicts import load_cards

_DAY, _WEEK = timedelta(days=1), timedelta(days=7)
_REVIEWED = timedelta(days=2)  # Our choice: an older session is no news, however late it syncs.
_MINUTES_AND_EFFORT = re.compile(r"\d+ minutes, (\w+)\. ?")  # which the steps say already
_RECORDS = 2  # at most, for one session


def session_items(home: Home, person: Person, today: date) -> Iterator[Item]:
    sessions = [
        each
        for each in load_listed(home, today - _REVIEWED, today + _WEEK)
        if each.match.sport != "walking"
    ]
    decisions = {each.id: each for each in load_decisions(home, today)}
    obstacle = load_obstacle(home)
    if obstacle and obstacle != NO_PROGRAMME:
        line = f"No session could be proposed. {' '.join(obstacle.split())}"
        yield Item(key="obstacle", section="today", lines=[line], state=obstacle)
    yield from _today(sessions, decisions, person, today)
    for card in load_cards(home, [each for each in sessions if each.match.date <= today]):
        yield _review(card, today)


def _today(
    sessions: Sequence[Matched], decisions: Mapping[str, Decision], person: Person, today: date
) -> Iterator[Item]:
    own = [each for each in sessions if each.match.date == today]
    plans = [plan for each in own if not each.recordings and (plan := each.match.planned)]
    for plan in plans:
        decision, sport = decisions[plan.decision], plan.workout.sport
        is_verified = decision.state == "verified"
        standing = "accepted and verified" if is_verified else describe_standing(decision)
        lines = [f"{plan.workout.name} ({plan.id}) is {standing}."]
        is_planners = decision.history[0].by == PLANNER
        if plan is [each for each in plans if each.workout.sport == sport][-1]:
            reasons = decision.proposal.reason.splitlines() * is_planners
            steps = _prescription(plan, reasons, person)
            lines = [" ".join(filter(None, [*lines, *reasons])), *steps]
        yield Item(
            key=f"today:{today}:{fingerprint(plan.workout.model_dump())}",
            section="today",
            lines=lines,
            is_worth_an_update=True,
            decisions=[decision.id] * (decision.state == "proposed"),
        )
        if not is_planners:  # the person's words or a model's, which may speak of anything
            why = " ".join(decision.proposal.reason.split())
            yield Item(key=f"why:{decision.id}", section="today", lines=[why], is_medical=True)
    later = [each for each in sessions if each.match.date > today]
    if later and not plans:
        first = later[0]
        day = "tomorrow" if first.match.date == today + _DAY else f"on {first.match.date:%A}"
        state = "planned" if first.match.planned and first.match.planned.is_accepted else "proposed"
        rest = "Today's training is done." if own else "Rest: no session is planned for today."
        yield Item(key="rest", section="today", lines=[f"{rest} {first.name} is {state} {day}."])


def _prescription(plan: Planned, reasons: list[str], person: Person) -> list[str]:
    """The work sets, each lift with its reason. The reasons that it uses leave the list."""
    workout = plan.workout
    if not workout.lifts:
        steps = ". ".join(describe_workout(workout, person.distance_unit))
        if reasons and (effort := _MINUTES_AND_EFFORT.match(reasons[0])):
            reasons[0] = reasons[0][effort.end() :]
            steps += f", {effort[1]}" * (len(workout.steps) == 1)
        return [f"{steps}."]
    lines = []
    for lift in workout.lifts:
        sets = tuple(each for each in lift.sets if each.kind != "warmup")
        work = lift.model_copy(update={"sets": sets or lift.sets, "rest_s": None})
        [line] = describe_workout(workout.model_copy(update={"steps": (work,)}))
        start = f"{lift.exercise}: "
        if why := next((each for each in reasons if each.startswith(start)), None):
            reasons.remove(why)
            lines.append(f"{line}; {_without_load(why.removeprefix(start), line)}")
        else:
            lines.append(f"{line}.")
    return lines


def _without_load(reason: str, prescription: str) -> str:
    """ "Up from 100 kg to 105 kg" says the load twice after "3 x 5 at 105 kg"."""
    load = prescription.rpartition(" at ")[2]
    return reason.replace(f" to {load},", ",").replace(f"reps at {load}", "reps")


def _review(card: Card, today: date) -> Item:
    summary = card.quality.summary.replace(", with no plan", "")
    lines = [f"{card.name} {ago(card.date, today)}: {summary}"]
    lines += [f"A record: {each.text}" for each in card.records[:_RECORDS]]
    if card.quality.verdict in ("mixed", "short"):  # a note's words come with its hold
        own = (e for e in card.worth_watching if all(link.kind != "note" for link in e.links))
        lines += [each.text for each in own][:1]
    return Item(
        key=f"session:{card.date}:{card.activities[0] if card.activities else card.id}",
        section="training",
        lines=lines,
        every_days=None,
        weight=40 if card.records else 20,
        is_worth_an_update=bool(card.activities),
        cues=[card.name, *["record"] * bool(card.records)],
    )


def week_items(home: Home, person: Person, today: date) -> Iterator[Item]:
    """On Mondays."""
    if today != monday_of(today):
        return
    sessions = load_sessions(home, today - _WEEK, today - _DAY)
    if sessions:
        line = f"Last week: {describe_sessions(sessions, person)}."
        yield Item(key="week", section="training", lines=[line], cues=["last week"])
    for goal in (each for each in load_goals(home).entries if each.main):
        progress = goals.measure_goal(home, goal, today)
        figures = "" if goal.times else progress.summary  # a habit's week has only begun
        line = f"Your main goal, {quoted(goal.title)}: {progress.status}. {figures}".strip()
        yield Item(key="goal", section="training", lines=[line], is_medical=True)


def promise_items(home: Home, today: date) -> Iterator[Item]:
    for each in load_commitments(home).entries:
        if goals.is_open(each, today) and each.due <= today:
            yield Item(
                key=f"promise:{fingerprint(each.text, each.due)}",
                section="memory",
                lines=[f"{goals.describe_due(each, today)}: {quoted(each.text)}"],
                every_days=7,
                is_medical=True,  # the person's own words may be
            )

"""What to do today, and why."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from vita_pipeline.coach.briefs.model import Item
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.settings import Person
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import Decision
from vita_pipeline.training.gate.standing import describe_standing
from vita_pipeline.training.gate.wording import describe_workout
from vita_pipeline.training.model import Planned
from vita_pipeline.training.planning.core.strength import WAITS
from vita_pipeline.training.planning.loading import load_situation
from vita_pipeline.training.planning.reasons import cause_of_revision, reasons_now
from vita_pipeline.training.planning.taken import PLANNER
from vita_pipeline.training.sessions.matching import Matched

_DAY = timedelta(days=1)
_MINUTES_AND_EFFORT = re.compile(r"\d+ minutes, (\w+)\.")  # which the steps say already


def today_items(
    home: Home, sessions: Sequence[Matched], person: Person, today: date
) -> Iterator[Item]:
    own = [each for each in sessions if each.match.date == today]
    done = {each.match.sport for each in own if each.recordings}
    waiting = (plan for each in own if not each.recordings and (plan := each.match.planned))
    plans = [each for each in waiting if each.is_accepted or each.workout.sport not in done]
    if not plans:
        yield from _rest(sessions, today)
        return
    decisions = {each.id: each for each in load_decisions(home, today)}
    try:
        loaded = load_situation(home, today)
    except VitaError:  # the brief names it elsewhere
        loaded = None
    for plan in plans:
        decision = decisions[plan.decision]
        rivals = [each for each in plans if each.workout.sport == plan.workout.sport]
        cause = cause_of_revision(decisions[rivals[-1].decision])
        key = f"today:{today}:{fingerprint(plan.workout.model_dump())}"
        lines = [_standing(plan, decision)]
        if plan is rivals[-1]:
            reasons = reasons_now(plan, loaded) if loaded else []
            if cause and rivals[0].is_accepted and not plan.is_accepted:
                lines.append(_in_place_of(rivals[0], plan, cause))
            steps = _prescription(plan, reasons, person)
            lines = [" ".join([*lines, *reasons]), *steps]
        elif cause and plan.is_accepted:  # its replacement speaks of it
            continue
        yield Item(
            key=key,
            section="today",
            lines=lines,
            is_worth_an_update=True,
            decisions=[decision.id] * (decision.state == "proposed"),
        )
        if decision.history[0].by != PLANNER:  # the person's words or a model's: of anything
            why = " ".join(decision.proposal.reason.split())
            why = why.replace("You asked for it.", "You moved it to this day.")
            yield Item(key=f"why:{decision.id}", section="today", lines=[why], is_medical=True)


def _standing(plan: Planned, decision: Decision) -> str:
    """With its id only where there is something to do about it."""
    settled = {"verified": "accepted and verified", "applied": "accepted"}
    if decision.state in settled:
        return f"{plan.workout.name} is {settled[decision.state]}."
    return f"{plan.workout.name} ({decision.id}) is {describe_standing(decision)}."


def _in_place_of(old: Planned, new: Planned, cause: str) -> str:
    is_same = old.workout.name.casefold() == new.workout.name.casefold()
    what = "version" if is_same else f"{old.workout.name} session"
    is_said = cause.startswith("today's readiness") and " and " not in cause  # by the reasons
    return f"It replaces the {what} that you accepted{f', because {cause}' * (not is_said)}."


def _rest(sessions: Sequence[Matched], today: date) -> Iterator[Item]:
    if not (first := next((each for each in sessions if each.match.date > today), None)):
        return
    day = "tomorrow" if first.match.date == today + _DAY else f"on {first.match.date:%A}"
    state = "planned" if first.match.planned and first.match.planned.is_accepted else "proposed"
    rest = "Rest: no session is planned for today."
    if any(each.match.date == today for each in sessions):
        rest = "Today's training is done."
    elif early := [e for e in sessions if e.match.planned and e.match.planned.date == today]:
        rest = f"Rest: you did {early[0].name} early, on {early[0].match.date:%A}."
    yield Item(key="rest", section="today", lines=[f"{rest} {first.name} is {state} {day}."])


def _prescription(plan: Planned, reasons: list[str], person: Person) -> list[str]:
    """The work sets, each lift with its reason. The reasons that it uses leave the list."""
    workout = plan.workout
    if not workout.lifts:
        steps = ". ".join(describe_workout(workout, person.distance_unit))
        if reasons and (effort := _MINUTES_AND_EFFORT.fullmatch(reasons[0])):
            del reasons[0]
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
        if why and WAITS not in why:  # which is said once, of the whole session
            lines.append(f"{line}; {_without_load(why.removeprefix(start), line)}")
        else:
            lines.append(f"{line}.")
    return lines


def _without_load(reason: str, prescription: str) -> str:
    """ "Up from 100 kg to 105 kg" says the load twice after "3 x 5 at 105 kg"."""
    load = re.escape(prescription.rpartition(" at ")[2])
    reason = re.sub(rf"(from [\d.]+ \w+) to {load}(?! of)", r"\1", reason)
    return re.sub(rf"(reps|held) at {load}(?! of)", r"\1", reason)

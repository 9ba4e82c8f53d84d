"""Move, swap or remove the sessions of a day, as one decision."""

from collections.abc import Sequence
from datetime import date, timedelta

from adapter.protocol import DeviceWrite, Put
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import WORKOUT, Decision, Proposal
from vita_pipeline.measures.wording import with_weekday
from vita_pipeline.training.gate import board, sweep
from vita_pipeline.training.gate.calendar import planned_sessions
from vita_pipeline.training.gate.wording import lines_of
from vita_pipeline.training.model import Planned
from vita_pipeline.training.planning.asking import ask
from vita_pipeline.training.planning.taken import PLANNER
from vita_pipeline.training.planning.week import planning_lock
from vita_pipeline.training.sessions.matching import match_sessions
from vita_pipeline.trends.markdown import listed

Going = tuple[Planned, date | None]  # a session and its new day, or None to remove it


def move(home: Home, today: date, old: date, new: date, sport: str | None = None) -> Decision:
    """What is only proposed for the new day in the same sport gives way."""
    with planning_lock(home):
        _check(home, today, old, new)
        moving = _sessions(home, old, sport)
        sports = {each.workout.sport for each in moving}
        there = [each for each in _on(home, new) if each.workout.sport in sports]
        if taken := [each.workout.name for each in there if each.is_accepted]:
            raise VitaError(
                f"{new} already has {listed(taken)}. `vita plan swap {old} {new}` exchanges the "
                f"two, and `vita plan remove {new}` frees the day."
            )
        going: list[Going] = [*((e, new) for e in moving), *((e, None) for e in there)]
        return _propose(home, today, f"Move {_names(moving)} to {new:%A}", going)


def swap(home: Home, today: date, one: date, other: date, sport: str | None = None) -> Decision:
    with planning_lock(home):
        _check(home, today, one, other)
        _check(home, today, other, one)
        going: list[Going] = [
            (each, new)
            for old, new in sorted([(one, other), (other, one)])
            for each in _not_done(home, _on(home, old))
            if sport in (None, each.workout.sport)
        ]
        if not going:
            raise VitaError(f"Nothing is planned for {one} or {other}. `vita board` shows what is.")
        title = f"Swap {min(one, other):%A} and {max(one, other):%A}"
        return _propose(home, today, title, going)


def remove(home: Home, today: date, day: date, sport: str | None = None) -> Decision:
    with planning_lock(home):
        sweep.refuse_if_unproven(home)
        sessions = _sessions(home, day, sport, even_if_done=True)
        if not (accepted := [each for each in sessions if each.is_accepted]):
            raise VitaError(
                f"{_names(sessions)} on {day} is only proposed, so there is nothing to remove. "
                f"`vita reject {sessions[0].decision}` keeps the day free."
            )
        return _propose(home, today, f"Remove {_names(accepted)}", [(e, None) for e in accepted])


def _check(home: Home, today: date, old: date, new: date) -> None:
    sweep.refuse_if_unproven(home)
    if old == new:
        raise VitaError(f"Both days are {old}. Give two different ones.")
    if new < today:
        raise VitaError(f"{new} has passed, so no session can go there.")
    if new > today + timedelta(days=365):
        raise VitaError(f"{new} is over a year away. Check the date.")


def _on(home: Home, day: date) -> list[Planned]:
    """What stands, and in any other sport what the planner proposes."""
    found = planned_sessions(home, day, day, with_proposed=True)
    authors = {each.id: each.history[0].by for each in load_decisions(home, day)}
    standing = [each for each in found if each.is_accepted]
    sports = {each.workout.sport for each in standing}
    proposed = (e for e in found if not e.is_accepted and authors[e.decision] == PLANNER)
    return standing + [each for each in proposed if each.workout.sport not in sports]


def _sessions(
    home: Home, day: date, sport: str | None, even_if_done: bool = False
) -> list[Planned]:
    found = [each for each in _on(home, day) if sport in (None, each.workout.sport)]
    if not found:
        what = f"No {sport} session" if sport else "Nothing"
        raise VitaError(f"{what} is planned for {day}. `vita board` shows what is.")
    return found if even_if_done else _not_done(home, found)


def _not_done(home: Home, sessions: list[Planned]) -> list[Planned]:
    matches = match_sessions(home, sessions[0].date, sessions[0].date) if sessions else []
    done = {each.planned.id: each.date for each in matches if each.planned and each.activity_id}
    left = [each for each in sessions if each.id not in done]
    if sessions and not left:
        raise VitaError(f"{_names(sessions)} was done on {done[sessions[0].id]}, so it stays.")
    return left


def _names(sessions: Sequence[Planned]) -> str:
    return listed([each.workout.name for each in sessions])


def _propose(home: Home, today: date, title: str, going: Sequence[Going]) -> Decision:
    providers = {each.provider for each, day in going if day or each.is_accepted}
    if len(providers) > 1:
        where = listed(sorted(name or "the home alone" for name in providers))
        raise VitaError(
            f"These sessions are with {where}, and one decision goes to one place. Change each "
            "by itself, with --sport."
        )
    gone = [each for each, _ in going if each.is_accepted]
    put = sorted(((day, each) for each, day in going if day), key=lambda pair: pair[0])
    write = DeviceWrite(
        provider=providers.pop(),
        changes=(
            *(each.removal for each in gone),
            *(Put(date=day, workout=each.workout) for day, each in put),
        ),
    )
    person = load_settings(home).person
    days = sorted({day for each, new in going for day in (each.date, new) if day})
    before, after = list[str](), list[str]()
    for day in days:
        free = [f"{with_weekday(day)}: nothing"]
        old = (lines_of(each.workout, person, day)[0] for each, _ in going if each.date == day)
        new = (lines_of(each.workout, person, day) for to, each in put if to == day)
        before += list(old) or free
        after += [line for lines in new for line in lines] or free
    proposal = Proposal(
        WORKOUT,
        f"days:{':'.join(map(str, days))}",
        put[0][0] if put else max(days[0], today),
        title,
        write.model_dump(mode="json"),
        before=before,
        after=after,
        reason="You asked for it.",
        basis={str(place): each.basis for place, (_, each) in enumerate(put, len(gone))}
        | {"freed": [[str(each.date), each.workout.sport] for each, _ in going]},
    )
    decision = ask(home, proposal)
    board.supersede(home, [each.decision for each, _ in going if not each.is_accepted])
    return decision

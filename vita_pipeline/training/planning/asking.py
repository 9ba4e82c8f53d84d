"""Local changes that the person asks for. Each becomes a proposal, like any other."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from vita_pipeline.home import Home, VitaError
from vita_pipeline.journal.fields import checked
from vita_pipeline.ledger.decisions import load_decisions
from vita_pipeline.ledger.model import Decision, Proposal
from vita_pipeline.training.gate import board
from vita_pipeline.training.planning import changes
from vita_pipeline.training.planning.core.explaining import describe_hold
from vita_pipeline.training.planning.core.holds import Held
from vita_pipeline.training.planning.core.schedule import Coach
from vita_pipeline.training.planning.describing import describe_programme, programme_text
from vita_pipeline.training.planning.gym import converted
from vita_pipeline.training.planning.loading import load_situation
from vita_pipeline.training.planning.pauses import (
    DELOAD_REFERENCES,
    LOG,
    Correction,
    Deload,
    Hold,
    Pause,
    load_holds,
)
from vita_pipeline.training.planning.programme import Programme, load_programme, parse_table
from vita_pipeline.training.planning.templates import template_text
from vita_pipeline.training.planning.week import NO_PROGRAMME
from vita_pipeline.trends.markdown import listed

_DAY = timedelta(days=1)
_ASKED = "You asked for it."
_LOAD = re.compile(r"\s*(\d+(?:[.,]\d{1,2})?)\s*(kg|lb)?s?\s*", re.IGNORECASE)


def ask(home: Home, proposal: Proposal) -> Decision:
    """Asking twice gives the same decision."""
    if added := board.propose(home, [proposal], by=board.PERSON):
        return added[0]
    same = (each for each in load_decisions(home) if each.proposal.subject == proposal.subject)
    return [each for each in same if each.proposal.content == proposal.content][-1]


def coach_of(home: Home, today: date) -> Coach:
    if (loaded := load_situation(home, today)) is None:
        raise VitaError(NO_PROGRAMME)
    return Coach(loaded.situation)


def ask_for_template(home: Home, today: date, name: str, days: Sequence[int] = ()) -> Decision:
    return _ask_for_programme(home, today, template_text(name, today, days), _ASKED)


def ask_for_inferred(home: Home, today: date) -> Decision:
    if (loaded := load_situation(home, today, infer=True)) is None:
        raise VitaError(NO_PROGRAMME.replace("no programme, and no history", "no history"))
    text = programme_text(loaded.situation.programme)
    return _ask_for_programme(home, today, text, "You asked for the programme in your history.")


def _ask_for_programme(home: Home, today: date, text: str, reason: str) -> Decision:
    new = parse_table(text, "The new programme", Programme)
    try:
        old = load_programme(home)
        before = describe_programme(old) if old else ["No programme file"]
    except VitaError:
        old, before = None, ["A programme file that has a mistake"]
    if old == new:
        raise VitaError("training/programme.toml is this very programme already.")
    if before != ["No programme file"]:
        reason += " The present file will be kept in training/former/."
    proposal = changes.local_proposal(
        changes.PROGRAMME,
        changes.PROGRAMME,
        today,
        f"Programme: {new.name}",
        changes.programme_content(home, text),
        before=before,
        after=describe_programme(new),
        reason=reason,
    )
    return ask(home, proposal)


def ask_for_hold(
    home: Home,
    today: date,
    words: str,
    *,
    load: str | None = None,
    clean_sessions: int | None = None,
    until: date | None = None,
    reason: str | None = None,
) -> Decision:
    coach = coach_of(home, today)
    situation, name = coach.situation, _lift_named(coach, words)
    key, unit = situation.names.key(name), situation.gym.unit
    done = situation.exposures.get(key, [])
    current = _holds_on(coach, name)
    since = today + _DAY * bool(done and done[-1].date == today)
    lasts = [
        e.last_load for slot, e in coach.standings() if situation.names.key(slot.exercise) == key
    ]
    amount, stated = abs(max(lasts, default=0)) or None, unit
    if load is not None:
        if not (found := _LOAD.fullmatch(load)):
            raise VitaError(f"Nothing was proposed. --load: write {load!r} like 100kg or 225lb.")
        amount = float(found[1].replace(",", "."))
        stated = unit if not found[2] else "lb" if found[2].lower() == "lb" else "kg"
    hold = checked(
        Hold,
        exercise=current[0].hold.exercise if current else name,
        since=current[0].hold.since if current else since,  # so that it takes that one's place
        load=amount,
        unit=stated if amount else None,
        clean_sessions=clean_sessions,
        until=until,
        reason=reason,
    )
    is_in_force = any(each.hold.written() == hold.written() for each in current)
    if not is_in_force and hold.written() in [each.written() for each in load_holds(home)]:
        # The training log has overruled that very entry, so this one has to differ from it.
        hold = hold.model_copy(update={"reason": f"{reason or 'asked for'}, again on {today}"})
    clean = current[0].clean if current else ()
    at = f" at {converted(amount, stated, unit):g} {unit}" if amount else ""
    evidence = [each.describe(unit) for each in done[-1:] if each.sets]
    evidence += _against_last(coach, key, converted(amount, stated, unit)) if amount else []
    proposal = changes.local_proposal(
        changes.HOLD,
        f"hold:{key}",
        today,
        f"Hold {name}",
        changes.entry_content(hold),
        before=[describe_hold(each, situation) for each in current] or [f"{name} progresses"],
        after=[f"{name} is held{at} {Held(hold, None, clean, None).condition()}"],
        reason=f"You asked for it: “{reason}”" if reason else _ASKED,
        evidence=evidence,
    )
    return ask(home, proposal)


def _against_last(coach: Coach, key: str, load: float) -> list[str]:
    """Where a hold's load would not do what it seems to."""
    situation = coach.situation
    own = (slot for slot in coach.slots() if situation.names.key(slot.exercise) == key)
    followed = [coach.lifter.follow(slot, situation.today) for slot in own]
    if not followed or followed[0][0].sign < 0:
        return []
    if load < (least := followed[0][0].ladder.down(load)):
        return [f"The lightest load that you have is {situation.weight(least)}, so it gets that."]
    last = max((earned.last_load for _, earned, _ in followed if earned), default=load)
    above = f"That is above your last load of {situation.weight(last)}, so the lift rises up to it."
    return [above] * (load > last + 0.5)


def ask_to_end_hold(home: Home, today: date, words: str) -> Decision:
    coach = coach_of(home, today)
    name = _lift_named(coach, words)
    if not (current := _holds_on(coach, name)):
        if _holds_on(coach, name, paused=True):
            raise VitaError(
                f"{name} is paused by a line of memory/training-log.md that VITA cannot read. "
                "Mend or remove it; `vita log` shows which."
            )
        raise VitaError(f"{name} is not on hold. `vita programme` lists the holds.")
    proposal = changes.local_proposal(
        changes.HOLD,
        f"hold:{coach.situation.names.key(name)}",
        today,
        f"End the hold on {name}",
        changes.entry_content(_ended(current[0].hold, coach, today)),
        before=[f"{name} is held {current[0].condition()}"],
        after=[describe_hold(e, coach.situation) for e in current[1:]] or [f"{name} progresses"],
        reason=_ASKED,
    )
    return ask(home, proposal)


def _ended(hold: Hold, coach: Coach, today: date) -> Hold:
    """As an entry of `holds.toml`, even if it stands only in the training log."""
    terms = hold.model_dump(include=Hold.model_fields.keys() - {"id"}) | {"ended": today}
    if isinstance(hold, Correction) and hold.load:
        terms["unit"] = hold.unit or coach.situation.gym.unit
    return checked(Hold, **terms)


def _holds_on(coach: Coach, name: str, *, paused: bool = False) -> list[Held]:
    key = coach.situation.names.key
    own = (each for each in coach.holds(name) if key(each.hold.exercise) == key(name))
    return [each for each in own if isinstance(each.hold, Pause) == paused]


def _lift_named(coach: Coach, words: str) -> str:
    """Among the programme's lifts first, so that `bench` is the one that is being planned."""
    situation, names = coach.situation, coach.situation.names
    planned = [slot.exercise for slot in coach.slots()] + [e.exercise for e in situation.holds]
    logged = [own[-1].exercise for own in situation.exposures.values()]
    wanted = re.findall(r"\w+", words.casefold())
    for known in (planned, logged):
        options = list(dict.fromkeys(map(names.shown, known)))
        exact = [name for name in options if names.key(name) == names.key(words)]
        bare = [n for n in options if re.findall(r"\w+", n.partition("(")[0].casefold()) == wanted]
        near = [name for name in options if wanted and all(w in name.casefold() for w in wanted)]
        if len(found := exact or bare or near) == 1:
            return found[0]
        if found:
            raise VitaError(f"{words!r} may be {listed(found, word='or')}. Give more of the name.")
    raise VitaError(f"No lift of yours is called {words!r}. `vita programme` lists them.")


def ask_for_deload(home: Home, today: date, first: date, days: int, reason: str | None) -> Decision:
    coach = coach_of(home, today)
    deload = checked(Deload, first=first, last=first + _DAY * (days - 1), reason=reason)
    if _is_logged(coach, deload):
        raise VitaError("memory/training-log.md has this very deload already.")
    upcoming = coach.clock.next_deload()
    proposal = changes.local_proposal(
        changes.DELOAD,
        changes.DELOAD,
        today,
        f"Deload from {first}",
        changes.entry_content(deload),
        before=[f"The next deload day is {upcoming}" if upcoming else "No deload is due"],
        after=[f"Deload from {deload.first} to {deload.last}: lighter, with half the sets"],
        reason=f"You asked for it: “{reason}”" if reason else _ASKED,
        citations=list(DELOAD_REFERENCES),
    )
    return ask(home, proposal)


def _is_logged(coach: Coach, deload: Deload) -> bool:
    near = [e for e in coach.situation.deloads if e.overlaps(deload)]
    return any((e.id, e.first, e.last) == (LOG, deload.first, deload.last) for e in near[-1:])


def ask_to_end_deload(home: Home, today: date) -> Decision:
    """The rest of the present one, or else all of the next."""
    coach = coach_of(home, today)
    clock = coach.clock
    if (first := clock.next_deload()) is None:
        raise VitaError("No deload is on, and none is due.")
    last = first
    while clock.deload_on(last + _DAY) and (last - first).days < 365:
        last += _DAY
    skipped = Deload(first=first, last=last, skip=True)
    if _is_logged(coach, skipped):  # An entry for the same days would be taken for that one.
        skipped = Deload(first=first, last=last + _DAY, skip=True)
    proposal = changes.local_proposal(
        changes.DELOAD,
        changes.DELOAD,
        today,
        f"No deload from {first} to {last}",
        changes.entry_content(skipped),
        before=[f"Deload from {first} to {last}"],
        after=["Training as usual on those days"],
        reason=_ASKED,
    )
    return ask(home, proposal)

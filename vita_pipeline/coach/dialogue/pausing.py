"""Holds and deloads that a reply asks for. Each is the decision that `vita plan` would propose."""

from collections.abc import Callable
from datetime import date
from functools import partial

from vita_pipeline.coach.dialogue.reading.days import DAY
from vita_pipeline.coach.dialogue.reading.message import Reading
from vita_pipeline.coach.dialogue.reading.pauses import Terms
from vita_pipeline.coach.dialogue.reading.wishes import Kind, Wish
from vita_pipeline.coach.dialogue.wording import Unsure, spoken
from vita_pipeline.home import Home
from vita_pipeline.ledger.model import Decision
from vita_pipeline.training.planning import asking
from vita_pipeline.training.planning.core.schedule import Coach
from vita_pipeline.training.planning.gym import converted
from vita_pipeline.training.planning.logged.lifts import Lifts
from vita_pipeline.training.sessions.mentions import lifts_named

PAUSES: tuple[Kind, ...] = ("hold", "end_hold", "deload", "end_deload")
_DELOAD_DAYS, _MOST_DELOAD_DAYS = 7, 28
_NEAR, _FAR = 0.2, 0.4  # Our choices: shares of the last load, by which a bare number is off.
Asking = tuple[str, Callable[[], Decision]]  # how it was read, and what proposes it


def read_pauses(home: Home, reading: Reading, text: str) -> list[Asking]:
    """Nothing is proposed yet. Raises `Unsure` rather than guess, and `VitaError`."""
    wishes, today = reading.of(*PAUSES), reading.today
    found: dict[str, Asking] = {}
    coach = asking.coach_of(home, today)
    for wish in wishes:
        if wish.kind == "deload":
            found["deload"] = _deload(home, reading, wish, text)
        elif wish.kind == "end_deload":
            found["deload"] = _end_deload(home, reading, wish, coach)
        elif wish.terms and wish.kind == "hold":
            name = _lift(home, today, coach, wish.terms.lift)
            found[name] = _hold(home, reading, wish, coach, name, text)
        elif wish.terms:
            name = _lift(home, today, coach, wish.terms.lift or _only_held(coach))
            propose = partial(asking.ask_to_end_hold, home, today, name)
            found[name] = f"end the hold on {name}", propose
    return list(found.values())


def _only_held(coach: Coach) -> str:
    held = {each.hold.exercise for each in coach.holds()}
    if len(held) != 1:
        some = "Which hold? Reply like “end the hold on squat”."
        raise Unsure(some if held else "No lift is on hold.")
    return held.pop()


def _lift(home: Home, today: date, coach: Coach, words: str) -> str:
    try:
        return Lifts(home, today, coach.situation.names).meant(words)
    except ValueError as error:
        own = list(dict.fromkeys(each.exercise for each in coach.slots()))
        if " " not in words and len(found := lifts_named(words, [[e] for e in own])) == 1:
            return coach.situation.names.shown(own[found.pop()])
        raise Unsure(f"Which lift? As I read it, {error}.") from None


def _hold(home: Home, reading: Reading, wish: Wish, coach: Coach, name: str, text: str) -> Asking:
    terms, days = wish.terms or Terms(name), reading.days_of(wish)
    if days and days[0] > reading.today + _DELOAD_DAYS * DAY:
        raise Unsure("A hold begins when you accept it, so tell me again nearer the day.")
    unit = terms.unit or coach.situation.gym.unit
    at = "at its last load" if terms.load is None else f"at {terms.load:g} {unit}"
    at += _doubt_of_unit(coach, name, terms.load) if terms.load and not terms.unit else ""
    propose = partial(
        asking.ask_for_hold,
        home,
        reading.today,
        name,
        load=None if terms.load is None else f"{terms.load:g}{unit}",
        clean_sessions=terms.clean_sessions,
        until=days[-1] if days else None,
        reason=text,
    )
    return f"hold {name} {at}", propose


def _doubt_of_unit(coach: Coach, name: str, load: float) -> str:
    """Who last lifted 230 lb and writes 100 may be thinking in kilograms."""
    unit, key = coach.situation.gym.unit, coach.situation.names.key
    other = "kg" if unit == "lb" else "lb"
    own = (abs(e.last_load) for slot, e in coach.standings() if key(slot.exercise) == key(name))
    last = max(own, default=0)
    is_near = abs(converted(load, other, unit) - last) <= _NEAR * last
    doubt = f" (your last load was {last:g} {unit}; if you mean {load:g} {other}, reply with that)"
    return doubt * (is_near and abs(load - last) > _FAR * last)


def _deload(home: Home, reading: Reading, wish: Wish, text: str) -> Asking:
    """One day is its first, unless the words are of that day alone."""
    days = reading.days_of(wish) or [reading.today]
    count = (days[-1] - days[0]).days + 1
    is_start = not reading.days_of(wish) or any(
        word in wish.clause for word in ("week", "from", "start", "begin")
    )
    count = _DELOAD_DAYS if count == 1 and is_start else count
    if count > _MOST_DELOAD_DAYS:
        raise Unsure(f"A deload is at most {_MOST_DELOAD_DAYS} days. Which days do you mean?")
    when = spoken([days[0] + n * DAY for n in range(count)])
    propose = partial(asking.ask_for_deload, home, reading.today, days[0], count, text)
    return f"a deload on {when}", propose


def _end_deload(home: Home, reading: Reading, wish: Wish, coach: Coach) -> Asking:
    days = reading.days_of(wish)
    if days and not any(map(coach.clock.deload_on, days)):
        raise Unsure(f"No deload is planned for {spoken(days)}.")
    return "train on without the deload", partial(asking.ask_to_end_deload, home, reading.today)

"""Write down the trip that a reply tells of. Only the rules' reading of the person comes here."""

import re
from dataclasses import dataclass, field
from datetime import date

from vita_pipeline.coach.dialogue.reading.days import DAY, between
from vita_pipeline.coach.dialogue.reading.equipment import FULL, together
from vita_pipeline.coach.dialogue.reading.message import Reading
from vita_pipeline.coach.dialogue.reading.places import Place
from vita_pipeline.coach.dialogue.trip_file import change_trips
from vita_pipeline.coach.dialogue.wording import spoken
from vita_pipeline.home import Home, clock
from vita_pipeline.home.settings import load_settings
from vita_pipeline.home.trips import Trip, load_trips
from vita_pipeline.trends.markdown import listed

_TODAY = re.compile("travel|fl[yi]|road|plane|train|transit|driving|away")  # if no day is named
_OWN_BIKE = "your bike"  # at home, a closed gym stops no ride
_MOST_TRAVEL_DAYS = 2  # Our choice: more days away are a stay, on which one can train.
_UNDO = "To undo it, reply “not travelling after all”, or edit profile/trips.toml."


@dataclass(slots=True)
class Travel:
    said: list[str] = field(default_factory=list)
    on_the_way: list[date] = field(default_factory=list)  # days with no time to train
    refitted: list[date] = field(default_factory=list)  # whose equipment has changed
    unequipped: list[date] = field(default_factory=list)  # away, with nothing said of equipment
    is_over: bool = False
    is_written: bool = False


def note_travel(home: Home, reading: Reading) -> Travel:
    travel = Travel()
    if reading.of("home", "called_off"):
        _end(home, reading, travel)
    going = reading.of("travel")
    for wish in [each for each in going if reading.days_of(each)] or going[:1]:
        places = [wish.place, *(e.place for e in going if not reading.days_of(e))]
        _begin(home, reading, reading.days_of(wish), next(filter(None, places), None), travel)
    for days, equipment in _equipment_by_days(reading):
        if not going or (days and not {*days} <= {*travel.refitted, *travel.on_the_way}):
            _equip(home, reading.today, days, equipment, travel)
    return travel


def _equipment_by_days(reading: Reading) -> list[tuple[list[date], tuple[str, ...]]]:
    """Clauses that name no days are of the same days as the others."""
    said = [(reading.days_of(e), e.equipment or ()) for e in reading.of("equipment")]
    spans = list(dict.fromkeys(tuple(days) for days, _ in said if days)) or [()] * bool(said)
    return [
        (list(s), together([kit for days, kit in said if tuple(days) in (s, ())])) for s in spans
    ]


def _begin(
    home: Home, reading: Reading, days: list[date], place: Place | None, travel: Travel
) -> None:
    kits = _equipment_by_days(reading)
    days = days or next((own for own, _ in kits if own), [])
    equipment = next((kit for own, kit in kits if own in ([], days)), None)
    if not days and (place or not any(_TODAY.search(e.clause) for e in reading.of("travel"))):
        where = f"in {place.name}" if place else "away"
        travel.said.append(f"On which days? Reply like “{where} Monday to Friday, hotel gym”.")
        return
    days = days or [reading.today]
    is_stay = len(days) > (1 if place else _MOST_TRAVEL_DAYS)
    is_whole = (days[-1] - days[0]).days == len(days) - 1
    is_in = bool(place) and any(" in " in f" {e.clause}" for e in reading.of("travel"))
    if not ((is_stay and is_whole) or equipment is not None or is_in):
        travel.on_the_way += days
        if place:
            travel.said.append(f"For its time zone, reply like “in {place.name} until Friday”.")
        return
    for first, last in _runs(days):
        _stay(home, reading.today, Trip(first=first, last=last, equipment=equipment), place, travel)


def _runs(days: list[date]) -> list[tuple[date, date]]:
    firsts = [day for day in days if day - DAY not in days]
    return list(zip(firsts, [day for day in days if day + DAY not in days], strict=True))


def _stay(home: Home, today: date, new: Trip, place: Place | None, travel: Travel) -> None:
    """It corrects a trip to the same place that it overlaps, and keeps what was said of that."""
    same = [
        each
        for each in load_trips(home).entries
        if each.first <= new.last and new.first <= each.last
        if place is None or each.place in (None, place.name)
    ][-1:]
    told: dict[str, object] = {"place": place.name, "timezone": place.timezone} if place else {}
    for old in same:
        told = {"place": old.place, "timezone": old.timezone} | told
        told |= {"equipment": old.equipment} if new.equipment is None else {}
        travel.refitted += between(max(old.first, today), old.last)
    new = new.model_copy(update=told)
    change_trips(home, {old: _ended(home, old, today) for old in same}, [new])
    days, settings = between(new.first, new.last), load_settings(home)
    travel.refitted += days
    travel.unequipped += days * (new.equipment is None)
    travel.is_written = True
    where = f" to {new.place}" if new.place else ""
    zone = f"Your days, and the brief at {settings.coach.brief_at:%H:%M}, follow {new.timezone}."
    if settings.today() != today:
        zone += f" It is {spoken([settings.today()])} there already."
    if not new.timezone:
        zone = "The time zone stays that of your home; to change it, name a city or a zone."
    kit = [f"You have {_kit(new.equipment)}."] if new.equipment is not None else []
    travel.said.append(" ".join([f"Trip{where} set: {spoken(days)}.", zone, *kit, _UNDO]))


def _kit(equipment: tuple[str, ...]) -> str:
    return listed([each for each in equipment if each != _OWN_BIKE]) or "no gym equipment"


def _equip(
    home: Home, today: date, days: list[date], equipment: tuple[str, ...], travel: Travel
) -> None:
    """Without days, it is of the trip that was told of last, or else of today."""
    trips = [each for each in load_trips(home).entries if each.last >= today]
    if not days and trips:
        old = trips[-1]
        kept = (_OWN_BIKE,) * (_OWN_BIKE in (old.equipment or ()))
        is_undone = kept and equipment == FULL  # at home, where the profile says what there is
        revised = old.model_copy(update={"equipment": equipment + kept})
        change_trips(home, {old: _ended(home, old, today) if is_undone else revised}, [])
        days = between(max(old.first, today), old.last)
    else:
        days = days or [today]
        is_away = any(e.covers(days[0]) and _OWN_BIKE not in (e.equipment or ()) for e in trips)
        kit = equipment + (_OWN_BIKE,) * (not is_away and "bike" not in "".join(equipment))
        new = [Trip(first=first, last=last, equipment=kit) for first, last in _runs(days)]
        change_trips(home, {each: None for each in trips if each in new}, new)
    travel.refitted += days
    travel.is_written = True
    undo = " To undo it, reply “full gym”, or edit profile/trips.toml." * (equipment != FULL)
    travel.said.append(f"Equipment set: on {spoken(days)} you have {_kit(equipment)}.{undo}")


def _end(home: Home, reading: Reading, travel: Travel) -> None:
    today, wish = reading.today, reading.of("home", "called_off")[0]
    coming = [each for each in load_trips(home).entries if each.last >= today]
    days = reading.days_of(wish)
    if wish.kind == "home":
        day = days[0] if days else today
        meant = [each for each in coming if each.covers(day)]
    else:
        day = today
        meant = [e for e in coming if not wish.place or e.place in (None, wish.place.name)]
        days = days or [each for last in meant[-1:] for each in between(last.first, last.last)]
        meant = [each for each in meant if any(map(each.covers, days))]
    travel.is_over = True
    if meant:
        change_trips(home, {each: _ended(home, each, day) for each in meant}, [])
        freed = sorted({d for each in meant for d in between(max(each.first, day), each.last)})
        travel.refitted += freed
        travel.is_written = True
        travel.said.append(
            f"The trip is off for {spoken(freed)}: your time zone and equipment are those of home."
        )


def _ended(home: Home, trip: Trip, day: date) -> Trip | None:
    """What is left of it before that day. A day that its zone alone has begun stays begun."""
    settings = load_settings(home)
    if trip.first < day:
        return trip.model_copy(update={"last": min(day - DAY, trip.last)})
    is_ahead = clock.now().astimezone(settings.zone()).date() < trip.first == settings.today()
    return Trip(first=day, last=day, timezone=trip.timezone) if is_ahead and trip.timezone else None

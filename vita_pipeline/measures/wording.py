"""How amounts and days are written, the same on every screen."""

from collections.abc import Iterable
from datetime import date, timedelta

from vita_pipeline.home.settings import Person
from vita_pipeline.trends.markdown import listed
from vita_pipeline.units import KG_PER_LB, METRES_PER_MILE

_METRES = {"km": 1000, "mi": METRES_PER_MILE}
_SPLITS = {"swimming": 100, "rowing": 500}  # metres
_SOURCES = {"apple_health": "Apple Health", "fit": "FIT files"}


def first_of(days: int, last: date) -> date:
    """The day on which a span of so many days begins."""
    return last - timedelta(days=days - 1)


def ago(day: date, today: date) -> str:
    days = (today - day).days
    if days < 0:
        return "which is after today's date"
    return {0: "today", 1: "yesterday"}.get(days, f"{days} days ago")


def dated(day: date, today: date) -> str:
    return f"{day} ({ago(day, today)})"


def with_weekday(day: date) -> str:
    return f"{day:%a} {day}"


def counted(number: float, noun: str) -> str:
    figure = f"{number:,.0f}" if abs(number) >= 100_000 else f"{number:,g}"  # never an exponent
    return f"{figure} {noun}{'s' * (number != 1)}"


def capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def duration(seconds: float) -> str:
    if 0 < seconds < 59.5:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"


def distance(metres: float, person: Person) -> str:
    number = metres / _METRES[person.distance_unit]
    return f"{number:,.{1 if number >= 1 else 2}f} {person.distance_unit}"


def speed(sport: str, seconds: float, metres: float, person: Person) -> str | None:
    unit, per = person.distance_unit, _METRES[person.distance_unit]
    if sport == "cycling":
        return f"{metres / per / seconds * 3600:.1f} {'km/h' if unit == 'km' else 'mph'}"
    if sport not in ("running", "walking", "hiking", *_SPLITS):
        return None
    if sport in _SPLITS:
        unit_text, per = f"{_SPLITS[sport]} m", _SPLITS[sport]
    else:
        unit_text = unit
    minutes, rest = divmod(round(seconds / metres * per), 60)
    return f"{minutes}:{rest:02}/{unit_text}"


def in_unit(kg: float, person: Person) -> float:
    return kg / KG_PER_LB if person.weight_unit == "lb" else kg


def plate_number(kg: float, person: Person) -> float:
    """Plates come in quarters; any other second decimal is left over from a conversion."""
    number = in_unit(kg, person)
    quarters = round(number * 4) / 4
    return quarters if abs(number - quarters) < 0.015 else round(number, 1)


def lifted(kg: float, person: Person) -> str:
    return f"{plate_number(kg, person):g} {person.weight_unit}"


def percent(share: float, decimals: int = 0) -> str:
    """A little is not rounded to none, nor nearly all to all."""
    shown, step = round(share * 100, decimals), 10**-decimals
    if shown == 0 and share > 0:
        return f"<{step:g}%"
    if shown == 100 and share < 1 - 1e-9:
        return f">{100 - step:g}%"
    return f"{shown:g}%"


def source_name(source: str) -> str:
    return _SOURCES.get(source, source.capitalize())


def source_names(sources: Iterable[str]) -> str:
    return listed([source_name(source) for source in dict.fromkeys(sources)])

"""Context for lean mass: the lifting and the protein between one scan and the next."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from statistics import fmean

from vita_pipeline.home.settings import Person
from vita_pipeline.insights.lifting import Lifted
from vita_pipeline.insights.model import Look, Outcome, Picture, Spot
from vita_pipeline.insights.wording import rounded, signed
from vita_pipeline.measures.wording import counted, in_unit
from vita_pipeline.trends.series import Point, Series
from vita_pipeline.units import KG_PER_LB

_TOPIC = "Lean mass between scans"
# Our choices. The bibliography has no figure for a scan's error, and few reports print one.
_ERROR = 0.01  # one standard deviation of a scan, as a share of the lean mass
_LEAST_DAYS, _EARLIER = 14, 3


def lean_scans(all_series: Sequence[Series]) -> list[Point]:
    """One a day, and none so soon after another that it only repeats it."""
    points = (p for each in all_series if each.marker_id == "lean_tissue" for p in each.points)
    kept: list[Point] = []
    for point in reversed([each for each in points if each.value and not each.comparator]):
        if not kept or (kept[0].date - point.date).days >= _LEAST_DAYS:
            kept.insert(0, point)
    return kept[-_EARLIER - 2 :]


def look_at_scans(
    scans: Sequence[Point],
    lifted: Mapping[date, Lifted],
    protein: Mapping[date, float],
    person: Person,
) -> Look:
    """The newest two, with the spans before them to compare."""
    if len(scans) < 2:
        text = f"It takes two DEXA scans at least {_LEAST_DAYS} days apart."
        return _look("lacks_data", "Lean mass", text)
    old, new, unit = scans[-2], scans[-1], person.weight_unit
    if not any(old.date <= day < new.date for day in (*lifted, *protein)):
        text = f"Neither lifting nor protein is logged between {old.date} and {new.date}."
        return _look("lacks_data", "Lean mass", text)
    change, noise = _change(old, new, person)
    days, size = (new.date - old.date).days, f"{abs(change):.1f} {unit}"
    way, verdict = "up" if change > 0 else "down", "beyond" if abs(change) > noise else "within"
    moved = f"was {way} {size}" if round(change, 1) else "was level"
    text = (
        f"From {old.date} to {new.date} ({days} days), lean mass went from "
        f"{_mass(old, person):.1f} to {_mass(new, person):.1f} {unit}: "
        f"{signed(change, 1)} {unit} (95% interval "
        f"{signed(change - noise, 1)} to {signed(change + noise, 1)}). In that time: "
        f"{_between(old, new, lifted, protein, person)}."
    )
    notes = [
        f"Earlier, from {one.date} to {other.date}: {signed(_change(one, other, person)[0], 1)} "
        f"{unit}, with {_between(one, other, lifted, protein, person)}."
        for one, other in reversed(list(pairwise(scans[:-1])))
    ]
    if old.lab_name and new.lab_name and old.lab_name.casefold() != new.lab_name.casefold():
        notes.append(
            f"The reports name different places ({old.lab_name}; {new.lab_name}). Two machines "
            "can differ by more than this interval."
        )
    notes.append(
        f"The interval assumes that a scan is off by about {_ERROR:.0%}. Water and food count as "
        "lean mass and can add to that. So few scans cannot tell what training or protein did."
    )
    title = f"Lean mass {moved} between scans, {verdict} their noise"
    update = {
        "effect": rounded(change),
        "unit": unit,
        "interval": (rounded(change - noise), rounded(change + noise)),
        "days": days,
        "first": old.date,
        "last": new.date,
        "notes": notes,
        "sources": list(dict.fromkeys([old.source_file, new.source_file])),
        "picture": _picture(scans, person),
    }
    return _look("found", title, text).model_copy(update=update)


def _look(outcome: Outcome, title: str, text: str) -> Look:
    return Look(id="lean", kind="lean_mass", outcome=outcome, topic=_TOPIC, title=title, text=text)


def _mass(scan: Point, person: Person) -> float:
    """As it is shown, so that the reader's own subtraction agrees with ours."""
    return round(in_unit((scan.value or 0) * KG_PER_LB, person), 1)


def _change(old: Point, new: Point, person: Person) -> tuple[float, float]:
    """And how far the noise of two scans reaches."""
    before, after = _mass(old, person), _mass(new, person)
    return after - before, 1.96 * _ERROR * math.hypot(before, after)


def _between(
    old: Point,
    new: Point,
    lifted: Mapping[date, Lifted],
    protein: Mapping[date, float],
    person: Person,
) -> str:
    eaten = [grams for day, grams in protein.items() if old.date <= day < new.date]
    food = "no protein logged"
    if eaten:
        logged = f"{len(eaten)} of {(new.date - old.date).days} days"
        food = f"{fmean(eaten):.0f} g of protein a day as logged on {logged}"
    return f"{_lifting(old.date, new.date, lifted, person)}; {food}"


def _lifting(first: date, end: date, lifted: Mapping[date, Lifted], person: Person) -> str:
    """Before a log began, nothing is known: those weeks are not weeks without lifting."""
    own = [each for day, each in lifted.items() if first <= day < end]
    if not own:
        return "no lifting logged"
    sessions = counted(len(own), "lifting day")
    if not any(each.sets for each in own):
        return f"{sessions} without logged sets"
    began = min(day for day, each in lifted.items() if each.sets)
    since = began if (began - first).days > _LEAST_DAYS else first
    weeks = max((end - since).days / 7, 1)
    rates = f"{sum(each.sets for each in own) / weeks:.0f} work sets"
    if kg := sum(each.kg for each in own):
        rates += f" and {in_unit(kg, person) / weeks:,.0f} {person.weight_unit}"
    return f"{sessions}, at {rates} a week" + f" since the log began on {since}" * (since != first)


def _picture(scans: Sequence[Point], person: Person) -> Picture:
    spots = []
    for scan in scans:
        mass = _mass(scan, person)
        reach, label = 1.96 * _ERROR * mass, f"{mass:.1f} {person.weight_unit}\n{scan.date}"
        day = scan.date.toordinal()
        spots.append(Spot(x=day, y=mass, low=mass - reach, high=mass + reach, label=label))
    caption = f"Lean mass ({person.weight_unit}). Each bar shows how far a scan's noise reaches."
    return Picture(caption=caption, spots=spots)

"""Context for a high CK or AST: the lifting in the days before the blood was drawn."""

import math
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from statistics import median

from vita_pipeline.home.settings import Person
from vita_pipeline.insights.lifting import Lifted
from vita_pipeline.insights.model import Look, Picture, Spot
from vita_pipeline.insights.wording import rounded
from vita_pipeline.measures.wording import counted, duration, in_unit
from vita_pipeline.trends.series import Point, Series
from vita_pipeline.trends.variation import change_band

_MARKERS = {"creatine_kinase": "CK", "ast": "AST"}
_TOPIC = "Blood draws after lifting"
# Our choices.
_DAYS_BEFORE, _USUAL_DAYS = 3, 90
_LEAST_SHARE, _LEAST_SECONDS = 0.5, 20 * 60  # of a usual session; where no sets are logged
_ADVICE = (
    "Muscle holds this enzyme too, and it can be high for days after hard lifting. The result is "
    "still high, and the timing rules nothing else out. Show it to a clinician, tell them of the "
    "session, and ask whether to test again after a week without hard training."
)
_URGENT = "With dark urine, marked weakness, severe muscle pain or chest pain, seek care at once."


def look_at_draws(
    all_series: Sequence[Series], lifted: Mapping[date, Lifted], person: Person
) -> list[Look]:
    own = [each for each in all_series if each.marker_id in _MARKERS]
    highs = {
        (point.date, series.name): (series, point)
        for series in own
        for point in series.points
        if point.value is not None and _is_high(point)
    }
    if highs:
        return [_look(*highs[key], lifted, person) for key in sorted(highs, reverse=True)]
    days = len({point.date for series in own for point in series.points})
    text = f"None of those in the record is marked high, over {counted(days, 'draw')}."
    return [
        Look(
            id="draw",
            kind="blood_draw",
            outcome="nothing" if own else "lacks_data",
            topic=_TOPIC,
            title="CK and AST",
            text=text if own else "The record has no result of either.",
            days=days,
        )
    ]


def _is_high(point: Point) -> bool:
    is_over = point.ref_high is not None and (point.value or 0) > point.ref_high
    return point.status == "high" or (is_over and point.status is None)


def _look(series: Series, point: Point, lifted: Mapping[date, Lifted], person: Person) -> Look:
    name, day = _MARKERS[series.marker_id or ""], point.date
    before = (day - timedelta(days=n + 1) for n in range(_DAYS_BEFORE))
    hard = [each for each in before if each in lifted and _is_hard(each, lifted)]
    result = f"{name} was {series.amount(point)} on {day}"
    if point.ref_high and point.value:
        over = "over " * (point.comparator or "").startswith((">", "≥"))
        result += (
            f", {over}{point.value / point.ref_high:.1f} times the limit of {point.ref_high:g}"
        )
    critical = " The lab marked it critical: contact a clinician." * point.critical
    look = Look(
        id=f"draw-{series.marker_id}-{day}",
        kind="blood_draw",
        outcome="nothing",
        topic=_TOPIC,
        title=f"Hard lifting before the high {name} of {day}",
        text=f"{result}.{critical} No hard lifting is logged in the {_DAYS_BEFORE} days before. "
        "The result is still high: show it to a clinician."
        + " You lifted that day, which may have been before or after the draw."
        * (day in lifted),
        days=_DAYS_BEFORE,
        first=day - timedelta(days=_DAYS_BEFORE),
        last=day,
        sources=[point.source_file],
    )
    if not hard:
        return look
    sessions = "; ".join(_session(each, lifted, person) for each in hard)
    update = {
        "outcome": "found",
        "title": f"A high {name} was drawn {counted((day - hard[0]).days, 'day')} after lifting",
        "text": f"{result}.{critical} Before it you lifted {sessions}.",
        "notes": [*_other_draws(series, point, lifted), _ADVICE, _URGENT],
        "picture": _picture(series, point),
    }
    return look.model_copy(update=update | _excess(series, point))


def _excess(series: Series, point: Point) -> dict[str, object]:
    """Over the range's limit, with a single result's variation where the bibliography has it."""
    if point.ref_high is None or point.value is None:
        return {}
    excess, band = point.value - point.ref_high, change_band(series.marker_id or "")
    found: dict[str, object] = {"effect": rounded(excess), "unit": f"{series.unit} over the limit"}
    if band and not point.comparator:
        ends = (excess + point.value * each / math.sqrt(2) for each in (band.fall, band.rise))
        found |= {"interval": tuple(map(rounded, ends)), "citations": [band.reference]}
    return found


def _usual(day: date, lifted: Mapping[date, Lifted]) -> Lifted | None:
    days = (day - timedelta(days=n + 1) for n in range(_USUAL_DAYS))
    others = [lifted[each] for each in days if each in lifted and lifted[each].sets]
    if len(others) < 3:
        return None
    return Lifted(round(median(e.sets for e in others)), median(e.kg for e in others))


def _is_hard(day: date, lifted: Mapping[date, Lifted]) -> bool:
    own, usual = lifted[day], _usual(day, lifted)
    if not own.sets:
        return own.seconds >= _LEAST_SECONDS
    if usual is None:
        return True
    if own.kg and usual.kg:
        return own.kg >= _LEAST_SHARE * usual.kg
    return own.sets >= _LEAST_SHARE * usual.sets


def _session(day: date, lifted: Mapping[date, Lifted], person: Person) -> str:
    own, usual = lifted[day], _usual(day, lifted)
    if not own.sets:
        return f"on {day} for {duration(own.seconds)}"
    parts = [counted(own.sets, "work set")]
    if own.kg:
        parts.append(f"{in_unit(own.kg, person):,.0f} {person.weight_unit} in all")
        parts += [f"{own.kg / usual.kg:.1f} times your usual"] if usual and usual.kg else []
    return f"on {day} ({', '.join(parts)})"


def _other_draws(series: Series, point: Point, lifted: Mapping[date, Lifted]) -> list[str]:
    rested = [
        each
        for each in series.points
        if each.value is not None
        and not any(each.date - timedelta(days=n) in lifted for n in range(_DAYS_BEFORE + 1))
    ]
    if not rested:
        return []
    nearest = min(rested, key=lambda each: abs(each.date - point.date))
    status = f" ({nearest.shown_status})" * bool(nearest.shown_status)
    return [
        f"At the nearest draw with no lifting logged before it, on {nearest.date}, it was "
        f"{series.amount(nearest)}{status}."
    ]


def _picture(series: Series, point: Point) -> Picture:
    spots = [
        Spot(
            x=each.date.toordinal(),
            y=each.value,
            label=f"{series.amount(each)}\n{each.date}",
            is_marked=each == point,
        )
        for each in series.points
        if each.value is not None
    ]
    caption = f"{series.name} ({series.unit}), with the lab's range. The diamond is this result."
    usual = None if point.ref_high is None else (point.ref_low, point.ref_high)
    return Picture(caption=caption, spots=spots, usual=usual)

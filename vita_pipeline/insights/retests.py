"""Context for an event that names a lab test: its last result before, and its first after."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from vita_pipeline.insights.events import Dated
from vita_pipeline.insights.model import Look, Picture, Spot
from vita_pipeline.insights.wording import rounded
from vita_pipeline.trends.conditions import changed_conditions
from vita_pipeline.trends.series import Point, Series
from vita_pipeline.trends.variation import describe_variation, judge_change

# Our choices: words for a test beside its own name, and how near the results must be.
_WORDS = {
    "creatinine": "creatine",
    "ferritin": "iron",
    "ldl_cholesterol": r"(?:atorva|rosuva|simva|prava)?statins?|ezetimibe",
    "tsh": "levothyroxine",
    "hba1c": "metformin",
    "vitamin_b12": "b12",
    "vitamin_d_25oh": "vitamin d3?|d3",
}
_WITHIN_DAYS, _SOONEST_DAYS = 365, 7
_CAUTION = (
    "Two results cannot tell what moved a level. If one is outside its range, it still needs a "
    "clinician's eye: tell them of this event."
)


def look_at_retests(all_series: Sequence[Series], events: Sequence[Dated]) -> list[Look]:
    looks = []
    for event in events:
        for series in (each for each in all_series if _names(event.text, each)):
            exact = [p for p in series.points if p.value is not None and not p.comparator]
            before = [p for p in exact if 0 <= (event.date - p.date).days <= _WITHIN_DAYS]
            after = [
                p for p in exact if _SOONEST_DAYS <= (p.date - event.date).days <= _WITHIN_DAYS
            ]
            looks += [_look(event, series, before[-1], after[0])] if before and after else []
    return looks


def _names(text: str, series: Series) -> bool:
    if not series.marker_id or not series.is_lab:
        return False
    words = _WORDS.get(series.marker_id) or re.escape(series.name)
    return bool(re.search(rf"\b(?:{words})\b", text, re.IGNORECASE))


def _look(event: Dated, series: Series, old: Point, new: Point) -> Look:
    two, change = replace(series, points=[old, new]), float(new.figure - old.figure)
    judged, interval = judge_change(two), None
    if judged:
        band, base = judged.band, float(old.figure)
        low, high = (change - base * each for each in (band.rise, band.fall))
        interval = rounded(low), rounded(high)
    way = "the same" if math.isclose(change, 0) else "higher" if change > 0 else "lower"
    way = "about the same" if judged and judged.verdict == "within" else way
    text = (
        f"It was {_result(series, old)}, before the event of {event.date}, and "
        f"{_result(series, new)}. {describe_variation(two)}"
    )
    spots = [
        Spot(x=p.date.toordinal(), y=p.value, label=f"{series.amount(p)}\n{p.date}")
        for p in series.points
        if p.value is not None and not p.comparator
    ]
    caption = f"{series.name} ({series.unit}). The time after the event is shaded."
    return Look(
        id=f"retest-{event.id}-{series.marker_id}",
        kind="retest",
        outcome="found",
        topic=event.topic,
        title=f"{series.name} was {way} at the first test after “{event.text}”",
        text=text.strip(),
        effect=rounded(change),
        unit=series.unit,
        interval=interval,
        days=(new.date - old.date).days,
        first=old.date,
        last=new.date,
        notes=[*(f"{each}." for each in changed_conditions(two).values()), _CAUTION],
        citations=[judged.band.reference] if judged else [],
        sources=list(dict.fromkeys([event.source, old.source_file, new.source_file])),
        picture=Picture(caption=caption, spots=spots, since=event.date.toordinal()),
    )


def _result(series: Series, point: Point) -> str:
    status = f" ({point.shown_status})" * (point.is_out_of_range or point.critical)
    return f"{series.amount(point)}{status} on {point.date}"

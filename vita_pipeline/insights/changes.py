"""Each daily series before and after each dated event."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from vita_pipeline.insights import chance
from vita_pipeline.insights.daily import Daily, History
from vita_pipeline.insights.events import Dated
from vita_pipeline.insights.model import Look, Picture, Spot
from vita_pipeline.insights.steps import LEAST_WEEKS, WEEKS, Step, fit_step, weeks_of
from vita_pipeline.insights.wording import estimate, level, rounded
from vita_pipeline.measures.wording import capital
from vita_pipeline.trends.markdown import listed

_COMPARED = ("hrv", "resting_hr", "sleep", "weight", "glucose")
# Our choices.
_LEAST_DAYS, _NEAR_DAYS = 10, 28  # values on each side, and how soon they must begin
_LIFTS = 3  # those done most often and with most load
_TOGETHER_DAYS = 21  # events this close cannot be told apart


@dataclass(frozen=True, slots=True)
class _Fit:
    key: str
    series: Daily  # one device's days around the event
    step: Step


def look_at_events(history: History, events: Sequence[Dated]) -> list[Look]:
    tried = [(event, *_fits(history, event, events)) for event in events]
    count = sum(len(fits) for _, fits, _ in tried)
    looks = []
    for event, fits, lacking in tried:
        looks += [_look(event, each, events, count) for each in fits]
        if lacking or not fits:
            looks.append(_lacking(event, lacking))
    return looks


def _fits(history: History, event: Dated, events: Sequence[Dated]) -> tuple[list[_Fit], list[str]]:
    """And the names of the series that have values near the event, but not enough."""
    day = event.date.toordinal()
    near = {key: _around(history.daily[key], day) for key in _COMPARED if key in history.daily}
    if history.lifts:
        lifts = (_around(each, day) for each in history.lifts)
        often = [each for each in lifts if _is_enough(each, day)]
        often.sort(key=lambda each: -len(each.days) * float(np.median(each.values)))
        near |= {f"lift-{place + 1}": each for place, each in enumerate(often[:_LIFTS])}
    others = [n for each in events if 0 < abs(n := each.date.toordinal() - day) < 7 * WEEKS]
    others = [each for each in others if abs(each) > _TOGETHER_DAYS]
    fits, lacking = [], []
    for key, series in near.items():
        if _is_enough(series, day) and (step := fit_step(series.days - day, series.scaled, others)):
            fits.append(_Fit(key, series, step))
        elif len(series.days):
            lacking.append(series.name)
    return fits, lacking


def _around(series: Daily, day: int) -> Daily:
    """Of the device that has most on both sides: a new device makes a step of its own."""
    near = series.only((np.abs(series.days - day) <= 7 * WEEKS) & (series.days != day))
    own = (near.only(near.devices == device) for device in np.unique(near.devices))
    return max(own, key=lambda each: min(_sides(each, day)), default=near)


def _sides(series: Daily, day: int) -> tuple[int, int]:
    return int((series.days < day).sum()), int((series.days > day).sum())


def _is_enough(series: Daily, day: int) -> bool:
    since = series.days - day
    return all(
        len(side) >= _LEAST_DAYS
        and len(np.unique(weeks_of(side))) >= LEAST_WEEKS
        and np.abs(side).min() <= _NEAR_DAYS
        for side in (since[since < 0], since[since > 0])
    )


def _look(event: Dated, fit: _Fit, events: Sequence[Dated], count: int) -> Look:
    series, step, day = fit.series, fit.step, event.date.toordinal()
    usual = series.unscaled(step.means[step.middles < 0][-4:].mean())
    scale, unit = (60, "min") if series.unit == "h" else (1, series.unit)
    value, low, high = (scale * series.amount(e, usual) for e in (step.value, step.low, step.high))
    p_adjusted = chance.adjusted(step.p_value, chance.OF_EVENTS / count)
    before, after = _sides(series, day)
    amount, days = estimate(value, low, high, unit), f"{before} days before and {after} after"
    if doubt := _doubt(step, p_adjusted):
        title, text = capital(series.name), f"{doubt}: {amount}, from {days}."
    else:
        way = "higher" if value > 0 else "lower"
        title = f"{capital(series.name)} was {way} after “{event.text}”"
        text = (
            f"Around {event.date}, {series.name} shifted by {amount} beyond its trend, from about "
            f"{level(usual, series.unit)}. That rests on {days}."
        )
    close = [
        f"“{each.text}” ({each.date})"
        for each in events
        if each != event and abs((each.date - event.date).days) <= _TOGETHER_DAYS
    ]
    notes = ["Anything else that changed at that time would look the same."]
    notes += [f"Close to it: {listed(close)}."] * bool(close)
    return Look(
        id=f"event-{event.id}-{fit.key}",
        kind="event",
        outcome="nothing" if doubt else "found",
        statistical=not doubt,
        topic=event.topic,
        title=title,
        text=text,
        effect=rounded(value),
        unit=unit,
        interval=(rounded(low), rounded(high)),
        days=before + after,
        first=date.fromordinal(int(series.days[0])),
        last=date.fromordinal(int(series.days[-1])),
        p_value=rounded(step.p_value),
        p_adjusted=rounded(p_adjusted),
        notes=[] if doubt else notes,
        sources=[event.source],
        picture=None if doubt else _picture(series, step, day),
    )


def _doubt(step: Step, p_adjusted: float) -> str | None:
    if step.low <= 0 <= step.high:
        return "No clear shift"
    if p_adjusted > chance.RISK:
        return "Could be chance, among this many questions"
    return None if step.is_at_the_date else "It shifted, but another date fits better"


def _lacking(event: Dated, names: Sequence[str]) -> Look:
    return Look(
        id=f"event-{event.id}",
        kind="event",
        outcome="lacks_data",
        topic=event.topic,
        title=capital(listed(names)) if names else "Daily measures",
        text=f"It takes {_LEAST_DAYS} varying days over {LEAST_WEEKS} weeks on each side of the "
        "date, from one device.",
        sources=[event.source],
    )


def _picture(series: Daily, step: Step, day: int) -> Picture:
    spots = []
    for middle, mean in zip(step.middles, step.means, strict=True):
        value, when = series.unscaled(mean), date.fromordinal(day + round(middle))
        label = f"{level(value, series.unit)}\nThe week around {when}"
        spots.append(Spot(x=day + middle, y=value, label=label))
    caption = f"{capital(series.name)} ({series.unit}) by week. The time after the event is shaded."
    return Picture(caption=caption, spots=spots, since=day)

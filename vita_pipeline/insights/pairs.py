"""Sleep, training and steps against recovery, performance and glucose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from vita_pipeline.insights import chance
from vita_pipeline.insights.cleaning import basis, cleaned, drift, levels
from vita_pipeline.insights.daily import Daily, History, Numbers
from vita_pipeline.insights.model import Look, Picture, Spot
from vita_pipeline.insights.questions import (
    EXPOSURES,
    MEANINGS,
    NAMES,
    QUESTIONS,
    Question,
    Timing,
)
from vita_pipeline.insights.slopes import Slope, fit_slope
from vita_pipeline.insights.wording import estimate, level, rounded, signed
from vita_pipeline.measures.wording import capital, counted

# Our choices.
LEAST_DAYS, MOST_DAYS = 40, 730
_LEAST_R = 0.1  # over years, the little that drift leaves behind could pass for less
_LEAST_SESSIONS = 10  # of a lift
_CHECK, _KEPT = 0.01, 0.65  # a closer look must have this p-value, or keep this share of the slope
_NEIGHBOURS = range(2, 6)  # days on each side, which share a swing of weeks but not a day's luck
_GROUPS = 7


@dataclass(frozen=True, slots=True)
class _Pair:
    question: Question
    timing: Timing
    whole_x: Daily
    x: Daily
    y: Daily

    def fit(self, *more: Numbers) -> Slope | None:
        """Closely, if the second series has swings of weeks that the first might merely share."""
        wide = self.fit_with(*more)
        close = wide and self.fit_closely(wide, *more)
        return close if wide and close and close.misfit < wide.misfit else wide

    def fit_closely(self, wide: Slope, *more: Numbers) -> Slope | None:
        lags = (self.timing.lag + way * n for way in (-1, 1) for n in _NEIGHBOURS)
        return self.fit_with(*more, np.mean([self.at_lag(n) for n in lags], axis=0), wide=wide)

    def fit_with(self, *more: Numbers, wide: Slope | None = None) -> Slope | None:
        others = [levels(self.x.devices), levels(self.y.devices), *more]
        others += [] if self.y.beside is None else [self.y.beside]
        x = self.x.values / EXPOSURES[self.question.x].amount
        return fit_slope(self.y.days, x, self.y.scaled, np.column_stack(others), wide=wide)

    def at_lag(self, lag: int) -> Numbers:
        """The first series at another lag, with its neighbours standing in for a missing day."""
        values = np.interp(self.y.days - lag, self.whole_x.days, self.whole_x.values)
        return np.asarray((values - values.mean()) / (values.std() or 1))


def look_at_pairs(history: History) -> list[Look]:
    series = {**history.daily, "lifting": _strength(history.lifts)}
    pairs = [[_paired(series, each, timing) for timing in each.timings] for each in QUESTIONS]
    fits = [
        [(p, s) for p in own if len(p.y.days) >= LEAST_DAYS and (s := p.fit())] for own in pairs
    ]
    weights = sum(pair.timing.weight for own in fits for pair, _ in own)
    looks = []
    for own, fitted in zip(pairs, fits, strict=True):
        looks += _judged(fitted, weights) if fitted else [_lacking(own[0], series)]
    return looks


def _strength(lifts: Sequence[Daily]) -> Daily:
    """Each day's lifts against their own drifting levels, in percent."""
    by_day: dict[int, list[float]] = {}
    for lift in (each for each in lifts if len(each.days) >= _LEAST_SESSIONS):
        shares = cleaned(lift.scaled, basis(drift(lift.days, every=90, least=12)))
        for day, share in zip(lift.days, shares, strict=True):
            by_day.setdefault(int(day), []).append(100 + 100 * share)
    rows = ((date.fromordinal(day), sum(own) / len(own), "") for day, own in by_day.items())
    return Daily.of(NAMES["lifting"], "%", rows)


def _paired(series: Mapping[str, Daily], question: Question, timing: Timing) -> _Pair:
    x, y = (series.get(key) or Daily.of(NAMES[key], "", []) for key in (question.x, question.y))
    _, of_x, of_y = np.intersect1d(x.days + timing.lag, y.days, return_indices=True)
    return _Pair(question, timing, x, x.only(of_x[-MOST_DAYS:]), y.only(of_y[-MOST_DAYS:]))


def _judged(fitted: Sequence[tuple[_Pair, Slope]], weights: int) -> list[Look]:
    """One day resembles the next, so a second timing counts only for what it adds to the first."""
    looks = {}
    found: list[int] = []
    for pair, alone in sorted(fitted, key=lambda each: each[1].p_value):
        more = [pair.at_lag(lag) for lag in found]
        slope = (pair.fit(*more) or alone) if more else alone
        p_adjusted = chance.adjusted(slope.p_value, chance.OF_PAIRS * pair.timing.weight / weights)
        doubt = _doubt(pair, slope, p_adjusted, more)
        found += [pair.timing.lag] * (doubt is None)
        looks[pair.timing.lag] = _look(pair, slope, p_adjusted, doubt)
    return [looks[lag] for lag in sorted(looks)]


def _doubt(pair: _Pair, slope: Slope, p_adjusted: float, more: Sequence[Numbers]) -> str | None:
    if slope.low <= 0 <= slope.high:
        return "No clear link"
    if p_adjusted > chance.RISK:
        return "Could be chance, among this many questions"
    if abs(slope.correlation(slope.value)) < _LEAST_R:
        return "Too slight to count"
    close = pair.fit_closely(slope, *more)
    if close and close.value / slope.value < (0 if close.p_value < _CHECK else _KEPT):
        return "Not seen from one day to the next, so it may be a shared drift"
    return None


def _look(pair: _Pair, slope: Slope, p_adjusted: float, doubt: str | None) -> Look:
    question, timing, y, exposure = pair.question, pair.timing, pair.y, EXPOSURES[pair.question.x]
    usual = float(np.median(y.values[y.devices == y.devices[-1]]))
    three = slope.value, slope.low, slope.high
    value, low, high = (y.amount(each, usual) for each in three)
    r, r_low, r_high = (round(slope.correlation(each), 2) for each in three)
    first, last = (date.fromordinal(int(day)) for day in y.days[[0, -1]])
    amount, days = estimate(value, low, high, y.unit), counted(len(y.days), "day")
    if doubt:
        title = f"{capital(y.name)} {timing.words}"
        text = f"{doubt}: {amount} for each {exposure.each}, over {days}."
    else:
        way = "higher" if value > 0 else "lower"
        title = f"{exposure.more} went with {way} {y.name} {timing.words}"
        beside = f", against a usual {level(usual, y.unit)}" * (y.unit != "%")
        text = (
            f"For each {exposure.each}, {y.name} {timing.words} differed by {amount}{beside}. "
            f"The correlation is {r:.2f} ({r_low:.2f} to {r_high:.2f}), a {_strength_of(r)} link, "
            f"over {days} from {first} to {last}."
        )
    return Look(
        id=f"{question.x}-{question.y}-{timing.lag}",
        kind=question.kind,
        outcome="nothing" if doubt else "found",
        statistical=not doubt,
        topic=_topic(question),
        title=title,
        text=text,
        effect=rounded(value),
        unit=f"{y.unit} for each {exposure.each}",
        interval=(rounded(low), rounded(high)),
        r=r,
        r_interval=(r_low, r_high),
        days=len(y.days),
        first=first,
        last=last,
        p_value=rounded(slope.p_value),
        p_adjusted=rounded(p_adjusted),
        notes=[MEANINGS[question.y]] if question.y in MEANINGS else [],
        picture=None if doubt else _picture(pair, slope, usual),
    )


def _strength_of(r: float) -> str:
    return "weak" if abs(r) < 0.3 else "moderate" if abs(r) < 0.5 else "strong"


def _topic(question: Question) -> str:
    return f"Against {NAMES[question.x]}"


def _lacking(pair: _Pair, series: Mapping[str, Daily]) -> Look:
    question, days = pair.question, len(pair.y.days)
    absent = [k for k in (question.x, question.y) if k not in series or not len(series[k].days)]
    if absent:
        text = f"The record has no series of {' or '.join(NAMES[key] for key in absent)}."
    elif days < LEAST_DAYS:
        text = f"It takes {LEAST_DAYS} days with both, and the record has {days}."
    else:
        text = "Too little varies, once the weekday and slow drift are taken out."
    return Look(
        id=f"{question.x}-{question.y}-{pair.timing.lag}",
        kind=question.kind,
        outcome="lacks_data",
        topic=_topic(question),
        title=capital(NAMES[question.y]),
        text=text,
        days=days,
    )


def _picture(pair: _Pair, slope: Slope, usual: float) -> Picture:
    x, y, amount = pair.x, pair.y, EXPOSURES[pair.question.x].amount
    spots = []
    for group in np.array_split(np.argsort(slope.x), _GROUPS):
        across, up = amount * slope.x[group].mean(), y.amount(slope.y[group].mean(), usual)
        label = (
            f"{counted(len(group), 'day')}\n{capital(x.name)}: {signed(across, int(amount == 1))} "
            f"{x.unit}\n{capital(y.name)}: {signed(up, 1)} {y.unit}"
        )
        spots.append(Spot(x=across, y=up, label=label))
    fit = []
    for across in (spots[0].x, 0, spots[-1].x):
        three = (each * across / amount for each in (slope.low, slope.value, slope.high))
        low, up, high = sorted(y.amount(each, usual) for each in three)
        fit.append(Spot(x=across, y=up, low=low, high=high))
    caption = (
        f"{capital(y.name)} ({y.unit}) by {x.name}, both as more or less than your usual at the "
        "time. Each dot is the mean of a seventh of the days."
    )
    return Picture(caption=caption, spots=spots, fit=fit, across=x.unit)

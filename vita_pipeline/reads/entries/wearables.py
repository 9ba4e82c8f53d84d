"""What a watch, a scale and a glucose sensor measure."""

import re
from datetime import date, timedelta
from typing import Annotated

from pydantic import BeforeValidator, Field

from vita_pipeline.journal.quantities import METRICS, metric_named
from vita_pipeline.measures import daily, glucose, weight
from vita_pipeline.measures.goal_levels import GROWING
from vita_pipeline.measures.recovery import describe_readiness, describe_recovery, load_recovery
from vita_pipeline.measures.sleep import describe_sleep, load_sleep
from vita_pipeline.measures.wording import counted, source_names
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.model import Arguments, Day, Entry, Result, Span
from vita_pipeline.reads.wording import describe_span, newest_of
from vita_pipeline.store import query

_MOST_DAYS_LISTED = 62
_RELATIVE = re.compile(r" \((?:today|yesterday|[^()]* ago)\)")


class OnDay(Arguments):
    date: Day | None = Field(default=None, description="As it stood on this day; else today")


class Metric(Span):
    name: Annotated[str, BeforeValidator(metric_named)] = Field(
        max_length=40, description=f"One of {', '.join(METRICS)}"
    )


def _recovery(context: Context, given: OnDay) -> Result:
    found = load_recovery(context.home, given.date or context.today, context.person)
    return Result(_as_of(context, given, [describe_readiness(found), *describe_recovery(found)]))


def _sleep(context: Context, given: OnDay) -> Result:
    found = load_sleep(context.home, given.date or context.today, context.person)
    return Result(_as_of(context, given, describe_sleep(found) or ["No sleep is on record."]))


def _as_of(context: Context, given: OnDay, sentences: list[str]) -> list[str]:
    """Of another day, `today` and `the last 7 nights` would be read as the present."""
    if given.date in (None, context.today):
        return sentences
    mean = f"7-day mean to {given.date}"
    plain = (_RELATIVE.sub("", each).replace("7-day mean", mean) for each in sentences)
    return [re.sub(r"the last (7 \w+)", rf"the \1 to {given.date}", each) for each in plain]


def _metric(context: Context, given: Metric) -> Result:
    home, today, person, metric = context.home, context.today, context.person, given.name
    if metric == "hrv_rmssd_ms" and not daily.latest(home, metric, today):
        metric = "hrv_sdnn_ms" if daily.latest(home, "hrv_sdnn_ms", today) else metric
    name, (first, last) = METRICS[metric].name, given.days(today, 28)
    [began] = query(home, "SELECT min(date) AS day FROM daily WHERE metric = ?", [metric])
    if began["day"] and first < began["day"] <= last:
        first = began["day"]  # the days before the first reading are no gap in it
    last = max(first, min(last, today))
    if metric in GROWING and first < last == today:
        last -= timedelta(days=1)  # today is not over
    newest = daily.latest(home, metric, today)
    if newest is None:
        return Result([f"{name}: nothing is on record."])
    so_far = " so far" * (metric in GROWING and newest.date == today)
    latest = f"{name}, latest: {daily.describe_reading(metric, newest, today, person)}{so_far}."
    mean, when = daily.mean(home, metric, first, last), describe_span(first, last)
    if mean is None:
        return Result([f"{name}: nothing is on record {when}.", latest])
    one_source = mean.sources[0] if len(mean.sources) == 1 else None
    readings = daily.series(home, metric, first, last, source=one_source)
    if first == last:
        reading = daily.describe_reading(metric, readings[0], today, person)
        return Result([f"{name}{so_far * (last == today)}: {reading}."], [readings[0]._asdict()])
    low, high = (pick(readings, key=lambda each: each.value) for pick in (min, max))
    said = [
        f"{name} {when}: mean {daily.describe_mean(mean, person)}, "
        f"from {source_names(mean.sources)}.",
        f"{name} {when}: lowest {daily.show(metric, low.value, person)} on {low.date}, "
        f"highest {daily.show(metric, high.value, person)} on {high.date}.",
    ]
    if metric == "weight_kg" and mean.days >= 4 * daily.WEEK:
        said[:0] = _weight_change(context, first, last)
    since, until = first - timedelta(days=mean.days), first - timedelta(days=1)
    if before := daily.mean(home, metric, since, until, source=one_source):
        said.append(
            f"{name} in the {counted(mean.days, 'day')} before, {describe_span(since, until)}: "
            f"mean {daily.describe_mean(before, person)}."
        )
    rows = [{"date": each.date, metric: each.value} for each in reversed(readings)]
    return newest_of(rows, _MOST_DAYS_LISTED, "days", [*said, latest])


def _weight_change(context: Context, first: date, last: date) -> list[str]:
    week, person = timedelta(days=daily.WEEK - 1), context.person
    old = daily.mean(context.home, "weight_kg", first, first + week)
    new = daily.mean(context.home, "weight_kg", last - week, last)
    if not old or not new:
        return []
    change = weight.show_weight_change(new.value, old.value, person)
    then, now = (daily.show("weight_kg", each.value, person) for each in (old, new))
    return [
        f"Weight: {change}, from {then} in the week from {first} to {now} in the week to {last}."
    ]


def _weight(context: Context, _: Arguments) -> Result:
    home, today, person = context.home, context.today, context.person
    said = weight.describe_weight(weight.load_weight(home, today), person)
    rows = [
        {"period": period, "mean": daily.show("weight_kg", mean.value, person)}
        for period, mean in weight.weight_by_period(home, today).items()
    ]
    said += weight.describe_scale_fat(home, today, person)
    return Result(said or ["No weigh-in is on record."], rows)


def _glucose(context: Context, given: Span) -> Result:
    home, today = context.home, context.today
    if given.first or given.last:
        found = glucose.summarise_glucose(home, *given.days(today, glucose.DAYS))
        said = glucose.describe_glucose(found, today)
    else:
        found = glucose.load_glucose(home, today)
        said = glucose.describe_glucose(found, today) + glucose.describe_last_day(
            home, found, today
        )
    return Result(said or ["No readings of a glucose sensor are on record for those days."])


ENTRIES = (
    Entry(
        "recovery",
        "Readiness, with HRV, resting heart rate and sleep against baseline, and each one's age.",
        _recovery,
        OnDay,
        "recovered ready tired fatigue exhausted rest train hard overtraining rested",
        needs_record=True,
    ),
    Entry(
        "sleep",
        "The last night's sleep with its stages, and the week's sleep debt.",
        _sleep,
        OnDay,
        "slept sleeping night bed insomnia nap",
        needs_record=True,
    ),
    Entry(
        "metric",
        "One daily metric over a span (28 days unless given): mean, lowest, highest, the span "
        "before and each day. Steps, stress, HRV, resting heart rate, sleep, weight and more.",
        _metric,
        Metric,
        "average trend history wearable watch ring",
        needs_record=True,
    ),
    Entry(
        "weight",
        "Body weight on the scale: the latest, its change, and the mean of each month.",
        _weight,
        keywords="weigh lose lost gain heavy lighter bodyweight",
        needs_record=True,
    ),
    Entry(
        "glucose",
        "The glucose sensor (CGM): mean, time in range, variability and GMI of a span (14 days).",
        _glucose,
        Span,
        "sugar spike dexcom libre",
        needs_record=True,
    ),
)

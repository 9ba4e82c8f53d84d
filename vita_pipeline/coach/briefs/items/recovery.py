"""Recovery against the baseline. Data that is not fresh gets its age, and no verdict."""

from collections.abc import Iterator
from datetime import date

from vita_pipeline.coach.briefs.model import Item
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person
from vita_pipeline.measures import daily
from vita_pipeline.measures.baselines import Standing
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.measures.recovery import Recovery, describe_readiness, load_recovery
from vita_pipeline.measures.sleep import Sleep
from vita_pipeline.measures.weight import load_weight
from vita_pipeline.measures.wording import ago, dated, duration
from vita_pipeline.views.facts import EXPECTED_DAYS

# Our choices.
_GIVEN_UP_DAYS = 90
_DEBT_WORTH_SAYING_S = 2 * 3600


def recovery_items(home: Home, person: Person, today: date) -> Iterator[Item]:
    recovery = load_recovery(home, today, person)
    ages = [each.age_days(today) for each in recovery.readings]
    if not ages:
        return
    if min(ages) > _GIVEN_UP_DAYS:
        yield Item(
            key="no-recovery", section="stale", lines=[describe_readiness(recovery)], every_days=28
        )
        return
    yield _readiness(recovery)
    measured = {"HRV": recovery.hrv, "Resting heart rate": recovery.resting_hr}
    lines = [
        _heart(name, standing, person)
        for name, standing in measured.items()
        if standing and standing.latest.age_days(today) <= _GIVEN_UP_DAYS
    ]
    if recovery.sleep and recovery.sleep.night.age_days(today) <= _GIVEN_UP_DAYS:
        lines.append(_sleep(recovery.sleep))
    yield Item(
        key="recovery",
        section="recovery",
        lines=lines,
        state=" ".join(str(each.date) for each in recovery.readings),
        is_worth_an_update=min(ages) <= EXPECTED_DAYS["wearable"],
    )


def _readiness(recovery: Recovery) -> Item:
    verdict, line = recovery.verdict, describe_readiness(recovery)
    if verdict and all(each.date == recovery.today for each in recovery.readings):
        warnings = "; ".join(filter(None, recovery.signals.values()))
        line = f"Readiness is {verdict} today{f', because {warnings}' * bool(warnings)}."
    return Item(
        key="readiness",
        section="recovery",
        lines=[line],
        state=verdict or "",
        weight={"low": 90, "reduced": 75, "normal": 10}[verdict] if verdict else 0,
        is_worth_an_update=bool(verdict),
        is_fixed=not verdict,
    )


def _heart(name: str, standing: Standing, person: Person) -> str:
    latest, today, baseline = standing.latest, standing.today, standing.baseline

    def shown(value: float) -> str:
        return daily.show(standing.metric, value, person)

    if not standing.is_fresh:
        return f"{name} has no recent reading: the last is of {dated(latest.date, today)}."
    line = f"{name} was {shown(latest.value)} {ago(latest.date, today)}"
    if baseline is None:
        return f"{line}, with no baseline yet."
    line += f", against a baseline of {shown(baseline.value)}."
    if standing.week and standing.week_side != "within":
        low, high = baseline.for_week
        line += (
            f" Its {WEEK}-day mean is {shown(standing.week.value)}, {standing.week_side} your "
            f"usual {low}–{shown(high)}."
        )
    return line


def _sleep(sleep: Sleep) -> str:
    night, today = sleep.night, sleep.today
    if night.date != today:
        return (
            f"Last night's sleep has not come in. The last on record is {duration(night.value)}, "
            f"in the night to {dated(night.date, today)}."
        )
    line = f"You slept {duration(night.value)} last night."
    if sleep.debt_s and sleep.debt_s >= _DEBT_WORTH_SAYING_S:
        line += f" Sleep debt is {duration(sleep.debt_s)} over the last {WEEK} nights."
    return line


def weight_items(home: Home, person: Person, today: date) -> Iterator[Item]:
    weight = load_weight(home, today)
    if weight and weight.week and weight.week.measured_days > 1:
        line = (
            f"Your {WEEK}-day mean weight is {daily.show('weight_kg', weight.week.value, person)}"
        )
        for when, then in list(weight.earlier.items())[:1]:
            line += f", against {daily.show('weight_kg', then.value, person)} {when} earlier"
        yield Item(key="weight", section="labs", lines=[f"{line}."], every_days=7, is_medical=True)

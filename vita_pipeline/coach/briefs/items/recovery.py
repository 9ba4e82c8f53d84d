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
from vita_pipeline.measures.wording import ago, capital, dated, duration
from vita_pipeline.trends.markdown import listed

# Our choices.
_GIVEN_UP_DAYS = 90
_DEBT_WORTH_SAYING_S = 2 * 3600


def recovery_items(home: Home, person: Person, today: date) -> Iterator[Item]:
    recovery = load_recovery(home, today, person)
    heart = {"HRV": recovery.hrv, "resting heart rate": recovery.resting_hr}
    latest = {name: each.latest for name, each in heart.items() if each}
    latest |= {"sleep": recovery.sleep.night} if recovery.sleep else {}
    in_use = {name: e for name, e in latest.items() if e.age_days(today) <= _GIVEN_UP_DAYS}
    fresh = [name for name, each in in_use.items() if each.is_fresh(today)]
    if old := {name: each.date for name, each in (in_use or latest).items() if name not in fresh}:
        yield _too_old(old, today, has_verdict=bool(recovery.verdict), is_given_up=not in_use)
    if recovery.verdict or (fresh and not old and any(heart.values())):
        yield _readiness(recovery)
    lines = [_heart(name, each, person) for name, each in heart.items() if each and name in fresh]
    lines += [_sleep(recovery.sleep)] if recovery.sleep and "sleep" in fresh else []
    if lines:
        state = " ".join(str(in_use[name].date) for name in fresh)
        yield Item(
            key="recovery",
            section="recovery",
            lines=lines,
            state=state,
            is_worth_an_update=True,
            cues=["baseline"],
        )


def _too_old(old: dict[str, date], today: date, *, has_verdict: bool, is_given_up: bool) -> Item:
    lines = ["There is no readiness verdict today."] * (not has_verdict)
    for day in sorted(set(old.values()), reverse=True):
        names = [name for name in old if old[name] == day]
        verb = "are" if names[1:] else "is"
        lines.append(f"Your last {listed(names)} on record {verb} of {dated(day, today)}.")
    return Item(
        key="old:recovery",
        section="recovery",
        lines=[" ".join(lines)],
        every_days=28 if is_given_up else 1,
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
        cues=["readiness", verdict] if verdict else [],
    )


def _heart(name: str, standing: Standing, person: Person) -> str:
    latest, today, baseline = standing.latest, standing.today, standing.baseline

    def shown(value: float) -> str:
        return daily.show(standing.metric, value, person)

    line = f"{capital(name)} was {shown(latest.value)} {ago(latest.date, today)}"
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
        return "Last night's sleep has not come in yet."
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

"""How often `vita insights` reports a pattern where there is none, and finds one that is there.

python -m benchmarks.insights [--people 1000] [--planted 100] [--seed 0] [--only null|power]

It runs the product's analysis on simulated daily series, and ends with 1 if a target is missed.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from benchmarks.running import say
from vita_pipeline.insights.daily import Daily, History, Numbers
from vita_pipeline.insights.events import Dated
from vita_pipeline.insights.examining import examine
from vita_pipeline.insights.model import Look

MOST_FALSE, LEAST_FOUND = 0.07, 0.8
_LAST = date(2026, 6, 30).toordinal()
_SERIES = {  # the usual level, a day's spread, and the share of days that have one
    "sleep": (7.2, 0.7, 1),
    "hrv": (55, 0.15, 1),
    "resting_hr": (54, 2.5, 1),
    "steps": (9000, 1500, 1),
    "training": (20, 40, 1),
    "glucose": (102, 5, 1),
    "weight": (80, 0.4, 0.7),
    "running": (11, 0.4, 0.45),
    "lift": (120, 0.03, 0.45),
}


@dataclass(frozen=True)
class World:
    """Sizes are in a day's standard deviations. Nothing here ties one series' days to another's."""

    days: int = 365
    carry: float = 0.3  # from one day to the next
    walk: float = 0  # a random walk's step
    trend: float = 0  # over the whole record, in every series
    season: float = 0  # all peak together
    week: float = 0  # all share one weekly rhythm
    cycle: float = 0  # all share one of four to twelve weeks
    shift: float = 0  # each series steps once, on a day of its own
    move: float = 0  # all step on the same day
    device: float = 0  # all step on the day that the device changes, which is an event too
    is_wild: bool = False  # heavy tails
    missing: float = 0.05
    gaps: int = 0  # of weeks at a time
    events: int = 2


_ALL = World(carry=0.6, walk=0.05, trend=2, season=1, week=1, is_wild=True, missing=0.2, gaps=2)
NULLS = {
    "independent days": World(carry=0),
    "AR(1) 0.6": World(carry=0.6),
    "AR(1) 0.9": World(carry=0.9),
    "random walks": World(walk=0.5),
    "shared trends": World(trend=4),
    "shared seasons": World(season=2),
    "shared weekly rhythm": World(week=1.5),
    "shared cycle": World(cycle=0.7),
    "level shifts": World(shift=2),
    "shared level shift": World(move=2),
    "change of device": World(device=3),
    "heavy tails": World(is_wild=True),
    "missing days": World(carry=0.7, missing=0.4, gaps=3),
    "twelve events": World(carry=0.5, events=12),
    "all at once": _ALL,
    "all at once, 90 days": replace(_ALL, days=90, gaps=0),
    "all at once, ten years": replace(_ALL, days=3650, events=6),
}
# The first series, the second, the days between them, and the world that they are in.
PLANTED = {
    "sleep and HRV, independent days": ("sleep", "hrv", 0, World(carry=0)),
    "sleep and HRV, AR(1) 0.5": ("sleep", "hrv", 0, World(carry=0.5)),
    "sleep and HRV, AR(1) 0.9": ("sleep", "hrv", 0, World(carry=0.9)),
    "sleep and HRV, all at once": ("sleep", "hrv", 0, _ALL),
    "sleep and HRV a day later, AR(1) 0.5": ("sleep", "hrv", 1, World(carry=0.5)),
    "sleep and glucose, AR(1) 0.5": ("sleep", "glucose", 0, World(carry=0.5)),
    "steps and glucose, AR(1) 0.5": ("steps", "glucose", 0, World(carry=0.5)),
    "training and glucose, AR(1) 0.5": ("training", "glucose", 0, World(carry=0.5)),
}
# With three sessions a week, a year has too few days for the target.
SPARSE = {
    "sleep and lifting, AR(1) 0.5": ("sleep", "lift", 0, World(carry=0.5)),
    "sleep and running, AR(1) 0.5": ("sleep", "running", 0, World(carry=0.5)),
}


def _noise(luck: np.random.Generator, world: World) -> Numbers:
    news = (
        luck.standard_t(3, world.days) / 3**0.5 if world.is_wild else luck.normal(size=world.days)
    )
    for day in range(1, world.days):
        news[day] = world.carry * news[day - 1] + (1 - world.carry**2) ** 0.5 * news[day]
    return news


def person(
    luck: np.random.Generator,
    world: World,
    link: tuple[str, str, int] | None = None,
    step: float = 0,
) -> tuple[History, list[Dated]]:
    """`link` plants a correlation of 0.3, and `step` a shift in resting heart rate at mid-year."""
    count = world.days
    at = np.arange(count)
    days, turn = _LAST - count + 1 + at, luck.integers(count // 5, count * 4 // 5)
    rhythm = luck.normal(size=7)
    shared = (
        world.trend * at / count
        + world.season * np.sin(2 * np.pi * (at / 365.25 + luck.random()))
        + world.cycle * np.sin(2 * np.pi * (at / luck.uniform(28, 84) + luck.random()))
        + world.week * (rhythm / rhythm.std())[days % 7]
        + (world.move + world.device) * (at >= turn)
    )
    own = {key: _noise(luck, world) for key in _SERIES}
    if link:
        x, y, lag = link
        cause = np.maximum(own[x], -0.5) if x == "training" else own[x]
        own[y] = 0.3 * np.roll(cause / cause.std(), lag) + 0.91**0.5 * own[y]
    own["resting_hr"] += step * (at > count // 2)
    devices = np.where((at >= turn) & bool(world.device), "new", "old")
    series = {}
    for key, (usual, spread, share) in _SERIES.items():
        size = own[key] + luck.choice([-1, 1]) * (shared - shared.mean())
        walk = np.cumsum(luck.normal(0, world.walk, count))
        size += (
            walk - walk.mean() + world.shift * luck.choice([-1, 1]) * (at >= luck.integers(count))
        )
        is_log = key in ("hrv", "lift")
        values = usual * np.exp(spread * size) if is_log else np.maximum(usual + spread * size, 0)
        kept = luck.random(count) < share * (1 - world.missing)
        for start in luck.integers(count, size=world.gaps):
            kept[start : start + luck.integers(7, 35)] = False
        series[key] = Daily(key, "units", days, values, devices, is_log).only(kept)
    dates = [*luck.choice(days, world.events, replace=False)]
    dates[:1] = [days[count // 2]] if step else [days[turn]] if world.device else dates[:1]
    events = [Dated(str(n), date.fromordinal(day), f"Event {n}") for n, day in enumerate(dates)]
    lifts = [series.pop("lift")]
    return History(series, lifts), events


def _found(history: History, events: list[Dated]) -> list[Look]:
    return [each for each in examine(history, events) if each.statistical]


def false_findings(people: int, seed: int) -> Iterator[tuple[str, set[str]]]:
    """For each person, their world and the kinds of pattern that they were told of."""
    for number in range(people):
        name = list(NULLS)[number % len(NULLS)]
        luck = np.random.default_rng([seed, number])
        yield name, {each.kind for each in _found(*person(luck, NULLS[name]))}


def share_found(name: str, people: int, seed: int) -> float:
    """At the planted lag and with the planted sign. Events have their own share of the risk."""
    x, y, lag, world = (PLANTED | SPARSE)[name]
    wanted, found = f"{x}-{'lifting' if y == 'lift' else y}-{lag}", 0
    for number in range(people):
        history, _ = person(np.random.default_rng([seed, 1, number]), world, (x, y, lag))
        found += any(each.id == wanted and (each.r or 0) > 0 for each in _found(history, []))
    return found / people


def share_of_steps_found(size: float, carry: float, people: int, seed: int) -> float:
    found = 0
    for number in range(people):
        luck = np.random.default_rng([seed, 2, number])
        history, events = person(luck, World(carry=carry, events=1), step=size)
        found += any(each.id == "event-0-resting_hr" for each in _found(history, events))
    return found / people


def _report_null(people: int, seed: int) -> bool:
    results = list(false_findings(people, seed))
    for name in NULLS:
        own = [kinds for world, kinds in results if world == name]
        kinds = dict(Counter(kind for each in own for kind in each))
        say(f"{name}: {sum(map(bool, own))} of {len(own)} {kinds or ''}")
    for kind in ("recovery", "performance", "glucose", "event"):
        say(f"A false finding on {kind}: {sum(kind in own for _, own in results) / people:.1%}")
    share = sum(bool(kinds) for _, kinds in results) / people
    say(f"Any false finding: {share:.1%} of {people} people (target: at most {MOST_FALSE:.0%})")
    return share <= MOST_FALSE


def _report_power(people: int, seed: int) -> bool:
    shares = {name: share_found(name, people, seed) for name in PLANTED | SPARSE}
    for name, share in shares.items():
        target = f" (target: at least {LEAST_FOUND:.0%})" * (name in PLANTED)
        say(f"r = 0.3, {name}: found in {share:.0%} of {people}{target}")
    for size, carry in ((1, 0), (1, 0.5), (2, 0.5)):
        share = share_of_steps_found(size, carry, people, seed)
        say(f"A step of {size} SD at an event, AR(1) {carry}: found in {share:.0%} of {people}")
    return all(shares[name] >= LEAST_FOUND for name in PLANTED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=1000)
    parser.add_argument("--planted", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=("null", "power"))
    given = parser.parse_args()
    met = [
        given.only == "power" or _report_null(given.people, given.seed),
        given.only == "null" or _report_power(given.planted, given.seed),
    ]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()

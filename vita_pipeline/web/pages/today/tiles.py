"""The morning's figures, each with its last weeks. An old one shows its age and no verdict."""

from dataclasses import dataclass
from datetime import date

from vita_pipeline.charts import Drawing, sparkline
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person
from vita_pipeline.measures import daily
from vita_pipeline.measures.baselines import Standing
from vita_pipeline.measures.daily import WEEK, Reading
from vita_pipeline.measures.recovery import describe_readiness, load_recovery
from vita_pipeline.measures.wording import capital, first_of
from vita_pipeline.web.pages.wording import lettered

DAYS, _GAP_DAYS = 28, 2


@dataclass(frozen=True, slots=True)
class Tile:
    name: str
    amount: str
    beside: str  # what it is to be held against
    date: date
    is_fresh: bool
    line: Drawing


@dataclass(frozen=True, slots=True)
class Morning:
    verdict: str | None
    why: str
    tiles: list[Tile]


def load_morning(home: Home, today: date, person: Person) -> Morning:
    def tile(name: str, metric: str, latest: Reading, beside: str) -> Tile:
        first = first_of(DAYS, latest.date)
        readings = daily.series(home, metric, first, latest.date, source=latest.source)
        points = [(each.date, each.value) for each in readings]
        line = sparkline(points, gap=_GAP_DAYS, between=(first, latest.date))
        amount = daily.show(metric, latest.value, person)
        return Tile(name, amount, beside, latest.date, latest.is_fresh(today), line)

    recovery = load_recovery(home, today, person)
    tiles = [
        tile(name, each.metric, each.latest, _baseline(each, person))
        for name, each in (("HRV", recovery.hrv), ("Resting heart rate", recovery.resting_hr))
        if each
    ]
    if sleep := recovery.sleep:
        mean = f"{WEEK}-day mean {daily.describe_mean(sleep.week, person)}" if sleep.week else ""
        tiles.append(tile("Sleep", "sleep_s", sleep.night, mean))
    why = describe_readiness(recovery).removeprefix("Readiness: unknown. ")
    if recovery.verdict:
        warnings = "; ".join(filter(None, recovery.signals.values()))
        why = f"{capital(warnings)}." if warnings else "No warning signs."
    return Morning(recovery.verdict, lettered(why), tiles)


def _baseline(standing: Standing, person: Person) -> str:
    if standing.baseline is None:
        return "No baseline yet"
    return f"Baseline {daily.show(standing.metric, standing.baseline.value, person)}"

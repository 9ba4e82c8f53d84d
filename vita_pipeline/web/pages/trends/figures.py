"""A chart with its heading and words, and the charts of a daily metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import groupby

from vita_pipeline.charts import Datum, Days, Drawing, Layer, Trace, lay_out
from vita_pipeline.charts.shapes import Role, Symbol
from vita_pipeline.home.settings import Person
from vita_pipeline.measures import daily
from vita_pipeline.measures.baselines import MIN_WEEK_DAYS
from vita_pipeline.measures.daily import WEEK, Reading
from vita_pipeline.measures.wording import counted, first_of, in_unit, source_name
from vita_pipeline.web.pages.wording import for_a_page
from vita_pipeline.web.rendering import day

Key = tuple[str, Role, str]
"""An entry of a legend, as the `legend` macro takes it."""

SIZE = (720.0, 190.0)
MOST_MARKS = 160  # more are taken together, by weeks and then by four
_LONGEST_JOINED_DAYS = 3  # of a metric that is measured daily
_NOW_AND_THEN = {"weight_kg": 14, "body_fat_pct": 14, "watch_vo2max": 30}
_OTHER_SYMBOLS: tuple[Symbol, ...] = ("square", "diamond")


@dataclass(frozen=True, slots=True)
class Figure:
    title: str
    unit: str
    drawing: Drawing
    legend: Sequence[Key] = ()
    sentences: Sequence[str] = ()
    note: str = ""
    address: str = ""  # of a page with more

    @property
    def text(self) -> str:
        return for_a_page(" ".join(self.sentences))


@dataclass(slots=True)
class Sheet:
    """The figures of one page, and what kept others from it."""

    figures: list[Figure] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def axis_from(first: date, today: date, earliest: date | None) -> Days:
    """`date.min` stands for all that there is."""
    if first == date.min:
        first = (earliest or today) - timedelta(weeks=2)  # for the middle of the oldest mean
    return Days.between(first, today)


def span_of(first: date, last: date) -> str:
    return f"{day(first)} to {day(last)}"


def daily_chart(
    metric: str,
    devices: Mapping[str, Sequence[Reading]],
    axis: Days,
    today: date,
    person: Person,
    *,
    behind: Sequence[Layer] = (),
    size: tuple[float, float] = SIZE,
) -> tuple[Drawing, list[Key]]:
    """The first device is the main one. Devices never share a mean or a line."""
    metrics, layers = _Metric(metric, today, person), list(behind)
    legend: list[Key] = []
    shown = {
        name: own
        for name, own in devices.items()
        if any(axis.start <= each.date.toordinal() <= axis.end for each in own)
    }
    step = _step(axis, shown)
    for at, (name, readings) in enumerate(shown.items()):
        role: Role = "second" if at else "main"
        symbol: Symbol = _OTHER_SYMBOLS[(at - 1) % 2] if at else "dot"
        named = f"{source_name(name)}: " if len(shown) > 1 else ""
        gap = max(_NOW_AND_THEN.get(metric, _LONGEST_JOINED_DAYS), step)
        if step > 1:
            layers.append(Trace(metrics.means(readings, step, symbol), role, gap=gap))
            legend.append((symbol, role, f"{named}Mean of {step} days"))
            continue
        layers.append(Trace(metrics.days(readings, symbol), "faint", has_line=False))
        legend.append((symbol, "faint", f"{named}One day"))
        if means := metrics.running(readings):
            layers.append(Trace(means, role, has_marks=False, gap=gap))
            legend.append(("line", role, f"{named}{WEEK}-day mean"))
    return lay_out(axis, layers, size), legend


def _step(axis: Days, devices: Mapping[str, Sequence[Reading]]) -> int:
    last = int(axis.end)
    ages = {last - each.date.toordinal() for own in devices.values() for each in own}
    ages = {age for age in ages if 0 <= age <= axis.end - axis.start}
    return next((s for s in (1, WEEK) if len({age // s for age in ages}) <= MOST_MARKS), 4 * WEEK)


@dataclass(frozen=True, slots=True)
class _Metric:
    name: str
    today: date
    person: Person

    def plotted(self, value: float) -> float:
        if self.name == "weight_kg":
            return in_unit(value, self.person)
        return value / 3600 if self.name.endswith("_s") else value

    def days(self, readings: Sequence[Reading], symbol: Symbol) -> list[Datum]:
        return [
            Datum(
                each.date,
                self.plotted(each.value),
                f"{daily.show(self.name, each.value, self.person)}\n"
                f"{day(each.date, weekday=True)}\n{source_name(each.source)}",
                symbol=symbol,
            )
            for each in readings
        ]

    def running(self, readings: Sequence[Reading]) -> list[Datum]:
        """On each day with a reading, the mean that the brief would have given."""
        least, found = 1 if self.name in _NOW_AND_THEN else MIN_WEEK_DAYS, []
        for at, last in enumerate(readings):
            near = readings[max(at - WEEK + 1, 0) : at + 1]
            week = [each for each in near if each.age_days(last.date) < WEEK]
            if len(week) >= least and (mean := daily.mean_of(self.name, week, WEEK)):
                found.append(Datum(last.date, self.plotted(mean.value)))
        return found

    def means(self, readings: Sequence[Reading], step: int, symbol: Symbol) -> list[Datum]:
        found = []
        for back, own in groupby(readings, key=lambda each: each.age_days(self.today) // step):
            last = self.today - timedelta(days=back * step)
            if mean := daily.mean_of(self.name, list(own), step):
                label = (
                    f"{daily.show(self.name, mean.value, self.person)}\n"
                    f"{span_of(first_of(step, last), last)}\n"
                    f"Mean of {counted(mean.measured_days, 'reading')}"
                )
                middle = last.toordinal() - (step - 1) / 2
                found.append(Datum(middle, self.plotted(mean.value), label, symbol=symbol))
        return found

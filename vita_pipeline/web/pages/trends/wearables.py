"""The charts of what a watch, a ring and a scale measure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from vita_pipeline.charts import Days, Layer, Span
from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person
from vita_pipeline.measures import daily
from vita_pipeline.measures.baselines import BASELINE_DAYS, Standing, describe_standing
from vita_pipeline.measures.daily import HRV_METRICS, WEEK
from vita_pipeline.measures.recovery import Recovery
from vita_pipeline.measures.sleep import describe_sleep
from vita_pipeline.measures.weight import describe_scale_fat, describe_weight, load_weight
from vita_pipeline.measures.wording import capital, duration, first_of
from vita_pipeline.store import query
from vita_pipeline.web.pages.trends.figures import SIZE, Figure, Key, daily_chart

SCALE, WATCH = ("weight_kg", "body_fat_pct"), ("watch_vo2max", "steps")
NIGHTS = ("sleep_s", "resting_hr_bpm", *HRV_METRICS)
_TITLES = {
    "weight_kg": ("Scale weight", ""),
    "body_fat_pct": ("Body fat by the scale", "%"),
    "watch_vo2max": ("VO2 max as the watch estimates it", "mL/kg/min"),
    "steps": ("Steps", "a day"),
    "sleep_s": ("Sleep", "hours"),
    "resting_hr_bpm": ("Resting heart rate", "bpm"),
    "hrv_rmssd_ms": ("HRV (RMSSD)", "ms"),
    "hrv_sdnn_ms": ("HRV (SDNN)", "ms"),
}
_ALIKE_ON_ALL_DEVICES = ("weight_kg", "sleep_s", "steps")


def extent(home: Home, metrics: Sequence[str], today: date) -> tuple[date | None, date | None]:
    """The first and last day with any of them."""
    [row] = query(
        home,
        f"""SELECT min(date) AS first, max(date) AS last FROM daily
            WHERE metric IN ({", ".join("?" * len(metrics))}) AND date <= ? AND value > 0""",
        [*metrics, today],
    )
    return row["first"], row["last"]


@dataclass(frozen=True, slots=True)
class Charting:
    home: Home
    today: date
    person: Person
    axis: Days
    size: tuple[float, float] = SIZE

    def weight(self) -> list[Figure]:
        sentences = describe_weight(load_weight(self.home, self.today), self.person)
        figures = self.figure("weight_kg", sentences[:1]) if sentences else []
        return [replace(each, note=" ".join(sentences[1:])) for each in figures]

    def scale(self) -> list[Figure]:
        fat = describe_scale_fat(self.home, self.today, self.person)
        return self.weight() + (self.figure("body_fat_pct", fat) if fat else [])

    def watch(self) -> list[Figure]:
        steps = daily.describe_steps(self.home, self.today, self.person)
        return self.dated("watch_vo2max") + (self.figure("steps", steps) if steps else [])

    def nights(self, recovery: Recovery) -> list[Figure]:
        figures = self.against_baseline(recovery.hrv) + self.against_baseline(recovery.resting_hr)
        if sleep := recovery.sleep:
            need = Span(sleep.need_s / 3600, None)
            key: Key = ("band", "range", f"Your need of {duration(sleep.need_s)}, or more")
            figures += self.figure("sleep_s", describe_sleep(sleep), [need], [key])
        judged = recovery.hrv and recovery.hrv.metric
        return figures + [f for each in HRV_METRICS if each != judged for f in self.dated(each)]

    def against_baseline(self, standing: Standing | None) -> list[Figure]:
        """The bands lie over the days that they are made of and judge, and no further back."""
        if standing is None:
            return []
        spans: list[Layer] = []
        keys: list[Key] = []
        if standing.baseline and standing.is_fresh:
            since = first_of(WEEK + BASELINE_DAYS, self.today)
            one, week = standing.baseline.for_day, standing.baseline.for_week
            spans = [Span(one.low, one.high, since), Span(week.low, week.high, since, role="inner")]
            keys = [
                ("band", "inner", f"Usual week now, {week.low}–{week.high}"),
                ("band", "range", f"Usual day now, {one.low}–{one.high}"),
            ]
        sentences = describe_standing(standing, self.person)
        return self.figure(standing.metric, sentences, spans, keys, standing.latest.source)

    def dated(self, metric: str) -> list[Figure]:
        latest = daily.latest(self.home, metric, self.today)
        if latest is None:
            return []
        reading = daily.describe_reading(metric, latest, self.today, self.person)
        return self.figure(metric, [f"The latest: {reading}."])

    def figure(
        self,
        metric: str,
        sentences: Sequence[str],
        behind: Sequence[Layer] = (),
        keys: Sequence[Key] = (),
        main_source: str | None = None,
    ) -> list[Figure]:
        first = date.fromordinal(int(self.axis.start)) - timedelta(days=4 * WEEK)  # for the means
        last = self.today - timedelta(days=metric == "steps")  # today's are not all taken yet
        if metric in _ALIKE_ON_ALL_DEVICES:
            devices = {"": daily.series(self.home, metric, first, last)}
        else:
            found = daily.by_source(self.home, metric, first, last)
            order = sorted(found, key=lambda s: (s == main_source, found[s][-1].date), reverse=True)
            devices = {source: found[source] for source in order}
        drawing, legend = daily_chart(
            metric, devices, self.axis, last, self.person, behind=behind, size=self.size
        )
        title, unit = _TITLES[metric]
        unit = unit or self.person.weight_unit
        sentences = [capital(each.removeprefix(f"{title}: ")) for each in sentences]
        return [Figure(title, unit, drawing, [*legend, *keys], sentences)]

"""Series of the wearables' daily metrics, of check-ins, and of figures worked out for a span."""

from datetime import date
from itertools import groupby
from statistics import fmean, geometric_mean

from vita_pipeline.claims.language.times import DAY, Span, ending
from vita_pipeline.claims.language.vocabulary import better_way
from vita_pipeline.claims.record.opening import Record
from vita_pipeline.claims.record.series import Point, Scale, Series, as_a_weight
from vita_pipeline.journal.checkins import load_checkins
from vita_pipeline.measures import daily, glucose, weight
from vita_pipeline.measures.baselines import Standing, load_hrv, load_resting_hr
from vita_pipeline.measures.load import CHRONIC_WEEKS, load_training
from vita_pipeline.measures.sleep import load_sleep
from vita_pipeline.measures.wording import duration
from vita_pipeline.units import GLUCOSE_MG_DL_PER_MMOL_L

_METRICS = {
    "hrv_rmssd_ms": ("HRV", "interval"),
    "hrv_sdnn_ms": ("HRV (SDNN)", "interval"),
    "resting_hr_bpm": ("Resting heart rate", "pulse"),
    "sleep_s": ("Sleep", "time"),
    "deep_sleep_s": ("Deep sleep", "time"),
    "rem_sleep_s": ("REM sleep", "time"),
    "light_sleep_s": ("Light sleep", "time"),
    "awake_s": ("Time awake", "time"),
    "sleep_score": ("Sleep score", None),
    "readiness": ("Readiness score", None),
    "respiration_per_min": ("Respiration", "breaths"),
    "spo2_pct": ("SpO2", "share"),
    "steps": ("Step count", "steps"),
    "active_kcal": ("Active energy", "energy"),
    "weight_kg": ("Weight", "mass"),
    "body_fat_pct": ("Body fat by the scale", "share"),
    "stress": ("Stress", None),
    "strain": ("Strain", None),
    "watch_vo2max": ("VO2 max by the watch", "ml/kg/min"),
}
_NIGHTLY = tuple(_METRICS)[: tuple(_METRICS).index("steps")]
_NOW_AND_THEN = ("weight_kg", "body_fat_pct", "watch_vo2max")
_SENSOR = {
    "mean_mg_dl": "Sensor glucose",
    "in_70_180": "Time in range",
    "in_70_140": "Time in tight range",
    "under_70": "Time below range",
    "over_180": "Time above range",
    "gmi_pct": "GMI",
    "cv": "Glucose CV",
}


def daily_series(record: Record, metric: str, device: str | None) -> Series:
    home, person = record.home, record.person
    name, dimension = _METRICS[metric]
    readings = daily.series(home, metric, date.min, record.today, source=device)
    bare: tuple[Scale, ...] = (Scale(),)
    if dimension == "mass":
        bare = as_a_weight(person)
    elif dimension == "time":
        bare = Scale(3600), Scale(60)
    is_hrv = metric in daily.HRV_METRICS
    load = load_hrv if is_hrv else load_resting_hr if metric == "resting_hr_bpm" else None

    def standing(day: date) -> Standing | None:
        found = record.once(("standing", is_hrv, day), lambda: load(home, day)) if load else None
        return found if found and found.metric == metric else None

    def convert(unit: str | None, _: float) -> list[Scale]:
        return [Scale()] * (unit in (None, dimension))

    return Series(
        f"daily:{metric}", name, "daily", [Point(each.date, each.value) for each in readings],
        lambda value: daily.show(metric, value, person), dimension, bare,
        convert=convert if metric == "watch_vo2max" else None,
        better=better_way(metric),
        resolution=60 if dimension == "time" else 0.05 if metric in _NOW_AND_THEN else 1,
        is_additive=dimension in ("time", "steps", "energy"),
        is_nightly=metric in _NIGHTLY,
        fresh_days=weight.CURRENT_DAYS if metric in _NOW_AND_THEN else daily.FRESH_DAYS,
        means=(geometric_mean, fmean) if is_hrv else (fmean,),
        standing=standing if load else None,
        notes={"need": person.sleep_need_hours * 3600} if metric == "sleep_s" else {},
    )  # fmt: skip


def rating_series(record: Record, rating: str) -> Series:
    rated: list[tuple[date, int]] = [
        (each.date, value)
        for each in load_checkins(record.home).entries
        if (value := getattr(each, rating)) and each.date <= record.today
    ]
    by_day = groupby(rated, key=lambda each: each[0])
    points = [Point(day, fmean(value for _, value in own)) for day, own in by_day]
    return Series(
        f"rating:{rating}", rating.capitalize(), "daily", points, lambda value: f"{value:.2g}",
        better=1, resolution=0.1, fresh_days=daily.FRESH_DAYS,
    )  # fmt: skip


def sensor_series(record: Record, figure: str) -> Series:
    home, is_level = record.home, figure == "mean_mg_dl"

    def summary(span: Span | None) -> glucose.Glucose | None:
        if span is None:
            return glucose.load_glucose(home, record.today)
        return glucose.summarise_glucose(home, span.first, span.last)

    def over(span: Span | None, statistic: str | None) -> tuple[float, Span] | None:
        found = record.once(("glucose", span and span[:2]), lambda: summary(span))
        is_extreme = statistic in ("highest", "lowest")
        if found is None or (is_extreme and not is_level) or statistic in ("median", "total"):
            return None
        value = getattr(found, f"{statistic}_mg_dl" if is_extreme else figure)
        share = 1 if is_level or figure == "gmi_pct" else 100
        return (
            None if value is None else (value * share, Span(found.since.date(), found.until.date()))
        )

    def convert(unit: str | None, _: float) -> list[Scale]:
        sizes = {"mg/dl": 1, "mmol/l": GLUCOSE_MG_DL_PER_MMOL_L}
        return [Scale(size) for name, size in sizes.items() if (unit or name).lower() == name]

    def show(value: float) -> str:
        return f"{value:.0f} mg/dL" if is_level else f"{round(value, 1):g}%"

    return Series(
        f"sensor:{figure}", _SENSOR[figure], "daily", [], show, "mg/dL" if is_level else "share",
        convert=convert if is_level else None, better=better_way(figure),
        resolution=1 if is_level else 0.1, over=over,
    )  # fmt: skip


def figure_series(record: Record, figure: str) -> Series:
    """Each is of the 7 days that end on some day."""
    home, is_debt = record.home, figure == "sleep_debt"

    def on(day: date) -> float | None:
        if is_debt:
            sleep = load_sleep(home, day, record.person)
            return sleep.debt_s if sleep else None
        load = record.once(("training", day), lambda: load_training(home, day))
        return load.acute if figure == "load" else load.chronic

    def over(span: Span | None, statistic: str | None) -> tuple[float, Span] | None:
        day = span.last if span else record.today
        if (
            span
            and figure == "load"
            and statistic == "mean"
            and span.days == CHRONIC_WEEKS * daily.WEEK
        ):
            after = day + daily.WEEK * DAY
            usual = record.once(("training", after), lambda: load_training(home, after)).chronic
            return None if usual is None else (usual, span)
        if statistic not in (None, "total") or (span and span.days != daily.WEEK):
            return None
        value = record.once((figure, day), lambda: on(day))
        return None if value is None else (value, ending(daily.WEEK, day))

    def show(value: float) -> str:
        return duration(value) if is_debt else f"{value:.0f}"

    name = {"sleep_debt": "Sleep debt", "load": "Training load"}.get(figure, "Chronic load")
    usual = on(record.today) if figure == "chronic_load" else None
    chronic = figure_series(record, "chronic_load").notes if figure == "load" else {}
    return Series(
        f"figure:{figure}", name, "daily", [], show, "time" if is_debt else None,
        (Scale(3600), Scale(60)) if is_debt else (Scale(),), better=better_way(figure),
        resolution=60 if is_debt else 1, over=over,
        notes={"baseline": usual} if usual else chronic,
    )  # fmt: skip

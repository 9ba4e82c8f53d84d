"""What a goal can be measured in, and how its unit relates to the record's."""

import re
from typing import NamedTuple, get_args

from vita_pipeline.home import Home
from vita_pipeline.home.toml_files import KeyMistake
from vita_pipeline.markers import Catalogue, CatalogueError, Conversion, Marker, load_catalogue
from vita_pipeline.units import KG_PER_LB
from vita_pipeline.wearables.records import Sport


class DailyMetric(NamedTuple):
    name: str
    units: dict[str, float]  # each in the record's unit
    plausible: tuple[float, float]  # in the record's unit; catches a wrong unit, no more


WEIGHT_UNITS = {"kg": 1.0, "lb": KG_PER_LB}
_TIME = {"h": 3600.0, "min": 60.0}
_DAY_S = 86_400
METRICS = {
    "steps": DailyMetric("Steps", {"": 1}, (100, 200_000)),
    "resting_hr_bpm": DailyMetric("Resting heart rate", {"bpm": 1}, (20, 150)),
    "hrv_rmssd_ms": DailyMetric("HRV (RMSSD)", {"ms": 1}, (3, 400)),
    "hrv_sdnn_ms": DailyMetric("HRV (SDNN)", {"ms": 1}, (3, 400)),
    "sleep_s": DailyMetric("Sleep", _TIME, (3600, _DAY_S)),
    "deep_sleep_s": DailyMetric("Deep sleep", _TIME, (300, _DAY_S / 3)),
    "light_sleep_s": DailyMetric("Light sleep", _TIME, (300, _DAY_S)),
    "rem_sleep_s": DailyMetric("REM sleep", _TIME, (300, _DAY_S / 3)),
    "awake_s": DailyMetric("Time awake at night", _TIME, (0, _DAY_S / 3)),
    "sleep_score": DailyMetric("Sleep score", {"": 1}, (0, 100)),
    "readiness": DailyMetric("Readiness score", {"": 1}, (0, 100)),
    "weight_kg": DailyMetric("Weight", WEIGHT_UNITS, (20, 400)),
    "body_fat_pct": DailyMetric("Body fat on the scale", {"%": 1}, (2, 75)),
    "stress": DailyMetric("Stress score", {"": 1}, (0, 100)),
    "active_kcal": DailyMetric("Active energy", {"kcal": 1}, (10, 15_000)),
    "respiration_per_min": DailyMetric("Breathing rate", {"/min": 1}, (3, 60)),
    "spo2_pct": DailyMetric("Blood oxygen", {"%": 1}, (50, 100)),
    "strain": DailyMetric("Strain", {"": 1}, (0, 21)),
    "acute_load": DailyMetric("The device's acute load", {"": 1}, (0, 10_000)),
    "watch_vo2max": DailyMetric("The watch's VO2 max", {"mL/kg/min": 1}, (10, 100)),
}
_ENDINGS = r"_(s|kg|ms|bpm|pct|per_min)$"
_METRIC_WORDS = {re.sub(_ENDINGS, "", metric): metric for metric in METRICS} | {
    "hrv": "hrv_rmssd_ms",
    "rhr": "resting_hr_bpm",
    "resting_heart_rate": "resting_hr_bpm",
    "body_weight": "weight_kg",
}
_UNIT_WORDS = {
    "kg": "kgs kilo kilos kilogram kilograms",
    "lb": "lbs pound pounds",
    "h": "hr hrs hour hours",
    "min": "mins minute minutes",
    "%": "percent",
    "": "steps points",
}
_SPORT_WORDS = {
    "any": "all", "running": "run runs", "cycling": "bike biking ride rides",
    "strength": "lifting weights gym", "walking": "walk walks", "hiking": "hike hikes",
    "swimming": "swim swims",
}  # fmt: skip


def metric_named(words: object) -> str:
    key = re.sub(r"[\s-]+", "_", str(words).strip().lower())
    if key not in METRICS and key not in _METRIC_WORDS:
        names = ", ".join(re.sub(_ENDINGS, "", metric) for metric in METRICS)
        raise ValueError(f"{words!r} is no daily metric; there are {names}")
    return _METRIC_WORDS.get(key, key)


def sport_named(words: object) -> str:
    sports = ("any", *get_args(Sport))
    sport = _spelt(str(words), sports, _SPORT_WORDS)
    if sport is None:
        raise ValueError(f"{words!r} is no sport; there are {', '.join(sports)}")
    return sport


def unit_among(unit: str | None, units: dict[str, float]) -> str:
    """Where there is a choice, none is assumed."""
    found = next(iter(units)) if not unit and len(units) == 1 else None
    found = _spelt(unit, tuple(units), _UNIT_WORDS) if unit else found
    if found is None:
        raise KeyMistake("unit", f"give {' or '.join(units)}" if any(units) else "leave it out")
    return found


def plain_unit(unit: str) -> str:
    """The same for each spelling of it."""
    known = _spelt(unit, tuple(_UNIT_WORDS), _UNIT_WORDS)
    return unit.strip().lower() if known is None else known


def catalogue_of(home: Home) -> Catalogue:
    """A mistake in `markers.toml` is reported where that file is built from."""
    try:
        return load_catalogue(home.markers_file)
    except CatalogueError:
        return load_catalogue()


def marker_in(
    catalogue: Catalogue, words: str, unit: str | None, value: float
) -> tuple[Marker, Conversion]:
    """The marker that a goal names, and the way from the goal's unit to the record's."""
    named = [catalogue.markers[words]] if words in catalogue.markers else catalogue.find(words)
    if not named:
        near = " or ".join(marker.id for marker in catalogue.suggest(words))
        raise KeyMistake(
            "marker", f"no marker is named {words!r}" + f"; you may mean {near}" * bool(near)
        )
    for marker in named:
        if unit == marker.unit or not (unit or marker.unit):
            return marker, Conversion()
        conversion = catalogue.conversion(marker.id, name=words, unit=unit, value=value)
        if unit and conversion:
            return marker, conversion
    cause = f"cannot be in {unit}" if unit else "needs a unit"
    advice = f"give one such as {named[0].unit}" if named[0].unit else "leave it out"
    raise KeyMistake("unit", f"{named[0].name} {cause}; {advice}")


def _spelt(text: str, names: tuple[str, ...], spellings: dict[str, str]) -> str | None:
    word = text.strip().lower()
    fitting = (name for name in names if word in (name.lower(), *spellings.get(name, "").split()))
    return next(fitting, None)

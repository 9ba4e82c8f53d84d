"""The pairs of series that are compared. They are fixed: the data never choose what is asked."""

from typing import NamedTuple

from vita_pipeline.insights.model import Kind


class Exposure(NamedTuple):
    amount: float  # in the series' unit
    each: str
    more: str


class Timing(NamedTuple):
    lag: int  # days from the first series' date to the second's
    words: str
    weight: int = 1  # its claim on the risk of a chance finding


class Question(NamedTuple):
    kind: Kind
    x: str
    y: str
    timings: tuple[Timing, ...]


EXPOSURES = {
    "sleep": Exposure(1, "hour more of sleep", "Longer sleep"),
    "training": Exposure(30, "30 minutes more of training", "More training"),
    "steps": Exposure(1000, "1,000 steps more", "More steps"),
}
NAMES = {
    "sleep": "sleep",
    "training": "training time",
    "steps": "steps",
    "hrv": "HRV",
    "resting_hr": "resting heart rate",
    "lifting": "lifting strength",
    "running": "running speed",
    "glucose": "mean glucose",
    "weight": "weight",
}
MEANINGS = {
    "lifting": "Strength is each lift's best estimated one-rep maximum of the day, against that "
    "lift's level at the time. It follows what you chose to lift as well as what you could.",
    "running": "Runs are compared at the same length and, where it was recorded, heart rate.",
}

# A night has the date of waking, and so has the HRV that was measured in it.
_MORNINGS = (Timing(0, "the next morning", 3), Timing(1, "a day later", 2))
_DAYS = (Timing(0, "the next day", 3), Timing(1, "a day later"))
_SAME_DAY = (Timing(0, "that day", 2), Timing(1, "the next day"))
QUESTIONS = (
    Question("recovery", "sleep", "hrv", _MORNINGS),
    Question("recovery", "sleep", "resting_hr", (Timing(0, "the next morning"),)),
    Question("recovery", "training", "hrv", (Timing(1, "the next morning"),)),
    Question("performance", "sleep", "lifting", _DAYS),
    Question("performance", "sleep", "running", _DAYS),
    Question("glucose", "sleep", "glucose", _DAYS),
    Question("glucose", "training", "glucose", _SAME_DAY),
    Question("glucose", "steps", "glucose", _SAME_DAY),
)

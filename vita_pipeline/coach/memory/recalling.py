"""Read the training log before writing a brief."""

from datetime import date

from vita_pipeline.coach.memory.remembered import Remembered
from vita_pipeline.home import Home


def recall(home: Home, today: date) -> Remembered:
    return Remembered()

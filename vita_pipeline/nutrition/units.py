"""Energy's units, and how amounts are rounded."""

import math

from vita_pipeline.home.settings import Settings
from vita_pipeline.units import KJ_PER_KCAL

KCAL_PER_G = {"protein_g": 4, "carbs_g": 4, "fat_g": 9}  # as on food labels


def whole(number: float) -> int:
    """Halves go up, as a person rounds them."""
    return math.floor(round(number, 6) + 0.5)


def energy_number(kcal: float, settings: Settings) -> int:
    return whole(kcal * (KJ_PER_KCAL if settings.food.energy_unit == "kJ" else 1))


def show_energy(kcal: float, settings: Settings) -> str:
    return f"{energy_number(kcal, settings):,} {settings.food.energy_unit}"

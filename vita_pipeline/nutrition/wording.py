"""Entries, totals and targets in words."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from vita_pipeline.home.settings import Settings
from vita_pipeline.ledger.meals import AMOUNTS, Meal
from vita_pipeline.measures import daily
from vita_pipeline.measures.wording import counted, with_weekday
from vita_pipeline.nutrition.days import (
    Day,
    Sum,
    daily_means,
    disagrees,
    has_all_macros,
    macro_kcal,
)
from vita_pipeline.nutrition.targets import Figure, Targets
from vita_pipeline.nutrition.units import KCAL_PER_G, energy_number, show_energy, whole
from vita_pipeline.trends.markdown import listed
from vita_pipeline.units import KJ_PER_KCAL

NAMES = {"kcal": "Energy", "protein_g": "Protein", "carbs_g": "Carbs", "fat_g": "Fat"}
_STEPS = {"mass_kg": "Body mass", "rmr_kcal": "RMR", "maintenance_kcal": "Maintenance", **NAMES}
_LITTLE = 0.5  # Our choice: of the target, under which a day may be only partly logged.


def titles(settings: Settings) -> list[str]:
    return [settings.food.energy_unit, "Protein g", "Carbs g", "Fat g"]


def meal_rows(meals: Sequence[Meal], settings: Settings) -> list[list[str]]:
    rows = []
    for meal in meals:
        time = f"{meal.time:%H:%M}" if meal.time else ""
        amounts = (_exact(key, getattr(meal, key), settings) for key in AMOUNTS)
        rows.append([meal.id, time, *amounts, " ".join(meal.words.split())])
    return rows


def total_rows(day: Day, targets: Targets, settings: Settings) -> list[list[str]]:
    rows = [["Total", *(_sum(key, day.sum_of(key), settings) for key in AMOUNTS)]]
    if any(getattr(targets, key) for key in AMOUNTS):
        left = (_left(key, day.sum_of(key), getattr(targets, key), settings) for key in AMOUNTS)
        rows += [_target_row(targets, settings), ["Left", *left]]
    return rows


def week_rows(
    days: Sequence[Day], today: date, targets: Targets, settings: Settings
) -> list[list[str]]:
    rows = []
    for day in days:
        sums = [_sum(key, day.sum_of(key), settings) if day.standing else "" for key in AMOUNTS]
        count = f"{len(day.standing)}{' so far' * (day.date == today)}" if day.standing else "none"
        rows.append([with_weekday(day.date), *sums, count])
    means = []
    for key, mean in daily_means(days, today).items():
        shown = _sum(key, Sum(mean.value, 0), settings)
        means.append(shown + f" ({counted(mean.days, 'day')})" * bool(mean.days))
    rows.append(["Mean", *means, ""])
    if any(getattr(targets, key) for key in AMOUNTS):
        rows.append([*_target_row(targets, settings), ""])
    return rows


def describe_meal(meal: Meal, settings: Settings) -> str:
    amounts = []
    if meal.kcal is not None:
        amounts.append(show_energy(meal.kcal, settings) + " by its macros" * meal.kcal_from_macros)
    for key in AMOUNTS[1:]:
        if (grams := getattr(meal, key)) is not None:
            amounts.append(f"{grams:g} g {NAMES[key].lower()}")
    unknown = [NAMES[key].lower() for key in AMOUNTS if getattr(meal, key) is None]
    lacking = f" ({listed(unknown)} unknown)" if amounts and unknown else ""
    when = f"{meal.date}" + (f" {meal.time:%H:%M}" if meal.time else "")
    return f"{when}: {', '.join(amounts) or 'no amounts'}{lacking}"


def describe_total(day: Day, targets: Targets | None, settings: Settings) -> str:
    parts = []
    for key in AMOUNTS:
        found, target = day.sum_of(key), getattr(targets, key, None)
        if found.known is not None:
            aim = f" of {_number(key, target.value, settings):,}" if target else ""
            unit = settings.food.energy_unit if key == "kcal" else f"g {NAMES[key].lower()}"
            number = _number(key, found.known, settings)
            parts.append(f"{'at least ' * bool(found.lacking)}{number:,}{aim} {unit}")
    nothing = "no amounts" if day.standing else "no entries"
    return f"The day has {', '.join(parts) or nothing}."


class Doubt(NamedTuple):
    finding: str  # of "it"
    guess: str  # at the cause, or empty
    advice: str  # with the command that mends it


def find_doubt(meal: Meal, settings: Settings) -> Doubt | None:
    if meal.kcal is None or not disagrees(meal):
        return None
    made, fix = macro_kcal(meal), f"vita food fix {meal.id}"
    macros = "its macros" if has_all_macros(meal) else "the macros that it gives already"
    finding = (
        f"has {show_energy(meal.kcal, settings)}, but {macros} make {show_energy(made, settings)}."
    )
    ratio = meal.kcal / made if made else 0
    if abs(ratio / KJ_PER_KCAL - 1) < 0.12:
        return Doubt(finding, "Was that kJ?", f"If that was kJ: `{fix} --kj {meal.kcal:g}`.")
    if abs(ratio * KJ_PER_KCAL - 1) < 0.12:
        typed = whole(meal.kcal * KJ_PER_KCAL)
        return Doubt(finding, f"Was {typed} kcal?", f"If {typed} was kcal: `{fix} --kcal {typed}`.")
    if meal.kcal < made - KCAL_PER_G["carbs_g"] * (meal.carbs_g or 0):
        return Doubt(finding, "", f"Mend it with `{fix}`.")  # not even if every carb were fibre
    guess = f"{'Alcohol' if meal.kcal > made else 'Much fibre'} could explain that"
    return Doubt(finding, f"{guess}.", f"{guess}; else use `{fix}`.")


def describe_doubt(meal: Meal, settings: Settings) -> list[str]:
    doubt = find_doubt(meal, settings)
    return [f"Entry {meal.id} {doubt.finding} {doubt.advice}"] if doubt else []


def describe_void(meal: Meal) -> str:
    successor = f" and replaced by {meal.replaced_by}" * bool(meal.replaced_by)
    return f"Entry {meal.id} was voided{successor}" + (f": {meal.reason}" if meal.reason else ".")


def day_notes(day: Day, settings: Settings) -> list[str]:
    notes = [doubt for meal in day.standing for doubt in describe_doubt(meal, settings)]
    if not day.adds_up:
        notes.append(
            f"The entries of {day.date} do not add up to the total that VITA kept for it. "
            f"Check them, then run `vita food recount --date {day.date}`."
        )
    return notes


def week_notes(days: Sequence[Day], today: date, targets: Targets, settings: Settings) -> list[str]:
    notes = [note for day in days for note in day_notes(day, settings)]
    return notes + describe_low_days(days, today, targets)


def describe_low_days(days: Sequence[Day], today: date, targets: Targets) -> list[str]:
    sums = {day.date: day.sum_of("kcal") for day in days if day.date < today}
    least = _LITTLE * targets.kcal.value if targets.kcal else 0
    low = [
        str(d) for d, s in sums.items() if s.known is not None and not s.lacking and s.known < least
    ]
    said = f"Under half the energy target: {', '.join(low)}."
    return [f"{said} If meals are missing there, the mean is too low."] if low else []


def target_steps(targets: Targets, settings: Settings) -> list[tuple[str, Figure]]:
    """Each figure under its name and amount, in the order in which they are worked out."""
    steps = []
    for key, name in _STEPS.items():
        if figure := getattr(targets, key):
            if key == "mass_kg":
                amount = daily.show("weight_kg", figure.value, settings.person)
            elif key.endswith("kcal"):
                amount = show_energy(figure.value, settings)
            else:
                amount = f"{figure.value:g} g"
            steps.append((f"{name} {amount}", figure))
    return steps


def describe_targets(targets: Targets, settings: Settings) -> list[str]:
    lines = []
    for heading, figure in target_steps(targets, settings):
        works = figure.citations
        day = [str(figure.as_of)] * (figure.as_of is not None)
        source = f" ({'; '.join([*day, *works])})" * bool(day or works)
        lines.append(f"{heading}: {figure.basis}{source}.")
    return lines


def _target_row(targets: Targets, settings: Settings) -> list[str]:
    figures = ((key, getattr(targets, key)) for key in AMOUNTS)
    return ["Target", *(f"{_number(k, f.value, settings):,}" if f else "" for k, f in figures)]


def _number(key: str, amount: float, settings: Settings) -> int:
    return energy_number(amount, settings) if key == "kcal" else whole(amount)


def _exact(key: str, amount: float | None, settings: Settings) -> str:
    if amount is None:
        return "?"
    return f"{energy_number(amount, settings):,}" if key == "kcal" else f"{amount:g}"


def _sum(key: str, found: Sum, settings: Settings) -> str:
    if found.known is None:
        return "?"
    return f"{_number(key, found.known, settings):,}{' + ?' * bool(found.lacking)}"


def _left(key: str, found: Sum, target: Figure | None, settings: Settings) -> str:
    """Between the two as they are shown."""
    if target is None:
        return ""
    if found.known is None:
        return "?"
    left = _number(key, target.value, settings) - _number(key, found.known, settings)
    if left < 0:
        return f"{'at least ' * bool(found.lacking)}{-left:,} over"
    return f"{'at most ' * bool(found.lacking)}{left:,}"

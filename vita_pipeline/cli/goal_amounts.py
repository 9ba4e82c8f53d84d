"""From the amounts that a person types for a goal to the keys of its file."""

import re
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

import typer

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.home.toml_files import KeyMistake
from vita_pipeline.journal import quantities
from vita_pipeline.journal.fields import checked, written_number
from vita_pipeline.journal.goal_model import Goal
from vita_pipeline.markers import body_unit_name
from vita_pipeline.measures.baselines import load_hrv
from vita_pipeline.measures.targets import load_target
from vita_pipeline.store.generations import current_generation

_AMOUNT = re.compile(r"\s*+([<>≤≥]=?)?\s*+(-?[\d.,]*\d)\s*+((?:.*\S)?)\s*+")
_HOURS = re.compile(r"\s*(\d\d?)\s*(?::|h)\s*([0-5]\d)\s*(?:m|min|h)?\s*")


class Amounts(NamedTuple):
    target: str | None
    at_least: str | None
    at_most: str | None
    start_value: str | None
    unit: str | None


class _Amount(NamedTuple):
    value: float
    unit: str | None
    side: str | None


def goal_keys(
    home: Home, today: date, given: Mapping[str, object], amounts: Amounts
) -> dict[str, object]:
    keys = {key: value for key, value in given.items() if value is not None}
    is_steps = str(keys.get("metric")).strip().lower() == "steps"
    if str(keys.get("metric")).strip().lower() == "hrv" and current_generation(home):
        found = load_hrv(home, today)
        keys["metric"] = found.metric if found else "hrv"  # the kind that the person's device gives
    typed = {
        key: _amount(text, f"--{key.replace('_', '-')}", is_whole=is_steps)
        for key, text in amounts._asdict().items()
        if text is not None and key != "unit"
    }
    limits = [key for key in typed if key != "start_value"]
    if len(limits) > 1 or not (limits or keys.keys() & {"times", "workouts"}):
        raise typer.BadParameter(
            "give one of --target, --at-least and --at-most, or --times and --per for a habit"
        )
    if not limits:
        return keys | {key: each.value for key, each in typed.items()} | {"unit": amounts.unit}
    limit = typed.pop(limits[0])
    units = [*filter(None, (limit.unit, amounts.unit, *(each.unit for each in typed.values())))]
    if len({_plain(unit) for unit in units}) > 1:
        raise VitaError(f"Nothing was saved. Give the amounts in one unit: {' or '.join(units)}.")
    keys |= {key: each.value for key, each in typed.items()}
    keys["unit"] = units[0] if units else _usual_unit(home, keys, limit.value)
    side = limit.side if limits[0] == "target" else limits[0]
    if limit.side not in (None, side):
        raise VitaError(f"Nothing was saved. The sign contradicts --{limits[0].replace('_', '-')}.")
    return keys | {side or _side(home, today, keys, limit.value): limit.value}


def number_in(text: str, goal: Goal) -> float:
    """Of an amount that must be in the goal's own unit."""
    amount = _amount(text, "The amount", is_whole=goal.metric == "steps")
    if amount.unit and _plain(amount.unit) != _plain(goal.shown_unit):
        own = f"is in {goal.shown_unit}" if goal.shown_unit else "has no unit"
        raise VitaError(f"Nothing was saved. {goal.id} {own}; give the amount that way.")
    return amount.value


def _amount(text: str, name: str, *, is_whole: bool) -> _Amount:
    if hours := _HOURS.fullmatch(text):
        if "h" not in text:
            raise VitaError(f"Nothing was saved. {name}: write {text!r} like 7h30 or 22.5min.")
        return _Amount(int(hours[1]) + int(hours[2]) / 60, "h", None)
    found = _AMOUNT.fullmatch(text)
    if found is None or re.match(r"\d+(\s|$)|[-–:]", found[3]):
        raise VitaError(f"Nothing was saved. {name}: {text!r} is no amount like 72.5 or 140kg.")
    sign, digits, unit = found.groups()
    digits = re.sub(r"[.,](?=\d{3}\b)", "", digits) if is_whole else digits
    try:
        value = float(str(written_number(digits)))
    except ValueError as error:
        raise VitaError(f"Nothing was saved. {name}: {error}.") from None
    if is_whole and unit.lower() == "k":
        value, unit = value * 1000, ""
    side = None if not sign else "at_most" if sign[0] in "<≤" else "at_least"
    return _Amount(value, unit or None, side)


def _plain(unit: str) -> str:
    return body_unit_name(unit) or quantities.plain_unit(unit)


def _usual_unit(home: Home, keys: Mapping[str, object], value: float) -> str | None:
    """Only where the number leaves no doubt. It is written into the file and shown at once."""
    weight_unit = load_settings(home).person.weight_unit
    try:
        if "metric" in keys:
            metric = quantities.metric_named(keys["metric"])
            return {"weight_kg": weight_unit, "sleep_s": "h"}.get(metric)
    except ValueError:
        return None  # which the goal's own check words
    catalogue = quantities.catalogue_of(home) if "marker" in keys else None
    if catalogue is None or not (named := catalogue.find(str(keys["marker"]))):
        return weight_unit if "lift" in keys else None
    marker = named[0]
    if marker.specimen == "body":
        return None if marker.unit == "lb" else marker.unit or None
    conversion = catalogue.conversion(marker.id, name=marker.name, unit=None, value=value)
    return marker.unit or None if conversion and conversion(1) == 1 else None


def _side(home: Home, today: date, keys: Mapping[str, object], limit: float) -> str:
    if "lift" in keys:
        return "at_least"
    goal = checked(Goal, **{**keys, "title": "?", "start": today, "due": None, "at_least": limit})
    try:
        goal.check_marker(home)
    except KeyMistake as mistake:
        raise VitaError(f"Nothing was saved. {mistake.key}: {mistake}.") from None
    standing = None if goal.is_habit else goal.start_value
    if standing is None and not goal.is_habit and (now := load_target(home, goal, today).now):
        standing = now.value
    if standing is None or standing == limit:
        raise VitaError(
            "Nothing was saved. Nothing tells whether this goal is to go up or down. "
            "Give --at-least or --at-most in place of --target."
        )
    return "at_least" if limit > standing else "at_most"

"""The food journal by day, against its targets."""

from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Form
from fastapi.responses import Response
from pydantic import BaseModel

from vita_pipeline.home import VitaError, clock
from vita_pipeline.home.settings import Settings
from vita_pipeline.ledger import meals
from vita_pipeline.ledger.meals import AMOUNTS, Meal
from vita_pipeline.measures.daily import WEEK
from vita_pipeline.nutrition import typed, wording
from vita_pipeline.nutrition.body import load_body
from vita_pipeline.nutrition.days import load_days, with_energy
from vita_pipeline.nutrition.targets import Targets, find_targets
from vita_pipeline.nutrition.units import energy_number
from vita_pipeline.web.pages.days import asked_day
from vita_pipeline.web.pages.wording import for_a_page
from vita_pipeline.web.site import Visit

router = APIRouter(prefix="/food")

Text = Annotated[str, Form()]

_DAY = timedelta(days=1)


class _Typed(BaseModel):
    """A meal's form. The field `kcal` is in the person's unit of energy."""

    words: str = ""
    kcal: str = ""
    protein_g: str = ""
    carbs_g: str = ""
    fat_g: str = ""
    date: str = ""
    time: str = ""


@router.get("")
def journal(visit: Visit, day: str = "") -> Response:
    settings, today = visit.settings, visit.today
    last = min(asked_day(day, today), today)
    days, targets = load_days(visit.home, last, WEEK), _targets(visit, last)
    shown = days[-1]
    rows = {name: cells for name, *cells in wording.total_rows(shown, targets, settings)}
    return visit.page(
        "training/food.html",
        shown=shown,
        earlier=last - _DAY,
        later=last + _DAY if last < today else None,
        names=wording.NAMES,
        units=dict.fromkeys(AMOUNTS, "g") | {"kcal": settings.food.energy_unit},
        totals={name: dict(zip(AMOUNTS, cells, strict=True)) for name, cells in rows.items()},
        targets=targets,
        lacks=[for_a_page(note) for note in targets.notes],
        meals=[
            (meal, cells[2:-1], _form_of(meal, settings), wording.find_doubt(meal, settings))
            for meal, cells in zip(
                shown.standing, wording.meal_rows(shown.standing, settings), strict=True
            )
        ],
        blank=_Typed(date=str(last)),
        days=days,
        week=wording.week_rows(days, today, targets, settings),
        week_notes=wording.describe_low_days(days, today, targets),
        bases=wording.target_steps(targets, settings),
    )


@router.post("/add")
def add(visit: Visit, form: Annotated[_Typed, Form()]) -> Response:
    given = {name: text for name, text in form if text.strip()} | {"words": form.words}
    values = _read(visit, given)
    day = values.pop("date", visit.today)
    now = visit.settings.local(clock.now()).time() if day == visit.today else None
    meal = meals.add_meal(visit.home, with_energy(Meal(day, values.pop("time", now), **values)))
    return _saved(visit, "Added", meal, typed.describe_unread(meal.words, values))


@router.post("/{meal}/fix")
def fix(visit: Visit, meal: str, form: Annotated[_Typed, Form()]) -> Response:
    """A field that was left as it was shown keeps its exact value, unless new words give it."""
    old = meals.find_meal(visit.home, meal)
    shown = dict(_form_of(old, visit.settings))
    values = _read(visit, {name: text for name, text in form if text != shown[name]}, old)
    values |= {"kcal_from_macros": False} if "kcal" in values else {}
    if (new := with_energy(replace(old, **values))) == old:
        raise VitaError("Nothing was changed: the meal says that already.")
    _, new = meals.correct_meal(visit.home, meal, lambda _: new)
    known = [key for key in AMOUNTS if getattr(new, key) is not None]
    unread = "words" in values and typed.describe_unread(new.words, known)
    return _saved(visit, "Corrected", new, unread or None)


@router.post("/{meal}/void")
def void(visit: Visit, meal: str) -> Response:
    gone = meals.void_meal(visit.home, meal)
    return visit.go(_address(gone.date), f"Removed “{gone.words}”.")


@router.post("/{meal}/again")
def again(visit: Visit, meal: str, restore: Annotated[bool, Form()] = False) -> Response:
    """For now, or with `restore` for its own day and time."""
    old, now = meals.find_meal(visit.home, meal), visit.settings.local(clock.now()).time()
    new = meals.add_meal(visit.home, old if restore else replace(old, date=visit.today, time=now))
    return _saved(visit, "Added", new, None)


@router.post("/recount")
def recount(visit: Visit, day: Text) -> Response:
    _, summed = meals.recount_day(visit.home, counted := asked_day(day, visit.today))
    return visit.go(_address(counted), f"The day's total is {summed}.")


def _targets(visit: Visit, day: date) -> Targets:
    try:
        return visit.kept(
            ("food targets", day), lambda: find_targets(load_body(visit.home, day), visit.settings)
        )
    except VitaError as error:
        return Targets(day, [f"No targets: {error}"])


def _form_of(meal: Meal, settings: Settings) -> _Typed:
    energy = (
        "" if meal.kcal is None or meal.kcal_from_macros else energy_number(meal.kcal, settings)
    )
    return _Typed(
        words=" ".join(meal.words.split()),
        kcal=str(energy),
        date=str(meal.date),
        time=f"{meal.time:%H:%M}" if meal.time else "",
        **{key: f"{grams:g}" for key in AMOUNTS[1:] if (grams := getattr(meal, key)) is not None},
    )


def _read(visit: Visit, given: dict[str, str], old: Meal | None = None) -> dict[str, Any]:
    """A field wins over the words, and an empty one is unknown."""
    values: dict[str, Any] = {}
    if (words := given.pop("words", None)) is not None:
        if not words.strip():
            raise VitaError("Nothing was saved. Say what you ate.")
        stale = typed.amounts_in(old.words if old else "")  # a field may have mended them since
        values = {"words": words, **dict(typed.amounts_in(words).items() - stale.items())}
    if (day := given.pop("date", None)) is not None:
        values["date"] = asked_day(day, visit.today)
        if values["date"] > visit.today:
            raise VitaError(f"Nothing was saved: {values['date']} is in the future.")
    energy = partial(typed.read_energy, unit=visit.settings.food.energy_unit)
    readers: dict[str, Any] = {"kcal": energy, "time": typed.read_time}
    for name, text in given.items():
        try:
            values[name] = readers.get(name, typed.read_grams)(text) if text.strip() else None
        except ValueError as error:
            label = wording.NAMES.get(name, "Time")
            raise VitaError(f"Nothing was saved. {label}: {error}.") from None
    return values


def _saved(visit: Visit, verb: str, meal: Meal, unread: str | None) -> Response:
    said = [f"{verb} “{meal.words}”, {wording.describe_meal(meal, visit.settings)}."]
    said += [f"{unread} Open the meal to give them."] if unread else []
    return visit.go(_address(meal.date), "\n".join(said), "note" if unread else "done")


def _address(day: date) -> str:
    return f"/training/food?day={day}"

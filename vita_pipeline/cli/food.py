"""`vita food`: what was eaten, against targets from RMR and body mass."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, time
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vita_pipeline.cli.journalling import Past, Text, day_of, home_and_day
from vita_pipeline.cli.output import note, print_json, say
from vita_pipeline.cli.reading import with_record
from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.nutrition import typed

if TYPE_CHECKING:
    from vita_pipeline.ledger.meals import Meal

food = typer.Typer(rich_markup_mode=None)

Id = Annotated[str, typer.Argument(metavar="ID", help="As `vita food` shows it.")]
Kcal = Annotated[str | None, typer.Option("--kcal", metavar="N", help="Energy in kcal.")]
Kj = Annotated[str | None, typer.Option("--kj", metavar="N", help="Energy in kJ.")]
Protein = Annotated[str | None, typer.Option("--protein", metavar="GRAMS")]
Carbs = Annotated[str | None, typer.Option("--carbs", metavar="GRAMS")]
Fat = Annotated[str | None, typer.Option("--fat", metavar="GRAMS")]
Time = Annotated[str | None, typer.Option("--time", metavar="TIME", help="Like 19:30 or 7pm.")]
Reason = Annotated[str | None, typer.Option("--reason", metavar="TEXT", help="Why.")]
_UNKNOWN = ("none", "unknown", "?")


@food.callback(invoke_without_command=True)
def show_food(
    context: typer.Context,
    day: Past = "today",
    week: Annotated[bool, typer.Option("--week", help="The 7 days to that day.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Also voided entries.")] = False,
) -> None:
    """Log what you eat, and see the day or the week against your targets."""
    if context.invoked_subcommand:
        if day != "today" or week or everything:
            raise typer.BadParameter(f"put options after `{context.invoked_subcommand}`")
        return
    from vita_pipeline.cli.food_report import show_day, show_week
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.measures.daily import WEEK
    from vita_pipeline.nutrition.body import load_body
    from vita_pipeline.nutrition.days import load_days
    from vita_pipeline.nutrition.targets import find_targets

    home, today = home_and_day(context)
    last, settings = _day(day, today), load_settings(home)
    days = load_days(home, last, WEEK if week else 1)
    targets = find_targets(load_body(with_record(home), last), settings)
    if week:
        show_week(
            days, today, targets, settings, everything=everything, as_json=context.obj.as_json
        )
    else:
        show_day(days[0], targets, settings, everything=everything, as_json=context.obj.as_json)


@food.command("add")
def add_food(
    context: typer.Context,
    text: Text,
    kcal: Kcal = None,
    kj: Kj = None,
    protein: Protein = None,
    carbs: Carbs = None,
    fat: Fat = None,
    day: Past = "today",
    at: Time = None,
) -> None:
    """Log a meal. Its amounts may end the text: "Porridge, 380 kcal, 14 g protein"."""
    from vita_pipeline.ledger.meals import Meal, add_meal
    from vita_pipeline.nutrition.days import with_energy

    home, today = home_and_day(context)
    words, eaten_on = _words(" ".join(text)), _day(day, today)
    amounts = _amounts(words, kcal, kj, protein, carbs, fat)
    meal = Meal(eaten_on, _time(home, at, is_today=eaten_on == today), words, **amounts)
    meal = add_meal(home, with_energy(meal))
    _note_unread(meal, amounts)
    _confirm(context, home, meal, f"Entry {meal.id}")


@food.command("again")
def repeat_food(context: typer.Context, which: Id, day: Past = "today", at: Time = None) -> None:
    """Log an earlier entry once more."""
    from vita_pipeline.ledger.meals import add_meal, find_meal

    home, today = home_and_day(context)
    eaten_on, old = _day(day, today), find_meal(home, which)
    while old.replaced_by:
        old = find_meal(home, old.replaced_by)
    new = replace(old, date=eaten_on, time=_time(home, at, is_today=eaten_on == today))
    meal = add_meal(home, new)
    _confirm(context, home, meal, f'Entry {meal.id} repeats {old.id}, "{old.words}"')


@food.command("fix")
def fix_food(
    context: typer.Context,
    which: Id,
    text: Annotated[list[str] | None, typer.Argument(metavar="TEXT", help="New words.")] = None,
    kcal: Kcal = None,
    kj: Kj = None,
    protein: Protein = None,
    carbs: Carbs = None,
    fat: Fat = None,
    day: Annotated[str | None, typer.Option("--date", metavar="DAY")] = None,
    at: Time = None,
    reason: Reason = None,
) -> None:
    """Void an entry and put a corrected one in its place. `none` makes an amount unknown."""
    from vita_pipeline.ledger.meals import correct_meal
    from vita_pipeline.nutrition.days import with_energy

    home, today = home_and_day(context)
    changes: dict[str, Any] = {"words": _words(" ".join(text))} if text else {}
    changes |= _amounts(changes.get("words", ""), kcal, kj, protein, carbs, fat)
    changes |= {"kcal_from_macros": False} if "kcal" in changes else {}
    changes |= {} if day is None else {"date": _day(day, today)}
    changes |= {} if at is None else {"time": _read("--time", at, typed.read_time)}
    if not changes:
        raise typer.BadParameter("say what is different, such as --kcal 450")

    def change(old: "Meal") -> "Meal":
        if (new := with_energy(replace(old, **changes))) == old and not old.voided_at:
            raise VitaError(f"Nothing was changed: entry {old.id} says that already.")
        return new

    old, new = correct_meal(home, which, change, reason=reason and _words(reason))
    if text:
        _note_unread(new, changes)
    _confirm(context, home, new, f"Entry {old.id} is voided. In its place is entry {new.id}")


@food.command("void")
def void_food(context: typer.Context, which: Id, reason: Reason = None) -> None:
    """Take an entry out of its day's total. It stays in the ledger."""
    from vita_pipeline.ledger.meals import void_meal

    home, _ = home_and_day(context)
    meal = void_meal(home, which, reason=reason and _words(reason))
    _confirm(context, home, meal, f'Voided entry {meal.id}, "{meal.words}"')


@food.command("recount")
def recount_food(context: typer.Context, day: Past = "today") -> None:
    """After a refused correction, take the sum of a day's entries as its total."""
    from vita_pipeline.ledger.meals import recount_day

    home, today = home_and_day(context)
    kept, summed = recount_day(home, counted := _day(day, today))
    if context.obj.as_json:
        print_json({"date": counted, "before": kept._asdict(), "after": summed._asdict()})
    elif kept == summed:
        say(f"The entries of {counted} add up to its total. Nothing was changed.")
    else:
        say(f"The total of {counted} was {kept}, and is now {summed}.")


def _confirm(context: typer.Context, home: Home, meal: "Meal", opening: str) -> None:
    """The entry is saved by now, so a fault in the targets must not look like a failure."""
    from vita_pipeline.cli.food_report import day_json, meal_json
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.nutrition import wording
    from vita_pipeline.nutrition.body import load_body
    from vita_pipeline.nutrition.days import load_days
    from vita_pipeline.nutrition.targets import find_targets

    settings, [day] = load_settings(home), load_days(home, meal.date)
    if context.obj.as_json:
        print_json(meal_json(meal) | {"day": day_json(day)})
    else:
        say(f"{opening}, {wording.describe_meal(meal, settings)}.")
        try:
            targets = find_targets(load_body(home, meal.date), settings)
        except VitaError as error:
            targets = None
            note(f"No targets: {error}")
        say(wording.describe_total(day, targets, settings))
    for doubt in [] if meal.voided_at else wording.describe_doubt(meal, settings):
        note(doubt)


def _note_unread(meal: "Meal", given: dict[str, Any]) -> None:
    if unread := typed.describe_unread(meal.words, given):
        note(f"{unread} `vita food fix {meal.id}` takes --kcal, --protein, --carbs and --fat.")


def _amounts(
    words: str,
    kcal: str | None,
    kj: str | None,
    protein: str | None,
    carbs: str | None,
    fat: str | None,
) -> dict[str, Any]:
    """An option wins over the words."""
    if kcal is not None and kj is not None:
        raise typer.BadParameter("give --kcal or --kj, not both")
    options: list[tuple[str, str, str | None, Callable[[str], float]]] = [
        ("kcal", "--kcal", kcal, typed.read_energy),
        ("kcal", "--kj", kj, partial(typed.read_energy, unit="kJ")),
        ("protein_g", "--protein", protein, typed.read_grams),
        ("carbs_g", "--carbs", carbs, typed.read_grams),
        ("fat_g", "--fat", fat, typed.read_grams),
    ]
    given = {key: _read(flag, text, read) for key, flag, text, read in options if text is not None}
    return typed.amounts_in(words) | given


def _read(flag: str, text: str, read: Callable[[str], Any]) -> Any:
    try:
        return None if text.strip().lower() in _UNKNOWN else read(text)
    except ValueError as error:
        raise VitaError(f"Nothing was saved. {flag}: {error}.") from None


def _words(text: str) -> str:
    from pydantic import TypeAdapter

    from vita_pipeline.journal.fields import Words

    if not text.strip():
        raise VitaError("Nothing was saved: the text is empty.")
    return TypeAdapter(Words).validate_python(text)


def _day(text: str, today: date) -> date:
    day = day_of(text, today, "--date")
    if day.year < 1900:
        raise VitaError(f"Nothing was saved. --date: {day} is too long ago.")
    return day


def _time(home: Home, text: str | None, *, is_today: bool) -> time | None:
    """Unless given, now; on another day it is unknown."""
    from vita_pipeline.home.settings import load_settings

    now = load_settings(home).local(clock.now()).time()
    if text is None:
        return now if is_today else None
    given: time | None = _read("--time", text, typed.read_time)
    if is_today and given and given > now:
        note(f"{given:%H:%M} is later today. An entry of yesterday takes --date yesterday.")
    return given

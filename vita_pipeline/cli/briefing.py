"""The command that shows a day's brief."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.output import Options, note, print_json, say
from vita_pipeline.home import Home, VitaError

if TYPE_CHECKING:
    from vita_pipeline.coach.briefs.model import Edition

_EMPTY = (
    "There is nothing to brief you on yet. Add a report or an export with `vita add`, or "
    "connect a provider with `vita connect`."
)


def brief(
    context: typer.Context,
    day: Annotated[
        str | None, typer.Option("--date", metavar="DAY", help="Show an earlier one instead.")
    ] = None,
    sync: Annotated[bool, typer.Option("--sync", help="Fetch from the providers first.")] = False,
    claims: Annotated[
        bool, typer.Option("--claims", help="Show what each claim was checked against.")
    ] = False,
) -> None:
    """Show today's brief with its updates. One that is missing is written and delivered."""
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.journal.days import typed_day

    options: Options = context.obj
    home = options.home.required()
    today = load_settings(home).today()
    try:
        wanted = typed_day(day, today=today, looking="back") if day else today
    except ValueError as error:
        raise typer.BadParameter(f"--date: {error}.") from None
    if wanted == today:
        editions, problems = _of_today(home, sync=sync)
    else:
        from vita_pipeline.coach.briefs.archive import load_day

        editions, problems = load_day(home, wanted)
        if not editions and not problems:
            raise VitaError(f"No brief was written on {wanted}. All of them are in {home.briefs}.")
    if problems and not editions:
        raise VitaError("\n".join(problems))
    for problem in problems:
        note(problem)
    text = "\n\n".join(each.texts["full"] for each in editions) or _EMPTY
    if options.as_json:
        print_json({"date": wanted, "text": text, **_details(editions)})
        return
    say(text)
    if claims:
        say("")
        for each in (each for edition in editions for each in (*edition.claims, *edition.withheld)):
            say(f"{each.verdict:12}  {each.text}" + f"\n{'':14}{each.reason}" * bool(each.reason))


def _of_today(home: Home, *, sync: bool) -> tuple[list["Edition"], list[str]]:
    from vita_pipeline.runner.briefing import todays_brief

    if sync:
        from vita_pipeline.lineage.morning import SYNC_SECONDS
        from vita_pipeline.provider.sync import sync as fetch

        with suppress(VitaError):  # the brief says so
            fetch(home, patience_seconds=SYNC_SECONDS)
    published = todays_brief(home)
    return published.editions, published.problems


def _details(editions: Sequence["Edition"]) -> dict[str, object]:
    shown = {"text", "verdict", "reason"}
    return {
        "mode": editions[0].mode if editions else "rules",
        "fell_back": editions[0].fell_back if editions else [],
        "claims": [claim.model_dump(include=shown) for each in editions for claim in each.claims],
        "updates": [{"at": each.written_at, "text": each.texts["full"]} for each in editions[1:]],
    }

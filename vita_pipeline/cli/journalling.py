"""What the commands for a person's own files share. They write a file and build nothing."""

import re
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.output import Options, fail_on, print_json, say
from vita_pipeline.home import Home, VitaError
from vita_pipeline.journal.days import Looking, typed_day

if TYPE_CHECKING:
    from vita_pipeline.journal.fields import Entry

Text = Annotated[list[str], typer.Argument(metavar="TEXT", help="Your words, kept as they are.")]
Which = Annotated[list[str], typer.Argument(metavar="ID|WORDS", help="Its id, or words of it.")]
Past = Annotated[
    str, typer.Option("--date", metavar="DAY", help="Like yesterday, monday or 2026-05-14.")
]
Everything = Annotated[bool, typer.Option("--all", help="Also the past ones.")]


def home_and_day(context: typer.Context) -> tuple[Home, date]:
    from vita_pipeline.home.settings import load_settings

    home = context.obj.home.required()
    return home, load_settings(home).today()


def refuse_options(words: Sequence[str]) -> None:
    """For a command that lets its text begin with a dash."""
    if flag := next((word for word in words if re.fullmatch(r"--[a-z]\S*|-h", word)), None):
        raise typer.BadParameter(f"there is no option {flag}")


def day_of(text: str, today: date, flag: str, looking: Looking = "back") -> date:
    try:
        day = typed_day(text, today=today, looking=looking)
    except ValueError as error:
        raise VitaError(f"Nothing was saved. {flag}: {error}.") from None
    if (looking == "back" and day > today) or (looking == "ahead" and day < today):
        side = "future" if looking == "back" else "past"
        raise VitaError(f"Nothing was saved. {flag}: {day} is in the {side}.")
    return day


def as_json(entry: "Entry") -> dict[str, object]:
    return entry.model_dump(mode="json", exclude={"version"})


def confirm(context: typer.Context, entry: "Entry", sentence: str) -> None:
    options: Options = context.obj
    if options.as_json:
        print_json(as_json(entry))
    else:
        say(sentence)


def end_with(problems: Sequence[str]) -> None:
    """After a listing, which has shown all that could be read."""
    fail_on([f"Not read: {problem}" for problem in problems])

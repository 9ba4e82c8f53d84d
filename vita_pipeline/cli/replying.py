"""`vita reply`: tell the coach what has changed."""

from typing import Annotated

import typer

from vita_pipeline.cli.output import note, print_json, say


def reply(
    context: typer.Context,
    words: Annotated[
        list[str], typer.Argument(metavar="TEXT", help='Like "travel day, swap Thursday".')
    ],
) -> None:
    """Tell the coach what has changed, and get a reshaped week to accept."""
    from vita_pipeline.coach.dialogue import replying
    from vita_pipeline.training.gate.rows import decision_rows

    home = context.obj.home.required()
    replied = replying.reply(home, " ".join(words))
    if context.obj.as_json:
        rows = decision_rows(home, replied.decisions) if replied.decisions else []
        print_json({"text": replied.text, "understood": replied.is_understood, "decisions": rows})
    if replied.is_refused:
        note(replied.text)
        raise typer.Exit(1)
    if not context.obj.as_json:
        say(replied.text)

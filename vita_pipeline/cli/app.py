"""The commands, the options that all of them share, and how errors end."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from vita_pipeline.cli import (
    asking,
    briefing,
    building,
    checking_in,
    checking_up,
    citing,
    connecting,
    correcting,
    deciding,
    draining,
    food,
    goals,
    insights,
    lifting,
    mcp,
    modelling,
    notifying,
    planning,
    profile,
    programme,
    promising,
    reading,
    rebuilding,
    recalling,
    remembering,
    replying,
    safekeeping,
    searching,
    serving,
    sessions,
    sharing,
    sleeping,
    syncing,
    verifying,
    views,
)
from vita_pipeline.cli.output import Options, note, print_json
from vita_pipeline.home.errors import explain
from vita_pipeline.home.permissions import private_files

app = typer.Typer(
    name="vita",
    help="A personal health record that runs on your own machine.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_TAKE_ANY_WORDS = (
    correcting.record,
    checking_in.checkin,
    replying.reply,
    asking.coach,
    searching.search,
)
for _command in (
    building.init,
    serving.demo,
    serving.up,
    serving.serve,
    building.add,
    building.update_trends,
    rebuilding.rebuild,
    building.extract,
    connecting.connect,
    connecting.disconnect,
    syncing.sync,
    syncing.calls,
    correcting.correct,
    correcting.record,
    correcting.reread,
    profile.profile,
    checking_in.checkin,
    briefing.brief,
    replying.reply,
    asking.coach,
    remembering.log,
    verifying.verify,
    deciding.board,
    deciding.accept,
    deciding.reject,
    deciding.withdraw,
    draining.drain,
    draining.sweep,
    deciding.resolve,
    deciding.undo,
    draining.device,
    reading.trend,
    lifting.lifts,
    views.view,
    views.now,
    views.freshness,
    searching.search,
    insights.insights,
    reading.imports,
    reading.sql,
    asking.read,
    citing.cite,
    sharing.export,
    sharing.summary,
    sharing.share,
    sleeping.sleep,
    safekeeping.backup,
    safekeeping.restore,
    safekeeping.upgrade,
    mcp.mcp,
    serving.password,
    modelling.usage,
    checking_up.doctor,
):
    app.command(
        epilog="Every command also takes --home DIR and --json.",
        # A value may be negative, and a text begin with a dash.
        context_settings={
            "ignore_unknown_options": _command in _TAKE_ANY_WORDS,
            "allow_extra_args": _command is connecting.connect,  # or Typer would print a key
        },
    )(_command)
app.add_typer(correcting.review, name="review")
app.add_typer(notifying.notify, name="notify")
app.add_typer(recalling.memory, name="memory")
app.add_typer(insights.event, name="event")
app.add_typer(safekeeping.vault, name="vault")
app.add_typer(food.food, name="food")
app.add_typer(planning.plan, name="plan")
app.add_typer(programme.programme, name="programme")
app.add_typer(sessions.session, name="session")
app.add_typer(goals.goal, name="goal")
app.add_typer(promising.objective, name="objective")
app.add_typer(promising.commitment, name="commitment")


@app.callback()
def _shared_options(
    context: typer.Context,
    home: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The home. Else VITA_HOME, the nearest home upward, or ~/vita."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON alone.")] = False,
) -> None:
    words, context.obj = context.obj or (), Options(home, as_json)
    if "--help" not in words:
        safekeeping.open_home(context.obj, context.invoked_subcommand)


@private_files()
def main(arguments: Sequence[str] | None = None) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # PyMuPDF installs onnxruntime, which reports home
    # Reading makes many small objects and few cycles; the default would sweep them over and over.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    shared, rest = _lift_shared_options(sys.argv[1:] if arguments is None else arguments)
    try:
        app([*shared, *rest], prog_name="vita", obj=rest)
    except Exception as error:
        if os.environ.get("VITA_DEBUG"):
            raise
        message = explain(error)
        note(message)
        if "--json" in shared:
            print_json({"error": message})
        sys.exit(1)


def _lift_shared_options(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """`--home` and `--json` may stand after the subcommand too."""
    shared: list[str] = []
    rest: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            rest += [word, *words]
        elif word == "--json" or word.startswith("--home="):
            shared.append(word)
        elif word == "--home":
            folder = next(words, None)
            if folder is None:
                return [word], []  # which Typer refuses as wrong usage
            shared += [word, folder]
        else:
            rest.append(word)
    return shared, rest

"""Commands that set up where briefs go, and listen to the phone."""

import os
import sys
from typing import Annotated

import typer

from vita_pipeline.cli.output import Options, note, print_json, print_table, say
from vita_pipeline.cli.piping import piped_key
from vita_pipeline.home import Home, VitaError

notify = typer.Typer(
    help="Send briefs to a file or your phone. Alone, it lists the channels.",
    invoke_without_command=True,
)
# Or Typer would print a misplaced secret in its complaint.
_TAKES_ANY_WORDS = {"allow_extra_args": True, "ignore_unknown_options": True}
_OUTCOMES = {"waiting": "failed; to be tried again", "unknown": "may not have arrived"}
_SECRETS = {
    "apprise": (
        "URL",
        "VITA_APPRISE_URL",
        "An Apprise URL names a service and its secret, like ntfys://ntfy.sh/TOPIC.",
    ),
    "telegram": (
        "token",
        "VITA_TELEGRAM_TOKEN",
        "In Telegram, send /newbot to @BotFather, who answers with a token.",
    ),
}


@notify.callback()
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_channels(context)


@notify.command("list")
def list_channels(context: typer.Context) -> None:
    """Show the channels, and how the last message to each went."""
    from vita_pipeline.coach.delivery.standing import describe_key, load_standings
    from vita_pipeline.home.settings import load_settings

    options: Options = context.obj
    standings = load_standings(options.home.required())
    if options.as_json:
        print_json(standings)
        return
    if not standings:
        say("Briefs stay on this machine. `vita notify add file|apprise|telegram` sends them on.")
        return
    settings = load_settings(options.home)
    rows = [
        (
            each.name,
            each.to or "",
            "full" if each.kind in ("file", "folder") else settings.delivery.detail,
            describe_key(each.key) if each.key else "",
            f"{settings.local(each.at):%Y-%m-%d %H:%M}" if each.at else "",
            _OUTCOMES.get(each.outcome or "", each.outcome or ""),
        )
        for each in standings
    ]
    print_table(("Channel", "Goes to", "Detail", "Last message", "At", "Outcome"), rows)
    for problem in filter(None, (each.problem for each in standings)):
        note(problem)


@notify.command(context_settings=_TAKES_ANY_WORDS)
def add(
    context: typer.Context,
    kind: Annotated[str, typer.Argument(metavar="file|apprise|telegram", help="What to add.")],
    path: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="For file: a folder or a text file.")
    ] = None,
) -> None:
    """Set a channel up, if a test goes through. It asks for a URL or token, or reads one piped."""
    from vita_pipeline.coach.delivery import setting_up
    from vita_pipeline.coach.delivery.outlets.files import file_channel
    from vita_pipeline.coach.delivery.outlets.push import push_channel
    from vita_pipeline.coach.delivery.telegram import pairing

    options: Options = context.obj
    kind = _checked_kind(kind, [path, *context.args] if path else [])
    home = options.home.required()
    if kind == "telegram":
        pairing.refuse_a_second_bot(home)
    note("\n".join(setting_up.disclose(home, kind)))
    if kind == "telegram":
        channel = pairing.pair(home, _secret(kind), _show_code)
    else:
        found = file_channel(home, path) if path else push_channel(_secret(kind))
        channel = setting_up.add_channel(home, found)
    if options.as_json:
        print_json({"name": channel.name, "kind": channel.kind, "to": channel.shown})
    else:
        say(f"Added {channel.name}. A test message went to {channel.shown}.")
    listening = ", and listens for your replies" * (kind == "telegram")
    note(f"`vita up` sends each morning's brief there{listening}.")


@notify.command(context_settings=_TAKES_ANY_WORDS)
def test(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Else all.")] = None,
) -> None:
    """Send a test message, which holds no health data."""
    from vita_pipeline.coach.delivery.channels import channel_names, find_name

    options: Options = context.obj
    home = options.home.required()
    names = [find_name(home, each) for each in [name, *context.args] if each] or channel_names(home)
    if not names:
        raise VitaError("There is no channel to test. `vita notify add` sets one up.")
    found = {each: _test(home, each, as_json=options.as_json) for each in names}
    if options.as_json:
        print_json([{"name": n, "is_sent": not p, "problem": p} for n, p in found.items()])
    if any(found.values()):
        raise typer.Exit(1)


@notify.command(context_settings=_TAKES_ANY_WORDS)
def remove(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="As `vita notify` shows it.")],
) -> None:
    """Stop sending to a channel, and delete its URL or token. What was sent stays there."""
    from vita_pipeline.coach.delivery.channels import find_name, remove_channel

    options: Options = context.obj
    names = [find_name(options.home.required(), each) for each in [name, *context.args]]
    for each in names:
        remove_channel(options.home, each)
    if options.as_json:
        print_json({"removed": names})
    else:
        say(f"Removed {', '.join(names)}. What was sent stays there.")
    if "telegram" in names:
        note("The token itself works until you send /revoke to @BotFather.")


@notify.command()
def listen(
    context: typer.Context,
    once: Annotated[bool, typer.Option("--once", help="Answer what waits, then stop.")] = False,
) -> None:
    """Answer your messages and buttons in Telegram. `vita up` does this by itself."""
    from vita_pipeline.coach.delivery.telegram import listening

    options: Options = context.obj
    try:
        listening.listen(options.home.required(), note, once=once)
    except KeyboardInterrupt:
        note("Stopped.")
    if options.as_json:
        print_json({})


def _checked_kind(given: str, words: list[str]) -> str:
    """No complaint repeats a word, which may be a secret."""
    kind = {"folder": "file", "url": "apprise"}.get(given.lower(), given.lower())
    if (kind in _SECRETS and words) or any("://" in each for each in [given, *words]):
        raise typer.BadParameter(
            "a URL or token never goes on the command line, where the shell's history keeps it. "
            f"Run `vita notify add {kind if kind in _SECRETS else 'apprise'}` alone."
        )
    if kind != "file" and kind not in _SECRETS:
        raise typer.BadParameter("say `file PATH`, `telegram`, or for other services `apprise`.")
    if kind == "file" and (len(words) != 1 or words[0].startswith("-")):
        raise typer.BadParameter("name one folder or file, as in `vita notify add file ~/Briefs`.")
    return kind


def _secret(kind: str) -> str:

    what, variable, steps = _SECRETS[kind]
    if given := os.environ.get(variable, "").strip():
        return given
    if sys.stdin and sys.stdin.isatty():
        note(steps)
        return str(typer.prompt(f"Paste the {what} (it is not shown)", hide_input=True, err=True))
    if piped := piped_key():
        return piped
    raise VitaError(
        f"No {what} came on standard input or in {variable}. {steps} "
        f"Then run `vita notify add {kind}` in a terminal."
    )


def _show_code(bot: str, code: str) -> None:
    note(f"\nSend the code {code} to @{bot}, or open https://t.me/{bot}?start={code}")
    note("The chat that sends it becomes the only one that VITA listens to. Waiting 5 minutes.")


def _test(home: Home, name: str, *, as_json: bool) -> str | None:
    from vita_pipeline.coach.delivery.channels import is_copied, load_channel
    from vita_pipeline.coach.delivery.setting_up import try_channel

    try:
        channel = load_channel(home, name)
        was_paused = is_copied(home, channel)
        cause = try_channel(home, channel)
    except VitaError as error:
        note(str(error))
        return str(error)
    if cause:
        note(problem := f"The test did not reach {name}: {cause}. Check it, or add it afresh.")
        return problem
    again = " It is on again, from tomorrow's brief." * was_paused
    (note if as_json else say)(f"A test message went to {channel.shown}.{again}")
    return None

"""`vita usage` and `vita doctor --model`: what the model has cost, and whether it works."""

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.output import Options, note, print_json, print_table, say

if TYPE_CHECKING:
    from vita_pipeline.coach.agents.probing import Probed
    from vita_pipeline.llm.setup import SetUp

_COUNTS = "calls", "failed", "input_tokens", "cached_tokens", "output_tokens"
_TITLES = "Role", "Model", "Calls", "Failed", "Tokens in", "Of them cached", "Tokens out", "USD"
_KEYS = {"set": "set", "missing": "missing", "not sent": "none is sent to this server"}


def usage(
    context: typer.Context,
    days: Annotated[int, typer.Option(min=1, max=36_500, help="How many, today included.")] = 30,
) -> None:
    """Show the model's calls, tokens and cost, by role."""
    from vita_pipeline.cli.journalling import home_and_day
    from vita_pipeline.llm.totals import add_up
    from vita_pipeline.llm.usage import log_file
    from vita_pipeline.trends.markdown import listed

    home, today = home_and_day(context)
    first = today - timedelta(days=days - 1)
    totals = add_up(home, first)
    if context.obj.as_json:
        print_json(totals.rows)
    elif totals.rows:
        groups = [(each.role, each.model, [each]) for each in totals.rows]
        cells = (
            [
                role,
                model,
                *(f"{sum(getattr(each, name) for each in rows):,}" for name in _COUNTS),
                f"{sum(each.cost_usd for each in rows):,.4f}",
            ]
            for role, model, rows in [*groups, ("All", "", totals.rows)]
        )
        print_table(_TITLES, cells, bold=[False] * len(groups) + [True])
        say(f"\nSince {first}, at the prices that [model] had at each call.")
    else:
        say(f"No model was called since {first}.")
    if totals.unreadable:
        lines = listed([str(number) for number in totals.unreadable], most=5)
        which = f"lines {lines} are" if totals.unreadable[1:] else f"line {lines} is"
        note(f"{home.relative(log_file(home))}: {which} damaged, and not counted.")


def check_model(options: Options) -> None:
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.llm.setup import describe_setup

    settings = load_settings(options.home)
    setup, probed = describe_setup(settings), None
    if not options.as_json:
        _print_setup(setup)
    if not setup.problem:
        from vita_pipeline.coach.agents.probing import probe

        off = " The model is off, and stays off: --model allows this call alone."
        note(f"Making one call to {setup.host}, with nothing personal.{off * (not setup.enabled)}")
        probed = probe(options.home, settings)
    problem = probed.problem if probed else setup.problem
    if options.as_json:
        print_json({"ok": not problem, "problem": problem, "model": setup, "call": probed})
    elif probed and not problem:
        say(_verdict(probed))
    if problem:
        note(f"The check failed: {problem}")
        raise typer.Exit(1)


def _print_setup(setup: "SetUp") -> None:
    state = "on" if setup.enabled else "off (enabled = true under [model] turns it on)"
    say(f"Model:       {state}")
    say(f"Briefs by:   {setup.mode}")
    say(f"Main model:  {setup.name}")
    say(f"Cheap model: {setup.cheap_name}")
    say(f"Server:      {setup.host or 'unknown'}")
    say(f"Key:         {_KEYS[setup.key]}\n")


def _verdict(probed: "Probed") -> str:
    return (
        f"It works: the main model streamed an answer and called a tool, in {probed.seconds} s, "
        f"for {probed.tokens:,} tokens and {probed.cost_usd:.4f} USD."
    )

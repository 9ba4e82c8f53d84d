"""`vita sleep`: the nightly cycle, now."""

from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.output import Options, note, print_json, say
from vita_pipeline.home import VitaError

if TYPE_CHECKING:
    from vita_pipeline.views.nights import Step


def sleep(
    context: typer.Context,
    last: Annotated[bool, typer.Option("--last", help="Show the last one, and run none.")] = False,
) -> None:
    """Sync, rebuild, consolidate, index, sweep, report freshness and snapshot to git."""
    from vita_pipeline.views.nights import load_nights

    options: Options = context.obj
    home = options.home.required()

    def show(step: "Step") -> None:
        is_message = options.as_json or step.outcome == "failed"
        (note if is_message else say)(f"{step.step:12} {step.outcome:8} {step.detail}".rstrip())

    nights = load_nights(home)
    if not last:
        from vita_pipeline.runner.sleeping import run_night

        night = run_night(home, show)
    elif not nights:
        raise VitaError("No nightly cycle has run yet. `vita sleep` runs one.")
    else:
        night = nights[-1]
        note(f"Begun at {night.started_at:%Y-%m-%d %H:%M} UTC.")
        for step in night.steps:
            show(step)
        if night.unfinished:
            note(f"Still to come, or cut short: {', '.join(night.unfinished)}.")
    if options.as_json:
        print_json(night.model_dump(mode="json", exclude={"id"}))
    if night.failed:
        raise typer.Exit(1)

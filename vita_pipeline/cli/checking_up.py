"""`vita doctor`."""

import textwrap
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.modelling import check_model
from vita_pipeline.cli.output import Options, print_json, say
from vita_pipeline.cli.serving import DagsterPort, Port
from vita_pipeline.home import VitaError

if TYPE_CHECKING:
    from vita_pipeline.checkup.examining import Finding

_MOST_SHOWN = 8  # of the findings with one remedy


def doctor(
    context: typer.Context,
    model: Annotated[
        bool,
        typer.Option(
            "--model",
            help="Check the model alone, even if it is off: one small call, with nothing personal.",
        ),
    ] = False,
    port: Port = 33801,
    dagster_port: DagsterPort = 3000,
) -> None:
    """Check the home and its set-up, and say how to mend what is wrong. Changes nothing."""
    options: Options = context.obj
    if model:
        check_model(options)
        return
    from vita_pipeline.checkup.examining import examine
    from vita_pipeline.checkup.findings import Patient
    from vita_pipeline.llm.setup import describe_setup

    patient = Patient(options.home, {"--port": port, "--dagster-port": dagster_port})
    findings = examine(patient, name_the_home=options.given_home is not None)
    first = next((each.found for each in findings if each.state == "problem"), None)
    if options.as_json:
        setup = None
        with suppress(VitaError, OSError):  # which is among the findings
            setup = describe_setup(patient.settings)
        told = {"ok": not first, "problem": first, "model": setup, "call": None}
        print_json({**told, "home": patient.home.root, "findings": findings})
    else:
        _print(findings)
    if first:
        raise typer.Exit(1)


def _print(findings: list["Finding"]) -> None:
    """The worst comes last, where the eye is when the command ends."""
    from vita_pipeline.measures.wording import counted
    from vita_pipeline.trends.markdown import listed

    fine, warnings, problems, skipped = (
        [each for each in findings if each.state == state]
        for state in ("ok", "warning", "problem", "skipped")
    )
    width = max((len(each.check) for each in fine), default=0)
    for each in fine:
        say(f"ok  {each.check:{width}}  {each.found}")
    alike: dict[tuple[str, str | None], list[Finding]] = {}
    for each in (*warnings, *problems):
        alike.setdefault((each.state, each.mend), []).append(each)
    for (state, mend), own in alike.items():
        say(f"\n{state.upper()}  {', '.join(dict.fromkeys(each.check for each in own))}")
        for each in own[:_MOST_SHOWN]:
            say(textwrap.indent(each.found, "  "))
        if rest := own[_MOST_SHOWN:]:
            say(f"  And {len(rest)} more, which --json lists.")
        say(f"  To mend: {mend}")
    if skipped:
        names = listed([each.check for each in skipped], most=_MOST_SHOWN)
        say(f"\nNot checked until that is mended: {names}.")
    counts = f"{counted(len(problems), 'problem')}, {counted(len(warnings), 'warning')}"
    say(f"\n{counts if problems or warnings else 'All is well'}. Nothing was sent or changed.")

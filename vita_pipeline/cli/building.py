"""Commands that take reports and exports in."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from vita_pipeline.cli.output import Options, note, print_json, progress, say
from vita_pipeline.home import Home
from vita_pipeline.home.permissions import close_home

if TYPE_CHECKING:
    from vita_pipeline.runner import Report

DateOrderOption = Annotated[
    Literal["dmy", "mdy"] | None,
    typer.Option(
        case_sensitive=False, help="How to read a date like 7/2/26 where a file does not say."
    ),
]

PasswordOption = Annotated[
    str | None, typer.Option(envvar="VITA_PDF_PASSWORD", help="Opens encrypted PDFs.")
]


def init(
    context: typer.Context,
    timezone: Annotated[
        str | None, typer.Option(metavar="TZ", help="Such as Europe/Berlin. Else this machine's.")
    ] = None,
) -> None:
    """Make a home. In an existing one, add only what is missing."""
    from vita_pipeline.home.starter import init_home

    options: Options = context.obj
    home = options.home
    is_new = init_home(home, timezone=timezone)
    close_home(home)
    if options.as_json:
        print_json({"home": home.root, "created": is_new})
        return
    say(f"{'Made a home in' if is_new else 'There is a home in'} {home.root}.")
    say(f"Add reports and exports with `vita add`, or copy them to {home.sources / 'medical'}")
    say(f"and {home.data}.")


def add(
    context: typer.Context,
    paths: Annotated[
        list[Path], typer.Argument(help="Reports, exports, folders or ZIPs.", readable=False)
    ],
    weight_unit: Annotated[
        Literal["kg", "lb"] | None,
        typer.Option(case_sensitive=False, help="Of a lifting export that does not say."),
    ] = None,
    date_order: DateOrderOption = None,
    password: PasswordOption = None,
) -> None:
    """Copy reports and exports into the home, then update."""
    from vita_pipeline.home.starter import init_home
    from vita_pipeline.imports.adding import ExportAdder
    from vita_pipeline.imports.answers import Given
    from vita_pipeline.ingest.adding import add_documents
    from vita_pipeline.ingest.manifest import source_file
    from vita_pipeline.runner.report import Refusal
    from vita_pipeline.trends.markdown import listed

    options: Options = context.obj
    home = options.home
    if not home.exists() and init_home(home):
        note(f"Made a home in {home.root}.")
    close_home(home.required())
    exports = ExportAdder(home, Given(weight_unit, date_order))
    added = add_documents(
        home, paths, date_order=date_order, password=password, claim=exports.claim
    )
    for given, source in [*added.known, *exports.known]:
        note(f"{given} is in the home already, as {source_file(source)}.")
    if exports.passed_over:
        names = listed(exports.passed_over, most=3)
        note(f"Passed over, as parts of an export with no measurement that VITA reads: {names}.")
    for source in added.namesakes:
        note(
            f"An earlier file of that name stays. If this replaces it, delete {home.root / source}."
        )
    report = run_update(home, unfiled=set(added.copied))
    report.failed = [
        *(replace(r, is_new=True) if r.file in exports.offered else r for r in report.failed),
        *(Refusal(given, error) for given, error in [*added.refused, *exports.refused]),
    ]
    finish(report, options)


def update_trends(context: typer.Context) -> None:
    """Process whatever is new in the home."""
    options: Options = context.obj
    report = run_update(options.home)
    report.failed = [replace(r, is_new=True) if r.is_unsettled else r for r in report.failed]
    finish(report, options)


def extract(
    context: typer.Context,
    files: Annotated[list[str], typer.Argument(help="The reports to read.")],
    date_order: DateOrderOption = None,
    password: PasswordOption = None,
) -> None:
    """Show what VITA reads in a report. Needs no home and stores nothing."""
    from vita_pipeline.cli.extraction import print_extraction, read_files

    options: Options = context.obj
    has_failed = False
    for extraction, model_error in read_files(options.home, files, date_order, password):
        file = extraction.source_file
        if model_error:
            note(f"The second reading of {file}: {model_error}")
            has_failed = True
        if options.as_json:
            say(extraction.model_dump_json(ensure_ascii=True))
        if extraction.failure:
            note(f"Not read: {file}: {extraction.failure}")
            has_failed = True
        elif not options.as_json:
            print_extraction(extraction)
    if has_failed:
        raise typer.Exit(1)


def run_update(
    home: Home,
    unfiled: Collection[str] = (),
    *,
    forced: Collection[str] = (),
    only: Collection[str] | None = None,
) -> "Report":
    from vita_pipeline.runner import update

    close_home(home.required())
    try:
        with progress() as show:
            return update(home, on_progress=show, unfiled=unfiled, forced=forced, only=only)
    except KeyboardInterrupt:
        note("Stopped. What was read is kept, and `vita update-trends` goes on from there.")
        raise


def finish(report: "Report", options: Options) -> None:
    from vita_pipeline.cli.summary import print_report

    print_report(report, as_json=options.as_json)
    if report.has_failed:
        raise typer.Exit(1)

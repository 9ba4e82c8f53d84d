"""Commands that only read. They load Dagster only if what they read has to be built first."""

from typing import Annotated

import typer

from vita_pipeline.cli.building import run_update
from vita_pipeline.cli.output import Options, note, print_json, print_table
from vita_pipeline.home import Home


def sql(
    context: typer.Context, statement: Annotated[str, typer.Argument(help="One SELECT.")]
) -> None:
    """Query the record. Its main tables are results, daily, activities, sets and glucose."""
    from vita_pipeline.store import query

    options: Options = context.obj
    rows = query(with_record(options.home), statement)
    if options.as_json:
        print_json(rows)
    elif rows:
        texts = (["" if cell is None else str(cell) for cell in row.values()] for row in rows)
        print_table(list(rows[0]), texts)
    else:
        note("No rows.")


def imports(context: typer.Context) -> None:
    """List the exports under data/, with what each holds or why it was not read."""
    from vita_pipeline.imports.listing import load_imports
    from vita_pipeline.review.wording import describe_rows

    options: Options = context.obj
    listed = load_imports(options.home.required()).values()
    if options.as_json:
        shown = ("path", "sha256", "format", "first", "last", "passed_over", "problems", "error")
        print_json([{key: getattr(each, key) for key in shown} for each in listed])
    elif listed:
        rows = (
            (
                each.path,
                each.format or "",
                f"{each.first} to {each.last}" if each.first else "",
                each.error or "; ".join([describe_rows(each.rows), *each.problems]),
            )
            for each in listed
        )
        print_table(("File", "Format", "Days", "Holds"), rows)
    else:
        note("No exports yet. Add them with `vita add`.")


def trend(
    context: typer.Context,
    marker: Annotated[list[str], typer.Argument(help="A name, alias or id, such as ldl.")],
) -> None:
    """Show one marker over time, as a table and a plot."""
    from vita_pipeline.cli.plot import print_series, series_as_json
    from vita_pipeline.trends.lookup import find_series

    options: Options = context.obj
    first, *others = find_series(with_record(options.home), " ".join(marker))
    if options.as_json:
        print_json(series_as_json(first))
    else:
        print_series(first)
    if others:
        note(f"Also by that name: {', '.join(each.marker_id or each.name for each in others)}.")


def with_record(home: Home) -> Home:
    from vita_pipeline.store.generations import current_generation

    if current_generation(home.required()) is None:
        note("Building the record first.")
        run_update(home)
    return home

"""`vita rebuild`."""

from typing import TYPE_CHECKING

import typer

from vita_pipeline.cli.output import Options, note, print_json, print_table, progress, say

if TYPE_CHECKING:
    from vita_pipeline.runner.rebuild import Rebuilt


def rebuild(context: typer.Context) -> None:
    """Read every file again, make all that is derived anew, and compare the tables."""
    options: Options = context.obj
    home = options.home.required()
    from vita_pipeline.runner import rebuild as runner

    try:
        with progress() as show:
            done = runner.rebuild(home, on_progress=show)
    except KeyboardInterrupt:
        note("Stopped. The record is whole, and `vita rebuild` begins again.")
        raise
    if options.as_json:
        print_json(done)
    else:
        _print(done)
    for each in done.failed:
        note(f"Not read: {each.file}: {each.error}")
    for error in dict.fromkeys(done.errors):
        note(error)
    if done.has_failed:
        raise typer.Exit(1)


def _print(done: "Rebuilt") -> None:
    from vita_pipeline.measures.wording import counted

    if done.edits:
        say(f"Kept {counted(done.edits, 'hand edit')} of extractions: `vita correct --history`.")
    for notice in done.notices:
        say(notice)
    say(
        f"Read {counted(done.sources, 'report')} and {counted(done.exports, 'export')} again, and "
        f"rebuilt the record, the trends, {counted(done.views, 'view')} and the search index."
    )
    held = f"{counted(sum(each.rows for each in done.tables), 'row')} in {len(done.tables)} tables"
    if done.same is None:
        say(f"There was no record to compare with. The new one has {held}.")
    elif done.same:
        say(f"The tables came out the same: {held}.")
    else:
        differing = [each for each in done.tables if each.gone or each.new]
        say(f"\n{len(differing)} of {len(done.tables)} tables came out different:\n")
        print_table(
            ("Table", "Rows now", "Gone", "New"),
            ([e.table, *(f"{n:,}" for n in (e.rows, e.gone, e.new))] for e in differing),
        )
        cause = (
            "No file had changed, so the old record was wrong, or a reader depends on the day."
            if done.was_current
            else "The old record was behind your files, or an earlier VITA made it."
        )
        say(f"\nA changed row counts under both. {cause}")

"""Commands by which a person settles doubts and mends the record."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.building import finish, run_update
from vita_pipeline.cli.output import Options, note, print_json, print_table, say
from vita_pipeline.cli.reading import with_record
from vita_pipeline.home import Home

if TYPE_CHECKING:
    from vita_pipeline.corrections.log import Correction

review = typer.Typer(rich_markup_mode=None)

Items = Annotated[
    list[str], typer.Argument(metavar="ID|FILE...", help="Items, or whole documents.")
]
OneItem = Annotated[str, typer.Argument(metavar="ID|FILE")]
Value = Annotated[str | None, typer.Option(help="Such as 4.2, <5 or Negative.")]
Unit = Annotated[str | None, typer.Option(help="Else the printed one.")]
Marker = Annotated[str | None, typer.Option(help="The marker's name or id.")]
Day = Annotated[str | None, typer.Option("--date", help="The day of the draw, like 2026-05-14.")]
Range = Annotated[str | None, typer.Option("--range", help="Such as 70-99 or <200.")]
Force = Annotated[bool, typer.Option("--force", help="Take an implausible value all the same.")]


@review.callback(invoke_without_command=True)
def list_review(context: typer.Context) -> None:
    """List what is held out of the trends and why, or settle it."""
    if context.invoked_subcommand:
        return
    from vita_pipeline.runner.report import describe_item
    from vita_pipeline.store import query

    options: Options = context.obj
    home = with_record(options.home)
    items = query(home, "SELECT * FROM review")
    if options.as_json:
        print_json(items)
        return
    counts = query(home, "SELECT source_file, to_review FROM documents")
    waiting = {row["source_file"]: row["to_review"] for row in counts}
    asked = Counter(item["source_file"] for item in items)
    for index, item in enumerate(items):
        file = item["source_file"]
        if not index or items[index - 1]["source_file"] != file:
            is_more = waiting.get(file, 0) > asked[file]
            say(f"{file} ({waiting[file]} to review, held by what follows)" if is_more else file)
        say(f"  {item['id']}  {describe_item(item)}")
        if item["line"]:
            say(f"              printed: {item['line']}")
    if items:
        note(
            "\nSettle one with `vita review confirm|fix|drop|date ID`, or a whole file by its name."
        )
    else:
        say("Nothing waits for review.")


@review.command()
def confirm(context: typer.Context, items: Items) -> None:
    """Trust values as they were read."""
    from vita_pipeline.review import actions
    from vita_pipeline.review.items import required_item

    home = _current(context)
    outcomes = [actions.confirm(home, required_item(home, name)) for name in dict.fromkeys(items)]
    left = [reason for _, reasons in outcomes for reason in reasons]
    _carry_out(context, [each for made, _ in outcomes for each in made], left)


@review.command()
def fix(
    context: typer.Context,
    item: OneItem,
    value: Value = None,
    unit: Unit = None,
    marker: Marker = None,
    day: Day = None,
    reference_range: Range = None,
    force: Force = False,
) -> None:
    """Say what a result really is, or add one that was not read."""
    from vita_pipeline.review import actions
    from vita_pipeline.review.items import required_item
    from vita_pipeline.review.typed import Typed

    home = _current(context)
    typed = Typed(value, unit, marker, _day(home, day) if day else None, reference_range, force)
    _carry_out(context, [actions.fix(home, required_item(home, item), typed)])


@review.command()
def drop(context: typer.Context, items: Items) -> None:
    """Keep values out of the record. The source file stays."""
    from vita_pipeline.review import actions
    from vita_pipeline.review.items import required_item

    home = _current(context)
    _carry_out(context, [actions.drop(required_item(home, name)) for name in dict.fromkeys(items)])


@review.command("date")
def set_date(context: typer.Context, item: OneItem, day: Annotated[str, typer.Argument()]) -> None:
    """Set the collection date of a document, or of one result."""
    from vita_pipeline.review import actions
    from vita_pipeline.review.items import required_item

    home = _current(context)
    _carry_out(context, [actions.set_date(home, required_item(home, item), _day(home, day))])


@review.command("map")
def map_marker(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME|ID", help="A printed name, or one result.")],
    marker: Annotated[str, typer.Argument(help="The marker's name or id.")],
) -> None:
    """Say which marker an unmapped name means."""
    from vita_pipeline.review import actions

    _carry_out(context, [actions.map_marker(_current(context), name, marker)])


def correct(
    context: typer.Context,
    result: Annotated[str | None, typer.Argument(metavar="[MARKER|ID]")] = None,
    on: Annotated[str | None, typer.Option(help="The day of the marker's result.")] = None,
    value: Value = None,
    unit: Unit = None,
    marker: Marker = None,
    day: Day = None,
    reference_range: Range = None,
    force: Force = False,
    drop: Annotated[bool, typer.Option("--drop", help="Take it out of the record.")] = False,
    restore: Annotated[bool, typer.Option("--restore", help="Go back to what was read.")] = False,
    undo: Annotated[str | None, typer.Option(help="Take back one correction, by its id.")] = None,
    history: Annotated[bool, typer.Option("--history", help="List all corrections.")] = False,
) -> None:
    """Change, drop or restore a trusted value."""
    from vita_pipeline.review import actions
    from vita_pipeline.review.items import find_result, repeats_of
    from vita_pipeline.review.typed import Typed

    options: Options = context.obj
    is_changed = any(each is not None for each in (value, unit, marker, day, reference_range))
    if sum(map(bool, (is_changed, drop, restore, undo, history))) != 1 or bool(result) == bool(
        undo or history
    ):
        raise typer.BadParameter(
            "name a result and give new values, --drop or --restore; or give --undo or --history"
        )
    if undo:
        _carry_out(context, actions.undo(options.home.required(), undo))
    elif result:
        home = _current(context)
        item = find_result(home, result, _day(home, on) if on else None)
        typed = Typed(value, unit, marker, _day(home, day) if day else None, reference_range, force)
        if restore:
            _carry_out(context, actions.restore(home, item))
        elif drop:
            _carry_out(context, actions.drop_with_repeats(home, item))
        else:
            made = actions.correct(home, item, typed)
            for other in repeats_of(home, item) if value or unit or marker or day else ():
                name, old = other.extraction.source_file, other.subject and other.subject.id
                note(f"{name} prints the old value too, and that stays ({old}).")
            _carry_out(context, [made])
    else:
        _print_history(options)


def record(
    context: typer.Context,
    marker: Annotated[str, typer.Argument(help="A name, alias or id, such as ferritin.")],
    value: Annotated[str, typer.Argument(help="Such as 4.2 or <5.")],
    typed_unit: Annotated[str | None, typer.Argument(metavar="[UNIT]")] = None,
    unit: Annotated[str | None, typer.Option(help="The same as UNIT.")] = None,
    day: Annotated[str, typer.Option("--date", help="The day of the draw.")] = "today",
    reference_range: Range = None,
    force: Force = False,
) -> None:
    """Add one value that has no document."""
    from vita_pipeline.review import actions
    from vita_pipeline.review.typed import Typed

    home = context.obj.home.required()
    typed = Typed(value, typed_unit or unit, marker, _day(home, day), reference_range, force)
    _carry_out(context, [actions.record(home, typed)])


def reread(
    context: typer.Context, files: Annotated[list[str], typer.Argument(help="Source files.")]
) -> None:
    """Ask the model for a second reading. This sends the document to it."""
    from vita_pipeline.review import actions
    from vita_pipeline.review.items import required_item

    home = with_record(context.obj.home)
    _carry_out(context, [actions.ask_model(home, required_item(home, name)) for name in files])


def _current(context: typer.Context) -> Home:
    """Ids and files are looked up in the record, so it is brought up to date first."""
    home: Home = context.obj.home
    run_update(home)
    return home


def _day(home: Home, text: str) -> date:
    from vita_pipeline.review.typed import day_in

    return day_in(home, text)


def _carry_out(
    context: typer.Context, corrections: Sequence["Correction"], left: Sequence[str] = ()
) -> None:
    from vita_pipeline.corrections.log import append
    from vita_pipeline.review.deferred import record_deferred

    options: Options = context.obj
    record_deferred(options.home)
    made = append(options.home, corrections)
    for reason in left:
        note(reason)
    for each in made if not options.as_json else ():
        say(f"{each.source_file or 'everywhere'}: {each.summary} ({each.id})")
    report = run_update(options.home)
    report.corrections = [each.id for each in made]
    finish(report, options)
    if left:
        raise typer.Exit(1)


def _print_history(options: Options) -> None:
    from vita_pipeline.corrections.log import load_corrections

    log = load_corrections(options.home.required())
    rows = [
        each.model_dump(include={"id", "at", "kind", "source_file", "summary"})
        | {"undone": each.id in log.undone}
        for each in log.entries
    ]
    if options.as_json:
        print_json(rows)
    elif rows:
        cells = (
            [e.id, e.at, e.source_file or "", e.summary + " (undone)" * (e.id in log.undone)]
            for e in log.entries
        )
        print_table(("Id", "When", "Source", "What"), cells)
    else:
        say("No corrections yet.")

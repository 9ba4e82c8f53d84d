"""Ask the coach a question, or make one of its reads."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.output import Options, note, print_json, print_table, say

if TYPE_CHECKING:
    from vita_pipeline.claims.manifest import Read
    from vita_pipeline.reads.model import Listed

_MOST_COLUMNS = 8  # a single row with more is printed downward


def coach(
    context: typer.Context,
    question: Annotated[
        list[str] | None, typer.Argument(help="In your own words. Without one: how the goals go.")
    ] = None,
) -> None:
    """Answer a question from your record, with its sources."""
    from vita_pipeline.cli.reading import with_record
    from vita_pipeline.coach.dialogue.answering import answer

    options: Options = context.obj
    asked = " ".join(question or ())
    given = answer(with_record(options.home), asked)
    for reason in given.fell_back:
        note(reason)
    if options.as_json:
        claims = [{"text": each.text, "verdict": each.verdict} for each in given.claims]
        parts = {"claims": claims, "sources": given.sources, "citations": given.citations}
        print_json({"question": asked, "mode": given.mode, "text": given.text, **parts})
        return
    say(given.text)
    if given.sources:
        say(f"\nSources: {'; '.join(dict.fromkeys(each.label for each in given.sources))}.")
    for work in given.citations:
        say(f"{work.key}: {work.title}. doi:{work.doi}")


def read(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME [KEY=VALUE]… | WORDS]", help="Without any, list them all."),
    ] = None,
    search: Annotated[bool, typer.Option("--search", help="Search, even for a name.")] = False,
) -> None:
    """List or search the reads that the coach can make, or make one."""
    from vita_pipeline.claims.manifest import Manifest
    from vita_pipeline.cli.reading import with_record
    from vita_pipeline.home import VitaError
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.reads.reader import Reader

    options: Options = context.obj
    home, (name, *rest) = with_record(options.home), words or [""]
    pairs = [each.partition("=") for each in rest]
    with Reader(home, load_settings(home).today(), Manifest(), stays_local=True) as reader:
        has_pairs = any(sign for _, sign, _ in pairs)
        if search or not (has_pairs or (not rest and reader.has(name))):
            listed = reader.search(" ".join(words)) if words else reader.catalogue()
            _print_listed(listed, as_json=options.as_json)
            return
        if not all(sign for _, sign, _ in pairs):
            raise typer.BadParameter('write each argument as KEY=VALUE, like name="bench press".')
        made = reader.call(name, {key.lower().replace("-", "_"): value for key, _, value in pairs})
    if made.error:
        raise VitaError(made.error)
    if options.as_json:
        print_json(made.model_dump(exclude={"id", "by", "error"}))
    else:
        _print_read(made)


def _print_listed(listed: list["Listed"], *, as_json: bool) -> None:
    if as_json:
        print_json([each._asdict() for each in listed])
        return
    for each in listed:
        needed = each.arguments.get("required", ())
        keys = [f"{key}=…" for key in needed]
        keys += [f"[{key}]" for key in each.arguments["properties"] if key not in needed]
        say(f"{' '.join([each.name, *keys])}\n    {each.description}")
    how = "Make one like this: vita read marker name=LDL"
    note(how if listed else "No read matches those words. `vita read` lists them all.")


def _print_read(made: "Read") -> None:
    def cell(value: object) -> str:
        return value if isinstance(value, str) else "" if value is None else json.dumps(value)

    if made.statements:
        say("\n".join(made.statements) + "\n" * bool(made.rows or made.quoted))
    keys = list(dict.fromkeys(key for row in made.rows for key in row))
    filled = [key for key in keys if any(row.get(key) is not None for row in made.rows)] or keys
    if len(made.rows) == 1 and len(filled) > _MOST_COLUMNS:
        say("\n".join(f"{key}: {cell(made.rows[0][key])}" for key in filled))
    elif made.rows:
        print_table(filled, ([cell(row.get(key)) for key in filled] for row in made.rows))
    if made.quoted:
        say("\n" * bool(made.rows) + made.quoted)
    if made.cut:
        note(made.cut)

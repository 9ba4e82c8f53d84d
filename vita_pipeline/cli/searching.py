"""`vita search`: the notes, reports and pages that answer some words."""

import re
import sys
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.journalling import refuse_options
from vita_pipeline.cli.output import Options, inert, note, print_json, say

if TYPE_CHECKING:
    from vita_pipeline.recall.search.model import Hit

Day = Annotated[str | None, typer.Option(metavar="DAY", help="A day, a month or a year.")]
_KEYS = ("source_type", "path", "snippet", "title", "date", "page")


def search(
    context: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(help="Words, or a question.")] = None,
    since: Day = None,
    until: Day = None,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type",
            metavar="TYPE",
            help="note, document, extraction, trend, entity_file, episode, brief or training_log.",
        ),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=200)] = 10,
    set_up: Annotated[
        bool,
        typer.Option(
            "--set-up-embeddings",
            help="Download a small model (90 MB) once, and search by meaning too.",
        ),
    ] = False,
) -> None:
    """Search your notes, reports, results, briefs and the training log."""
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.recall.search import finding
    from vita_pipeline.recall.search.database import index_file
    from vita_pipeline.recall.search.model import TYPES, Filters

    options: Options = context.obj
    refuse_options(words if words and words[1:] else ())  # alone, it is no mistyped option
    if bool(words) == set_up:
        raise typer.BadParameter("give either WORDS or --set-up-embeddings")
    kinds = tuple(name.strip().lower() for each in types or () for name in each.split(","))
    if unknown := [each for each in kinds if each not in TYPES]:
        raise typer.BadParameter(f"--type: there is no {unknown[0]!r}; choose {', '.join(TYPES)}")
    home = options.home.required()
    if not words:
        _set_up(options)
        return
    settings = load_settings(home)
    today = settings.today()
    filters = Filters(_edge(since, "--since", today), _edge(until, "--until", today), kinds)
    if sys.stderr.isatty() and not index_file(home).exists():
        note("Indexing what you have, once.")
    found = finding.search(home, " ".join(words), filters, limit=limit, settings=settings)
    for message in found.messages:
        note(message)
    if options.as_json:
        print_json([{key: getattr(hit, key) for key in _KEYS} for hit in found.hits])
    elif not found.hits:
        note("Nothing was found.")
        if not settings.search.embeddings:
            note("After `vita search --set-up-embeddings`, other words for a thing find it too.")
    else:
        for hit in found.hits:
            _show(hit)


def _edge(given: str | None, flag: str, today: date) -> date | None:
    """A month or a year is taken in whole."""
    from vita_pipeline.recall.search.times import days_named

    if given is None:
        return None
    given = " ".join(given.split())
    if re.fullmatch(r"(19|20)\d\d", given):  # in a question, a year to come is just a number
        today = max(today, date(int(given), 1, 1))
    spans, rest = days_named(f"in {given.lower()}", today)
    if not spans or rest.strip():
        raise typer.BadParameter(f"{flag}: {given!r} is no day; write it like 2026-05-14")
    return spans[0].first if flag == "--since" else spans[0].last


def _show(hit: "Hit") -> None:
    say(f"{hit.date or 'undated'}  {hit.title}")
    if sys.stdout.isatty():
        bold = (typer.style(inert(text), bold=is_match) for text, is_match in hit.parts())
        typer.echo(f"    {''.join(bold)}")
    else:
        say(f"    {hit.snippet}")
    say(f"    {hit.path}{f', page {hit.page}' * (hit.source_type == 'document')}\n")


def _set_up(options: Options) -> None:
    from vita_pipeline.recall.search import meaning
    from vita_pipeline.recall.search.indexing import update_index

    note(f"Setting up {meaning.MODEL}. Nothing of yours is sent.")
    folder = meaning.set_up(options.home)
    note("Reading what you have. Ten years take a few minutes.")
    indexed = update_index(options.home)
    for problem in indexed.problems:
        note(problem)
    if options.as_json:
        print_json({"model_folder": folder, "embedded": indexed.embedded})
    else:
        say(f"Search now goes by meaning too, with no network. The model is in {folder}.")

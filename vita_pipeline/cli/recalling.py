"""`vita memory`."""

from typing import TYPE_CHECKING

import typer

from vita_pipeline.cli.output import fail_on, note, print_json, say
from vita_pipeline.home import Home, VitaError

if TYPE_CHECKING:
    from vita_pipeline.recall.entities.running import Consolidated
    from vita_pipeline.recall.search.indexing import Indexed

memory = typer.Typer(
    help="Gather people, projects, topics and days from your notes, and index them for search.",
    no_args_is_help=True,
)


@memory.command()
def seed(context: typer.Context) -> None:
    """Make entity files from your profile, goals and documents."""
    _run(context, "seed")


@memory.command()
def consolidate(context: typer.Context) -> None:
    """Bring the entity files and each day's episode up to date."""
    _run(context, "consolidate")


@memory.command()
def index(context: typer.Context) -> None:
    """Bring the search index up to date."""
    _run(context, "index")


@memory.command("all")
def everything(context: typer.Context) -> None:
    """Seed, consolidate and index."""
    _run(context, "seed", "consolidate", "index")


def _run(context: typer.Context, *steps: str) -> None:
    """A step that fails does not stop the next."""
    home = context.obj.home.required()
    reports: dict[str, object] = {}
    problems: list[str] = []
    for step in steps:
        try:
            reports[step], sentence, own = _step(home, step)
        except VitaError as error:
            if not steps[1:]:
                raise
            reports[step], sentence, own = {"error": str(error)}, "", [str(error)]
        problems += own
        if sentence and not context.obj.as_json:
            say(sentence)
    if context.obj.as_json:
        print_json(reports if steps[1:] else reports[steps[0]])
    fail_on(list(dict.fromkeys(problems)))


def _step(home: Home, step: str) -> tuple["Consolidated | Indexed", str, list[str]]:
    from vita_pipeline.measures.wording import counted
    from vita_pipeline.recall.entities import consolidating, seeding

    if step == "index":
        from vita_pipeline.recall.search.indexing import update_index

        done = update_index(home)
        read = f"{counted(done.read, 'file')} read"
        return done, f"Indexed: {counted(done.passages, 'passage')}, {read}.", done.problems
    if step == "seed":
        report = seeding.seed(home)
        sentence = f"Seeded: {counted(report.entities_changed, 'new entity file')}."
        return report, sentence, report.problems
    report = consolidating.consolidate(home)
    entities = f"{counted(report.entities, 'entity file')} ({report.entities_changed:,} changed)"
    episodes = f"{counted(report.episodes, 'episode')} ({report.episodes_changed:,} changed)"
    sentence = f"Consolidated: {entities} and {episodes}."
    if report.notes_asked or report.notes_waiting:
        sentence += f" The model read {counted(report.notes_asked, 'note')}"
        sentence += (
            f"; {report.notes_waiting:,} left for a later run." if report.notes_waiting else "."
        )
    if report.fell_back:
        note(report.fell_back)
    return report, sentence, report.problems

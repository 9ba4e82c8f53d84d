"""Commands that make a backup, and a new home from one."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.output import Options, note, print_json, progress, say
from vita_pipeline.cli.safekeeping.passphrases import asker
from vita_pipeline.cli.safekeeping.upgrading import run_upgrade, tell
from vita_pipeline.home import Home, find_home
from vita_pipeline.home.errors import explain
from vita_pipeline.home.stamp import load_stamp
from vita_pipeline.safekeeping.wording import size_in_words

if TYPE_CHECKING:
    from vita_pipeline.safekeeping.archive import Header

_ASK = asker("VITA_BACKUP_PASSPHRASE", "the backup")


def backup(
    context: typer.Context,
    place: Annotated[
        str | None,
        typer.Argument(metavar="[FILE|DIR]", help="Else the folder HOME-backups beside the home."),
    ] = None,
    encrypt: Annotated[
        bool,
        typer.Option(
            "--encrypt",
            help="With a passphrase that is asked for, piped, or in VITA_BACKUP_PASSPHRASE.",
        ),
    ] = False,
    secrets: Annotated[
        bool, typer.Option("--secrets", help="Put keys and channels in too. Needs --encrypt.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is there.")] = False,
) -> None:
    """Save the whole home as one archive, and read it back. VITA may keep running."""
    from vita_pipeline.safekeeping.backing_up import back_up
    from vita_pipeline.trends.markdown import listed

    options: Options = context.obj
    if secrets and not encrypt:
        raise typer.BadParameter("secrets go only in an encrypted backup. Add --encrypt.")
    ask = _ASK if encrypt else None
    made = back_up(options.home, place, ask=ask, with_secrets=secrets, may_replace=force)
    saved = made.backup
    if options.as_json:
        print_json(saved.model_dump(exclude={"version"}) | {"left_out": made.left_out})
    else:
        size = size_in_words(saved.size)
        say(f"Saved {saved.files:,} files to {saved.path} ({size}), and read them back.")
    if not encrypt:
        note("It is not encrypted: whoever has it can read all but the vault. See --encrypt.")
    if not secrets and any(not kind.startswith("writes:") for kind in made.set_up):
        note("Keys, passwords and channels are not in it. A restore lists what to set up again.")
    if made.left_out:
        note(f"Left out, as keys, links or special files: {listed(made.left_out, most=10)}.")
    if made.is_on_the_same_disk:
        note("It is on the same disk as the home. Copy it to another.")
    for problem in saved.problems:
        note(problem)
    if saved.problems:
        raise typer.Exit(1)


def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="What `vita backup` made.", readable=False)],
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[DIR]", help="A new or empty folder. Else the home.", readable=False
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Only read the backup through, and write nothing.")
    ] = False,
) -> None:
    """Make a new home from a backup. It never overwrites, and writes to providers start off."""
    from vita_pipeline.safekeeping.board import keep_the_plan
    from vita_pipeline.safekeeping.restoring import check_backup, restore_backup

    options: Options = context.obj
    if check:
        _tell(options, check_backup(file, _ASK), f"{file} is whole:")
        return
    home = find_home(folder) if folder else options.home
    if options.given_home and options.home != home:
        raise typer.BadParameter("name the new home once: as DIR or with --home.")
    load_stamp(home.root)
    restored = restore_backup(file, home, _ASK)
    tell(home, run_upgrade(home, restored_from=file))
    note("The files are back. Building the record and the search index.")
    problems = _rebuild(home)
    keep_the_plan(home, restored.header.planned_for)
    more = {"home": home.root, "to_set_up": restored.steps, "problems": problems}
    _tell(options, restored.header, f"Restored to {home.root}:", **more)
    if home != find_home():
        note(f"To use it, work in that folder or set VITA_HOME={home.root}.")
    for message in (*restored.steps, *problems):
        note(message)
    if problems:
        raise typer.Exit(1)


def _tell(options: Options, header: "Header", words: str, **more: object) -> None:
    if options.as_json:
        print_json(header.model_dump(include={"made_at", "files", "has_secrets"}) | more)
    else:
        size, at = size_in_words(header.size), f"{header.made_at.astimezone():%Y-%m-%d %H:%M %Z}"
        say(f"{words} {header.files:,} files ({size}) as of {at}.")


def _rebuild(home: Home) -> list[str]:
    """Nothing is planned, worded or sent. A failure here loses nothing, so the home stays."""
    from vita_pipeline.recall.search.indexing import update_index

    problems = []
    for build, what, command in (
        (_build_the_record, "record", "update-trends"),
        (update_index, "search index", "memory index"),
    ):
        try:
            build(home)
        except Exception as error:
            problems.append(f"The {what} was not built. {explain(error)} Run `vita {command}`.")
    return problems


def _build_the_record(home: Home) -> None:
    from vita_pipeline.lineage.pending import pending_work
    from vita_pipeline.review.deferred import record_deferred

    record_deferred(home)
    pending = pending_work(home)
    if not pending.data:
        return
    from resources.progress import Progress
    from vita_pipeline.runner.materialize import materialize

    done, total = 0, pending.tasks
    with progress() as show:

        def files_done(count: int) -> None:
            nonlocal done
            show(done := min(done + count, total), total)

        while materialize(home, pending.data, Progress(files_done)):
            if not (pending := pending_work(home)).data:
                break

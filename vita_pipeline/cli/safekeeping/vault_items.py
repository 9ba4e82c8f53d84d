"""Commands that put files in the vault and take them out."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.output import Options, fail_on, inert, note, print_json, print_table, say
from vita_pipeline.cli.safekeeping.passphrases import asker
from vita_pipeline.home import Home, VitaError
from vita_pipeline.safekeeping.wording import size_in_words

if TYPE_CHECKING:
    from vita_pipeline.safekeeping.vault import Item, Vault

vault = typer.Typer(
    help="Keep files encrypted, names included. The passphrase is asked for, or comes from "
    "standard input or VITA_VAULT_PASSPHRASE.",
    no_args_is_help=True,
)
Name = Annotated[str, typer.Argument(metavar="NAME", help="As `vita vault list` shows it.")]


@vault.command()
def add(
    context: typer.Context,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Or - for standard input.")],
    name: Annotated[str | None, typer.Option(help="Its name in the vault, for one file.")] = None,
) -> None:
    """Put an encrypted copy of each file in the vault. The original is left as it is."""
    options: Options = context.obj
    if name is not None and len(files) > 1:
        raise typer.BadParameter("--name goes with one file.")
    if "-" in files and name is None:
        raise typer.BadParameter("what comes on standard input needs a --name.")
    home = options.home.required()
    refused = {file: cause for file in files if (cause := _why_not(file))}
    added = []
    if wanted := [file for file in files if file not in refused]:
        opened = _open(home, may_make=True, is_input_free="-" not in files)
        for file in wanted:
            try:
                item, is_new = _add(opened, file, Path(file).name if name is None else name)
            except (VitaError, OSError) as error:
                refused[file] = f"{error.strerror}." if isinstance(error, OSError) else str(error)
                continue
            added.append(_shown(item) | {"is_new": is_new})
            if not options.as_json:
                say(f"{item.name} is in the vault{'' if is_new else ' already'}.")
            if file != "-":
                note(_about_the_original(home, Path(file)))
    for file, cause in refused.items():
        note(f"Not added: {file}: {cause}")
    if options.as_json:
        print_json(added)
    if refused:
        raise typer.Exit(1)


@vault.command("list")
def list_items(context: typer.Context) -> None:
    """Show the names of what the vault holds."""
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.safekeeping.vault import count_items

    options: Options = context.obj
    home = options.home.required()
    items, problems = _open(home).items() if count_items(home) else ([], [])
    if options.as_json:
        print_json([_shown(item) for item in items])
    elif items:
        local = load_settings(home).local
        days = (f"{local(datetime.fromisoformat(item.added_at)):%Y-%m-%d}" for item in items)
        rows = [(e.name, size_in_words(e.size), day) for e, day in zip(items, days, strict=True)]
        print_table(("Name", "Size", "Added"), rows)
    elif not problems:
        say("The vault is empty. `vita vault add FILE` puts a file in it.")
    fail_on(problems)


@vault.command()
def get(
    context: typer.Context,
    name: Name,
    out: Annotated[
        str, typer.Option(metavar="PATH", help="A file, a folder, or - for standard output.")
    ] = ".",
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is there.")] = False,
) -> None:
    """Write a plain copy of an item, which only you can read."""
    options: Options = context.obj
    if out == "-" and options.as_json:
        raise typer.BadParameter("--json and --out - both want standard output.")
    home = options.home.required()
    opened = _open(home)
    item = opened.find(name)
    if out == "-":
        opened.read(item, sys.stdout.buffer.write)
        sys.stdout.buffer.flush()
        return
    path = Path(out).expanduser().absolute()
    path = path / item.name if path.is_dir() or out.endswith("/") else path
    opened.save(item, path, may_replace=force)
    if _is_inside(home, path):
        note(
            "This plain copy is inside the home, where it may reach the record, the search index, "
            "git, a backup and a model. Move it out now."
        )
    if options.as_json:
        print_json(_shown(item) | {"path": path})
    else:
        say(f"Wrote {path}. It is not encrypted: delete it when you are done.")


@vault.command()
def remove(
    context: typer.Context,
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Delete an item for good. Earlier backups keep it, encrypted."""
    options: Options = context.obj
    if not yes and not (sys.stdin and sys.stdin.isatty()):
        raise VitaError("Nothing was removed: this cannot be undone. Give --yes if you mean it.")
    opened = _open(options.home.required())
    item = opened.find(name)
    if not yes:
        typer.confirm(f"Delete {inert(item.name)} for good?", abort=True, err=True)
    opened.remove(item)
    if options.as_json:
        print_json(_shown(item))
    else:
        say(f"Removed {item.name} from the vault.")


def _open(home: Home, *, may_make: bool = False, is_input_free: bool = True) -> "Vault":
    from vita_pipeline.safekeeping.vault import open_vault

    ask = asker("VITA_VAULT_PASSPHRASE", "the vault", is_input_free=is_input_free)
    return open_vault(home, ask, may_make=may_make)


def _why_not(file: str) -> str | None:
    if file == "-" or Path(file).is_file():
        return None
    if Path(file).is_dir():
        return "it is a folder. Name its files, or make a ZIP of it."
    if Path(file).exists():
        return "it is not a plain file. Pipe it to `vita vault add - --name NAME`."
    return "there is no such file."


def _add(opened: "Vault", file: str, name: str) -> tuple["Item", bool]:
    from vita_pipeline.safekeeping.keys import blocks_of

    if file == "-":
        return opened.add(name, blocks_of(sys.stdin.buffer))
    with Path(file).open("rb") as source:
        return opened.add(name, blocks_of(source))


def _about_the_original(home: Home, path: Path) -> str:
    left = f"The original is still at {path}, not encrypted. Delete it when you no longer need it."
    if not _is_inside(home, path):
        return left
    return (
        f"{left} It lies inside the home, so the record, the search index, git's history and "
        "backups may have it already. After deleting it, run `vita sleep`; and to erase the "
        f"history, delete {home.root / '.git'}."
    )


def _is_inside(home: Home, path: Path) -> bool:
    places = path.resolve(), path.absolute().parent.resolve()
    folders = home.root, home.sources, home.data  # either may be a link
    return any(place.is_relative_to(each.resolve()) for place in places for each in folders)


def _shown(item: "Item") -> dict[str, object]:
    return {name: getattr(item, name) for name in ("id", "name", "size", "sha256", "added_at")}

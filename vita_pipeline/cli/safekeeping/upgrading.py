"""`vita upgrade`, and the look at the home's format with which every command begins."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vita_pipeline.cli.output import Options, note, print_json, say
from vita_pipeline.home import Home, VitaError, stamp
from vita_pipeline.home.errors import explain

if TYPE_CHECKING:
    from vita_pipeline.safekeeping.upgrading import Upgraded

_NAME_THEIR_OWN_HOME = ("demo", "restore")
_TAKE_AN_OLDER_HOME = ("upgrade", "backup", "cite", "extract", "doctor")
# These migrate a home too, as they could not read it otherwise, but leave its starters alone.
_ONLY_READ = (
    *("now", "freshness", "trend", "lifts", "imports", "sql", "read", "search", "verify"),
    *("board", "device", "calls", "usage", "mcp", "export", "summary", "share"),
)


def upgrade(
    context: typer.Context,
    backup: Annotated[
        str | None,
        typer.Option(metavar="FILE|DIR", help="Where the backup goes, if a migration needs one."),
    ] = None,
) -> None:
    """Bring the home up to this VITA. Other commands do so by themselves."""
    options: Options = context.obj
    done = run_upgrade(options.home, backup_to=backup)
    if options.as_json:
        print_json(done)
    else:
        say("\n".join(describe(options.home, done)) or f"{options.home.root} is up to date.")


def open_home(options: Options, command: str | None) -> None:
    if command not in _NAME_THEIR_OWN_HOME:
        keep_up(options.home, command)


def keep_up(home: Home, command: str | None = None) -> None:
    """Refuses a newer home, and upgrades an older one. For most, it is the reading of one file."""
    found = stamp.load_stamp(home.root)
    if command in _TAKE_AN_OLDER_HOME or not home.exists():
        return
    if found.reached < stamp.VERSION:
        tell(home, run_upgrade(home))
    elif command not in _ONLY_READ:
        _refresh(home, found)


def _refresh(home: Home, found: stamp.Stamp) -> None:
    """It can wait for a later command, so it neither delays nor stops this one."""
    from vita_pipeline.home.files import home_lock_within
    from vita_pipeline.home.shipped import shipped_digests

    if found.starters == shipped_digests():
        return
    try:
        with home_lock_within(home, 0) as is_free:
            if is_free:
                tell(home, run_upgrade(home))
    except (VitaError, OSError) as error:
        note(f"The prompts and views were not brought up to date. {explain(error)}")


def run_upgrade(
    home: Home, *, backup_to: str | None = None, restored_from: Path | None = None
) -> "Upgraded":
    from vita_pipeline.safekeeping.upgrading import upgrade_home

    return upgrade_home(
        home,
        backup_to=backup_to,
        restored_from=restored_from,
        on_backup=lambda: note("This VITA stores in a newer format. Making a backup first."),
    )


def tell(home: Home, done: "Upgraded") -> None:
    for line in describe(home, done):
        note(line)


def describe(home: Home, done: "Upgraded") -> list[str]:
    lines = []
    if done.was < done.format:
        lines.append(
            f"Upgraded {home.root} from format {done.was} to {done.format}. "
            f"The home as it was is in {done.backup}."
        )
    words = {
        "refreshed": "Refreshed {}.",
        "added": "Added {}.",
        "kept": "Kept {} as you have it, though this VITA ships another.",
    }
    return lines + [words[outcome].format(name) for name, outcome in done.starters.items()]

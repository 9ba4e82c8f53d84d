"""Bring a home up to this VITA: a backup, then the migrations in order, then the starters."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from vita_pipeline.home import Home, VitaError, stamp
from vita_pipeline.home.errors import explain
from vita_pipeline.home.files import home_lock, write_atomically
from vita_pipeline.home.stamp import Stamp, load_stamp
from vita_pipeline.safekeeping.migrations import MIGRATIONS
from vita_pipeline.safekeeping.refreshing import Outcome, refresh_starters


@dataclass(frozen=True, slots=True)
class Upgraded:
    was: int
    format: int
    backup: str | None = None
    starters: dict[str, Outcome] = field(default_factory=dict)


def upgrade_home(
    home: Home,
    *,
    backup_to: str | None = None,
    restored_from: Path | None = None,
    on_backup: Callable[[], None] = lambda: None,
) -> Upgraded:
    """A home that was just restored needs no other backup than the one it came from."""
    home.required(may_be_older=True)
    with home_lock(home):
        first = found = load_stamp(home.root)  # another process may have been first
        if found.reached < stamp.VERSION:
            with _alone(home):
                if restored_from:
                    found = found._replace(backup=str(restored_from.absolute()))
                elif backup_to or not (found.backup and Path(found.backup).is_file()):
                    on_backup()
                    found = found._replace(backup=_back_up(home, backup_to))
                found = _migrate(home, found)
        refreshed = refresh_starters(home, found.starters)
        if refreshed.starters != found.starters:
            _save(home, found._replace(starters=refreshed.starters))
    return Upgraded(first.reached, found.reached, found.backup, refreshed.outcomes)


@contextmanager
def _alone(home: Home) -> Iterator[None]:
    from vita_pipeline.safekeeping.capturing import all_locks

    with ExitStack() as locks:
        try:
            locks.enter_context(FileLock(home.cache / "up.lock", timeout=0))
            locks.enter_context(all_locks(home))
        except Timeout:
            raise VitaError(
                f"{home.root} was not upgraded: an earlier VITA is still at work in it. "
                "Stop `vita up` and any other command, then run `vita upgrade`."
            ) from None
        yield


def _back_up(home: Home, place: str | None) -> str | None:
    from vita_pipeline.safekeeping.backing_up import back_up

    try:
        backup = back_up(home, place).backup
        if backup.problems:
            raise VitaError(f"{backup.path} is not whole: {' '.join(backup.problems)}")
    except (VitaError, OSError) as error:
        raise VitaError(
            f"{home.root} was not upgraded, for want of a backup. {explain(error)} "
            "`vita upgrade --backup DIR` puts it elsewhere."
        ) from error
    return backup.path


def _migrate(home: Home, found: Stamp) -> Stamp:
    """The stamp is raised first, so that no earlier VITA opens a home that is half migrated."""
    _save(home, found := found._replace(version=stamp.VERSION))
    for target in range(found.reached + 1, stamp.VERSION + 1):
        try:
            MIGRATIONS[target](home)
        except Exception as error:
            raise VitaError(
                f"The upgrade of {home.root} to format {target} stopped. {explain(error)} "
                f"`vita upgrade` goes on from there. The home as it was is in {found.backup}."
            ) from error
        _save(home, found := found._replace(reached=target))
    return found


def _save(home: Home, new: Stamp) -> None:
    write_atomically(home.root / stamp.FILE, new.text())

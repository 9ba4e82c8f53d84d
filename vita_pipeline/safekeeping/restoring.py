"""Make a new home from a backup. It appears whole, or not at all."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.files import printable, write_atomically
from vita_pipeline.home.settings import load_settings
from vita_pipeline.safekeeping.archive import Header
from vita_pipeline.safekeeping.aside import sync_folder
from vita_pipeline.safekeeping.keys import Ask
from vita_pipeline.safekeeping.last import Backup, note_backup
from vita_pipeline.safekeeping.set_up import steps_after_restoring
from vita_pipeline.safekeeping.unpacking import is_encrypted, unpack

VERSION = 1
_ASIDE = ".vita-restoring-"
_GIT_SETTINGS = """\
[core]
\trepositoryformatversion = 0
\tfilemode = false
\tbare = false
\tlogallrefupdates = true
"""


@dataclass(frozen=True, slots=True)
class Restored:
    header: Header
    steps: list[str]  # what the person has to set up again


def check_backup(path: Path, ask: Ask) -> Header:
    with _opened(path) as file:
        return unpack(file, path, None, ask)


def restore_backup(path: Path, home: Home, ask: Ask) -> Restored:
    """The files alone: the record and the index are still to be built."""
    _refuse_taken(home)
    try:
        with _opened(path) as file, _aside(home.root) as aside:
            header = unpack(file, path, aside.root, ask)
            if (aside.root / ".git").is_dir():
                write_atomically(aside.root / ".git" / "config", _GIT_SETTINGS)
            _note(aside, header, path, is_sealed=is_encrypted(file))
            os.sync()  # or a power cut could leave the names without their content
            _refuse_taken(home)
            _move_in(aside.root, home.root)
    except OSError as error:
        raise VitaError(
            f"Nothing was restored to {home.root}: {error.strerror or error}. "
            "Mend that, or name another folder."
        ) from error
    return Restored(header, steps_after_restoring(header.set_up, has_secrets=header.has_secrets))


def _opened(path: Path) -> IO[bytes]:
    if not path.is_file():
        cause = "is not a file" if path.exists() else "does not exist"
        raise VitaError(f"{path} {cause}. Name a file that `vita backup` made.")
    return path.open("rb")


def _refuse_taken(home: Home) -> None:
    root = home.root
    if root.is_dir():
        if all(each.name.startswith(_ASIDE) for each in root.iterdir()):
            return
    elif not os.path.lexists(root):
        return
    cause = (
        "is a home already" if home.exists() else "is not empty" if root.is_dir() else "is a file"
    )
    raise VitaError(
        f"Nothing was restored: {root} {cause}, and a restore never overwrites. "
        "Name a new or empty folder, as in `vita restore FILE DIR`."
    )


@contextmanager
def _aside(root: Path) -> Iterator[Home]:
    """In the nearest folder that exists, which is on the same disk."""
    near = next(each for each in (root, *root.parents) if each.is_dir())
    for left in near.glob(f"{_ASIDE}*/lock"):  # by a restore that was killed
        with suppress(Timeout, OSError), FileLock(left, timeout=0):
            shutil.rmtree(left.parent)
    with (
        tempfile.TemporaryDirectory(prefix=_ASIDE, dir=near) as folder,
        FileLock(Path(folder, "lock")),
    ):
        Path(folder, "home").mkdir(mode=0o700)
        yield Home(Path(folder, "home"))


def _move_in(aside: Path, root: Path) -> None:
    if not root.is_dir():
        root.parent.mkdir(parents=True, exist_ok=True)
        aside.rename(root)
    else:
        # It may be a mount point or a shell's own folder, so it stays. `memory` makes it a home.
        with suppress(OSError):
            root.chmod(0o700)
        for each in sorted(aside.iterdir(), key=lambda each: each.name == "memory"):
            each.rename(root / each.name)
    sync_folder(root)
    sync_folder(root.parent)


def _note(home: Home, header: Header, path: Path, *, is_sealed: bool) -> None:
    backup = Backup(
        path=printable(str(path.absolute())),
        made_at=header.made_at,
        files=header.files,
        size=path.stat().st_size,
        is_encrypted=is_sealed,
        has_secrets=header.has_secrets,
    )
    note_backup(home, backup)
    today = clock.now().date()
    with suppress(VitaError):  # mistyped settings must not stop a restore
        today = load_settings(home).today()
    restored = {"version": VERSION, "restored_on": today.isoformat()}
    write_atomically(home.meta / "restored.json", json.dumps(restored) + "\n")

"""Make a backup: as a file that is read back, or as a stream for a browser."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.files import printable
from vita_pipeline.home.settings import load_settings
from vita_pipeline.home.stamp import load_stamp
from vita_pipeline.safekeeping.archive import Header, pack, seal
from vita_pipeline.safekeeping.aside import written_aside
from vita_pipeline.safekeeping.board import planned_for
from vita_pipeline.safekeeping.capturing import Capture, capture
from vita_pipeline.safekeeping.keys import Ask, Key
from vita_pipeline.safekeeping.last import Backup, note_backup
from vita_pipeline.safekeeping.set_up import find_set_up
from vita_pipeline.safekeeping.unpacking import unpack


@dataclass(frozen=True, slots=True)
class Made:
    backup: Backup
    set_up: list[str]
    left_out: list[str]  # secrets that lie outside `secrets/`, links to folders, pipes
    is_on_the_same_disk: bool


def back_up(
    home: Home,
    given: str | None = None,
    *,
    ask: Ask | None = None,
    with_secrets: bool = False,
    may_replace: bool = False,
) -> Made:
    """`given` is a file or folder. With `ask`, for a passphrase, the archive is encrypted."""
    if with_secrets and not ask:
        raise VitaError("No backup was made: secrets go only in an encrypted one. Add --encrypt.")
    path = _place(home.required(may_be_older=True), given, is_encrypted=bool(ask))
    with written_aside(path, may_replace=may_replace) as file:
        key = Key() if ask else None
        sealed = key.sealed(ask(True)) if key and ask else b""
        with capture(home, with_secrets=with_secrets) as captured:
            header = _header(home, captured, has_secrets=with_secrets)
            if key:
                seal(pack(captured, header), key, sealed, file)
            else:
                file.writelines(pack(captured, header))
        file.flush()
        _forget_cached(file.fileno())
        try:
            unpack(file, path, None, key)
        except VitaError as error:
            raise VitaError(f"No backup was kept, as it did not read back: {error}") from None
        status = os.fstat(file.fileno())
    backup = _noted(home, captured, header, path, status.st_size, is_encrypted=bool(ask))
    others = [*captured.listing.secrets_left_out, *captured.listing.passed_over]
    left_out = sorted(printable(name) for name in others if name != "secrets")
    return Made(backup, header.set_up, left_out, status.st_dev == home.root.stat().st_dev)


def stream_backup(home: Home) -> Iterator[bytes]:
    """A plain archive without secrets. It is noted once its last block was taken."""
    size = 0
    with capture(home.required(), with_secrets=False) as captured:
        header = _header(home, captured, has_secrets=False)
        for block in pack(captured, header):
            size += len(block)
            yield block
    _noted(home, captured, header, None, size, is_encrypted=False)


def usual_folder(home: Home) -> Path:
    return home.root.with_name(f"{home.root.name}-backups")


def usual_name(home: Home, *, is_encrypted: bool = False, number: int = 1) -> str:
    now = clock.now()
    with suppress(VitaError):  # mistyped settings must not stop a backup
        now = load_settings(home).local(now)
    ending = "encrypted.tar" if is_encrypted else "tar.gz"
    return f"vita-backup-{now:%Y-%m-%d-%H%M}{f'-{number}' * (number > 1)}.{ending}"


def _place(home: Home, given: str | None, *, is_encrypted: bool) -> Path:
    if given == "-":
        raise VitaError("No backup was made: it is read back, so it needs a file. Name one.")
    path = Path(given).expanduser().absolute() if given else usual_folder(home)
    within = [home.root, *(each for each in (home.sources, *home.root.iterdir()) if each.is_dir())]
    if any(path.resolve().is_relative_to(each.resolve()) for each in within):
        raise VitaError(
            f"No backup was made: {path} is inside the home, and would be lost with it. "
            "Name a place outside, best on another disk."
        )
    if given and not given.endswith(("/", os.sep)) and not path.is_dir():
        return path
    if not path.parent.is_dir():
        raise VitaError(f"No backup was made: there is no folder {path.parent}. Is its disk there?")
    path.mkdir(mode=0o700, exist_ok=True)
    paths = (path / usual_name(home, is_encrypted=is_encrypted, number=n) for n in count(1))
    return next(each for each in paths if not os.path.lexists(each))


def _header(home: Home, captured: Capture, *, has_secrets: bool) -> Header:
    return Header(
        home_version=load_stamp(home.root).version,
        made_at=clock.now().replace(microsecond=0),
        files=len(captured.files),
        folders=len(captured.listing.folders),
        size=sum(held.size for held in captured.files),
        has_secrets=has_secrets,
        set_up=find_set_up(home),
        planned_for=planned_for(home),
    )


def _noted(
    home: Home,
    captured: Capture,
    header: Header,
    path: Path | None,
    size: int,
    *,
    is_encrypted: bool,
) -> Backup:
    backup = Backup(
        path=printable(str(path)) if path else None,
        made_at=header.made_at,
        files=header.files,
        size=size,
        is_encrypted=is_encrypted,
        has_secrets=header.has_secrets,
        problems=captured.problems,
    )
    note_backup(home, backup)
    return backup


def _forget_cached(descriptor: int) -> None:
    """So that the check reads the disk, where the system lets it."""
    os.fsync(descriptor)
    if hasattr(os, "posix_fadvise"):
        with suppress(OSError):
            os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)

"""A home is its owner's alone."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vita_pipeline.home.paths import Home

_OTHERS = 0o077
# At a home's top. What lies beside these, as in a checkout, is not the record.
OWN_NAMES = frozenset(
    {
        *("vita.toml", "markers.toml", "exercises.toml", "ledger.sqlite", "memory", "trends"),
        *("data", "profile", "goals", "checkins", "training", "secrets", "vault", "exports"),
        "inbox",
    }
)
_BESIDE_THEM = frozenset({".vita", "ledger.sqlite-wal", "ledger.sqlite-shm"})


@contextmanager
def private_files() -> Iterator[None]:
    """Whatever this process and those that it starts make meanwhile, in the home or outside."""
    before = os.umask(_OTHERS)
    try:
        yield
    finally:
        os.umask(before)


def close_home(home: Home) -> None:
    """Shut others out of what VITA did not make itself, as in a checkout or a copied home.

    A folder that holds other things too stays as open as it is, and only VITA's parts are closed.
    """
    names = {each.name for each in home.root.iterdir()}
    for name in names & (OWN_NAMES | _BESIDE_THEM):
        _close(home.root / name)
    if all(name in OWN_NAMES | _BESIDE_THEM or name.startswith(".") for name in names):
        _close(home.root)


def _close(path: Path) -> None:
    """Not where a link leads, which is the person's choice. Some disks keep no permissions."""
    with suppress(OSError):
        mode = path.lstat().st_mode
        if mode & _OTHERS and not stat.S_ISLNK(mode) and not mode & stat.S_ISVTX:
            path.chmod(stat.S_IMODE(mode) & ~_OTHERS)

"""Where a file made for others may go. Nothing of the person's is replaced unasked."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import write_atomically

_FOLDER = "exports"


def own_place(home: Home, stem: str, suffix: str = "") -> Path:
    """A free name under the home's `exports/`, which git passes over."""
    ignore = home.root / _FOLDER / ".gitignore"
    if not ignore.exists():
        write_atomically(ignore, "*\n")
    paths = (ignore.with_name(f"{stem}{f'-{n}' * (n > 1)}{suffix}") for n in count(1))
    return next(path for path in paths if not path.exists())


def save(home: Home, files: Mapping[Path, bytes], *, may_replace: bool) -> None:
    """All are checked before the first is written. Only their owner can read them."""
    for path in files:
        _refuse_kept(home, path)
        if path.is_dir():
            raise VitaError(f"Nothing was written: {path} is a folder. Name another place.")
        if blocked := next((each for each in path.parents if each.is_file()), None):
            raise VitaError(f"Nothing was written: {blocked} is a file. Name a folder.")
    taken = [path for path in files if path.exists() and path.read_bytes() != files[path]]
    if taken and not may_replace:
        others = f", and {len(taken) - 1} more" * (len(taken) > 1)
        raise VitaError(
            f"Nothing was written: {taken[0]} is there already{others}. "
            "Name another place, or give --force to replace."
        )
    for path, content in files.items():
        write_atomically(path, content, private=True)


def _refuse_kept(home: Home, path: Path) -> None:
    """What VITA reads would come back as new data, and what it keeps would be lost."""
    kept = (
        *(home.sources, home.root / "memory", home.data, home.secrets, home.cache, home.trends),
        *(home.profile_file.parent, home.goals, home.checkins, home.training),
        *(home.root / "vault", home.root / ".git", home.ledger_file, home.settings_file),
        *(home.markers_file, home.exercises_file),
    )
    for place in kept:
        if path.resolve().is_relative_to(place.resolve()):
            raise VitaError(
                f"Nothing was written: VITA keeps {place} for itself. Name a place outside it."
            )

"""The reports that `vita add` has copied, until an update has put them in their folders."""

from pathlib import Path

from vita_pipeline.home import Home
from vita_pipeline.home.files import append_to_log


def note_unfiled(home: Home, source: str) -> None:
    append_to_log(_file(home), source.encode(), private=True)


def left_unfiled(home: Home) -> set[str]:
    try:
        return set(_file(home).read_text("utf-8", "replace").split("\n")) - {""}
    except FileNotFoundError:
        return set()


def forget_unfiled(home: Home, sources: set[str]) -> None:
    """Not if an `add` has copied more since."""
    if left_unfiled(home) == sources:
        _file(home).unlink(missing_ok=True)


def _file(home: Home) -> Path:
    return home.cache / "unfiled.txt"

"""`memory/_meta/home.json`: the format of a home as a whole, which is read before all else."""

import json
from pathlib import Path
from typing import NamedTuple

from vita_pipeline.home.errors import VitaError

VERSION = 1  # raised, with a migration, whenever the format of any file of the truth is
FILE = "memory/_meta/home.json"
_FIRST = 1  # also of a home without a stamp


class Stamp(NamedTuple):
    version: int = _FIRST  # no VITA that knows less may open the home
    reached: int = _FIRST  # less than `version` while an upgrade is under way
    backup: str | None = None  # the one that was made for that upgrade
    starters: dict[str, str] | None = None  # a digest of each as VITA last shipped it

    def text(self) -> str:
        fields: dict[str, object] = {"version": self.version}
        if self.reached < self.version:
            fields |= {"reached": self.reached, "backup": self.backup}
        return json.dumps(fields | {"starters": self.starters}, indent=2) + "\n"


def load_stamp(root: Path) -> Stamp:
    """Refuses a newer home, and one of which that cannot be told."""
    try:
        fields = json.loads((root / FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return Stamp()
    except ValueError:
        fields = None
    fields = fields if isinstance(fields, dict) else {}
    version = fields.get("version")
    if type(version) is int and version > VERSION:
        raise VitaError(
            f"{root} was written by a newer VITA (format {version}; this one knows {VERSION}). "
            "Nothing was changed. Upgrade VITA, or restore a backup from before that upgrade "
            "to another folder."
        )
    reached, backup, starters = (
        fields.get("reached", version),
        fields.get("backup"),
        fields.get("starters"),
    )
    if (
        type(version) is not int
        or type(reached) is not int
        or not _FIRST <= reached <= version
        or not isinstance(backup, str | None)
        or not isinstance(starters, dict | None)
    ):
        raise VitaError(
            f"{root / FILE} is damaged, so the home's format is unknown. Nothing was changed. "
            "Put the file back from a backup, or delete it if no newer VITA has used this home."
        )
    return Stamp(version, reached, backup, starters)


def refuse_other_format(root: Path) -> None:
    if (reached := load_stamp(root).reached) < VERSION:
        raise VitaError(
            f"{root} is in an earlier format ({reached}; this VITA needs {VERSION}). "
            "Run `vita upgrade`, which makes a backup first."
        )

"""The note of a home's last backup."""

from contextlib import suppress
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import read_cache, write_atomically

VERSION = 1


class Backup(BaseModel):
    version: int = VERSION
    path: str | None  # None: it went to a browser
    made_at: AwareDatetime
    files: int
    size: int  # of the archive
    is_encrypted: bool = False
    has_secrets: bool = False
    problems: list[str] = []  # what it lacks


def last_backup(home: Home) -> Backup | None:
    try:
        backup = Backup.model_validate(read_cache(_file(home)))
    except ValidationError:
        return None
    return backup if backup.version <= VERSION else None


def note_backup(home: Home, backup: Backup) -> None:
    with suppress(VitaError):  # a full disk must not undo a backup to another
        write_atomically(_file(home), backup.model_dump_json(indent=2) + "\n")


def _file(home: Home) -> Path:
    return home.meta / "last-backup.json"

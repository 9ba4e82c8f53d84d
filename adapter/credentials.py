"""One file for each provider, which only its owner can read."""

import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock

from adapter.protocol import ProviderError

VERSION = 1
_PARTIAL = ".vita-partial"  # which snapshots and backups leave out


def write_private(path: Path, text: str) -> None:
    """Atomically, and with mode 0600 from the first byte."""
    descriptor, partial = tempfile.mkstemp(_PARTIAL, f".{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
    for left in path.parent.glob(f".{path.name}.*{_PARTIAL}"):  # by a writer that was killed
        left.unlink(missing_ok=True)


@dataclass(frozen=True)
class Credentials:
    folder: Path
    provider: str

    @property
    def path(self) -> Path:
        return self.folder / f"{self.provider}.json"

    def exist(self) -> bool:
        return self.path.is_file()

    def load(self, *required: str) -> dict[str, str]:
        try:
            stored = json.loads(self.path.read_bytes())
        except FileNotFoundError:
            raise ProviderError("signed_out", f"{self.path} is missing.") from None
        except ValueError:
            stored = None
        version = stored.pop("version", None) if isinstance(stored, dict) else None
        if isinstance(version, int) and version > VERSION:
            message = f"{self.path} was written by a newer VITA. Upgrade VITA."
            raise ProviderError("unavailable", message)
        if version != VERSION or not all(isinstance(stored.get(name), str) for name in required):
            raise ProviderError("signed_out", f"{self.path} is damaged.")
        if self.path.stat().st_mode & 0o077:  # as a copy or a restore leaves it
            self.path.chmod(0o600)
        return {name: value for name, value in stored.items() if isinstance(value, str)}

    def save(self, **secrets: str) -> None:
        self._make_folder()
        write_private(self.path, json.dumps({"version": VERSION, **secrets}))

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)

    def lock(self) -> BaseFileLock:
        """For a token that is good only once: two adapters must not both spend it."""
        self._make_folder()
        return FileLock(self.folder / f".{self.provider}.lock", mode=0o600)

    def _make_folder(self) -> None:
        for folder in (self.folder.parent, self.folder):
            folder.mkdir(mode=0o700, exist_ok=True)
        self.folder.chmod(0o700)

"""Uploaded files wait in `inbox/` for the next update, which leaves a receipt in their place."""

import errno
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePosixPath
from typing import BinaryIO, Literal

from pydantic import BaseModel

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import PARTIAL, printable, read_cache, refuse_newer, write_atomically

Outcome = Literal["copied", "known", "refused", "locked", "passed_over"]

VERSION = 1
FILES, LOCKED = "files", "locked"
_RECEIPT, _UNFILED, _ASIDE = "receipt.json", "unfiled", "set-aside"
_UPLOAD = "[0-9]" * 20
_SHOWN_SECONDS = 24 * 3600
_LONGEST_NAME, _DEEPEST = 200, 12  # bytes, folders


class Taken(BaseModel):
    name: str  # as it was given
    outcome: Outcome
    path: str = ""  # in the home
    sha256: str = ""  # of a report
    said: str = ""


class Receipt(BaseModel):
    version: int = VERSION
    files: list[Taken]


class Upload:
    """Under a hidden name until it is whole."""

    def __init__(self, home: Home) -> None:
        self._folder = uploads_folder(home) / f".{secrets.token_hex(8)}{PARTIAL}"
        self.count = 0

    def create(self, given: str) -> BinaryIO:
        """The folders in the name stay, as they tell an export's parts. A namesake lies apart."""
        parts = [_harmless(part) for part in re.split(r"[/\\]", given) if part.strip(". ")]
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(mode=0o700, exist_ok=True)
        self.count += 1
        for root in (0, self.count):
            path = self._folder.joinpath(FILES, f"{root:06}", *(parts[-_DEEPEST:] or ["Report"]))
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                return path.open("xb")
            except OSError as error:
                if error.errno not in (errno.EEXIST, errno.ENOTDIR, errno.EISDIR):
                    raise
        raise VitaError(f"{printable(given)} could not be kept under that name. Rename it.")

    def finish(self) -> None:
        """On the disk before it is acknowledged, as there may be no other copy."""
        for path in [*self._folder.rglob("*"), self._folder]:
            _flush(path)
        names = (self._folder.with_name(f"{time.time_ns() + n:020}") for n in count())
        self._folder.rename(next(name for name in names if not name.exists()))
        _flush(self._folder.parent)

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def uploads_folder(home: Home) -> Path:
    return home.root / "inbox"


def is_bookkeeping(home: Home, path: Path) -> bool:
    """A receipt or a mark, and no file that a person gave."""
    return path.parent.parent == uploads_folder(home) and path.parent.match(_UPLOAD)


def waiting_uploads(home: Home) -> list[Path]:
    return [f for f in _uploads(home) if not (f / _RECEIPT).exists() and (f / FILES).is_dir()]


def offered_in(upload: Path) -> list[Path]:
    """What a person would have named to `vita add`."""
    return sorted(upload.glob(f"{FILES}/*/*"))


def write_receipt(upload: Path, files: list[Taken]) -> None:
    write_atomically(upload / _RECEIPT, Receipt(files=files).model_dump_json())
    shutil.rmtree(upload / FILES, ignore_errors=True)


def set_aside(home: Home, upload: Path) -> Path:
    """Where no update looks at its files again, and nothing removes them."""
    for folder in (uploads_folder(home), _aside(home, upload).parent):
        folder.mkdir(mode=0o700, exist_ok=True)
    return Path(shutil.move(upload / FILES, _aside(home, upload)))


def mark_unfiled(upload: Path, *, is_unfiled: bool) -> None:
    if is_unfiled:
        (upload / _UNFILED).touch()
    else:
        (upload / _UNFILED).unlink(missing_ok=True)


def unfiled_reports(home: Home) -> dict[Path, set[str]]:
    """By upload, the sources that are yet to be moved to the folder for their kind."""
    return {
        folder: {each.path for each in _receipt(folder) if each.outcome == "copied" and each.sha256}
        for folder in _uploads(home)
        if (folder / _UNFILED).exists() and (folder / _RECEIPT).exists()
    }


def recent_files(home: Home) -> Iterator[Taken]:
    """The newest upload first. What is locked or set aside is listed for as long as it is kept."""
    for folder in reversed(_uploads(home)):
        has_lapsed = _has_lapsed(home, folder)
        for each in _receipt(folder):
            is_locked = each.outcome == "locked"
            if (folder / LOCKED / each.sha256).is_dir() if is_locked else not has_lapsed:
                yield each


def locked_file(home: Home, sha256: str) -> Path | None:
    """A PDF that was not added for want of its password."""
    kept = (path for each in _locked(home) if each.name == sha256 for path in each.glob("*.pdf"))
    return next(kept, None)


def offer_again(home: Home, name: str, content: bytes) -> None:
    upload = Upload(home)
    with upload.create(name) as file:
        file.write(content)
    upload.finish()


def forget_locked(home: Home, sha256: str) -> None:
    for kept in _locked(home):
        if kept.name == sha256:
            shutil.rmtree(kept, ignore_errors=True)


def clear_receipts(home: Home, *, only_old: bool) -> None:
    """With what a broken connection has left. Locked PDFs stay until they are answered."""
    for folder in uploads_folder(home).glob(f".*{PARTIAL}"):
        if all(map(_is_old, [folder, *folder.rglob("*")])):
            shutil.rmtree(folder, ignore_errors=True)
    for folder in _uploads(home):
        if (folder / _RECEIPT).exists() and (_has_lapsed(home, folder) or not only_old):
            if not any(folder.glob(f"{LOCKED}/*")):
                shutil.rmtree(folder, ignore_errors=True)
            elif not only_old:
                write_receipt(folder, [e for e in _receipt(folder) if e.outcome == "locked"])


def _uploads(home: Home) -> list[Path]:
    """Oldest first. An earlier VITA kept them in the cache."""
    found = (*uploads_folder(home).glob(_UPLOAD), *(home.cache / "uploads").glob(_UPLOAD))
    return sorted(found, key=lambda folder: folder.name)


def _locked(home: Home) -> list[Path]:
    return [kept for folder in _uploads(home) for kept in folder.glob(f"{LOCKED}/*")]


def _receipt(upload: Path) -> list[Taken]:
    stored = read_cache(upload / _RECEIPT)
    refuse_newer(upload / _RECEIPT, stored.get("version"), known=VERSION)
    try:
        return Receipt(**stored).files
    except ValueError:
        return []


def _aside(home: Home, upload: Path) -> Path:
    return uploads_folder(home) / _ASIDE / upload.name


def _has_lapsed(home: Home, upload: Path) -> bool:
    return _is_old(upload) and not _aside(home, upload).exists()


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError:
        if not path.is_dir():  # which some file systems cannot flush
            raise
    finally:
        os.close(descriptor)


def _is_old(path: Path) -> bool:
    try:
        return time.time() - path.stat().st_mtime > _SHOWN_SECONDS
    except OSError:
        return True


def _harmless(part: str) -> str:
    name = PurePosixPath(re.sub(r"[\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]", " ", printable(part)))
    suffix = name.suffix if len(name.suffix) <= 12 else ""
    stem = str(name).removesuffix(suffix).encode()[:_LONGEST_NAME]
    return stem.decode(errors="ignore") + suffix

"""Which of a home's files a backup holds. A restore goes by the same rules."""

import os
import stat
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import Literal

from vita_pipeline.home import Home
from vita_pipeline.home.files import PARTIAL, printable
from vita_pipeline.home.paths import CATEGORIES
from vita_pipeline.home.permissions import OWN_NAMES

LEDGER = "ledger.sqlite"
# VITA reads these folders even if they are links, say to another disk.
_MAY_BE_LINKS = {
    *OWN_NAMES,
    *(f"memory/{name}" for name in ("sources", "extracted", "briefs", "entities", "episodes")),
    *(f"memory/sources/{name}" for name in CATEGORIES),
    *("memory/_meta", "memory/prompts", "memory/model-answers", "goals/active", "training/notes"),
}
# The history alone: git's settings and hooks can name programs for it to run.
_HISTORY = {"objects", "refs", "logs", "head", "index", "packed-refs", "shallow", "info"}
_HISTORY |= {"vita-snapshots"}
_KEYS = (
    *(".env*", "*.key", "*.pem", "*.p12", "*.pfx", "id_rsa*", "id_ecdsa*", "id_ed25519*"),
    *("*token*.json", "*credential*.json"),
)
_LEDGER_LOGS = (f"{LEDGER}-wal", f"{LEDGER}-shm", f"{LEDGER}-journal")


@lru_cache(maxsize=2**16)
def kind_of(name: str) -> Literal["kept", "secret", "never"]:
    """Of a path in a home. Capitals do not count, as on a Mac's disk.

    A restore refuses what is "never", so nothing may join that which an earlier backup could hold.
    """
    parts = name.casefold().split("/")
    if parts[0] in (".vita", *_LEDGER_LOGS) or parts[0].startswith(".vita-"):
        return "never"
    if any(part.endswith(PARTIAL) for part in parts) or parts[:2] == ["secrets", "writes"]:
        return "never"
    if parts[0] == "secrets":
        return "never" if name.endswith(".lock") else "secret"
    if ".git" in parts[:-1]:
        inside = parts[parts.index(".git") + 1 :]
        is_passing = name.endswith(".lock") or (inside[0] == "objects" and "/tmp" in name)
        is_history = inside[0] in _HISTORY and inside[:2] != ["objects", "info"]
        return "kept" if is_history and not is_passing else "never"
    return "secret" if any(fnmatchcase(p, key) for p in parts for key in _KEYS) else "kept"


@dataclass
class Listing:
    files: dict[str, os.stat_result] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    secrets_left_out: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # nothing that VITA reads
    problems: list[str] = field(default_factory=list)


def list_home(home: Home, *, with_secrets: bool) -> Listing:
    listing, folders = Listing(), [""]
    is_checkout = (home.root / "vita_pipeline").is_dir()
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(home.root / folder) as found:
                entries = sorted(found, key=lambda entry: entry.name)
        except FileNotFoundError:  # removed a moment ago
            continue
        except OSError as error:
            listing.problems.append(missing(folder, error))
            continue
        for entry in entries:
            name = folder + entry.name
            is_code = is_checkout and not folder and name not in OWN_NAMES
            if is_code or (kind := kind_of(name)) == "never":
                continue
            if kind == "kept" and entry.is_symlink() and _leads_to_a_secret(home, Path(entry)):
                kind = "secret"
            if kind == "secret" and not with_secrets:
                listing.secrets_left_out.append(name)
            elif _note(listing, name, entry):
                folders.append(f"{name}/")
    return listing


def missing(name: str, error: OSError) -> str:
    return f"{printable(name)} is not in the backup: {error.strerror}. Mend that, and make another."


def _note(listing: Listing, name: str, entry: os.DirEntry[str]) -> bool:
    """True for a folder to go into."""
    try:
        status = entry.stat()
    except OSError as error:
        if entry.is_symlink() and name not in _MAY_BE_LINKS:
            listing.passed_over.append(name)
        elif entry.is_symlink() or not isinstance(error, FileNotFoundError):
            listing.problems.append(missing(name, error))
        return False
    if stat.S_ISDIR(status.st_mode) and (not entry.is_symlink() or name in _MAY_BE_LINKS):
        listing.folders.append(name)
        return True
    if stat.S_ISREG(status.st_mode) and entry.name.casefold() != ".git":
        listing.files[name] = status
    else:
        listing.passed_over.append(name)
    return False


def _leads_to_a_secret(home: Home, link: Path) -> bool:
    target = Path(os.path.realpath(link))
    return target.is_relative_to(os.path.realpath(home.secrets)) or kind_of(target.name) == "secret"

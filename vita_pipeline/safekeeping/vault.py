"""Files whose content and name are kept only encrypted.

`vault/key.age` is the key, sealed with the passphrase. An item is a folder with a random name, in
which `content.age` is the file and `label.age` its name, size and hash. A folder is made aside and
renamed, so that an item is there whole or not at all.
"""

import json
import re
import secrets
import shutil
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from vita_pipeline.home import Home, VitaError, clock
from vita_pipeline.home.files import PARTIAL, named_lock, read_cache, refuse_newer, write_atomically
from vita_pipeline.safekeeping.aside import sync_folder, written_aside
from vita_pipeline.safekeeping.keys import Ask, Key, Tally, UndecryptableError, blocks_of, unseal

VERSION = 1
_ITEM = re.compile(r"[0-9a-f]{32}")
_BY_HAND = """\
This is a VITA vault. `vita vault list` opens it, and so does age (https://age-encryption.org):

    age --decrypt --identity key.age FOLDER/label.age             says which file a folder holds
    age --decrypt --identity key.age FOLDER/content.age > FILE    gives that file

Without key.age and its passphrase, no one can open it.
"""


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    name: str
    size: int
    sha256: str
    added_at: str


def vault_folder(home: Home) -> Path:
    return home.root / "vault"


def count_items(home: Home) -> int:
    """All that can be known without the passphrase."""
    return len(_item_folders(home))


def open_vault(home: Home, ask: Ask, *, may_make: bool = False) -> "Vault":
    folder = vault_folder(home.required())
    key, mark = folder / "key.age", folder / "vault.json"
    refuse_newer(mark, read_cache(mark).get("version"), known=VERSION)
    if count_items(home) and not key.exists():
        raise VitaError(
            f"{key} is missing, and nothing in the vault opens without it. Put it back from a "
            f"backup; or move {folder} away to begin a new vault."
        )
    if key.exists():
        return Vault(home, unseal(key.read_bytes(), ask, what="the vault"))
    if not may_make:
        raise VitaError("The vault is empty. `vita vault add FILE` puts a file in it.")
    passphrase = ask(True)
    with named_lock(home, "vault.lock"):
        if key.exists():  # made while the person typed
            return Vault(home, unseal(key.read_bytes(), lambda _: passphrase, what="the vault"))
        folder.mkdir(mode=0o700, exist_ok=True)
        write_atomically(folder / ".gitignore", "*\n")  # for a repository that is not VITA's
        write_atomically(folder / "README.txt", _BY_HAND)
        write_atomically(mark, json.dumps({"version": VERSION}) + "\n")
        made = Key()
        write_atomically(key, made.sealed(passphrase), private=True)
        sync_folder(folder)
    return Vault(home, made)


class Vault:
    def __init__(self, home: Home, key: Key) -> None:
        self._home, self._key, self._folder = home, key, vault_folder(home)
        self._labels: dict[str, Item] = {}

    def items(self) -> tuple[list[Item], list[str]]:
        """By name; and what is wrong with each that cannot be read."""
        found, problems = [], []
        for folder in _item_folders(self._home):
            try:
                found.append(self._label(folder))
            except VitaError as error:
                problems.append(str(error))
        return sorted(found, key=lambda item: (item.name.casefold(), item.id)), problems

    def find(self, name: str) -> Item:
        """By its name or id; else by its name in other capitals, if only one has that."""
        items, problems = self.items()
        wanted = _composed(name)
        alike = [item for item in items if item.name.casefold() == wanted.casefold()]
        exact = [item for item in items if wanted in (item.name, item.id)]
        if len(found := exact or alike) == 1:
            return found[0]
        if found:
            raise VitaError(
                f"{len(found)} items have that name. Give one's id from `vita vault list --json`."
            )
        missing = "Nothing in the vault has that name. `vita vault list` shows the names."
        raise VitaError(" ".join([missing, *problems]))

    def add(self, name: str, blocks: Iterable[bytes]) -> tuple[Item, bool]:
        """It is read back before it counts. False if the same file was there under that name."""
        name = checked_name(name)
        with named_lock(self._home, "vault.lock"):
            self._clear_leftovers()
            tally, (items, problems) = Tally(), self.items()
            if problems and not items:
                raise VitaError(f"the key opens nothing that the vault holds. {problems[0]}")
            for known in (item for item in items if item.name == name):
                for block in blocks:
                    tally.add(block)
                if tally.sha256 != known.sha256:
                    raise VitaError(
                        "the vault holds another file of that name. Give --name, or remove that."
                    )
                self.read(known, lambda block: None)  # the person may now delete the original
                return known, False
            own = secrets.token_hex(16)
            aside = self._folder / f".{own}{PARTIAL}"
            try:
                aside.mkdir(mode=0o700)
                with written_aside(aside / "content.age") as file:
                    self._key.encrypt(map(tally.add, blocks), file)
                item = Item(own, name, tally.size, tally.sha256, clock.stamp())
                with written_aside(aside / "label.age") as file:
                    self._key.encrypt([_label_of(item)], file)
                self._read(aside, item, lambda block: None)
                aside.rename(self._folder / own)
                sync_folder(self._folder)
            finally:
                shutil.rmtree(aside, ignore_errors=True)
            return self._label(self._folder / own), True

    def read(self, item: Item, write: Callable[[bytes], object]) -> None:
        self._read(self._folder / item.id, item, write)

    def save(self, item: Item, path: Path, *, may_replace: bool = False) -> None:
        if path.resolve().is_relative_to(self._folder.resolve()):
            raise VitaError("Nothing was written: no plain file goes in the vault's own folder.")
        with written_aside(path, may_replace=may_replace) as file:
            self.read(item, file.write)

    def remove(self, item: Item) -> None:
        with named_lock(self._home, "vault.lock"):
            (self._folder / item.id).rename(self._folder / f".{item.id}{PARTIAL}")
            self._clear_leftovers()

    def _clear_leftovers(self) -> None:
        for path in self._folder.glob(f".*{PARTIAL}"):
            shutil.rmtree(path, ignore_errors=True)

    def _read(self, folder: Path, item: Item, write: Callable[[bytes], object]) -> None:
        tally = Tally()
        self._decrypt(folder / "content.age", lambda block: write(tally.add(block)))
        if tally.sha256 != item.sha256:
            raise _damaged(folder / "content.age")

    def _label(self, folder: Path) -> Item:
        if folder.name not in self._labels:
            path, text = folder / "label.age", BytesIO()
            self._decrypt(path, text.write)
            try:
                label = json.loads(text.getvalue())
                refuse_newer(path, label["version"], known=VERSION)
                fields = int(label["size"]), str(label["sha256"]), str(label["added_at"])
                self._labels[folder.name] = Item(folder.name, checked_name(label["name"]), *fields)
            except (KeyError, TypeError, ValueError):
                raise _damaged(path) from None
        return self._labels[folder.name]

    def _decrypt(self, path: Path, write: Callable[[bytes], object]) -> None:
        try:
            with path.open("rb") as file:
                self._key.decrypt(blocks_of(file), write)
        except (UndecryptableError, FileNotFoundError):
            raise _damaged(path) from None


def checked_name(name: str) -> str:
    """`get` makes a file of it, so it is never a path."""
    if name.strip() in ("", ".", "..", "-") or "/" in name or "\0" in name:
        raise VitaError("a name in the vault is a file's name, with no folder. Give --name.")
    return _composed(name)


def _composed(name: str) -> str:
    """macOS spells an accent in a file's name otherwise than a keyboard does."""
    return unicodedata.normalize("NFC", name)


def _label_of(item: Item) -> bytes:
    """Padded, or its size would tell how long the name is."""
    fields = {name: getattr(item, name) for name in ("name", "size", "sha256", "added_at")}
    text = json.dumps({"version": VERSION, **fields}).encode()
    return text + b" " * (-(len(text) + 1) % 1024) + b"\n"


def _item_folders(home: Home) -> list[Path]:
    return sorted(path for path in vault_folder(home).glob("*") if _ITEM.fullmatch(path.name))


def _damaged(path: Path) -> VitaError:
    return VitaError(f"{path} is missing, damaged or of another vault. Put it back from a backup.")

"""Read a backup through, trusting nothing in it."""

import gzip
import json
import os
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, cast

from pydantic import ValidationError

from vita_pipeline.home import VitaError, stamp
from vita_pipeline.home.files import printable, refuse_newer
from vita_pipeline.safekeeping import archive
from vita_pipeline.safekeeping.archive import Entry, Header, Manifest
from vita_pipeline.safekeeping.aside import private
from vita_pipeline.safekeeping.choosing import kind_of
from vita_pipeline.safekeeping.keys import (
    MOST_KEY_BYTES,
    Ask,
    Key,
    Tally,
    UndecryptableError,
    blocks_of,
    unseal,
)

_GZIP = b"\x1f\x8b"
_MOST_HEAD_BYTES = 2**17  # before a file's content; tar readers keep all of that in memory
_MOST_DEPTH = 100
_DAMAGE = (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile, UndecryptableError)


class _UnsoundError(Exception):
    """Says what is wrong, to follow the archive's name."""


def is_encrypted(file: IO[bytes]) -> bool:
    file.seek(0)
    return file.read(len(archive.KEY) + 1) == f"{archive.KEY}\0".encode()


def unpack(file: IO[bytes], path: Path, into: Path | None, key: Key | Ask | None) -> Header:
    """With no folder, it only checks. After a refusal, the caller removes what was written."""
    size = file.seek(0, os.SEEK_END)
    try:
        with _plain(file, path, key) as plain, gzip.GzipFile(fileobj=plain, mode="rb") as tar:
            return _Reader(_Metered(tar, size * archive.MOST_RATIO), path, into).read()
    except _UnsoundError as error:
        cause = str(error)
    except (*_DAMAGE, ValueError, RecursionError):
        cause = "is damaged or cut off. Copy it again, or use another backup"
    raise VitaError(f"{path} {cause}.")


@contextmanager
def _plain(file: IO[bytes], path: Path, key: Key | Ask | None) -> Iterator[IO[bytes]]:
    if not is_encrypted(file):
        file.seek(0)
        if file.read(2) != _GZIP:
            raise _foreign()
        file.seek(0)
        yield file
        return
    file.seek(0)
    sealed_key = b"".join(_outer(file, archive.KEY, MOST_KEY_BYTES))
    if not isinstance(key, Key):
        assert key
        key = unseal(sealed_key, key, what=str(path))
    # pyrage pushes and tarfile pulls, so a pipe joins them and nothing plain touches a disk.
    out, into = os.pipe()

    def decrypt() -> None:
        with suppress(BrokenPipeError), open(into, "wb") as pipe:  # noqa: PTH123
            key.decrypt(_outer(file, archive.SEALED, None), pipe.write)

    with ThreadPoolExecutor(1) as pool, open(out, "rb") as pipe:  # noqa: PTH123
        decrypting = pool.submit(decrypt)
        try:
            yield pipe
        finally:
            pipe.close()
            decrypting.result()


def _outer(file: IO[bytes], name: str, most: int | None) -> Iterator[bytes]:
    info = tarfile.TarInfo.frombuf(file.read(tarfile.BLOCKSIZE), "utf-8", "replace")
    if info.name != name or info.size < 0 or (most and info.size > most):
        raise _foreign()
    for at in range(0, info.size, 2**20):
        if len(block := file.read(wanted := min(2**20, info.size - at))) < wanted:
            raise EOFError
        yield block
    file.read(-info.size % tarfile.BLOCKSIZE)


class _Metered:
    """Gives no more than was allowed for the next step, nor than a backup of this size holds."""

    def __init__(self, source: gzip.GzipFile, most: int) -> None:
        self._source, self.left, self._allowed = source, most, _MOST_HEAD_BYTES

    def allow(self, size: int) -> None:
        if size > self.left + _MOST_HEAD_BYTES:
            raise _bomb()
        self._allowed = size + _MOST_HEAD_BYTES

    def read(self, size: int) -> bytes:
        block = self._source.read(size)
        self._allowed -= len(block)
        self.left -= len(block)
        if self._allowed < 0 or self.left < 0:
            raise _bomb()
        return block


class _Reader:
    def __init__(self, source: _Metered, path: Path, into: Path | None) -> None:
        self._source, self._path, self._into = source, path, into
        self._hashes: dict[str, str] = {}
        self._folders, self._size = {""}, 0

    def read(self) -> Header:
        stream = cast(IO[bytes], self._source)
        try:
            tar = tarfile.open(fileobj=stream, mode="r|", bufsize=2**15, encoding="utf-8")  # noqa: SIM115
        except tarfile.ReadError as error:
            raise (error if error.__cause__ else _foreign()) from None
        with tar:
            members = self._members(tar)
            header, digest = self._header(*next(members, (None, None)))
            for info, content in members:
                if info.name == archive.MANIFEST and content:
                    text = self._small(info, content, 2**16 + 4096 * len(self._hashes))
                    manifest = _manifest(text)
                    break
                self._take(info, content, header)
            else:
                raise EOFError
            if next(members, None):
                raise _hostile("a file after its manifest")
        while self._source.read(2**15):  # to gzip's last checksum
            pass
        self._compare(header, manifest, digest)
        if self._into:
            for name, entry in manifest.files.items():
                with suppress(OSError):  # a time that this disk cannot hold
                    os.utime(self._into / name, ns=(entry.mtime_ns, entry.mtime_ns))
        return header

    def _members(self, tar: tarfile.TarFile) -> Iterator[tuple[tarfile.TarInfo, IO[bytes] | None]]:
        while info := tar.next():
            is_file = info.type == tarfile.REGTYPE and not info.issparse() and info.size >= 0
            if not is_file and not info.isdir():
                raise _hostile(f"a link, device or other special file ({_shown(info.name)})")
            yield info, tar.extractfile(info) if is_file else None
            self._source.allow(0)

    def _small(self, info: tarfile.TarInfo, content: IO[bytes], most: int) -> bytes:
        if info.size > most:
            raise _bomb()
        self._source.allow(info.size)
        return content.read()

    def _header(
        self, info: tarfile.TarInfo | None, content: IO[bytes] | None
    ) -> tuple[Header, str]:
        if not info or not content or info.name != archive.HEADER:
            raise _foreign()
        fields = json.loads((tally := Tally()).add(self._small(info, content, 2**16)))
        if isinstance(fields, dict):
            refuse_newer(self._path, fields.get("version"), known=archive.VERSION)
            refuse_newer(self._path, fields.get("home_version"), known=stamp.VERSION)
        header = Header.model_validate(fields)
        needed = header.size + 4096 * (header.files + header.folders)
        if self._into and needed > (free := shutil.disk_usage(self._into).free):
            raise _UnsoundError(
                f"needs {needed / 1e6:,.0f} MB, and that disk has {free / 1e6:,.0f} MB free. "
                "Make room, or name a folder on another"
            )
        return header, tally.sha256

    def _take(self, info: tarfile.TarInfo, content: IO[bytes] | None, header: Header) -> None:
        name = self._checked(info.name, is_file=content is not None)
        if content is None:
            self._folders.add(name)
        else:
            self._hashes[name] = ""
            self._size += info.size
        counts = len(self._hashes), len(self._folders) - 1, self._size
        if any(n > most for n, most in zip(counts, _declared(header), strict=True)):
            raise _hostile("more than it declares")
        try:
            if content is not None:
                self._hashes[name] = self._copy(name, content, info.size)
            elif self._into:
                (self._into / name).mkdir(mode=0o700)
        except FileExistsError:
            raise _UnsoundError(
                f"holds two names that this disk takes for one ({_shown(name)}). Restore it on a "
                "disk that tells capitals from small letters"
            ) from None

    def _copy(self, name: str, content: IO[bytes], size: int) -> str:
        tally, into = Tally(), self._into
        # A cut-off archive may end within a file that it rightly declares as large.
        self._source.allow(min(size, self._source.left))
        with open(into / name, "xb", opener=private) if into else nullcontext() as file:
            for block in map(tally.add, blocks_of(content)):
                if file:
                    file.write(block)
        return tally.sha256

    def _checked(self, given: str, *, is_file: bool) -> str:
        name = given.removeprefix(archive.HOME)
        parts = name.split("/")
        is_plain = not {"", ".", ".."} & {*parts} and "\0" not in name and len(parts) < _MOST_DEPTH
        if name == given or not is_plain or (os.name == "nt" and {"\\", ":"} & {*name}):
            raise _hostile(f"a path that leads out of the home ({_shown(given)})")
        is_git_link = is_file and parts[-1].casefold() == ".git"
        if kind_of(name) == "never" or is_git_link:
            raise _hostile(f"a file that no backup has ({_shown(name)})")
        if name in self._hashes or name in self._folders:
            raise _hostile(f"one name twice ({_shown(name)})")
        if name.rpartition("/")[0] not in self._folders:
            raise _hostile(f"a file outside its folders ({_shown(name)})")
        return name

    def _compare(self, header: Header, manifest: Manifest, digest: str) -> None:
        listed = {name: entry.sha256 for name, entry in manifest.files.items()}
        wrong = sorted(name for name, _ in listed.items() ^ self._hashes.items())
        counts = len(self._hashes), len(self._folders) - 1, self._size
        if wrong or manifest.header != digest or counts != _declared(header):
            what = _shown(wrong[0] if wrong else archive.HEADER)
            raise _UnsoundError(f"is damaged: {what} is not as it was saved. Use another backup")
        if "memory/_meta" not in self._folders:
            raise _UnsoundError("holds no home. Use another backup")


def _manifest(text: bytes) -> Manifest:
    """Pydantic takes no name in a legacy encoding, so the names pass it by."""
    fields = json.loads(text)
    try:
        files = {name: Entry.model_validate(entry) for name, entry in fields["files"].items()}
        return Manifest.model_construct(header=fields["header"], files=files)
    except (KeyError, TypeError, AttributeError, ValidationError):
        raise ValueError from None


def _declared(header: Header) -> tuple[int, int, int]:
    return header.files, header.folders, header.size


def _shown(name: str) -> str:
    return printable(name)[:200]


def _foreign() -> _UnsoundError:
    return _UnsoundError("is not a backup of VITA's. Name a file that `vita backup` made")


def _hostile(what: str) -> _UnsoundError:
    return _UnsoundError(f"holds {what}, so VITA did not make it as it is. Use another backup")


def _bomb() -> _UnsoundError:
    return _hostile("far more than a backup of its size can")

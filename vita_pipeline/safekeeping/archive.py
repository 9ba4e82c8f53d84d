"""The format of a backup, which `tar` and `age` can open too.

A plain one is a gzipped tar of `vita-backup.json`, the files under `home/`, and `manifest.json`
with their hashes. An encrypted one is a tar of `key.age` and the plain one as `backup.tar.gz.age`.
"""

import gzip
import json
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from typing import IO

from pydantic import AwareDatetime, BaseModel, Field

from vita_pipeline.safekeeping.capturing import Capture
from vita_pipeline.safekeeping.keys import Key, Tally

VERSION = 1
HEADER, HOME, MANIFEST = "vita-backup.json", "home/", "manifest.json"
KEY, SEALED = "key.age", "backup.tar.gz.age"
# No backup unpacks to more than this many times its size, so one that does is a bomb.
MOST_RATIO = 100
_BLOCK = 2**20


class Header(BaseModel):
    version: int = VERSION
    home_version: int = 1  # from the home's stamp
    made_at: AwareDatetime
    files: int = Field(ge=0, lt=2**63)
    folders: int = Field(ge=0, lt=2**63)
    size: int = Field(ge=0, lt=2**63)  # of the files together
    has_secrets: bool = False
    set_up: list[str] = []  # the kinds of secret that the home had
    planned_for: str | None = None  # see `board`


class Entry(BaseModel):
    sha256: str
    mtime_ns: int = Field(gt=-(2**63), lt=2**63)


class Manifest(BaseModel):
    header: str  # its hash
    files: dict[str, Entry]


def pack(captured: Capture, header: Header) -> Iterator[bytes]:
    """The plain archive, a block at a time."""
    waiting = bytearray()
    for piece in _tar(captured, header):
        waiting += piece
        if len(waiting) >= _BLOCK:
            yield _squeezed(bytes(waiting))
            waiting.clear()
    yield _squeezed(bytes(waiting))


def seal(blocks: Iterable[bytes], key: Key, sealed_key: bytes, file: IO[bytes]) -> None:
    file.write(_member(KEY, sealed_key, 0))
    start = file.tell()
    file.write(bytes(tarfile.BLOCKSIZE))
    key.encrypt(blocks, file)
    size = file.tell() - start - tarfile.BLOCKSIZE
    file.write(_padding(size) + bytes(2 * tarfile.BLOCKSIZE))
    file.seek(start)
    file.write(_head(SEALED, size, 0, is_one_block=True))


def _tar(captured: Capture, header: Header) -> Iterator[bytes]:
    at, text = int(header.made_at.timestamp()), header.model_dump_json(indent=2).encode()
    yield _member(HEADER, text, at)
    for name in sorted(captured.listing.folders):
        yield _head(HOME + name, None, at)
    entries = {}
    for held in captured.files:
        tally = Tally()
        yield _head(HOME + held.name, held.size, int(held.status.st_mtime))
        yield from map(tally.add, held.blocks())
        yield _padding(held.size)
        entries[held.name] = {"sha256": tally.sha256, "mtime_ns": held.status.st_mtime_ns}
    (own := Tally()).add(text)
    manifest = json.dumps({"header": own.sha256, "files": entries}, indent=1)
    yield _member(MANIFEST, manifest.encode(), at) + bytes(2 * tarfile.BLOCKSIZE)


def _member(name: str, content: bytes, at: int) -> bytes:
    return _head(name, len(content), at) + content + _padding(len(content))


def _head(name: str, size: int | None, at: int, *, is_one_block: bool = False) -> bytes:
    info = tarfile.TarInfo(name)
    info.type, info.mode = (tarfile.DIRTYPE, 0o700) if size is None else (tarfile.REGTYPE, 0o600)
    info.size, info.mtime = size or 0, at
    return info.tobuf(tarfile.GNU_FORMAT if is_one_block else tarfile.PAX_FORMAT, "utf-8")


def _padding(size: int) -> bytes:
    return bytes(-size % tarfile.BLOCKSIZE)


def _squeezed(block: bytes) -> bytes:
    """Gzip streams may follow one another. What is packed already is only stored, for speed."""
    sample = b"".join(block[at : at + 2048] for at in range(0, len(block), 2**16))
    is_packed = len(zlib.compress(sample, 1)) > 0.97 * len(sample)
    squeezed = gzip.compress(block, 0 if is_packed else 4, mtime=0)
    if len(squeezed) * MOST_RATIO >= len(block):
        return squeezed
    stored = len(block) // MOST_RATIO + 1
    return gzip.compress(block[:stored], 0, mtime=0) + gzip.compress(block[stored:], 4, mtime=0)

"""The files inside a ZIP archive, or the one file that is none. Nothing is written to disk."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, cast

from vita_pipeline.wearables.content import GARMIN_NAME, HEAD_BYTES, Content, identify
from vita_pipeline.wearables.limits import (
    FREELY_UNPACKED_BYTES,
    MAX_ARCHIVE_DEPTH,
    MAX_ARCHIVE_FILES,
    MAX_EXPANSION,
    MAX_UNPACKED_BYTES,
    LimitError,
    read_whole,
)
from vita_pipeline.wearables.records import ExportError

UNPACKING_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    NotImplementedError,
    EOFError,
    OSError,
    UnicodeError,
)
DAMAGED = "it is damaged or cut off, and cannot be unpacked. Download it again."

_ZIP, _GZIP = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b"
_LARGEST_WORKBOOK_BYTES = 32 * 2**20
_SYSTEM_FILE = re.compile(r"(^|/)(__MACOSX/|\.[^./]|(Thumbs\.db|desktop\.ini)$)")
_ACTIVITY_FILE = re.compile(r"(\d+)_ACTIVITY\.fit", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Member:
    """It can be read until the next one is asked for."""

    name: PurePosixPath
    numbers: tuple[int, ...]  # its place in each archive around it, from 1
    content: Content | None
    file: IO[bytes] | None = None
    fault: str | None = None  # why there is no file

    @property
    def label(self) -> str:
        """For messages. Garmin, Dexcom and Libre put the owner's name or e-mail in file names."""
        place = f"file {'.'.join(map(str, self.numbers))} of the archive"
        known = GARMIN_NAME.search(self.name.name) or _ACTIVITY_FILE.fullmatch(self.name.name)
        return f"{place} ({known[0]})" if known else place

    @property
    def activity_id(self) -> str | None:
        """Garmin Connect's download has it in the name of the file inside."""
        named = _ACTIVITY_FILE.fullmatch(self.name.name) if self.numbers else None
        return named[1] if named else None


class Members:
    """The limits count for the outer archive and all those in it together."""

    def __init__(self, file: IO[bytes], name: PurePosixPath) -> None:
        self._file, self._name = file, name
        self._size = file.seek(0, io.SEEK_END)
        expanded = self._size * MAX_EXPANSION
        self._bytes_left = min(MAX_UNPACKED_BYTES, max(FREELY_UNPACKED_BYTES, expanded))
        self._files_left = MAX_ARCHIVE_FILES
        self.names: list[PurePosixPath] = []  # in the archives opened so far

    def __iter__(self) -> Iterator[Member]:
        self._file.seek(0)
        return self._of(self._file, self._name, (), self._size)

    def _of(
        self, file: IO[bytes], name: PurePosixPath, numbers: tuple[int, ...], size: int
    ) -> Iterator[Member]:
        try:
            head = file.read(HEAD_BYTES)
            if head.startswith(_ZIP):
                if numbers and size <= FREELY_UNPACKED_BYTES:
                    file = io.BytesIO(head + file.read())
                yield from self._unpack(file, name, numbers)
                return
            if head.startswith(_GZIP):
                file = cast(IO[bytes], gzip.GzipFile(fileobj=_resumed(head, file), mode="rb"))
                name = PurePosixPath(str(name).removesuffix(".gz"))
                head = file.read(HEAD_BYTES)
            member = Member(name, numbers, identify(head, name), _resumed(head, file))
        except UNPACKING_ERRORS:
            member = _faulty(name, numbers, DAMAGED)
        yield member

    def _unpack(
        self, file: IO[bytes], name: PurePosixPath, numbers: tuple[int, ...]
    ) -> Iterator[Member]:
        if len(numbers) >= MAX_ARCHIVE_DEPTH:
            raise LimitError(
                f"it holds archives more than {MAX_ARCHIVE_DEPTH} deep. Unpack it and add that."
            )
        with zipfile.ZipFile(file) as archive:
            entries = [entry for entry in archive.infolist() if entry.filename[-1:] != "/"]
            if any(entry.filename in ("[Content_Types].xml", "mimetype") for entry in entries):
                yield _document(file, name, numbers, entries)
                return
            self.names += [_name_of(entry) for entry in entries]
            self._count(entries)
            # In the order of their bytes, since a step back in a packed file unpacks it anew.
            in_order = sorted(entries, key=lambda entry: entry.header_offset)
            for number, entry in enumerate(in_order, 1):
                inner = _name_of(entry)
                if not _SYSTEM_FILE.search(str(inner)):
                    inner = name.parent / inner if numbers else inner
                    yield from self._entry(archive, entry, inner, (*numbers, number))

    def _entry(
        self,
        archive: zipfile.ZipFile,
        entry: zipfile.ZipInfo,
        name: PurePosixPath,
        numbers: tuple[int, ...],
    ) -> Iterator[Member]:
        if entry.flag_bits & 1:
            yield _faulty(name, numbers, "it is encrypted. Unpack it with its password first.")
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods without a bound on memory.
            yield _faulty(name, numbers, "it is packed in an unusual way. Unpack it and add that.")
        else:
            try:
                file = archive.open(entry)
            except (*UNPACKING_ERRORS, ValueError):
                yield _faulty(name, numbers, DAMAGED)
                return
            with file:
                yield from self._of(file, name, numbers, entry.file_size)

    def _count(self, entries: list[zipfile.ZipInfo]) -> None:
        self._files_left -= len(entries)
        self._bytes_left -= sum(entry.file_size for entry in entries)
        if self._files_left < 0:
            raise LimitError(f"it holds more than {MAX_ARCHIVE_FILES:,} files. Add it in parts.")
        if self._bytes_left < 0:
            raise LimitError(
                f"it would unpack to more than {MAX_EXPANSION} times its size or "
                f"{MAX_UNPACKED_BYTES >> 30} GB, which no export does. Export it again."
            )


class _Resumed(io.RawIOBase):
    """A file whose first bytes were read already. Seeking back would unpack its archive anew."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def read(self, size: int = -1) -> bytes:
        start = self._head.read(size)
        return start + self._rest.read(size - len(start) if size >= 0 else -1)


def _resumed(head: bytes, rest: IO[bytes]) -> IO[bytes]:
    return cast(IO[bytes], _Resumed(head, rest))


def _name_of(entry: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(entry.filename.replace("\\", "/"))


def _faulty(name: PurePosixPath, numbers: tuple[int, ...], fault: str) -> Member:
    return Member(name, numbers, identify(b"", name), fault=fault)


def _document(
    file: IO[bytes], name: PurePosixPath, numbers: tuple[int, ...], entries: list[zipfile.ZipInfo]
) -> Member:
    """An office document is a ZIP archive too. A workbook can be a re-saved export."""
    from vita_pipeline.wearables.tables import recognise_table

    is_workbook = any(entry.filename.startswith("xl/") for entry in entries)
    if not is_workbook or sum(entry.compress_size for entry in entries) > _LARGEST_WORKBOOK_BYTES:
        return Member(name, numbers, None, file)
    file.seek(0)
    try:
        content = read_whole(file)
        folder = recognise_table(content)
    except ExportError:
        return Member(name, numbers, None, file)
    return Member(name, numbers, Content("table", folder) if folder else None, io.BytesIO(content))

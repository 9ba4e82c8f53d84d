"""Copy documents into a home from files, folders and ZIP archives."""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from vita_pipeline.corrections.log import Correction, append, load_corrections
from vita_pipeline.documents.language.dates import DateOrder
from vita_pipeline.documents.pages.errors import UnreadableFileError
from vita_pipeline.documents.pages.opening import MAX_BYTES, check_size, read_content, recognise
from vita_pipeline.documents.tabular import table_format
from vita_pipeline.home import Home
from vita_pipeline.home.files import home_lock, printable, remove_partial_files, write_atomically
from vita_pipeline.home.hashes import is_visible, visible_files
from vita_pipeline.ingest.passwords import keep_password, load_passwords, needs_password
from vita_pipeline.ingest.scanning import scan_sources, source_hashes
from vita_pipeline.ingest.successors import follow, is_sheet
from vita_pipeline.ingest.unfiled import note_unfiled

MAX_ARCHIVE_FILES = 10_000
MAX_ARCHIVE_BYTES = 2 * 2**30

_ALSO_FITTING = {".jpg": (".jpeg",), ".csv": (".tsv", ".txt"), ".json": (".ndjson",)}
_NUMBERED = re.compile(r" \(\d+\)(?=\.\w+$)")
_LONGEST_STEM = 200  # bytes
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, OSError, ValueError)


# Is offered each file first, with its name as given, and says whether it has taken it.
Claim = Callable[[str, Path | bytes], bool]


@dataclass
class Added:
    copied: list[str] = field(default_factory=list)  # sources, relative to the home
    known: list[tuple[str, str]] = field(default_factory=list)  # as given, and the source it is
    refused: list[tuple[str, str]] = field(default_factory=list)  # as given, and why
    namesakes: list[str] = field(default_factory=list)  # sheets that a copied one may replace


@dataclass(frozen=True, slots=True)
class _Offer:
    given: str
    name: str
    content: bytes | UnreadableFileError


def add_documents(
    home: Home,
    paths: Sequence[Path],
    *,
    date_order: DateOrder | None = None,
    password: str | None = None,
    claim: Claim = lambda given, content: False,
    on_locked: Callable[[str, str, bytes], None] = lambda given, name, content: None,
) -> Added:
    """Originals are left where they are, and nothing in the home is overwritten.

    `on_locked` hears of each PDF that is refused for want of its password.
    """
    added, folder = Added(), home.sources / "medical"
    with home_lock(home):
        remove_partial_files(folder)
        sources = scan_sources(home, source_hashes(home), wait_for_copies=False)
        known = {source.sha256: source.source for source in reversed(sources)}
        for offer in (offer for path in paths for offer in _offers(path, claim)):
            try:
                if isinstance(offer.content, UnreadableFileError):
                    raise offer.content
                sha256 = hashlib.sha256(offer.content).hexdigest()
                suffix = _recognise(home, offer.content, offer.name, sha256, password)
            except UnreadableFileError as error:
                added.refused.append((printable(offer.given), str(error)))
                if isinstance(offer.content, bytes) and needs_password(str(error)):
                    on_locked(printable(offer.given), offer.name, offer.content)
                continue
            if date_order and load_corrections(home).date_order(sha256) != date_order:
                append(home, [date_order_answer(date_order, sha256, printable(offer.name))])
            if sha256 in known:
                added.known.append((printable(offer.given), known[sha256]))
                continue
            target = free_path(folder, offer.name, suffix)
            note_unfiled(home, home.relative(target))
            write_atomically(target, offer.content)
            known[sha256] = home.relative(target)
            added.copied.append(known[sha256])
            for other in sources if is_sheet(target.name) else ():
                if unnumbered(other.source) == unnumbered(known[sha256]):
                    follow(home, known[sha256], sha256, other.sha256)
                    added.namesakes.append(other.source)
    return added


def date_order_answer(order: DateOrder, sha256: str, name: str) -> Correction:
    return Correction(
        kind="date_order",
        summary=f"its dates are {order}",
        sha256=sha256,
        source_file=name,
        values={"order": order},
    )


def unnumbered(source: str) -> str:
    """Without the number that tells namesakes apart."""
    return _NUMBERED.sub("", source)


def _recognise(home: Home, content: bytes, name: str, sha256: str, password: str | None) -> str:
    """The suffix that fits. A password is kept only for a file that needs it."""
    suffix = PurePosixPath(name).suffix
    if tabular := table_format(content, suffix):
        return suffix.lower() if suffix.lower() in _ALSO_FITTING.get(tabular, ()) else tabular
    try:
        fitting = recognise(content, suffix=suffix, password=load_passwords(home).get(sha256))
    except UnreadableFileError:
        if password is None:
            raise
        fitting = recognise(content, suffix=suffix, password=password)
        keep_password(home, sha256, password)
    return suffix.lower() if suffix.lower() in _ALSO_FITTING.get(fitting, ()) else fitting


def _offers(path: Path, claim: Claim) -> Iterator[_Offer]:
    if path.is_dir():
        files = list(visible_files(path))
        if not files:
            yield _Offer(str(path), path.name, UnreadableFileError("the folder holds no files."))
        for file in files:
            yield from _offers(file, claim)
        return
    if path.is_file() and claim(str(path), path):
        return
    try:
        if path.suffix.lower() == ".zip" and path.is_file():
            for offer in _archived(path):
                if not isinstance(offer.content, bytes) or not claim(offer.given, offer.content):
                    yield offer
        else:
            yield _Offer(str(path), path.name, read_content(path))
    except UnreadableFileError as error:
        yield _Offer(str(path), path.name, error)


def _archived(path: Path) -> Iterator[_Offer]:
    try:
        archive = zipfile.ZipFile(path)
    except _ZIP_ERRORS as error:
        raise UnreadableFileError("it is no whole ZIP archive. Download it again.") from error
    with archive:
        members = [
            member
            for member in archive.infolist()
            if member.filename[-1:] != "/"
            and all(part == ".." or is_visible(part) for part in _path_of(member).parts)
        ]
        if not members:
            raise UnreadableFileError("the archive holds no files.")
        if (
            len(members) > MAX_ARCHIVE_FILES
            or sum(m.file_size for m in members) > MAX_ARCHIVE_BYTES
        ):
            raise UnreadableFileError(
                f"the limit is {MAX_ARCHIVE_FILES:,} files and {MAX_ARCHIVE_BYTES >> 30} GB. "
                "Unpack it and add the reports."
            )
        for member in members:
            yield _Offer(
                f"{path}: {member.filename}", _path_of(member).name, _unpack(archive, member)
            )


def _path_of(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes | UnreadableFileError:
    if member.flag_bits & 1:
        return UnreadableFileError("it is encrypted. Unpack the archive with its password first.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods without a bound on memory.
        return UnreadableFileError("it is packed in an unusual way. Unpack it and add that.")
    try:
        check_size(member.file_size)
        with archive.open(member) as file:
            return file.read(MAX_BYTES)
    except UnreadableFileError as error:
        return error
    except _ZIP_ERRORS:
        return UnreadableFileError("it cannot be unpacked. Download the archive again.")


def free_path(folder: Path, name: str, suffix: str) -> Path:
    stem = name[: len(name) - len(suffix)] if name.lower().endswith(suffix) else name
    stem = re.sub(r"[\x00-\x1f\x7f]", " ", printable(stem)).lstrip(".~$_ ") or "Report"
    stem = stem.encode()[:_LONGEST_STEM].decode(errors="ignore")
    names = (f"{stem}{suffix}" if n == 1 else f"{stem} ({n}){suffix}" for n in count(1))
    return next(folder / name for name in names if not (folder / name).exists())

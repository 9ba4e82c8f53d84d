"""Recognise an export by its content, and read it. Each reader is imported when it is needed."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import IO

from vita_pipeline.wearables.content import APPLE, CLUTTER, FIT, GARMIN, HEAD_BYTES
from vita_pipeline.wearables.encodings import decode
from vita_pipeline.wearables.gathering import Gathered
from vita_pipeline.wearables.limits import LimitError, read_whole
from vita_pipeline.wearables.members import DAMAGED, UNPACKING_ERRORS, Member, Members
from vita_pipeline.wearables.records import Answers, ExportError, Records, UnsettledError

_GARMIN_FOLDER = re.compile(r"(^|/)DI[_-]CONNECT", re.IGNORECASE)
_MEMBERS_LOOKED_AT = 200
# The names in an archive that cannot be opened, which its first bytes still show.
_TELLING_NAMES = {
    rb"apple_health_export/|export(_cda)?\.xml": APPLE.folder,
    rb"DI[_-]CONNECT|customer_data/|IT_[A-Z_]+/|UDSFile_": GARMIN.folder,
    rb"\.(fit|FIT)": FIT.folder,
    rb"physiological_cycles\.csv": "whoop",
}
NO_EXPORT = (
    "it is no export that VITA reads (Garmin, FIT, Apple Health, Strong, Hevy, Dexcom, Libre, "
    "Whoop or Oura)."
)


def recognise_export(path: Path) -> str | None:
    """The folder under `data/` where the file belongs, or None if it is no wearable's export."""
    try:
        with path.open("rb") as file:
            return _folder(file, PurePosixPath(path.as_posix()))
    except OSError:
        return None


def is_export_clutter(path: Path) -> bool:
    """Whether the file comes with an export and holds nothing that VITA reads."""
    try:
        with path.open("rb") as file:
            first = next(iter(Members(file, PurePosixPath(path.absolute().as_posix()))), None)
            if first and not first.numbers and first.content:
                return first.content == CLUTTER
            is_packed_extra = bool(first and _GARMIN_FOLDER.search(path.absolute().as_posix()))
        if is_packed_extra and path.suffix.lower() == ".zip":
            return recognise_export(path) is None
        return _is_beside_garmins_folder(path.absolute())
    except (OSError, ExportError):
        return False


def read_export(path: Path, answers: Answers) -> Records:
    try:
        with path.open("rb") as file:
            return _read(file, PurePosixPath(path.as_posix()), Gathered(answers))
    except OSError as error:
        raise ExportError(f"it cannot be opened ({error.strerror}).") from None


def _is_beside_garmins_folder(path: Path) -> bool:
    """Garmin's other services each have a folder, named in capitals."""
    return path.suffix.lower() == ".json" and any(
        (folder.name.isupper() or folder.name == "customer_data")
        and (folder.parent / "DI_CONNECT").is_dir()
        for folder in list(path.parents)[:3]
    )


def _folder(file: IO[bytes], name: PurePosixPath) -> str | None:
    members, folders, others = Members(file, name), Counter[str](), 0
    with suppress(LimitError):
        for seen, member in enumerate(members):
            folder = member.content and member.content.folder
            if folder == APPLE.folder or (not member.numbers and not member.fault):
                return folder
            if not member.numbers:
                return folder or _folder_by_first_names(file)
            if not seen and (folder_by_names := _folder_by_names(members.names)):
                return folder_by_names
            if folder or member.name.suffix.lower() == ".fit":
                folders[folder or "activities"] += 1
            others += member.content is None
            if seen == _MEMBERS_LOOKED_AT:
                break
        if not folders or any(inner.suffix.lower() == ".pdf" for inner in members.names):
            return None
        folder, count = folders.most_common(1)[0]
        # Whoop, Oura and Strava add files of other kinds. Elsewhere those could be reports.
        has_extras = folder in ("whoop", "oura") or (folder == FIT.folder and count >= others)
        return folder if has_extras or not others else None
    return _folder_by_names(members.names) or _folder_by_first_names(file)


def _folder_by_names(names: Iterable[PurePosixPath]) -> str | None:
    for name in names:
        if name.parent.name == "apple_health_export" and name.suffix == ".xml":
            return APPLE.folder
        if _GARMIN_FOLDER.search(str(name)):
            return GARMIN.folder
    return None


def _folder_by_first_names(file: IO[bytes]) -> str | None:
    file.seek(0)
    names = b"\n".join(
        entry[2][: int.from_bytes(entry[1], "little")]
        for entry in re.finditer(rb"(?s)PK\x03\x04.{22}(..)..(?=(.{1,300}))", file.read(HEAD_BYTES))
    )
    return next((to for pattern, to in _TELLING_NAMES.items() if re.search(pattern, names)), None)


def _read(file: IO[bytes], name: PurePosixPath, found: Gathered) -> Records:
    folder, members = _folder(file, name), Members(file, name)
    formats: Counter[str] = Counter()
    for member in members:
        if not member.numbers:
            formats[_read_member(member, found)] += 1
        elif member.content == CLUTTER or not (member.content or member.fault):
            found.passed_over[_why_passed_over(member)] += 1
        else:
            found.place = "" if member.content == APPLE else member.label
            try:
                formats[_read_member(member, found)] += 1
            except ExportError as error:
                if isinstance(error, LimitError | UnsettledError) or member.content == APPLE:
                    raise
                found.problem(str(error))
    is_account = any(_GARMIN_FOLDER.search(str(inner)) for inner in members.names)
    format = "Garmin account export" if is_account else ", ".join(sorted(formats))
    records = found.records(format or "FIT", folder or "")
    if not folder:
        raise ExportError(NO_EXPORT)
    if not formats and folder != FIT.folder:
        raise ExportError(
            "the archive holds none of the export's files with measurements. Export all data again."
        )
    return records


def _why_passed_over(member: Member) -> str:
    if member.name.parent.name == "clinical-records":
        return "clinical records (to read them, unpack the archive and add that folder)"
    if member.name.suffix.lower() == ".pdf":
        return "PDF files (to read them, unpack the archive and add them)"
    return "files without data that VITA uses"


def _read_member(member: Member, found: Gathered) -> str:
    """The name of its format."""
    if member.file is None:
        raise ExportError(member.fault)
    if member.content is None:
        raise ExportError(NO_EXPORT)
    try:
        if member.content == APPLE:
            from vita_pipeline.wearables.apple import read_apple

            read_apple(member.file, found)
            return "Apple Health export"
        if member.content == CLUTTER:
            raise ExportError("it holds no measurement that VITA reads, only a plan or details.")
        content = read_whole(member.file)
    except UNPACKING_ERRORS:
        raise ExportError(DAMAGED) from None
    if member.content == FIT:
        from vita_pipeline.wearables.fit import read_fit

        read_fit(content, found, member.activity_id)
        return "FIT"
    if member.content.kind == "json":
        from vita_pipeline.wearables.responses import read_responses

        vendor = "Garmin" if member.content == GARMIN else "Hevy"
        return f"{vendor} sync" if read_responses(decode(content), found) else f"{vendor} JSON"
    from vita_pipeline.wearables.tables import read_table

    table = read_table(content, found.answers)
    found.include(table)
    return table.format

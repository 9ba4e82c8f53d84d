"""Copy exports into `data/`, each into the folder for its kind."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from vita_pipeline.corrections.log import append, load_corrections
from vita_pipeline.home import Home
from vita_pipeline.home.files import printable
from vita_pipeline.home.hashes import is_visible, sha256_of, visible_files
from vita_pipeline.imports.answers import Given, as_correction, given_for
from vita_pipeline.imports.survey import export_hashes
from vita_pipeline.ingest.adding import free_path

_TABLE_FOLDERS = ("lifting", "cgm", "whoop", "oura")  # only a table can leave a question open


@dataclass
class ExportAdder:
    """Takes the exports among the files that `vita add` was given. Use it under the home's lock."""

    home: Home
    given: Given
    offered: set[str] = field(default_factory=set)  # in the home, whether copied now or before
    known: list[tuple[str, str]] = field(default_factory=list)  # as given, and the file it is
    passed_over: list[str] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)  # as given, and why
    _present: dict[str | None, str] | None = None  # paths by their content

    def claim(self, name: str, content: Path | bytes) -> bool:
        """`content` is a file, or that of a member of an archive."""
        if isinstance(content, Path):
            return self._take(printable(name), content, content.name)
        if content.startswith(b"%PDF"):
            return False
        member = PurePosixPath(name.rpartition(": ")[2].replace("\\", "/"))
        folder = self.home.cache / "unpacked"  # always the same, so that a kill's leavings go too
        folder.mkdir(mode=0o700, exist_ok=True)
        try:
            file = free_path(folder, member.name, _suffix(member.name))
            file.write_bytes(content)
            return self._take(printable(name), file, member.name)
        finally:
            shutil.rmtree(folder)

    def _take(self, given: str, file: Path, name: str) -> bool:
        from vita_pipeline.wearables.reading import is_export_clutter, recognise_export

        if not os.access(file, os.R_OK):
            return False
        folder = recognise_export(file)
        if folder is None:
            is_clutter = is_export_clutter(file)
            self.passed_over += [given] if is_clutter else []
            return is_clutter
        sha256, present = sha256_of(file), self._files()
        if sha256 in present:
            self.known.append((given, present[sha256]))
        else:
            try:
                target = _copy(file, self.home.data / folder, name)
            except OSError as error:
                self.refused.append((given, f"it cannot be copied: {error.strerror}."))
                return True
            present[sha256] = self.home.relative(target)
        self.offered.add(present[sha256])
        if sha256 and any(self.given) and folder in _TABLE_FOLDERS:
            before = given_for(load_corrections(self.home), sha256)
            if self.given.over(before) != before:
                append(self.home, [as_correction(self.given, sha256, present[sha256])])
        return True

    def _files(self) -> dict[str | None, str]:
        if self._present is None:
            hashes, files = export_hashes(self.home), reversed(list(visible_files(self.home.data)))
            self._present = {hashes.of(f): printable(self.home.relative(f)) for f in files}
            self._present.pop(None, None)
        return self._present


def _suffix(name: str) -> str:
    suffix = PurePosixPath(printable(name)).suffix.lower()
    return suffix if suffix[1:].isalnum() and len(suffix) <= 7 else ""


def _copy(file: Path, folder: Path, name: str) -> Path:
    """A piece at a time, and under a hidden name until it is whole."""
    folder.mkdir(parents=True, exist_ok=True)
    target, partial = free_path(folder, name, _suffix(name)), folder / ".incoming"
    if not is_visible(target.name):  # such as an unfinished download's, which is whole after all
        target = free_path(folder, name, ".export")
    try:
        shutil.copyfile(file, partial)
        with partial.open("rb") as copy:
            os.fsync(copy.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    return target

"""The reports of a home, each with what has become of it."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Literal, TypeVar

from fastapi import HTTPException

from vita_pipeline.corrections.applying import typed_in
from vita_pipeline.corrections.log import TYPED_IN, load_corrections
from vita_pipeline.documents.extraction import Extraction
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import printable
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.hashes import is_visible
from vita_pipeline.ingest.catalogue import home_catalogue
from vita_pipeline.ingest.extractions import load_extraction
from vita_pipeline.ingest.manifest import Entry, Manifest, load_manifest, source_file
from vita_pipeline.ingest.passwords import needs_password
from vita_pipeline.review.originals import original_path
from vita_pipeline.review.wording import describe_results
from vita_pipeline.store import query
from vita_pipeline.store.generations import current_generation
from vita_pipeline.web.pages.documents.wording import KINDS, sentence
from vita_pipeline.web.site import Visit

T = TypeVar("T")
State = Literal["failed", "locked", "waiting", "read", "duplicate"]


@dataclass(frozen=True, slots=True)
class Report:
    source: str  # relative to the home
    state: State
    sha256: str = ""
    said: str = ""
    entry: Entry | None = None
    row: dict[str, Any] = field(default_factory=dict)  # of the table `documents`

    @property
    def name(self) -> str:
        return "Typed in" if self.source == TYPED_IN else self.source.rpartition("/")[2]

    @property
    def id(self) -> str:
        return fingerprint(self.sha256)

    @property
    def address(self) -> str:
        return f"/documents/report/{self.id}"

    @property
    def day(self) -> date | None:
        return self.row.get("document_date")

    @property
    def about(self) -> str:
        kind = None if self.source == TYPED_IN else KINDS.get(self.row.get("document_type", ""))
        return " · ".join(filter(None, [kind, self.row.get("lab_name")]))

    @property
    def status(self) -> str:
        return sentence(describe_results(self.row) if self.state == "read" else self.said)


@dataclass(frozen=True, slots=True)
class Shelf:
    """Those that the manifest or the record lists, the newest first."""

    reports: list[Report]
    by_sha256: dict[str, Report]  # without copies

    def with_id(self, report_id: str) -> Report:
        for report in self.by_sha256.values():
            if report.id == report_id:
                return report
        raise HTTPException(404, "There is no such document. It may have been removed.")


def shelf_of(visit: Visit) -> Shelf:
    generation = current_generation(visit.home)
    record = generation and generation.path
    return kept_with(visit, visit.home.manifest_file, "shelf", lambda: _shelf(visit.home), record)


def kept_with(visit: Visit, path: Path, key: str, work_out: Callable[[], T], *also: object) -> T:
    """Until this file changes. A correction, which changes the home, leaves these as they are."""
    try:
        status = path.stat()
        version: object = status.st_mtime_ns, status.st_size, status.st_ino
    except OSError:
        version = None
    return visit.site.keeper.kept((version, *also), ("documents", key), work_out)


def rows_of(home: Home, sql: str, *parameters: object) -> list[dict[str, Any]]:
    """A home may have no record yet."""
    return query(home, sql, parameters) if current_generation(home) else []


def unlisted(home: Home, folder: Path, listed: set[str]) -> list[str]:
    """Files that no update has seen yet. By their names alone, as there may be thousands."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = filter(is_visible, folders)
        within = home.relative(Path(parent))
        found += [printable(f"{within}/{name}") for name in names if is_visible(name)]
    return sorted(set(found) - listed)


def extraction_of(visit: Visit, report: Report) -> Extraction:
    """Shared between requests, and so not to be changed."""
    home, entry = visit.home, report.entry
    if report.source == TYPED_IN:
        extraction = typed_in(load_corrections(home), home_catalogue(home))
    elif entry and (home.root / entry.extracted).resolve().is_relative_to(_extracted(home)):
        path = home.root / entry.extracted
        extraction = kept_with(visit, path, entry.extracted, lambda: load_extraction(path))
    else:
        extraction = None
    if extraction is None or extraction.sha256 != report.sha256:
        raise VitaError(f"{report.name} is being read again. Look again in a moment.")
    return extraction


def why_not_shown(home: Home, report: Report) -> str | None:
    try:
        original_path(home, report.source)
    except VitaError as error:
        return str(error)
    return None


def _extracted(home: Home) -> Path:
    return home.extracted.resolve()


def _shelf(home: Home) -> Shelf:
    manifest = load_manifest(home) or Manifest()
    rows = {row["sha256"]: row for row in rows_of(home, "SELECT * FROM documents")}
    reports = [_listed(entry, rows.get(entry.sha256)) for entry in manifest.entries.values()]
    reports += [
        Report(e.source, "locked" if needs_password(e.error) else "failed", e.sha256, e.error)
        for e in manifest.failures.values()
    ]
    if TYPED_IN in rows:
        reports.append(Report(TYPED_IN, "read", TYPED_IN, row=rows[TYPED_IN]))
    reports.sort(key=lambda each: each.name)
    reports.sort(key=_rank, reverse=True)
    return Shelf(reports, {each.sha256: each for each in reports if each.state != "duplicate"})


def _rank(report: Report) -> date:
    """Without a date it stands first while something is open, and else last."""
    is_open = report.state == "waiting" or report.row.get("to_review")
    return report.day or (date.max if is_open else date.min)


def _listed(entry: Entry, row: dict[str, Any] | None) -> Report:
    if entry.duplicate_of:
        said = f"a copy of {source_file(entry.duplicate_of)}, so it adds nothing"
        return Report(entry.source, "duplicate", entry.sha256, said)
    if row is None:
        return Report(entry.source, "waiting", entry.sha256, "read, and on its way in", entry)
    return Report(entry.source, "read", entry.sha256, entry=entry, row=row)

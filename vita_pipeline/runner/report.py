"""What an update did with each file, and what is left."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date

from vita_pipeline.home import Home
from vita_pipeline.ingest.manifest import Manifest, source_file
from vita_pipeline.store import query
from vita_pipeline.store.summary import trends_fed
from vita_pipeline.trends import critical_notices
from vita_pipeline.views.building import Built


@dataclass(frozen=True, slots=True)
class FileReport:
    source_file: str
    extracted: str
    duplicate_of: str | None = None
    is_new: bool = True  # False if it was only read again
    notices: list[str] = field(default_factory=list)
    document_type: str | None = None
    document_date: date | None = None
    lab_name: str | None = None
    in_trends: int = 0
    unmapped: int = 0
    to_review: int = 0
    repeats: int = 0
    not_reported: int = 0
    dropped: int = 0
    trends: dict[str, int] = field(default_factory=dict)  # markers by trend file
    reasons: list[str] = field(default_factory=list)  # why anything waits for review
    renamed_from: str | None = None


@dataclass(frozen=True, slots=True)
class Refusal:
    file: str
    error: str
    is_new: bool = True  # False if an earlier update has reported it
    is_unsettled: bool = False  # an export that waits for an answer


@dataclass(frozen=True, slots=True)
class ExportReport:
    file: str
    format: str | None  # None: it holds nothing that VITA reads
    first: str | None
    last: str | None
    rows: dict[str, int]  # in the file, by table
    passed_over: dict[str, int]
    unread_rows: int
    problems: list[str]
    notices: list[str]
    duplicate_of: str | None


@dataclass
class Report:
    files: list[FileReport]
    removed: list[str]
    failed: list[Refusal]
    to_review: int  # in the whole home
    remaining: int
    rebuilt: list[str]  # assets
    model_failed: list[Refusal] = field(default_factory=list)  # the local reading stands
    critical: list[str] = field(default_factory=list)  # recent results that need a clinician
    corrections: list[str] = field(default_factory=list)  # the ids of those just made
    exports: list[ExportReport] = field(default_factory=list)
    gained: dict[str, int] | None = None  # rows of the record, by table, if exports were read
    outranked_sets: int = 0  # newly left out, as another source has the sets of their workouts
    views: list[Built] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # why an upload, views or sessions are undone
    mistakes: list[str] = field(default_factory=list)  # in the files that the person writes
    training: list[str] = field(default_factory=list)  # what was proposed, or why nothing was

    @property
    def has_failed(self) -> bool:
        is_refused = any(refusal.is_new for refusal in self.failed + self.model_failed)
        return is_refused or bool(self.errors) or any(view.errors for view in self.views)


def report_changes(
    home: Home, before: Manifest, after: Manifest, *, remaining: int, rebuilt: Collection[str] = ()
) -> Report:
    changed = [e for source, e in sorted(after.entries.items()) if before.entries.get(source) != e]
    documents = {row["source_file"]: row for row in query(home, "SELECT * FROM documents")}
    fed = trends_fed(home) if changed else {}
    reasons: dict[str, list[str]] = {}
    for item in query(home, "SELECT * FROM review") if changed else ():
        reasons.setdefault(item["source_file"], []).append(describe_item(item))

    gone = set(before.entries) - {*after.entries, *after.failures}
    old_names = {before.entries[source].sha256: source_file(source) for source in gone}
    kept = {entry.sha256 for entry in after.entries.values()}

    files = []
    for entry in changed:
        name, row = entry.source_file, documents.get(entry.source_file)
        earlier = before.entries.get(entry.source)
        is_new = earlier is None or earlier.sha256 != entry.sha256
        if is_new and not entry.duplicate_of and entry.sha256 in old_names:
            files.append(FileReport(name, entry.extracted, renamed_from=old_names[entry.sha256]))
            continue
        if entry.duplicate_of or row is None:
            original = entry.duplicate_of and source_file(entry.duplicate_of)
            files.append(FileReport(name, entry.extracted, original, is_new))
            continue
        trends = {f"trends/{trend}.md": count for trend, count in fed.get(name, {}).items()}
        own = {key: value for key, value in row.items() if key in FileReport.__annotations__}
        files.append(
            FileReport(
                **own,
                is_new=is_new,
                notices=entry.notices,
                trends=trends,
                reasons=reasons.get(name, []),
            )
        )
    return Report(
        files=files,
        removed=sorted(source_file(s) for s in gone if before.entries[s].sha256 not in kept),
        failed=[
            Refusal(failure.source_file, failure.error, before.failures.get(source) != failure)
            for source, failure in sorted(after.failures.items())
        ],
        to_review=sum(row["to_review"] for row in documents.values()),
        remaining=remaining,
        rebuilt=list(rebuilt),
        critical=critical_notices(home) if changed else [],
        model_failed=[Refusal(e.source_file, e.model_error) for e in changed if e.model_error],
    )


def describe_item(item: dict[str, object]) -> str:
    """A row of the `review` table in one line."""
    subject = f"{item['marker']} {item['printed']}: " if item["marker"] else ""
    is_placed = item["page"] and not str(item["reason"]).startswith("page ")
    return f"{subject}{item['reason']}" + (f" (p. {item['page']})" if is_placed else "")

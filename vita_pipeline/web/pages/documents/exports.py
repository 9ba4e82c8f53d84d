"""The exports of a home, each with what it holds or needs."""

from dataclasses import dataclass

from vita_pipeline.imports.listing import Import, imports_file, load_imports
from vita_pipeline.measures.wording import counted
from vita_pipeline.review.wording import describe_rows
from vita_pipeline.web.pages.documents.shelf import kept_with
from vita_pipeline.web.pages.documents.wording import sentence
from vita_pipeline.web.site import Visit

_PROBLEMS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Export:
    path: str
    listed: Import | None = None  # None until it is read
    copy_of: str | None = None

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def state(self) -> str:
        if self.listed is None:
            return "waiting"
        if self.listed.error:
            return "asks" if self.listed.is_unsettled else "failed"
        return "duplicate" if self.copy_of else "read"

    @property
    def status(self) -> str:
        if self.listed is None:
            return "Not read yet."
        if self.copy_of and not self.listed.error:
            return f"A copy of {self.copy_of}, so it adds nothing."
        return sentence(self.listed.error or describe_rows(self.listed.rows))

    @property
    def notes(self) -> list[str]:
        listed = self.listed
        if listed is None or self.copy_of:
            return []
        notes = list(listed.notices)
        if kinds := [f"{kind} ({count:,})" for kind, count in listed.passed_over.items()]:
            notes.append(f"passed over: {', '.join(kinds)}")
        if listed.unread_rows:
            first = "; ".join(listed.problems[:_PROBLEMS_SHOWN])
            notes.append(f"{counted(listed.unread_rows, 'row')} not read: {first}")
        return [sentence(note) for note in notes]

    def asks(self, flag: str) -> bool:
        return self.listed is not None and flag in (self.listed.error or "")


def exports_of(visit: Visit) -> dict[str, Export]:
    """By their paths, the newest first."""

    def work_out() -> dict[str, Export]:
        imports = load_imports(visit.home)
        first = {each.sha256: path for path, each in sorted(imports.items(), reverse=True)}
        return {
            e.path: Export(e.path, e, None if first[e.sha256] == e.path else first[e.sha256])
            for e in sorted(imports.values(), key=lambda each: each.made, reverse=True)
        }

    return kept_with(visit, imports_file(visit.home), "exports", work_out)

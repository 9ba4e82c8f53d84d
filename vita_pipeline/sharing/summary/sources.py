"""Reports by number, so that a value's source fits beside it."""

from collections.abc import Sequence

from vita_pipeline.home import Home
from vita_pipeline.sharing.page import Block, Heading, Table
from vita_pipeline.store import query
from vita_pipeline.trends.series import Point

_DOCUMENTS = """
    SELECT source_file, document_date, coalesce(lab_name, details ->> '$.facility.name') AS lab
    FROM internal.documents
"""


class Sources:
    def __init__(self, home: Home) -> None:
        self._known = {row["source_file"]: row for row in query(home, _DOCUMENTS)}
        self._numbers: dict[str, int] = {}

    def cite(self, source_file: str, page: int | None = None) -> str:
        if source_file not in self._known:  # typed in
            return source_file
        number = self._numbers.setdefault(source_file, len(self._numbers) + 1)
        return f"[{number}]" + (f" p.\u00a0{page}" if page else "")

    def of(self, point: Point) -> str:
        return self.cite(point.source_file, point.page) + "*" * point.previous

    def of_all(self, points: Sequence[Point]) -> str:
        if len(pages := {each.page for each in points}) == 1 and (page := pages.pop()):
            files = (self.cite(each.source_file) + "*" * each.previous for each in points)
            return f"p. {page} of {' '.join(dict.fromkeys(files))}"
        return "; ".join(dict.fromkeys(map(self.of, points)))

    def listing(self) -> list[Block]:
        """Of those cited so far."""
        rows = [
            (f"[{number}]", file, str(row["document_date"] or ""), row["lab"] or "")
            for file, number in self._numbers.items()
            for row in [self._known[file]]
        ]
        table = Table(("", "File", "Date", "Lab or facility"), rows, widths=(5, 55, 12, 28))
        return [Heading("Sources"), table] if rows else []

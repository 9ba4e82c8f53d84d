"""Each document of the record in a few lines. Its figures stay in the trends."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass

from vita_pipeline.home import Home
from vita_pipeline.home.files import read_cache
from vita_pipeline.recall.notes.model import Passage
from vita_pipeline.recall.notes.sources import is_private
from vita_pipeline.store.generations import connect, current_generation

_TYPES = {
    "comprehensive_lab_panel": "Lab report",
    "dexa": "DEXA scan",
    "bioimpedance": "Body composition scan",
    "vo2max": "VO2 max test",
    "rmr": "Resting metabolism test",
    "imaging": "Imaging report",
}
# One that may be another person's is left out while it waits for review.
_DOCUMENTS = """
    SELECT source_file, extracted, document_type, document_date, lab_name FROM internal.documents
    WHERE key NOT IN (SELECT key FROM internal.problems WHERE kind = 'patient')
    ORDER BY document_date, source_file"""
_FLAGGED = """SELECT DISTINCT source_file, date, marker, status FROM results
              WHERE status IN ('high', 'low') ORDER BY ALL"""
_STUDIES = "SELECT source_file, coalesce(title, modality, 'Study'), impression FROM imaging"


@dataclass(frozen=True, slots=True)
class Report:
    passage: Passage  # what it is, and what stands out in it
    title: str
    is_letter: bool  # of no type that VITA knows
    printed: str
    flagged: list[tuple[str, str]]  # each marker, and `above` or `below`
    studies: list[tuple[str, str]]  # each title and impression


def read_reports(home: Home) -> list[Report]:
    if current_generation(home) is None:
        return []
    flagged: dict[tuple[str, dt.date], list[tuple[str, str]]] = defaultdict(list)
    studies = defaultdict(list)
    with connect(home) as connection:
        documents = connection.execute(_DOCUMENTS).fetchall()
        for file, day, marker, status in connection.execute(_FLAGGED).fetchall():
            flagged[file, day].append((marker, "above" if status == "high" else "below"))
        for file, title, impression in connection.execute(_STUDIES).fetchall():
            studies[file].append((title, " ".join((impression or "").split())))
    reports = []
    for file, extracted, kind, day, lab in documents:
        if is_private(home, home.sources / file) or is_private(home, home.root / extracted):
            continue
        title = _TYPES.get(kind, "A document") + f" from {lab}" * bool(lab)
        parts = [f"{title}.", *(f"{name}: {said}".strip(": ") for name, said in studies[file])]
        for side in ("above", "below"):
            if names := [name for name, own in flagged[file, day] if own == side]:
                parts.append(f"{side.capitalize()} the range: {'; '.join(names)}.")
        path = home.relative(home.sources / file)
        passage = Passage(day, "document", path, " ".join(parts), "document")
        printed = str(read_cache(home.root / extracted).get("raw_text") or "")
        found = flagged[file, day], studies[file]
        reports.append(Report(passage, title, kind not in _TYPES, printed, *found))
    return reports

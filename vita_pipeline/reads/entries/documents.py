"""The reports themselves, and what of them waits for a person."""

from pydantic import Field

from vita_pipeline.home import VitaError
from vita_pipeline.ingest.extractions import load_extraction
from vita_pipeline.ingest.manifest import Manifest, load_manifest, source_file
from vita_pipeline.measures.wording import counted
from vita_pipeline.reads.context import Context
from vita_pipeline.reads.files import part_of, plain_file
from vita_pipeline.reads.model import Arguments, Entry, Limit, Name, Paged, Result
from vita_pipeline.reads.wording import left_out, newest_of
from vita_pipeline.recall.search.private import is_never_sent
from vita_pipeline.store import query
from vita_pipeline.trends.imaging import load_studies
from vita_pipeline.trends.reports import OF_ANOTHER_PATIENT


class OneDocument(Paged):
    name: Name = Field(description="Its source_file, as the read `documents` gives it")


class Studies(Arguments):
    words: Name | None = Field(default=None, description="A word of its title or text, like knee")
    with_findings: bool = False
    limit: Limit = 5


class Some(Arguments):
    limit: Limit = 30


def _document(context: Context, given: OneDocument) -> Result:
    home, wanted = context.home, source_file(given.name).casefold()
    plain_file(home, home.manifest_file)
    entries = {source_file(k): e for k, e in (load_manifest(home) or Manifest()).entries.items()}
    names = [name for name in entries if name == given.name] or [
        name for name in entries if wanted in (name.casefold(), name.casefold().rpartition("/")[2])
    ]
    if len(names) != 1:
        raise VitaError(
            f"No one document is named {given.name!r}. The read `documents` lists them."
        )
    name, entry = names[0], entries[names[0]]
    path = plain_file(home, home.root / entry.extracted)
    if not path.is_relative_to(home.extracted) or not (extraction := load_extraction(path)):
        raise VitaError(f"The reading of {name} is lost. Run `vita update-trends`.")
    if not context.stays_local:
        _refuse_if_never_sent(context, name, entry.document_type)
    day = f"of {extraction.document_date}" if extraction.document_date else "without a date"
    return part_of(extraction.raw_text, given.part, f"{name} is a document {day}.")


def _refuse_if_never_sent(context: Context, name: str, document_type: str) -> None:
    """Those that the second reader never sends do not leave by this way either."""
    of_another = f"SELECT 1 FROM internal.documents WHERE source_file = ? AND {OF_ANOTHER_PATIENT}"
    if query(context.home, of_another, [name]):
        raise VitaError(f"{name} may be another patient's, so its text stays on this machine.")
    if is_never_sent(name, document_type):
        instead = "imaging" if document_type == "imaging" else "table_results"
        raise VitaError(f"The text of {name} stays on this machine. `{instead}` has what it says.")


def _imaging(context: Context, given: Studies) -> Result:
    word, found = (given.words or "").casefold(), []
    for each in reversed(load_studies(context.home)):
        if word in f"{each.name} {each.study.impression} {each.study.findings}".casefold():
            found.append(each)
    found.sort(key=lambda each: each.date is None)
    texts, shown = [], found[: given.limit]
    for each in shown:
        impression = each.study.impression or "No impression was read."
        texts.append(f"{each.name}, {each.date or 'undated'}: {impression}")
        texts += [f"Findings: {each.study.findings}"] * bool(
            given.with_findings and each.study.findings
        )
    rows = [{"date": each.date, "source_file": each.source_file} for each in shown]
    said = f"Imaging studies on record{f' that mention {word}' * bool(word)}: {len(found)}."
    return Result([said], rows, "\n".join(texts), left_out(len(found), given.limit, "studies"))


def _review(context: Context, given: Some) -> Result:
    columns = "id, source_file, page, date, marker, printed, reason"
    rows = query(context.home, f"SELECT {columns} FROM review ORDER BY date DESC, id")
    said = f"Waiting for review (`vita review`), and in no trend: {counted(len(rows), 'item')}."
    return newest_of(rows, given.limit, "items", [said if rows else "Nothing waits for review."])


def _documents(context: Context, given: Some) -> Result:
    columns = "source_file, document_type, document_date, lab_name, in_trends, to_review"
    rows = query(context.home, f"SELECT {columns} FROM documents ORDER BY 3 DESC, 1")
    return newest_of(rows, given.limit, "documents", [f"Documents on record: {len(rows)}."])


ENTRIES = (
    Entry(
        "documents",
        "The list of reports on record, each with its type, date and lab.",
        _documents,
        Some,
        "files pdf uploaded sources",
        needs_record=True,
    ),
    Entry(
        "document",
        "The text of one report, by its name in the list of documents.",
        _document,
        OneDocument,
        "pdf letter original printed comment say",
        needs_record=True,
    ),
    Entry(
        "imaging",
        "What imaging reports say: each study's impression and, if asked, its findings.",
        _imaging,
        Studies,
        "mri ct xray x-ray ultrasound radiology radiologist scan",
        needs_record=True,
    ),
    Entry(
        "review_items",
        "Doubtful values that wait for review outside the trends, with the reason.",
        _review,
        Some,
        "unconfirmed doubt ocr misread",
        needs_record=True,
    ),
)

"""Documents by the page, and the results that the record trusts."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.fingerprints import fingerprint
from vita_pipeline.home.structured import load_json
from vita_pipeline.recall.search.lexicon import load_lexicon
from vita_pipeline.recall.search.model import Item, Items, Shelf
from vita_pipeline.recall.search.private import is_never_sent
from vita_pipeline.recall.search.shelves.files import files_under, is_plain, read_text
from vita_pipeline.recall.search.shelves.naming import names_of
from vita_pipeline.store.generations import connect, current_generation

_RESULTS = """
    SELECT r.id, r.date, marker_id, printed_marker, printed_text, printed_unit, reference_range,
           status, flag, page, corrected, d.source_file, extracted, document_type, d.lab_name
    FROM internal.readings AS r
    JOIN internal.documents AS d ON d.key = r.key AND d.source_file = r.source_file
    WHERE outcome IN ('result', 'text', 'unmapped')"""


def shelves(home: Home) -> Iterator[Shelf]:
    generation = current_generation(home)
    files = sorted(files_under(home, "memory/extracted", ".json"))
    if generation:
        yield Shelf("the record", generation.documents, partial(_results, home))
    elif files:
        lack = "Results are not searched until there is a record. Run `vita update-trends`."
        yield Shelf("the record", "missing", partial(Items, problems=[lack]))
    # Whether a report is another patient's depends on the rest, and only the record knows.
    record = generation.documents if generation else ""
    strangers = _Strangers(home)
    for name, state in files:
        yield Shelf(name, f"{state} {record}", partial(_document, home, name, strangers))


class _Strangers:
    """The reports that may be another patient's. Without a record, any may."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._names: set[str] | None = None

    def __contains__(self, source_file: str) -> bool:
        from vita_pipeline.trends.reports import OF_ANOTHER_PATIENT

        if self._names is None:
            if current_generation(self._home) is None:
                return True
            with connect(self._home) as record:
                sql = f"SELECT source_file, {OF_ANOTHER_PATIENT} FROM internal.documents"
                self._names = {name for name, is_so in record.execute(sql).fetchall() if not is_so}
        return source_file not in self._names


def _document(home: Home, name: str, strangers: _Strangers) -> Items:

    try:
        read: dict[str, Any] = load_json(read_text(home, name))
        source, kind, text = (str(read[k]) for k in ("source_file", "document_type", "raw_text"))
        day = date.fromisoformat(read["document_date"]) if read["document_date"] else None
    except (ValueError, KeyError, TypeError):
        raise VitaError(f"{name} is damaged. Run `vita update-trends`.") from None
    path, title = f"memory/sources/{source}", PurePosixPath(source).stem
    if not is_plain(home, path):
        return Items()
    is_private = is_never_sent(source, kind) or source in strangers
    names = f"report, document, {load_lexicon().called.get(kind, '')}"
    link = f"/documents/report/{fingerprint(read.get('sha256'))}?sheet="
    return Items(
        [
            Item("document", path, title, page, day, title, names, f"{link}{at}", at, is_private)
            for at, page in enumerate(text.split("\f"), 1)
        ]
    )


def _results(home: Home) -> Items:
    from vita_pipeline.ingest.catalogue import home_catalogue
    from vita_pipeline.store import query

    markers, called, found = home_catalogue(home).markers, load_lexicon().called, Items()
    for row in query(home, _RESULTS):
        marker = markers.get(row["marker_id"])
        own, wider = names_of(marker) if marker else (row["printed_marker"], "")
        is_off = row["status"] in ("high", "low") or (row["flag"] and not row["status"])
        names = ["result", wider, called.get(row["document_type"], ""), row["lab_name"] or ""]
        names += ["abnormal, flagged, out of range"] if is_off else []
        found.entries.append(
            Item(
                "extraction",
                row["extracted"],
                marker.name if marker else row["printed_marker"],
                _as_printed(row),
                row["date"],
                own,
                ", ".join(names),
                f"/documents/result/{row['id']}",
                row["page"],
            )
        )
    return found


def _as_printed(row: dict[str, Any]) -> str:
    amount = " ".join(filter(None, (row["printed_text"], row["printed_unit"])))
    remarks = (
        row["status"],
        row["reference_range"] and f"reference {row['reference_range']}",
        row["corrected"] and "corrected",
    )
    remarked = ", ".join(filter(None, remarks))
    return f"{row['printed_marker']}: {amount}" + f" ({remarked})" * bool(remarked)

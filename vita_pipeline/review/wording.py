"""What a file gave, in the same words for a command and a page."""

from collections.abc import Mapping
from typing import Any

from vita_pipeline.measures.wording import counted

_ROWS = {
    "daily": "daily value",
    "activities": "workout",
    "sets": "set",
    "glucose": "glucose reading",
}
_ALSO = {
    "repeats": "more that the record has already",
    "not_reported": "not reported by the lab",
    "dropped": "dropped",
}


def describe_rows(rows: Mapping[str, int]) -> str:
    counts = (counted(rows[table], noun) for table, noun in _ROWS.items() if rows.get(table))
    return ", ".join(counts) or "no measurement"


def describe_results(document: Mapping[str, Any]) -> str:
    """Of a row of the `documents` table."""
    to_review = f"{document['to_review']} to review"
    if document["document_type"] == "imaging":
        return f"an imaging report, in trends/imaging.md, {to_review}"
    counts = [f"{document['in_trends']} in trends", f"{document['unmapped']} kept unmapped"]
    also = (f"{document[name]} {words}" for name, words in _ALSO.items() if document[name])
    return ", ".join([*counts, to_review, *also])

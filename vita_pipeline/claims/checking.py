"""Check each sentence of some prose."""

from datetime import date

from vita_pipeline.claims.manifest import Manifest
from vita_pipeline.claims.sentences import split_sentences
from vita_pipeline.claims.verdicts import Checked
from vita_pipeline.home import Home


def check_prose(
    home: Home, text: str, today: date, manifest: Manifest | None = None
) -> list[Checked]:
    stated = {
        said[a:b]: read.id
        for read in (manifest.reads if manifest else [])
        for said in read.statements
        for a, b in split_sentences(said)
    }
    found = []
    for start, end in split_sentences(text):
        said = text[start:end]
        checked = Checked(text=said, verdict="no-claim", start=start, end=end)
        if said in stated:
            checked.verdict, checked.reads = "supported", [stated[said]]
        elif any(each.isdigit() for each in said):
            checked.verdict = "unchecked"
        found.append(checked)
    return found

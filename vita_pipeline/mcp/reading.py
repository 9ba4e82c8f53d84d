"""The tools that only read."""

import json
from collections import Counter

from vita_pipeline.mcp.session import Answer, Session, said
from vita_pipeline.mcp.tools import Arguments, Call, Search, Text
from vita_pipeline.reads import freshness, serving
from vita_pipeline.reads.catalogue import DEFAULTS
from vita_pipeline.reads.model import Listed, Result
from vita_pipeline.reads.reader import NO_RECORD, Reader


def overview(session: Session, reader: Reader, _: Arguments) -> Answer:
    return [served(session, reader, name, arguments) for name, arguments in DEFAULTS]


def read(session: Session, reader: Reader, given: Call) -> Answer:
    return [served(session, reader, given.name, given.arguments)]


def served(
    session: Session, reader: Reader, name: str, arguments: dict[str, object] | None = None
) -> serving.Served:
    found = serving.serve(reader, name, arguments)
    session.saw(reader.context, found.read)
    return found


def search_reads(session: Session, reader: Reader, given: Search) -> Answer:
    found = reader.search(given.words) if given.words else []
    lines = [
        f"{each.name}: {each.description} Arguments: {json.dumps(each.arguments)}" for each in found
    ]
    if not found:
        lines = ["No read matches those words. These are all:"] * bool(given.words)
        lines += map(_briefly, reader.catalogue())
    return [said(session.home, "search_reads", Result(lines), freshness.of_files(reader.context))]


def _briefly(listed: Listed) -> str:
    needed = listed.arguments.get("required", ())
    names = (name + "?" * (name not in needed) for name in listed.arguments["properties"])
    return f"{listed.name}({', '.join(names)}): {listed.description}"


def verify(session: Session, reader: Reader, given: Text) -> Answer:
    context = reader.context
    checked = serving.verify(reader, given.text, session.seen(context))
    counts = Counter(each.verdict for each in checked)
    total = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
    lines = [f"Sentences: {total or 'none'}.", *[NO_RECORD] * (not context.has_record)]
    # If not all fit, it is the sentences that need nothing that are left out.
    order = ("contradicted", "unchecked", "supported")
    rows = [
        each.model_dump(include={"verdict", "text", "reason", "correction"})
        for verdict in order
        for each in checked
        if each.verdict == verdict
    ]
    return [said(session.home, "verify", Result(lines, rows), freshness.of_record(context))]

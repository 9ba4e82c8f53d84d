"""Which documents' text is kept from a model, by a read and by search alike."""

_STRUCTURED = (".json", ".ndjson", ".xml")


def is_never_sent(source_file: str, document_type: str) -> bool:
    """Whoever's it is. The second reader sends none of these either."""
    from vita_pipeline.ingest.successors import is_sheet

    is_table = is_sheet(source_file) or source_file.casefold().endswith(_STRUCTURED)
    return document_type == "imaging" or is_table

"""recall."""

from vita_pipeline.reads.model import Entry

ENTRIES: tuple[Entry, ...] = ()

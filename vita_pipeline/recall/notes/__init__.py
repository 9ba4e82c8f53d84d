"""Everything that the person wrote or was told, as dated passages that name their source."""

from vita_pipeline.recall.notes.model import KINDS, Passage, Passages, Source
from vita_pipeline.recall.notes.sources import list_sources, read_passages

__all__ = ["KINDS", "Passage", "Passages", "Source", "list_sources", "read_passages"]

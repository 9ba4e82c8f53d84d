"""Every read by its name, and the few that a writer gets without asking."""

from vita_pipeline.reads.entries import (
    board,
    documents,
    evidence,
    insights,
    journal,
    labs,
    lifting,
    nights,
    pages,
    programme,
    recall,
    search,
    system,
    tables,
    training,
    wearables,
)

_PARTS = (
    wearables, training, lifting, programme, board, labs, documents, journal, pages, system,
    search, recall, insights, nights, evidence, tables,
)  # fmt: skip
ENTRIES = {entry.name: entry for part in _PARTS for entry in part.ENTRIES}

DEFAULTS: tuple[tuple[str, dict[str, object]], ...] = (
    ("lab_flags", {}),
    ("recovery", {}),
    ("plan", {}),
    ("sessions", {}),
    ("holds", {}),
    ("board", {}),
    ("body_composition", {}),
    ("goals", {}),
    ("profile", {}),
    ("checkins", {"limit": 4}),
    ("freshness", {}),
)

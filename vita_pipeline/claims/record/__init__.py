"""The record as claims ask for it. Each part is read once, and only if a claim needs it."""

"""Check what prose says against the record."""

"""The encrypted vault, and backups of a whole home."""

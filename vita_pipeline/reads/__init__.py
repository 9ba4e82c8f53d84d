"""The catalogue of read calls, for the coach and for other tools."""

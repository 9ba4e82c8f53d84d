"""The summary for a doctor."""

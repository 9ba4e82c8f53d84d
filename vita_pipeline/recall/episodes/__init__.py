"""A digest of each day that has words or a document."""

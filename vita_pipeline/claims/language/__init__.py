"""From a sentence to its clauses. Nothing here reads the record."""

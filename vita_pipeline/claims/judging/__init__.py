"""Hold a clause against the record."""

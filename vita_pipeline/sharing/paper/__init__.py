"""A page set on paper, as a PDF."""

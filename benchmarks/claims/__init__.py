"""Labelled sentences about an invented record, and how the claim checker does on them."""

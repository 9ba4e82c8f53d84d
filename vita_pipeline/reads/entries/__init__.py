"""The reads themselves, a module for each part of the record."""

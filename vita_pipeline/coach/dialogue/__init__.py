"""Replies and questions."""

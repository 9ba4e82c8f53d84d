"""Copies of trends and reviews that hold only what is on an allow-list."""

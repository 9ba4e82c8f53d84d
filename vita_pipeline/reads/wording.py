"""Phrases that several reads use."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from vita_pipeline.reads.model import Result


def describe_span(first: date, last: date) -> str:
    return f"on {first}" if first == last else f"from {first} to {last}"


def left_out(count: int, most: int, what: str) -> str | None:
    return f"Only the newest {most} of {count} {what} are listed." if count > most else None


def newest_of(
    rows: Sequence[Mapping[str, Any]], most: int, what: str, statements: Sequence[str] = ()
) -> Result:
    """The rows are newest first."""
    return Result(statements, rows[:most], cut=left_out(len(rows), most, what))
